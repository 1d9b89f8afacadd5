// The acl calls for streams.
#include <fmt/core.h>

#include "ascsim/host_platform.h"
#include "run/acl/handles.h"

namespace ascsim::tool {
namespace {

constexpr int32_t kLeastStreamPriority = 7;

// For every call from which the host learns that the stream's work has ended.
aclError drain_stream(const char* call, aclrtStream stream) {
  const HostLock lock;
  if (const aclError error = host_state().check_stream(call, stream)) return error;
  if (host_state().capture_of(stream) != nullptr) {
    return host_state().refuse(ACL_ERROR_INVALID_PARAM, call, "the stream is being captured, so its work has not run");
  }
  wait_for_stream(stream);
  return ACL_SUCCESS;
}

aclError synchronize_stream(const char* call, aclrtStream stream) {
  const HostLock lock;
  if (const aclError error = drain_stream(call, stream)) return error;
  return take_launch_error();
}

template <class Result, class Field>
aclError give_of_stream(const char* call, aclrtStream stream, Result* result, Field Handle::*field) {
  const HostLock lock;
  if (const aclError error = host_state().check_stream(call, stream)) return error;
  return give(call, result, static_cast<Result>(host_state().stream(stream).*field));
}

}  // namespace

extern "C" {

aclError aclrtCreateStream(aclrtStream* stream) { return create_handle(__func__, Handle::Kind::Stream, stream); }

aclError aclrtCreateStreamWithConfig(aclrtStream* stream, uint32_t priority, uint32_t flags) {
  if ((flags & (ACL_STREAM_PERSISTENT | ACL_STREAM_CPU_SCHEDULE | ACL_STREAM_DEVICE_USE_ONLY)) != 0) {
    abi::unsupported("streams with ACL_STREAM_PERSISTENT, ACL_STREAM_CPU_SCHEDULE or ACL_STREAM_DEVICE_USE_ONLY");
  }
  const HostLock lock;
  if (const aclError error = create_handle(__func__, Handle::Kind::Stream, stream)) return error;
  host_state().stream(*stream).priority = priority;
  host_state().stream(*stream).flags = flags;
  return ACL_SUCCESS;
}

aclError aclrtDestroyStream(aclrtStream stream) {
  const HostLock lock;
  if (const aclError error = destroy_handle(__func__, Handle::Kind::Stream, stream)) return error;
  wait_for_stream(stream);
  return ACL_SUCCESS;
}

aclError aclrtDestroyStreamForce(aclrtStream stream) { return destroy_handle(__func__, Handle::Kind::Stream, stream); }

aclError aclrtSynchronizeStream(aclrtStream stream) { return synchronize_stream(__func__, stream); }

aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t timeout_ms) {
  check_timeout(__func__, timeout_ms);
  return synchronize_stream(__func__, stream);
}

aclError aclrtStreamQuery(aclrtStream stream, aclrtStreamStatus* status) {
  if (const aclError error = drain_stream(__func__, stream)) return error;
  return give(__func__, status, ACL_STREAM_STATUS_COMPLETE);
}

// The function may tell any thread that it has run, in ways that are not seen. So the host counts as having waited.
aclError aclrtLaunchHostFunc(aclrtStream stream, aclrtHostFunc function, void* argument) {
  {
    const HostLock lock;
    HostState& state = host_state();
    if (function == nullptr) return state.refuse(ACL_ERROR_INVALID_PARAM, __func__, "the function is null");
    if (state.capture(stream, __func__, [=](aclrtStream on) { return aclrtLaunchHostFunc(on, function, argument); }))
      return ACL_SUCCESS;
    if (const aclError error = drain_stream(__func__, stream)) return error;
  }
  function(argument);
  return ACL_SUCCESS;
}

aclError aclrtSetStreamFailureMode(aclrtStream stream, uint64_t mode) {
  const HostLock lock;
  if (const aclError error = host_state().check_stream(__func__, stream)) return error;
  if (mode > ACL_STOP_ON_FAILURE) {
    return refuse_harmless(ACL_ERROR_INVALID_PARAM, __func__, fmt::format("{} is no failure mode", mode));
  }
  if (mode == ACL_STOP_ON_FAILURE) host_state().stops_on_failure = true;
  return ACL_SUCCESS;
}

aclError aclrtStreamGetId(aclrtStream stream, int32_t* id) {
  return give_of_stream(__func__, stream, id, &Handle::stream_id);
}
aclError aclrtStreamGetFlags(aclrtStream stream, uint32_t* flags) {
  return give_of_stream(__func__, stream, flags, &Handle::flags);
}
aclError aclrtStreamGetPriority(aclrtStream stream, uint32_t* priority) {
  return give_of_stream(__func__, stream, priority, &Handle::priority);
}

aclError aclrtDeviceGetStreamPriorityRange(int32_t* least, int32_t* greatest) {
  if (least != nullptr) *least = kLeastStreamPriority;
  if (greatest != nullptr) *greatest = 0;
  return ACL_SUCCESS;
}

}  // extern "C"
}  // namespace ascsim::tool
