#include "traces/critical_path.h"

#include <algorithm>
#include <utility>

#include "report/resolve.h"

namespace ascsim::tool {
namespace {

// Calls from the same lines are one place, even where the compiler has copied them.
bool same_place(const PathPlace& one, const PathPlace& other) {
  const auto same_line = [](const CodeLine& a, const CodeLine& b) { return a.line == b.line && a.file == b.file; };
  return one.pipe == other.pipe && one.api == other.api && one.core_kind == other.core_kind &&
         std::equal(one.stack.begin(), one.stack.end(), other.stack.begin(), other.stack.end(), same_line);
}

template <class Entries>
void sort_by_cycles(Entries& entries) {
  std::stable_sort(entries.begin(), entries.end(), [](const auto& a, const auto& b) { return a.cycles > b.cycles; });
}

}  // namespace

const PathChain& CriticalPath::Row::next_reached() const {
  return !queue.empty() && queue.front().issued.time() > free.time() ? queue.front().issued : free;
}

void CriticalPath::on_timeline_begin(const LaunchInfo& launch, double /*clock_hz*/) {
  const auto is_this = [&](const KernelTotals& kernel) { return kernel.name == launch.kernel; };
  kernel_ = std::find_if(kernels_.begin(), kernels_.end(), is_this) - kernels_.begin();
  if (kernel_ == kernels_.size()) kernels_.push_back({launch.kernel});
  placement_ = launch.placement();
  cores_.assign(launch.cores, {});
}

CriticalPath::CoreKinds CriticalPath::kind_of(CoreId core) const {
  return placement_.mix.is_mixed() ? TracedCore::of(placement_, core).kind : CoreKinds::OfVectorLaunch;
}

CauseId CriticalPath::cause_of(const Span& span) {
  const Cause cause{span.issue.site, span.pipe, span.kind, span.issue.api, kind_of(span.issue.core)};
  const auto [entry, is_new] = cause_ids_.try_emplace(cause, static_cast<CauseId>(causes_.size()));
  if (is_new) causes_.push_back(cause);
  return entry->second;
}

// The latest moment, no later than its start, among those that the step can have been waiting for.
PathChain CriticalPath::released(const Span& span, const PathChain& reached) const {
  const PathChain* latest = &reached;
  const auto consider = [&](const PathChain& moment) {
    if (latest->time() < moment.time() && moment.time() <= span.start) latest = &moment;
  };
  const PerPipe<Row>& core = cores_[span.issue.core];
  if (span.waited_for == WaitReason::QueueFull) {
    for (const PathChain& start : core[span.issue.pipe].starts) consider(start);
    // A copy is told of only once it has ended.
    consider(core[span.issue.pipe].next_reached());
  } else if (span.awaited && span.waited_for == WaitReason::Token) {
    const Signal& by = *span.awaited;
    const auto signal = signals_.find({by.raised_at, by.core, by.pipe, by.block, by.sequence});
    if (signal != signals_.end()) consider(signal->second);
  } else if (span.pipe != Pipe::S) {
    consider(core[span.pipe].drained);
  } else {
    for (const Row& row : core) consider(row.finished());
  }
  return *latest;
}

void CriticalPath::starve(Row& row, const Stall& stall) {
  const Cycle from = std::max(stall.begin, row.finished().time());
  if (from >= stall.end) return;
  Idleness& idle = row.starved[stall.wait];
  idle = {idle.cycles + stall.end - from, idle.count + 1};
}

void CriticalPath::count_wait(const Span& span, const Wait& wait) {
  PerPipe<Row>& core = cores_[span.issue.core];
  // A pipe with work in flight is not idle, unless that work is all that keeps it from starting more.
  const Cycle from = std::max(span.reached, span.waited_for == WaitReason::Token ? core[span.pipe].drained.time() : 0);
  if (from < span.start) {
    Idleness& idle = kernels_[kernel_].idle[{span.pipe, wait}];
    idle = {idle.cycles + span.start - from, idle.count + 1};
  }
  if (span.pipe != Pipe::S) return;
  // While S waits it issues nothing, and the other pipes run dry.
  for (const Pipe pipe : kPipes) {
    const Stall stall{wait, span.reached, span.start};
    if (pipe == Pipe::S) continue;
    core[pipe].queue.empty() ? starve(core[pipe], stall) : core[pipe].queue.back().stalls_after.push_back(stall);
  }
}

void CriticalPath::on_span(const Span& span) {
  const CauseId cause = cause_of(span);
  Row& row = cores_[span.issue.core][span.pipe];
  // S starts each block when the launch has got round to it.
  PathChain start = row.next_reached().until(span.reached, span.pipe == Pipe::S ? kLaunch : cause, false);
  std::vector<Stall> stalls_after;
  if (!row.queue.empty()) {
    stalls_after = std::move(row.queue.front().stalls_after);
    row.queue.pop_front();
  }
  for (const auto& [wait, starved] : std::exchange(row.starved, {})) {
    Idleness& idle = kernels_[kernel_].idle[{span.pipe, wait}];
    idle = {idle.cycles + starved.cycles, idle.count + starved.count};
  }
  if (span.reached < span.start) {
    if (!span.stuck) start = released(span, start);
    count_wait(span, {cause, span.waited_for, start.time() > span.reached ? start.last_work() : kLaunch});
  }
  if (span.stuck) return;
  finish(span, cause, start.until(span.start, cause, false));
  for (const Stall& stall : stalls_after) starve(row, stall);
}

void CriticalPath::finish(const Span& span, CauseId cause, const PathChain& start) {
  PerPipe<Row>& core = cores_[span.issue.core];
  Row& row = core[span.pipe];
  const bool is_work = span.kind == SpanKind::Work || span.kind == SpanKind::Scalar;
  if (span.kind == SpanKind::Sync && span.sync.signals) {
    const Issue& issue = span.issue;
    const PathChain& published = row.drained.time() > start.time() ? row.drained : start;
    signals_[{span.done, issue.core, span.pipe, issue.block, issue.sequence}] =
        span.sync.kind == SyncKind::UnitFlag ? row.under_way : published.until(span.done, cause, false);
  }
  const bool may_be_trailed = span.kind == SpanKind::Work && (span.pipe == Pipe::M || span.pipe == Pipe::FIX);
  if (may_be_trailed) row.under_way = start.until(span.start + 1, cause, true);
  if (is_work && span.done > row.drained.time()) row.drained = start.until(span.done, cause, true);
  row.free = start.until(span.end, cause, is_work);
  if (span.pipe != Pipe::S) row.starts.push_back(start);
  if (span.kind != SpanKind::Issue) return;
  Row& to = core[span.issue.pipe];
  to.queue.push_back({row.free, {}});
  while (!to.starts.empty() && to.starts.front().time() <= span.end) to.starts.pop_front();
}

// A wait that has yet to end was not released before this.
void CriticalPath::on_progress(Cycle cycle) {
  signals_.erase(signals_.begin(), signals_.lower_bound({cycle, 0, Pipe::S, 0, 0}));
}

void CriticalPath::on_timeline_end(const LaunchTiming& timing) {
  PathChain last;
  for (const PerPipe<Row>& core : cores_) {
    for (const Row& row : core) {
      if (row.finished().time() > last.time()) last = row.finished();
    }
  }
  KernelTotals& kernel = kernels_[kernel_];
  ++kernel.launches;
  kernel.cycles += timing.cycles;
  for (CoreId core = 0; core < placement_.cores; ++core) kernel.core_cycles[kind_of(core)] += timing.cycles;
  const std::vector<Cycle> totals = last.until(timing.cycles, kLaunch, false).totals();
  kernel.on_path.resize(causes_.size());
  for (size_t cause = 0; cause < totals.size(); ++cause) kernel.on_path[cause] += totals[cause];
  cores_.clear();
  signals_.clear();
}

size_t CriticalPath::live_moments() const {
  size_t moments = signals_.size();
  for (const PerPipe<Row>& core : cores_) {
    for (const Row& row : core) moments += row.queue.size() + row.starts.size();
  }
  return moments;
}

PathPlace CriticalPath::place_of(CauseId id, SourceMap& sources) const {
  const Cause& cause = causes_[id];
  const std::string_view prefix = cause.kind == SpanKind::Issue ? "issue " : "";
  PathPlace place{id == kLaunch ? std::nullopt : std::optional(cause.pipe), std::string(prefix).append(cause.api),
                  stack_of(cause.site, sources)};
  if (cause.cores != CoreKinds::OfVectorLaunch) place.core_kind = TracedCore{cause.cores}.kind_name();
  return place;
}

PathReport CriticalPath::report_of(const KernelTotals& kernel, SourceMap& sources) const {
  PathReport report{.kernel = kernel.name, .launches = kernel.launches, .cycles = kernel.cycles};
  for (CauseId id = 0; id < kernel.on_path.size(); ++id) {
    if (kernel.on_path[id] == 0) continue;
    const PathPlace place = place_of(id, sources);
    auto step = std::find_if(report.steps.begin(), report.steps.end(),
                             [&](const PathStep& known) { return same_place(known.place, place); });
    if (step == report.steps.end()) step = report.steps.insert(step, {place});
    step->cycles += kernel.on_path[id];
    step->share = static_cast<double>(step->cycles) / static_cast<double>(kernel.cycles);
  }
  for (const auto& [key, idle] : kernel.idle) {
    const auto& [waiter, reason, awaited] = key.second;
    IdlePipe entry{.pipe = key.first, .reason = reason, .wait = place_of(waiter, sources)};
    if (awaited != kLaunch) entry.waits_for = place_of(awaited, sources);
    auto row = std::find_if(report.idle.begin(), report.idle.end(), [&](const IdlePipe& known) {
      return known.pipe == entry.pipe && known.reason == entry.reason && same_place(known.wait, entry.wait) &&
             same_place(known.waits_for.value_or(PathPlace{}), entry.waits_for.value_or(PathPlace{}));
    });
    if (row == report.idle.end()) row = report.idle.insert(row, entry);
    row->cycles += idle.cycles;
    row->count += idle.count;
    row->share = static_cast<double>(row->cycles) / static_cast<double>(kernel.core_cycles.at(causes_[waiter].cores));
  }
  sort_by_cycles(report.steps);
  sort_by_cycles(report.idle);
  return report;
}

std::vector<PathReport> CriticalPath::reports(SourceMap& sources) const {
  std::vector<PathReport> reports;
  reports.reserve(kernels_.size());
  for (const KernelTotals& kernel : kernels_) reports.push_back(report_of(kernel, sources));
  return reports;
}

}  // namespace ascsim::tool
