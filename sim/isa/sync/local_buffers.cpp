#include "sim/isa/sync/local_buffers.h"

#include <optional>

#include "ascsim/abi/core.h"
#include "sim/core/core.h"
#include "sim/isa/sync/task_type.h"

namespace ascsim {

abi::Memory memory_at_position(const ApiCall& call, abi::Position position) {
  call.state<DeclaredTaskType>().require_its_cores(call);
  if (position == abi::Position::Cube) call.unsupported("buffers at this TPosition");
  const int beyond_ub = static_cast<int>(position) - static_cast<int>(abi::Position::Cube);
  return static_cast<abi::Memory>(std::max(beyond_ub, 0));
}

abi::LocalRef declare_buffer(const ApiCall& call, abi::Memory in, ByteRange bytes, uint32_t slot, uint32_t slots) {
  CoreMemory& memory = call.core().memory();
  const Space space = space_of(in);
  if (const int64_t size = call.chip().memory_bytes(space); bytes.end > size) {
    call.fault(Code::OutOfBounds, Severity::Error,
               fmt::format("the buffers need {} bytes of {}, which holds {}", bytes.end, name_of(space), size),
               "use smaller tiles", Cause::is_full(space));
  }
  const BufferId id = memory.declare({space, bytes, {}, call.core().here(Pipe::S).site, slot, slots});
  const uintptr_t address = memory.address_of(in) + bytes.begin;
  // Kernels pack other fields into the high bits of a pointer to L0C, so only UB has views.
  if (space != Space::UB || memory.extent(space, kNoBuffer).empty()) return {address, id};
  const View whole{space, id};
  const std::optional<uintptr_t> known = memory.views.find(whole);
  return {address + (known ? *known : memory.views.add(whole, call.core().device().ub_arena)), id};
}

abi::LocalRef abi::declare_ub(const char* api, uint32_t offset, uint32_t bytes) {
  return declare_local(api, Memory::UB, offset, bytes);
}

abi::LocalRef abi::declare_local(const char* api, Memory memory, uint32_t offset, uint32_t bytes) {
  return declare_buffer(ApiCall(api), memory, {offset, int64_t{offset} + bytes});
}

uint32_t abi::static_ub_end() { return static_end(Memory::UB); }

uint32_t abi::static_end(Memory memory) {
  const ApiCall call("LocalMemAllocator");
  return static_cast<uint32_t>(round_up_to_block(call.state<StaticArrays>().end_in(call, memory)));
}

}  // namespace ascsim
