#pragma once

#include <array>
#include <functional>
#include <span>

#include "ascsim/abi/simt.h"
#include "sim/simt/block_graph.h"

namespace ascsim {

using WarpLanes = std::array<LaneTrace, abi::kWarpSize>;

// Threads run one after another. This lays their paths side by side, and finds the steps that their warp would take.
class WarpFolder {
 public:
  WarpFolder(BlockGraph::Weigher weigh, std::function<bool(SiteId)> is_result_used)
      : graph_(std::move(weigh)), is_result_used_(std::move(is_result_used)) {}

  // Appends to the steps, lines and work of `trace`.
  WarpTrace::Warp fold(const WarpLanes& lanes, WarpTrace& trace);

 private:
  struct Cursor {
    const LaneTrace::Entry* at;
    const LaneTrace::Entry* end;
  };
  using Addresses = std::span<const uint64_t>;

  void run_together(std::span<const Cursor> cursors);
  void run_diverged(std::span<Cursor> cursors);
  LaneTrace::Entry earliest(std::span<const Cursor> cursors);
  void add_block(uintptr_t address);
  void add_angles(std::span<const uint64_t> are_large);
  void add_unlisted_blocks(const LaneTrace& lane);
  void end_arithmetic();
  void add_instruction(uint64_t what, Addresses addresses);
  bool is_independent_load(Addresses addresses) const;
  void add_lines(WarpStep& step, Addresses addresses, uint64_t offset);

  BlockGraph graph_;
  std::function<bool(SiteId)> is_result_used_;

  WarpTrace* trace_ = nullptr;
  WorkCounts arithmetic_{};  // since the last step
  bool has_arithmetic_ = false;
  std::vector<uint64_t> last_load_;  // its addresses, while nothing else has followed it
};

}  // namespace ascsim
