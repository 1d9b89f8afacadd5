#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "sim/events/timeline.h"

namespace ascsim::tool {

// Names something that takes time; ids are small.
using CauseId = uint32_t;

// What the cycles from the start of a launch to some moment went on. Copies share their past, and a long past is folded
// into totals, so a chain's size depends on the number of causes and not on its length.
class PathChain {
 public:
  Cycle time() const { return time_; }
  // The last cause on it that was work, as opposed to passing a sync on.
  CauseId last_work() const { return last_work_; }

  // Goes on to `time`, if that is later.
  PathChain until(Cycle time, CauseId cause, bool is_work) const;
  // Indexed by cause. They add up to time().
  std::vector<Cycle> totals() const;

 private:
  struct Link {
    std::shared_ptr<const Link> before;
    std::vector<Cycle> folded;  // all that came before, where there is no link to it
    CauseId cause;
    Cycle cycles;
  };

  std::shared_ptr<const Link> last_;
  Cycle time_ = 0;
  uint32_t links_ = 0;
  CauseId last_work_ = 0;
};

}  // namespace ascsim::tool
