#pragma once

#include <cstdint>

#include "sim/events/step.h"

namespace ascsim {

// The modes of cross-core flags, by whom they join.
inline constexpr uint8_t kModeOfAll = 0;       // all cores of one kind
inline constexpr uint8_t kModeOfSiblings = 1;  // the two vector cores of an AI Core
inline constexpr uint8_t kModeOfBlock = 2;     // a cube core and all its vector cores
inline constexpr uint8_t kModeOfOnePair = 4;   // a cube core and one of them; the cube core has 16 ids for each

inline constexpr uint32_t kCrossCoreIds = 16;
inline constexpr uint64_t kMostCrossCoreCount = 15;

constexpr bool joins_kinds(const SyncStep& step) {
  return step.kind == SyncKind::CrossCore && (step.mode == kModeOfBlock || step.mode == kModeOfOnePair);
}

}  // namespace ascsim
