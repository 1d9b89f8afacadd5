#pragma once

#include "kernels/common/threads_host.h"
#include "kernels/ctc_loss_v2/tiling.h"

namespace port {

// Checks the four inputs and the attributes, and fills in all of the plan that the operator and its gradient share.
CtcTiling plan_ctc(const Call& call, Plan& plan);

}  // namespace port
