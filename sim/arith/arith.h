// Lane arithmetic on contiguous stretches. Results are the same bits on every host: floats round to nearest even,
// 16-bit floats are computed as floats and rounded once more, and every NaN result is 0x7FFF or 0x7FFFFFFF.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "ascsim/abi/types.h"

namespace ascsim::arith {

using abi::ElementType;

// Of the sources a, b and c, in that order. Integers wrap unless the name says otherwise.
enum class Op : uint8_t {
  Copy,
  Add,
  Sub,
  Mul,
  Div,  // an integer over zero has all bits set
  Max,  // NaN wins, and +0 is above -0
  Min,
  MulAdd,      // a * b + c, fused
  MulThenAdd,  // the same, but the product is rounded first; half and float only
  MulAddRelu,
  AddRelu,
  SubRelu,
  LeakyRelu,  // a where it is positive, else a * b
  Power,
  Abs,
  Neg,
  Relu,
  Exp,
  Ln,
  Log2,
  Log10,
  Sqrt,
  Rsqrt,          // Sqrt, then Reciprocal, each rounded
  RsqrtEstimate,  // to 9 bits; half and float only
  ReciprocalEstimate,
  Reciprocal,
  And,
  Or,
  Not,
  ShiftLeft,  // the sign bit too, as on devices, though the vendor's pages say that it stays
  ShiftRight,
  ShiftRightRounded,  // a signed lane adds the last bit shifted out
  SaturatingAdd,
  SaturatingSub,
  SaturatingMul,
  Saturate,  // an infinity becomes the largest number, and NaN zero
  FlushSubnormal,
};

// Lane i is at `data` + i * `step` lanes. A step of 0 needs the data of a Splat.
struct Source {
  const void* data = nullptr;
  size_t step = 1;
};
using Sources = std::array<Source, 3>;

// One value in every lane.
class Splat {
 public:
  Splat() = default;
  Splat(uint64_t bits, uint32_t lane_bytes) {
    if (lane_bytes < 8) bits &= (uint64_t{1} << lane_bytes * 8) - 1;
    for (uint32_t filled = lane_bytes; filled < 8; filled *= 2) bits |= bits << filled * 8;
    words_.fill(bits);
  }
  Source source() const { return {words_.data(), 0}; }

 private:
  std::array<uint64_t, 8> words_;  // the widest host vector
};

// `dst` may be a source, or lie before one. Nothing needs alignment, and no byte past `count` lanes is touched.
using LaneFunction = void (*)(void* dst, const Sources& sources, size_t count);

enum class Backend : uint8_t { Fastest, Portable };

// Null where `op` means nothing for `type`.
LaneFunction lane_function(Op op, ElementType type, Backend backend = Backend::Fastest);

// Whether Backend::Fastest runs on this host's vector unit.
bool has_simd();

constexpr bool is_integer(ElementType type) { return type <= ElementType::Uint64 || type == ElementType::Int4; }

}  // namespace ascsim::arith
