#pragma once

#include <algorithm>
#include <limits>
#include <vector>

#include "sim/events/timeline.h"
#include "traces/traced_core.h"

namespace ascsim::tool {

// The part of a run that a trace shows. Cycles count from the start of the first launch; launches follow one another.
struct TraceSelection {
  std::vector<CoreId> cores{};  // empty: all; a cube core and its vector cores have one number
  Cycle from = 0;
  Cycle to = std::numeric_limits<Cycle>::max();  // exclusive

  bool has_core(const Placement& placement, CoreId core) const {
    return cores.empty() || std::find(cores.begin(), cores.end(), ai_core_of(placement, core)) != cores.end();
  }
};

}  // namespace ascsim::tool
