// What it costs when accesses to UB meet in a bank or a group of banks.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "sim/events/cost.h"
#include "sim/events/footprint.h"

namespace ascsim::timing {

using BlockWalks = std::array<BlockWalk, 4>;

// The 910b's UB: 16 groups, which neighbouring blocks take in turn, of a bank for each 64 KiB. All operands of a repeat
// move in one cycle, in which a group can be read once and written once, but not in the same bank.
class GroupedBanks {
 public:
  // Cycles for each repeat, as a mean; 1 where nothing conflicts.
  double cycles_per_repeat(const BlockWalks& operands);

 private:
  // Many walks meet the same banks. Their `first` is brought down to the start of its bank, and strides modulo 16.
  using Shape = std::array<uint64_t, 4>;
  struct Known {
    Shape shape{};
    double cycles = 1;
  };

  std::array<Known, 256> known_{};
};

// The 950's UB: 16 banks in 8 groups, both taken in turn by neighbouring blocks. Each operand is a load or store of its
// own. A bank can be read once a cycle, and a group written once.
class InterleavedBanks {
 public:
  // What the block strides of a tensor instruction add to each repeat.
  static uint32_t stalls_per_repeat(const BlockWalks& operands);
  // What conflicts add to a block-strided access, gather or scatter. Single elements meet in 8-byte parts of a group.
  uint32_t stalls(std::span<const ByteRange> runs, bool loads);

 private:
  uint32_t accesses_ = 0;
  std::vector<uint32_t> last_access_;  // to each word of 8 bytes
};

}  // namespace ascsim::timing
