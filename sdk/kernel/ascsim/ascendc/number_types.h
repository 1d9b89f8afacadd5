// The number types that the device compiler adds to C++, and the modes of rounding.
#pragma once

#include <type_traits>

#include "ascsim/abi/core.h"
#include "ascsim/abi/float_format.h"

namespace ascsim {

// A 16-bit float that behaves as a built-in one. Members are inlined and do nothing but load or store the bits, so
// that `*p` stays one visible access of the kernel's own; the conversions are calls that take values.
template <const abi::FloatFormat& format>
class Float16 {
  template <class T>
  static constexpr bool kIsWhole = std::is_integral_v<T> || std::is_enum_v<T>;
  // As with a built-in type, integers convert to this type, and wider floats win.
  template <class A, class B>
  using IfNarrow = std::enable_if_t<(std::is_same_v<A, Float16> && (std::is_same_v<B, Float16> || kIsWhole<B>)) ||
                                        (kIsWhole<A> && std::is_same_v<B, Float16>),
                                    Float16>;
  template <class A, class B>
  using IfWide = std::enable_if_t<(std::is_same_v<A, Float16> && std::is_floating_point_v<B>) ||
                                      (std::is_floating_point_v<A> && std::is_same_v<B, Float16>),
                                  std::conditional_t<std::is_same_v<A, Float16>, B, A>>;

 public:
  Float16() = default;
  template <class T, std::enable_if_t<kIsWhole<T> || std::is_floating_point_v<T>, int> = 0>
  ASCSIM_INLINE constexpr Float16(T value) : bits_(narrow(value)) {}
  template <const abi::FloatFormat& other>
  ASCSIM_INLINE constexpr Float16(Float16<other> value) : bits_(narrow(static_cast<float>(value))) {}

  ASCSIM_INLINE constexpr operator float() const { return widen(bits_); }

  // For volatile memory. As templates, these leave the class trivial to copy.
  template <class = void>
  ASCSIM_INLINE Float16(const volatile Float16& other) : bits_(other.bits_) {}
  template <class = void>
  ASCSIM_INLINE Float16& operator=(const volatile Float16& other) {
    bits_ = other.bits_;
    return *this;
  }
  template <class = void>
  ASCSIM_INLINE void operator=(Float16 other) volatile {  // NOLINT(misc-unconventional-assign-operator): no reload
    bits_ = other.bits_;
  }
  ASCSIM_INLINE operator float() const volatile { return widen(bits_); }

  static ASCSIM_INLINE constexpr Float16 from_bits(uint16_t bits) { return __builtin_bit_cast(Float16, bits); }
  ASCSIM_INLINE constexpr uint16_t bits() const { return bits_; }

  ASCSIM_INLINE constexpr Float16 operator+() const { return *this; }
  ASCSIM_INLINE constexpr Float16 operator-() const { return from_bits(bits_ ^ format.sign()); }

// A float has more than twice the precision, so rounding to it first changes nothing.
#define ASCSIM_FLOAT16_OPERATOR(op)                                          \
  template <class A, class B>                                                \
  friend ASCSIM_INLINE constexpr IfNarrow<A, B> operator op(A a, B b) {      \
    return static_cast<float>(Float16(a)) op static_cast<float>(Float16(b)); \
  }                                                                          \
  template <class A, class B>                                                \
  friend ASCSIM_INLINE constexpr IfWide<A, B> operator op(A a, B b) {        \
    return static_cast<IfWide<A, B>>(a) op static_cast<IfWide<A, B>>(b);     \
  }                                                                          \
  template <class T>                                                         \
  ASCSIM_INLINE constexpr Float16& operator op##=(T other) {                 \
    return *this = Float16(*this op other);                                  \
  }                                                                          \
  template <class T>                                                         \
  ASCSIM_INLINE void operator op##=(T other) volatile {                      \
    *this = Float16(Float16(*this) op other);                                \
  }
  ASCSIM_FLOAT16_OPERATOR(+)
  ASCSIM_FLOAT16_OPERATOR(-)
  ASCSIM_FLOAT16_OPERATOR(*)
  ASCSIM_FLOAT16_OPERATOR(/)
#undef ASCSIM_FLOAT16_OPERATOR

  ASCSIM_INLINE constexpr Float16& operator++() { return *this += 1; }
  ASCSIM_INLINE constexpr Float16& operator--() { return *this -= 1; }
  ASCSIM_INLINE constexpr Float16 operator++(int) { return replace_with(*this + 1); }
  ASCSIM_INLINE constexpr Float16 operator--(int) { return replace_with(*this - 1); }

 private:
  ASCSIM_INLINE constexpr Float16 replace_with(Float16 next) {
    const Float16 before = *this;
    *this = next;
    return before;
  }

  template <class T>
  static ASCSIM_API constexpr uint16_t narrow(T value) {
    if constexpr (std::is_floating_point_v<T>) {
      return format.encode(abi::kDoubleFormat.decode(__builtin_bit_cast(uint64_t, static_cast<double>(value))));
    } else if constexpr (std::is_enum_v<T>) {
      return narrow(static_cast<std::underlying_type_t<T>>(value));
    } else {
      return format.encode(abi::Exact::of_integer(+value));
    }
  }

  static ASCSIM_API constexpr float widen(uint16_t bits) {
    return __builtin_bit_cast(float, static_cast<uint32_t>(abi::kFloatFormat.encode(format.decode(bits))));
  }

  uint16_t bits_;
};

// One byte of a type that the scalar unit can only move. `Cast` converts tensors of them.
template <abi::ElementType type>
struct StoredNumber {
  uint8_t data;

  template <class = void>
  ASCSIM_INLINE void operator=(StoredNumber other) volatile {  // NOLINT(misc-unconventional-assign-operator): no reload
    data = other.data;
  }
};

class Int4 {
 public:
  Int4() = default;
  ASCSIM_INLINE constexpr Int4(int32_t value) : bits_(value & 0xF) {}
  ASCSIM_INLINE constexpr operator int32_t() const { return ((bits_ & 0xF) ^ 8) - 8; }

 private:
  uint8_t bits_;
};

template <class T, class = void>
inline constexpr bool kIsComplex = false;
template <class T>
inline constexpr bool kIsComplex<T, typename T::IsComplex> = true;

template <class T>
ASCSIM_INLINE void require_real() {
  if constexpr (kIsComplex<T>) abi::unsupported("this call, or this form of it, on complex32 and complex64");
}

}  // namespace ascsim

using half = ascsim::Float16<ascsim::abi::kHalfFormat>;
using bfloat16_t = ascsim::Float16<ascsim::abi::kBfloat16Format>;
using fp8_e4m3fn_t = ascsim::StoredNumber<ascsim::abi::ElementType::Fp8E4m3>;
using fp8_e5m2_t = ascsim::StoredNumber<ascsim::abi::ElementType::Fp8E5m2>;
using fp8_e8m0_t = ascsim::StoredNumber<ascsim::abi::ElementType::Fp8E8m0>;
using hifloat8_t = ascsim::StoredNumber<ascsim::abi::ElementType::Hifloat8>;
using fp4x2_e2m1_t = ascsim::StoredNumber<ascsim::abi::ElementType::Fp4E2m1>;
using fp4x2_e1m2_t = ascsim::StoredNumber<ascsim::abi::ElementType::Fp4E1m2>;
using int4x2_t = ascsim::StoredNumber<ascsim::abi::ElementType::Int4>;
using int4b_t = ascsim::Int4;

// The device compiler's own names.
#if defined(ASCSIM_REWRITE)
#define __bf16 ::bfloat16_t  // a keyword of clang's, which it cannot use on every host
#endif
#ifndef float16_t  // some unit suites define these as macros
using float16_t = half;
#endif
#ifndef float32_t
using float32_t = float;
#endif
using float8_e4m3_t = fp8_e4m3fn_t;
using float8_e5m2_t = fp8_e5m2_t;
using float8_e8m0_t = fp8_e8m0_t;
using float4_e2m1x2_t = fp4x2_e2m1_t;
using float4_e1m2x2_t = fp4x2_e1m2_t;

namespace ascsim::abi {

ASCSIM_ELEMENT_TYPE(half, Half);
ASCSIM_ELEMENT_TYPE(bfloat16_t, Bfloat16);
ASCSIM_ELEMENT_TYPE(int4b_t, Int4);

template <ElementType type>
struct ElementTypeOf<StoredNumber<type>> {
  static constexpr ElementType value = type;
};

}  // namespace ascsim::abi

namespace AscendC {

using ::fp4x2_e1m2_t;
using ::fp4x2_e2m1_t;
using ::fp8_e4m3fn_t;
using ::fp8_e5m2_t;
using ::fp8_e8m0_t;
using ::int4b_t;

enum class RoundMode : uint8_t {
  CAST_NONE,
  CAST_RINT,
  CAST_FLOOR,
  CAST_CEIL,
  CAST_ROUND,
  CAST_TRUNC,
  CAST_ODD,
  CAST_HYBRID,
  CAST_EVEN,
  CAST_ZERO,
  UNKNOWN = 0xFF,
};

}  // namespace AscendC
