#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <unordered_map>
#include <vector>

#include "sim/core/lane_trace.h"

namespace ascsim {

// The basic blocks that threads have run, and the jumps between them.
class BlockGraph {
 public:
  using Weigher = std::function<WorkCounts(uintptr_t)>;

  explicit BlockGraph(Weigher weigh) : weigh_(std::move(weigh)) {}

  const WorkCounts& work(uintptr_t address) { return blocks_[index_of(address)].work; }

  void learn(const LaneTrace& path);
  // Blocks rank after all that lead to them, and a loop's blocks before whatever follows the loop. So where a warp
  // has diverged, running the lanes of lowest rank first brings it together again as early as can be.
  uint32_t rank(uintptr_t address) {
    if (!is_ranked_) rank_all();
    return blocks_[index_of(address)].rank;
  }

 private:
  struct Block {
    WorkCounts work{};
    std::vector<uint32_t> successors{};
    uint32_t rank = 0;
    uint32_t visit = 0;  // while ranking
  };
  struct Recent {
    uintptr_t address = 0;
    uint32_t index = 0;
  };

  uint32_t index_of(uintptr_t address) {
    Recent& recent = recent_[address / 4 % recent_.size()];
    if (recent.address != address) recent = {address, find_or_add(address)};
    return recent.index;
  }
  uint32_t find_or_add(uintptr_t address);
  void rank_all();
  uint32_t visit(uint32_t index);

  Weigher weigh_;
  std::vector<Block> blocks_;
  std::unordered_map<uintptr_t, uint32_t> indices_;
  std::array<Recent, 1024> recent_{};

  bool is_ranked_ = false;
  uint32_t visits_ = 0;
  uint32_t next_rank_ = 0;
  std::vector<uint32_t> open_;
};

}  // namespace ascsim
