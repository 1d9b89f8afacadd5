// Conversions of single numbers, and the limits of their types.
#pragma once

#include <type_traits>

#include "ascsim/abi/scalar_casts.h"
#include "ascsim/ascendc/number_types.h"
#include "ascsim/ascendc/tensor.h"
#include "ascsim/type_sets.h"

namespace ascsim {

template <class T>
inline constexpr bool kIsNarrowFloat = std::is_same_v<T, bfloat16_t>;
template <abi::ElementType type>
inline constexpr bool kIsNarrowFloat<StoredNumber<type>> = type != abi::ElementType::Int4;

}  // namespace ascsim

namespace AscendC {

constexpr bfloat16_t ToBfloat16(float value) { return value; }

// Of a pair of 4-bit floats, the low one.
template <class T, class = std::enable_if_t<ascsim::kIsNarrowFloat<T>>>
constexpr float ToFloat(T value) {
  if constexpr (std::is_same_v<T, bfloat16_t>) {
    return value;
  } else {
    return ascsim::abi::widen_to_float(ascsim::abi::kElementType<T>, value.data);
  }
}
// 910b declares only this one, so that any number converts to its parameter.
constexpr float ToFloat(bfloat16_t value) { return value; }

constexpr bfloat16_t Cast(float value) { return ToBfloat16(value); }

template <class T, class U = float, class = std::enable_if_t<ascsim::kIsNarrowFloat<T>>>
constexpr U Cast(T value) {
  return ToFloat(value);
}

template <class T, class U, RoundMode mode>
ASCSIM_API U Cast(T value) {
  using ascsim::abi::Rounding;
  if constexpr (std::is_same_v<U, half> && mode == RoundMode::CAST_ODD) {
    return half::from_bits(ascsim::abi::round_to_odd_half(value));
  } else if constexpr (std::is_same_v<U, int32_t> && mode >= RoundMode::CAST_RINT && mode <= RoundMode::CAST_ROUND) {
    constexpr Rounding kRoundings[] = {Rounding::NearestEven, Rounding::Down, Rounding::Up, Rounding::NearestAway};
    return ascsim::abi::round_to_int32(value, kRoundings[static_cast<int>(mode) - 1]);
  } else {
    ascsim::abi::reject_scalar_cast();
    return U{};
  }
}

template <class T, class U, RoundMode mode>
ASCSIM_API U ScalarCast(T value) {
  return Cast<T, U, mode>(value);
}

template <class T>
struct NumericLimits {
#define ASCSIM_LIMIT(Name, integer_value, float_bits)                                                \
  static constexpr T Name() {                                                                        \
    ASCSIM_TAKES("NumericLimits", T, (Accepted{kNumbers - kInts64 - kBfloat16, kNumbers - kInts64})) \
    if constexpr (std::is_integral_v<T>) {                                                           \
      return static_cast<T>(integer_value);                                                          \
    } else {                                                                                         \
      return __builtin_bit_cast(T, static_cast<Bits>(float_bits));                                   \
    }                                                                                                \
  }                                                                                                  \
  static void Name(const LocalTensor<T>& dst, uint32_t count) { Duplicate(dst, Name(), count); }

  ASCSIM_LIMIT(Max, highest_integer(), kFormat.infinity() - 1)
  ASCSIM_LIMIT(Lowest, ~highest_integer(), kFormat.sign() + kFormat.infinity() - 1)
  ASCSIM_LIMIT(Min, ~highest_integer(), kFormat.one_exponent())
  ASCSIM_LIMIT(DeNormMin, floats_only(), 1)
  ASCSIM_LIMIT(Infinity, floats_only(), kFormat.infinity())
  ASCSIM_LIMIT(NegativeInfinity, floats_only(), kFormat.sign() + kFormat.infinity())
  ASCSIM_LIMIT(QuietNaN, floats_only(), kFormat.infinity() + kFormat.one_exponent() / 2)
  ASCSIM_LIMIT(SignalingNaN, floats_only(), kFormat.infinity() + kFormat.one_exponent() / 4)
#undef ASCSIM_LIMIT

 private:
  using Bits = std::conditional_t<sizeof(T) == 2, uint16_t, uint32_t>;

  static constexpr ascsim::abi::FloatFormat kFormat = std::is_same_v<T, half>         ? ascsim::abi::kHalfFormat
                                                      : std::is_same_v<T, bfloat16_t> ? ascsim::abi::kBfloat16Format
                                                                                      : ascsim::abi::kFloatFormat;

  static constexpr T highest_integer() { return UINT64_MAX >> (64 - 8 * sizeof(T) + (std::is_signed_v<T> ? 1 : 0)); }
  static constexpr T floats_only() {
    static_assert(!std::is_integral_v<T>, "only floating-point types have this limit");
    return {};
  }
};

}  // namespace AscendC
