#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <utility>
#include <vector>

#include "sim/events/timeline.h"

namespace ascsim::tool {

// Which counters a set raises, and when. Between a cube core and its vector cores, they are those of the other side.
class FlagArrivals {
 public:
  struct Arrival {
    CoreId core;
    uint8_t id;
    Cycle at;
  };

  explicit FlagArrivals(const Placement& placement = {}) : placement_(placement) {}

  std::vector<Arrival> of(const Span& set);

 private:
  Placement placement_;
  // For a cube core and an id, the sets of each vector core that the other has yet to match.
  std::map<std::pair<CoreId, uint8_t>, std::array<std::deque<Cycle>, 2>> unmatched_;
};

}  // namespace ascsim::tool
