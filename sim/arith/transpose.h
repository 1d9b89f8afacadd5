#pragma once

#include <cstddef>
#include <cstdint>

namespace ascsim::arith {

// `lines` lines of `width` elements become `width` lines of `lines` elements. Strides are in bytes. Elements have 4, 8,
// 16 or 32 bits; with 4, both counts are even.
struct Transposition {
  std::byte* to;
  int64_t to_stride;
  const std::byte* from;
  int64_t from_stride;
  int64_t lines;
  int64_t width;
};

void transpose(const Transposition& matrix, uint32_t element_bits);

}  // namespace ascsim::arith
