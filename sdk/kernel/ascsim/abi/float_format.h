// Binary floating-point formats and their rounding, in integer arithmetic: the same on every host, and constexpr.
#pragma once

#include "ascsim/abi/types.h"

namespace ascsim::abi {

// Only conversions to hifloat8_t take Hybrid.
enum class Rounding : uint8_t { NearestEven, Down, Up, NearestAway, TowardZero, Odd, Hybrid };

// The exact number `magnitude` * 2^`exponent`, or an infinity, or no number.
struct Exact {
  enum class Kind : uint8_t { Finite, Infinite, NaN };

  Kind kind = Kind::Finite;
  bool negative = false;
  uint64_t magnitude = 0;
  int exponent = 0;

  template <class Integer>
  static ASCSIM_INLINE constexpr Exact of_integer(Integer value) {
    const auto bits = static_cast<uint64_t>(value);  // NOLINT(bugprone-signed-char-misuse): int8_t is a number here
    const bool negative = !(value > 0) && value != 0;
    return {Kind::Finite, negative, negative ? 0 - bits : bits, 0};
  }

  ASCSIM_INLINE constexpr int top_exponent() const { return exponent + 63 - __builtin_clzll(magnitude); }

  // The magnitude as a whole number of units of 2^`unit`. It must fit.
  ASCSIM_INLINE constexpr uint64_t in_units(int unit, Rounding rounding) const {
    const int shift = unit - exponent;
    if (shift <= 0) return magnitude << -shift;
    const uint64_t kept = shift < 64 ? magnitude >> shift : 0;
    const uint64_t lost = shift < 64 ? magnitude - (kept << shift) : magnitude;
    if (lost == 0) return kept;
    const uint64_t midway = shift <= 64 ? uint64_t{1} << (shift - 1) : UINT64_MAX;
    switch (rounding) {
      case Rounding::NearestEven: return kept + (lost > midway || (lost == midway && kept % 2 == 1));
      case Rounding::NearestAway: return kept + (lost >= midway);
      case Rounding::Down: return kept + negative;
      case Rounding::Up: return kept + !negative;
      case Rounding::Odd: return kept | 1;
      default: return kept;
    }
  }
};

struct FloatFormat {
  int exponent_bits;
  int fraction_bits;

  ASCSIM_INLINE constexpr uint64_t sign() const { return uint64_t{1} << (exponent_bits + fraction_bits); }
  ASCSIM_INLINE constexpr uint64_t one_exponent() const { return uint64_t{1} << fraction_bits; }
  ASCSIM_INLINE constexpr uint64_t infinity() const { return sign() - one_exponent(); }
  // Every NaN that arithmetic produces: positive, with all other bits set.
  ASCSIM_INLINE constexpr uint64_t nan() const { return sign() - 1; }
  ASCSIM_INLINE constexpr int least_unit() const { return 2 - (1 << (exponent_bits - 1)) - fraction_bits; }

  // As if the top exponent held ordinary numbers.
  ASCSIM_INLINE constexpr Exact decode_finite(uint64_t bits) const {
    const auto field = static_cast<int>((bits & infinity()) >> fraction_bits);
    const uint64_t fraction = bits & (one_exponent() - 1);
    return {Exact::Kind::Finite, (bits & sign()) != 0, field == 0 ? fraction : fraction + one_exponent(),
            least_unit() + (field == 0 ? 0 : field - 1)};
  }

  ASCSIM_INLINE constexpr Exact decode(uint64_t bits) const {
    Exact value = decode_finite(bits);
    if ((bits & nan()) == infinity()) value.kind = Exact::Kind::Infinite;
    if ((bits & nan()) > infinity()) value.kind = Exact::Kind::NaN;
    return value;
  }

  // The bits of a finite value without its sign, as if the exponent had no upper limit.
  ASCSIM_INLINE constexpr uint64_t encode_magnitude(Exact value, Rounding rounding) const {
    if (value.magnitude == 0) return 0;
    const int natural = value.top_exponent() - fraction_bits;
    const int unit = natural > least_unit() ? natural : least_unit();
    return (static_cast<uint64_t>(unit - least_unit()) << fraction_bits) + value.in_units(unit, rounding);
  }

  // As IEEE 754 has it: a rounding that points back to zero overflows to the largest finite number.
  ASCSIM_INLINE constexpr uint64_t encode(Exact value, Rounding rounding = Rounding::NearestEven) const {
    if (value.kind == Exact::Kind::NaN) return nan();
    const uint64_t sign_bit = value.negative ? sign() : 0;
    if (value.kind == Exact::Kind::Infinite) return sign_bit | infinity();
    const uint64_t bits = encode_magnitude(value, rounding);
    if (bits < infinity()) return sign_bit | bits;
    const bool stays_finite = rounding == Rounding::TowardZero || rounding == Rounding::Odd ||
                              rounding == (value.negative ? Rounding::Up : Rounding::Down);
    return sign_bit | (infinity() - stays_finite);
  }
};

inline constexpr FloatFormat kHalfFormat{5, 10};
inline constexpr FloatFormat kBfloat16Format{8, 7};
inline constexpr FloatFormat kFloatFormat{8, 23};
inline constexpr FloatFormat kDoubleFormat{11, 52};

}  // namespace ascsim::abi
