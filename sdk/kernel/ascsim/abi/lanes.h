// Every form of a vector call (count, mask length, mask bits) is reduced to these at the API's edge.
#pragma once

#include "ascsim/abi/types.h"

namespace ascsim::abi {

struct LaneSpec {
  enum class Form : uint8_t {
    Count,         // the first `value[0]` elements, as a signed number
    MaskLength,    // the first `value[0]` lanes of each repeat
    MaskBits,      // the lanes of each repeat whose bit is set
    MaskRegister,  // `isSetMask` is false: what SetVectorMask left
    CountUnset,    // a count with `isSetMask` false: 910b goes by the mask register, 950 by the count
  };

  Form form = Form::Count;
  uint64_t value[4] = {};
  int32_t repeats = 0;

  static ASCSIM_INLINE constexpr LaneSpec count(int64_t elements, bool sets_mask = true) {
    return {sets_mask ? Form::Count : Form::CountUnset, {static_cast<uint64_t>(elements), 0}, 0};
  }
  static ASCSIM_INLINE constexpr LaneSpec masked(bool sets_mask, uint64_t length, int32_t repeats) {
    return {sets_mask ? Form::MaskLength : Form::MaskRegister, {length, 0}, repeats};
  }
  // Kernels pass a one-element array for 32-bit types, so further words are read only where they mean something.
  static ASCSIM_INLINE constexpr LaneSpec masked(bool sets_mask, const uint64_t* bits, int32_t repeats,
                                                 size_t widest_bytes) {
    if (!sets_mask) return {Form::MaskRegister, {0, 0}, repeats};
    if (widest_bytes == 1) return {Form::MaskBits, {bits[0], bits[1], bits[2], bits[3]}, repeats};
    return {Form::MaskBits, {bits[0], widest_bytes < 4 ? bits[1] : 0}, repeats};
  }
};

// Strides are in blocks of 32 bytes. The count form ignores them.
struct VectorOperand {
  LocalRef start;
  ElementType type = ElementType::Float;
  uint32_t block_stride = 1;
  uint32_t repeat_stride = 8;
};

void set_mask_mode(bool counter);
void set_vector_mask(uint64_t high, uint64_t low);
void set_vector_mask_length(int64_t length, uint32_t element_bytes, bool counter);

}  // namespace ascsim::abi
