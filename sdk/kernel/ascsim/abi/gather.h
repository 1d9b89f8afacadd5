// Moves whose addresses come from a tensor.
#pragma once

#include "ascsim/abi/lanes.h"

namespace ascsim::abi {

// `lanes_operand` is walked lane by lane; each lane's partner lies at a byte offset from `table` + `base`.
struct IndexedMove {
  VectorOperand lanes_operand;
  LocalRef table;
  uint32_t base;
  LocalRef offsets;
  LaneSpec lanes;
};

struct MaskedGather {
  LocalRef dst;
  VectorOperand src;
  const LocalRef* pattern;  // null for `built_in_pattern`
  uint32_t pattern_repeat_stride;
  uint8_t built_in_pattern;
  bool counted;  // a repeat is `count` lanes instead of 256 bytes
  uint32_t count;
  uint32_t repeats;
};

void gather(const IndexedMove& move);
void scatter(const IndexedMove& move);
void gather_blocks(const VectorOperand& dst, LocalRef src, LocalRef offsets, int32_t repeats);
// Returns how many lanes it kept.
uint64_t gather_masked(const MaskedGather& gather);

}  // namespace ascsim::abi
