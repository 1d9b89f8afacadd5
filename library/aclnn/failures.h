// How an aclnn call fails: with a status, a message for aclGetRecentErrMsg, and a finding at the caller's line.
#pragma once

#include <functional>
#include <string>

#include "aclnn/acl_meta.h"
#include "base/input_error.h"

namespace ascsim::aclnn {

class NullArgument : public InputError {
 public:
  explicit NullArgument(const std::string& name) : InputError('`' + name + "` is null") {}
};

// Refuses `call` for what the work throws. What is not modelled stops the program by name instead.
aclnnStatus guarded(const std::string& call, const std::function<void()>& work);

// "aclnnAdd", while this thread is in aclnnAddGetWorkspaceSize.
std::string planned_call();
// The same, for a part of that call. It is then not refused a second time.
aclnnStatus guarded_planning(const std::function<void()>& work);
void note_planned_executor();

}  // namespace ascsim::aclnn
