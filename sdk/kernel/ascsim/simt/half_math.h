// A SIMT thread's functions of half and bfloat16_t, and of pairs of them. Each rounds once, to nearest even.
#pragma once

#include "ascsim/simt/math.h"

// A function of numbers, and its twin that works on each half of pairs.
#define ASCSIM_NARROW_1(name, pair_name, result)            \
  template <const ascsim::abi::FloatFormat& format>         \
  ascsim::Float16<format> name(ascsim::Float16<format> x) { \
    return result;                                          \
  }                                                         \
  template <class T>                                        \
  ascsim::Vector2<T> pair_name(ascsim::Vector2<T> a) {      \
    return {name(a.x), name(a.y)};                          \
  }
#define ASCSIM_NARROW_2(name, pair_name, result)                                 \
  ASCSIM_BUILT_IN half name(half x, half y) { return result; }                   \
  ASCSIM_BUILT_IN bfloat16_t name(bfloat16_t x, bfloat16_t y) { return result; } \
  template <class T>                                                             \
  ascsim::Vector2<T> pair_name(ascsim::Vector2<T> a, ascsim::Vector2<T> b) {     \
    return {name(a.x, b.x), name(a.y, b.y)};                                     \
  }
#define ASCSIM_NARROW_3(name, pair_name, result)                                                   \
  ASCSIM_BUILT_IN half name(half x, half y, half z) { return result; }                             \
  ASCSIM_BUILT_IN bfloat16_t name(bfloat16_t x, bfloat16_t y, bfloat16_t z) { return result; }     \
  template <class T>                                                                               \
  ascsim::Vector2<T> pair_name(ascsim::Vector2<T> a, ascsim::Vector2<T> b, ascsim::Vector2<T> c) { \
    return {name(a.x, b.x, c.x), name(a.y, b.y, c.y)};                                             \
  }
// Of pairs, a comparison gives 1 or 0 for each half, a mask, or whether it holds for both.
#define ASCSIM_NARROW_COMPARISON(name, holds)                                             \
  ASCSIM_BUILT_IN bool __h##name(float x, float y) { return holds; }                      \
  template <class T>                                                                      \
  ascsim::Vector2<T> __h##name##x2(ascsim::Vector2<T> a, ascsim::Vector2<T> b) {          \
    return {__h##name(a.x, b.x), __h##name(a.y, b.y)};                                    \
  }                                                                                       \
  template <class T>                                                                      \
  unsigned __h##name##x2_mask(ascsim::Vector2<T> a, ascsim::Vector2<T> b) {               \
    return (__h##name(a.x, b.x) ? 0xFFFFU : 0) | (__h##name(a.y, b.y) ? 0xFFFF0000U : 0); \
  }                                                                                       \
  template <class T>                                                                      \
  bool __hb##name##x2(ascsim::Vector2<T> a, ascsim::Vector2<T> b) {                       \
    return __h##name(a.x, b.x) && __h##name(a.y, b.y);                                    \
  }
// With NaN, the plain form is false and the one that ends in `u` is true.
#define ASCSIM_NARROW_COMPARISONS(name, op)                              \
  ASCSIM_NARROW_COMPARISON(name, !__builtin_isunordered(x, y) && x op y) \
  ASCSIM_NARROW_COMPARISON(name##u, __builtin_isunordered(x, y) || x op y)

ASCSIM_NARROW_1(hfloor, h2floor, floorf(x))
ASCSIM_NARROW_1(hceil, h2ceil, ceilf(x))
ASCSIM_NARROW_1(htrunc, h2trunc, truncf(x))
ASCSIM_NARROW_1(hrint, h2rint, rintf(x))
ASCSIM_NARROW_1(hsqrt, h2sqrt, sqrtf(x))
ASCSIM_NARROW_1(hrsqrt, h2rsqrt, rsqrtf(x))
ASCSIM_NARROW_1(hrcp, h2rcp, 1 / x)
ASCSIM_NARROW_1(hexp, h2exp, expf(x))
ASCSIM_NARROW_1(hexp2, h2exp2, exp2f(x))
ASCSIM_NARROW_1(hexp10, h2exp10, exp10f(x))
ASCSIM_NARROW_1(hlog, h2log, logf(x))
ASCSIM_NARROW_1(hlog2, h2log2, log2f(x))
ASCSIM_NARROW_1(hlog10, h2log10, log10f(x))
ASCSIM_NARROW_1(hsin, h2sin, sinf(x))
ASCSIM_NARROW_1(hcos, h2cos, cosf(x))
ASCSIM_NARROW_1(htanh, h2tanh, tanhf(x))
ASCSIM_NARROW_1(__habs, __habsx2, fabsf(x))
ASCSIM_NARROW_1(__hneg, __hnegx2, -x)

ASCSIM_NARROW_2(__hadd, __haddx2, x + y)
ASCSIM_NARROW_2(__hsub, __hsubx2, x - y)
ASCSIM_NARROW_2(__hmul, __hmulx2, x* y)
ASCSIM_NARROW_2(__hdiv, __hdivx2, x / y)
ASCSIM_NARROW_2(__hmax, __hmaxx2, ::max(x, y))
ASCSIM_NARROW_2(__hmin, __hminx2, ::min(x, y))
ASCSIM_NARROW_2(__hmax_nan, __hmaxx2_nan, ::isnan<>(x) || ::isnan<>(y) ? x + y : ::max(x, y))
ASCSIM_NARROW_2(__hmin_nan, __hminx2_nan, ::isnan<>(x) || ::isnan<>(y) ? x + y : ::min(x, y))

ASCSIM_NARROW_3(__hfma, __hfmax2, static_cast<decltype(x)>(ascsim::abi::fused_multiply_add(x, y, z)))
ASCSIM_NARROW_3(__hfma_relu, __hfmax2_relu, __hmax_nan(__hfma(x, y, z), decltype(x)(0)))

ASCSIM_NARROW_COMPARISONS(eq, ==)
ASCSIM_NARROW_COMPARISONS(ne, !=)
ASCSIM_NARROW_COMPARISONS(lt, <)
ASCSIM_NARROW_COMPARISONS(le, <=)
ASCSIM_NARROW_COMPARISONS(gt, >)
ASCSIM_NARROW_COMPARISONS(ge, >=)

#undef ASCSIM_NARROW_COMPARISONS
#undef ASCSIM_NARROW_COMPARISON
#undef ASCSIM_NARROW_3
#undef ASCSIM_NARROW_2
#undef ASCSIM_NARROW_1

ASCSIM_BUILT_IN bool __hisnan(float x) { return ::isnan<>(x); }
ASCSIM_BUILT_IN bool __hisinf(float x) { return ::isinf<>(x); }

template <class T>
ascsim::Vector2<T> __isnanx2(ascsim::Vector2<T> a) {
  return {__hisnan(a.x), __hisnan(a.y)};
}

// a * b + c, with each pair as a complex number.
template <class T>
ascsim::Vector2<T> __hcmadd(ascsim::Vector2<T> a, ascsim::Vector2<T> b, ascsim::Vector2<T> c) {
  return {__hfma(-a.y, b.y, __hfma(a.x, b.x, c.x)), __hfma(a.y, b.x, __hfma(a.x, b.y, c.y))};
}
