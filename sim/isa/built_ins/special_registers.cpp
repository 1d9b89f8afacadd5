// The registers that built-ins read and write whole, where the API has a call for each field.
#include <algorithm>
#include <array>
#include <bit>
#include <optional>

#include "ascsim/abi/built_ins.h"
#include "ascsim/abi/cube.h"
#include "ascsim/abi/elementwise.h"
#include "sim/core/api_call.h"
#include "sim/isa/copy/atomics.h"
#include "sim/isa/lanes.h"
#include "sim/isa/vector_modes.h"

namespace ascsim {
namespace {

constexpr int kAtomicTypeShift = 6;
constexpr int kAtomicOpShift = 9;
constexpr int kCountsBit = 56;
constexpr uint64_t kAtomicFields = uint64_t{0x1F} << kAtomicTypeShift;

// By the value of their field.
constexpr std::array<std::optional<abi::ElementType>, 7> kAtomicTypes{std::nullopt,
                                                                      abi::ElementType::Float,
                                                                      abi::ElementType::Half,
                                                                      abi::ElementType::Int16,
                                                                      abi::ElementType::Int32,
                                                                      abi::ElementType::Int8,
                                                                      abi::ElementType::Bfloat16};

struct Setup final : BlockState {
  abi::SetupRegisters registers;
};

uint64_t control_register(const ApiCall& call) {
  const auto& atomic = call.state<CopyAtomicMode>();
  const uint64_t type = std::find(kAtomicTypes.begin(), kAtomicTypes.end(), atomic.type) - kAtomicTypes.begin();
  // Where the bit does not exist, the modes always apply.
  const uint64_t absent = call.chip().features.full_control_register ? 0 : VectorModes::kResetValue;
  return (call.state<VectorModes>().control & ~absent) | type << kAtomicTypeShift |
         static_cast<uint64_t>(atomic.op) << kAtomicOpShift | uint64_t{in_counter_mode(call)} << kCountsBit;
}

void write_atomic_fields(const ApiCall& call, uint64_t value) {
  const uint64_t type = value >> kAtomicTypeShift & 7;
  const uint64_t op = value >> kAtomicOpShift & 3;
  if (!call.require(type < kAtomicTypes.size() && op <= static_cast<uint64_t>(abi::AtomicOp::Min),
                    "bits 6 to 10 name no atomic mode")) {
    return;
  }
  abi::set_copy_atomic_op(static_cast<abi::AtomicOp>(op));
  if (const std::optional<abi::ElementType> named = kAtomicTypes[type]) return abi::set_copy_atomic_type(*named);
  abi::clear_copy_atomic(call.name());
}

void write_control_bit(const ApiCall& call, int index, bool on) {
  const bool is_full = call.chip().features.full_control_register;
  if (index == kCountsBit) return abi::set_mask_mode(on);
  using enum abi::cube::ControlBit;
  for (const abi::cube::ControlBit of_cube : {Hifloat8, Hf32, Hf32TiesToZero, RowsFirst}) {
    if (index == static_cast<int>(of_cube)) return abi::cube::set_mode(call.name(), of_cube, on);
  }
  if (index == VectorModes::kCastsWrap && !is_full) return abi::set_saturation(false, !on);
  const bool is_extended = index == VectorModes::kKeepsFp8Nan || index == VectorModes::kSaturatesIntegers ||
                           index == VectorModes::kCastsWrap || index == VectorModes::kModesApply;
  if (index != VectorModes::kKeepsInfinities && !(is_full && is_extended))
    call.unsupported(fmt::format("bit {} of the control register", index));
  abi::set_control_bits(index, index, on ? 1 : 0);
}

}  // namespace

uint64_t abi::read_control_register() { return control_register(ApiCall("get_ctrl")); }

void abi::write_control_register(uint64_t value) {
  const ApiCall call("set_ctrl");
  const uint64_t changed = value ^ control_register(call);
  if ((changed & kAtomicFields) != 0) write_atomic_fields(call, value);
  for (uint64_t rest = changed & ~kAtomicFields; rest != 0; rest &= rest - 1) {
    const int index = std::countr_zero(rest);
    write_control_bit(call, index, (value >> index & 1) != 0);
  }
}

void abi::set_copy_atomic_op(AtomicOp op) { ApiCall("set_atomic").state<CopyAtomicMode>().op = op; }

abi::MaskRegister abi::read_mask_register() {
  const ApiCall call("get_vector_mask");
  MaskRegister mask{0, 0, in_counter_mode(call)};
  for (int bit = 0; bit < 64; ++bit) {
    mask.low |= uint64_t{vector_mask_has(call, bit)} << bit;
    mask.high |= uint64_t{vector_mask_has(call, bit + 64)} << bit;
  }
  return mask;
}

// As from GatherMask, the count is valid at once (O27).
uint64_t abi::read_kept_count() {
  const ApiCall call("get_rsvd_cnt");
  call.settle_vector_pipe();
  return *call.result(ResultRegister::SqueezeCount).data<uint64_t>();
}

abi::SetupRegisters& abi::setup_registers() { return ApiCall("a special register").state<Setup>().registers; }

}  // namespace ascsim
