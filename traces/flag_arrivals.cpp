#include "traces/flag_arrivals.h"

#include <algorithm>

#include "sim/events/cross_core_flags.h"

namespace ascsim::tool {

std::vector<FlagArrivals::Arrival> FlagArrivals::of(const Span& set) {
  const CoreId core = set.issue.core;
  const uint8_t id = set.sync.id;
  const uint8_t mode = set.sync.mode;
  if (!placement_.mix.is_mixed() || (mode != kModeOfBlock && mode != kModeOfOnePair)) {
    return {{core, id, set.done}};
  }
  const CoreId first = placement_.owner_of(core, Space::FirstUB);
  if (placement_.is_cube_core(core)) {
    std::vector<Arrival> arrivals;
    for (CoreId sub = 0; sub < placement_.mix.vector; ++sub) {
      if (mode == kModeOfOnePair && id / kCrossCoreIds != sub) continue;
      arrivals.push_back({static_cast<CoreId>(first + sub), static_cast<uint8_t>(id % kCrossCoreIds), set.done});
    }
    return arrivals;
  }
  const CoreId cube = placement_.owner_of(core, Space::L1);
  const size_t sub = core - first;
  if (mode == kModeOfOnePair || placement_.mix.vector == 1) {
    return {{cube, static_cast<uint8_t>(id + sub * kCrossCoreIds), set.done}};
  }
  auto& sets = unmatched_[{cube, id}];
  std::deque<Cycle>& others = sets.at(1 - sub);
  if (others.empty()) {
    sets.at(sub).push_back(set.done);
    return {};
  }
  const Cycle at = std::max(others.front(), set.done);
  others.pop_front();
  return {{cube, id, at}};
}

}  // namespace ascsim::tool
