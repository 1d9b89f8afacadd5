// What the two samples that transpose float[1024, 1024] share.
#pragma once

#include "threads.h"

namespace accuracy {

inline constexpr uint32_t kSide = 1024;
inline constexpr uint32_t kTile = 32;
inline constexpr uint32_t kTiles = kSide / kTile * (kSide / kTile);

__simt_callee__ inline void transpose_directly(__gm__ const float* from, __gm__ float* to, uint32_t side) {
  for (uint32_t i = thread_in_grid(); i < side * side; i += threads_in_grid()) {
    const uint32_t row = i / side;
    to[(i - row * side) * side + row] = from[i];
  }
}

struct Matrices {
  int check_transposed() const {
    return to.check([](size_t i, float value) { return value == float((i % kSide * kSide + i / kSide) % kPeriod); });
  }

  DeviceArray<float> from{kSide * kSide, [](size_t i) { return float(i); }, kPeriod};
  DeviceArray<float> to{kSide * kSide};
};

}  // namespace accuracy
