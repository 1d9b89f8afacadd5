// The vector-unit twins of the portable lane functions. Null where there is none, or the host cannot run it.
#pragma once

#include "sim/arith/convert.h"

namespace ascsim::arith {

LaneFunction simd_lane_function(Op op, ElementType type);
LaneFunction simd_conversion(const Conversion& conversion);

}  // namespace ascsim::arith
