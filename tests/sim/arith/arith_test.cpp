#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "ascsim/ascendc/number_types.h"
#include "tests/sim/arith/samples.h"

namespace ascsim::arith {
namespace {

using enum abi::ElementType;
using ::testing::ElementsAre;

constexpr float kInfinity = INFINITY;

TEST(Backends, AgreeToTheBitOnEveryOperation) {
  if (!has_simd()) GTEST_SKIP() << "this host has only the portable backend";
  constexpr size_t kCount = 1501;  // leaves a partial vector
  const std::vector<float> a = float_samples(1, kCount);
  std::vector<float> b = float_samples(2, kCount);
  std::swap(b[0], b[1]);
  std::reverse(b.begin() + 2, b.begin() + 17);
  const Splat c(0x3F9D70A4, 2);
  for (const ElementType type : {Uint8, Int16, Uint16, Int32, Uint32, Half, Bfloat16, Float}) {
    for (int index = 0; index <= static_cast<int>(Op::FlushSubnormal); ++index) {
      const auto run = [&](Backend backend) {
        std::vector<uint32_t> result(kCount + 16, 0xABABABAB);
        const LaneFunction function = lane_function(static_cast<Op>(index), type, backend);
        if (function != nullptr) function(result.data(), {{{a.data()}, {b.data()}, c.source()}}, kCount);
        return result;
      };
      EXPECT_TRUE(run(Backend::Fastest) == run(Backend::Portable)) << "op " << index << " on " << name_of(type);
    }
  }
}

double worst_error_in_ulps(Op op, double (*exact)(double)) {
  const std::vector<float> inputs = float_samples(3, 60000);
  const std::vector<float> results = apply(op, Float, inputs);
  double worst = 0;
  for (size_t i = 0; i < inputs.size(); ++i) {
    const double expected = exact(inputs[i]);
    if (std::isnan(expected)) {
      EXPECT_EQ(std::bit_cast<uint32_t>(results[i]), 0x7FFFFFFFU) << inputs[i];
    } else if (std::isinf(static_cast<float>(expected))) {
      EXPECT_EQ(results[i], static_cast<float>(expected)) << inputs[i];
    } else {
      const double ulp = std::ldexp(1.0, std::max(std::ilogb(expected), -126) - 23);
      worst = std::isnan(results[i]) ? INFINITY : std::max(worst, std::fabs(results[i] - expected) / ulp);
    }
  }
  return worst;
}

TEST(Floats, FunctionsAreAccurate) {
  EXPECT_LT(worst_error_in_ulps(Op::Exp, std::exp), 1);
  EXPECT_LT(worst_error_in_ulps(Op::Ln, std::log), 1);
  EXPECT_LT(worst_error_in_ulps(Op::Log2, std::log2), 0.501);
  EXPECT_LT(worst_error_in_ulps(Op::Log10, std::log10), 0.501);
  EXPECT_LE(worst_error_in_ulps(Op::Sqrt, std::sqrt), 0.5);
  EXPECT_LT(worst_error_in_ulps(Op::Rsqrt, [](double x) { return 1 / std::sqrt(x); }), 1.5);
}

TEST(Floats, PowerFollowsTheCLibrary) {
  for (const float x : {-2.5F, -1.0F, 0.0F, 1e-20F, 0.3F, 1.0F, 7.0F, 1e20F, kInfinity}) {
    for (const float y : {-3.0F, -0.5F, 0.0F, 1.7F, 2.0F, 3.0F, 40.0F}) {
      const auto expected = static_cast<float>(std::pow(double{x}, double{y}));
      EXPECT_THAT(apply<float>(Op::Power, Float, {x}, {y})[0], ::testing::NanSensitiveFloatEq(expected));
    }
  }
}

TEST(Floats, NanWinsAndZerosAreOrdered) {
  const std::vector<uint32_t> a{0xFFC00001, 0x3F800000, 0x80000000, 0};
  const std::vector<uint32_t> b{0x3F800000, 0x7FC00000, 0, 0x80000000};
  EXPECT_THAT(apply(Op::Max, Float, a, b), ElementsAre(0x7FFFFFFF, 0x7FFFFFFF, 0, 0));
  EXPECT_THAT(apply(Op::Min, Float, a, b), ElementsAre(0x7FFFFFFF, 0x7FFFFFFF, 0x80000000, 0x80000000));
}

TEST(Floats, HalvesRoundToNearestEven) {
  EXPECT_THAT(apply<half>(Op::Add, Half, {2048, 2050, 65504}, {1, 1, 16}), ElementsAre(2048, 2052, kInfinity));
  EXPECT_THAT(apply<bfloat16_t>(Op::Add, Bfloat16, {256, 258}, {1, 1}), ElementsAre(256, 260));
}

TEST(Integers, WrapOrSaturate) {
  const std::vector<int16_t> edges{32767, -32768};
  EXPECT_THAT(apply(Op::Add, Int16, edges, edges), ElementsAre(-2, 0));
  EXPECT_THAT(apply(Op::SaturatingAdd, Int16, edges, edges), ElementsAre(32767, -32768));
  EXPECT_THAT(apply<int16_t>(Op::SaturatingMul, Int16, edges, {-2, -2}), ElementsAre(-32768, 32767));
  EXPECT_THAT(apply<int32_t>(Op::Div, Int32, {-7, INT32_MIN, 1}, {2, -1, 0}), ElementsAre(-3, INT32_MIN, -1));
  EXPECT_THAT(apply<int32_t>(Op::Power, Int32, {-3, 2, -1}, {3, -1, -3}), ElementsAre(-27, 0, -1));
}

TEST(Integers, ShiftsKeepTheSign) {
  EXPECT_THAT(apply<uint16_t>(Op::ShiftLeft, Uint16, {0xAAAA, 1}, {1, 16}), ElementsAre(0x5554, 0));
  EXPECT_THAT(apply<uint16_t>(Op::ShiftLeft, Int16, {0xAAAA, 0x0AAA}, {1, 4}), ElementsAre(0x5554, 0xAAA0));
  EXPECT_THAT(apply<int32_t>(Op::ShiftRight, Int32, {-8, -8, 8}, {1, 32, 32}), ElementsAre(-4, -1, 0));
  EXPECT_THAT(apply<int16_t>(Op::ShiftRightRounded, Int16, {17, 15, 5}, {5, 5, 0}), ElementsAre(1, 0, 5));
}

TEST(NumberTypes, BehaveAsBuiltInOnes) {
  constexpr half kOneAndAHalf = 1.5;
  static_assert(std::is_trivial_v<half> && sizeof(half) == 2 && kOneAndAHalf.bits() == 0x3E00);
  static_assert(std::is_same_v<decltype(kOneAndAHalf * 2), half> &&
                std::is_same_v<decltype(kOneAndAHalf * 2.F), float>);
  half sum = 2048;
  sum += 1;
  EXPECT_EQ(sum, 2048);
  // Through a float this would be a tie, and round down.
  EXPECT_EQ(half(1 + 0x1p-11 + 0x1p-40), 1 + 0x1p-10);
  EXPECT_EQ(bfloat16_t(-kOneAndAHalf).bits(), 0xBFC0);
  EXPECT_EQ(int4b_t(-8), -8);
}

}  // namespace
}  // namespace ascsim::arith
