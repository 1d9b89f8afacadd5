#include "library/aclnn/failures.h"

#include <exception>
#include <new>
#include <optional>
#include <utility>
#include <vector>

#include "ascsim/opdev/executor.h"
#include "ascsim/toolkit/logging.h"
#include "base/logging.h"
#include "library/c_calls.h"
#include "run/acl/host_state.h"
#include "sim/core/host.h"
#include "sim/memory/memory_limits.h"

namespace ascsim::aclnn {
namespace {

struct PlannedCall {
  std::string name{};
  bool has_ended = false;  // with an executor or a refusal
};

// Empty between calls.
std::optional<PlannedCall>& planning_now() {
  static thread_local std::optional<PlannedCall> call;
  return call;
}

aclnnStatus refuse_call(aclnnStatus status, const std::string& call, const std::string& reason) {
  const HostLock lock;
  return tool::host_state().refuse(status, call, reason);
}

}  // namespace

aclnnStatus guarded(const std::string& call, const std::function<void()>& work) {
  Stop stop{};
  try {
    tool::log_to_standard_error();
    work();
    return ACLNN_SUCCESS;
  } catch (const std::bad_alloc& error) {
    stop = {Stop::Reason::Limit, message_of(error), {}};
  } catch (const UnsupportedSource& error) {
    stop = {Stop::Reason::Unsupported, error.what(), {}};
  } catch (const NullArgument& error) {
    return refuse_call(ACLNN_ERR_PARAM_NULLPTR, call, error.what());
  } catch (const HostRefusal& error) {
    return refuse_call(ACLNN_ERR_INNER_TILING_ERROR, call, error.what());
  } catch (const std::runtime_error& error) {
    return refuse_call(ACLNN_ERR_PARAM_INVALID, call, error.what());
  }
  const HostLock lock;
  stop_host(stop.reason, stop.message, __builtin_frame_address(0));
}

std::string planned_call() { return planning_now() ? planning_now()->name : "aclnn"; }

aclnnStatus guarded_planning(const std::function<void()>& work) {
  const aclnnStatus status = guarded(planned_call() + "GetWorkspaceSize", work);
  if (status != ACLNN_SUCCESS) note_planned_executor();
  return status;
}

void note_planned_executor() {
  if (planning_now()) planning_now()->has_ended = true;
}

Planning::Planning(const char* call) : is_outermost_(!planning_now()) {
  if (!is_outermost_) return;
  planning_now() = PlannedCall{call};
  toolkit::take_logged_errors();
}

Planning::~Planning() noexcept(false) {
  if (!is_outermost_) return;
  const PlannedCall call = std::exchange(planning_now(), std::nullopt).value();
  const std::vector<std::string> logged = toolkit::take_logged_errors();
  if (call.has_ended || std::uncaught_exceptions() > 0) return;
  // The later ones are those of the callers of the check that failed.
  refuse_call(ACLNN_ERR_PARAM_INVALID, call.name + "GetWorkspaceSize",
              logged.empty() ? "it made no executor, and logged no cause" : logged.front());
}

}  // namespace ascsim::aclnn
