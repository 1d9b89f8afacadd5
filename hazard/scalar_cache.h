#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <memory>
#include <unordered_map>
#include <vector>

#include "hazard/access_history.h"
#include "hazard/finding_log.h"
#include "hazard/ordering.h"
#include "hazard/poll_spotter.h"

namespace ascsim::hazard {

// The write-back cache through which each scalar unit reaches GM (O56, O57). The vendor does not say when a
// line is evicted, so none is taken to be. It reports what is ordered and still wrong; what is unordered is the race
// detector's, which sees each step first.
class ScalarCache {
 public:
  ScalarCache(const Ordering& ordering, AccessHistory& history, FindingLog& log)
      : ordering_(ordering), history_(history), log_(log) {}

  void begin_launch(const LaunchInfo& launch);
  void begin_block(CoreId core) { caches_[core] = {}; }
  void end_block(const Issue& last, bool completed);

  // For accesses to GM only.
  void on_copy(const Issue& issue, const Access& access);
  void on_scalar(const Issue& issue, const ScalarAccess& access);
  void on_cache(const CacheStep& step);

  bool has_written(BufferId buffer) const { return buffer < allocations_.size() && allocations_[buffer].written; }

 private:
  using ByteMask = uint64_t;  // a bit for each byte of a line
  static constexpr Tick kStillDirty = 0;
  static constexpr Tick kAtExit = std::numeric_limits<Tick>::max();
  static constexpr int64_t kLinesPerGroup = 32;

  struct LineId {
    BufferId buffer = kNoBuffer;
    int64_t index = 0;

    uint64_t key() const { return uint64_t{buffer} << 40 | static_cast<uint64_t>(index); }
    uint64_t group_key() const { return LineId{buffer, index / kLinesPerGroup}.key(); }
    ByteRange bytes() const { return {index * kCacheLineBytes, (index + 1) * kCacheLineBytes}; }
  };

  // A line in one block's cache.
  struct Line {
    std::shared_ptr<const Clock> known;  // what had finished when it was fetched; null while it is not cached
    uint64_t fetch_sequence = 0;
    SiteId fetch_site = kNoSite;
    bool dirty = false;
  };
  using LineGroup = std::array<Line, kLinesPerGroup>;

  struct Cache {
    std::unordered_map<uint64_t, LineGroup> groups;
    uint64_t last_key = 0;
    LineGroup* last_group = nullptr;
    std::vector<LineId> dirty;
    std::shared_ptr<const Clock> known;  // shared by the lines fetched in one epoch
    bool wrote_around = false;           // some scalar write has bypassed the cache
  };

  // What one block stored in a line between fetching it and writing it back.
  struct Stores {
    Issue first;
    Tick first_epoch = 0;
    Tick flush_epoch = kStillDirty;
    ByteMask bytes = 0;
    uint8_t element_bytes = 1;

    bool flushed_before(const Clock& clock) const {
      return flush_epoch != kStillDirty && clock.knows({first.block, Slot::ScalarGm, flush_epoch});
    }
    FaultAccess access(LineId id) const;
  };

  struct Allocation {
    bool written = false;
    bool stored_through_cache = false;
  };

  enum class Problem : uint8_t { Unflushed, Stale, FalseSharing, UndoneWrite };

  Allocation& allocation(BufferId buffer);
  Line& line_of(CoreId core, LineId id);
  void fetch(const Issue& issue, Line& line);
  void store(const Issue& issue, const ScalarAccess& access, LineId id, Line& line);
  void check_stores(const Issue& issue, const ScalarAccess& access, ByteRange run);
  void check_fresh(const Issue& issue, const ScalarAccess& load, LineId id, const Line& line);
  void write_back(const Issue& issue, LineId id, Tick epoch);
  void check_undone_writes(const Stores& mine, LineId id, const Line& line);
  Stores& dirty_stores(BlockId block, LineId id);
  bool has_polled(const Issue& issue, const ScalarAccess& access);
  static bool is_missing_from(const Line& line, const Record& write, BlockId block);
  void report(Problem problem, const FaultAccess& first, const FaultAccess& second, ByteRange bytes,
              SiteId fetch_site = kNoSite);
  void report_discarded(const FaultAccess& store);

  const Ordering& ordering_;
  AccessHistory& history_;
  FindingLog& log_;
  Placement placement_;
  bool flushes_at_exit_ = true;
  std::vector<Cache> caches_;                                 // by core
  std::vector<Allocation> allocations_;                       // by buffer
  std::unordered_map<uint64_t, std::vector<Stores>> stores_;  // by line
};

}  // namespace ascsim::hazard
