// Reg::Histograms.
#include <cstring>
#include <numeric>

#include "sim/reg/lanes.h"
#include "sim/reg/recorder.h"

namespace ascsim {

void reg::run_histogram(Step& step, const Inputs& in, Value& out, const Origins& origins) {
  constexpr int kCountBytes = sizeof(uint16_t);
  step.active = active_lanes(step, in[kMask]);
  std::array<uint16_t, 256> found{};
  step.active.for_each([&](int byte) { ++found[std::to_integer<size_t>(in[kFirst]->bytes[byte])]; });
  if (step.variant != 0) std::partial_sum(found.begin(), found.end(), found.begin());

  // One undefined byte might have fallen into any bin.
  UndefinedTag doubt = kDefinedTag;
  (in[kFirst]->undefined & step.active).for_each([&](int byte) {
    doubt = origins.worst(doubt, in[kFirst]->tags[byte]);
  });
  in[kMask]->undefined.for_each([&](int byte) { doubt = origins.worst(doubt, in[kMask]->tags[byte]); });

  const Value& before = *in[kSecond];
  for (int bin = 0, at = 0; at < kBytes; ++bin, at += kCountBytes) {
    const auto count = static_cast<uint16_t>(lane_of(before, bin, kCountBytes) + found[step.offset + bin]);
    std::memcpy(&out.bytes[at], &count, kCountBytes);
    const UndefinedTag worst = origins.worst(doubt, origins.worst(before.tag(at), before.tag(at + 1)));
    if (worst != kDefinedTag) out.set_tags(at, at + kCountBytes, with_undefined_bits(worst, 0xFF));
  }
}

void abi::add_to_histogram(Register& counts, const Register& bytes, const Register& mask, uint32_t first_value,
                           bool cumulative) {
  const ApiCall call("Histograms");
  reg::Recorder recorder(call);
  if (!call.require(first_value <= UINT8_MAX, "bytes fall only into BIN0 and BIN1")) return;
  const reg::StepInputs from{recorder.read(bytes), recorder.read(counts), kNoStep, recorder.read(mask), kNoStep};
  reg::Step& step = recorder.add(reg::Kind::Histogram, RegisterWork::ReduceSum, from);
  step.offset = first_value;
  step.variant = cumulative ? 1 : 0;
  recorder.write(counts, recorder.last());
}

}  // namespace ascsim
