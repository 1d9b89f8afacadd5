#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "sim/events/warps.h"

namespace ascsim::timing {

// The data cache of a core's SIMT threads: set-associative, replacing the line that was used longest ago.
class ThreadCache {
 public:
  struct Line {
    uint64_t key = 0;  // no line of GM has this one
    double arrives_at = 0;
  };

  // Empties the cache.
  void reset(int64_t bytes, uint32_t ways) {
    ways_ = ways;
    sets_ = static_cast<uint32_t>(std::max<int64_t>(1, bytes / kWarpLineBytes / ways));
    lines_.clear();
  }

  // Makes the line its set's most recent, and says whether it was there before. If not, the caller sets its time.
  Line& touch(const WarpLine& line, bool& was_present) {
    if (lines_.empty()) lines_.resize(size_t{sets_} * ways_);
    // Offsets all start at 0, so without a skew x[i] and y[i] would share a set.
    constexpr uint32_t kSkew = 197;
    Line* const set = &lines_[size_t{(line.index + line.buffer * kSkew) % sets_} * ways_];
    Line moved = set[0];
    for (uint32_t way = 1; way < ways_ && moved.key != line.key(); ++way) std::swap(moved, set[way]);
    was_present = moved.key == line.key();
    return set[0] = {line.key(), moved.arrives_at};
  }

 private:
  uint32_t ways_ = 1;
  uint32_t sets_ = 1;
  std::vector<Line> lines_;  // not made for a call that stays in UB
};

}  // namespace ascsim::timing
