// CastDequant from int16_t to a byte.
#pragma once

#include "ascsim/abi/lanes.h"

namespace ascsim::abi {

// The lanes of a block, each of which can have factors of its own.
inline constexpr int kDequantisationLanes = 16;

// As the DEQSCALE register holds them: the scale's bits, a 9-bit offset from bit 37, and the signedness in bit 46.
ASCSIM_INLINE constexpr uint64_t dequantisation_factors(float scale, int16_t offset, bool is_signed) {
  return __builtin_bit_cast(uint32_t, scale) | (static_cast<uint64_t>(offset) & 0x1FF) << 37 |
         static_cast<uint64_t>(is_signed) << 46;
}

void set_dequantisation_factors(uint64_t factors);
// The register then holds the address of one word of factors for each lane.
void set_dequantisation_table(LocalRef table);

// A block of 16 lanes fills half a block of `dst`.
void cast_dequant(const LaneSpec& spec, const VectorOperand& dst, const VectorOperand& src, bool from_table,
                  bool to_second_half);

}  // namespace ascsim::abi
