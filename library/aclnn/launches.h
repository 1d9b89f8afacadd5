// The step that launches an operator's kernel.
#pragma once

#include "ascsim/opdev/executor.h"

namespace ascsim::aclnn {

// Runs the tiling, and compiles the kernel that it chooses. Throws InputError and UnsupportedSource.
void plan_launch(aclOpExecutor& executor, const KernelCall& call);

}  // namespace ascsim::aclnn
