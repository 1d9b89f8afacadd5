// Conversions between element types.
#pragma once

#include "ascsim/abi/float_format.h"
#include "sim/arith/arith.h"

namespace ascsim::arith {

struct Conversion {
  ElementType from;
  ElementType to;  // where it is the same float type, values are rounded to whole numbers
  abi::Rounding rounding = abi::Rounding::NearestEven;
  // Out of range gives the nearest limit, and NaN zero. Otherwise integers keep their low bits and floats overflow.
  bool saturates = false;
  bool keeps_nan = false;  // in spite of `saturates`
};

// Converts between any two types, but Fp8E8m0 only to and from Bfloat16.
// Lanes of 4 bits are packed low half first; give an even count.
class Converter {
 public:
  explicit Converter(Conversion conversion, Backend backend = Backend::Fastest);
  // The two stretches must not overlap.
  void operator()(void* dst, const void* src, size_t count) const;

 private:
  Conversion conversion_;
  LaneFunction simd_;
};

// One lane, as zero-extended bits.
uint64_t convert_bits(const Conversion& conversion, uint64_t bits);

}  // namespace ascsim::arith
