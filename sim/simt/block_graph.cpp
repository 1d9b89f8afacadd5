#include "sim/simt/block_graph.h"

#include <algorithm>
#include <optional>

namespace ascsim {
namespace {

constexpr uint32_t kUnvisited = 0;
constexpr uint32_t kRanked = UINT32_MAX;

}  // namespace

uint32_t BlockGraph::find_or_add(uintptr_t address) {
  const auto [place, is_new] = indices_.try_emplace(address, static_cast<uint32_t>(blocks_.size()));
  if (is_new) blocks_.push_back({weigh_(address)});
  return place->second;
}

void BlockGraph::learn(const LaneTrace& path) {
  std::optional<uint32_t> previous;
  for (const LaneTrace::Entry& entry : path.entries()) {
    if (!entry.is_block()) continue;
    const uint32_t index = index_of(entry.what);
    if (previous) {
      std::vector<uint32_t>& successors = blocks_[*previous].successors;
      if (std::find(successors.begin(), successors.end(), index) == successors.end()) {
        successors.push_back(index);
        is_ranked_ = false;
      }
    }
    previous = index;
  }
}

void BlockGraph::rank_all() {
  for (Block& block : blocks_) block.visit = kUnvisited;
  visits_ = 0;
  next_rank_ = static_cast<uint32_t>(blocks_.size());
  for (uint32_t index = 0; index < blocks_.size(); ++index) {
    if (blocks_[index].visit == kUnvisited) visit(index);
  }
  is_ranked_ = true;
}

// Bourdoncle's weak topological order, handed out from the last rank down. Returns the earliest visit it can reach.
uint32_t BlockGraph::visit(uint32_t index) {
  Block& block = blocks_[index];
  open_.push_back(index);
  const uint32_t own = block.visit = ++visits_;
  uint32_t earliest = kRanked;
  for (const uint32_t next : block.successors) {
    earliest = std::min(earliest, blocks_[next].visit == kUnvisited ? visit(next) : blocks_[next].visit);
  }
  if (earliest < own) return earliest;

  // Any blocks still open form a loop that this one heads. They are ranked again without it.
  block.visit = kRanked;
  for (; open_.back() != index; open_.pop_back()) blocks_[open_.back()].visit = kUnvisited;
  open_.pop_back();
  for (const uint32_t next : block.successors) {
    if (blocks_[next].visit == kUnvisited) visit(next);
  }
  block.rank = --next_rank_;
  return kRanked;
}

}  // namespace ascsim
