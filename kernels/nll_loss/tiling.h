#pragma once

#include <cstdint>

inline constexpr int32_t kNllThreads = 512;
inline constexpr int32_t kNllGradThreads = 1024;
inline constexpr int32_t kNllGroup = 256;  // samples that the strategy `mix` sums at once

enum class Reduction : int64_t { None, Sum, Mean };

// NLLLossGrad uses it too.
struct NllTiling {
  int64_t samples;
  int64_t classes;
  int64_t plane;  // H * W, or 1: the distance between a sample's classes in x
  int64_t ignore_index;
  Reduction reduction;

  constexpr int64_t offset_in_x(int64_t sample, int64_t label) const {
    return (sample / plane * classes + label) * plane + sample % plane;
  }
};
