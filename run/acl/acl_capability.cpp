// The older way to ask about the device.
#include <fmt/core.h>

#include "acl/acl.h"
#include "run/acl/host_state.h"
#include "sim/chip/timing_profile.h"

aclError aclGetDeviceCapability(uint32_t device, aclDeviceInfo what, int64_t* value) {
  ascsim::tool::HostState& state = ascsim::tool::host_state();
  if (what < ACL_DEVICE_INFO_AI_CORE_NUM || what > ACL_DEVICE_INFO_L2_SIZE) {
    return state.refuse(ACL_ERROR_INVALID_PARAM, __func__, fmt::format("unknown capability {}", int{what}));
  }
  const bool of_vectors = what == ACL_DEVICE_INFO_VECTOR_CORE_NUM;
  const aclError error =
      aclrtGetDeviceInfo(device, of_vectors ? ACL_DEV_ATTR_VECTOR_CORE_NUM : ACL_DEV_ATTR_AICORE_CORE_NUM, value);
  if (error != ACL_SUCCESS || what != ACL_DEVICE_INFO_L2_SIZE) return error;
  const ascsim::DeviceOptions& options = state.device.options();
  *value = options.l2_bytes != 0 ? static_cast<int64_t>(options.l2_bytes) : options.chip->timing->memory.l2_bytes;
  return ACL_SUCCESS;
}
