#pragma once

#include <cstdint>
#include <vector>

#include "sim/chip/timing_profile.h"
#include "sim/events/access.h"
#include "sim/events/sparse_array.h"

namespace ascsim::timing {

// What accesses ask of L2 and HBM. Bytes come in whole sectors. Those of HBM are weighted by the time that they take
// there, against a byte of a long read.
struct Traffic {
  uint64_t touched = 0;
  uint64_t fetched = 0;       // from HBM
  uint64_t written_back = 0;  // to HBM
  uint64_t requests = 0;      // one for each line that a run touches
  uint64_t missed = 0;        // of those requests
};

// Which bytes are in L2; it holds no data and knows no time. Write-back and fully associative, replaced first in,
// first out. Each sector of a line is valid and dirty by itself.
class L2Cache {
 public:
  static constexpr int64_t kLineBytes = 512;
  static constexpr int64_t kSectorBytes = 128;

  void reset(const MemoryProfile& profile);
  void access(BufferId buffer, const Footprint& bytes, bool writes, Traffic& traffic) {
    access(buffer, bytes, writes ? AccessKind::Write : AccessKind::Read, false, traffic);
  }
  // An access that bypasses L2 reads what is there, and adds nothing to it.
  void access(BufferId buffer, const Footprint& bytes, AccessKind kind, bool bypasses, Traffic& traffic);
  // The same for one whole sector. Returns whether it had to be fetched.
  bool access_sector(BufferId buffer, uint32_t sector, bool writes, Traffic& traffic);

 private:
  // A bit for each sector.
  struct Line {
    uint8_t valid = 0;
    uint8_t dirty = 0;
  };
  // For each line of a buffer, what `arrivals_` was once it had last come in. That says whether and where it is held.
  struct Directory {
    BufferId buffer = kNoBuffer;
    SparseArray<uint32_t> arrived;
  };
  struct Sectors {
    uint64_t fetched = 0;
    uint64_t written = 0;
  };

  Directory& directory_of(BufferId buffer);
  Line* find(uint32_t arrived);
  Line& insert(uint32_t& arrived, Sectors& sectors);
  void add_to_hbm(Sectors sectors, Traffic& traffic) const;
  void access_line(uint32_t& arrived, uint8_t wanted, AccessKind kind, bool bypasses, Sectors& sectors);

  const MemoryProfile* profile_ = nullptr;
  uint32_t capacity_ = 0;
  uint32_t arrivals_ = 0;
  uint32_t next_ = 0;        // the place of the next arrival
  std::vector<Line> lines_;  // a ring, once it has grown to the capacity
  std::vector<Directory> directories_;
  size_t directories_used_ = 0;
};

}  // namespace ascsim::timing
