#pragma once

#include <vector>

#include "sim/events/step.h"
#include "sim/timing/l2_cache.h"

namespace ascsim::timing {

// Finds the cores that ask for one line of GM together, and so take turns at it. Cores run the same code at much the
// same pace, so together means at the same place in their programs.
class SharedLines {
 public:
  void reset(CoreId cores) {
    cores_ = cores;
    ++launch_;
  }

  // How many of the cores just before this one started the same step in the same line.
  uint32_t cores_ahead(const Issue& issue, BufferId buffer, int64_t offset) {
    if (cores_ == 1) return 0;
    const size_t place = issue.sequence % kRememberedSteps;
    if (place >= requests_.size()) requests_.resize(place + 1);
    const Line line{offset / L2Cache::kLineBytes, issue.sequence, buffer, issue.block - issue.core, launch_};
    Request& last = requests_[place];
    last = {line, last.line == line ? last.cores_ahead + 1 : 0};
    return last.cores_ahead;
  }

 private:
  // More than a core issues in one turn.
  static constexpr size_t kRememberedSteps = 1 << 14;

  struct Line {
    int64_t index = 0;
    uint64_t sequence = 0;
    BufferId buffer = kNoBuffer;
    BlockId wave = 0;
    uint32_t launch = 0;

    friend bool operator==(const Line&, const Line&) = default;
  };
  struct Request {
    Line line;
    uint32_t cores_ahead = 0;
  };

  CoreId cores_ = 1;
  uint32_t launch_ = 0;
  std::vector<Request> requests_;
};

}  // namespace ascsim::timing
