// How a program copies and fills its data.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <thread>

#include "ascsim/host_platform.h"
#include "run/acl/host_state.h"
#include "sim/core/host.h"
#include "sim/memory/global_memory.h"
#include "sim/memory/undefined_outputs.h"

namespace ascsim::tool {
namespace {

// Rows of bytes to copy. A plain copy has one.
struct CopyRows {
  void* to;
  size_t to_pitch;  // of a plain copy, its stated capacity
  const void* from;
  size_t from_pitch;
  size_t width;
  size_t height = 1;

  // Too large for any memory, if it overflows.
  size_t extent(size_t pitch) const {
    size_t bytes = 0;
    const bool overflows =
        __builtin_mul_overflow(pitch, height - 1, &bytes) || __builtin_add_overflow(bytes, width, &bytes);
    return overflows ? SIZE_MAX : bytes;
  }
};

GlobalMemory& device_memory() { return host_state().device.memory(); }
bool on_device(const void* data) { return device_memory().owns(reinterpret_cast<uintptr_t>(data)); }
const GlobalMemory::Allocation& allocation_at(const void* data) { return *device_memory().locate(data); }
bool is_pageable(const void* data) { return !on_device(data) && host_state().pinned_block_at(data) == nullptr; }

aclError refuse_copy(const char* call, std::string_view reason) {
  return host_state().refuse(ACL_ERROR_INVALID_PARAM, call, reason);
}

// Other host memory has no known bounds.
bool overruns_host_block(const void* data, size_t count) {
  const PinnedBlock* block = host_state().pinned_block_at(data);
  return block != nullptr && block->mapping && count > block->address + block->size - reinterpret_cast<uintptr_t>(data);
}

// Opens them, if they are device memory.
aclError check_bytes(const char* call, const char* role, const void* data, size_t count) {
  if (data == nullptr) return refuse_copy(call, fmt::format("the {} is null", role));
  if (on_device(data) ? device_memory().open_bytes(data, count) : !overruns_host_block(data, count)) return ACL_SUCCESS;
  return host_state().refuse(ACL_ERROR_RT_PARAM_INVALID, call,
                             fmt::format("the {} bytes of the {} are not within one live {} allocation", count, role,
                                         on_device(data) ? "device" : "host"));
}

aclError check_destination(const char* call, const void* to, size_t capacity, size_t count) {
  if (count <= capacity) return check_bytes(call, "destination", to, count);
  return refuse_copy(call, fmt::format("{} bytes do not fit the stated capacity of {}", count, capacity));
}

// aclrtMemcpy goes by the addresses. So does aclrtMemcpyAsync where the runtime knows both; otherwise it refuses.
aclError check_direction(const char* call, const void* to, const void* from, aclrtMemcpyKind kind, bool is_async) {
  constexpr std::array kKinds{"ACL_MEMCPY_HOST_TO_HOST", "ACL_MEMCPY_HOST_TO_DEVICE", "ACL_MEMCPY_DEVICE_TO_HOST",
                              "ACL_MEMCPY_DEVICE_TO_DEVICE", "ACL_MEMCPY_DEFAULT"};
  if (kind == ACL_MEMCPY_HOST_TO_BUF_TO_DEVICE) kind = ACL_MEMCPY_HOST_TO_DEVICE;
  if (kind == ACL_MEMCPY_INNER_DEVICE_TO_DEVICE) kind = ACL_MEMCPY_DEVICE_TO_DEVICE;
  if (kind == ACL_MEMCPY_INTER_DEVICE_TO_DEVICE) abi::unsupported("copies between devices");
  const auto stated = static_cast<size_t>(kind);
  if (stated >= kKinds.size()) return refuse_copy(call, fmt::format("{} is no kind of copy", static_cast<int>(kind)));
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
    device_memory().prepare_to_overwrite(to, count);
    device_memory().mark_written(to, count);
  });
}

aclError excusing(void* to, aclError error) {
  GlobalMemory::Allocation* target = device_memory().locate(to);
  if (target != nullptr) excuse_unwritten(*target);
  return error;
}

aclError check_queue(const char* call, Queue queue) {
  return queue ? host_state().check_stream(call, *queue) : check_capture_mode(call);
}

aclError check_copy(const char* call, const CopyRows& rows, aclrtMemcpyKind kind, Queue queue) {
  if (rows.height > 1 && rows.width > std::min(rows.to_pitch, rows.from_pitch)) {
    return refuse_copy(call, fmt::format("the width of {} is more than a pitch", rows.width));
  }
  const size_t written = rows.extent(rows.to_pitch);
  if (const aclError error = check_destination(call, rows.to, rows.height > 1 ? written : rows.to_pitch, written))
    return error;
  if (const aclError error = check_bytes(call, "source", rows.from, rows.extent(rows.from_pitch))) return error;
  if (const aclError error = check_direction(call, rows.to, rows.from, kind, queue.has_value())) return error;
  if (host_state().capture_of(queue.value_or(nullptr)) != nullptr && (is_pageable(rows.to) || is_pageable(rows.from))) {
    return refuse_copy(call, "a graph can copy only host memory from aclrtMallocHost");
  }
  return ACL_SUCCESS;
}

void move_bytes(const char* call, void* to, const void* from, size_t count) {
  if (on_device(to) && on_device(from)) return device_memory().copy(to, from, count);
  if (on_device(from)) report_undefined_bytes(call, from, count);
  prepare_to_write(to, count);
  std::memmove(to, from, count);
}

aclError copy_rows(const char* call, const CopyRows& rows, aclrtMemcpyKind kind, Queue queue) {
  const HostLock lock;
  if (const aclError error = check_queue(call, queue)) return excusing(rows.to, error);
  if (rows.width == 0 || rows.height == 0) return ACL_SUCCESS;
  if (const aclError error = check_copy(call, rows, kind, queue)) return excusing(rows.to, error);
  if (host_state().capture(queue, call, [=](aclrtStream on) { return copy_rows(call, rows, ACL_MEMCPY_DEFAULT, on); }))
    return ACL_SUCCESS;
  begin_task(queue, call);
  for (size_t row = 0; row < rows.height; ++row) {
    std::byte* to = static_cast<std::byte*>(rows.to) + row * rows.to_pitch;
    const std::byte* from = static_cast<const std::byte*>(rows.from) + row * rows.from_pitch;
    touch_in_task(from, rows.width, AccessKind::Read);
    touch_in_task(to, rows.width, AccessKind::Write);
    move_bytes(call, to, from, rows.width);
  }
  end_task();
  // With pageable memory, the call returns only once its stream has made the copy.
  if (queue && (is_pageable(rows.to) || is_pageable(rows.from))) wait_for_stream(*queue);
  return ACL_SUCCESS;
}

// `value` is a byte or a word, and `count` is in such elements.
template <class Element>
aclError fill_with(const char* call, void* to, size_t capacity, Element value, size_t count, Queue queue) {
  const HostLock lock;
  if (const aclError error = check_queue(call, queue)) return excusing(to, error);
  if (count == 0) return ACL_SUCCESS;
  const size_t bytes = std::min(count, SIZE_MAX / sizeof(Element)) * sizeof(Element);
  if (const aclError error = check_destination(call, to, capacity, bytes)) return excusing(to, error);
  if (host_state().capture(queue, call,
                           [=](aclrtStream on) { return fill_with(call, to, capacity, value, count, on); }))
    return ACL_SUCCESS;
  begin_task(queue, call);
  touch_in_task(to, bytes, AccessKind::Write);
  end_task();
  prepare_to_write(to, bytes);
  if constexpr (sizeof(Element) == 1) {
    std::memset(to, value, bytes);
  } else {
    for (size_t at = 0; at < bytes; at += sizeof value)
      std::memcpy(static_cast<std::byte*>(to) + at, &value, sizeof value);
  }
  return ACL_SUCCESS;
}

aclError copy_batch(const char* call, void** to, const size_t* capacities, void** from, const size_t* counts,
                    size_t copies, size_t* failed, Queue queue) {
  const HostLock lock;
  if (failed != nullptr) *failed = SIZE_MAX;
  if (to == nullptr || capacities == nullptr || from == nullptr || counts == nullptr)
    return refuse_copy(call, "one of its lists is null");
  for (size_t i = 0; i < copies; ++i) {
    const aclError error = copy_rows(call, {to[i], capacities[i], from[i], 0, counts[i]}, ACL_MEMCPY_DEFAULT, queue);
    if (error != ACL_SUCCESS && failed != nullptr) *failed = i;
    if (error != ACL_SUCCESS) return error;
  }
  return ACL_SUCCESS;
}

}  // namespace

// The device promises nothing of these bytes, so a check that passes on them passes by luck.
bool report_undefined_bytes(const char* call, const void* from, size_t count) {
  HostState& state = host_state();
  if (state.device.outputs().judge_copy_to_host(from, count)) state.pass_on_findings();
  const std::vector<ByteRange> runs = device_memory().undefined_runs(from, count);
  if (runs.empty()) return false;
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
  return true;
}

void check_memcpy_to_host(const void* from, size_t count) {
  if (device_memory().holds(from, count) && allocation_at(from).is_written_unseen)
    report_undefined_bytes("memcpy", from, count);
}

extern "C" {

aclError aclrtMemcpy(void* to, size_t capacity, const void* from, size_t count, aclrtMemcpyKind kind) {
  return copy_rows(__func__, {to, capacity, from, 0, count}, kind, std::nullopt);
}

aclError aclrtMemcpyAsync(void* to, size_t capacity, const void* from, size_t count, aclrtMemcpyKind kind,
                          aclrtStream stream) {
  return copy_rows(__func__, {to, capacity, from, 0, count}, kind, stream);
}

aclError aclrtMemcpyAsyncWithCondition(void* to, size_t capacity, const void* from, size_t count, aclrtMemcpyKind kind,
                                       aclrtStream stream) {
  return copy_rows(__func__, {to, capacity, from, 0, count}, kind, stream);
}

aclError aclrtMemcpy2d(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
                       aclrtMemcpyKind kind) {
  return copy_rows(__func__, {to, to_pitch, from, from_pitch, width, height}, kind, std::nullopt);
}

aclError aclrtMemcpy2dAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
                            aclrtMemcpyKind kind, aclrtStream stream) {
  return copy_rows(__func__, {to, to_pitch, from, from_pitch, width, height}, kind, stream);
}

aclError aclrtMemcpyBatch(void** to, size_t* capacities, void** from, size_t* counts, size_t copies,
                          aclrtMemcpyBatchAttr* /*places*/, size_t* /*first_copies*/, size_t /*place_count*/,
                          size_t* failed) {
  return copy_batch(__func__, to, capacities, from, counts, copies, failed, std::nullopt);
}

aclError aclrtMemcpyBatchAsync(void** to, size_t* capacities, void** from, size_t* counts, size_t copies,
                               aclrtMemcpyBatchAttr* /*places*/, size_t* /*first_copies*/, size_t /*place_count*/,
                               size_t* failed, aclrtStream stream) {
  return copy_batch(__func__, to, capacities, from, counts, copies, failed, stream);
}

aclError aclrtMemset(void* to, size_t capacity, int32_t value, size_t count) {
  return fill_with(__func__, to, capacity, static_cast<uint8_t>(value), count, std::nullopt);
}

aclError aclrtMemsetAsync(void* to, size_t capacity, int32_t value, size_t count, aclrtStream stream) {
  return fill_with(__func__, to, capacity, static_cast<uint8_t>(value), count, stream);
}

aclError aclrtMemsetD32(void* to, size_t capacity, uint32_t value, size_t words) {
  return fill_with(__func__, to, capacity, value, words, std::nullopt);
}

aclError aclrtMemsetD32Async(void* to, size_t capacity, uint32_t value, size_t words, aclrtStream stream) {
  return fill_with(__func__, to, capacity, value, words, stream);
}

}  // extern "C"
}  // namespace ascsim::tool
