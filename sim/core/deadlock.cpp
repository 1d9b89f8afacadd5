#include "sim/core/deadlock.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "sim/core/block_list.h"
#include "sim/core/core.h"

namespace ascsim {
namespace {

// Whether it waits for a signal that no pipe has even been given. Other stuck waits only queue behind such a one.
bool is_unserved(const SyncOp* op) {
  return std::any_of(op->waits.begin(), op->waits.end(),
                     [](const Token& token) { return token->unissued_signals > 0; });
}

std::string awaited_by(const SyncStep& step) {
  switch (step.kind) {
    case SyncKind::Flag: return fmt::format("flag {}_{} {}", name_of(step.from), name_of(step.to), step.id);
    case SyncKind::Mutex: return fmt::format("mutex {}", step.id);
    case SyncKind::CrossCore: return "other cores";
    case SyncKind::UnitFlag: return fmt::format("a unit flag from {}", name_of(step.from));
    case SyncKind::ResultWait: return "pipe V";
    default: return "the other pipes";
  }
}

// One stuck pipe, or a polling core.
struct Stuck {
  Core* core;
  const SyncOp* wait;

  Issue issue() const { return wait != nullptr ? wait->step.issue : core->position().issue; }
  bool is_cause() const { return wait == nullptr || is_unserved(wait); }
  bool needs_other_cores() const { return wait == nullptr || wait->step.kind == SyncKind::CrossCore; }

  std::string describe() const {
    if (wait == nullptr) return fmt::format("pipe {} polls a word of GM that no core changes", name_of(issue().pipe));
    return fmt::format("pipe {} waits for ever in {} for {}", name_of(issue().pipe), issue().api,
                       awaited_by(wait->step));
  }
};

std::vector<Stuck> stuck_pipes(const std::vector<Core*>& cores) {
  std::vector<Stuck> stuck;
  for (Core* core : cores) {
    std::vector<const SyncOp*> waits = core->stuck_waits();
    std::sort(waits.begin(), waits.end(),
              [](const SyncOp* a, const SyncOp* b) { return a->step.issue.sequence < b->step.issue.sequence; });
    if (waits.empty() && !core->is_idle()) waits.push_back(nullptr);
    for (const SyncOp* wait : waits) stuck.push_back({core, wait});
  }
  return stuck;
}

// A wait within one core is the likelier cause, since other cores may merely be waiting for that one.
const Stuck& cause_among(const std::vector<Stuck>& stuck) {
  const auto rank = [](const Stuck& pipe) { return !pipe.is_cause() ? 2 : pipe.needs_other_cores() ? 1 : 0; };
  return *std::min_element(stuck.begin(), stuck.end(),
                           [&](const Stuck& a, const Stuck& b) { return rank(a) < rank(b); });
}

}  // namespace

void report_deadlock(const std::vector<Core*>& cores) {
  const std::vector<Stuck> stuck = stuck_pipes(cores);
  if (stuck.empty()) return;
  const Stuck& cause = cause_among(stuck);
  Pass& pass = cause.core->pass();
  // A block that a fault ended never arrives, and that fault has been reported.
  if (pass.lost_a_block && cause.needs_other_cores()) return;

  Fault fault{Code::Deadlock, Severity::Error, cause.describe(), {cause.issue(), std::nullopt, "waits here"}};
  if (cause.wait != nullptr) {
    cause.core->states().explain_stuck(cause.wait->step, fault);
    pass.shared_states.explain_stuck(cause.wait->step, fault);
  }
  std::map<std::pair<SiteId, std::string>, std::vector<BlockId>> blocks_by_wait;
  for (const Stuck& pipe : stuck) blocks_by_wait[{pipe.issue().site, pipe.describe()}].push_back(pipe.core->block());
  for (const auto& [wait, blocks] : blocks_by_wait) {
    fault.notes.push_back({fmt::format("on {}, {}", list_blocks(pass.placement, blocks), wait.second), wait.first});
  }
  pass.report(fault);
}

}  // namespace ascsim
