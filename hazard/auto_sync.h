#pragma once

#include <deque>
#include <span>
#include <vector>

#include "hazard/access_history.h"
#include "hazard/ordering.h"
#include "hazard/race_reporter.h"

namespace ascsim::hazard {

// The syncs that the device compiler inserts (O28 to O32): one just before each access that would otherwise race
// with the scalar unit, or within pipe V.
class AutoSync {
 public:
  AutoSync(const Ordering& ordering, AccessHistory& history, RaceReporter& reporter)
      : ordering_(ordering), history_(history), reporter_(reporter) {}

  void begin_launch(CoreId cores) { held_.resize(cores); }
  void begin_block(CoreId core);
  void on_held_work_run(const Issue& issue);

  void before_work(const Issue& issue, std::span<const Access> accesses, std::vector<SyncEdge>& edges);
  void before_scalar(const Issue& issue, const ScalarAccess& access, std::vector<SyncEdge>& edges);

 private:
  // Its accesses are not in the history yet.
  struct HeldInstruction {
    Issue issue;
    std::vector<Access> accesses;
  };

  void check_history(const Record& current, const Clock& clock, ByteRange bytes, std::vector<SyncEdge>& edges);
  void check_held(const Record& current, const HeldInstruction& held, std::vector<SyncEdge>& edges);
  void fix(const Record& past, const Record& current, Order order, ByteRange bytes, std::vector<SyncEdge>& edges);

  const Ordering& ordering_;
  AccessHistory& history_;
  RaceReporter& reporter_;
  std::vector<PerPipe<std::deque<HeldInstruction>>> held_;  // by core
};

}  // namespace ascsim::hazard
