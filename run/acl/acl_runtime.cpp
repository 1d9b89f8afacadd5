// The acl calls for the device, contexts, streams, events and errors.
#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <utility>

#include "ascsim/host_abi.h"
#include "run/acl/host_state.h"
#include "sim/core/host.h"

namespace ascsim::tool {

Handle* HostState::find(const void* handle, Handle::Kind kind) const {
  const auto found = handles.find(handle);
  const bool fits = found != handles.end() && found->second->is_live && found->second->kind == kind;
  return fits ? found->second.get() : nullptr;
}

Handle& HostState::create(Handle::Kind kind) {
  auto handle = std::make_unique<Handle>(Handle{kind});
  Handle& made = *handle;
  handles.emplace(&made, std::move(handle));
  return made;
}

Handle* HostState::capture_of(aclrtStream stream) const {
  const Handle* found = find(stream, Handle::Kind::Stream);
  return found == nullptr ? nullptr : found->capture;
}

aclError HostState::check_stream(std::string_view call, aclrtStream stream) {
  if (stream == nullptr || find(stream, Handle::Kind::Stream) != nullptr) return ACL_SUCCESS;
  return refuse(ACL_ERROR_RT_STREAM_CONTEXT, call, "the stream was destroyed or never created");
}

aclError HostState::check_device_is_set(std::string_view call) {
  return device_users > 0 ? ACL_SUCCESS : refuse(ACL_ERROR_RT_CONTEXT_NULL, call, "call aclrtSetDevice first");
}

namespace {

// For a call that has no work for the device.
aclError refuse_harmless(aclError code, const char* call, std::string_view reason) {
  return host_state().refuse(code, call, reason, Severity::Warning);
}

template <class T>
aclError give(const char* call, T* result, T value) {
  const HostLock lock;
  if (result == nullptr) return refuse_harmless(ACL_ERROR_INVALID_PARAM, call, "the result pointer is null");
  *result = value;
  return ACL_SUCCESS;
}

aclError check_device(const char* call, int64_t device) {
  if (device == 0) return ACL_SUCCESS;
  return refuse_harmless(ACL_ERROR_RT_INVALID_DEVICEID, call, fmt::format("there is no device {}, only 0", device));
}

aclError set_device(const char* call, int32_t device, bool is_set) {
  const HostLock lock;
  if (const aclError error = check_device(call, device)) return error;
  host_state().device_users = std::max(host_state().device_users + (is_set ? 1 : -1), 0);
  return ACL_SUCCESS;
}

aclError create(const char* call, Handle::Kind kind, void** result) {
  const HostLock lock;
  HostState& state = host_state();
  if (const aclError error = state.check_device_is_set(call)) return error;
  return give<void*>(call, result, &state.create(kind));
}

aclError check_handle(const char* call, Handle::Kind kind, const void* handle, Severity severity = Severity::Error) {
  const HostLock lock;
  if (host_state().find(handle, kind) != nullptr) return ACL_SUCCESS;
  return host_state().refuse(ACL_ERROR_INVALID_PARAM, call, "the handle was destroyed or never created", severity);
}

// The handle stays allocated, so that no later one takes its address.
aclError destroy(const char* call, Handle::Kind kind, const void* handle) {
  const HostLock lock;
  if (const aclError error = check_handle(call, kind, handle, Severity::Warning)) return error;
  host_state().find(handle, kind)->is_live = false;
  return ACL_SUCCESS;
}

aclError synchronize(const char* call, aclrtStream stream) {
  const HostLock lock;
  if (const aclError error = host_state().check_stream(call, stream)) return error;
  if (host_state().capture_of(stream) != nullptr) {
    return host_state().refuse(ACL_ERROR_INVALID_PARAM, call, "the stream is being captured, so its work has not run");
  }
  host_state().synchronized_at_us = host_state().elapsed_us;
  return std::exchange(host_state().launch_error, ACL_SUCCESS);
}

}  // namespace

extern "C" {

aclError aclInit(const char* config_path) {
  const HostLock lock;
  if (config_path != nullptr && *config_path != '\0') {
    spdlog::warn("aclInit: ascsim has no dumps or profiler, so it does not read {}", config_path);
  }
  if (!std::exchange(host_state().is_initialised, true)) return ACL_SUCCESS;
  return refuse_harmless(ACL_ERROR_REPEAT_INITIALIZE, __func__, "it was called before");
}

aclError aclFinalize() {
  const HostLock lock;
  host_state().is_initialised = false;
  return ACL_SUCCESS;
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

aclError aclrtSetDevice(int32_t device) { return set_device(__func__, device, true); }
aclError aclrtResetDevice(int32_t device) { return set_device(__func__, device, false); }
aclError aclrtGetDeviceCount(uint32_t* count) { return give(__func__, count, 1U); }
aclError aclrtGetRunMode(aclrtRunMode* mode) { return give(__func__, mode, ACL_HOST); }
aclError aclrtSynchronizeDevice() { return synchronize(__func__, nullptr); }

aclError aclrtGetDevice(int32_t* device) {
  const HostLock lock;
  if (const aclError error = host_state().check_device_is_set(__func__)) return error;
  return give(__func__, device, 0);
}

aclError aclrtGetDeviceInfo(uint32_t device, aclrtDevAttr attribute, int64_t* value) {
  const HostLock lock;
  if (const aclError error = check_device(__func__, device)) return error;
  const int64_t vector_cores = abi::platform().vector_cores;
  switch (attribute) {
    case ACL_DEV_ATTR_VECTOR_CORE_NUM: return give(__func__, value, vector_cores);
    case ACL_DEV_ATTR_AICORE_CORE_NUM:
    case ACL_DEV_ATTR_CUBE_CORE_NUM: return give(__func__, value, vector_cores / 2);
  }
  return refuse_harmless(ACL_ERROR_INVALID_PARAM, __func__, fmt::format("unknown attribute {}", int{attribute}));
}

aclError aclrtCreateContext(aclrtContext* context, int32_t device) {
  if (const aclError error = set_device(__func__, device, true)) return error;
  return create(__func__, Handle::Kind::Context, context);
}

aclError aclrtDestroyContext(aclrtContext context) { return destroy(__func__, Handle::Kind::Context, context); }
aclError aclrtSetCurrentContext(aclrtContext context) { return check_handle(__func__, Handle::Kind::Context, context); }

aclError aclrtCreateStream(aclrtStream* stream) { return create(__func__, Handle::Kind::Stream, stream); }
aclError aclrtDestroyStream(aclrtStream stream) { return destroy(__func__, Handle::Kind::Stream, stream); }
aclError aclrtSynchronizeStream(aclrtStream stream) { return synchronize(__func__, stream); }
aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t timeout_ms) {
  const HostLock lock;
  HostState& state = host_state();
  const double pending_ms = (state.elapsed_us - state.synchronized_at_us) / 1000;
  if (timeout_ms > 0 && pending_ms > timeout_ms) {
    state.warn(__func__, fmt::format("it may time out after {} ms, since the launches before it take about {:.1f} ms",
                                     timeout_ms, pending_ms));
  }
  return synchronize(__func__, stream);
}

aclError aclrtCreateEvent(aclrtEvent* event) { return create(__func__, Handle::Kind::Event, event); }
aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t flags) {
  const HostLock lock;
  if (const aclError error = create(__func__, Handle::Kind::Event, event)) return error;
  host_state().find(*event, Handle::Kind::Event)->flags = flags;
  return ACL_SUCCESS;
}
aclError aclrtDestroyEvent(aclrtEvent event) { return destroy(__func__, Handle::Kind::Event, event); }
aclError aclrtSynchronizeEvent(aclrtEvent event) { return check_handle(__func__, Handle::Kind::Event, event); }

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event) {
  const HostLock lock;
  HostState& state = host_state();
  if (const aclError error = state.check_stream(__func__, stream)) return error;
  if (const aclError error = check_handle(__func__, Handle::Kind::Event, event)) return error;
  if ((state.find(event, Handle::Kind::Event)->flags & ACL_EVENT_SYNC) == 0) {
    return state.refuse(ACL_ERROR_INVALID_PARAM, __func__, "the event was created without ACL_EVENT_SYNC");
  }
  Handle* const graph = state.find(event, Handle::Kind::Event)->capture;
  if (graph == nullptr) return ACL_SUCCESS;
  if (stream == nullptr)
    return state.refuse(ACL_ERROR_INVALID_PARAM, __func__, "the default stream cannot be captured");
  state.find(stream, Handle::Kind::Stream)->capture = graph;
  return ACL_SUCCESS;
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream) {
  const HostLock lock;
  HostState& state = host_state();
  if (const aclError error = state.check_stream(__func__, stream)) return error;
  if (const aclError error = check_handle(__func__, Handle::Kind::Event, event)) return error;
  Handle& recorded = *state.find(event, Handle::Kind::Event);
  recorded.capture = state.capture_of(stream);
  recorded.recorded_at_us = recorded.capture == nullptr ? std::optional(state.elapsed_us) : std::nullopt;
  return ACL_SUCCESS;
}

aclError aclrtEventElapsedTime(float* milliseconds, aclrtEvent start, aclrtEvent end) {
  const HostLock lock;
  HostState& state = host_state();
  const Handle* first = state.find(start, Handle::Kind::Event);
  const Handle* last = state.find(end, Handle::Kind::Event);
  if (first == nullptr || last == nullptr || !first->recorded_at_us || !last->recorded_at_us) {
    return refuse_harmless(ACL_ERROR_INVALID_PARAM, __func__, "both events must have been recorded");
  }
  if ((first->flags & last->flags & ACL_EVENT_TIME_LINE) == 0) {
    state.warn(__func__, "an event that was created without ACL_EVENT_TIME_LINE records no time on a device");
  }
  return give(__func__, milliseconds, static_cast<float>((*last->recorded_at_us - *first->recorded_at_us) / 1000));
}

}  // extern "C"
}  // namespace ascsim::tool
