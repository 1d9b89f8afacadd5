// How a program allocates and frees memory.
#include <fmt/core.h>

#include <functional>
#include <iterator>
#include <utility>

#include "ascsim/host_abi.h"
#include "run/acl/handles.h"
#include "sim/memory/global_memory.h"
#include "sim/memory/memory_limits.h"
#include "sim/memory/undefined_outputs.h"

namespace ascsim::tool {

void within_memory(const std::function<void()>& work) {
  std::string message;
  try {
    return work();
  } catch (const std::bad_alloc& error) {
    message = message_of(error);
  }
  stop_host(Stop::Reason::Limit, message, __builtin_frame_address(0));
}

void HostState::release(const GlobalMemory::Allocation& allocation) {
  device_allocations.erase(allocation.id);
  launch_arguments.erase(allocation.id);
  next_outputs.erase(allocation.id);
  guarded.lent_allocations.erase(allocation.id);
  std::erase_if(dereferences, [&](const auto& dereference) { return dereference.second == allocation.id; });
  // Such a process resolves each finding at once, and may live long.
  if (in_adopted_process() && device.outputs().forget(allocation.id)) released_ids.push_back(allocation.id);
  device.memory().release(allocation.data);
  if (!streams.is_idle()) return;
  for (const BufferId id : std::exchange(released_ids, {})) device.memory().recycle_id(id);
}

const PinnedBlock* HostState::pinned_block_at(const void* data) const {
  const auto address = reinterpret_cast<uintptr_t>(data);
  const auto after = pinned_blocks.upper_bound(address);
  if (after == pinned_blocks.begin()) return nullptr;
  const PinnedBlock& block = std::prev(after)->second;
  return address - block.address < block.size ? &block : nullptr;
}

namespace {

// No device or host has this much, so the request is the program's mistake and not our limit.
constexpr size_t kImpossibleBytes = size_t{1} << 40;
constexpr uint32_t kHostPageBytes = 4096;
constexpr uint32_t kDevicePageBytes = 2 << 20;

aclError refuse_memory_call(const char* call, std::string_view reason) {
  return refuse_harmless(ACL_ERROR_INVALID_PARAM, call, reason);
}

aclError check_size(const char* call, size_t size) {
  if (size < kImpossibleBytes) return ACL_SUCCESS;
  return host_state().refuse(ACL_ERROR_RT_MEMORY_ALLOCATION, call, fmt::format("no memory holds {} bytes", size),
                             Severity::Warning);
}

void* allocate(const char* call, size_t size, GlobalMemory::Contents contents) {
  void* data = nullptr;
  const std::string name = fmt::format("{} #{}", call, ++host_state().allocations_made);
  within_memory(
      [&] { data = host_state().device.memory().allocate(size, name, GlobalMemory::Role::Tensor, contents); });
  return data;
}

aclError check_request(const char* call, void** result, size_t size) {
  if (result == nullptr) return refuse_memory_call(call, "the result pointer is null");
  return size == 0 ? refuse_memory_call(call, "the size is 0") : check_size(call, size);
}

aclError allocate_on_device(const char* call, void** data, size_t size) {
  const HostLock lock;
  if (const aclError error = check_request(call, data, size)) return error;
  if (const aclError error = host_state().check_device_is_set(call)) return error;
  *data = allocate(call, size, GlobalMemory::Contents::Undefined);
  host_state().device.outputs().may_be_scratch(*data);
  host_state().device_allocations.insert(host_state().device.memory().find(reinterpret_cast<uintptr_t>(*data))->id);
  forbid_to_host_code(*data);
  return ACL_SUCCESS;
}

// A free waits for no stream.
void announce_free(const char* call, const void* data, size_t size) {
  begin_task(std::nullopt, call, /*frees=*/true);
  touch_in_task(data, size, AccessKind::Write);
  end_task();
}

aclError release(const char* call, void* data) {
  const HostLock lock;
  GlobalMemory& memory = host_state().device.memory();
  const GlobalMemory::Allocation* allocation = memory.find(reinterpret_cast<uintptr_t>(data));
  if (allocation == nullptr || allocation->data != data) {
    return refuse_memory_call(call, "the pointer is not the start of a live allocation");
  }
  announce_free(call, data, allocation->size);
  host_state().release(*allocation);
  return ACL_SUCCESS;
}

void pin(const char* call, void* data, size_t size, std::unique_ptr<Mapping> mapping) {
  const auto address = reinterpret_cast<uintptr_t>(data);
  const uint32_t number = ++host_state().pinned_blocks_made;
  host_state().pinned_blocks[address] = {address, size, number, fmt::format("{} #{}", call, number),
                                         std::move(mapping)};
}

aclError allocate_pinned(const char* call, void** data, size_t size) {
  const HostLock lock;
  if (const aclError error = check_request(call, data, size)) return error;
  within_memory([&] {
    auto mapping = std::make_unique<Mapping>(size);
    if (!mapping->commit(0, size)) throw OutOfMemory(fmt::format("{} bytes of host memory", size));
    *data = mapping->data();
    pin(call, *data, size, std::move(mapping));
  });
  return ACL_SUCCESS;
}

aclError unpin(const char* call, void* data, bool was_registered) {
  const HostLock lock;
  const auto found = host_state().pinned_blocks.find(reinterpret_cast<uintptr_t>(data));
  if (found == host_state().pinned_blocks.end() || (found->second.mapping == nullptr) != was_registered) {
    return refuse_memory_call(call, fmt::format("the pointer is not the start of a live host {}",
                                                was_registered ? "registration" : "allocation"));
  }
  announce_free(call, data, found->second.size);
  host_state().pinned_blocks.erase(found);
  return ACL_SUCCESS;
}

// The caches of the host and the device are coherent, so nothing is left to do.
aclError check_cache_call(const char* call, const void* data, size_t size) {
  const HostLock lock;
  if (size != 0 && host_state().device.memory().holds(data, size)) return ACL_SUCCESS;
  return refuse_memory_call(call, "it needs one byte or more, within one live device allocation");
}

}  // namespace

extern "C" {

aclError aclrtMalloc(void** data, size_t size, aclrtMemMallocPolicy /*policy*/) {
  return allocate_on_device(__func__, data, size);
}
aclError aclrtMallocAlign32(void** data, size_t size, aclrtMemMallocPolicy /*policy*/) {
  return allocate_on_device(__func__, data, size);
}
aclError aclrtMallocCached(void** data, size_t size, aclrtMemMallocPolicy /*policy*/) {
  return allocate_on_device(__func__, data, size);
}
aclError aclrtMallocWithCfg(void** data, size_t size, aclrtMemMallocPolicy /*policy*/, aclrtMallocConfig* config) {
  for (size_t i = 0; config != nullptr && i < config->numAttrs; ++i) {
    if (config->attrs[i].attr != ACL_RT_MEM_ATTR_DEVICE_ID) continue;
    if (const aclError error = check_device(__func__, config->attrs[i].value.deviceId)) return error;
  }
  return allocate_on_device(__func__, data, size);
}

aclError aclrtFree(void* data) { return release(__func__, data); }
aclError aclrtFreeWithDevSync(void* data) {
  const HostLock lock;
  wait_for_device();
  return release(__func__, data);
}

aclError aclrtMemFlush(void* data, size_t size) { return check_cache_call(__func__, data, size); }
aclError aclrtMemInvalidate(void* data, size_t size) { return check_cache_call(__func__, data, size); }

aclError aclrtMallocHost(void** data, size_t size) { return allocate_pinned(__func__, data, size); }
aclError aclrtMallocHostWithCfg(void** data, uint64_t size, aclrtMallocConfig* /*config*/) {
  return allocate_pinned(__func__, data, size);
}

aclError aclrtFreeHost(void* data) { return unpin(__func__, data, false); }
aclError aclrtFreeHostWithDevSync(void* data) {
  const HostLock lock;
  wait_for_device();
  return unpin(__func__, data, false);
}

aclError aclrtHostRegisterV2(void* data, uint64_t size, uint32_t flags) {
  if (flags != ACL_HOST_REG_PINNED) abi::unsupported("host memory that is mapped for the device");
  const HostLock lock;
  if (data == nullptr || size == 0 || reinterpret_cast<uintptr_t>(data) % kHostPageBytes != 0) {
    return refuse_memory_call(__func__, "it needs one byte or more, from a multiple of 4 KiB on");
  }
  if (const aclError error = check_size(__func__, size)) return error;
  if (host_state().pinned_block_at(data) != nullptr)
    return refuse_memory_call(__func__, "the memory is pinned already");
  pin(__func__, data, size, nullptr);
  return ACL_SUCCESS;
}

aclError aclrtHostUnregister(void* data) { return unpin(__func__, data, true); }

aclError aclrtPointerGetAttributes(const void* data, aclrtPtrAttributes* attributes) {
  const HostLock lock;
  if (data == nullptr) return refuse_memory_call(__func__, "the pointer is null");
  if (host_state().device.memory().holds(data, 1)) {
    const auto device = static_cast<uint32_t>(host_state().context().device);
    return give(__func__, attributes, {{device, ACL_MEM_LOCATION_TYPE_DEVICE}, kDevicePageBytes, {}});
  }
  const bool is_pinned = host_state().pinned_block_at(data) != nullptr;
  return give(__func__, attributes,
              {{0, is_pinned ? ACL_MEM_LOCATION_TYPE_HOST : ACL_MEM_LOCATION_TYPE_UNREGISTERED}, kHostPageBytes, {}});
}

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
