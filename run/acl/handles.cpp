#include "run/acl/handles.h"

#include <fmt/core.h>

#include <utility>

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

Handle& HostState::create_stream(Remark origin) {
  Handle& made = create(Handle::Kind::Stream);
  made.stream_id = streams.add_stream(std::move(origin));
  return made;
}

Handle& HostState::default_context(int32_t device_number) {
  Handle*& made = default_contexts[device_number];
  if (made == nullptr) made = &create(Handle::Kind::Context);
  made->device = device_number;
  return *made;
}

Handle& HostState::context() {
  const auto chosen = current_contexts.find(std::this_thread::get_id());
  if (chosen == current_contexts.end()) return default_context(latest_device);
  return chosen->second->is_live ? *chosen->second : default_context(chosen->second->device);
}

Handle& HostState::stream(aclrtStream handle) {
  if (handle != nullptr) return *handles.at(handle);
  Handle*& made = context().default_stream;
  if (made == nullptr) made = &create_stream({"the earlier work is on the default stream, `nullptr`"});
  return *made;
}

Handle* HostState::capture_of(aclrtStream stream) const {
  const Handle* found = find(stream, Handle::Kind::Stream);
  return found == nullptr ? nullptr : found->capture;
}

bool HostState::capture(Queue queue, std::string name, std::function<aclError(aclrtStream)> run) const {
  Handle* const graph = capture_of(queue.value_or(nullptr));
  if (graph == nullptr) return false;
  graph->tasks.push_back({std::move(name), std::move(run), *queue, host_site()});
  return true;
}

aclError HostState::check_stream(std::string_view call, aclrtStream stream) {
  // The launch that failed has been reported.
  if (stops_on_failure && has_failed_launch) return last_error = ACL_ERROR_RT_VECTOR_CORE_EXCEPTION;
  if (stream == nullptr || find(stream, Handle::Kind::Stream) != nullptr) return ACL_SUCCESS;
  return refuse(ACL_ERROR_RT_STREAM_CONTEXT, call, "the stream was destroyed or never created");
}

aclError HostState::check_device_is_set(std::string_view call) {
  return device_users > 0 ? ACL_SUCCESS : refuse(ACL_ERROR_RT_CONTEXT_NULL, call, "call aclrtSetDevice first");
}

aclError refuse_harmless(aclError code, const char* call, std::string_view reason) {
  const HostLock lock;
  return host_state().refuse(code, call, reason, Severity::Warning);
}

aclError check_device(const char* call, int64_t device) {
  if (device >= 0 && device < kDeviceCount) return ACL_SUCCESS;
  return refuse_harmless(ACL_ERROR_RT_INVALID_DEVICEID, call,
                         fmt::format("there is no device {}, only 0 to {}", device, kDeviceCount - 1));
}

aclError create_handle(const char* call, Handle::Kind kind, void** result) {
  const HostLock lock;
  HostState& state = host_state();
  if (const aclError error = state.check_device_is_set(call)) return error;
  return give<void*>(call, result,
                     kind == Handle::Kind::Stream
                         ? &state.create_stream({"the earlier work is on the stream that is created here", host_site()})
                         : &state.create(kind));
}

aclError check_handle(const char* call, Handle::Kind kind, const void* handle, Severity severity) {
  const HostLock lock;
  if (host_state().find(handle, kind) != nullptr) return ACL_SUCCESS;
  return host_state().refuse(ACL_ERROR_INVALID_PARAM, call, "the handle was destroyed or never created", severity);
}

// The handle stays allocated, so that no later one takes its address.
aclError destroy_handle(const char* call, Handle::Kind kind, const void* handle) {
  const HostLock lock;
  if (const aclError error = check_handle(call, kind, handle, Severity::Warning)) return error;
  host_state().find(handle, kind)->is_live = false;
  return ACL_SUCCESS;
}

void check_timeout(const char* call, int32_t timeout_ms) {
  const HostLock lock;
  HostState& state = host_state();
  const double pending_ms = (state.elapsed_us - state.synchronized_at_us) / 1000;
  if (timeout_ms <= 0 || pending_ms <= timeout_ms) return;
  state.warn(call, fmt::format("it may time out after {} ms, since the launches before it take about {:.1f} ms",
                               timeout_ms, pending_ms));
}

aclError take_launch_error() {
  const HostLock lock;
  host_state().synchronized_at_us = host_state().elapsed_us;
  return std::exchange(host_state().launch_error, ACL_SUCCESS);
}

}  // namespace ascsim::tool
