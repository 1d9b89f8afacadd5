// The copies that both chips have.
#include <fmt/core.h>

#include <random>

#include "tests/sim/copy/copy_fixture.h"

namespace ascsim::testing {
namespace {

class Copies : public OnBothChips {
 protected:
  // What one DataCopyPad leaves in UB.
  template <class T>
  std::vector<T> load(const std::vector<T>& values, size_t count, DataCopyExtParams shape,
                      DataCopyPadExtParams<T> pad) {
    T* x = npu.input(values);
    std::vector<T> got;
    npu.run([&] {
      DataCopyPad(ub<T>(), gm(x), shape, pad);
      got = peek(ub<T>(), count);
    });
    return got;
  }
};
INSTANTIATE_TEST_SUITE_P(Chips, Copies, ::testing::Values(Arch::A2, Arch::Ascend950), chip_name);

TEST_P(Copies, EachPathRunsOnItsPipe) {
  float* x = npu.input(ramp<float>(64));
  auto* y = npu.output<float>(64);
  npu.run([&] {
    DataCopy(ub<float>(), gm(x), 64);
    DataCopy(ub<float>(256), ub<float>(), 64);
    DataCopy(gm(y), ub<float>(256), 64);
  });
  EXPECT_EQ(peek(y, 64), ramp<float>(64));
  EXPECT_THAT(npu.fault_lines(), IsEmpty());
  EXPECT_THAT(npu.steps(), ElementsAre("MTE2 DataCopy r GM[0,256) w UB[0,256)", "V DataCopy r UB[0,256) w UB[256,512)",
                                       "MTE3 DataCopy r UB[256,512) w GM[0,256)"));
}

TEST_P(Copies, GapsAreSkippedAndNotTouched) {
  int32_t* x = npu.input(ramp<int32_t>(56));
  std::vector<int32_t> expected(65, kUntouched);
  std::iota(&expected[0], &expected[24], 1);
  std::iota(&expected[40], &expected[64], 33);
  npu.run([&] {
    DataCopy(ub<int32_t>(), gm(x), {2, 3, 1, 2});
    EXPECT_EQ(peek(ub<int32_t>(), 65), expected);
  });
  EXPECT_THAT(npu.steps(), ElementsAre("MTE2 DataCopy r GM[0,96) r GM[128,224) w UB[0,96) w UB[160,256)"));
}

TEST_P(Copies, O60CountIsRoundedDown) {
  float* x = npu.input(ramp<float>(16));
  npu.run([&] { DataCopy(ub<float>(), gm(x), 13); });
  EXPECT_THAT(npu.fault_lines(), ElementsAre(fault("warning bad-argument", "the last 20 are not copied")));
  EXPECT_THAT(npu.steps(), ElementsAre("MTE2 DataCopy r GM[0,32) w UB[0,32)"));
}

TEST_P(Copies, O58OnlyDataCopyNeedsAlignedGm) {
  uint8_t* x = npu.input(ramp<uint8_t>(64));
  const auto odd = gm(reinterpret_cast<float*>(x + 1));
  npu.run([&] {
    DataCopyPad(ub<float>(), odd, DataCopyExtParams{1, 32, 0, 0, 0}, {});
    DataCopy(ub<float>(), odd, 8);
    DataCopyPad(ub<float>(16), odd, DataCopyExtParams{1, 32, 0, 0, 0}, {});
  });
  EXPECT_THAT(npu.fault_lines(),
              ElementsAre(fault("error misaligned: DataCopy:", "src"), fault("error misaligned: DataCopyPad:", "dst")));
}

TEST_P(Copies, O59RangesAreCheckedAndEmptyCopiesDoNothing) {
  float* x = npu.input(ramp<float>(8));
  npu.run([&] {
    DataCopy(ub<float>(), gm(x), 0);
    DataCopy(ub<float>(), gm(x), {0, 1, 0, 0});
    DataCopyPad(ub<float>(), gm(x), DataCopyExtParams{1, 0, 0, 0, 0}, {true, 1, 1, 0});
    DataCopy(ub<float>(), gm(x), {4096, 1, 0, 0});
    DataCopy(ub<float>(), gm(x), 65536 * 8);
    DataCopyPad(gm(x), ub<float>(), DataCopyExtParams{1, 2097152, 0, 0, 0});
    DataCopyPad(ub<float>(), gm(x), DataCopyExtParams{1, 4, 0, 0, 0}, {true, 9, 0, 0});
    DataCopyPad(ub<float>(), gm(x), DataCopyExtParams{2, 4, -5, 0, 0}, {});
  });
  EXPECT_THAT(npu.steps(), IsEmpty());
  const auto bad = [](const char* words) { return fault("error bad-argument", words); };
  EXPECT_THAT(npu.fault_lines(), ElementsAre(bad("blockCount is 4096"), bad("65536 blocks"), bad("blockLen is 2097152"),
                                             bad("leftPadding is 9"), bad("srcStride is -5")));
}

TEST_P(Copies, LengthAndPadValueMustSuitTheType) {
  int64_t* x = npu.input(ramp<int64_t>(8));
  npu.run([&] {
    DataCopyPad(ub<int64_t>(), gm(x), {1, 12, 0, 0, 0}, {});
    DataCopyPad(ub<int64_t>(), gm(x), {1, 8, 0, 0, 0}, {true, 0, 1, 5});
  });
  EXPECT_THAT(npu.fault_lines(), ElementsAre(fault("error bad-argument", "whole number of 8-byte"),
                                             fault("error bad-argument", "only with 0")));
}

TEST_P(Copies, O61PaddingValueFillsOutTheBlock) {
  EXPECT_THAT(load(ramp<int32_t>(3), 9, {1, 12, 0, 0, 0}, {true, 2, 1, 7}),
              ElementsAre(7, 7, 1, 2, 3, 7, 7, 7, kUntouched));
  EXPECT_THAT(npu.steps(), ElementsAre("MTE2 DataCopyPad r GM[0,12) w UB[0,32)"));
}

TEST_P(Copies, O61FirstElementOfEachBurstIsTheDefaultFiller) {
  EXPECT_THAT(load(ramp<int64_t>(5), 8, {2, 16, 8, 0, 0}, {}), ElementsAre(1, 2, 1, 1, 4, 5, 4, 4));
}

TEST_P(Copies, O61PaddingValueWithNoCountsAppliesOnlyOn950) {
  EXPECT_EQ(load(ramp<int32_t>(3), 8, {1, 12, 0, 0, 0}, {true, 0, 0, 7}).back(), GetParam() == Arch::Ascend950 ? 7 : 1);
}

TEST_P(Copies, O61FillerIsUndefinedUntilSetPadValue) {
  int32_t* x = npu.input(ramp<int32_t>(3));
  auto* y = npu.output<int32_t>(8);
  const auto round_trip = [&](uint32_t bytes_out) {
    DataCopyPad(ub<int32_t>(), gm(x), DataCopyExtParams{1, 12, 0, 0, 0}, {false, 0, 5, 0});
    DataCopyPad(gm(y), ub<int32_t>(), DataCopyExtParams{1, bytes_out, 0, 0, 0});
  };
  npu.run([&] { round_trip(12); });
  EXPECT_THAT(npu.fault_lines(), IsEmpty());
  npu.run([&] {
    SetPadValue(9);
    round_trip(32);
  });
  EXPECT_THAT(peek(y, 8), ElementsAre(1, 2, 3, 9, 9, 9, 9, 9));
  EXPECT_THAT(npu.fault_lines(), IsEmpty());
  npu.run([&] { round_trip(16); });
  EXPECT_THAT(npu.fault_lines(), ElementsAre(StartsWith("error uninitialised")));
}

TEST_P(Copies, PadParamsGiveTheValueAsBits) {
  float* x = npu.input(ramp<float>(7));
  npu.run([&] {
    DataCopyPad(ub<float>(), gm(x), DataCopyParams{1, 28, 0, 0}, {true, 0, 1, 0x40200000});
    EXPECT_EQ(peek(ub<float>(), 8).back(), 2.5F);
  });
}

TEST_P(Copies, RandomPaddedRoundTripsMatchAPlainLoop) {
  std::mt19937 random(1);
  const auto below = [&](int limit) { return static_cast<uint8_t>(random() % limit); };
  for (int round = 0; round < 100; ++round) {
    const uint16_t rows = 1 + below(5);
    const uint32_t columns = 1 + below(40);
    const uint8_t gm_gap = below(3), ub_gap = below(3), left = below(17), right = 1 + below(16);
    const uint32_t span = (left + columns + right + 15) / 16 * 16, pitch = span + 16 * ub_gap;
    const std::vector<int16_t> values = ramp<int16_t>(rows * (columns + gm_gap));
    std::vector<int16_t> in_ub(rows * pitch, kUntouched);
    std::vector<int16_t> in_gm(values.size(), 0);
    for (uint32_t row = 0; row < rows; ++row) {
      std::fill_n(&in_ub[row * pitch], span, -7);
      std::copy_n(&values[row * (columns + gm_gap)], columns, &in_ub[row * pitch + left]);
      std::copy_n(&in_ub[row * pitch], columns, &in_gm[row * (columns + gm_gap)]);
    }
    int16_t* x = npu.input(values);
    int16_t* y = npu.input(std::vector<int16_t>(values.size()));
    npu.run([&] {
      DataCopyPad(ub<int16_t>(), gm(x), {rows, columns * 2, gm_gap * 2, ub_gap, 0}, {true, left, right, -7});
      EXPECT_EQ(peek(ub<int16_t>(), in_ub.size()), in_ub);
      DataCopyPad(gm(y), ub<int16_t>(), {rows, columns * 2, pitch / 16 - (columns + 15) / 16, gm_gap * 2, 0});
    });
    ASSERT_EQ(peek(y, in_gm.size()), in_gm);
    ASSERT_THAT(npu.fault_lines(), IsEmpty());
  }
}

TEST_P(Copies, O71AnOverrunStillMovesWhatIsInside) {
  int32_t* x = npu.input(ramp<int32_t>(10));
  auto* y = npu.output<int32_t>(5);
  npu.run([&] {
    DataCopy(ub<int32_t>(), gm(x), 24);
    EXPECT_THAT(peek(ub<int32_t>(32), 3), ElementsAre(9, 10, kUntouched));
    DataCopy(gm(y - 2), ub<int32_t>(), 8);
  });
  EXPECT_THAT(peek(y, 5), ElementsAre(3, 4, 5, 6, 7));
  EXPECT_THAT(npu.fault_lines(),
              ElementsAre(fault("error out-of-bounds", "reads"), fault("error out-of-bounds", "writes")));
}

TEST_P(Copies, O71ALastBlockAcrossTheEndOnlyWarns) {
  int32_t* x = npu.input(ramp<int32_t>(10));
  npu.run([&] { DataCopy(ub<int32_t>(), gm(x), 16); });
  EXPECT_THAT(npu.fault_lines(), ElementsAre(StartsWith("warning out-of-bounds")));
}

TEST_P(Copies, O40FillsHideAFlagAndOnlyFillEndsWithABarrier) {
  auto* y = npu.output<int16_t>(4083);
  auto z = gm(npu.output<float>(3));
  npu.run([&] {
    InitOutput<int16_t>(gm(y), 4083, 5);
    Fill(z, 3, 1.5F);
  });
  EXPECT_THAT(peek(y, 4083), Each(5));
  EXPECT_THAT(peek(z.GetPhyAddr(), 3), Each(1.5F));
  EXPECT_THAT(npu.fault_lines(), IsEmpty());
  EXPECT_THAT(npu.steps(), ElementsAre("V InitOutput w UB[0,8160)", "set V_MTE3", "wait V_MTE3",
                                       "MTE3 InitOutput r UB[0,8160) w GM[0,8160)",
                                       "MTE3 InitOutput r UB[0,6) w GM[8160,8166)", "V Fill w UB[0,65280)",
                                       "set V_MTE3", "wait V_MTE3", "MTE3 Fill r UB[0,12) w GM[0,12)", "barrier MTE3"));
}

TEST_P(Copies, O41FillScratchIsWhatInitBufferLeft) {
  auto y = gm(npu.output<int32_t>(20));
  const auto taken = static_cast<uint32_t>(chip_of(GetParam()).ub_bytes() - 64);
  npu.run([&] {
    TPipe pipe;
    TBuf<TPosition::VECCALC> most, rest;
    pipe.InitBuffer(most, taken);
    InitGlobalMemory(y, 20, 3);
    pipe.InitBuffer(rest, 64);
    InitGlobalMemory(y, 20, 4);
  });
  EXPECT_THAT(peek(y.GetPhyAddr(), 20), Each(3));
  EXPECT_THAT(npu.steps(), ::testing::Contains(fmt::format("V InitGlobalMemory w UB[{},{})", taken, taken + 64)));
  EXPECT_THAT(npu.fault_lines(), ElementsAre(fault("error bad-argument", "needs free UB")));
}

TEST_P(Copies, VectorCopyTakesMasksAndStrides) {
  int32_t* x = npu.input(ramp<int32_t>(18 * 64, 0));
  std::vector<int32_t> first_columns(18 * 8);
  for (int i = 0; i < 18 * 8; ++i) first_columns[i] = i / 8 * 64 + i % 8;
  npu.run([&] {
    DataCopy(ub<int32_t>(), gm(x), 18 * 64);
    Copy(ub<int32_t>(8192), ub<int32_t>(), 8, 18, {1, 1, 1, 8});
    EXPECT_EQ(peek(ub<int32_t>(8192), 18 * 8), first_columns);

    const uint64_t bits[] = {0b1010, 0};
    Copy(ub<int32_t>(12288), ub<int32_t>(), bits, 1, {1, 1, 8, 8});
    EXPECT_THAT(peek(ub<int32_t>(12288), 5), ElementsAre(kUntouched, 1, kUntouched, 3, kUntouched));

    // The counter gives the elements of each repeat.
    SetMaskCount();
    SetVectorMask<int32_t, MaskMode::COUNTER>(72);
    Copy<int32_t, false>(ub<int32_t>(16384), ub<int32_t>(), MASK_PLACEHOLDER, 2, {1, 8, 9, 72});
    SetMaskNorm();
    EXPECT_EQ(peek(ub<int32_t>(16384), 18 * 8), first_columns);
  });
  EXPECT_THAT(npu.fault_lines(), IsEmpty());
}

TEST_P(Copies, O62VectorCopyMayNotShiftInPlace) {
  npu.run([&] { Copy(ub<float>(32), ub<float>(), 64, 1, {1, 1, 8, 8}); });
  EXPECT_THAT(npu.fault_lines(), ElementsAre(StartsWith("error operand-overlap")));
}

}  // namespace
}  // namespace ascsim::testing
