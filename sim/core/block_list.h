#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <vector>

#include "sim/events/cores.h"

namespace ascsim {

// "block 3", "blocks 0 to 5, 7" or "AIV 0 to 3 and AIC 1", from rising numbers.
inline std::string list_blocks(const Placement& placement, const std::vector<BlockId>& all) {
  const auto first_cube =
      std::find_if(all.begin(), all.end(), [&](BlockId block) { return placement.is_cube_block(block); });
  if (first_cube != all.begin() && first_cube != all.end()) {
    return list_blocks(placement, {all.begin(), first_cube}) + " and " +
           list_blocks(placement, {first_cube, all.end()});
  }
  std::vector<BlockId> blocks = all;
  for (BlockId& block : blocks) block = placement.index_of_block(block);
  constexpr int kMostRanges = 8;
  std::string text = blocks.size() == 1 ? "block" : "blocks";
  if (placement.mix.cube != 0) text = first_cube == all.end() ? "AIV" : "AIC";
  int ranges = 0;
  for (size_t first = 0, last = 0; first < blocks.size(); first = ++last) {
    if (++ranges > kMostRanges) return text + " and more";
    while (last + 1 < blocks.size() && blocks[last + 1] == blocks[last] + 1) ++last;
    text += fmt::format("{} {}", first == 0 ? "" : ",", blocks[first]);
    if (last > first) text += fmt::format(" to {}", blocks[last]);
  }
  return text;
}

}  // namespace ascsim
