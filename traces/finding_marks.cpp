#include "traces/finding_marks.h"

#include <utility>

#include "base/text.h"

namespace ascsim::tool {
namespace {

bool falls_in(const Span& span, const Issue& step) {
  if (span.issue.core != step.core || span.kind == SpanKind::Issue) return false;
  if (span.kind == SpanKind::BlockEnd) return span.issue.block >= step.block;
  return span.pipe == step.pipe &&
         std::pair(span.issue.block, span.last_sequence) >= std::pair(step.block, step.sequence);
}

// A run of scalar accesses is timed as a whole, so each gets an even share.
Cycle cycle_of(const Issue& step, const Span& span) {
  if (span.issue.block != step.block || step.sequence <= span.issue.sequence || step.sequence > span.last_sequence) {
    return span.start;
  }
  const uint64_t steps = span.last_sequence - span.issue.sequence + 1;
  return span.start + (span.end - span.start) * (step.sequence - span.issue.sequence) / steps;
}

}  // namespace

void FindingMarks::add(const hazard::Finding& finding) {
  pending_.push_back({.issue = finding.second.value_or(finding.first).issue,
                      .code = std::string(hazard::name_of(finding.code)),
                      .message = printable(finding.message)});
}

std::vector<FindingMark> FindingMarks::take(const Span& span) {
  std::vector<FindingMark> taken;
  for (auto mark = pending_.begin(); mark != pending_.end();) {
    if (!falls_in(span, mark->issue)) {
      ++mark;
      continue;
    }
    mark->cycle = cycle_of(mark->issue, span);
    taken.push_back(std::move(*mark));
    mark = pending_.erase(mark);
  }
  return taken;
}

std::vector<FindingMark> FindingMarks::take_rest(Cycle cycle) {
  for (FindingMark& mark : pending_) mark.cycle = cycle;
  return std::exchange(pending_, {});
}

}  // namespace ascsim::tool
