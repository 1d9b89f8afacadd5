#include "sim/isa/cube/operands.h"

#include <fmt/core.h>

#include <algorithm>
#include <string>

#include "ascsim/abi/views.h"
#include "sim/core/core.h"
#include "sim/isa/sync/task_type.h"

namespace ascsim::cube {
namespace {

// Far above the size of any memory, and far below where one lies on the host.
constexpr uintptr_t kMostBareOffset = 1 << 24;

// Of any operand but one in GM.
abi::Memory memory_holding(const Operand& operand) {
  if (operand.location == Location::SharedL1) return abi::Memory::L1;
  return static_cast<abi::Memory>(static_cast<int>(operand.location) - static_cast<int>(Location::UB));
}

uint32_t alignment_in(Space space) {
  switch (space) {
    case Space::GM: return 1;
    case Space::L0A:
    case Space::L0B: return kFractalBytes;
    case Space::L0C:
    case Space::BT: return kResultLineBytes;
    case Space::FB: return 128;
    default: return kBlockBytes;
  }
}

// On the device every memory starts at 0, so a kernel may give a bare offset, or cast a pointer of one memory to
// another.
abi::LocalRef reference_to(const ApiCall& call, const Operand& operand) {
  const bool is_pointer = operand.at.buffer == kThroughPointer;
  if (operand.at.buffer == abi::kUndeclaredBuffer) return operand.at;
  const CoreMemory& memory = call.core().memory();
  const uintptr_t given = abi::without_view(operand.at.address);
  const uintptr_t offset = given < kMostBareOffset ? given : given - memory.address_of(abi::memory_at(given));
  const uintptr_t plain = memory.address_of(memory_holding(operand)) + offset;
  const uintptr_t address = plain == given ? operand.at.address : plain;
  return {address, is_pointer ? memory.local_pointer(address).buffer : operand.at.buffer};
}

// Shipped kernels work that way, because the device's compiler makes the missing address 0.
void warn_of_missing_buffer(const ApiCall& call, std::string_view name, Space space, const char* help) {
  call.fault(Code::Uninitialised, Severity::Warning,
             fmt::format("{} was given no buffer on this cube core, so it is taken to start at {} address 0", name,
                         name_of(space)),
             fmt::format("{}; on the device its address is indeterminate", help));
}

// Kernels give a tensor of UB its buffer on the vector cores alone, and let the cube core write through its own, which
// has none. That works where the buffer is the first of UB.
abi::LocalRef placed_in_ub(const ApiCall& call, abi::LocalRef tensor, std::string_view name) {
  if (tensor.buffer != abi::kUndeclaredBuffer) return tensor;
  warn_of_missing_buffer(call, name, Space::UB, "give the tensor its buffer on both kinds of core");
  return {call.core().memory().address_of(abi::Memory::UB) + abi::without_view(tensor.address), kNoBuffer};
}

}  // namespace

bool on_cube_core(const ApiCall& call) { return call.core().kind().is_cube; }
bool has_extended_api(const ApiCall& call) { return call.chip().features.extended_cube_api; }

void note_cube_copy(const ApiCall& call, const Ends& ends) {
  if (on_cube_core(call) || ends.src.location == Location::UB) return;
  if (ends.src.location == Location::GM && ends.dst.location == Location::UB) return;
  call.state<DeclaredTaskType>().has_cube_copy = true;
}

Space space_of(const Operand& operand) {
  return operand.location == Location::GM ? Space::GM : ascsim::space_of(memory_holding(operand));
}

Place place_of(const ApiCall& call, const Operand& operand, std::string_view name, uint32_t alignment) {
  const Space space = space_of(operand);
  if (alignment == 0) alignment = alignment_in(space);
  if (space == Space::GM) return call.global(operand.at.address, name, alignment);
  const abi::LocalRef reference = reference_to(call, operand);
  if (space != Space::UB || !on_cube_core(call)) return call.local(reference, name, alignment);
  return call.vector_ub(placed_in_ub(call, reference, name), operand.sub_block, name, alignment);
}

Operand placed_in(const ApiCall& call, Location only, Operand operand, std::string_view name) {
  if (operand.location != Location::UB || operand.at.buffer != abi::kUndeclaredBuffer) return operand;
  operand.location = only;
  operand.at.buffer = kNoBuffer;
  warn_of_missing_buffer(call, name, space_of(operand), "give the tensor a buffer");
  return operand;
}

void will_write(const ApiCall& call, const Operand& result) {
  const bool is_own = result.location != Location::GM && (result.location == Location::UB) != on_cube_core(call);
  if (is_own) call.will_write(reference_to(call, result));
}

bool bypasses_l2(const Ends& ends) {
  const Operand& outer = ends.dst.location == Location::GM ? ends.dst : ends.src;
  return outer.location == Location::GM && outer.at.buffer == abi::kBypassesL2;
}

Pipe loading_pipe(const Ends& ends) { return ends.src.location == Location::GM ? Pipe::MTE2 : Pipe::MTE1; }

bool lies_in(const ApiCall& call, const Operand& operand, std::string_view name, std::initializer_list<Space> spaces) {
  if (std::find(spaces.begin(), spaces.end(), space_of(operand)) != spaces.end()) return true;
  std::string allowed;
  for (const Space space : spaces) allowed += fmt::format("{}{}", allowed.empty() ? "" : " or ", name_of(space));
  return call.require(false, "{} must lie in {}, but it lies in {}", name, allowed, name_of(space_of(operand)));
}

bool has_path(const ApiCall& call, const Ends& ends, bool exists) {
  return call.require(exists, "on {} this call has no path from {} to {}", call.chip().name,
                      name_of(space_of(ends.src)), name_of(space_of(ends.dst)));
}

bool has_form(const ApiCall& call, bool exists, std::string_view form) {
  return call.require(exists, "{} has no {}", call.chip().name, form);
}

bool takes_type(const ApiCall& call, ElementType type, bool is_taken) {
  return call.require(is_taken, "on {} this form does not take {}", call.chip().name, abi::name_of(type));
}

bool is_unit_flag(const ApiCall& call, uint8_t value) {
  return call.require(value == 0 || value == 2 || value == 3, "unitFlag is {}, not 0, 2 or 3", value);
}

void report_own_overlap(const ApiCall& call, const Footprint& written, int64_t bytes, std::string_view strides) {
  int64_t covered = 0;
  for (const Stripe& stripe : written.stripes()) covered += stripe.length * stripe.count;
  if (std::min(covered, written.hull().size()) >= bytes) return;
  call.fault(Code::OperandOverlap, Severity::Error,
             "parts of dst overlap, and the chip writes them in no promised order", fmt::format("check {}", strides));
}

Cost cost_of_move(const Ends& ends, int64_t bytes, CubeWork::Form form) {
  const bool touches_gm = ends.src.location == Location::GM || ends.dst.location == Location::GM;
  return {.kind = touches_gm ? CostClass::Transfer : CostClass::CubeMove,
          .element_bytes = static_cast<uint8_t>(abi::bytes_of(ends.src.type)),
          .cube = {.form = form,
                   .element_bits = static_cast<uint8_t>(abi::bits_of(ends.dst.type)),
                   .bytes = static_cast<uint32_t>(bytes)}};
}

}  // namespace ascsim::cube
