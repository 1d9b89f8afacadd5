// The acl calls for the process, the device, contexts and errors.
#include <spdlog/spdlog.h>

#include <algorithm>
#include <utility>

#include "run/acl/handles.h"

namespace ascsim::tool {
namespace {

aclError set_device(const char* call, int32_t device) {
  const HostLock lock;
  if (const aclError error = check_device(call, device)) return error;
  HostState& state = host_state();
  ++state.device_users;
  state.latest_device = device;
  state.current_contexts[std::this_thread::get_id()] = &state.default_context(device);
  return ACL_SUCCESS;
}

// The last user to leave waits for the device's work.
aclError reset_device(const char* call, int32_t device, bool for_all_users) {
  const HostLock lock;
  HostState& state = host_state();
  if (const aclError error = check_device(call, device)) return error;
  state.device_users = for_all_users ? 0 : std::max(state.device_users - 1, 0);
  if (state.device_users != 0) return ACL_SUCCESS;
  wait_for_device();
  state.stops_on_failure = state.has_failed_launch = false;
  return ACL_SUCCESS;
}

aclError set_launch_timeout(uint64_t microseconds) {
  const HostLock lock;
  host_state().launch_timeout_us = microseconds;
  return ACL_SUCCESS;
}

}  // namespace

extern "C" {

aclError aclInit(const char* config_path) {
  const HostLock lock;
  if (config_path != nullptr && *config_path != '\0') {
    spdlog::warn("aclInit: ascsim has no dumps or profiler, so it does not read {}", config_path);
  }
  if (host_state().initialisations++ == 0) return ACL_SUCCESS;
  return refuse_harmless(ACL_ERROR_REPEAT_INITIALIZE, __func__, "it was called before");
}

aclError aclFinalize() {
  const HostLock lock;
  host_state().initialisations = 0;
  return ACL_SUCCESS;
}

aclError aclFinalizeReference(uint64_t* left) {
  const HostLock lock;
  uint64_t& count = host_state().initialisations;
  if (count > 0) --count;
  if (left != nullptr) *left = count;
  return ACL_SUCCESS;
}

aclError aclrtGetVersion(int32_t* major, int32_t* minor, int32_t* patch) {
  if (const aclError error = give(__func__, major, ACL_MAJOR_VERSION)) return error;
  if (const aclError error = give(__func__, minor, ACL_MINOR_VERSION)) return error;
  return give(__func__, patch, ACL_PATCH_VERSION);
}

const char* aclGetRecentErrMsg() {
  const HostLock lock;
  HostState& state = host_state();
  state.message_handed_out = std::exchange(state.recent_message, {});
  return state.message_handed_out.empty() ? nullptr : state.message_handed_out.c_str();
}

aclError aclrtGetLastError(aclrtLastErrLevel /*level*/) {
  const HostLock lock;
  return std::exchange(host_state().last_error, ACL_SUCCESS);
}

aclError aclrtPeekAtLastError(aclrtLastErrLevel /*level*/) {
  const HostLock lock;
  return host_state().last_error;
}

aclError aclrtSetDevice(int32_t device) { return set_device(__func__, device); }
aclError aclrtResetDevice(int32_t device) { return reset_device(__func__, device, false); }
aclError aclrtResetDeviceForce(int32_t device) { return reset_device(__func__, device, true); }
aclError aclrtGetDeviceCount(uint32_t* count) { return give(__func__, count, kDeviceCount); }
aclError aclrtGetRunMode(aclrtRunMode* mode) { return give(__func__, mode, ACL_HOST); }

aclError aclrtGetDevice(int32_t* device) {
  const HostLock lock;
  if (const aclError error = host_state().check_device_is_set(__func__)) return error;
  return give(__func__, device, host_state().context().device);
}

aclError aclrtSynchronizeDevice() {
  const HostLock lock;
  wait_for_device();
  return take_launch_error();
}

aclError aclrtSynchronizeDeviceWithTimeout(int32_t timeout_ms) {
  check_timeout(__func__, timeout_ms);
  return aclrtSynchronizeDevice();
}

aclError aclrtSetOpExecuteTimeOut(uint32_t seconds) { return set_launch_timeout(uint64_t{seconds} * 1'000'000); }
aclError aclrtSetOpExecuteTimeOutWithMs(uint32_t milliseconds) {
  return set_launch_timeout(uint64_t{milliseconds} * 1000);
}
aclError aclrtSetOpExecuteTimeOutV2(uint64_t microseconds, uint64_t* actual) {
  if (const aclError error = give(__func__, actual, microseconds)) return error;
  return set_launch_timeout(microseconds);
}

aclError aclrtCreateContext(aclrtContext* context, int32_t device) {
  const HostLock lock;
  if (const aclError error = set_device(__func__, device)) return error;
  if (const aclError error = create_handle(__func__, Handle::Kind::Context, context)) return error;
  host_state().find(*context, Handle::Kind::Context)->device = device;
  return aclrtSetCurrentContext(*context);
}

aclError aclrtDestroyContext(aclrtContext context) {
  const HostLock lock;
  const Handle* found = host_state().find(context, Handle::Kind::Context);
  if (found != nullptr && found == &host_state().default_context(found->device)) {
    return refuse_harmless(ACL_ERROR_INVALID_PARAM, __func__, "aclrtCreateContext did not create this context");
  }
  if (const aclError error = destroy_handle(__func__, Handle::Kind::Context, context)) return error;
  wait_for_device();
  return ACL_SUCCESS;
}

aclError aclrtSetCurrentContext(aclrtContext context) {
  const HostLock lock;
  if (const aclError error = check_handle(__func__, Handle::Kind::Context, context)) return error;
  host_state().current_contexts[std::this_thread::get_id()] = host_state().find(context, Handle::Kind::Context);
  return ACL_SUCCESS;
}

// Programs ask in order to learn whether there is one, so having none is no finding.
aclError aclrtGetCurrentContext(aclrtContext* context) {
  const HostLock lock;
  if (host_state().device_users == 0) return ACL_ERROR_RT_CONTEXT_NULL;
  return give<void*>(__func__, context, &host_state().context());
}

aclError aclrtCtxGetCurrentDefaultStream(aclrtStream* stream) {
  const HostLock lock;
  if (const aclError error = host_state().check_device_is_set(__func__)) return error;
  return give<void*>(__func__, stream, &host_state().stream(nullptr));
}

}  // extern "C"
}  // namespace ascsim::tool
