// How a program allocates, copies and converts its data.
#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include <bit>
#include <cstring>

#include "ascsim/ascendc/number_types.h"
#include "ascsim/host_abi.h"
#include "driver/host/host_state.h"
#include "sim/memory/global_memory.h"
#include "sim/memory/origins.h"

namespace ascsim::driver {
namespace {

GlobalMemory& memory() { return host_state().device.memory(); }
bool on_device(const void* data) { return memory().owns(reinterpret_cast<uintptr_t>(data)); }

aclError invalid(const char* call, std::string_view reason) {
  return host_state().refuse(ACL_ERROR_INVALID_PARAM, call, reason);
}

aclError out_of_memory(const char* call, size_t size) {
  return host_state().refuse(ACL_ERROR_RT_MEMORY_ALLOCATION, call, fmt::format("cannot allocate {} bytes", size));
}

void* allocate(const char* call, size_t size, GlobalMemory::Role role) {
  void* data = memory().allocate(size, fmt::format("{} #{}", call, ++host_state().allocations_made), role);
  if (data == nullptr) out_of_memory(call, size);
  return data;
}

aclError release(const char* call, void* data) {
  return memory().release(data) ? ACL_SUCCESS : invalid(call, "the pointer is not the start of a live allocation");
}

aclError check_request(const char* call, void** result, size_t size) {
  if (result == nullptr) return invalid(call, "the result pointer is null");
  return size == 0 ? invalid(call, "the size is 0") : ACL_SUCCESS;
}

// Host memory that acl did not allocate has no known bounds.
bool overruns_host_block(const void* data, size_t count) {
  const auto address = reinterpret_cast<uintptr_t>(data);
  const auto& blocks = host_state().host_blocks;
  const auto after = blocks.upper_bound(address);
  if (after == blocks.begin()) return false;
  const auto& [start, block] = *std::prev(after);
  return address - start < block.size() && count > block.size() - (address - start);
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
void warn_of_unwritten_bytes(const char* call, const void* from, size_t count) {
  const GlobalMemory::Allocation& source = *memory().find(reinterpret_cast<uintptr_t>(from));
  int64_t unwritten = 0;
  source.unset.for_each(source.range_of(from, count),
                        [&](ByteRange run, TagMap::Tag tag) { unwritten += tag == kFreshTag ? run.size() : 0; });
  if (unwritten == 0 || !host_state().copied_out_unwritten.insert(source.id).second) return;
  spdlog::warn("{}: nothing has written {} of the {} bytes that it copies from `{}`; {}", call, unwritten, count,
               host_state().device.buffers()[source.id].name,
               host_state().poisons_device_memory ? "they are all ones here"
                                                  : "they are zeros here, and all ones with --poison-device-memory");
}

aclError copy(const char* call, void* to, size_t capacity, const void* from, size_t count, aclrtStream stream) {
  if (const aclError error = host_state().check_stream(call, stream)) return error;
  if (count == 0) return ACL_SUCCESS;
  if (const aclError error = check_destination(call, to, capacity, count)) return error;
  if (const aclError error = check_bytes(call, "source", from, count)) return error;
  if (Handle* graph = host_state().capture_of(stream)) {
    graph->tasks.push_back({call, [=](aclrtStream on) { return copy(call, to, capacity, from, count, on); }});
    return ACL_SUCCESS;
  }
  if (on_device(to) && on_device(from)) {
    memory().copy(to, from, count);
    return ACL_SUCCESS;
  }
  if (on_device(from)) warn_of_unwritten_bytes(call, from, count);
  std::memmove(to, from, count);
  if (on_device(to)) memory().mark_written(to, count);
  return ACL_SUCCESS;
}

aclError fill(const char* call, void* to, size_t capacity, int value, size_t count, aclrtStream stream) {
  if (const aclError error = host_state().check_stream(call, stream)) return error;
  if (count == 0) return ACL_SUCCESS;
  if (const aclError error = check_destination(call, to, capacity, count)) return error;
  if (Handle* graph = host_state().capture_of(stream)) {
    graph->tasks.push_back({call, [=](aclrtStream on) { return fill(call, to, capacity, value, count, on); }});
    return ACL_SUCCESS;
  }
  std::memset(to, value, count);
  if (on_device(to)) memory().mark_written(to, count);
  return ACL_SUCCESS;
}

}  // namespace

extern "C" {

aclError aclrtMalloc(void** data, size_t size, aclrtMemMallocPolicy /*policy*/) {
  if (const aclError error = check_request(__func__, data, size)) return error;
  if (const aclError error = host_state().check_device_is_set(__func__)) return error;
  *data = allocate(__func__, size, GlobalMemory::Role::Tensor);
  if (*data == nullptr) return ACL_ERROR_RT_MEMORY_ALLOCATION;
  if (!host_state().poisons_device_memory) std::memset(*data, 0, size);
  return ACL_SUCCESS;
}

aclError aclrtFree(void* data) { return release(__func__, data); }

aclError aclrtMallocHost(void** data, size_t size) {
  if (const aclError error = check_request(__func__, data, size)) return error;
  try {
    std::vector<std::byte> block(size);
    *data = block.data();
    host_state().host_blocks.emplace(reinterpret_cast<uintptr_t>(*data), std::move(block));
    return ACL_SUCCESS;
  } catch (const std::exception&) {
    return out_of_memory(__func__, size);
  }
}

aclError aclrtFreeHost(void* data) {
  if (host_state().host_blocks.erase(reinterpret_cast<uintptr_t>(data)) != 0) return ACL_SUCCESS;
  return invalid(__func__, "the pointer is not the start of a live host allocation");
}

aclError aclrtMemcpy(void* to, size_t capacity, const void* from, size_t count, aclrtMemcpyKind /*kind*/) {
  return copy(__func__, to, capacity, from, count, nullptr);
}

aclError aclrtMemcpyAsync(void* to, size_t capacity, const void* from, size_t count, aclrtMemcpyKind /*kind*/,
                          aclrtStream stream) {
  return copy(__func__, to, capacity, from, count, stream);
}

aclError aclrtMemset(void* to, size_t capacity, int32_t value, size_t count) {
  return fill(__func__, to, capacity, value, count, nullptr);
}

aclError aclrtMemsetAsync(void* to, size_t capacity, int32_t value, size_t count, aclrtStream stream) {
  return fill(__func__, to, capacity, value, count, stream);
}

float aclFloat16ToFloat(aclFloat16 value) { return static_cast<float>(std::bit_cast<half>(value)); }
aclFloat16 aclFloatToFloat16(float value) { return std::bit_cast<aclFloat16>(half(value)); }

}  // extern "C"
}  // namespace ascsim::driver

namespace ascsim::abi {

// The vendor's gives zeros too, and tests leave tiling fields and indices to that.
void* allocate_host_mapped(size_t bytes) {
  void* data = driver::allocate("GmAlloc", bytes, GlobalMemory::Role::HostMapped);
  if (data != nullptr && !driver::host_state().poisons_device_memory) std::memset(data, 0, bytes);
  return data;
}

void free_host_mapped(void* data) { driver::release("GmFree", data); }

}  // namespace ascsim::abi
