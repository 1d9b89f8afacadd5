#include "hazard/auto_sync.h"

#include <algorithm>

namespace ascsim::hazard {
namespace {

// Of an access that has not happened yet.
Record forecast(const Issue& issue, const ScalarAccess& access) {
  return {.issue = issue, .access = access, .effect = effect_of(access.kind, true)};
}

bool needs_sync(const Record& past, const Record& current) {
  return conflict(past.access.kind, current.access.kind) && auto_sync_covers(past, current) &&
         is_checked_pair(past, current);
}

}  // namespace

void AutoSync::begin_block(CoreId core) {
  for (auto& instructions : held_[core]) instructions.clear();
}

void AutoSync::on_held_work_run(const Issue& issue) {
  auto& instructions = held_[issue.core][issue.pipe];
  while (!instructions.empty() && instructions.front().issue.sequence <= issue.sequence) instructions.pop_front();
}

void AutoSync::before_work(const Issue& issue, std::span<const Access> accesses, std::vector<SyncEdge>& edges) {
  const Clock clock = ordering_.clock_if_issued(issue);
  for (const bool writes : {false, true}) {
    for (const Access& access : accesses) {
      if (access.writes() != writes) continue;
      const Record current = forecast(issue_of(issue, access), with_bytes(access, access.bytes.hull()));
      access.bytes.for_each([&](ByteRange run) { check_history(current, clock, run, edges); });
    }
  }
  reporter_.end_step();
  if (ordering_.is_blocked(issue.core, issue.pipe)) {
    held_[issue.core][issue.pipe].push_back({issue, {accesses.begin(), accesses.end()}});
  }
}

void AutoSync::before_scalar(const Issue& issue, const ScalarAccess& access, std::vector<SyncEdge>& edges) {
  const Record current = forecast(issue, access);
  check_history(current, ordering_.clock(issue), access.bytes, edges);
  for (const auto& instructions : held_[issue.core]) {
    for (const HeldInstruction& held : instructions) check_held(current, held, edges);
  }
  reporter_.end_step();
}

void AutoSync::check_history(const Record& current, const Clock& clock, ByteRange bytes, std::vector<SyncEdge>& edges) {
  // The machine asks before it checks bounds.
  const ScalarAccess access = with_bytes(current.access, history_.clip(current.access, bytes));
  history_.for_each_record(current.issue.core, access, [&](const Record& past, ByteRange run) {
    if (!needs_sync(past, current)) return;
    const Order order = order_of(past, current.issue, clock);
    if (order != Order::Full) fix(past, current, order, run, edges);
  });
}

void AutoSync::check_held(const Record& current, const HeldInstruction& held, std::vector<SyncEdge>& edges) {
  const ScalarAccess& scalar = current.access;
  for (const Access& access : held.accesses) {
    if (access.space != scalar.space || (access.space == Space::GM && access.buffer != scalar.buffer)) continue;
    const Record past = forecast(held.issue, with_bytes(access, access.bytes.hull()));
    if (!past.access.bytes.overlaps(scalar.bytes) || !needs_sync(past, current)) continue;
    const Footprint shared = access.bytes.clipped_to(scalar.bytes);
    if (!shared.empty()) fix(past, current, Order::None, shared.hull(), edges);
  }
}

void AutoSync::fix(const Record& past, const Record& current, Order order, ByteRange bytes,
                   std::vector<SyncEdge>& edges) {
  const SyncEdge edge{past.issue.pipe, current.issue.pipe};
  if (std::find(edges.begin(), edges.end(), edge) == edges.end()) edges.push_back(edge);
  // The wait that blocks the pipe may yet order the two, so this is not known to be a hazard.
  if (ordering_.is_blocked(current.issue.core, current.issue.pipe)) return;
  reporter_.add({past, current, bytes, leniency_under_auto_sync(past, current, order)});
}

}  // namespace ascsim::hazard
