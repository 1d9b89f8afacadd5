// Expected values are worked out by hand from the documented formulas.
#include <cmath>

#include "tests/sim/elementwise/vector_fixture.h"

namespace ascsim::testing {
namespace {

using namespace AscendC;
using ::testing::ElementsAre;
using ::testing::FloatEq;

TEST(Fused, RectifiesThenRoundsToEvenAndSaturates) {
  expect_clean_on_both_chips([] {
    const auto a = tensor_at<half>(0, {1, 2, -9, 200});
    const auto b = tensor_at<half>(256, {1.5, 1.5, 2, 100});
    const auto bytes = tensor_at<int8_t>(512);
    AddReluCast(bytes, a, b, 4);
    EXPECT_THAT(peek(bytes, 4), ElementsAre(2, 4, 0, 127));
    SubReluCast(bytes, a, b, 4);
    EXPECT_THAT(peek(bytes, 4), ElementsAre(0, 0, 0, 100));
    MulCast(bytes, a, b, 4);
    EXPECT_THAT(peek(bytes, 4), ElementsAre(2, 3, -18, 127));
    MulCast(bytes.ReinterpretCast<uint8_t>(), a, b, 4);
    EXPECT_THAT(peek(bytes.ReinterpretCast<uint8_t>(), 4), ElementsAre(2, 3, 0, 255));
    AddReluCast(bytes, tensor_at<int16_t>(0, {-3, 100, 7}), tensor_at<int16_t>(256, {1, 100, 7}), 3);
    EXPECT_THAT(peek(bytes, 3), ElementsAre(0, 127, 14));
    const auto floats = tensor_at(1024, ramp<float>(300));
    AddReluCast(floats.ReinterpretCast<half>(), floats, floats, 300);
    EXPECT_THAT(peek(floats.ReinterpretCast<half>()[298], 2), ElementsAre(596, 598));
  });
}

TEST(Fused, TouchesOnlyItsLanes) {
  KernelFixture fixture(Arch::A2);
  fixture.run([] {
    MulCast(tensor_at<int8_t>(2048), tensor_at<half>(0), tensor_at<half>(1024), 16, 1, {1, 1, 1, 4, 8, 8});
  });
  EXPECT_EQ(fixture.steps().back(), "V MulCast r UB[0,32) r UB[1024,1056) w UB[2048,2064)");
}

TEST(Fused, AddDeqReluScalesAndOn910bClobbersItsSources) {
  const auto kernel = [] {
    const auto a = tensor_at<int32_t>(0, {100000, -8, 3});
    const auto dst = tensor_at<half>(512);
    SetDeqScale(half(0.25));
    AddDeqRelu(dst, a, tensor_at<int32_t>(256, {31072, 1, 3}), 3);
    EXPECT_THAT(peek(dst, 3), ElementsAre(32768, 0, 1.5));
    a.GetValue(0);
  };
  expect_clean(Arch::Ascend950, kernel);
  expect_fault(Arch::A2, "uninitialised", kernel);
}

TEST(Fused, TheCallsOf950) {
  expect_clean(Arch::Ascend950, [] {
    const auto a = tensor_at<half>(0, {1, 5});
    const auto b = tensor_at<half>(256, {3, 4});
    const auto halves = tensor_at<half>(512);
    const auto floats = tensor_at<float>(768);
    AbsSub(halves, a, b, 2);
    EXPECT_THAT(peek(halves, 2), ElementsAre(2, 1));
    ExpSub(floats, a, b, 2);
    EXPECT_THAT(peek(floats, 2), ElementsAre(FloatEq(std::exp(-2.0F)), FloatEq(std::exp(1.0F))));
    MulsCast(halves, tensor_at<float>(768, {683, -1}), 3.0F, 2);
    EXPECT_THAT(peek(halves, 2), ElementsAre(2050, -3));  // 2049 is a tie, and goes away from zero
    const auto low = tensor_at<int32_t>(1280);
    const auto high = tensor_at<int32_t>(1536);
    Mull(low, high, tensor_at<int32_t>(1024, {1 << 30, -1}), tensor_at<int32_t>(0, {10, 7}), 2);
    EXPECT_THAT(peek(low, 2), ElementsAre(INT32_MIN, -7));
    EXPECT_THAT(peek(high, 2), ElementsAre(2, -1));
  });
  expect_fault(Arch::A2, "cannot give float from int64_t",
               [] { MulCast(tensor_at<float>(512), tensor_at<int64_t>(0), tensor_at<int64_t>(256), 4); });
}

}  // namespace
}  // namespace ascsim::testing
