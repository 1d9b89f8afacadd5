// Copies of slices, which the device's library makes as many plain copies.
#pragma once

#include "ascsim/abi/types.h"

namespace ascsim::abi {

inline constexpr uint32_t kMaxSliceRank = 8;

// One dimension, innermost first. Its pieces lie between two indices, both included, with `gap` indices between them.
struct Slice {
  uint32_t first = 0;
  uint32_t last = 0;
  uint32_t gap = 0;
  uint32_t piece_blocks = 0;  // of the innermost dimension; the others' pieces are one index long
  uint32_t size = 0;
};

// Zero, after a report, if the two sides do not fit each other.
uint64_t count_slice_pieces(const Slice* dst, const Slice* src, uint32_t rank, uint32_t element_bytes);
// In elements.
uint64_t slice_piece_offset(const Slice* slices, uint32_t rank, uint32_t element_bytes, uint64_t piece);

}  // namespace ascsim::abi
