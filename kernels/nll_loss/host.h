#pragma once

#include "kernels/common/threads_host.h"
#include "kernels/nll_loss/tiling.h"

namespace port {

// Checks x, target, weight and the attributes, for the operator and its gradient, and sets the plan's defines.
NllTiling plan_nll(const Call& call, Plan& plan);

}  // namespace port
