#include "sim/isa/vector_modes.h"

#include "ascsim/abi/elementwise.h"
#include "sim/core/api_call.h"
#include "sim/isa/lasting_modes.h"

namespace ascsim {
namespace {

constexpr uint64_t bit(int index) { return uint64_t{1} << index; }

constexpr uint64_t kAtomicBits = 0x7C0;
constexpr uint64_t kCubeFp8Bit = bit(45);
constexpr uint64_t kBasicBits = bit(VectorModes::kKeepsInfinities);
constexpr uint64_t kAllBits = kBasicBits | kAtomicBits | kCubeFp8Bit | bit(VectorModes::kKeepsFp8Nan) |
                              bit(VectorModes::kSaturatesIntegers) | bit(VectorModes::kCastsWrap) |
                              bit(VectorModes::kModesApply);

// The bits from `first` to `last`; none, after a report, where a kernel may not touch them.
uint64_t field(const ApiCall& call, int first, int last) {
  const bool ordered = 0 <= first && first <= last && last < 64;
  const uint64_t bits = ordered ? (UINT64_MAX >> (63 - last + first)) << first : UINT64_MAX;
  if (!call.require((bits & ~(call.chip().features.full_control_register ? kAllBits : kBasicBits)) == 0,
                    "bits {} to {} are no field of the control register on {}", first, last, call.chip().name)) {
    return 0;
  }
  if ((bits & kAtomicBits) != 0)
    call.unsupported("the atomic bits of the control register; SetAtomicAdd sets the mode");
  return bits;
}

void assign(const ApiCall& call, uint64_t bits, uint64_t value) {
  uint64_t& control = call.state<VectorModes>().control;
  control = (control & ~bits) | (value & bits);
  // Each launch sets the bit for infinities anew.
  const uint64_t lasting = control & ~bit(VectorModes::kKeepsInfinities);
  if ((bits & ~bit(VectorModes::kKeepsInfinities)) != 0) {
    call.state<LastingModes>().set(call, Mode::Control, lasting == VectorModes::kResetValue);
  }
}

uint64_t saturation_bit(const ApiCall& call, bool of_floats) {
  if (!call.require(!call.chip().features.full_control_register,
                    "950 lacks this call; it has SetCtrlSpr and GetCtrlSpr"))
    return 0;
  return bit(of_floats ? VectorModes::kKeepsInfinities : VectorModes::kCastsWrap);
}

}  // namespace

const VectorModes& use_control_register(const ApiCall& call) {
  call.state<LastingModes>().use(call, Mode::Control);
  return call.state<VectorModes>();
}

float use_dequantisation_scale(const ApiCall& call) {
  const std::optional<float> scale = call.state<VectorModes>().dequantisation_scale;
  if (scale) return *scale;
  call.fault(Code::Uninitialised, Severity::Error, "it multiplies by the scale of SetDeqScale, which nothing has set",
             call.chip().features.full_control_register ? "call InitSocState() or SetDeqScale first"
                                                        : "call SetDeqScale(half(1)) first: TPipe does not set it");
  return 1;
}

void abi::set_dequantisation_scale(float scale) {
  const ApiCall call("SetDeqScale");
  call.state<VectorModes>().dequantisation_scale = scale;
}

int64_t abi::get_control_bits(int first, int last) {
  const ApiCall call("GetCtrlSpr");
  const uint64_t bits = field(call, first, last);
  return bits == 0 ? 0 : static_cast<int64_t>((call.state<VectorModes>().control & bits) >> first);
}

void abi::set_control_bits(int first, int last, int64_t value) {
  const ApiCall call("SetCtrlSpr");
  const uint64_t bits = field(call, first, last);
  if (bits != 0 && call.require(static_cast<uint64_t>(value) <= bits >> first,
                                "the value {} does not fit bits {} to {}", value, first, last)) {
    assign(call, bits, static_cast<uint64_t>(value) << first);
  }
}

void abi::reset_control_bits(int first, int last) {
  const ApiCall call("ResetCtrlSpr");
  if (!call.require(call.chip().features.full_control_register, "{} lacks this call", call.chip().name)) return;
  assign(call, field(call, first, last), VectorModes::kResetValue);
}

bool abi::get_saturation(bool of_floats) {
  const ApiCall call("GetSaturationFlag");
  return (call.state<VectorModes>().control & saturation_bit(call, of_floats)) == 0;
}

void abi::set_saturation(bool of_floats, bool on) {
  const ApiCall call("SetSaturationFlag");
  assign(call, saturation_bit(call, of_floats), on ? 0 : UINT64_MAX);
}

}  // namespace ascsim
