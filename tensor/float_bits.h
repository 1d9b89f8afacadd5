// The three common floats to and from double, for loops over whole tensors. Normal numbers take a few operations.
#pragma once

#include <bit>
#include <cstdint>

#include "ascsim/abi/float_format.h"

namespace ascsim::tool {

template <const abi::FloatFormat& kFormat>
struct FloatBits {
  // To nearest even.
  [[gnu::always_inline]] static uint64_t encode(double value) {
    const auto bits = std::bit_cast<uint64_t>(value);
    const uint64_t size = (bits & kWide.nan()) - kRebias;
    if (!is_normal(size >> kLostBits)) [[unlikely]]
      return kFormat.encode(kWide.decode(bits));
    const uint64_t below_half = (uint64_t{1} << (kLostBits - 1)) - 1;
    return (bits >> 63) * kFormat.sign() | (size + below_half + (size >> kLostBits & 1)) >> kLostBits;
  }

  [[gnu::always_inline]] static double decode(uint64_t bits) {
    const uint64_t size = bits & kFormat.nan();
    if (!is_normal(size)) [[unlikely]]
      return std::bit_cast<double>(kWide.encode(kFormat.decode(bits)));
    return std::bit_cast<double>((bits & kFormat.sign()) / kFormat.sign() << 63 | ((size << kLostBits) + kRebias));
  }

 private:
  static constexpr const abi::FloatFormat& kWide = abi::kDoubleFormat;
  static constexpr int kLostBits = kWide.fraction_bits - kFormat.fraction_bits;
  // The difference between the two biases, in the place of a double's exponent.
  static constexpr uint64_t kRebias =
      ((uint64_t{1} << (kWide.exponent_bits - 1)) - (uint64_t{1} << (kFormat.exponent_bits - 1)))
      << kWide.fraction_bits;

  static constexpr bool is_normal(uint64_t size) { return size >= kFormat.one_exponent() && size < kFormat.infinity(); }
};

using HalfBits = FloatBits<abi::kHalfFormat>;
using Bfloat16Bits = FloatBits<abi::kBfloat16Format>;
using SingleBits = FloatBits<abi::kFloatFormat>;

}  // namespace ascsim::tool
