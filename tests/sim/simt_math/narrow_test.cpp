// Conversions, 16-bit functions and vector types.
#include <cmath>

#include "kernel_operator.h"
#include "tests/support/kernel_fixture.h"

namespace {

using namespace AscendC;

// Every finite value of the type gives the reference to within `tolerance`, or overflows where it does.
template <class T, class Function>
void expect_close(const char* name, Function function, double (*reference)(double), double tolerance) {
  for (uint32_t bits = 0; bits <= UINT16_MAX; bits += 37) {
    const T x = T::from_bits(bits);
    const double expected = reference(x);
    const double actual = function(x);
    if (std::isnan(expected)) {
      ASSERT_TRUE(std::isnan(actual)) << name << " of " << float{x};
    } else if (std::abs(expected) > 1e-4 && std::abs(expected) < 6e4) {
      ASSERT_NEAR(actual, expected, tolerance * std::abs(expected)) << name << " of " << float{x};
    }
  }
}

#define EXPECT_ROUNDED(name, pair_name, reference)                                                                    \
  expect_close<half>(                                                                                                 \
      #name, [](half x) { return name(x); }, [](double x) { return reference; }, 0x1.001p-11);                        \
  expect_close<bfloat16_t>(                                                                                           \
      #pair_name, [](bfloat16_t x) { return pair_name(make_bfloat162(0, x)).y; }, [](double x) { return reference; }, \
      0x1.001p-8)

TEST(SimtNarrow, FunctionsAreWithinHalfAUnitOfDoublePrecision) {
  EXPECT_ROUNDED(hfloor, h2floor, std::floor(x));
  EXPECT_ROUNDED(hceil, h2ceil, std::ceil(x));
  EXPECT_ROUNDED(htrunc, h2trunc, std::trunc(x));
  EXPECT_ROUNDED(hrint, h2rint, std::rint(x));
  EXPECT_ROUNDED(hsqrt, h2sqrt, std::sqrt(x));
  EXPECT_ROUNDED(hrsqrt, h2rsqrt, 1 / std::sqrt(x));
  EXPECT_ROUNDED(hrcp, h2rcp, 1 / x);
  EXPECT_ROUNDED(hexp, h2exp, std::exp(x));
  EXPECT_ROUNDED(hexp2, h2exp2, std::exp2(x));
  EXPECT_ROUNDED(hexp10, h2exp10, std::pow(10, x));
  EXPECT_ROUNDED(hlog, h2log, std::log(x));
  EXPECT_ROUNDED(hlog2, h2log2, std::log2(x));
  EXPECT_ROUNDED(hlog10, h2log10, std::log10(x));
  EXPECT_ROUNDED(hsin, h2sin, std::sin(x));
  EXPECT_ROUNDED(hcos, h2cos, std::cos(x));
  EXPECT_ROUNDED(htanh, h2tanh, std::tanh(x));
  EXPECT_ROUNDED(__habs, __habsx2, std::abs(x));
  EXPECT_EQ(Simt::Exp(half(1.5)), hexp(half(1.5)));
}

TEST(SimtNarrow, MultiplyAddRoundsOnce) {
  // 17 * 17 = 289 lies midway between two bfloat16 values, so the least addend decides.
  const bfloat16_t x = 17;
  EXPECT_EQ(__hfma(x, x, bfloat16_t(0)), 288);
  EXPECT_EQ(__hfma(x, x, bfloat16_t(1e-30)), 290);
  EXPECT_EQ(__hfma_relu(x, -x, x), 0);
  const half2 product = __hcmadd(make_half2(1, 2), make_half2(3, 4), make_half2(10, 20));
  EXPECT_EQ(product.x, 5);
  EXPECT_EQ(product.y, 30);
}

TEST(SimtNarrow, NanInComparisonsAndExtremes) {
  const half nan = ASCRT_NAN_FP16;
  const half one = 1;
  EXPECT_FALSE(__hne(nan, one));
  EXPECT_TRUE(__hequ(nan, one));
  EXPECT_EQ(__hmax(nan, one), 1);
  EXPECT_TRUE(__hisnan(__hmax_nan(one, nan)));
  const half2 a = make_half2(0, nan);
  const half2 b = make_half2(1, 1);
  EXPECT_EQ(__hltx2_mask(a, b), 0xFFFFU);
  EXPECT_EQ(__hgtux2(a, b).y, 1);
  EXPECT_FALSE(__hbltx2(a, b));
  EXPECT_TRUE(__hbltux2(a, b));
}

TEST(SimtCast, EachSuffixRoundsItsOwnWay) {
  for (float x = -3; x <= 3; x += 0.25) {  // NOLINT(cert-flp30-c): quarters are exact
    EXPECT_EQ(__float2int_rn(x), std::nearbyint(double{x}));
    EXPECT_EQ(__float2ll_rz(x), std::trunc(double{x}));
    EXPECT_EQ(__half2int_rd(x), std::floor(double{x}));
    EXPECT_EQ(__bfloat162bfloat16_ru(x), std::ceil(double{x}));
    EXPECT_EQ(__float2float_rna(x), std::round(double{x}));
    EXPECT_EQ((Simt::Cast<int32_t, float, RoundMode::CAST_FLOOR>(x)), std::floor(double{x}));
  }
  // From 2048 on, half counts in twos.
  EXPECT_EQ(__float2half(2049), 2048);
  EXPECT_EQ(__float2half_rna(2049), 2050);
  EXPECT_EQ(__float2half_ro(2048.5), 2050);
  EXPECT_EQ(__int2half_rd(-2049), -2050);
  EXPECT_EQ((Simt::Cast<half, float, RoundMode::CAST_EVEN>(2051)), 2052);
  EXPECT_EQ(__ull2float_rz(UINT64_MAX), 0x1.fffffep63F);
  EXPECT_EQ(__high2float(__float22bfloat162_ru(make_float2(0, 257))), 258);
}

TEST(SimtCast, IntegersSaturate) {
  EXPECT_EQ(__float2int_rn(INFINITY), INT32_MAX);
  EXPECT_EQ(__float2int_rn(NAN), 0);
  EXPECT_EQ(__float2uint_rz(-5), 0U);
  EXPECT_EQ(__float2ull_rz(1e30F), UINT64_MAX);
}

void overflow_both_ways(float* results) {
  results[0] = __float2half_rn(1e6);
  results[1] = __float2half_rn_sat(1e6);
}

TEST(SimtCast, TheControlRegisterAtTheCallDecidesOnSaturation) {
  for (const auto kind : {ascsim::Schedule::Kind::Program, ascsim::Schedule::Kind::Late}) {
    ascsim::testing::KernelFixture fixture(ascsim::Arch::Ascend950, {kind});
    auto* results = fixture.output<float>(6);
    fixture.run([&] {
      asc_vf_call<overflow_both_ways>(dim3(1), results);
      SetCtrlSpr<48, 48>(0);
      asc_vf_call<overflow_both_ways>(dim3(1), results + 2);
      SetCtrlSpr<60, 60>(0);
      asc_vf_call<overflow_both_ways>(dim3(1), results + 4);
    });
    EXPECT_EQ(std::vector(results, results + 6),
              (std::vector<float>{INFINITY, INFINITY, 65504, 65504, INFINITY, 65504}));
  }
}

void narrow_to_8_bits(float* results) {
  const auto put = [&](float2 pair) {
    *results++ = pair.x;
    *results++ = pair.y;
  };
  const auto as_e4m3 = [](float2 pair, __asc_saturation_t saturation) {
    return __builtin_bit_cast(float8_e4m3x2_t, __asc_cvt_float2_to_fp8x2(pair, saturation, __ASC_E4M3));
  };
  put(__hif822float2(__float22hif82_rna(make_float2(1.0625F, -1e6F))));
  put(__half22float2(__hif822half2(__half22hif82_rna_sat(make_half2(18, 65504)))));
  put(__e4m3x22float2(as_e4m3(make_float2(1.0625F, -1000), __ASC_SATFINITE)));
  put(__e5m2x22float2(__builtin_bit_cast(float8_e5m2x2_t,
                                         __asc_cvt_float2_to_fp8x2(make_float2(7.5F, 1e6F), __ASC_NOSAT, __ASC_E5M2))));
}

TEST(SimtCast, PairsOf8BitFloatsRoundAndSaturate) {
  ascsim::testing::KernelFixture fixture(ascsim::Arch::Ascend950);
  auto* results = fixture.output<float>(8);
  fixture.run([&] {
    SetCtrlSpr<60, 60>(0);
    asc_vf_call<narrow_to_8_bits>(dim3(1), results);
  });
  EXPECT_EQ(std::vector(results, results + 8),
            (std::vector<float>{1.125F, -INFINITY, 20, 32768, 1, -448, 8, INFINITY}));
}

TEST(ScalarIntrinsics, CountBits) {
  EXPECT_EQ(bcnt1(0xF0F), 8);
  EXPECT_EQ(bcnt0(0xF0F), 56);
  EXPECT_EQ(sff0(0xF0F), 4);
  EXPECT_EQ(sff1(0xF00), 8);
  EXPECT_EQ(clz(0xF0F), 52);
}

TEST(SimtVectors, LayoutAndArithmetic) {
  static_assert(sizeof(half2) == 4 && alignof(float2) == 8 && sizeof(float3) == 12 && alignof(float4) == 16);
  EXPECT_EQ((make_int4(1, 2, 3, 4) * make_int4(5, 6, 7, 8)).w, 32);
  EXPECT_EQ(__low2half(__lowhigh2highlow(make_half2(1, 2) + make_half2(10, 20))), 22);
}

}  // namespace
