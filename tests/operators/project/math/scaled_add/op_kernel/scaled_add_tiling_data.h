#pragma once

#include <cstdint>

// Block b takes the elements from b * block_elements on, a tile at a time. Only the very last tile can be short.
struct ScaledAddTilingData {
  int64_t elements;
  int64_t block_elements;  // a multiple of tile_elements
  int32_t tile_elements;
  float alpha;
};

#define SCALED_ADD_WHOLE_TILES 1
#define SCALED_ADD_WITH_TAIL 2
