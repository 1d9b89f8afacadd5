#pragma once

#include <deque>
#include <iosfwd>
#include <map>
#include <string>
#include <vector>

#include "traces/finding_marks.h"
#include "traces/flag_arrivals.h"
#include "traces/gtkwave_save.h"
#include "traces/span_names.h"
#include "traces/trace_selection.h"
#include "traces/vcd_dump.h"

namespace ascsim::tool {

// The timeline as waveforms, one nanosecond to a cycle. Its memory does not grow with the length of a run.
class VcdWriter final : public TimelineObserver, public hazard::FindingListener {
 public:
  VcdWriter(SourceMap& sources, TraceSelection selection);

  void on_finding(const hazard::Finding& finding) override { marks_.add(finding); }
  void on_timeline_begin(const LaunchInfo& launch, double clock_hz) override;
  void on_span(const Span& span) override;
  void on_stall(const Span& span) override;
  void on_progress(Cycle cycle) override { dump_.settle(origin_ + cycle); }
  void on_timeline_end(const LaunchTiming& timing) override;

  // Once, after the last launch.
  void write(std::ostream& out);
  // Opens on the first core that has a finding.
  WaveLayout layout() const;

 private:
  using SignalId = VcdDump::SignalId;

  struct PipeSignals {
    SignalId instruction, line, busy, waiting, waits_for;
    SignalId queue;  // S has none
    bool stalled = false;
  };

  struct CoreSignals {
    std::string name{};
    std::vector<Pipe> shown_pipes{};
    SignalId block = 0;
    SignalId finding = 0;
    PerPipe<PipeSignals> pipes{};
    std::map<std::string, SignalId> flags{};
    std::optional<BlockId> running{};
    Cycle active_from = std::numeric_limits<Cycle>::max();
    Cycle active_to = 0;
  };

  // Null if the core is not selected.
  CoreSignals* signals_of(CoreId core) const { return core < of_launch_.size() ? of_launch_[core] : nullptr; }
  CoreSignals& declared(const TracedCore& core, const CoreKind& kind);
  void enter_block(CoreSignals& core, const Span& span);
  void begin_wait(PipeSignals& pipe, const Span& span);
  void draw_work(const PipeSignals& pipe, const Span& span);
  void draw_flag(const Span& span);
  void count_flag(CoreId core, const SyncLabel& flag, Cycle cycle, int change);
  void draw_marks(const std::vector<FindingMark>& marks);
  void lay_out_core(WaveLayout& layout, const CoreSignals& core, bool open) const;

  const TraceSelection selection_;
  SiteLines lines_;
  FindingMarks marks_;
  VcdDump dump_;
  const SignalId kernel_, finding_, last_finding_;
  std::deque<CoreSignals> cores_;        // in the order in which they are shown
  std::vector<CoreSignals*> of_launch_;  // by CoreId
  Placement placement_;
  FlagArrivals arrivals_;
  Cycle origin_ = 0;  // of the running launch
  std::multimap<Cycle, const CoreSignals*> marked_;
};

}  // namespace ascsim::tool
