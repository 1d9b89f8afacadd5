// Arithmetic and bit counting on the scalar unit.
#pragma once

#include <type_traits>

#include <cstdint>

// Built in on the device. As templates they give way to the C library's wherever a program includes it.
template <class = void>
inline float sqrt(float value) {
  return __builtin_sqrtf(value);
}

template <class T, class = std::enable_if_t<std::is_floating_point_v<T> || std::is_signed_v<T>>>
constexpr T abs(T value) {
  return value <= 0 ? 0 - value : value;
}

namespace ascsim {

// A number beats NaN, and +0 counts as more than -0.
template <bool greatest, class T>
constexpr T extreme_of(T a, T b) {
  if constexpr (!std::is_integral_v<T>) {
    if (__builtin_isnan(static_cast<double>(a))) return b;
    if (a == b) return (__builtin_copysign(1, static_cast<double>(a)) < 0) == greatest ? b : a;
  }
  return (greatest ? a < b : b < a) ? b : a;
}

template <class T>
using IfNumber = std::enable_if_t<std::is_convertible_v<T, float>, T>;

}  // namespace ascsim

// Variadic, so that any other `min` or `max` that a call can mean is the better match.
template <class... Pair, class = std::enable_if_t<sizeof...(Pair) == 2>>
constexpr ascsim::IfNumber<std::common_type_t<Pair...>> min(Pair... pair) {
  return ascsim::extreme_of<false, std::common_type_t<Pair...>>(pair...);
}
template <class... Pair, class = std::enable_if_t<sizeof...(Pair) == 2>>
constexpr ascsim::IfNumber<std::common_type_t<Pair...>> max(Pair... pair) {
  return ascsim::extreme_of<true, std::common_type_t<Pair...>>(pair...);
}

namespace AscendC {

namespace Std {

template <class T>
T sqrt(T value) {
  return static_cast<T>(__builtin_sqrt(static_cast<double>(value)));
}

template <class T>
T abs(T value) {
  if constexpr (std::is_integral_v<T>) {
    return value < 0 ? -value : value;
  } else {
    return static_cast<T>(__builtin_fabs(static_cast<double>(value)));
  }
}

}  // namespace Std

// These work in 32 bits, as the vendor's do: wider arguments are cut.
constexpr uint32_t DivCeil(uint32_t value, uint32_t divisor) { return (value + divisor - 1) / divisor; }
constexpr uint32_t Ceil(uint32_t value, uint32_t divisor) { return DivCeil(value, divisor); }
constexpr uint32_t ConstCeil(uint32_t value, uint32_t divisor) { return DivCeil(value, divisor); }
constexpr uint32_t AlignUp(uint32_t value, uint32_t alignment) { return DivCeil(value, alignment) * alignment; }
constexpr int32_t CeilDivision(int32_t value, int32_t divisor) {
  return divisor == 0 ? 0 : static_cast<int32_t>((int64_t{value} + divisor - 1) / divisor);
}

template <int bit>
constexpr int64_t GetBitCount(uint64_t value) {
  static_assert(bit == 0 || bit == 1, "a bit is 0 or 1");
  return __builtin_popcountll(bit == 1 ? value : ~value);
}

// The position of the lowest such bit, or -1.
template <int bit>
constexpr int64_t GetSFFValue(uint64_t value) {
  return GetBitCount<bit>(value) == 0 ? -1 : __builtin_ctzll(bit == 1 ? value : ~value);
}

constexpr int64_t CountLeadingZero(uint64_t value) { return value == 0 ? 64 : __builtin_clzll(value); }

constexpr int64_t CountBitsCntSameAsSignBit(int64_t value) {
  return value == 0 || value == -1 ? -1 : CountLeadingZero(value < 0 ? ~value : value) - 1;
}

template <int bit>
constexpr int64_t ScalarGetCountOfValue(uint64_t value) {
  return GetBitCount<bit>(value);
}
template <int bit>
constexpr int64_t ScalarGetSFFValue(uint64_t value) {
  return GetSFFValue<bit>(value);
}
constexpr int64_t ScalarCountLeadingZero(uint64_t value) { return CountLeadingZero(value); }

// Granlund and Montgomery's constants: n / divisor is (high_half(n * magic) + n) >> shift.
template <class T>
void GetUintDivMagicAndShift(T& magic, T& shift, T divisor) {
  static_assert(std::is_same_v<T, uint32_t> || std::is_same_v<T, uint64_t>, "the type must be uint32_t or uint64_t");
  __extension__ using Wide = unsigned __int128;
  // The constants for a divisor of 0 mean nothing, but a kernel may prepare them and never divide.
  if (divisor == 0) {
    magic = shift = 0;
    return;
  }
  shift = 64 - CountLeadingZero(divisor - 1);
  magic = static_cast<T>((((Wide{1} << shift) - divisor) << (8 * sizeof(T))) / divisor + 1);
}

}  // namespace AscendC
