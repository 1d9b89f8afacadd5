#pragma once

#include <boost/circular_buffer.hpp>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "report/report.h"
#include "sim/events/timeline.h"

namespace ascsim::tool {

// When the accesses of each finding ran. Add it to the device as a timeline observer and to the checker as a listener,
// both before the first launch. Its memory does not grow with the length of a run.
class FindingTimes final : public TimelineObserver, public hazard::FindingListener {
 public:
  static constexpr size_t kRecentSpans = 2048;  // of each pipe of each core

  // Empty for a step that never ran, or that was forgotten before a finding named it.
  std::optional<CycleSpan> cycles_of(uint32_t launch, const Issue& issue) const;

  // Which cores that launch had.
  Placement placement_of(uint32_t launch) const { return launch < launches_ ? placements_[launch] : Placement{}; }

  // As the checker forgets its findings.
  void forget();

  void on_finding(const hazard::Finding& finding) override;
  bool needs_issues() const override { return false; }
  void on_timeline_begin(const LaunchInfo& launch, double clock_hz) override;
  void on_span(const Span& span) override;

 private:
  using StepKey = std::tuple<uint32_t, CoreId, Pipe, BlockId, uint64_t>;

  struct Steps {
    BlockId block;
    uint64_t first_sequence;
    uint64_t last_sequence;
    CycleSpan cycles;

    CycleSpan cycles_of(uint64_t sequence) const;
  };

  void watch(uint32_t launch, const Issue& issue);

  uint32_t launches_ = 0;
  std::vector<Placement> placements_;
  std::vector<PerPipe<boost::circular_buffer<Steps>>> recent_;  // by core
  std::map<StepKey, std::optional<CycleSpan>> watched_;
};

}  // namespace ascsim::tool
