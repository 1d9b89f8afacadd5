// Float and integer functions. The C library's header comes after ours here, and before it in narrow_test.cpp.
// clang-format off
#include "kernel_operator.h"
// clang-format on

namespace {
// Compiled as a kernel sees the names: without the C library.
float own_log1p(float x) { return log1pf(x) + 0 * __expf(x); }
float own_max(float x, float y) { return fmaxf(x, y); }
long own_lround(float x) { return lroundf(x); }
float own_modf(float x, float* whole) { return modff(x, whole); }
}  // namespace

#include <gtest/gtest.h>
#include <math.h>  // NOLINT(modernize-deprecated-headers): it also puts the C++ overloads in the global namespace

#include <algorithm>
#include <numbers>
#include <string>

namespace {

namespace Simt = AscendC::Simt;
using std::numbers::pi;

struct Function {
  const char* name;
  float (*c_style)(float);
  float (*simt_style)(float);
  long double (*reference)(long double);
  float low;
  float high;
};

// The y in [low, high] at which a monotonic function has this value.
long double solve(long double (*function)(long double), long double value, long double low, long double high) {
  const bool rises = function(low) < function(high);
  for (int step = 0; step < 80; ++step) ((function((low + high) / 2) < value) == rises ? low : high) = (low + high) / 2;
  return low;
}

// The integral forms of the Bessel functions, by the midpoint rule.
template <class Integrand>
long double mean_over_half_turn(Integrand integrand) {
  long double sum = 0;
  for (int step = 0; step < 200; ++step) sum += integrand((step + 0.5L) * pi / 200);
  return sum / 200;
}

#define FUNCTION(name, Name, reference, low, high)                                                                     \
  Function {                                                                                                           \
#name,                                                                                                             \
        [](float x) { return name(x); },                                                                               \
                                      [](float x) { return Simt::Name(x); },                                           \
                                                                          [](long double x)                            \
                                                                               -> long double { return reference; },   \
                                                                                                                  low, \
                                                                                                                  high \
  }

const Function kFunctions[] = {
    FUNCTION(floorf, Floor, floorl(x), -9, 9),
    FUNCTION(ceilf, Ceil, ceill(x), -9, 9),
    FUNCTION(truncf, Trunc, truncl(x), -9, 9),
    FUNCTION(roundf, Round, roundl(x), -16, 16),
    FUNCTION(rintf, Rint, rintl(x), -16, 16),
    FUNCTION(fabsf, Abs, fabsl(x), -9, 9),
    FUNCTION(sqrtf, Sqrt, sqrtl(x), 0, 99),
    FUNCTION(rsqrtf, Rsqrt, powl(x, -0.5), 0.1, 99),
    FUNCTION(cbrtf, Cbrt, cbrtl(x), -9, 9),
    FUNCTION(rcbrtf, Rcbrt, powl(x, -1.0L / 3), 0.1, 9),
    FUNCTION(expf, Exp, expl(x), -80, 80),
    FUNCTION(exp2f, Exp2, powl(2, x), -80, 80),
    FUNCTION(exp10f, Exp10, powl(10, x), -30, 30),
    FUNCTION(expm1f, Expm1, expl(x) - 1, -1, 1),
    FUNCTION(logf, Log, logl(x), 0.01, 99),
    FUNCTION(log2f, Log2, logl(x) / logl(2), 0.01, 99),
    FUNCTION(log10f, Log10, logl(x) / logl(10), 0.01, 99),
    FUNCTION(log1pf, Log1p, logl(1 + x), -0.9, 9),
    FUNCTION(sinf, Sin, sinl(x), -99, 99),
    FUNCTION(cosf, Cos, cosl(x), -99, 99),
    FUNCTION(tanf, Tan, tanl(x), -9, 9),
    FUNCTION(asinf, Asin, asinl(x), -1, 1),
    FUNCTION(acosf, Acos, acosl(x), -1, 1),
    FUNCTION(atanf, Atan, atanl(x), -9, 9),
    FUNCTION(sinhf, Sinh, sinhl(x), -9, 9),
    FUNCTION(coshf, Cosh, coshl(x), -9, 9),
    FUNCTION(tanhf, Tanh, tanhl(x), -9, 9),
    FUNCTION(asinhf, Asinh, asinhl(x), -9, 9),
    FUNCTION(acoshf, Acosh, acoshl(x), 1, 9),
    FUNCTION(atanhf, Atanh, atanhl(x), -0.99, 0.99),
    FUNCTION(sinpif, Sinpi, sinl(pi* x), -9.1, 9.2),
    FUNCTION(cospif, Cospi, cosl(pi* x), -9.1, 9.2),
    FUNCTION(tanpif, Tanpi, tanl(pi* x), -0.49, 0.48),
    FUNCTION(erff, Erf, erfl(x), -4, 4),
    FUNCTION(erfcf, Erfc, erfcl(x), -4, 9),
    FUNCTION(erfinvf, Erfinv, solve(erfl, x, -9, 9), -0.999, 0.998),
    FUNCTION(erfcinvf, Erfcinv, solve(erfcl, x, -9, 9), 1e-20, 1.99),
    FUNCTION(erfcxf, Erfcx, expl(x* x) * erfcl(x), -9, 100),
    FUNCTION(normcdff, Normcdf, (1 + erfl(x / sqrtl(2))) / 2, -5, 5),
    FUNCTION(tgammaf, Tgamma, tgammal(x), 0.1, 30),
    FUNCTION(lgammaf, Lgamma, logl(tgammal(x)), 2.5, 30),
    FUNCTION(cyl_bessel_i0f, CylBesselI0, mean_over_half_turn([=](auto t) { return expl(x * cosl(t)); }), -40, 41),
    FUNCTION(cyl_bessel_i1f, CylBesselI1, mean_over_half_turn([=](auto t) { return expl(x * cosl(t)) * cosl(t); }), -40,
             41),
    FUNCTION(j0f, J0, mean_over_half_turn([=](auto t) { return cosl(x * sinl(t)); }), -1.5, 1.6),
    FUNCTION(j1f, J1, mean_over_half_turn([=](auto t) { return cosl(t - x * sinl(t)); }), -2, 2.1),
    FUNCTION(y0f, Y0, y0l(x), 1.5, 3),
    FUNCTION(y1f, Y1, y1l(x), 0.1, 1.5),
};

TEST(SimtMath, BothSpellingsMatchAWiderReference) {
  for (const Function& function : kFunctions) {
    for (int step = 0; step <= 64; ++step) {
      const auto x = static_cast<float>(std::lerp<double>(function.low, function.high, step / 64.0));
      const auto expected = static_cast<double>(function.reference(x));
      ASSERT_NEAR(function.c_style(x), expected, 5e-7 * std::abs(expected)) << function.name << " of " << x;
      ASSERT_EQ(function.simt_style(x), function.c_style(x)) << function.name << " of " << x;
    }
    EXPECT_TRUE(std::isnan(function.simt_style(NAN))) << function.name;
  }
}

TEST(SimtMath, PolesAndEndsOfDomains) {
  EXPECT_EQ(erfinvf(-1), -INFINITY);
  EXPECT_TRUE(isnan(erfinvf(1.5)));
  EXPECT_EQ(erfcinvf(0), INFINITY);
  EXPECT_EQ(erfcxf(INFINITY), 0);
  EXPECT_EQ(erfcxf(-INFINITY), INFINITY);
  EXPECT_EQ(cyl_bessel_i1f(-INFINITY), -INFINITY);
  EXPECT_EQ(sinpif(1e30F), 0);
  EXPECT_EQ(cospif(1e30F), 1);
  EXPECT_EQ(tanpif(0.5), INFINITY);
  EXPECT_NEAR(normcdfinvf(0.975F), 1.959964, 1e-6);
  EXPECT_EQ(Simt::Ilogb(NAN), INT32_MIN);
  EXPECT_EQ(own_lround(NAN), 0);
  EXPECT_EQ(own_lround(-2.5), -3);
  EXPECT_EQ(fdividef(1e-38F, 1), 0);
  EXPECT_EQ(__saturatef(NAN), 0);
  EXPECT_EQ(__saturatef(7), 1);
}

TEST(SimtMath, FunctionsOfSeveralValues) {
  EXPECT_EQ(Simt::Pow(2.0F, 10.0F), 1024);
  EXPECT_EQ(Simt::Mod(7.0F, 4.0F), 3);
  EXPECT_EQ(Simt::Remainder(7.0F, 4.0F), -1);
  EXPECT_EQ(Simt::Ldexp(3.0F, 4), 48);
  EXPECT_EQ(Simt::Fma(0x1.000002p0F, 0x1.000002p0F, -0x1.000004p0F), 0x1p-46F);
  EXPECT_EQ(norm3df(0x2p100F, 0x3p100F, 0x6p100F), 0x7p100F);
  EXPECT_EQ(rnorm4df(1, 1, 1, 1), 0.5);
  const float sides[] = {3, 4};
  EXPECT_EQ(Simt::Norm(2, sides), 5);
  float whole = 0;
  EXPECT_EQ(own_modf(-2.25, &whole), -0.25);
  EXPECT_EQ(whole, -2);
  int exponent = 0;
  EXPECT_EQ(Simt::Frexp(48.0F, exponent), 0.75);
  EXPECT_EQ(exponent, 6);
}

TEST(SimtMath, ExtremesSkipNanAndOrderZeros) {
  EXPECT_EQ(own_max(NAN, -1), -1);
  EXPECT_EQ(own_max(-1, NAN), -1);
  EXPECT_FALSE(signbit(own_max(-0.0F, 0.0F)));
  EXPECT_TRUE(signbit(Simt::Min(0.0F, -0.0F)));
  EXPECT_EQ(Simt::Max(INT64_MAX, INT64_MAX - 1), INT64_MAX);
  EXPECT_EQ(min(-3, int64_t{2}), -3);
}

TEST(SimtMath, NamesGiveWayToTheStandardLibrary) {
  using namespace std;
  const int one = 1;
  const int two = 2;
  EXPECT_EQ(&max(one, two), &two);
  EXPECT_EQ(min(string("b"), string("a")), "a");
  EXPECT_FALSE(isinf(1e300));
  EXPECT_EQ(own_log1p(0.5), log1pf(0.5));
  EXPECT_EQ(__logf(1), 0);
}

TEST(SimtMath, IntegersAndBits) {
  EXPECT_EQ(__umulhi(0xFFFFFFFF, 0xFFFFFFFF), 0xFFFFFFFE);
  EXPECT_EQ(__mulhi(-1, 1), -1);
  EXPECT_EQ(__mul64hi(INT64_MIN, 4), -2);
  EXPECT_EQ(__umul64hi(UINT64_MAX, 16), 15U);
  EXPECT_EQ(__mul24(0x7FFFFFFF, 5), -5);
  EXPECT_EQ(__umul24(0xFF000002, 3), 6U);
  EXPECT_EQ(__brev(0x3U), 0xC0000000);
  EXPECT_EQ(__clz(0), 32);
  EXPECT_EQ(__clz(int64_t{1}), 63);
  EXPECT_EQ(__ffs(0), 0);
  EXPECT_EQ(__ffs(24), 4);
  EXPECT_EQ(__popc(UINT64_MAX), 64);
  EXPECT_EQ(__byte_perm(0x33221100, 0x77665544, 0x0F25), 0x00772255U);
  EXPECT_EQ(__sad(INT32_MIN, INT32_MAX, 0), UINT32_MAX);
  EXPECT_EQ(__hadd(INT32_MAX, INT32_MAX - 1), INT32_MAX - 1);
  EXPECT_EQ(__rhadd(-2, -1), -1);
  EXPECT_EQ(Simt::Abs(INT64_MIN + 1), INT64_MAX);
}

TEST(SimtMath, Constants) {
  EXPECT_EQ(ASCRT_PI_F, std::numbers::pi_v<float>);
  EXPECT_EQ(ASCRT_L2E_F, std::numbers::log2e_v<float>);
  EXPECT_NEAR(double{ASCRT_MINUS_PIO2_HI_F} + ASCRT_MINUS_PIO2_LO_F, -pi / 2, 1e-14);
  EXPECT_TRUE(isnan(ASCRT_NAN_F));
  EXPECT_EQ(ASCRT_MAX_NORMAL_FP16, 65504);
  EXPECT_EQ(ASCRT_ONE_BF16, 1);
}

}  // namespace
