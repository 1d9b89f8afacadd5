#include "report/finding_times.h"

namespace ascsim::tool {

// A run of scalar accesses is timed as a whole, so each gets an even share.
CycleSpan FindingTimes::Steps::cycles_of(uint64_t sequence) const {
  const uint64_t count = last_sequence - first_sequence + 1;
  const auto cycle_at = [&](uint64_t step) { return cycles.begin + (cycles.end - cycles.begin) * step / count; };
  return {cycle_at(sequence - first_sequence), cycle_at(sequence - first_sequence + 1)};
}

std::optional<CycleSpan> FindingTimes::cycles_of(uint32_t launch, const Issue& issue) const {
  const auto entry = watched_.find({launch, issue.core, issue.pipe, issue.block, issue.sequence});
  return entry == watched_.end() ? std::nullopt : entry->second;
}

void FindingTimes::forget() {
  launches_ = 0;
  placements_.clear();
  watched_.clear();
}

void FindingTimes::on_finding(const hazard::Finding& finding) {
  watch(finding.launch, finding.first.issue);
  if (finding.second) watch(finding.launch, finding.second->issue);
}

// The timeline lags the checker, so an access's span may be past or still to come.
void FindingTimes::watch(uint32_t launch, const Issue& issue) {
  std::optional<CycleSpan>& cycles = watched_[{launch, issue.core, issue.pipe, issue.block, issue.sequence}];
  if (launch + 1 != launches_ || issue.core >= recent_.size()) return;
  for (const Steps& steps : recent_[issue.core][issue.pipe]) {
    if (steps.block == issue.block && steps.first_sequence <= issue.sequence && issue.sequence <= steps.last_sequence) {
      cycles = steps.cycles_of(issue.sequence);
    }
  }
}

void FindingTimes::on_timeline_begin(const LaunchInfo& launch, double /*clock_hz*/) {
  ++launches_;
  placements_.push_back(launch.placement());
  recent_.resize(launch.cores);
  for (auto& core : recent_) {
    for (auto& pipe : core) {
      pipe.clear();
      pipe.set_capacity(kRecentSpans);
    }
  }
}

void FindingTimes::on_span(const Span& span) {
  if (span.kind == SpanKind::Issue || span.kind == SpanKind::BlockEnd || span.stuck) return;
  const Issue& issue = span.issue;
  const Steps steps{issue.block, issue.sequence, std::max(issue.sequence, span.last_sequence), {span.start, span.done}};
  recent_[issue.core][span.pipe].push_back(steps);
  if (watched_.empty()) return;

  const auto key = [&](uint64_t sequence) {
    return StepKey{launches_ - 1, issue.core, span.pipe, issue.block, sequence};
  };
  for (auto entry = watched_.lower_bound(key(steps.first_sequence));
       entry != watched_.end() && entry->first <= key(steps.last_sequence); ++entry) {
    entry->second = steps.cycles_of(std::get<uint64_t>(entry->first));
  }
}

}  // namespace ascsim::tool
