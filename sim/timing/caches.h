// Which bytes are where. The caches hold no data and know no time.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/chip/timing_profile.h"
#include "sim/events/access.h"

namespace ascsim::timing {

// Whole lines, in bytes.
struct Traffic {
  uint64_t touched = 0;
  uint64_t fetched = 0;       // from HBM
  uint64_t written_back = 0;  // to HBM, to make room
};

// Write-back and fully associative, replaced first in, first out. One tag covers a granule of 64 lines, each valid
// and dirty by itself, so a tile costs one look-up.
class L2Cache {
 public:
  static constexpr int64_t kLineBytes = 128;

  void reset(int64_t capacity_bytes);
  void access(BufferId buffer, const Footprint& bytes, bool writes, Traffic& traffic);

 private:
  static constexpr int64_t kGranuleLines = 64;

  struct Slot {
    BufferId buffer = kNoBuffer;
    uint32_t granule = 0;
    uint64_t valid = 0;
    uint64_t dirty = 0;
  };
  // Where each granule of a buffer was last put. The slot's tag says whether it is still there.
  struct Directory {
    BufferId buffer = kNoBuffer;
    std::vector<uint32_t> slot_of;
  };

  Directory& directory_of(BufferId buffer);
  Slot& find_or_insert(Directory& directory, uint32_t granule, Traffic& traffic);

  size_t capacity_ = 0;
  size_t oldest_ = 0;
  std::vector<Slot> slots_;
  std::vector<Directory> directories_;
  size_t directories_used_ = 0;
};

// A core's data cache, direct-mapped.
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
