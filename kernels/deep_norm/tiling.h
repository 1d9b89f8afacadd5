#pragma once

#include <cstdint>

// The tiling key is one of these, plus 0 for bfloat16, 1 for float16 or 2 for float32.
enum DeepNormRegime : uint8_t { kMedium = 0, kLong = 4, kStreamed = 12, kShort = 16 };

struct DeepNormTiling {
  int64_t rows;
  int64_t columns;
  int64_t rows_per_core;
  int64_t rows_per_step;
  int64_t piece;  // columns that are loaded at once, padded to whole blocks
  float alpha;
  float epsilon;
  float inverse_columns;
};
