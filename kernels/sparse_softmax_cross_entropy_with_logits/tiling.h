#pragma once

#include <cstdint>

enum SoftmaxKey : uint8_t { kSoftmaxFullLoad = 0, kSoftmaxSplitR = 1 };

// A thread takes each row of a tile.
inline constexpr uint32_t kSoftmaxThreads = 1024;

struct SoftmaxTiling {
  int64_t rows;
  int64_t columns;
  int64_t rows_per_core;
  int64_t tile_rows;
  int64_t piece;          // columns that are loaded at once, padded to whole blocks
  int64_t input_buffers;  // 1 or 2
  int64_t sum_slots;      // partial sums that a row can have at a time
};
