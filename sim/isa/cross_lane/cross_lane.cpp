#include "sim/isa/cross_lane/cross_lane.h"

#include <cstring>
#include <vector>

#include "sim/core/core.h"
#include "sim/isa/argument_ranges.h"

namespace ascsim::cross_lane {

bool accepts(const ApiCall& call, ElementType type, Types basic, Types extended) {
  return call.require((call.chip().features.extended_vector_api ? extended : basic).has(type),
                      "this form does not take {} on {}", abi::name_of(type), call.chip().name);
}

bool has_extended_api(const ApiCall& call) {
  return call.require(call.chip().features.extended_vector_api, "this form exists on 950, but not on {}",
                      call.chip().name);
}

Lanes first_lanes_of(int64_t count, uint32_t lane_bytes) {
  const int64_t per_repeat = kRepeatBytes / lane_bytes;
  return {per_repeat, count / per_repeat, {{0, per_repeat}}, count % per_repeat, true};
}

bool has_repeats(const ApiCall& call, int64_t repeats, int64_t most) {
  if (repeats == 0 && call.chip().features.zero_count_is_unspecified) warn_of_zero(call, "repeatTime");
  return in_range(call, "repeatTime", repeats, most) && repeats > 0;
}

std::byte* staging_area(int64_t bytes) {
  auto& area = kept_on_device<Step, std::vector<std::byte>>();
  area.assign(bytes, std::byte{0});
  return area.data();
}

Region scratch_in(const ApiCall& call, const abi::WorkArea& work, int64_t bytes) {
  if (bytes == 0) return {};
  if (work.given) return {call.local(work.start, "sharedTmpBuffer"), std::min<int64_t>(bytes, work.bytes)};
  const Place start = call.free_ub();
  return {start, std::min(bytes, call.chip().ub_bytes() - start.offset)};
}

void check_scratch_size(const ApiCall& call, const abi::WorkArea& work, int64_t least, Severity severity) {
  const int64_t held = work.given ? work.bytes : call.chip().ub_bytes() - call.free_ub().offset;
  if (held >= least) return;
  call.fault(
      Code::BadArgument, severity,
      fmt::format("{} holds {} bytes, but the call needs at least {} on {}",
                  work.given ? "sharedTmpBuffer" : "the UB that no buffer has taken", held, least, call.chip().name),
      work.given ? "size it with the call's tiling function, such as GetSoftMaxMinTmpSize"
                 : "leave that much of UB free, or pass a sharedTmpBuffer");
}

void Step::clobbers(Region scratch, Region kept, Undefined reason) {
  const auto add = [&](int64_t begin, int64_t end) {
    if (begin >= end) return;
    clobbered_.push_back({{scratch.start + begin, end - begin}, reason});
    writes(clobbered_.back().region, cost.element_bytes);
    leaves_undefined_bytes = true;
  };
  const int64_t hole = kept.bytes > 0 && kept.start.space == scratch.start.space
                           ? kept.start.offset - scratch.start.offset
                           : scratch.bytes;
  add(0, std::min(hole, scratch.bytes));
  add(std::max<int64_t>(hole + kept.bytes, 0), scratch.bytes);
}

void Step::trace(Dataflow& flow) const {
  trace_results(flow);
  for (const Clobbered& scratch : clobbered_)
    flow.leave_undefined(scratch.region.start, scratch.region.bytes, scratch.reason);
}

void Step::execute() const {
  write_results();
  // As in fresh memory, so that a kernel which relies on these bytes also gets wrong values.
  for (const Clobbered& scratch : clobbered_) std::memset(scratch.region.start.data(), 0xFF, scratch.region.bytes);
}

}  // namespace ascsim::cross_lane

namespace ascsim::abi {

void limit_work(const char* api, WorkArea& work, uint32_t bytes) {
  const ApiCall call(api);
  if (bytes == 0 || !work.given || call.chip().features.vector_calls_use_registers) return;
  if (call.require(bytes <= work.bytes, "workLocalSize is {}, but sharedTmpBuffer holds {} bytes", bytes, work.bytes)) {
    work.bytes = bytes;
  }
}

}  // namespace ascsim::abi
