// The tiling data of both adaptive pools.
#pragma once

#include <cstdint>

// The big kernel stores this many results at a time.
inline constexpr int64_t kPoolBatch = 1024;

// Output o covers the inputs from floor(o * input / output) up to ceil((o + 1) * input / output).
struct PoolAxis {
  int64_t input;
  int64_t output;
};

struct PoolTiling {
  PoolAxis depth;
  PoolAxis height;
  PoolAxis width;
  int64_t outputs;  // of all volumes
  int64_t piece;    // the most elements of a window that the big kernel loads at once
};
