// The acl calls for events and notifies, which carry one stream's progress to another, or to the host.
#include <algorithm>
#include <functional>
#include <memory>

#include "ascsim/host_platform.h"
#include "run/acl/handles.h"

namespace ascsim::tool {
namespace {

constexpr Handle::Kind kEvent = Handle::Kind::Event;
constexpr Handle::Kind kNotify = Handle::Kind::Notify;

aclError create_event(const char* call, aclrtEvent* event, uint32_t flags, bool awaits_record) {
  if ((flags & (ACL_EVENT_EXTERNAL | ACL_EVENT_IPC | ACL_EVENT_DEVICE_USE_ONLY)) != 0) {
    abi::unsupported("events with ACL_EVENT_EXTERNAL, ACL_EVENT_IPC or ACL_EVENT_DEVICE_USE_ONLY");
  }
  const HostLock lock;
  if (const aclError error = create_handle(call, kEvent, event)) return error;
  host_state().find(*event, kEvent)->flags = flags;
  host_state().find(*event, kEvent)->awaits_record = awaits_record;
  return ACL_SUCCESS;
}

aclError check_signal(const char* call, Handle::Kind kind, const void* signal, aclrtStream stream) {
  if (const aclError error = host_state().check_stream(call, stream)) return error;
  return check_handle(call, kind, signal);
}

// Runs a step of ordering now, or each time that the graph which captures it runs.
void order_or_capture(aclrtStream stream, const std::function<void(hazard::StreamId)>& step) {
  const auto run = [step](aclrtStream on) {
    step(stream_id_of(on));
    return ACL_SUCCESS;
  };
  if (!host_state().capture(stream, "", run)) run(stream);
}

aclError record_signal(const char* call, Handle::Kind kind, const void* signal, aclrtStream stream) {
  const HostLock lock;
  HostState& state = host_state();
  if (const aclError error = check_signal(call, kind, signal, stream)) return error;
  Handle& recorded = *state.find(signal, kind);
  recorded.capture = state.capture_of(stream);
  recorded.recorded_at_us = recorded.capture == nullptr ? std::optional(state.elapsed_us) : std::nullopt;
  recorded.was_reset = false;
  recorded.progress = std::make_shared<hazard::StreamProgress>();
  order_or_capture(stream, [progress = recorded.progress](hazard::StreamId on) {
    *progress = host_state().streams.progress_of(on);
  });
  return ACL_SUCCESS;
}

aclError wait_for_signal(const char* call, Handle::Kind kind, const void* signal, aclrtStream stream) {
  const HostLock lock;
  HostState& state = host_state();
  if (const aclError error = check_signal(call, kind, signal, stream)) return error;
  const Handle& awaited = *state.find(signal, kind);
  if (kind == kEvent && (awaited.flags & ACL_EVENT_SYNC) == 0) {
    return state.refuse(ACL_ERROR_INVALID_PARAM, call, "the event was created without ACL_EVENT_SYNC");
  }
  if (!awaited.progress || awaited.was_reset) {
    // Work runs in the order of its calls, so none can be held back for a later one.
    if (kind == kNotify) abi::unsupported("a wait for a notify that is not recorded yet");
    if (awaited.awaits_record)
      abi::unsupported("a wait for an event of aclrtCreateEventWithFlag that is not recorded yet");
    return ACL_SUCCESS;
  }
  if (awaited.capture != nullptr) {
    if (stream == nullptr) return state.refuse(ACL_ERROR_INVALID_PARAM, call, "the default stream cannot be captured");
    state.stream(stream).capture = awaited.capture;
  }
  order_or_capture(stream,
                   [progress = awaited.progress](hazard::StreamId on) { host_state().streams.wait(on, *progress); });
  return ACL_SUCCESS;
}

// For every call from which the host learns that the event has happened.
aclError drain_event(const char* call, aclrtEvent event) {
  const HostLock lock;
  if (const aclError error = check_handle(call, kEvent, event)) return error;
  if (const auto& progress = host_state().find(event, kEvent)->progress) wait_in_host(*progress);
  return ACL_SUCCESS;
}

aclError read_event_time(const char* call, aclrtEvent event, double& microseconds) {
  const Handle* found = host_state().find(event, kEvent);
  if (found == nullptr || !found->recorded_at_us || !found->progress) {
    return refuse_harmless(ACL_ERROR_INVALID_PARAM, call, "each event must have been recorded");
  }
  if ((found->flags & ACL_EVENT_TIME_LINE) == 0) {
    host_state().warn(call, "an event that was created without ACL_EVENT_TIME_LINE records no time on a device");
  } else if (!host_state().streams.host_has_waited_for(*found->progress)) {
    host_state().warn(call, "the event may not have happened yet; call aclrtSynchronizeEvent first");
  }
  microseconds = *found->recorded_at_us;
  return ACL_SUCCESS;
}

}  // namespace

extern "C" {

aclError aclrtCreateEvent(aclrtEvent* event) {
  return create_event(__func__, event, ACL_EVENT_SYNC | ACL_EVENT_TIME_LINE, false);
}
aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t flags) {
  return create_event(__func__, event, flags, true);
}
aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t flags) {
  return create_event(__func__, event, flags, false);
}
aclError aclrtDestroyEvent(aclrtEvent event) { return destroy_handle(__func__, kEvent, event); }

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream) {
  return record_signal(__func__, kEvent, event, stream);
}
aclError aclrtRecordEventWithFlag(aclrtEvent event, aclrtStream stream, uint32_t flag) {
  if (flag != ACL_EVENT_RECORD_DEFAULT) abi::unsupported("aclrtRecordEventWithFlag of an external event");
  return record_signal(__func__, kEvent, event, stream);
}

aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream) {
  const HostLock lock;
  if (const aclError error = check_signal(__func__, kEvent, event, stream)) return error;
  Handle& reset = *host_state().find(event, kEvent);
  if (!reset.awaits_record || (reset.flags & ACL_EVENT_SYNC) == 0) {
    return refuse_harmless(ACL_ERROR_INVALID_PARAM, __func__,
                           "it takes only an event of aclrtCreateEventWithFlag with ACL_EVENT_SYNC");
  }
  reset.was_reset = true;
  return ACL_SUCCESS;
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event) {
  return wait_for_signal(__func__, kEvent, event, stream);
}
aclError aclrtStreamWaitEventWithTimeout(aclrtStream stream, aclrtEvent event, int32_t timeout_ms) {
  check_timeout(__func__, timeout_ms);
  return wait_for_signal(__func__, kEvent, event, stream);
}

aclError aclrtSynchronizeEvent(aclrtEvent event) { return drain_event(__func__, event); }
aclError aclrtSynchronizeEventWithTimeout(aclrtEvent event, int32_t timeout_ms) {
  check_timeout(__func__, timeout_ms);
  return drain_event(__func__, event);
}

aclError aclrtQueryEvent(aclrtEvent event, aclrtEventStatus* status) {
  if (const aclError error = drain_event(__func__, event)) return error;
  return give(__func__, status, ACL_EVENT_STATUS_COMPLETE);
}
aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus* status) {
  if (const aclError error = drain_event(__func__, event)) return error;
  return give(__func__, status, ACL_EVENT_RECORDED_STATUS_COMPLETE);
}
aclError aclrtQueryEventWaitStatus(aclrtEvent event, aclrtEventWaitStatus* status) {
  if (const aclError error = drain_event(__func__, event)) return error;
  return give(__func__, status, ACL_EVENT_WAIT_STATUS_COMPLETE);
}

aclError aclrtEventElapsedTime(float* milliseconds, aclrtEvent start, aclrtEvent end) {
  const HostLock lock;
  double first = 0;
  double last = 0;
  if (const aclError error = read_event_time(__func__, start, first)) return error;
  if (const aclError error = read_event_time(__func__, end, last)) return error;
  return give(__func__, milliseconds, static_cast<float>((last - first) / 1000));
}

aclError aclrtEventGetTimestamp(aclrtEvent event, uint64_t* microseconds) {
  const HostLock lock;
  double time = 0;
  if (const aclError error = read_event_time(__func__, event, time)) return error;
  return give(__func__, microseconds, static_cast<uint64_t>(time));
}

aclError aclrtCreateNotify(aclrtNotify* notify, uint64_t flags) {
  if (flags != ACL_NOTIFY_DEFAULT) abi::unsupported("notifies with ACL_NOTIFY_DEVICE_USE_ONLY");
  return create_handle(__func__, kNotify, notify);
}
aclError aclrtDestroyNotify(aclrtNotify notify) { return destroy_handle(__func__, kNotify, notify); }
aclError aclrtRecordNotify(aclrtNotify notify, aclrtStream stream) {
  return record_signal(__func__, kNotify, notify, stream);
}

aclError aclrtWaitAndResetNotify(aclrtNotify notify, aclrtStream stream, uint32_t timeout_seconds) {
  const HostLock lock;
  check_timeout(__func__, static_cast<int32_t>(std::min<uint32_t>(timeout_seconds, INT32_MAX / 1000) * 1000));
  if (const aclError error = wait_for_signal(__func__, kNotify, notify, stream)) return error;
  host_state().find(notify, kNotify)->was_reset = true;
  return ACL_SUCCESS;
}

}  // extern "C"
}  // namespace ascsim::tool
