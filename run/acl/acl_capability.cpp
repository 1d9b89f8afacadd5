// What a program may ask about the device.
#include <fmt/core.h>

#include <string>

#include "ascsim/host_platform.h"
#include "run/acl/handles.h"
#include "sim/chip/timing_profile.h"

namespace ascsim::tool {
namespace {

constexpr int64_t kThreadsPerCore = 2048;
constexpr int64_t kThreadsPerWarp = 32;

aclError give_core_limit(const char* call, int32_t device, aclrtDevResLimitType type, uint32_t* value) {
  int64_t cores = 0;
  const aclrtDevAttr kind =
      type == ACL_RT_DEV_RES_CUBE_CORE ? ACL_DEV_ATTR_CUBE_CORE_NUM : ACL_DEV_ATTR_VECTOR_CORE_NUM;
  if (const aclError error = aclrtGetDeviceInfo(device, kind, &cores)) return error;
  return give(call, value, static_cast<uint32_t>(cores));
}

}  // namespace

extern "C" {

const char* aclrtGetSocName() { return host_state().device.options().chip->vendor.full_soc_version.data(); }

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
    case ACL_DEV_ATTR_L2_CACHE_SIZE:
      return give(__func__, value,
                  options.l2_bytes != 0 ? static_cast<int64_t>(options.l2_bytes) : chip.timing->memory.l2_bytes);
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

}  // extern "C"
}  // namespace ascsim::tool
