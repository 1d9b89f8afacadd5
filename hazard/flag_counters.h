#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <deque>
#include <map>

#include "hazard/finding_log.h"
#include "hazard/ordering.h"
#include "sim/events/cross_core_flags.h"

namespace ascsim::hazard {

// The counters of the flags between a cube core and its vector cores: whether one may overflow (O83), and whether a
// count is left at the end (O84). Both go by order, and never by which core happened to run first.
class FlagCounters {
 public:
  FlagCounters(const Ordering& ordering, FindingLog& log) : ordering_(ordering), log_(log) {}

  void begin_launch(const LaunchInfo& launch);
  // After Ordering::sync, for a step that joins the two kinds of core.
  void on_sync(const SyncStep& step);
  void end_block(const Issue& last, bool completed);

 private:
  struct Call {
    Issue issue;
    Stamp stamp;
  };

  // What one core sets for another. In mode 2, a cube core's counter is two of these.
  struct Channel {
    BlockId from;
    BlockId to;
    uint8_t mode;
    uint8_t id;  // as the vector core calls it

    // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads the defaulted comparison.
    friend auto operator<=>(const Channel&, const Channel&) = default;
  };

  struct Counter {
    uint64_t sets = 0;
    uint64_t waits = 0;
    Issue last_set;
    std::array<Call, kMostCrossCoreCount + 1> last_waits{};  // by their number
    std::deque<Call> early_sets;                             // each needs a wait that has not been seen yet
  };

  struct Block {
    std::map<Channel, Counter> counters;
    uint32_t completed_cores = 0;
  };

  void add_set(Counter& counter, const SyncStep& step);
  void add_wait(Counter& counter, const SyncStep& step);
  void report_overflow(const Issue& set, const Issue& wait, uint8_t id, bool is_certain);
  void report_leftovers(const Block& block);

  const Ordering& ordering_;
  FindingLog& log_;
  Placement placement_;
  std::map<BlockId, Block> blocks_;  // by the launch's block, while it runs
};

}  // namespace ascsim::hazard
