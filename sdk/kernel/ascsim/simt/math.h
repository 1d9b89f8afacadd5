// A SIMT thread's float functions, in both spellings. Values come from the host's C library or from double precision,
// so they can differ from the device's own approximations in the last places.
#pragma once

#include "ascsim/simt/integer_math.h"

namespace ascsim {

inline float flush_subnormal(float x) { return __builtin_fabsf(x) < __FLT_MIN__ ? __builtin_copysignf(0, x) : x; }

template <class... Floats>
double norm_of(Floats... values) {
  double length = 0;
  ((length = __builtin_hypot(length, values)), ...);
  return length;
}

template <class T>
double norm_at(int count, const T* values) {
  double length = 0;
  for (int i = 0; i < count; ++i) length = __builtin_hypot(length, values[i]);
  return length;
}

inline constexpr double kSqrtTwo = 1.4142135623730951;

}  // namespace ascsim

// The `Simt::` name works in float.
#define ASCSIM_MATH_OF(types, name, Name, result, ...)                                   \
  ASCSIM_BUILT_IN float name(__VA_ARGS__) { return static_cast<float>(result); }         \
  namespace AscendC::Simt {                                                              \
  template <class T, class... Others>                                                    \
  auto Name(T x, Others... others) -> decltype(static_cast<T>(::name<>(x, others...))) { \
    ASCSIM_TAKES("Simt::" #Name, T, on_both(types))                                      \
    return static_cast<T>(::name<>(x, others...));                                       \
  }                                                                                      \
  }
#define ASCSIM_MATH(...) ASCSIM_MATH_OF(kOnlyFloat, __VA_ARGS__)
#define ASCSIM_ROUNDING(name, Name) ASCSIM_MATH_OF(kAllFloats, name, Name, __builtin_##name(x), float x)
#define ASCSIM_MATH_1(name, Name, result) ASCSIM_MATH(name, Name, result, float x)
#define ASCSIM_LIBM_1(name, Name) ASCSIM_MATH_1(name, Name, __builtin_##name(x))
#define ASCSIM_LIBM_2(name, Name) ASCSIM_MATH(name, Name, __builtin_##name(x, y), float x, float y)

// The compiler has no built-in names for these.
namespace ascsim::libm {
float exp10f(float) noexcept __asm__("exp10f");
void sincosf(float, float*, float*) noexcept __asm__("sincosf");
float jnf(int, float) noexcept __asm__("jnf");
float ynf(int, float) noexcept __asm__("ynf");
}  // namespace ascsim::libm

ASCSIM_ROUNDING(floorf, Floor)
ASCSIM_ROUNDING(ceilf, Ceil)
ASCSIM_ROUNDING(truncf, Trunc)
ASCSIM_ROUNDING(roundf, Round)
ASCSIM_ROUNDING(rintf, Rint)
ASCSIM_LIBM_1(nearbyintf, NearbyInt)

ASCSIM_LIBM_2(fdimf, Fdim)
ASCSIM_LIBM_2(fmodf, Mod)
ASCSIM_LIBM_2(remainderf, Remainder)
ASCSIM_LIBM_2(copysignf, CopySign)
ASCSIM_LIBM_2(nextafterf, NextAfter)
ASCSIM_MATH(ldexpf, Ldexp, __builtin_ldexpf(x, exponent), float x, int exponent)
ASCSIM_MATH(scalblnf, ScaLbn, __builtin_scalblnf(x, exponent), float x, long exponent)

ASCSIM_LIBM_1(sqrtf, Sqrt)
ASCSIM_LIBM_1(cbrtf, Cbrt)
ASCSIM_LIBM_2(powf, Pow)
ASCSIM_LIBM_2(hypotf, Hypot)
ASCSIM_MATH_1(rsqrtf, Rsqrt, 1 / __builtin_sqrt(x))
ASCSIM_MATH_1(rcbrtf, Rcbrt, 1 / __builtin_cbrt(x))
ASCSIM_MATH(rhypotf, Rhypot, 1 / ascsim::norm_of(x, y), float x, float y)
ASCSIM_MATH(norm3df, Norm3d, ascsim::norm_of(x, y, z), float x, float y, float z)
ASCSIM_MATH(rnorm3df, Rnorm3d, 1 / ascsim::norm_of(x, y, z), float x, float y, float z)
ASCSIM_MATH(norm4df, Norm4d, ascsim::norm_of(x, y, z, w), float x, float y, float z, float w)
ASCSIM_MATH(rnorm4df, Rnorm4d, 1 / ascsim::norm_of(x, y, z, w), float x, float y, float z, float w)

ASCSIM_LIBM_1(expf, Exp)
ASCSIM_LIBM_1(exp2f, Exp2)
ASCSIM_LIBM_1(expm1f, Expm1)
ASCSIM_MATH_1(exp10f, Exp10, ascsim::libm::exp10f(x))
ASCSIM_LIBM_1(logf, Log)
ASCSIM_LIBM_1(log2f, Log2)
ASCSIM_LIBM_1(log10f, Log10)
ASCSIM_LIBM_1(log1pf, Log1p)
ASCSIM_LIBM_1(logbf, Logb)

ASCSIM_LIBM_1(sinf, Sin)
ASCSIM_LIBM_1(cosf, Cos)
ASCSIM_LIBM_1(tanf, Tan)
ASCSIM_LIBM_1(asinf, Asin)
ASCSIM_LIBM_1(acosf, Acos)
ASCSIM_LIBM_1(atanf, Atan)
ASCSIM_LIBM_2(atan2f, Atan2)
ASCSIM_LIBM_1(sinhf, Sinh)
ASCSIM_LIBM_1(coshf, Cosh)
ASCSIM_LIBM_1(tanhf, Tanh)
ASCSIM_LIBM_1(asinhf, Asinh)
ASCSIM_LIBM_1(acoshf, Acosh)
ASCSIM_LIBM_1(atanhf, Atanh)
ASCSIM_MATH_1(sinpif, Sinpi, ascsim::abi::sin_pi(x))
ASCSIM_MATH_1(cospif, Cospi, ascsim::abi::cos_pi(x))
ASCSIM_MATH_1(tanpif, Tanpi, ascsim::abi::sin_pi(x) / ascsim::abi::cos_pi(x))

ASCSIM_LIBM_1(erff, Erf)
ASCSIM_LIBM_1(erfcf, Erfc)
ASCSIM_LIBM_1(tgammaf, Tgamma)
ASCSIM_LIBM_1(lgammaf, Lgamma)
ASCSIM_MATH_1(erfinvf, Erfinv, ascsim::abi::inverse_erf(x))
ASCSIM_MATH_1(erfcinvf, Erfcinv, ascsim::abi::inverse_erfc(x))
ASCSIM_MATH_1(erfcxf, Erfcx, ascsim::abi::scaled_erfc(x))
ASCSIM_MATH_1(normcdff, Normcdf, __builtin_erfc(-x / ascsim::kSqrtTwo) / 2)
ASCSIM_MATH_1(cyl_bessel_i0f, CylBesselI0, ascsim::abi::modified_bessel(0, x))
ASCSIM_MATH_1(cyl_bessel_i1f, CylBesselI1, ascsim::abi::modified_bessel(1, x))
ASCSIM_MATH_1(j0f, J0, ascsim::libm::jnf(0, x))
ASCSIM_MATH_1(j1f, J1, ascsim::libm::jnf(1, x))
ASCSIM_MATH_1(y0f, Y0, ascsim::libm::ynf(0, x))
ASCSIM_MATH_1(y1f, Y1, ascsim::libm::ynf(1, x))

#undef ASCSIM_LIBM_2
#undef ASCSIM_LIBM_1
#undef ASCSIM_MATH_1
#undef ASCSIM_ROUNDING
#undef ASCSIM_MATH
#undef ASCSIM_MATH_OF

ASCSIM_BUILT_IN bool isnan(float x) { return __builtin_isnan(x); }
ASCSIM_BUILT_IN bool isinf(float x) { return __builtin_isinf(x); }
ASCSIM_BUILT_IN bool isfinite(float x) { return __builtin_isfinite(x); }
ASCSIM_BUILT_IN int signbit(float x) { return __float_as_int(x) < 0 ? 1 : 0; }
ASCSIM_BUILT_IN int ilogbf(float x) { return x == 0 || __builtin_isnan(x) ? INT32_MIN : __builtin_ilogbf(x); }

ASCSIM_BUILT_IN float fabsf(float x) { return __builtin_fabsf(x); }
ASCSIM_BUILT_IN float fmaxf(float x, float y) { return ::max(x, y); }
ASCSIM_BUILT_IN float fminf(float x, float y) { return ::min(x, y); }
ASCSIM_BUILT_IN float fmaf(float x, float y, float z) { return __builtin_fmaf(x, y, z); }
ASCSIM_BUILT_IN float scalbnf(float x, int exponent) { return ldexpf(x, exponent); }
ASCSIM_BUILT_IN float jnf(int order, float x) { return ascsim::libm::jnf(order, x); }
ASCSIM_BUILT_IN float ynf(int order, float x) { return ascsim::libm::ynf(order, x); }
ASCSIM_BUILT_IN float normcdfinvf(float x) {
  return static_cast<float>(0 - ascsim::kSqrtTwo * ascsim::abi::inverse_erfc(2.0 * x));
}
ASCSIM_BUILT_IN float fdividef(float x, float y) {
  return ascsim::flush_subnormal(ascsim::flush_subnormal(x) / ascsim::flush_subnormal(y));
}

// The device compiler's own names.
ASCSIM_BUILT_IN float __fdividef(float x, float y) { return fdividef(x, y); }
ASCSIM_BUILT_IN float __saturatef(float x) { return x > 0 ? fminf(x, 1) : 0; }
ASCSIM_BUILT_IN float __floorf(float x) { return floorf(x); }
// The C library declares these two but does not export them, so a template would not do.
extern "C" ASCSIM_INLINE float __expf(float x) noexcept { return expf(x); }
extern "C" ASCSIM_INLINE float __logf(float x) noexcept { return logf(x); }

// These make their own loads and stores, so that a pointer into UB or GM is checked.
ASCSIM_BUILT_IN float normf(int count, const float* values) {
  return static_cast<float>(ascsim::norm_at(count, values));
}
ASCSIM_BUILT_IN float rnormf(int count, const float* values) {
  return static_cast<float>(1 / ascsim::norm_at(count, values));
}
ASCSIM_BUILT_IN void sincosf(float x, float* sine, float* cosine) {
  float own_sine = 0;
  float own_cosine = 0;
  ascsim::libm::sincosf(x, &own_sine, &own_cosine);
  *sine = own_sine;
  *cosine = own_cosine;
}
ASCSIM_BUILT_IN void sincospif(float x, float* sine, float* cosine) {
  *sine = sinpif(x);
  *cosine = cospif(x);
}
ASCSIM_BUILT_IN float modff(float x, float* whole) {
  *whole = truncf(x);
  return copysignf(__builtin_isinf(x) ? 0 : x - truncf(x), x);
}
ASCSIM_BUILT_IN float frexpf(float x, int* exponent) {
  int own = 0;
  const float fraction = __builtin_frexpf(x, &own);
  *exponent = own;
  return fraction;
}
ASCSIM_BUILT_IN float remquof(float x, float y, int* quotient) {
  int own = 0;
  const float remainder = __builtin_remquof(x, y, &own);
  *quotient = own;
  return remainder;
}

namespace AscendC::Simt {

#define ASCSIM_SIMT_NAME(Result, Name, types, result, ...) \
  template <class T>                                       \
  Result Name(__VA_ARGS__) {                               \
    ASCSIM_TAKES("Simt::" #Name, T, on_both(types))        \
    return static_cast<Result>(result);                    \
  }
ASCSIM_SIMT_NAME(T, Abs, kFloats | (kSignedInts - kInts8 - kInts16), Std::abs(x), T x)
ASCSIM_SIMT_NAME(T, Max, kFloats | kInts, ::max(x, y), T x, T y)
ASCSIM_SIMT_NAME(T, Min, kFloats | kInts, ::min(x, y), T x, T y)
ASCSIM_SIMT_NAME(T, Fma, kFloats, sizeof(T) == 2 ? ascsim::abi::fused_multiply_add(x, y, z) : fmaf(x, y, z), T x, T y,
                 T z)
ASCSIM_SIMT_NAME(bool, IsNan, kFloats, ::isnan<>(x), T x)
ASCSIM_SIMT_NAME(bool, IsInf, kFloats, ::isinf<>(x), T x)
ASCSIM_SIMT_NAME(bool, IsFinite, kFloats, ::isfinite<>(x), T x)
ASCSIM_SIMT_NAME(int, Ilogb, kOnlyFloat, ::ilogbf<>(x), T x)
ASCSIM_SIMT_NAME(T, Frexp, kOnlyFloat, ::frexpf<>(x, &exponent), T x, int& exponent)
ASCSIM_SIMT_NAME(T, RemQuo, kOnlyFloat, ::remquof<>(x, y, quotient), T x, T y, int* quotient)
ASCSIM_SIMT_NAME(void, Sincos, kOnlyFloat, ::sincosf<>(x, &sine, &cosine), T x, T& sine, T& cosine)
ASCSIM_SIMT_NAME(void, Sincospi, kOnlyFloat, ::sincospif<>(x, &sine, &cosine), T x, T& sine, T& cosine)
ASCSIM_SIMT_NAME(float, Norm, kInts32 - kUnsigned, normf(count, values), T count, const float* values)
ASCSIM_SIMT_NAME(float, Rnorm, kInts32 - kUnsigned, rnormf(count, values), T count, const float* values)
ASCSIM_SIMT_NAME(float, Jn, kInts32 - kUnsigned, jnf(order, x), T order, float x)
ASCSIM_SIMT_NAME(float, Yn, kInts32 - kUnsigned, ynf(order, x), T order, float x)
#undef ASCSIM_SIMT_NAME

}  // namespace AscendC::Simt
