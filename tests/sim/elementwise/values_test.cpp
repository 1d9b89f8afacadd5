#include <cmath>
#include <fstream>
#include <sstream>
#include <string>

#include "sim/isa/elementwise/elementwise_apis.h"
#include "tests/sim/elementwise/vector_fixture.h"

namespace ascsim::testing {
namespace {

using namespace AscendC;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::FloatEq;
using ::testing::FloatNear;

#define EXPECT_GIVES(call, ...) \
  call;                         \
  EXPECT_THAT(peek(z, 2), ElementsAre(__VA_ARGS__)) << #call

TEST(Elementwise, EachCallHasArithmeticForAllItsTypes) {
  for (const elementwise::Api& api : elementwise::kApis) {
    for (int index = 0; index < 32; ++index) {
      const auto type = static_cast<abi::ElementType>(index);
      // Narrower types are refused.
      const types::Accepted accepted = types::types_of(api.id);
      if (!(accepted.basic | accepted.extended).has(type) || abi::bits_of(type) < 8) continue;
      EXPECT_NE(arith::lane_function(api.op, type), nullptr) << api.name << " of " << abi::name_of(type);
    }
  }
}

TEST(Elementwise, EachCallHasItsValuesCheckedInThisFile) {
  std::stringstream text;
  text << std::ifstream(ASCSIM_SUITE "/values_test.cpp").rdbuf();
  for (const elementwise::Api& api : elementwise::kApis) {
    // The headers give these to the high-level API, whose suite checks them.
    if (api.shape == elementwise::Shape::Composite) continue;
    const ::testing::Matcher<std::string> has_check =
        ::testing::ContainsRegex(std::string("EXPECT_GIVES\\(\\(?") + api.name + "[(<]");
    EXPECT_TRUE(has_check.Matches(text.str())) << api.name;
  }
}

TEST(Elementwise, EachFloatCallHasItsOperation) {
  expect_clean_on_both_chips([] {
    const auto x = tensor_at<float>(0, {-3, 8});
    const auto y = tensor_at<float>(32, {4, 16});
    const auto z = tensor_at<float>(64);
    EXPECT_GIVES(Add(z, x, y, 2), 1, 24);
    EXPECT_GIVES(Sub(z, x, y, 2), -7, -8);
    EXPECT_GIVES(Mul(z, x, y, 2), -12, 128);
    EXPECT_GIVES(Div(z, x, y, 2), -0.75, 0.5);
    EXPECT_GIVES(Max(z, x, y, 2), 4, 16);
    EXPECT_GIVES(Min(z, x, y, 2), -3, 8);
    EXPECT_GIVES(SubRelu(z, y, x, 2), 7, 8);
    EXPECT_GIVES(AddRelu(z, x, x, 2), 0, 16);
    EXPECT_GIVES(Adds(z, x, 1, 2), -2, 9);
    EXPECT_GIVES((Muls<float, float>(z, x, 2, 2)), -6, 16);
    EXPECT_GIVES(Maxs(z, x, 1.0F, 2), 1, 8);
    EXPECT_GIVES(Mins(z, x, 1.0F, 2), -3, 1);
    EXPECT_GIVES(LeakyRelu(z, x, 0.5F, 2), -1.5, 8);
    EXPECT_GIVES(Abs(z, x, 2), 3, 8);
    EXPECT_GIVES(Relu(z, x, 2), 0, 8);
    EXPECT_GIVES(Sqrt(z, y, 2), 2, 4);
    EXPECT_GIVES(Rsqrt(z, y, 2), FloatNear(0.5, 1e-3), FloatNear(0.25, 5e-4));
    EXPECT_GIVES(Reciprocal(z, y, 2), FloatNear(0.25, 5e-4), FloatNear(0.0625, 2e-4));
    EXPECT_GIVES(Exp(z, x, 2), FloatEq(std::exp(-3.0)), FloatEq(std::exp(8.0)));
    EXPECT_GIVES(Ln(z, y, 2), FloatEq(std::log(4.0)), FloatEq(std::log(16.0)));
    EXPECT_GIVES(Log(z, y), FloatEq(std::log(4.0)), FloatEq(std::log(16.0)));
    EXPECT_GIVES(Log2(z, y, 2), 2, 4);
    EXPECT_GIVES(Duplicate(z, 2.0F, 2), 2, 2);
    EXPECT_GIVES(Axpy(z, x, 10.0F, 2), -28, 82);
    EXPECT_GIVES(MulAddDst(z, x, y, 2), -40, 210);
    EXPECT_GIVES(FusedMulAdd(z, x, y, 2), 124, 1696);
    EXPECT_GIVES(Axpy(z, tensor_at<half>(96, {1, 2}), 0.5, 2), 124.5, 1697);
    EXPECT_GIVES(MulAddRelu(z, x, y, 2), 0, 13592);
  });
}

TEST(Elementwise, EachBitwiseCallHasItsOperation) {
  expect_clean_on_both_chips([] {
    const auto x = tensor_at<int16_t>(0, {12, -17});
    const auto y = tensor_at<int16_t>(32, {10, 16});
    const auto z = tensor_at<int16_t>(64);
    EXPECT_GIVES(And(z, x, y, 2), 8, 0);
    EXPECT_GIVES(Or(z, x, y, 2), 14, -1);
    EXPECT_GIVES(Not(z, x, 2), -13, 16);
    EXPECT_GIVES(ShiftLeft(z, x, 2, 2), 48, -68);
    EXPECT_GIVES(ShiftRight(z, x, 3, 2), 1, -3);
  });
}

TEST(Elementwise, OnlyThe910bRoundsAShift) {
  const auto shift_gives = [](int16_t first, int16_t second) {
    return [=] {
      const auto z = tensor_at<int16_t>(0, {12, -17});
      EXPECT_GIVES(ShiftRight(z, z, 3, 2, 1, {}, true), first, second);
    };
  };
  expect_clean(Arch::A2, shift_gives(2, -2));
  EXPECT_THAT(faults_of(Arch::Ascend950, shift_gives(1, -3)),
              ::testing::ElementsAre(::testing::HasSubstr("ignores roundEn")));
}

TEST(Elementwise, The910bCountsWideAndInNarrowLanes) {
  expect_clean(Arch::A2, [] {
    const auto z = tensor_at<int32_t>(0, {-1, -1});
    EXPECT_GIVES(And(z, z, tensor_at<int32_t>(32, {5, 5}), 2), 5, -1);
  });
}

constexpr BinaryConfig kScalarFirst{0};

TEST(Elementwise, The950TakesTheScalarOnEitherSide) {
  expect_clean(Arch::Ascend950, [] {
    const auto x = tensor_at<float>(0, {2, 8});
    const auto z = tensor_at<float>(64);
    EXPECT_GIVES(Subs(z, 1, x, 2), -1, -7);
    EXPECT_GIVES(Divs(z, x, x[1], 2), 0.25, 1);
    EXPECT_GIVES((Divs<float, true, kScalarFirst>(z, x[1], x, 2)), 4, 1);
    EXPECT_GIVES(Duplicate(z, x[1], 2), 8, 8);
    EXPECT_GIVES(Neg(z, x, 2), -2, -8);
  });
}

TEST(Elementwise, EachCallThatOnlyThe950HasGetsItsOperation) {
  expect_clean(Arch::Ascend950, [] {
    const auto z = tensor_at<float>(64);
    EXPECT_GIVES(Prelu(z, tensor_at<float>(0, {-3, 8}), tensor_at<float>(32, {0.5, 2}), 2), -1.5, 8);
  });
  expect_clean(Arch::Ascend950, [] {
    const auto x = tensor_at<int16_t>(0, {12, -17});
    const auto z = tensor_at<int16_t>(64);
    EXPECT_GIVES(Ands(z, x, 10, 2), 8, 10);
    EXPECT_GIVES(Ors(z, x, 16, 2), 28, -1);
  });
}

constexpr ExpConfig kPreciseExp{ExpAlgo::PRECISION_1ULP_FTZ_FALSE};

TEST(Elementwise, The950FlushesSubnormalsUnlessAsked) {
  expect_clean(Arch::Ascend950, [] {
    const auto x = tensor_at<float>(0, {-100, 0});
    const auto z = tensor_at<float>(64);
    EXPECT_GIVES(Exp(z, x, 2), 0, 1);
    EXPECT_GIVES((Exp<float, kPreciseExp>(z, x, 2)), FloatEq(std::exp(-100.0)), 1);
  });
}

TEST(Elementwise, HalvesSaturateOnlyWhenSwitchedTo) {
  expect_clean_on_both_chips([] {
    const auto x = tensor_at<half>(0, {60000, NAN});
    const auto z = tensor_at<half>(64);
    Add(z, x, x, 2);
    EXPECT_EQ(peek(z, 1)[0], INFINITY);
    SetCtrlSpr<48, 48>(0);
    EXPECT_EQ((GetCtrlSpr<48, 48>()), 0);
    EXPECT_GIVES(Add(z, x, x, 2), 65504, 0);
    EXPECT_GIVES(Cast(z, tensor_at<float>(32, {-1e9F, NAN}), RoundMode::CAST_NONE, 2), -65504, 0);
  });
}

TEST(Cast, RoundsAndSaturatesAsTold) {
  expect_clean_on_both_chips([] {
    const auto x = tensor_at<float>(0, {-2.5F, 1e9F});
    const auto z = tensor_at<int16_t>(64);
    EXPECT_GIVES(Cast(z, x, RoundMode::CAST_RINT, 2), -2, 32767);
    EXPECT_GIVES(Cast(z, x, RoundMode::CAST_FLOOR, 2), -3, 32767);
    EXPECT_GIVES(Cast(z, x, RoundMode::CAST_CEIL, 2), -2, 32767);
    EXPECT_GIVES(Cast(z, x, RoundMode::CAST_ROUND, 2), -3, 32767);
    EXPECT_GIVES(Cast(z, x, RoundMode::CAST_TRUNC, 2), -2, 32767);
  });
}

TEST(Cast, ScalesIntegersToHalves) {
  expect_clean_on_both_chips([] {
    const auto z = tensor_at<half>(64);
    SetDeqScale(half(0.25));
    EXPECT_GIVES(Cast(z, tensor_at<int32_t>(0, {-2, 200000}), RoundMode::CAST_NONE, 2), -0.5, 49984);
  });
}

TEST(Cast, WorksInPlace) {
  expect_clean_on_both_chips([] {
    const auto wide = tensor_at<float>(0, ramp<float>(256));
    const auto narrow = wide.ReinterpretCast<half>();
    Cast(narrow, wide, RoundMode::CAST_NONE, 256);
    EXPECT_EQ(peek(narrow, 256), ramp<half>(256));
    Cast(wide, narrow, RoundMode::CAST_NONE, 64);
    EXPECT_EQ(peek(wide, 64), ramp<float>(64));
    Cast(wide, tensor_at<half>(512, ramp<half>(256)), RoundMode::CAST_NONE, 256);
    EXPECT_EQ(peek(wide, 256), ramp<float>(256));
  });
}

TEST(Masks, OnlyActiveLanesAreWritten) {
  expect_clean_on_both_chips([] {
    const auto x = tensor_at<float>(0, ramp<float>(256));
    const auto z = tensor_at<float>(1024, std::vector<float>(256, -1));
    const uint64_t bits[] = {0x8000000000000106};
    Adds(z, x, 0.5F, bits, 2, {1, 2, 16, 9});
    std::vector<float> expected(256, -1);
    for (const int repeat : {0, 1}) {
      for (const int lane : {1, 2, 8, 63})
        expected[repeat * 128 + lane] =
            repeat * 72 + lane / 8 * 16 + lane % 8 + 0.5;  // NOLINT(bugprone-integer-division): the block
    }
    EXPECT_EQ(peek(z, 256), expected);
  });
}

TEST(Masks, RepeatsAccumulateThroughTheSecondSource) {
  expect_clean_on_both_chips([] {
    const auto z = tensor_at<float>(1024, {0, 0});
    EXPECT_GIVES(Add(z, tensor_at<float>(0, ramp<float>(32)), z, 2, 4, {1, 1, 1, 0, 1, 0}), 48, 52);
  });
}

TEST(Masks, TheCounterOverridesTheRepeats) {
  expect_clean_on_both_chips([] {
    const auto z = tensor_at<half>(0, std::vector<half>(131, 0));
    SetMaskCount();
    SetVectorMask<half, MaskMode::COUNTER>(130);
    Duplicate<half, false>(z, 3, MASK_PLACEHOLDER, 1, 1, 8);
    SetMaskNorm();
    EXPECT_THAT(peek(z, 130), Each(3));
    EXPECT_EQ(peek(z, 131).back(), 0);
  });
}

}  // namespace
}  // namespace ascsim::testing
