#pragma once

#include "sim/events/threads.h"

namespace ascsim::hazard {

// True only if no byte that one thread writes is touched by another, so that no pair of events needs a look. It goes by
// the phase's footprints, and may fail to see it.
bool threads_keep_apart(const ThreadPhase& phase);

}  // namespace ascsim::hazard
