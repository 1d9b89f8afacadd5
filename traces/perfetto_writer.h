#pragma once

#include <iosfwd>
#include <set>
#include <string_view>

#include "traces/finding_marks.h"
#include "traces/span_names.h"
#include "traces/trace_selection.h"

namespace ascsim::tool {

// Streams the timeline as Chrome's trace JSON, one nanosecond to a cycle: a process for each core, a thread for each
// pipe, and an arrow from each set to its wait.
class PerfettoWriter final : public TimelineObserver, public hazard::FindingListener {
 public:
  PerfettoWriter(std::ostream& out, SourceMap& sources, TraceSelection selection);

  void on_finding(const hazard::Finding& finding) override { marks_.add(finding); }
  void on_timeline_begin(const LaunchInfo& launch, double clock_hz) override;
  void on_span(const Span& span) override;
  void on_timeline_end(const LaunchTiming& timing) override;

  // Once, after the last launch.
  void finish();

 private:
  struct Row {
    int process;
    int thread;
  };

  Row row_of(CoreId core, Pipe pipe, bool in_flight = false) const;
  bool shows_core(CoreId core) const { return selection_.has_core(placement_, core); }
  bool shows(Cycle cycle) const { return selection_.from <= origin_ + cycle && origin_ + cycle < selection_.to; }
  void event(char phase, Row row, std::string_view name, std::string_view fields);
  void name_row(Row row, std::string_view kind, std::string_view name, int rank);
  void slice(Row row, std::string_view category, std::string_view name, Cycle begin, Cycle end,
             std::string_view arguments);
  void arrow(const Signal& from, const Span& to);
  void draw_marks(const std::vector<FindingMark>& marks);

  std::ostream& out_;
  const TraceSelection selection_;
  SiteLines lines_;
  FindingMarks marks_;
  std::string_view separator_ = "\n";
  Placement placement_;
  std::set<TracedCore> named_cores_;
  uint64_t arrows_ = 0;
  Cycle origin_ = 0;  // of the running launch
  std::string kernel_;
  std::string launch_arguments_;
};

}  // namespace ascsim::tool
