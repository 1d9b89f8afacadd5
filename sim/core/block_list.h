#pragma once

#include <fmt/core.h>

#include <string>
#include <vector>

#include "sim/events/step.h"

namespace ascsim {

// "block 3", or "blocks 0 to 5, 7", from rising numbers.
inline std::string list_blocks(const std::vector<BlockId>& blocks) {
  constexpr int kMostRanges = 8;
  std::string text = blocks.size() == 1 ? "block" : "blocks";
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
