#pragma once

#include <cstdint>

// A tile is a contiguous piece of y: whole planes, whole rows of one plane, or part of one row. So y falls into
// segments (all of it, its planes, or its rows), and each segment into tiles.
struct MaxPoolGradTiling {
  int64_t segment;  // elements
  int64_t tile;
  int64_t tiles;
  int64_t tiles_per_core;
  int64_t batch;  // elements of grad and argmax that are loaded at once
  int64_t height;
  int64_t width;
  int64_t pooled_height;
  int64_t pooled_width;
  int64_t window_height;  // dilation included
  int64_t stride_height;
  int64_t pad_top;
};
