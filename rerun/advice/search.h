// Finds edits of the syncs that save cycles and, all together, add no finding.
#pragma once

#include "rerun/advice/trials.h"

namespace ascsim::tool::advisor {

// Greedy, so a better plan may exist. Throws AdviceInterrupted.
EditPlan leanest_plan(Trials& trials);

}  // namespace ascsim::tool::advisor
