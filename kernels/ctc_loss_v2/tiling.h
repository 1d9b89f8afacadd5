#pragma once

#include <cstdint>

// 64-bit indices need more registers, which only a smaller block has.
template <class Index>
inline constexpr int32_t kCtcThreads = sizeof(Index) == 4 ? 1024 : 512;

// CTCLossV2Grad uses it too.
struct CtcTiling {
  int64_t frames;
  int64_t batch;
  int64_t classes;
  int64_t states;  // of the longest target
  int64_t blank;
  int64_t target_width;  // of padded targets
  int64_t is_concatenated;
  int64_t zero_infinity;
  int64_t block_states;  // a block of threads is this many states of this many items
  int64_t block_items;
};
