#pragma once

#include <algorithm>
#include <limits>
#include <vector>

#include "sim/events/timeline.h"

namespace ascsim::tool {

// The part of a run that a trace shows. Cycles count from the start of the first launch; launches follow one another.
struct TraceSelection {
  std::vector<CoreId> cores{};  // empty: all
  Cycle from = 0;
  Cycle to = std::numeric_limits<Cycle>::max();  // exclusive

  bool has_core(CoreId core) const {
    return cores.empty() || std::find(cores.begin(), cores.end(), core) != cores.end();
  }
};

}  // namespace ascsim::tool
