#include "traces/run_recorder.h"

#include <algorithm>
#include <limits>

namespace ascsim::tool {
namespace {

constexpr Cycle kNever = std::numeric_limits<Cycle>::max();

}  // namespace

std::optional<CycleSpan> RunRecorder::cycles_of(uint32_t launch, const AccessReport& step) const {
  const auto row = static_cast<size_t>(RecordedLaunch::row_of(step.core, step.pipe));
  if (launch >= launches_.size() || row >= launches_[launch].rows.size()) return std::nullopt;
  for (const RecordedSpan& span : launches_[launch].rows[row].spans) {
    if (span.block != step.block || step.sequence < span.sequence || step.sequence > span.last_sequence) continue;
    const Operation& operation = operations_[span.operation];
    if (operation.kind == SpanKind::Issue || operation.kind == SpanKind::BlockEnd) continue;
    return CycleSpan{operation.stuck ? span.reached : span.start, span.done};
  }
  return std::nullopt;
}

void RunRecorder::on_work(const WorkStep& step) {
  if (current_ == nullptr) return;
  for (const Access& access : step.accesses) current_->buffers.insert(access.buffer);
}

void RunRecorder::on_scalar(const ScalarStep& step) {
  if (current_ != nullptr) current_->buffers.insert(step.access.buffer);
}

void RunRecorder::on_timeline_begin(const LaunchInfo& launch, double clock_hz) {
  if (launches_.size() == max_launches_) return;
  current_ = &launches_.emplace_back();
  current_->clock_hz = clock_hz;
  current_->placement = launch.placement();
  current_->vector_kind = launch.vector_kind;
  current_->cube_kind = launch.cube_kind;
  current_->rows.resize(launch.cores * kPipeCount);
  current_->core_windows.assign(launch.cores, {kNever, 0});
  buffers_ = launch.buffers;
}

void RunRecorder::on_span(const Span& span) {
  if (current_ == nullptr) return;
  const OperationId operation = intern(span);
  RecordedRow& row = current_->rows[RecordedLaunch::row_of(span.issue.core, span.pipe)];
  add_to_totals(span, operation, row);
  if (spans_left_ == 0) {
    current_->cut_at = std::min(current_->spans_dropped++ == 0 ? kNever : current_->cut_at, span.reached);
    return;
  }
  --spans_left_;
  row.spans.push_back({operation, span.issue.block, span.reached, span.start, span.end, span.done});
  row.spans.back().sequence = span.issue.sequence;
  row.spans.back().last_sequence = span.kind == SpanKind::Scalar ? span.last_sequence : span.issue.sequence;
  if (span.awaited) {
    row.spans.back().signal_row = RecordedLaunch::row_of(span.awaited->core, span.awaited->pipe);
    row.spans.back().signal_at = span.sync.kind == SyncKind::UnitFlag ? span.awaited->set_at : span.awaited->raised_at;
  }
}

void RunRecorder::on_timeline_end(const LaunchTiming& timing) {
  if (current_ == nullptr) return;
  current_->cycles = timing.cycles;
  while (buffers_ != nullptr && buffers_seen_ < buffers_->size()) current_->buffers.insert(buffers_seen_++);
  current_ = nullptr;
}

OperationId RunRecorder::intern(const Span& span) {
  const Operation operation{span.issue.api,  span.issue.site, span.kind, span.issue.pipe,
                            span.waited_for, span.sync,       span.stuck};
  const auto [entry, is_new] = operation_ids_.try_emplace(operation, static_cast<OperationId>(operations_.size()));
  if (is_new) operations_.push_back(operation);
  return entry->second;
}

void RunRecorder::add_to_totals(const Span& span, OperationId operation, RecordedRow& row) {
  const bool is_cube = current_->placement.is_cube_core(span.issue.core);
  PipeTotals& totals = (is_cube ? current_->cube_totals : current_->vector_totals)[span.pipe];
  totals.busy += span.busy;
  const Cycle idle_from = std::max(span.reached, row.busy_until);
  if (span.waited_for != WaitReason::None && idle_from < span.start) totals.waits[operation] += span.start - idle_from;
  if (span.busy > 0) row.busy_until = std::max(row.busy_until, span.done);

  auto& [begin, end] = current_->core_windows[span.issue.core];
  begin = std::min(begin, span.reached);
  end = std::max(end, span.done);
}

}  // namespace ascsim::tool
