#pragma once

#include "kernels/common/threads_host.h"
#include "kernels/deformable_offsets/tiling.h"

namespace port {

// Checks x, offsets and the attributes, and fills in all of the plan that the operator and its gradient share.
DeformableTiling plan_deformable(const Call& call, Plan& plan);

inline Shape sampled_shape(const DeformableTiling& t) {
  return {t.batch, t.rows.positions * t.rows.taps, t.columns.positions * t.columns.taps, t.channels};
}

}  // namespace port
