// The memory of the C interface.
#include <fmt/core.h>

#include <cstdint>
#include <cstring>
#include <nlohmann/json.hpp>

#include "library/c_calls.h"
#include "library/registered_memory.h"
#include "run/acl/host_state.h"
#include "run/session/device_arguments.h"
#include "sim/memory/origins.h"
#include "sim/memory/undefined_outputs.h"

namespace ascsim::tool {
namespace {

void* allocate_for_caller(size_t bytes, const char* name, unsigned flags) {
  constexpr unsigned kKnownFlags =
      ASCSIM_ZEROS | ASCSIM_SCRATCH | ASCSIM_WORKSPACE | ASCSIM_HOST_VISIBLE | ASCSIM_MAYBE_SCRATCH | ASCSIM_OUTPUT;
  if ((flags & ~kKnownFlags) != 0) {
    throw InputError(fmt::format("the flags {:#x} have an unknown bit", flags));
  }
  if (bytes > INT64_MAX) throw InputError(fmt::format("no memory holds {} bytes", bytes));
  HostState& state = host_state();
  GlobalMemory& memory = state.device.memory();
  const size_t reserved = (flags & ASCSIM_WORKSPACE) != 0 ? kReservedWorkspaceBytes : 0;
  const bool is_scratch = (flags & (ASCSIM_SCRATCH | ASCSIM_WORKSPACE)) != 0;
  std::byte* data = memory.allocate(
      reserved + bytes, name != nullptr ? name : fmt::format("allocation #{}", ++state.allocations_made),
      is_scratch ? GlobalMemory::Role::Workspace : GlobalMemory::Role::Tensor,
      (flags & ASCSIM_ZEROS) != 0 ? GlobalMemory::Contents::Zeros : GlobalMemory::Contents::Undefined);
  const BufferId id = memory.find(reinterpret_cast<uintptr_t>(data))->id;
  state.device_allocations.insert(id);
  if ((flags & ASCSIM_OUTPUT) != 0) state.next_outputs.insert(id);
  if ((flags & ASCSIM_MAYBE_SCRATCH) != 0) state.device.outputs().may_be_scratch(data);
  if ((flags & ASCSIM_HOST_VISIBLE) == 0) forbid_to_host_code(data);
  return data + reserved;
}

void free_for_caller(const void* address) {
  const GlobalMemory::Allocation* allocation = host_state().device.memory().find(reinterpret_cast<uintptr_t>(address));
  const int64_t offset = allocation != nullptr ? allocation->range_of(address, 0).begin : -1;
  const bool is_workspace = offset == kReservedWorkspaceBytes && allocation->role == GlobalMemory::Role::Workspace;
  if (offset != 0 && !is_workspace) throw InputError("the address is not the start of a live allocation");
  host_state().release(*allocation);
}

void register_for_caller(void* host, size_t bytes, const char* name, unsigned flags) {
  if ((flags & ~unsigned{ASCSIM_SCRATCH | ASCSIM_UNDEFINED}) != 0)
    throw InputError(fmt::format("the flags {:#x} have a bit that is not for registered memory", flags));
  check_registration(host, bytes);
  const unsigned contents = (flags & ASCSIM_UNDEFINED) != 0 ? 0 : ASCSIM_ZEROS;
  register_memory(host, bytes,
                  allocate_for_caller(bytes, name, (flags & ASCSIM_SCRATCH) | contents | ASCSIM_HOST_VISIBLE));
}

// The work gets the address on the device.
ascsim_status with_bytes(const void* address, size_t bytes, const std::function<void(GlobalMemory&, void*)>& work) {
  return guarded_call([&] {
    with_process_session(nullptr, [&](ProcessSession& session) {
      GlobalMemory& memory = session.session().device().memory();
      RegisteredUse registered;
      void* data = registered.on_device(address);
      if (!memory.open_bytes(data, bytes)) {
        throw InputError(fmt::format("the {} bytes at {} are not within one live device allocation", bytes, address));
      }
      work(memory, data);
    });
  });
}

}  // namespace

extern "C" {

ascsim_status ascsim_allocate(size_t bytes, const char* name, unsigned flags, void** address) {
  return guarded_call([&] {
    required(address, "address");
    with_process_session(nullptr,
                         [&](ProcessSession& /*session*/) { *address = allocate_for_caller(bytes, name, flags); });
  });
}

ascsim_status ascsim_free(void* address) {
  return guarded_call(
      [&] { with_process_session(nullptr, [&](ProcessSession& /*session*/) { free_for_caller(address); }); });
}

ascsim_status ascsim_register(void* host, size_t bytes, const char* name, unsigned flags) {
  return guarded_call([&] {
    required(host, "host");
    with_process_session(nullptr, [&](ProcessSession& /*session*/) { register_for_caller(host, bytes, name, flags); });
  });
}

ascsim_status ascsim_unregister(void* host) {
  return guarded_call([&] {
    with_process_session(nullptr, [&](ProcessSession& /*session*/) { free_for_caller(unregister_memory(host)); });
  });
}

ascsim_status ascsim_write(void* address, const void* from, size_t bytes) {
  return with_bytes(address, bytes, [&](GlobalMemory& memory, void* data) {
    if (bytes == 0) return;
    std::memmove(data, required(from, "from"), bytes);
    memory.mark_written(data, bytes);
  });
}

ascsim_status ascsim_read(void* to, const void* address, size_t bytes) {
  return with_bytes(address, bytes, [&](GlobalMemory& /*memory*/, void* data) {
    if (bytes != 0) std::memmove(required(to, "to"), data, bytes);
  });
}

ascsim_status ascsim_set_defined(void* address, size_t bytes, int is_defined) {
  return with_bytes(address, bytes, [&](GlobalMemory& memory, void* data) {
    if (bytes == 0) return;
    GlobalMemory::Allocation& allocation = *memory.locate(data);
    allocation.undefined.assign(allocation.range_of(data, bytes), is_defined != 0 ? kDefinedTag : kFreshTag);
  });
}

ascsim_status ascsim_undefined_ranges(const void* address, size_t bytes, const char** ranges) {
  return with_bytes(address, bytes, [&](GlobalMemory& memory, void* data) {
    const int64_t start = memory.locate(data)->range_of(data, 0).begin;
    Json list = Json::array();
    for (const ByteRange run : bytes != 0 ? memory.undefined_runs(data, bytes) : std::vector<ByteRange>{}) {
      list.push_back({run.begin - start, run.end - start});
    }
    *required(ranges, "ranges") = handed_out(list.dump());
  });
}

}  // extern "C"
}  // namespace ascsim::tool
