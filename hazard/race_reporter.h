#pragma once

#include <cstdint>
#include <vector>

#include "hazard/finding_log.h"
#include "hazard/handovers.h"
#include "hazard/race.h"
#include "hazard/sync_trail.h"

namespace ascsim::hazard {

// Turns the races of one step into findings: one occurrence for each site and buffer that the step races with, however
// many operands and runs of bytes they share.
class RaceReporter {
 public:
  RaceReporter(FindingLog& log, const SyncTrail& trail, Handovers& handovers)
      : log_(log), trail_(trail), handovers_(handovers) {}

  void begin_launch(const LaunchInfo& launch) { placement_ = launch.placement(); }
  void add(const Race& race);
  void end_step() {
    if (!races_.empty()) report();
  }
  uint64_t fixed_by_auto_sync() const { return fixed_; }

 private:
  bool share_buffers(const Race& one, const Race& other);
  void report();
  Finding describe(const Race& race) const;

  FindingLog& log_;
  const SyncTrail& trail_;
  Handovers& handovers_;
  std::vector<Race> races_;
  uint64_t fixed_ = 0;
  Placement placement_;
};

}  // namespace ascsim::hazard
