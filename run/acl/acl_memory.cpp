// How a program allocates, copies and converts its data.
#include <fmt/core.h>

#include <array>
#include <bit>
#include <cstring>
#include <functional>
#include <optional>
#include <thread>

#include "ascsim/ascendc/number_types.h"
#include "ascsim/host_abi.h"
#include "run/acl/host_state.h"
#include "sim/core/host.h"
#include "sim/memory/global_memory.h"
#include "sim/memory/memory_limits.h"

namespace ascsim::tool {
namespace {

GlobalMemory& memory() { return host_state().device.memory(); }
bool on_device(const void* data) { return memory().owns(reinterpret_cast<uintptr_t>(data)); }
const GlobalMemory::Allocation& allocation_at(const void* data) {
  return *memory().find(reinterpret_cast<uintptr_t>(data));
}

aclError invalid(const char* call, std::string_view reason, Severity severity = Severity::Error) {
  return host_state().refuse(ACL_ERROR_INVALID_PARAM, call, reason, severity);
}

// No device or host has this much, so the request is the program's mistake and not our limit.
constexpr size_t kImpossibleBytes = size_t{1} << 40;

// The host libraries are C, so no exception may leave them.
void within_memory(const std::function<void()>& work) {
  std::string message;
  try {
    return work();
  } catch (const std::bad_alloc& error) {
    message = message_of(error);
  }
  stop_host(Stop::Reason::Limit, message, __builtin_frame_address(0));
}

aclError check_size(const char* call, size_t size) {
  if (size < kImpossibleBytes) return ACL_SUCCESS;
  return host_state().refuse(ACL_ERROR_RT_MEMORY_ALLOCATION, call, fmt::format("no memory holds {} bytes", size),
                             Severity::Warning);
}

void* allocate(const char* call, size_t size, GlobalMemory::Contents contents) {
  void* data = nullptr;
  const std::string name = fmt::format("{} #{}", call, ++host_state().allocations_made);
  within_memory([&] { data = memory().allocate(size, name, GlobalMemory::Role::Tensor, contents); });
  return data;
}

aclError release(const char* call, void* data) {
  const HostLock lock;
  if (memory().release(data)) return ACL_SUCCESS;
  return invalid(call, "the pointer is not the start of a live allocation", Severity::Warning);
}

aclError check_request(const char* call, void** result, size_t size) {
  if (result == nullptr) return invalid(call, "the result pointer is null", Severity::Warning);
  return size == 0 ? invalid(call, "the size is 0", Severity::Warning) : check_size(call, size);
}

// Null unless aclrtMallocHost gave the memory.
const Mapping* host_block_at(const void* data) {
  const auto address = reinterpret_cast<uintptr_t>(data);
  const auto& blocks = host_state().host_blocks;
  const auto after = blocks.upper_bound(address);
  return after != blocks.begin() && std::prev(after)->second->contains(address) ? std::prev(after)->second.get()
                                                                                : nullptr;
}

// Other host memory has no known bounds.
bool overruns_host_block(const void* data, size_t count) {
  const Mapping* block = host_block_at(data);
  return block != nullptr && count > block->address() + block->size() - reinterpret_cast<uintptr_t>(data);
}

aclError check_bytes(const char* call, const char* role, const void* data, size_t count) {
  if (data == nullptr) return invalid(call, fmt::format("the {} is null", role));
  if (on_device(data) ? memory().holds(data, count) : !overruns_host_block(data, count)) return ACL_SUCCESS;
  return host_state().refuse(ACL_ERROR_RT_PARAM_INVALID, call,
                             fmt::format("the {} bytes of the {} are not within one live {} allocation", count, role,
                                         on_device(data) ? "device" : "host"));
}

aclError check_destination(const char* call, const void* to, size_t capacity, size_t count) {
  if (count <= capacity) return check_bytes(call, "destination", to, count);
  return invalid(call, fmt::format("{} bytes do not fit the stated capacity of {}", count, capacity));
}

// The device promises nothing of these bytes, so a check that passes on them passes by luck.
void report_undefined_bytes(const char* call, const void* from, size_t count) {
  HostState& state = host_state();
  const std::vector<ByteRange> runs = memory().undefined_runs(from, count);
  if (runs.empty()) return;
  const GlobalMemory::Allocation& source = allocation_at(from);
  const std::string& name = state.device.buffers()[source.id].name;
  int64_t undefined = 0;
  for (const ByteRange run : runs) undefined += run.size();
  const bool is_idle_output = undefined == source.size && source.role == GlobalMemory::Role::Tensor &&
                              state.launch_arguments.contains(source.id);
  state.report(
      {.code = Code::Uninitialised,
       .severity = is_idle_output ? Severity::Error : Severity::Warning,
       .message =
           is_idle_output
               ? fmt::format("{} copies `{}` to the host, and the launches write no byte of it", call, name)
               : fmt::format("{} copies uninitialised data to the host: {} of its {} bytes, from offset {} of `{}`",
                             call, undefined, count, runs.front().begin, name),
       .memory = Space::GM,
       .help = "fresh device memory may hold anything: write those bytes first, or leave them out of the copy"});
}

bool is_pageable(const void* data) { return !on_device(data) && host_block_at(data) == nullptr; }

// aclrtMemcpy goes by the addresses. So does aclrtMemcpyAsync where the runtime knows both; otherwise it refuses.
aclError check_direction(const char* call, const void* to, const void* from, aclrtMemcpyKind kind, bool is_async) {
  constexpr std::array kKinds{"ACL_MEMCPY_HOST_TO_HOST", "ACL_MEMCPY_HOST_TO_DEVICE", "ACL_MEMCPY_DEVICE_TO_HOST",
                              "ACL_MEMCPY_DEVICE_TO_DEVICE", "ACL_MEMCPY_DEFAULT"};
  const auto stated = static_cast<size_t>(kind);
  if (stated >= kKinds.size()) return invalid(call, fmt::format("{} is no kind of copy", static_cast<int>(kind)));
  const size_t actual = (on_device(from) ? 2 : 0) + (on_device(to) ? 1 : 0);
  if (is_async && actual == ACL_MEMCPY_HOST_TO_HOST) {
    return host_state().refuse(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, call, "both addresses are in host memory");
  }
  if (stated == actual || kind == ACL_MEMCPY_DEFAULT) return ACL_SUCCESS;
  const std::string reason =
      fmt::format("the kind is {}, but the addresses call for {}", kKinds.at(stated), kKinds.at(actual));
  if (is_async && (is_pageable(to) || is_pageable(from))) {
    return host_state().refuse(ACL_ERROR_RT_PARAM_INVALID, call, reason);
  }
  host_state().warn(call, reason);
  return ACL_SUCCESS;
}

// A synchronous call cannot be captured, and most modes forbid it meanwhile.
aclError check_capture_mode(const char* call) {
  for (const auto& [address, handle] : host_state().handles) {
    const bool is_own = handle->thread == std::this_thread::get_id();
    if (handle->mode == ACL_MODEL_RI_CAPTURE_MODE_GLOBAL ||
        (handle->mode == ACL_MODEL_RI_CAPTURE_MODE_THREAD_LOCAL && is_own)) {
      return host_state().refuse(ACL_ERROR_RT_CAPTURE_MODE_NOT_SUPPORT, call,
                                 "a graph is being captured, in a mode that forbids synchronous calls");
    }
  }
  return ACL_SUCCESS;
}

void prepare_to_write(void* to, size_t count) {
  if (!on_device(to)) return;
  within_memory([&] {
    memory().prepare_to_overwrite(to, count);
    memory().mark_written(to, count);
  });
}

aclError excusing(void* to, aclError error) {
  GlobalMemory::Allocation* target = memory().find(reinterpret_cast<uintptr_t>(to));
  if (target != nullptr) excuse_unwritten(*target);
  return error;
}

// `stream` is empty for a synchronous call, here and below.
aclError copy(const char* call, void* to, size_t capacity, const void* from, size_t count, aclrtMemcpyKind kind,
              std::optional<aclrtStream> stream) {
  const HostLock lock;
  if (const aclError error = stream ? host_state().check_stream(call, *stream) : check_capture_mode(call))
    return excusing(to, error);
  if (count == 0) return ACL_SUCCESS;
  if (const aclError error = check_destination(call, to, capacity, count)) return excusing(to, error);
  if (const aclError error = check_bytes(call, "source", from, count)) return excusing(to, error);
  if (const aclError error = check_direction(call, to, from, kind, stream.has_value())) return excusing(to, error);
  if (Handle* graph = host_state().capture_of(stream.value_or(nullptr))) {
    graph->tasks.push_back(
        {call, [=](aclrtStream on) { return copy(call, to, capacity, from, count, ACL_MEMCPY_DEFAULT, on); }});
    return ACL_SUCCESS;
  }
  if (on_device(to) && on_device(from)) {
    memory().copy(to, from, count);
    return ACL_SUCCESS;
  }
  if (on_device(from)) report_undefined_bytes(call, from, count);
  prepare_to_write(to, count);
  std::memmove(to, from, count);
  return ACL_SUCCESS;
}

aclError fill(const char* call, void* to, size_t capacity, int value, size_t count, std::optional<aclrtStream> stream) {
  const HostLock lock;
  if (const aclError error = stream ? host_state().check_stream(call, *stream) : check_capture_mode(call))
    return excusing(to, error);
  if (count == 0) return ACL_SUCCESS;
  if (const aclError error = check_destination(call, to, capacity, count)) return excusing(to, error);
  if (Handle* graph = host_state().capture_of(stream.value_or(nullptr))) {
    graph->tasks.push_back({call, [=](aclrtStream on) { return fill(call, to, capacity, value, count, on); }});
    return ACL_SUCCESS;
  }
  prepare_to_write(to, count);
  std::memset(to, value, count);
  return ACL_SUCCESS;
}

}  // namespace

void check_memcpy_to_host(const void* from, size_t count) {
  if (memory().holds(from, count) && allocation_at(from).is_written_unseen)
    report_undefined_bytes("memcpy", from, count);
}

extern "C" {

aclError aclrtMalloc(void** data, size_t size, aclrtMemMallocPolicy /*policy*/) {
  const HostLock lock;
  if (const aclError error = check_request(__func__, data, size)) return error;
  if (const aclError error = host_state().check_device_is_set(__func__)) return error;
  *data = allocate(__func__, size, GlobalMemory::Contents::Undefined);
  return ACL_SUCCESS;
}

aclError aclrtFree(void* data) { return release(__func__, data); }

aclError aclrtMallocHost(void** data, size_t size) {
  const HostLock lock;
  if (const aclError error = check_request(__func__, data, size)) return error;
  within_memory([&] {
    auto block = std::make_unique<Mapping>(size);
    if (!block->commit(0, size)) throw OutOfMemory(fmt::format("{} bytes of host memory", size));
    *data = block->data();
    host_state().host_blocks[reinterpret_cast<uintptr_t>(*data)] = std::move(block);
  });
  return ACL_SUCCESS;
}

aclError aclrtFreeHost(void* data) {
  const HostLock lock;
  if (host_state().host_blocks.erase(reinterpret_cast<uintptr_t>(data)) != 0) return ACL_SUCCESS;
  return invalid(__func__, "the pointer is not the start of a live host allocation", Severity::Warning);
}

aclError aclrtMemcpy(void* to, size_t capacity, const void* from, size_t count, aclrtMemcpyKind kind) {
  return copy(__func__, to, capacity, from, count, kind, std::nullopt);
}

aclError aclrtMemcpyAsync(void* to, size_t capacity, const void* from, size_t count, aclrtMemcpyKind kind,
                          aclrtStream stream) {
  return copy(__func__, to, capacity, from, count, kind, stream);
}

aclError aclrtMemset(void* to, size_t capacity, int32_t value, size_t count) {
  return fill(__func__, to, capacity, value, count, std::nullopt);
}

aclError aclrtMemsetAsync(void* to, size_t capacity, int32_t value, size_t count, aclrtStream stream) {
  return fill(__func__, to, capacity, value, count, stream);
}

float aclFloat16ToFloat(aclFloat16 value) { return static_cast<float>(std::bit_cast<half>(value)); }
aclFloat16 aclFloatToFloat16(float value) { return std::bit_cast<aclFloat16>(half(value)); }

}  // extern "C"
}  // namespace ascsim::tool

namespace ascsim::abi {

void* allocate_host_mapped(size_t bytes) {
  const HostLock lock;
  if (tool::check_size("GmAlloc", bytes) != ACL_SUCCESS) return nullptr;
  return tool::allocate("GmAlloc", bytes, GlobalMemory::Contents::UndefinedUntilChanged);
}

void free_host_mapped(void* data) { tool::release("GmFree", data); }

}  // namespace ascsim::abi
