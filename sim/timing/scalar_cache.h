#pragma once

#include <cstdint>
#include <vector>

#include "sim/chip/timing_profile.h"
#include "sim/events/access.h"

namespace ascsim::timing {

// Which lines are in a core's data cache, which is direct-mapped.
class ScalarCache {
 public:
  void reset(const ScalarProfile& profile);
  // Whether the line was present. It is afterwards.
  bool touch(BufferId buffer, int64_t offset);
  void invalidate(BufferId buffer, ByteRange bytes);
  void invalidate_all() { ++generation_; }

 private:
  struct Tag {
    uint64_t generation = 0;
    BufferId buffer = kNoBuffer;
    int64_t line = 0;

    friend bool operator==(const Tag&, const Tag&) = default;
  };

  Tag& place_of(const Tag& tag);

  int64_t line_bytes_ = 1;
  uint64_t generation_ = 0;
  std::vector<Tag> tags_;
};

}  // namespace ascsim::timing
