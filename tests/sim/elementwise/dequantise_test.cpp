// Expected values are worked out by hand from the documented formula.
#include "tests/sim/elementwise/vector_fixture.h"

namespace ascsim::testing {
namespace {

using namespace AscendC;
using ::testing::ElementsAre;

TEST(CastDequant, RoundsToEvenClampsToNineBitsAndThenAddsTheOffset) {
  expect_clean_on_both_chips([] {
    const auto src = tensor_at<int16_t>(0, {1, 3, -5, 600, -600, 250});
    const auto dst = tensor_at<int8_t>(1024);
    SetDeqScale(0.5F, -200, true);
    CastDequant<int8_t, int16_t, false, true>(dst, src, 6);
    EXPECT_THAT(peek(dst[16], 6), ElementsAre(-128, -128, -128, 55, -128, -75));
    SetDeqScale(0.5F, 3, false);
    CastDequant<uint8_t, int16_t, false, false>(dst.ReinterpretCast<uint8_t>(), src, 6);
    EXPECT_THAT(peek(dst.ReinterpretCast<uint8_t>(), 6), ElementsAre(3, 5, 1, 255, 0, 128));
    // The scale loses all but ten bits of its fraction: 100 * (1 + 2^-11) would round up from 100.5.
    SetDeqScale(0.5F + 0x1p-12F, 0, true);
    CastDequant<int8_t, int16_t, false, false>(dst, tensor_at<int16_t>(0, {201}), 1);
    EXPECT_THAT(peek(dst, 1), ElementsAre(100));
  });
}

TEST(CastDequant, GivesEachLaneOfABlockItsOwnFactors) {
  expect_clean_on_both_chips([] {
    VdeqInfo info;
    for (int16_t lane = 0; lane < VDEQ_TENSOR_SIZE; ++lane) {
      info.vdeqScale[lane] = 2;
      info.vdeqOffset[lane] = lane;
    }
    SetDeqScale(tensor_at<uint64_t>(2048), info);
    const auto dst = tensor_at<uint8_t>(1024);
    CastDequant(dst, tensor_at(0, ramp<int16_t>(19)), 19);
    EXPECT_THAT(peek(dst[30], 2), ElementsAre(42, 45));
    EXPECT_THAT(peek(dst[48], 3), ElementsAre(32, 35, 38));
  });
}

TEST(CastDequant, WritesHalfBlocksExceptForACountOn950) {
  const auto last_step = [](Arch arch) {
    KernelFixture fixture(arch);
    fixture.run([] {
      SetDeqScale(1.0F, 0, true);
      CastDequant<int8_t, int16_t, false, true>(tensor_at<int8_t>(1024), tensor_at<int16_t>(0), 20);
    });
    return fixture.steps().back();
  };
  EXPECT_THAT(last_step(Arch::A2),
              ::testing::AllOf(::testing::HasSubstr("r UB[0,40) w UB[1040,1056)"), ::testing::EndsWith("[1072,1076)")));
  EXPECT_EQ(last_step(Arch::Ascend950), "V CastDequant r UB[0,40) w UB[1024,1280)");
}

TEST(CastDequant, NeedsTheMatchingKindOfFactors) {
  expect_fault(Arch::A2, "SetDeqScale must first be given a tensor", [] {
    SetDeqScale(1.0F, 0, true);
    CastDequant(tensor_at<int8_t>(1024), tensor_at<int16_t>(0), 16);
  });
}

}  // namespace
}  // namespace ascsim::testing
