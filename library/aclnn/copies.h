// The one step that the host does: a copy between two views of one shape, which converts if their dtypes differ.
#pragma once

#include "ascsim/opdev/executor.h"

namespace ascsim::aclnn {

// It is a task of the stream, and undefined bytes stay undefined. `what` names it in findings. Throws InputError and
// UnsupportedSource.
void add_copy(aclOpExecutor& executor, const char* what, const aclTensor& from, const aclTensor& to);

}  // namespace ascsim::aclnn
