#pragma once

#include <cstdint>

// c is cut into tiles, which the cores take in turn.
struct MatmulTiling {
  static constexpr int64_t kTileRows = 128;
  static constexpr int64_t kTileColumns = 256;

  int64_t m;
  int64_t n;
  int64_t k;
  int32_t transpose_b;
  int32_t uses_unit_flag;
};
