#include "sim/timing/ub_banks.h"

#include <algorithm>
#include <numeric>

namespace ascsim::timing {
namespace {

constexpr uint32_t kGroups = 16;
constexpr uint32_t kBanksPerGroup = 4;  // one more than there are, so that any address has one
constexpr uint32_t kBlocksPerBankRow = (64 << 10) / 32;

// The blocks that a repeat wants of each bank.
using BankCounts = std::array<std::array<uint8_t, kBanksPerGroup>, kGroups>;

BankCounts count_blocks(const BlockWalks& operands, uint32_t repeat, bool writes) {
  BankCounts counts{};
  for (const BlockWalk& walk : operands) {
    // What a stride of 0 would read again is kept.
    if (walk.writes != writes || (!writes && walk.repeat_stride == 0)) continue;
    const uint32_t blocks = walk.block_stride == 0 ? std::min<uint32_t>(walk.blocks, 1) : walk.blocks;
    for (uint32_t block = 0; block < blocks; ++block) {
      const uint32_t group = (walk.first + repeat * walk.repeat_stride + block * walk.block_stride) % kGroups;
      ++counts[group][walk.first / kBlocksPerBankRow % kBanksPerGroup];
    }
  }
  return counts;
}

int cycles_to_serve(const BankCounts& reads, const BankCounts& writes) {
  int most = 1;
  for (uint32_t group = 0; group < kGroups; ++group) {
    most = std::max({most, std::reduce(reads[group].begin(), reads[group].end(), 0),
                     std::reduce(writes[group].begin(), writes[group].end(), 0)});
    for (uint32_t bank = 0; bank < kBanksPerGroup; ++bank) {
      most = std::max(most, reads[group][bank] + writes[group][bank]);
    }
  }
  return most;
}

// The groups repeat after 16 repeats. The chip puts all writes off by one repeat where that helps.
double mean_cycles(const BlockWalks& operands) {
  int at_once = 0;
  int put_off = 0;
  for (uint32_t repeat = 0; repeat < kGroups; ++repeat) {
    const BankCounts writes = count_blocks(operands, repeat, true);
    at_once += cycles_to_serve(count_blocks(operands, repeat, false), writes);
    put_off += cycles_to_serve(count_blocks(operands, repeat + 1, false), writes);
  }
  return static_cast<double>(std::min(at_once, put_off)) / kGroups;
}

uint64_t shape_of(const BlockWalk& walk) {
  const auto stride = [](uint64_t blocks) { return blocks == 0 ? kGroups : blocks % kGroups; };
  const uint64_t start = walk.first / kBlocksPerBankRow * kGroups + walk.first % kGroups;
  return start << 24 | stride(walk.block_stride) << 16 | stride(walk.repeat_stride) << 8 | uint64_t{walk.blocks} << 1 |
         (walk.writes ? 1 : 0);
}

}  // namespace

double GroupedBanks::cycles_per_repeat(const BlockWalks& operands) {
  if (operands[0].blocks == 0) return 1;
  Shape shape{};
  uint64_t hash = 0;
  for (size_t i = 0; i < operands.size(); ++i) {
    shape[i] = shape_of(operands[i]);
    hash = (hash ^ shape[i]) * 0x9E3779B97F4A7C15U;
  }
  Known& known = known_[hash >> 56];
  if (known.shape != shape) known = {shape, mean_cycles(operands)};
  return known.cycles;
}

uint32_t InterleavedBanks::stalls_per_repeat(const BlockWalks& operands) {
  uint32_t stalls = 0;
  for (const BlockWalk& walk : operands) {
    if (walk.block_stride <= 1 || walk.blocks == 0) continue;
    const uint32_t ways = walk.writes ? 8 : 16;
    const uint32_t reached = ways / std::gcd(ways, uint32_t{walk.block_stride});
    stalls += (walk.blocks - 1) / reached;
  }
  return stalls;
}

uint32_t InterleavedBanks::stalls(std::span<const ByteRange> runs, bool loads) {
  constexpr int64_t kWordBytes = 8;
  if (runs.size() < 2) return 0;
  const bool reads_blocks = loads && runs.front().size() >= 32;
  const size_t ways = reads_blocks ? 64 : 32;
  std::array<uint8_t, 64> words{};
  uint8_t most = 1;
  ++accesses_;
  for (const ByteRange run : runs) {
    const auto end = static_cast<size_t>((run.end + kWordBytes - 1) / kWordBytes);
    if (end > last_access_.size()) last_access_.resize(end);
    for (auto word = static_cast<size_t>(run.begin / kWordBytes); word < end; ++word) {
      if (last_access_[word] == accesses_) continue;
      last_access_[word] = accesses_;
      most = std::max(most, ++words[word & (ways - 1)]);
    }
  }
  return most - 1U;
}

}  // namespace ascsim::timing
