// A SIMT thread's integer and bit functions, in both spellings.
#pragma once

#include <type_traits>

#include "ascsim/ascendc/scalar_math.h"
#include "ascsim/simt/casts.h"

namespace ascsim {

template <class T>
constexpr uint64_t unsigned_bits(T value) {
  return static_cast<std::make_unsigned_t<T>>(value);
}

// The low 24 bits, as a signed number.
constexpr int64_t low_24_bits(int value) { return ((value & 0xFFFFFF) ^ 0x800000) - 0x800000; }

template <class T>
constexpr T high_product(T x, T y) {
  __extension__ using Wide = std::conditional_t<std::is_signed_v<T>, __int128, unsigned __int128>;
  return static_cast<T>(Wide{x} * y >> 8 * sizeof(T));
}

template <class T>
ASCSIM_API constexpr T reversed_bits(T x) {
  uint64_t reversed = 0;
  for (size_t bit = 0; bit < 8 * sizeof(T); ++bit) reversed = reversed << 1 | (unsigned_bits(x) >> bit & 1);
  return static_cast<T>(reversed);
}

template <class T>
constexpr int32_t leading_zeros(T x) {
  return static_cast<int32_t>(AscendC::CountLeadingZero(unsigned_bits(x)) - 8 * (8 - sizeof(T)));
}

template <class T>
constexpr int32_t set_bits(T x) {
  return __builtin_popcountll(unsigned_bits(x));
}

// Counts from 1; 0 if no bit is set.
template <class T>
constexpr int32_t first_set_bit(T x) {
  return __builtin_ffsll(x);
}

// Each of the selector's low four nibbles picks one of the eight bytes of y:x.
template <class T>
ASCSIM_API constexpr T picked_bytes(T x, T y, T selector) {
  const uint64_t bytes = unsigned_bits(y) << 32 | unsigned_bits(x);
  uint64_t result = 0;
  for (int i = 0; i < 4; ++i) result |= (bytes >> 8 * (selector >> 4 * i & 7) & 0xFF) << 8 * i;
  return static_cast<T>(result);
}

}  // namespace ascsim

namespace AscendC::Simt {

#define ASCSIM_SIMT_NAME(Name, types, result, ...)  \
  template <class T>                                \
  ASCSIM_API constexpr auto Name(__VA_ARGS__) {     \
    ASCSIM_TAKES("Simt::" #Name, T, on_both(types)) \
    return ascsim::result;                          \
  }
ASCSIM_SIMT_NAME(MulHi, kInts32, high_product(x, y), T x, T y)
ASCSIM_SIMT_NAME(Brev, kUnsigned - kInts8 - kInts16, reversed_bits(x), T x)
ASCSIM_SIMT_NAME(Popc, kUnsigned - kInts8 - kInts16, set_bits(x), T x)
ASCSIM_SIMT_NAME(Clz, kInts32 | kInts64, leading_zeros(x), T x)
ASCSIM_SIMT_NAME(Ffs, kSignedInts - kInts8 - kInts16, first_set_bit(x), T x)
ASCSIM_SIMT_NAME(BytePerm, kInts32 - kSignedInts, picked_bytes(x, y, selector), T x, T y, T selector)
#undef ASCSIM_SIMT_NAME

}  // namespace AscendC::Simt

#define ASCSIM_BIT_FUNCTION(name, function) \
  template <class T>                        \
  constexpr auto name(T x) {                \
    return ascsim::function(+x);            \
  }
ASCSIM_BIT_FUNCTION(__brev, reversed_bits)
ASCSIM_BIT_FUNCTION(__clz, leading_zeros)
ASCSIM_BIT_FUNCTION(__popc, set_bits)
ASCSIM_BIT_FUNCTION(__ffs, first_set_bit)
#undef ASCSIM_BIT_FUNCTION

#define ASCSIM_INTEGER_FUNCTION(T, name, result) \
  ASCSIM_BUILT_IN T name(T x, T y) { return static_cast<T>(result); }
ASCSIM_INTEGER_FUNCTION(int, __mulhi, ascsim::high_product(x, y))
ASCSIM_INTEGER_FUNCTION(unsigned, __umulhi, ascsim::high_product(x, y))
ASCSIM_INTEGER_FUNCTION(long long, __mul64hi, ascsim::high_product(x, y))
ASCSIM_INTEGER_FUNCTION(unsigned long long, __umul64hi, ascsim::high_product(x, y))
ASCSIM_INTEGER_FUNCTION(int, __mul24, ascsim::low_24_bits(x) * ascsim::low_24_bits(y))
ASCSIM_INTEGER_FUNCTION(unsigned, __umul24, (x & 0xFFFFFF) * (y & 0xFFFFFF))
ASCSIM_INTEGER_FUNCTION(int, __hadd, (int64_t{x} + y) >> 1)
ASCSIM_INTEGER_FUNCTION(int, __rhadd, (int64_t{x} + y + 1) >> 1)
ASCSIM_INTEGER_FUNCTION(unsigned, __uhadd, (int64_t{x} + y) >> 1)
ASCSIM_INTEGER_FUNCTION(unsigned, __urhadd, (int64_t{x} + y + 1) >> 1)
ASCSIM_INTEGER_FUNCTION(unsigned, umax, ::max(x, y))
ASCSIM_INTEGER_FUNCTION(unsigned, umin, ::min(x, y))
ASCSIM_INTEGER_FUNCTION(long long, llmax, ::max(x, y))
ASCSIM_INTEGER_FUNCTION(long long, llmin, ::min(x, y))
ASCSIM_INTEGER_FUNCTION(unsigned long long, ullmax, ::max(x, y))
ASCSIM_INTEGER_FUNCTION(unsigned long long, ullmin, ::min(x, y))
#undef ASCSIM_INTEGER_FUNCTION

ASCSIM_BUILT_IN long labs(long x) { return x < 0 ? -x : x; }
ASCSIM_BUILT_IN long long llabs(long long x) { return x < 0 ? -x : x; }
ASCSIM_BUILT_IN long long __mul_i32toi64(int x, int y) { return int64_t{x} * y; }
ASCSIM_BUILT_IN unsigned long long __mul_i32toi64(unsigned x, unsigned y) { return uint64_t{x} * y; }
ASCSIM_BUILT_IN unsigned __usad(unsigned x, unsigned y, unsigned z) { return (x < y ? y - x : x - y) + z; }
ASCSIM_BUILT_IN unsigned __sad(int x, int y, unsigned z) { return static_cast<unsigned>(labs(long{x} - y)) + z; }
ASCSIM_BUILT_IN unsigned __byte_perm(unsigned x, unsigned y, unsigned selector) {
  return ascsim::picked_bytes(x, y, selector);
}
