// What a program may ask about the device.
#include <fmt/core.h>

#include <algorithm>
#include <string>

#include "ascsim/host_platform.h"
#include "run/acl/handles.h"
#include "runtime/rt_ffts.h"
#include "sim/chip/parts.h"
#include "sim/chip/timing_profile.h"

namespace ascsim::tool {
namespace {

constexpr int64_t kThreadsPerCore = 2048;
constexpr int64_t kThreadsPerWarp = 32;
constexpr size_t kHardwareSyncBytes = 4096;

aclError give_core_limit(const char* call, int32_t device, aclrtDevResLimitType type, uint32_t* value) {
  int64_t cores = 0;
  const aclrtDevAttr kind =
      type == ACL_RT_DEV_RES_CUBE_CORE ? ACL_DEV_ATTR_CUBE_CORE_NUM : ACL_DEV_ATTR_VECTOR_CORE_NUM;
  if (const aclError error = aclrtGetDeviceInfo(device, kind, &cores)) return error;
  return give(call, value, static_cast<uint32_t>(cores));
}

uint64_t device_memory_bytes() {
  const uint64_t bytes = abi::platform_part().memory_bytes;
  if (bytes == 0) abi::unsupported("the size of this part's HBM");
  return bytes;
}

}  // namespace

extern "C" {

const char* aclrtGetSocName() { return abi::platform_part().name; }

aclError aclrtGetDeviceInfo(uint32_t device, aclrtDevAttr attribute, int64_t* value) {
  const HostLock lock;
  if (const aclError error = check_device(__func__, device)) return error;
  const DeviceOptions& options = host_state().device.options();
  const Chip& chip = *options.chip;
  const int64_t vector_cores = abi::platform().vector_cores;
  switch (attribute) {
    case ACL_DEV_ATTR_VECTOR_CORE_NUM: return give(__func__, value, vector_cores);
    case ACL_DEV_ATTR_AICORE_CORE_NUM:
    case ACL_DEV_ATTR_CUBE_CORE_NUM: return give(__func__, value, (vector_cores + 1) / 2);
    case ACL_DEV_ATTR_UBUF_PER_VECTOR_CORE: return give(__func__, value, chip.ub_bytes());
    case ACL_DEV_ATTR_WARP_SIZE: return give(__func__, value, chip.features.simt ? kThreadsPerWarp : 0);
    case ACL_DEV_ATTR_MAX_THREAD_PER_VECTOR_CORE:
    case ACL_DEV_ATTR_MAX_THREADS_PER_BLOCK: return give(__func__, value, chip.features.simt ? kThreadsPerCore : 0);
    case ACL_DEV_ATTR_NPU_ARCH: return give<int64_t>(__func__, value, chip.npu_arch);
    case ACL_DEV_ATTR_IS_VIRTUAL: return give<int64_t>(__func__, value, 0);
    case ACL_DEV_ATTR_TOTAL_GLOBAL_MEM_SIZE: return give(__func__, value, static_cast<int64_t>(device_memory_bytes()));
    case ACL_DEV_ATTR_L2_CACHE_SIZE:
      return give(
          __func__, value,
          options.l2_bytes != 0 ? static_cast<int64_t>(options.l2_bytes) : int64_t{chip.timing->memory.l2_bytes});
    default: break;
  }
  static std::string what;  // the call below does not return to free a local
  what = fmt::format("aclrtGetDeviceInfo of attribute {}", static_cast<int>(attribute));
  abi::unsupported(what.c_str());
}

aclError aclGetDeviceCapability(uint32_t device, aclDeviceInfo what, int64_t* value) {
  switch (what) {
    case ACL_DEVICE_INFO_AI_CORE_NUM: return aclrtGetDeviceInfo(device, ACL_DEV_ATTR_AICORE_CORE_NUM, value);
    case ACL_DEVICE_INFO_VECTOR_CORE_NUM: return aclrtGetDeviceInfo(device, ACL_DEV_ATTR_VECTOR_CORE_NUM, value);
    case ACL_DEVICE_INFO_L2_SIZE: return aclrtGetDeviceInfo(device, ACL_DEV_ATTR_L2_CACHE_SIZE, value);
    default: return refuse_harmless(ACL_ERROR_INVALID_PARAM, __func__, fmt::format("unknown capability {}", int{what}));
  }
}

aclError aclrtGetDeviceResLimit(int32_t device, aclrtDevResLimitType type, uint32_t* value) {
  return give_core_limit(__func__, device, type, value);
}
aclError aclrtGetResInCurrentThread(aclrtDevResLimitType type, uint32_t* value) {
  return give_core_limit(__func__, 0, type, value);
}

aclError aclrtGetMemInfo(aclrtMemAttr /*kind*/, size_t* available, size_t* total) {
  const HostLock lock;
  if (const aclError error = host_state().check_device_is_set(__func__)) return error;
  size_t left = device_memory_bytes();
  if (const aclError error = give(__func__, total, left)) return error;
  for (const auto* allocation : host_state().device.memory().live()) left -= std::min<size_t>(left, allocation->size);
  return give(__func__, available, left);
}

// Cross-core flags need no memory here, so kernels only pass this address on.
aclError aclrtGetHardwareSyncAddr(void** address) {
  const HostLock lock;
  HostState& state = host_state();
  if (!state.device.options().chip->features.hardware_sync_address) {
    return refuse_harmless(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, __func__, "this chip has no such address, and needs none");
  }
  if (state.hardware_sync_address == nullptr) {
    within_memory([&] {
      state.hardware_sync_address = state.device.memory().allocate(
          kHardwareSyncBytes, "hardware sync", GlobalMemory::Role::Workspace, GlobalMemory::Contents::Zeros);
    });
  }
  return give(__func__, address, state.hardware_sync_address);
}

rtError_t rtGetC2cCtrlAddr(uint64_t* address, uint32_t* bytes) {
  void* start = nullptr;
  if (const aclError error = aclrtGetHardwareSyncAddr(&start)) return error;
  if (const aclError error = give(__func__, bytes, static_cast<uint32_t>(kHardwareSyncBytes))) return error;
  return give(__func__, address, reinterpret_cast<uint64_t>(start));
}

}  // extern "C"
}  // namespace ascsim::tool

ascsim::abi::PlatformPart ascsim::abi::platform_part() {
  const Chip& chip = *tool::host_state().device.options().chip;
  const Part& part = part_of(chip);
  return {part.name.data(), chip.vendor.short_soc_version.data(), part.clock_mhz, part.l2_bytes(), part.memory_bytes()};
}
