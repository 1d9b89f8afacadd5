#pragma once

#include <cstdint>

inline constexpr int32_t kDeformableThreads = 512;

struct DeformableAxis {
  int64_t length;
  int64_t positions;  // of the window
  int64_t taps;
  int64_t stride;
  int64_t dilation;
  int64_t pad;  // before the image
};

// DeformableOffsetsGrad uses it too.
struct DeformableTiling {
  int64_t batch;
  int64_t channels;
  int64_t groups;
  DeformableAxis rows;
  DeformableAxis columns;
};
