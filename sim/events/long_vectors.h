// A read cannot catch up with a long vector write that it follows byte for byte, so 910b needs no barrier between the
// two (O13).
#pragma once

#include <algorithm>
#include <cstdint>

#include "sim/events/access.h"
#include "sim/events/cost.h"

namespace ascsim {

inline constexpr uint32_t kLongVectorRepeats = 16;

// Whether an instruction passes over this operand once, from its first byte to its last.
inline bool is_in_address_order(const Cost& cost, const Access& access) {
  const auto stripes = access.bytes.stripes();
  if (access.space != Space::UB || stripes.size() != 1 || stripes.front().count != 1) return false;
  if (cost.kind == CostClass::ReduceRepeat || cost.kind == CostClass::ReduceBlock ||
      cost.kind == CostClass::ReducePair) {
    return !access.writes();
  }
  constexpr int64_t kWalkUnit = 32;
  return std::any_of(cost.operands.begin(), cost.operands.end(), [&](const BlockWalk& walk) {
    return walk.blocks != 0 && walk.writes == access.writes() && walk.first * kWalkUnit == stripes.front().begin &&
           walk.block_stride == 1 && walk.repeat_stride == walk.blocks;
  });
}

inline bool is_long_write(const Cost& cost, const Access& access) {
  return cost.repeats >= kLongVectorRepeats && access.writes() && is_in_address_order(cost, access);
}

}  // namespace ascsim
