// Profiles single launches of a process that goes on afterwards.
#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include "sim/events/site.h"
#include "sim/events/timeline.h"

namespace ascsim::tool {

// Add it to the device as a timeline observer. It costs nothing between its recordings.
class LaunchProfiler final : public TimelineObserver {
 public:
  // Writes the tables of `--profile` into the folder, and on request a timeline for Perfetto, trace.json. Throws
  // OutputError.
  void record(const std::filesystem::path& folder, bool has_timeline, SourceMap& sources,
              const std::function<void()>& launch);

  bool needs_issues() const override { return !observers_.empty(); }
  void on_timeline_begin(const LaunchInfo& launch, double clock_hz) override;
  void on_span(const Span& span) override;
  void on_stall(const Span& span) override;
  void on_progress(Cycle cycle) override;
  void on_timeline_end(const LaunchTiming& timing) override;

 private:
  std::vector<TimelineObserver*> observers_;
};

}  // namespace ascsim::tool
