// Size arithmetic that kernels and their host tiling share.
#pragma once

#include <cstdint>

namespace port {

inline constexpr int64_t kBlockBytes = 32;
inline constexpr int64_t kRegisterBytes = 256;

constexpr int64_t smaller(int64_t a, int64_t b) { return a < b ? a : b; }
constexpr int64_t larger(int64_t a, int64_t b) { return a < b ? b : a; }
constexpr int64_t ceil_div(int64_t count, int64_t divisor) { return (count + divisor - 1) / divisor; }
constexpr int64_t round_up(int64_t count, int64_t multiple) { return ceil_div(count, multiple) * multiple; }

// `count` elements, rounded up to whole blocks of UB.
constexpr int64_t padded(int64_t count, int64_t element_bytes) { return round_up(count, kBlockBytes / element_bytes); }

}  // namespace port
