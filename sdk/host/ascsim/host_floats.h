// The 16-bit floats in which host code prepares data and checks results.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "ascsim/abi/core.h"
#include "ascsim/abi/float_format.h"

namespace ascsim::host_floats {

template <const abi::FloatFormat& format>
ASCSIM_API uint16_t narrow(double value) {
  return format.encode(abi::kDoubleFormat.decode(__builtin_bit_cast(uint64_t, value)));
}

// Reference loops spend most of their time here. Scaling also normalises a subnormal.
ASCSIM_API float widen_half(uint16_t bits) {
  const uint32_t moved = (bits & 0x8000U) << 16 | (bits & 0x7FFFU) << 13;
  const bool is_finite = (bits & 0x7C00) != 0x7C00;
  return is_finite ? __builtin_bit_cast(float, moved) * 0x1p112F : __builtin_bit_cast(float, moved | 0x7F800000U);
}

template <class T>
using IfNumber = std::enable_if_t<std::is_arithmetic_v<T>, int>;

}  // namespace ascsim::host_floats

#define ASCSIM_HOST_FLOAT_OPERATOR(Type, op)                                                         \
  friend Type operator op(Type a, Type b) { return static_cast<float>(a) op static_cast<float>(b); } \
  template <class T, ascsim::host_floats::IfNumber<T> = 0>                                           \
  friend Type operator op(Type a, T b) {                                                             \
    return a op Type(b);                                                                             \
  }                                                                                                  \
  template <class T, ascsim::host_floats::IfNumber<T> = 0>                                           \
  friend Type operator op(T a, Type b) {                                                             \
    return Type(a) op b;                                                                             \
  }                                                                                                  \
  Type& operator op##=(Type other) { return *this = *this op other; }
#define ASCSIM_HOST_FLOAT_ARITHMETIC(Type) \
  ASCSIM_HOST_FLOAT_OPERATOR(Type, +)      \
  ASCSIM_HOST_FLOAT_OPERATOR(Type, -)      \
  ASCSIM_HOST_FLOAT_OPERATOR(Type, *)      \
  ASCSIM_HOST_FLOAT_OPERATOR(Type, /)

namespace op {

struct fp16_t {
  constexpr fp16_t() = default;
  // Only here does a uint16_t stand for the bits.
  constexpr fp16_t(const uint16_t& bits) : val(bits) {}
  template <class T, std::enable_if_t<std::is_convertible_v<T, double>, int> = 0>
  fp16_t(const T& number) : val(ascsim::host_floats::narrow<ascsim::abi::kHalfFormat>(number)) {}
  template <class T, ascsim::host_floats::IfNumber<T> = 0>
  fp16_t& operator=(T number) {
    return *this = fp16_t(static_cast<double>(number));
  }

  operator float() const { return toFloat(); }
  // Rounds to even and saturates, unlike a cast of a built-in float.
  template <class T, std::enable_if_t<std::is_integral_v<T>, int> = 0>
  explicit operator T() const {
    if constexpr (std::is_same_v<T, bool>) return val != 0;
    const double least = std::max<double>(std::numeric_limits<T>::min(), INT32_MIN);
    const double most = std::min<double>(std::numeric_limits<T>::max(), std::is_signed_v<T> ? INT32_MAX : UINT32_MAX);
    return static_cast<T>(std::fmax(least, std::fmin(std::nearbyint(toDouble()), most)));
  }

  float toFloat() const { return ascsim::host_floats::widen_half(val); }
  double toDouble() const { return toFloat(); }
  int8_t toInt8() const { return static_cast<int8_t>(*this); }
  uint8_t toUInt8() const { return static_cast<uint8_t>(*this); }
  int16_t toInt16() const { return static_cast<int16_t>(*this); }
  uint16_t toUInt16() const { return static_cast<uint16_t>(*this); }
  int32_t toInt32() const { return static_cast<int32_t>(*this); }
  uint32_t toUInt32() const { return static_cast<uint32_t>(*this); }
  int IsInf() const { return std::isinf(toFloat()) ? (toFloat() < 0 ? -1 : 1) : 0; }

  ASCSIM_HOST_FLOAT_ARITHMETIC(fp16_t)

  uint16_t val = 0;
};

struct bfloat16 {
  struct from_bits_t {};
  static constexpr from_bits_t from_bits() { return {}; }

  constexpr bfloat16() = default;
  constexpr bfloat16(uint16_t bits, from_bits_t /*tag*/) : value(bits) {}
  template <class T, std::enable_if_t<std::is_convertible_v<T, float>, int> = 0>
  bfloat16(const T& number)
      : value(ascsim::host_floats::narrow<ascsim::abi::kBfloat16Format>(static_cast<float>(number))) {}

  operator float() const { return __builtin_bit_cast(float, static_cast<uint32_t>(value) << 16); }

  static bfloat16 round_to_bfloat16(float number) { return number; }
  static constexpr bfloat16 epsilon() { return {0x3C00, from_bits()}; }
  static constexpr bfloat16 highest() { return {0x7F7F, from_bits()}; }
  static constexpr bfloat16 lowest() { return {0xFF7F, from_bits()}; }
  static constexpr bfloat16 min_positive_normal() { return {0x0080, from_bits()}; }
  bool IsZero() const { return static_cast<float>(*this) == 0; }

  ASCSIM_HOST_FLOAT_ARITHMETIC(bfloat16)

  uint16_t value = 0;
};

}  // namespace op

#undef ASCSIM_HOST_FLOAT_ARITHMETIC
#undef ASCSIM_HOST_FLOAT_OPERATOR
