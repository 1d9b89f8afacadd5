#include "sim/core/effect_order.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "sim/core/schedules/reverser.h"
#include "sim/events/long_vectors.h"

namespace ascsim {
namespace {

// For how many of its core's turns, and behind how many steps, a reversed effect waits for the one that is to pass it.
constexpr int kMostTurnsWaited = 512;
constexpr size_t kMostNodesWaiting = size_t{1} << 18;

}  // namespace

EffectOrder::EffectOrder(RunEffect run_effect, Schedule schedule, BlockId block, const PerPipe<bool>& ordered_pipes,
                         Reverser* reverser)
    : run_effect_(std::move(run_effect)),
      random_(schedule.kind == Schedule::Kind::Random),
      dice_(schedule.seed * 65537 + block),
      ordered_pipes_(ordered_pipes),
      reverser_(reverser),
      reverses_pipes_(reverser != nullptr && reverser->puts_off_effects()),
      newest_first_(reverser == nullptr ||
                    (reverser->reverses(Reversal::Scope::Pipes) && reverser->reversal().sweeping)) {}

EffectOrder::NodeId EffectOrder::make_node(NodeId after, NodeId and_after) {
  Node& node = nodes_.emplace_back();
  for (const NodeId earlier : {std::min(after, and_after), std::max(after, and_after)}) {
    if (!is_done(earlier)) node.follows.push_back(earlier);
  }
  return first_ + nodes_.size() - 1;
}

EffectOrder::NodeId EffectOrder::join(NodeId a, NodeId b) {
  if (is_done(a) || a == b) return b;
  return is_done(b) ? a : make_node(a, b);
}

void EffectOrder::add(std::unique_ptr<Instruction> instruction, const Issue& issue) {
  const Pipe pipe = issue.pipe;
  const SiteId site = instruction->opened_at != kNoSite ? instruction->opened_at : issue.site;
  const bool ends_overlap = instruction->overlap == PipeOverlap::None;
  const NodeId id = make_node(gate_[pipe], join(kept_before(site), long_writes_read_by(*instruction)));
  std::erase_if(long_writes_, [this](const LongWrite& write) { return is_done(write.node); });
  for (const Access& access : instruction->accesses) {
    if (ordered_pipes_[pipe] || !is_long_write(instruction->cost, access)) continue;
    long_writes_.push_back({access.bytes.hull(), id});
  }
  nodes_.back().instruction = std::move(instruction);
  nodes_.back().issue = issue;
  if (reverser_ != nullptr) place(id, site);
  work_[pipe] = ordered_pipes_[pipe] ? id : join(work_[pipe], id);
  if (ordered_pipes_[pipe] || ends_overlap) gate_[pipe] = work_[pipe];
  if (random_ && dice_() % 4 == 0) finish(id - dice_() % std::min<size_t>(id - first_ + 1, 16));
}

EffectOrder::NodeId EffectOrder::long_writes_read_by(const Instruction& instruction) {
  NodeId read = 0;
  for (const Access& access : instruction.accesses) {
    if (access.writes() || !is_in_address_order(instruction.cost, access)) continue;
    for (const LongWrite& write : long_writes_) {
      if (write.bytes == access.bytes.hull()) read = join(read, write.node);
    }
  }
  return read;
}

void EffectOrder::add_scalar(SiteId site, AccessKind kind, Place at, size_t bytes) {
  finish(kept_before(site));
  if (reverses_pipes_ && reverser_->is_early(site) && !is_done(last_late_)) reverser_->count_reversed();
  if (kind != AccessKind::Write) return;
  NodeId& stores = at.space == Space::GM ? gm_stores_ : ub_stores_;
  // A store cannot be hidden from other cores.
  const bool is_late = reverses_pipes_ && reverser_->reverses(Reversal::Scope::Pipes) && reverser_->is_late(site);
  if (reverser_ != nullptr && !is_late && is_done(stores)) return;
  stores = make_node(stores);
  nodes_.back().late = is_late;
  if (is_late) last_late_ = stores;
  if (reverser_ != nullptr) waiting_at_[site] = stores;
  auto* first = reinterpret_cast<char*>(at.data());
  hidden_.push_back({stores, first, {first, bytes}});
}

EffectOrder::NodeId EffectOrder::kept_before(SiteId site) {
  NodeId kept = 0;
  if (!reverses_pipes_) return kept;
  for (const SiteId earlier : reverser_->kept_before(site)) kept = join(kept, waiting_at_[earlier]);
  return kept;
}

bool EffectOrder::is_ready(const Node& node) const {
  return std::all_of(node.follows.begin(), node.follows.end(), [this](NodeId earlier) { return is_done(earlier); });
}

// Runs a new effect now, or leaves it to wait.
void EffectOrder::place(NodeId id, SiteId site) {
  const bool is_late = reverses_pipes_ && reverser_->is_late(site);
  const bool overtakes = reverses_pipes_ && reverser_->is_early(site) && !is_done(last_late_);
  if (overtakes && !(is_late && newest_first_)) {
    finish(id);
    if (!is_done(last_late_)) reverser_->count_reversed();
  } else if (is_late) {
    if (overtakes && is_ready(nodes_[id - first_])) reverser_->count_reversed();
    nodes_[id - first_].late = true;
    last_late_ = id;
  } else if (is_ready(nodes_[id - first_])) {
    run(nodes_[id - first_]);
  }
  if (!is_done(id)) waiting_at_[site] = join(waiting_at_[site], id);
}

void EffectOrder::add(const SyncOp& op) {
  const SyncStep& step = op.step;
  const Pipe pipe = step.issue.pipe;
  if (step.kind == SyncKind::BarrierAll) return finish_all();
  if (step.kind == SyncKind::Barrier && pipe == Pipe::V) long_writes_.clear();
  if (step.kind == SyncKind::Barrier) gate_[pipe] = join(gate_[pipe], work_[pipe]);
  if (step.kind == SyncKind::ResultWait) finish_pipe(Pipe::V);
  if (step.covers_ub) finish(ub_stores_);
  if (step.covers_gm) finish(gm_stores_);

  NodeId awaited = 0;
  for (const Token& token : op.waits) awaited = join(awaited, token->follows);
  if (pipe == Pipe::S && step.waits_hold_pipe) {
    finish(awaited);
  } else if (step.waits_hold_pipe) {
    gate_[pipe] = join(gate_[pipe], awaited);
  }
  if (!op.signals) return;
  const NodeId own = pipe == Pipe::S ? join(ub_stores_, gm_stores_) : join(work_[pipe], gate_[pipe]);
  const NodeId published = join(own, awaited);
  if (step.kind == SyncKind::CrossCore) {
    finish(published);
  } else {
    op.signals->follows = published;
  }
}

void EffectOrder::finish(NodeId id) {
  if (is_done(id)) return;
  newest_first_ ? finish_newest_first(id) : finish_oldest_first(id);
}

void EffectOrder::finish_oldest_first(NodeId id) {
  std::set<NodeId> due{id};
  // Nodes follow only older ones, so this meets each of them after all that led to it.
  for (auto next = due.rbegin(); next != due.rend(); ++next) {
    for (const NodeId earlier : nodes_[*next - first_].follows) {
      if (!is_done(earlier)) due.insert(earlier);
    }
  }
  bool ran_late = false;
  for (const NodeId each : due) {
    ran_late = ran_late || nodes_[each - first_].late;
    run(nodes_[each - first_]);
  }
  if (ran_late) finish_unhindered();
}

// What waited only for a late effect that has now run waits no longer.
void EffectOrder::finish_unhindered() {
  while (is_done(oldest_waiting_) && oldest_waiting_ < first_ + nodes_.size() - 1) ++oldest_waiting_;
  for (NodeId id = oldest_waiting_; id < first_ + nodes_.size(); ++id) {
    if (!is_done(id) && !nodes_[id - first_].late && is_ready(nodes_[id - first_])) run(nodes_[id - first_]);
  }
}

// Of the effects that one must follow, the newest goes first: that reverses unordered pairs.
void EffectOrder::finish_newest_first(NodeId id) {
  boost::container::small_vector<NodeId, 32> path{id};
  while (!path.empty()) {
    if (is_done(path.back())) {
      path.pop_back();
      continue;
    }
    Node& node = nodes_[path.back() - first_];
    if (node.follows.empty()) {
      run(node);
      continue;
    }
    if (random_ && dice_() % 2 == 0) std::swap(node.follows.front(), node.follows.back());
    path.push_back(node.follows.back());
    node.follows.pop_back();
  }
}

void EffectOrder::run(Node& node) {
  node.done = true;
  if (!node.instruction) return;
  std::erase_if(hidden_, [&](const HiddenStore& store) { return is_done(store.node); });
  std::for_each(hidden_.rbegin(), hidden_.rend(), [](HiddenStore& store) { store.swap(); });
  run_effect_(*node.instruction, node.issue);
  for (HiddenStore& store : hidden_) store.swap();
  node.instruction.reset();
}

void EffectOrder::end_turn() {
  const bool keeps_waiting = reverses_pipes_ && ++turns_waited_ < kMostTurnsWaited && nodes_.size() < kMostNodesWaiting;
  if (!keeps_waiting || is_done(last_late_)) finish_all();
}

void EffectOrder::finish_all() {
  std::vector<NodeId> order(nodes_.size());
  std::iota(order.rbegin(), order.rend(), first_);
  if (!newest_first_) std::reverse(order.begin(), order.end());
  for (size_t i = 1; random_ && i < order.size(); ++i) std::swap(order[i], order[dice_() % (i + 1)]);
  for (const NodeId id : order) finish_newest_first(id);
  turns_waited_ = 0;
  first_ += nodes_.size();
  nodes_.clear();
  hidden_.clear();
}

}  // namespace ascsim
