// Checks of a copy against itself: of where its bursts fall, and of one that moves nothing.
#pragma once

#include "ascsim/abi/copies.h"
#include "sim/core/api_call.h"
#include "sim/isa/copy/transfer.h"

namespace ascsim {

// Loops and dimensions may interleave their bursts, but not lay one over another.
void check_bursts_apart(const ApiCall& call, const Bursts& bursts);
// For whole blocks along at most one axis (O62).
void check_copy_within_ub(const ApiCall& call, const Bursts& bursts);
// O59.
void check_empty_copy(const ApiCall& call, const abi::CopyEnds& ends);

}  // namespace ascsim
