// What the device runs where the host's code calls the maths library.
#pragma once

#include <cstdint>

#include "sim/events/warps.h"

namespace ascsim {

// Nothing, for any function that is not mathematical.
WorkCounts work_of_call(uintptr_t function);

// What a sine, cosine or tangent runs besides, if its angle is too large for the short way of reducing it.
WorkCounts work_of_large_angle();

}  // namespace ascsim
