// The copies that only 950 has.
#include <random>

#include "c_api/asc_simd.h"
#include "tests/sim/copy/copy_fixture.h"

namespace ascsim::testing {
namespace {

TEST(Copies950, CompactModePacksBurstsAndPadsOnce) {
  KernelFixture npu(Arch::Ascend950);
  int32_t* x = npu.input(ramp<int32_t>(8));
  int32_t* y = npu.input(std::vector<int32_t>(8));
  npu.run([&] {
    DataCopyPad<int32_t, PaddingMode::Compact>(ub<int32_t>(), gm(x), {2, 12, 4, 3, 0}, {true, 1, 16, 0});
    EXPECT_THAT(peek(ub<int32_t>(), 9), ElementsAre(1, 2, 3, 5, 6, 7, 0, 0, kUntouched));
    DataCopyPad<int32_t, PaddingMode::Compact>(gm(y), ub<int32_t>(), {3, 8, 5, 4, 0});
  });
  EXPECT_THAT(peek(y, 8), ElementsAre(1, 2, 0, 3, 5, 0, 6, 7));
  EXPECT_THAT(npu.fault_lines(), IsEmpty());
}

TEST(Copies950, TheCApiMeasuresStridesFromStartToStart) {
  KernelFixture npu(Arch::Ascend950);
  int32_t* x = npu.input(ramp<int32_t>(8));
  int32_t* y = npu.input(std::vector<int32_t>(8));
  npu.run([&] {
    auto* local = reinterpret_cast<int32_t*>(ub<int32_t>().GetPhyAddr());
    asc_set_copy_pad_val(9);
    asc_copy_gm2ub_align(local, x, 2, 12, 1, 0, true, asc_load_l2_cache_mode::NORMAL_FIRST_VICTIM, 16, 64);
    asc_sync_notify(PIPE_MTE2, PIPE_MTE3, EVENT_ID0);
    asc_sync_wait(PIPE_MTE2, PIPE_MTE3, EVENT_ID0);
    asc_copy_ub2gm_align(y, local, 2, 12, 0, 20, 64);
    asc_copy_ub2gm_align(y, local, 2, 12, 0, 20, 40);
  });
  EXPECT_THAT(peek(y, 8), ElementsAre(9, 1, 2, 0, 0, 9, 5, 6));
  EXPECT_THAT(npu.steps(), ElementsAre(HasSubstr("w UB[0,32)"), "set MTE2_MTE3", "wait MTE2_MTE3", HasSubstr("MTE3")));
  EXPECT_THAT(npu.fault_lines(), ElementsAre(fault("error bad-argument", "the stride in UB is 40 bytes")));
}

TEST(Copies950, SlicesGatherPiecesOfEveryDimension) {
  KernelFixture npu(Arch::Ascend950);
  int32_t* x = npu.input(ramp<int32_t>(90, 0));
  const SliceInfo from[] = {{2, 20, 3, 1, 30}, {0, 2, 1, 1, 3}};
  const SliceInfo packed[] = {{0, 15, 0, 1, 16}, {0, 1, 0, 1, 2}};
  const SliceInfo ragged[] = {{0, 14, 0, 1, 16}, {0, 1, 0, 1, 2}};
  std::vector<int32_t> wanted;
  for (const int start : {2, 13, 62, 73}) {
    for (int i = 0; i < 8; ++i) wanted.push_back(start + i);
  }
  npu.run([&] {
    DataCopy(ub<int32_t>(), gm(x), packed, from, 2);
    EXPECT_EQ(peek(ub<int32_t>(), 32), wanted);
    DataCopy(ub<int32_t>(), gm(x), ragged, from, 2);
  });
  EXPECT_EQ(npu.steps().size(), 4U);
  EXPECT_THAT(npu.fault_lines(),
              ElementsAre(fault("error bad-argument", "dst slice 0 does not end with a whole piece")));
}

TEST(Copies950, ANegativeGapRereadsOneBurstAndCopyTakesACount) {
  KernelFixture npu(Arch::Ascend950);
  int64_t* x = npu.input(ramp<int64_t>(4));
  npu.run([&] {
    DataCopyPad(ub<int64_t>(), gm(x), {2, 32, -32, 0, 0}, {});
    Copy(ub<int64_t>(64), ub<int64_t>(), 7);
    EXPECT_THAT(peek(ub<int64_t>(64), 8), ElementsAre(1, 2, 3, 4, 1, 2, 3, kUntouched));
  });
  EXPECT_THAT(npu.fault_lines(), IsEmpty());
}

TEST(Copies950, LoopModeRepeatsOnePathUntilReset) {
  KernelFixture npu(Arch::Ascend950);
  int16_t* x = npu.input(ramp<int16_t>(160));
  auto* y = npu.output<int16_t>(16);
  std::vector<int16_t> expected(288, kUntouched);
  for (int pass = 0; pass < 4; ++pass) {
    int16_t* row = &expected[pass / 2 * 144 + pass % 2 * 64];
    std::fill_n(row, 48, -2);
    std::iota(row, row + 40, 1 + pass * 40);
  }
  npu.run([&] {
    SetLoopModePara({2, 2, 80, 128, 160, 288}, DataCopyMVType::OUT_TO_UB);
    DataCopyPad<int16_t, PaddingMode::Compact>(ub<int16_t>(), gm(x), {2, 40, 0, 0, 0}, {true, 0, 0, -2});
    EXPECT_EQ(peek(ub<int16_t>(), 288), expected);
    DataCopy(gm(y), ub<int16_t>(), 16);
    ResetLoopModePara(DataCopyMVType::OUT_TO_UB);
    DataCopy(ub<int16_t>(), gm(x), 16);
    SetLoopModePara({2, 1, 48, 48, 0, 0}, DataCopyMVType::UB_TO_OUT);
  });
  EXPECT_THAT(npu.steps(),
              ElementsAre("MTE2 DataCopyPad r GM[0,320) w UB[0,96) w UB[128,224) w UB[288,384) w UB[416,512)",
                          "MTE3 DataCopy r UB[0,32) w GM[0,32)", "MTE2 DataCopy r GM[0,32) w UB[0,32)"));
  EXPECT_THAT(npu.fault_lines(), ElementsAre(fault("error bad-argument", "loop1SrcStride is 48")));
}

// One element at a time, straight from the definition.
std::vector<int32_t> reference_box(const std::vector<int32_t>& source, const NdDmaParams<int32_t, 3>& params,
                                   bool nearest, int64_t size) {
  const auto& loops = params.loopInfo;
  std::vector<int32_t> result(size, kUntouched);
  for (int64_t point = 0; point < size; ++point) {
    int64_t rest = point, from = 0, to = 0;
    bool pads = false;
    for (int d = 0; d < 3; ++d) {
      const int64_t extent = loops.loopLpSize[d] + loops.loopSize[d] + loops.loopRpSize[d];
      const int64_t index = rest % extent - loops.loopLpSize[d];
      const int64_t clamped = std::clamp<int64_t>(index, 0, loops.loopSize[d] - 1);
      pads = pads || clamped != index;
      from += clamped * loops.loopSrcStride[d];
      to += rest % extent * loops.loopDstStride[d];
      rest /= extent;
    }
    result[to] = pads && !nearest ? params.constantValue : source[from];
  }
  return result;
}

TEST(Copies950, RandomBoxesMatchAPlainLoop) {
  static constexpr NdDmaConfig kNearest{true};
  KernelFixture npu(Arch::Ascend950);
  const std::vector<int32_t> source = ramp<int32_t>(200);
  int32_t* x = npu.input(source);
  std::mt19937 random(2);
  for (int round = 0; round < 200; ++round) {
    NdDmaParams<int32_t, 3> params{{}, -5};
    auto& loops = params.loopInfo;
    std::array order{0, 1, 2};
    std::shuffle(order.begin(), order.end(), random);
    uint32_t size = 1;
    for (const int d : order) {
      loops.loopSrcStride[d] = random() % 2 == 0 ? random() % 2 : random() % 20;
      loops.loopSize[d] = 1 + random() % 4;
      loops.loopLpSize[d] = random() % 3;
      loops.loopRpSize[d] = random() % 3;
      loops.loopDstStride[d] = size;
      size *= loops.loopLpSize[d] + loops.loopSize[d] + loops.loopRpSize[d] + random() % 2;
    }
    npu.run([&] {
      NdDmaDci();
      DataCopy(ub<int32_t>(), gm(x), params);
      EXPECT_EQ(peek(ub<int32_t>(), size), reference_box(source, params, false, size));
      DataCopy<int32_t, 3, kNearest>(ub<int32_t>(), gm(x), params);
      EXPECT_EQ(peek(ub<int32_t>(), size), reference_box(source, params, true, size));
    });
    ASSERT_THAT(npu.fault_lines(), IsEmpty());
  }
}

TEST(Copies950, ABoxTouchesOnlyItsElementsAndItsConfigOverridesItsPadding) {
  static constexpr NdDmaConfig kOneOnTheLeft{false, 1, 0};
  KernelFixture npu(Arch::Ascend950);
  int32_t* x = npu.input(ramp<int32_t>(8));
  npu.run([&] {
    DataCopy<int32_t, 2, kOneOnTheLeft>(ub<int32_t>(), gm(x), {{{4, 1}, {1, 3}, {2, 2}, {9, 9}, {9, 9}}, 0});
    EXPECT_THAT(peek(ub<int32_t>(), 9), ElementsAre(0, 0, 0, 0, 1, 5, 0, 2, 6));
  });
  EXPECT_THAT(npu.steps(), ElementsAre("MTE2 DataCopy r GM[0,8) r GM[16,24) w UB[0,36)"));
}

TEST(Copies910b, RefusesWhatOnly950Has) {
  KernelFixture npu(Arch::A2);
  uint32_t* x = npu.input(ramp<uint32_t>(8));
  npu.run([&] {
    DataCopyPad<uint32_t, PaddingMode::Compact>(ub<uint32_t>(), gm(x), {1, 4, 0, 0, 0}, {});
    SetLoopModePara({1, 1, 0, 0, 0, 0}, DataCopyMVType::OUT_TO_UB);
    DataCopy(ub<uint32_t>(), gm(x), NdDmaParams<uint32_t, 1>{{{1}, {1}, {8}}, 0});
    Copy(ub<uint32_t>(), ub<uint32_t>(32), 8);
    AtomicAdd(x, 1U);
  });
  EXPECT_THAT(npu.steps(), IsEmpty());
  EXPECT_THAT(npu.fault_lines(), AllOf(::testing::SizeIs(5), Each(fault("error bad-argument", "910b has no"))));
}

}  // namespace
}  // namespace ascsim::testing
