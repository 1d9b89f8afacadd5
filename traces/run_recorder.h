#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <tuple>
#include <vector>

#include "report/report.h"
#include "sim/events/timeline.h"

namespace ascsim::tool {

// What a step is. Steps that differ only in when and where they ran share one.
struct Operation {
  std::string_view api;
  SiteId site = kNoSite;
  SpanKind kind = SpanKind::Work;
  Pipe pipe = Pipe::S;  // that it is issued to
  WaitReason waited_for = WaitReason::None;
  SyncLabel sync{};
  bool stuck = false;

  auto key() const {
    return std::tie(site, kind, pipe, waited_for, sync.kind, sync.from, sync.to, sync.id, sync.waits, stuck, api);
  }
  friend bool operator<(const Operation& a, const Operation& b) { return a.key() < b.key(); }
};

using OperationId = uint32_t;

struct RecordedSpan {
  OperationId operation = 0;
  BlockId block = 0;
  Cycle reached = 0;
  Cycle start = 0;
  Cycle end = 0;
  Cycle done = 0;
  int32_t signal_row = -1;  // where the token that it waited for came from
  Cycle signal_at = 0;
  uint64_t sequence = 0;  // with `last_sequence`, the steps of its block that it covers
  uint64_t last_sequence = 0;
};

// One pipe of one core.
struct RecordedRow {
  std::vector<RecordedSpan> spans;
  Cycle busy_until = 0;
};

// Summed over the cores of one kind. A wait counts only while the pipe has nothing in flight, so no cycle counts twice.
struct PipeTotals {
  Cycle busy = 0;
  std::map<OperationId, Cycle> waits;
};

struct RecordedLaunch {
  double clock_hz = 0;
  Placement placement;
  CoreKind vector_kind;
  CoreKind cube_kind;
  Cycle cycles = 0;
  std::vector<RecordedRow> rows;  // by row_of()
  PerPipe<PipeTotals> vector_totals{};
  PerPipe<PipeTotals> cube_totals{};
  std::vector<std::pair<Cycle, Cycle>> core_windows;  // from each core's first step to its last
  uint64_t spans_dropped = 0;
  Cycle cut_at = 0;            // the earliest cycle of a dropped span
  std::set<BufferId> buffers;  // declared or used

  static int32_t row_of(CoreId core, Pipe pipe) { return static_cast<int32_t>(core * kPipeCount + index_of(pipe)); }
};

// Keeps what the HTML page shows of a run. Add it to the device both as an observer and as a timeline observer.
// Past `max_spans` it keeps only totals, and past `max_launches` nothing.
class RunRecorder final : public Observer, public TimelineObserver {
 public:
  explicit RunRecorder(size_t max_spans = 500'000, size_t max_launches = 1'000)
      : spans_left_(max_spans), max_launches_(max_launches) {}

  const std::vector<RecordedLaunch>& launches() const { return launches_; }
  const std::vector<Operation>& operations() const { return operations_; }

  // When that step ran, or waited in vain. Empty if it was refused, or lies beyond what is kept.
  std::optional<CycleSpan> cycles_of(uint32_t launch, const AccessReport& step) const;

  void on_work(const WorkStep& step) override;
  void on_scalar(const ScalarStep& step) override;

  void on_timeline_begin(const LaunchInfo& launch, double clock_hz) override;
  void on_span(const Span& span) override;
  void on_timeline_end(const LaunchTiming& timing) override;

 private:
  OperationId intern(const Span& span);
  void add_to_totals(const Span& span, OperationId operation, RecordedRow& row);

  size_t spans_left_;
  size_t max_launches_;
  std::vector<RecordedLaunch> launches_;
  RecordedLaunch* current_ = nullptr;
  const std::deque<BufferInfo>* buffers_ = nullptr;
  BufferId buffers_seen_ = 0;
  std::vector<Operation> operations_;
  std::map<Operation, OperationId> operation_ids_;
};

}  // namespace ascsim::tool
