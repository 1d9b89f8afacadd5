#include "sim/isa/copy/atomics.h"

#include <algorithm>
#include <cstring>
#include <initializer_list>

#include "sim/arith/arith.h"
#include "sim/core/api_call.h"
#include "sim/isa/lasting_modes.h"

namespace ascsim {
namespace {

using abi::AtomicOp;
using abi::ElementType;

bool takes(const ApiCall& call, ElementType type, std::initializer_list<ElementType> allowed) {
  return call.require(std::find(allowed.begin(), allowed.end(), type) != allowed.end(), "it does not take {}",
                      abi::name_of(type));
}

void set_copy_type(const ApiCall& call, ElementType type) {
  using enum ElementType;
  if (!takes(call, type, {Int8, Int16, Int32, Half, Bfloat16, Float})) return;
  call.state<CopyAtomicMode>().type = type;
  call.state<LastingModes>().set(call, Mode::Atomic, /*is_default=*/false);
}

}  // namespace

bool AtomicUpdate::depends_on_order() const { return op == AtomicOp::Add && !arith::is_integer(type); }

void AtomicUpdate::apply(std::byte* memory, const std::byte* operand, int64_t bytes) const {
  const arith::Op lane_op = op == AtomicOp::Add   ? arith::Op::Add
                            : op == AtomicOp::Max ? arith::Op::Max
                                                  : arith::Op::Min;
  arith::lane_function(lane_op, type)(memory, {{{memory}, {operand}}}, bytes / abi::bytes_of(type));
}

std::optional<AtomicUpdate> atomic_update_of_store(const ApiCall& call) {
  const auto& mode = call.state<CopyAtomicMode>();
  auto& modes = call.state<LastingModes>();
  modes.use(call, Mode::Atomic);
  if (!mode.type) return std::nullopt;
  // If the mode stays on, the report names the last copy that needed it.
  modes.set(call, Mode::Atomic, /*is_default=*/false);
  return AtomicUpdate{mode.op, *mode.type};
}

void abi::set_copy_atomic(const char* api, AtomicOp op, ElementType type) {
  const ApiCall call(api);
  call.state<CopyAtomicMode>().op = op;
  set_copy_type(call, type);
}

void abi::set_copy_atomic_type(ElementType type) {
  const ApiCall call("SetAtomicType");
  set_copy_type(call, type);
}

void abi::clear_copy_atomic(const char* api) {
  const ApiCall call(api);
  call.state<CopyAtomicMode>().type.reset();
  call.state<LastingModes>().set(call, Mode::Atomic, /*is_default=*/true);
}

void abi::scalar_atomic(const char* api, AtomicOp op, ElementType type, uintptr_t at, uint64_t value, uint64_t expected,
                        void* old) {
  using enum ElementType;
  const ApiCall call(api);
  const bool replaces = op == AtomicOp::Exchange || op == AtomicOp::CompareAndSwap;
  if (!call.require(call.chip().features.scalar_atomics, "{} has no scalar atomics", call.chip().name) ||
      !(replaces ? takes(call, type, {Uint32, Uint64}) : takes(call, type, {Int32, Uint32, Int64, Uint64, Float}))) {
    return;
  }
  const AtomicUpdate update{op, type};
  const uint32_t bytes = bytes_of(type);
  const auto change = [&](void* element) {
    std::memcpy(old, element, bytes);
    if (!replaces) {
      update.apply(static_cast<std::byte*>(element), reinterpret_cast<const std::byte*>(&value), bytes);
    } else if (op == AtomicOp::Exchange || std::memcmp(element, &expected, bytes) == 0) {
      std::memcpy(element, &value, bytes);
    }
  };
  call.atomic(call.global(at, "address", bytes), bytes, update.depends_on_order(), std::cref(change));
}

}  // namespace ascsim
