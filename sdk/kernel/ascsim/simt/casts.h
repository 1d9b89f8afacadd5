// A SIMT thread's conversions between number types, in both spellings.
#pragma once

#include "ascsim/abi/simt_math.h"
#include "ascsim/simt/vectors.h"
#include "ascsim/type_sets.h"

// As a template a function costs little to parse, and gives way to one of the same name in the C library or the kernel.
#define ASCSIM_BUILT_IN   \
  template <class = void> \
  inline

namespace ascsim {

template <class To, class From>
ASCSIM_API To thread_cast(From value, abi::Rounding rounding, bool asks_saturation = false) {
  const uint64_t bits = abi::convert_in_thread(abi::kElementType<From>, abi::kElementType<To>, rounding,
                                               asks_saturation, abi::bits_from(value));
  To result;
  __builtin_memcpy(static_cast<void*>(&result), &bits, sizeof result);
  return result;
}

template <class To, class From>
Vector2<To> thread_cast(Vector2<From> pair, abi::Rounding rounding, bool asks_saturation) {
  return {thread_cast<To>(pair.x, rounding, asks_saturation), thread_cast<To>(pair.y, rounding, asks_saturation)};
}

template <class T>
struct LaneOf {
  using type = T;
};
template <class T>
struct LaneOf<Vector2<T>> : LaneOf<T> {};

constexpr abi::Rounding thread_rounding(AscendC::RoundMode mode) {
  using Mode = AscendC::RoundMode;
  switch (mode) {
    case Mode::CAST_FLOOR: return abi::Rounding::Down;
    case Mode::CAST_CEIL: return abi::Rounding::Up;
    case Mode::CAST_ROUND: return abi::Rounding::NearestAway;
    case Mode::CAST_TRUNC:
    case Mode::CAST_ZERO: return abi::Rounding::TowardZero;
    case Mode::CAST_ODD: return abi::Rounding::Odd;
    case Mode::CAST_HYBRID: return abi::Rounding::Hybrid;
    default: return abi::Rounding::NearestEven;
  }
}

}  // namespace ascsim

namespace ascsim::types {

template <class To, class From>
constexpr bool thread_casts(AscendC::RoundMode mode) {
  using AscendC::RoundMode;
  const auto is_pair = [](Types from, Types to) { return is_in<From>(from) && is_in<To>(to); };
  const auto is_either_way = [&](Types one, Types other) { return is_pair(one, other) || is_pair(other, one); };
  constexpr Types kNarrow = kOnlyHalf | kBfloat16;
  switch (mode) {
    case RoundMode::CAST_NONE: return is_pair(kNarrow, kOnlyFloat);
    case RoundMode::CAST_ODD: return is_pair(kOnlyFloat, kOnlyHalf);
    case RoundMode::CAST_EVEN:
    case RoundMode::CAST_ZERO:
      return is_either_way(kOnlyFloat, {ElementType::Int32, ElementType::Int64}) || is_pair(kOnlyFloat, kNarrow);
    default:
      return mode <= RoundMode::CAST_TRUNC && !std::is_same_v<To, From> &&
             (is_pair(kAllFloats, kAllFloats) || is_either_way(kAllFloats, kInts32) ||
              is_either_way(kOnlyFloat, kInts64));
  }
}

}  // namespace ascsim::types

namespace AscendC::Simt {

enum class SatMode { NO_SAT, SAT };

template <class To, class From, RoundMode mode, SatMode saturation = SatMode::NO_SAT>
To Cast(From value) {
  using Lane = typename ascsim::LaneOf<To>::type;
  static_assert(mode != RoundMode::UNKNOWN && (mode != RoundMode::CAST_HYBRID || std::is_same_v<Lane, hifloat8_t>),
                "a thread cannot round to this type in this mode");
  ASCSIM_RULE((thread_casts<To, From>(mode)), "Simt::Cast has no such pair of types in this mode")
  return ascsim::thread_cast<Lane>(value, ascsim::thread_rounding(mode), saturation == SatMode::SAT);
}

}  // namespace AscendC::Simt

#define ASCSIM_CAST(name, From, To, rounding, saturates)                               \
  ASCSIM_BUILT_IN auto name(From value) {                                              \
    return ascsim::thread_cast<To>(value, ascsim::abi::Rounding::rounding, saturates); \
  }
#define ASCSIM_ROUNDINGS(name, From, To, suffix, saturates)        \
  ASCSIM_CAST(name##_rn##suffix, From, To, NearestEven, saturates) \
  ASCSIM_CAST(name##_rz##suffix, From, To, TowardZero, saturates)  \
  ASCSIM_CAST(name##_rd##suffix, From, To, Down, saturates)        \
  ASCSIM_CAST(name##_ru##suffix, From, To, Up, saturates)          \
  ASCSIM_CAST(name##_rna##suffix, From, To, NearestAway, saturates)
#define ASCSIM_CASTS(name, From, To) ASCSIM_ROUNDINGS(name, From, To, , false)
#define ASCSIM_SATURATING_CASTS(name, From, To) ASCSIM_ROUNDINGS(name, From, To, _sat, true)
#define ASCSIM_INTEGER_CASTS(name, T)        \
  ASCSIM_CASTS(__##name##2##name, T, T)      \
  ASCSIM_CASTS(__##name##2int, T, int32_t)   \
  ASCSIM_CASTS(__##name##2uint, T, uint32_t) \
  ASCSIM_CASTS(__##name##2ll, T, int64_t)    \
  ASCSIM_CASTS(__##name##2ull, T, uint64_t)  \
  ASCSIM_CASTS(__int2##name, int32_t, T)     \
  ASCSIM_CASTS(__uint2##name, uint32_t, T)   \
  ASCSIM_CASTS(__ll2##name, int64_t, T)      \
  ASCSIM_CASTS(__ull2##name, uint64_t, T)

// What both 16-bit types have.
#define ASCSIM_NARROW_CASTS(name, T, Pair)                                                               \
  ASCSIM_INTEGER_CASTS(name, T)                                                                          \
  ASCSIM_CAST(__float2##name, float, T, NearestEven, false)                                              \
  ASCSIM_CASTS(__float2##name, float, T)                                                                 \
  ASCSIM_SATURATING_CASTS(__float2##name, float, T)                                                      \
  ASCSIM_CASTS(__float22##name##2, float2, T)                                                            \
  ASCSIM_SATURATING_CASTS(__float22##name##2, float2, T)                                                 \
  ASCSIM_BUILT_IN Pair __floats2##name##2_rn(float x, float y) { return __float22##name##2_rn({x, y}); } \
  ASCSIM_BUILT_IN float __##name##2float(T value) { return value; }                                      \
  ASCSIM_BUILT_IN float2 __##name##22float2(Pair pair) { return {pair.x, pair.y}; }                      \
  constexpr T __ushort_as_##name(unsigned short bits) { return T::from_bits(bits); }                     \
  ASCSIM_BUILT_IN Pair __halves2##name##2(T x, T y) { return {x, y}; }                                   \
  ASCSIM_BUILT_IN T __low2##name(Pair pair) { return pair.x; }                                           \
  ASCSIM_BUILT_IN T __high2##name(Pair pair) { return pair.y; }                                          \
  ASCSIM_BUILT_IN float __low2float(Pair pair) { return pair.x; }                                        \
  ASCSIM_BUILT_IN float __high2float(Pair pair) { return pair.y; }                                       \
  ASCSIM_BUILT_IN Pair __low2##name##2(Pair pair) { return {pair.x, pair.x}; }                           \
  ASCSIM_BUILT_IN Pair __high2##name##2(Pair pair) { return {pair.y, pair.y}; }                          \
  ASCSIM_BUILT_IN Pair __lows2##name##2(Pair a, Pair b) { return {a.x, b.x}; }                           \
  ASCSIM_BUILT_IN Pair __highs2##name##2(Pair a, Pair b) { return {a.y, b.y}; }                          \
  ASCSIM_BUILT_IN Pair __lowhigh2highlow(Pair pair) { return {pair.y, pair.x}; }

ASCSIM_INTEGER_CASTS(float, float)
ASCSIM_NARROW_CASTS(half, half, half2)
ASCSIM_NARROW_CASTS(bfloat16, bfloat16_t, bfloat16x2_t)

ASCSIM_CASTS(__half2bfloat16, half, bfloat16_t)
ASCSIM_CASTS(__bfloat162half, bfloat16_t, half)
ASCSIM_SATURATING_CASTS(__bfloat162half, bfloat16_t, half)
ASCSIM_SATURATING_CASTS(__int2half, int32_t, half)
ASCSIM_SATURATING_CASTS(__uint2half, uint32_t, half)
ASCSIM_CAST(__float2half_ro, float, half, Odd, false)
ASCSIM_CAST(__float2half_ro_sat, float, half, Odd, true)
ASCSIM_CAST(__float22half2_ro, float2, half, Odd, false)
ASCSIM_CAST(__float22half2_ro_sat, float2, half, Odd, true)

ASCSIM_CAST(lrintf, float, int64_t, NearestEven, false)
ASCSIM_CAST(llrintf, float, int64_t, NearestEven, false)
ASCSIM_CAST(lroundf, float, int64_t, NearestAway, false)
ASCSIM_CAST(llroundf, float, int64_t, NearestAway, false)

#undef ASCSIM_NARROW_CASTS
#undef ASCSIM_INTEGER_CASTS
#undef ASCSIM_SATURATING_CASTS
#undef ASCSIM_CASTS
#undef ASCSIM_ROUNDINGS
#undef ASCSIM_CAST

ASCSIM_BUILT_IN bfloat16x2_t __float2bfloat162_rn(float value) { return __floats2bfloat162_rn(value, value); }
ASCSIM_BUILT_IN bfloat16x2_t __bfloat162bfloat162(bfloat16_t value) { return {value, value}; }

constexpr float __int_as_float(int bits) { return __builtin_bit_cast(float, bits); }
constexpr float __uint_as_float(unsigned bits) { return __builtin_bit_cast(float, bits); }
constexpr int __float_as_int(float value) { return __builtin_bit_cast(int, value); }
constexpr unsigned __float_as_uint(float value) { return __builtin_bit_cast(unsigned, value); }
