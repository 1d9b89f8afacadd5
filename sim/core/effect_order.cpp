#include "sim/core/effect_order.h"

#include <algorithm>
#include <numeric>

namespace ascsim {

EffectOrder::EffectOrder(RunEffect run_effect, Schedule schedule, BlockId block, const PerPipe<bool>& ordered_pipes)
    : run_effect_(std::move(run_effect)),
      random_(schedule.kind == Schedule::Kind::Random),
      dice_(schedule.seed * 65537 + block),
      ordered_pipes_(ordered_pipes) {}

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
  const NodeId id = make_node(gate_[pipe]);
  nodes_.back().instruction = std::move(instruction);
  nodes_.back().issue = issue;
  work_[pipe] = ordered_pipes_[pipe] ? id : join(work_[pipe], id);
  if (ordered_pipes_[pipe]) gate_[pipe] = id;
  if (random_ && dice_() % 4 == 0) finish(id - dice_() % std::min<size_t>(id - first_ + 1, 16));
}

void EffectOrder::add_store(Space space, std::byte* at, size_t bytes) {
  NodeId& stores = space == Space::GM ? gm_stores_ : ub_stores_;
  stores = make_node(stores);
  auto* first = reinterpret_cast<char*>(at);
  hidden_.push_back({stores, first, {first, bytes}});
}

void EffectOrder::add(const SyncOp& op) {
  const SyncStep& step = op.step;
  const Pipe pipe = step.issue.pipe;
  if (step.kind == SyncKind::BarrierAll) return finish_all();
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

// Of the effects that one must follow, the newest goes first: that turns unordered pairs round.
void EffectOrder::finish(NodeId id) {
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

void EffectOrder::finish_all() {
  std::vector<NodeId> order(nodes_.size());
  std::iota(order.rbegin(), order.rend(), first_);
  for (size_t i = 1; random_ && i < order.size(); ++i) std::swap(order[i], order[dice_() % (i + 1)]);
  for (const NodeId id : order) finish(id);
  first_ += nodes_.size();
  nodes_.clear();
  hidden_.clear();
}

}  // namespace ascsim
