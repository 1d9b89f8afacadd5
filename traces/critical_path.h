#pragma once

#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "report/report.h"
#include "traces/path_chain.h"
#include "traces/traced_core.h"

namespace ascsim::tool {

// Follows, for every pipe, the chain of steps that decided when it got to where it is. The chain of the last to finish
// is the critical path. Add it to the device as a timeline observer. Its memory does not grow with the length of a run.
class CriticalPath final : public TimelineObserver {
 public:
  void on_timeline_begin(const LaunchInfo& launch, double clock_hz) override;
  void on_span(const Span& span) override;
  void on_progress(Cycle cycle) override;
  void on_timeline_end(const LaunchTiming& timing) override;

  // One for each kernel, in the order of their first launches.
  std::vector<PathReport> reports(SourceMap& sources) const;
  // How many moments of the running launch are kept for later steps to refer to.
  size_t live_moments() const;

 private:
  static constexpr CauseId kLaunch = 0;

  // Only a mixed launch tells its kinds of core apart.
  using CoreKinds = TracedCore::Kind;

  struct Cause {
    SiteId site = kNoSite;
    Pipe pipe = Pipe::S;
    SpanKind kind = SpanKind::Work;
    std::string_view api = "launch overhead";
    CoreKinds cores = CoreKinds::OfVectorLaunch;

    bool operator<(const Cause& other) const {
      return std::tie(site, pipe, kind, cores, api) <
             std::tie(other.site, other.pipe, other.kind, other.cores, other.api);
    }
  };

  // A step that waits, what for, and whose work it waits for.
  using Wait = std::tuple<CauseId, WaitReason, CauseId>;
  struct Idleness {
    Cycle cycles = 0;
    uint64_t count = 0;
  };

  struct Stall {
    Wait wait;
    Cycle begin;
    Cycle end;
  };

  struct Queued {
    PathChain issued;
    std::vector<Stall> stalls_after;  // of S, before it issued this pipe's next step
  };

  struct Row {
    PathChain free;       // when its last step let go of it
    PathChain drained;    // when its work had finished
    PathChain under_way;  // just after its last instruction had started
    std::deque<Queued> queue;
    std::deque<PathChain> starts;  // of its last steps: each made room in the queue
    // Counts only if the pipe is given more to do.
    std::map<Wait, Idleness> starved;

    const PathChain& finished() const { return drained.time() > free.time() ? drained : free; }
    const PathChain& next_reached() const;
  };

  struct KernelTotals {
    std::string name;
    uint64_t launches = 0;
    Cycle cycles = 0;
    std::map<CoreKinds, Cycle> core_cycles{};
    std::vector<Cycle> on_path{};
    std::map<std::pair<Pipe, Wait>, Idleness> idle{};
  };

  using SignalKey = std::tuple<Cycle, CoreId, Pipe, BlockId, uint64_t>;

  CoreKinds kind_of(CoreId core) const;
  CauseId cause_of(const Span& span);
  PathChain released(const Span& span, const PathChain& reached) const;
  void count_wait(const Span& span, const Wait& wait);
  static void starve(Row& row, const Stall& stall);
  void finish(const Span& span, CauseId cause, const PathChain& start);
  PathPlace place_of(CauseId id, SourceMap& sources) const;
  PathReport report_of(const KernelTotals& kernel, SourceMap& sources) const;

  std::vector<Cause> causes_{{}};
  std::map<Cause, CauseId> cause_ids_;
  std::vector<KernelTotals> kernels_;
  size_t kernel_ = 0;
  Placement placement_;
  std::vector<PerPipe<Row>> cores_;
  std::map<SignalKey, PathChain> signals_;
};

}  // namespace ascsim::tool
