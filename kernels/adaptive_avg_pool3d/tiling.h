#pragma once

#include "../common/pool_tiling.h"

enum AvgPoolKey : uint16_t { kAvgPoolBigKernel = 0, kAvgPoolSimt = 1000, kAvgPoolSimtWide = 1001 };

inline constexpr uint32_t kAvgPoolThreads = 1024;

struct AvgPoolTiling {
  PoolTiling pool;
  int64_t channels;  // the innermost axis: C for NDHWC, and 1 for NCDHW
};
