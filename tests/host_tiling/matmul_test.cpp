// Matmul's host tilers. The constraints and sizes are those of the vendor's page on TCubeTiling.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <random>
#include <stdexcept>

#include "ascsim/matmul_tiling/tilers.h"

namespace {
bool is_950 = false;
}

// The driver, which this suite leaves out, would answer for the simulated chip.
ascsim::abi::Platform ascsim::abi::platform() {
  return is_950 ? Platform{64, 248 << 10, true, 3510} : Platform{48, 192 << 10, false, 2201};
}
ascsim::abi::PlatformPart ascsim::abi::platform_part() { return {}; }
void ascsim::abi::unsupported(const char* what) { throw std::runtime_error(what); }

namespace matmul_tiling {
namespace {

using Three = std::array<int, 3>;

int count_of(int whole, int piece) { return (whole + piece - 1) / piece; }
Three share_of(const TCubeTiling& plan) { return {plan.singleCoreM, plan.singleCoreN, plan.singleCoreK}; }
Three base_of(const TCubeTiling& plan) { return {plan.baseM, plan.baseN, plan.baseK}; }

MultiCoreMatmulTiling product(int m, int n, int k, int cores, TPosition result = TPosition::GM) {
  MultiCoreMatmulTiling tiler;
  tiler.SetDim(cores);
  tiler.SetAType(TPosition::GM, CubeFormat::ND, DataType::DT_FLOAT16);
  tiler.SetBType(TPosition::GM, CubeFormat::ND, DataType::DT_FLOAT16);
  tiler.SetCType(result, CubeFormat::ND, DataType::DT_FLOAT);
  tiler.SetOrgShape(m, n, k);
  tiler.SetShape(m, n, k);
  return tiler;
}

TCubeTiling plan_of(MultiCoreMatmulTiling tiler) {
  TCubeTiling plan;
  EXPECT_EQ(tiler.GetTiling(plan), 0);
  return plan;
}

class MatmulTiler : public ::testing::TestWithParam<bool> {
 protected:
  MatmulTiler() { is_950 = GetParam(); }
  static int cube_cores() { return is_950 ? 32 : 24; }
  static int l0c() { return is_950 ? 256 << 10 : 128 << 10; }
};
INSTANTIATE_TEST_SUITE_P(BothChips, MatmulTiler, ::testing::Bool());

TEST_P(MatmulTiler, EveryPlanMeetsTheDocumentedConstraints) {
  struct Type {
    DataType id;
    int bits;
  };
  constexpr Type kTypes[] = {{DataType::DT_FLOAT, 32}, {DataType::DT_FLOAT16, 16}, {DataType::DT_BF16, 16},
                             {DataType::DT_INT8, 8},   {DataType::DT_INT4, 4},     {DataType::DT_FLOAT8_E5M2, 8}};
  std::mt19937 random(7);
  const auto below = [&](int end) { return static_cast<int>(random() % end); };
  const auto extent = [&] { return below(2) == 0 ? 1 + below(1 << (1 + below(14))) : 16 << below(10); };
  for (int trial = 0; trial < 1500; ++trial) {
    SCOPED_TRACE(trial);
    const int m = extent(), n = extent(), k = extent(), cores = 1 + below(2 * cube_cores());
    const Type type = kTypes[below(6)];
    const bool has_bias = below(2) == 0, is_mx = is_950 && type.id == DataType::DT_FLOAT8_E5M2 && below(2) == 0;
    const bool splits_k = below(8) == 0, walks_n_first = below(2) == 0;
    const int l1 = below(3) == 0 ? (32 + below(480)) << 10 : 512 << 10;
    const int l0c_given = below(3) == 0 ? (16 + below(112)) << 10 : l0c();
    const int fixed_m = below(4) == 0 ? 16 * (1 + below(std::min(4, count_of(m, 16)))) : -1;
    const int fixed_n = below(4) == 0 ? 16 * (1 + below(std::min(4, count_of(n, 16)))) : -1;
    const int alignment = below(4) == 0 ? 24 << below(3) : -1;

    MultiCoreMatmulTiling tiler = product(m, n, k, cores, splits_k || below(2) == 0 ? TPosition::GM : TPosition::VECIN);
    tiler.SetAType(TPosition::GM, CubeFormat::ND, type.id, below(2) == 0);
    tiler.SetBType(TPosition::GM, CubeFormat::ND, type.id, below(2) == 0);
    tiler.EnableBias(has_bias);
    tiler.SetMadType(is_mx ? MatrixMadType::MXMODE : MatrixMadType::NORMAL);
    tiler.EnableMultiCoreSplitK(splits_k);
    tiler.SetTraverse(walks_n_first ? MatrixTraverse::FIRSTN : MatrixTraverse::FIRSTM);
    tiler.SetBufferSpace(l1, l0c_given);
    tiler.SetFixSplit(fixed_m, fixed_n);
    tiler.SetAlignSplit(alignment, -1, -1);
    const TCubeTiling t = plan_of(tiler);

    ASSERT_EQ((std::array{t.M, t.N, t.Ka, t.Kb, t.isBias, t.iterateOrder}),
              (std::array<int, 6>{m, n, k, k, has_bias, walks_n_first}));
    ASSERT_GT(std::min({t.singleCoreM, t.singleCoreN, t.singleCoreK, t.baseM, t.baseN, t.baseK, t.stepM, t.stepN,
                        t.stepKa, t.stepKb, t.dbL0A, t.dbL0B, t.dbL0C}),
              0);
    ASSERT_TRUE(t.singleCoreM <= m && t.singleCoreN <= n && (splits_k ? t.singleCoreK <= k : t.singleCoreK == k));
    ASSERT_EQ(t.usedCoreNum, count_of(m, t.singleCoreM) * count_of(n, t.singleCoreN) * count_of(k, t.singleCoreK));
    ASSERT_LE(t.usedCoreNum, cores);
    ASSERT_TRUE(alignment < 0 || t.singleCoreM == m || t.singleCoreM % alignment == 0);
    ASSERT_TRUE((fixed_m < 0 || t.baseM == fixed_m) && (fixed_n < 0 || t.baseN == fixed_n));
    ASSERT_EQ(t.baseM % 16 + t.baseN % 16 + t.baseK % (is_mx ? 64 : std::max(16, 256 / type.bits)), 0);

    const int a = t.baseM * t.baseK * type.bits / 8, b = t.baseN * t.baseK * type.bits / 8;
    const int bias = has_bias ? t.baseN * 4 : 0;
    ASSERT_LE(std::max({t.dbL0A, t.dbL0B, t.dbL0C}), 2);
    ASSERT_LE(std::max(a * t.dbL0A, b * t.dbL0B), 64 << 10);
    ASSERT_LE(t.baseM * t.baseN * 4 * t.dbL0C, l0c_given);
    ASSERT_LE(bias, is_950 ? 4096 : 1024);
    ASSERT_TRUE(t.depthA1 == t.stepM * t.stepKa || t.depthA1 == 2 * t.stepM * t.stepKa);
    ASSERT_TRUE(t.depthB1 == t.stepN * t.stepKb || t.depthB1 == 2 * t.stepN * t.stepKb);
    SysTilingTempBufSize sizes;
    MultiCoreMatmulGetTmpBufSizeV2(t, sizes);
    ASSERT_LE(a * t.depthA1 + b * t.depthB1 + bias, sizes.l1Size);
    ASSERT_LE(sizes.l1Size, l1);
    ASSERT_EQ(sizes.l0cSize, t.baseM * t.baseN * 4 * t.dbL0C);

    const int loads_a = count_of(t.singleCoreK, t.baseK * t.stepKa);
    const int loads_b = count_of(t.singleCoreK, t.baseK * t.stepKb);
    ASSERT_TRUE((loads_a == 1 || t.stepM == 1) && (loads_b == 1 || t.stepN == 1));
    ASSERT_TRUE(loads_a % loads_b == 0 || loads_b % loads_a == 0);
  }
}

TEST_P(MatmulTiler, GivesALargeProductTheRecommendedBlocks) {
  const TCubeTiling plan = plan_of(product(8192, 8192, 8192, 1));
  EXPECT_EQ(base_of(plan), (Three{is_950 ? 256 : 128, 256, 64}));
  EXPECT_EQ((std::array{plan.dbL0A, plan.dbL0B, plan.depthA1 / plan.stepKa, plan.depthB1 / plan.stepKb}),
            (std::array{2, 2, 2, 2}));
}

TEST_P(MatmulTiler, SplitsAsProgramsAssume) {
  EXPECT_EQ(share_of(plan_of(product(512, 512, 128, 2))), (Three{256, 512, 128}));
  EXPECT_EQ(share_of(plan_of(product(64, 256, 384, 2))), (Three{32, 256, 384}));
  EXPECT_EQ(plan_of(product(128, 7679, 128, cube_cores())).singleCoreM, 128);
  EXPECT_EQ(plan_of(product(32, 128, 128, cube_cores())).singleCoreN, 128);
  EXPECT_EQ(plan_of(product(128, 128, 512, 1)).baseK, 128);

  MultiCoreMatmulTiling fixed = product(512, 128, 128, 2, TPosition::VECIN);
  fixed.SetFixSplit(128, 64, 128);
  EXPECT_EQ(share_of(plan_of(fixed)), (Three{512, 64, 128}));
  fixed = product(1024, 640, 256, 2, TPosition::VECIN);
  fixed.SetFixSplit(256, 128);
  EXPECT_EQ(share_of(plan_of(fixed)), (Three{512, 640, 256}));

  MultiCoreMatmulTiling in_l1 = product(64, 64, 64, cube_cores());
  in_l1.SetAType(TPosition::TSCM, CubeFormat::NZ, DataType::DT_FLOAT16);
  EXPECT_EQ(plan_of(in_l1).singleCoreM, 64);
}

TEST_P(MatmulTiler, LeavesNoTailsInRoundShapes) {
  const TCubeTiling tall = plan_of(product(7680, 480, 320, cube_cores()));
  EXPECT_EQ(7680 % tall.singleCoreM + 480 % tall.singleCoreN, 0);
  EXPECT_LE(tall.shareL1Size, 256 << 10);

  const TCubeTiling to_ub = plan_of(product(640, 1024, 512, 2 * cube_cores(), TPosition::VECIN));
  EXPECT_EQ(to_ub.usedCoreNum % 2 + 640 % to_ub.singleCoreM + 1024 % to_ub.singleCoreN, 0);
  EXPECT_EQ(to_ub.baseN, to_ub.singleCoreN);
  EXPECT_LE(2 * to_ub.baseM * to_ub.baseN * 4, 192 << 10);

  MultiCoreMatmulTiling deep = product(16, 16, 1024, cube_cores());
  deep.EnableMultiCoreSplitK(true);
  const TCubeTiling split = plan_of(deep);
  EXPECT_GT(split.usedCoreNum, 1);
  EXPECT_EQ(split.usedCoreNum * split.singleCoreK, 1024);
}

TEST_P(MatmulTiler, FollowsTheSchedule) {
  MultiCoreMatmulTiling tiler = product(128, 7680, 16, 1);
  tiler.SetMatmulConfigParams({1, false, ScheduleType::OUTER_PRODUCT, MatrixTraverse::FIRSTM});
  const TCubeTiling outer = plan_of(tiler);
  EXPECT_TRUE(outer.stepN > 1 && outer.dbL0C == 2 && outer.baseK >= 16);

  tiler = product(256, 512, 192, cube_cores());
  tiler.SetMatmulConfigParams(1, false, ScheduleType::N_BUFFER_33);
  const TCubeTiling held = plan_of(tiler);
  EXPECT_EQ(256 % held.singleCoreM + 512 % held.singleCoreN, 0);
  EXPECT_EQ((Three{held.stepM, held.stepKa, held.stepKb}),
            (Three{count_of(held.singleCoreM, held.baseM), count_of(192, held.baseK), count_of(192, held.baseK)}));
  EXPECT_LE(std::max(held.stepM, held.stepKa), 3);
}

TEST_P(MatmulTiler, KeepsToTheCallersSharesAndBounds) {
  MultiCoreMatmulTiling tiler = product(8192, 8192, 512, cube_cores());
  tiler.SetSingleShape(1024, 683, 512);
  tiler.SetSplitRange(64, 96, 32);
  tiler.SetDoubleBuffer(false, true, false, false);
  const TCubeTiling looped = plan_of(tiler);
  EXPECT_EQ(share_of(looped), (Three{1024, 683, 512}));
  EXPECT_EQ(base_of(looped), (Three{64, 96, 32}));
  EXPECT_EQ((std::array{looped.usedCoreNum, looped.dbL0A, looped.dbL0B, looped.dbL0C}),
            (std::array{cube_cores(), 1, 2, 1}));

  tiler = product(1024, 1024, 64, 16);
  tiler.SetSingleRange(-1, 128, -1, 512);
  TCubeTiling plan;
  Three answer{};
  EXPECT_EQ(tiler.GetCoreNum(answer[0], answer[1], answer[2]), -1);
  ASSERT_EQ(tiler.GetTiling(plan), 0);
  tiler.GetCoreNum(answer[0], answer[1], answer[2]);
  EXPECT_EQ(answer, (Three{16, 2, 8}));
  tiler.GetSingleShape(answer[0], answer[1], answer[2]);
  EXPECT_EQ(answer, (Three{512, 128, 64}));
}

TEST_P(MatmulTiler, RefusesWhatCannotBePlanned) {
  const auto result_after = [](void (*change)(MultiCoreMatmulTiling&)) {
    MultiCoreMatmulTiling tiler = product(12, 1024, 1024, 1);
    change(tiler);
    TCubeTiling plan;
    return tiler.GetTiling(plan);
  };
  EXPECT_EQ(result_after([](auto& tiler) { tiler.SetFixSplit(32); }), -1);
  EXPECT_EQ(result_after([](auto& tiler) { tiler.SetFixSplit(16, 16, 8); }), -1);
  EXPECT_EQ(result_after([](auto& tiler) { tiler.SetBufferSpace(512); }), -1);
  EXPECT_EQ(result_after([](auto& tiler) { tiler.SetShape(0, 16, 16); }), -1);
  EXPECT_EQ(result_after([](auto& tiler) { tiler.SetMatmulConfigParams(2); }), -1);
  EXPECT_EQ(result_after([](auto& tiler) { tiler.SetCType(TPosition::GM, CubeFormat::ND, DataType::DT_BOOL); }), -1);
  EXPECT_EQ(result_after([](auto& tiler) { tiler.SetMadType(MatrixMadType::MXMODE); }), is_950 ? 0 : -1);
  EXPECT_EQ(product(64, 64, 64, 1).SetFixSplit(24), -1);
}

TEST_P(MatmulTiler, SavesTheBytesThatAKernelReads) {
  BatchMatmulTiling tiler;
  tiler.SetOrgShape(32, 256, 64, 80);
  tiler.SetShape(-1, -1, 48);
  tiler.SetBatchInfoForNormal(1, 3, 32, 256, 48);
  optiling::TCubeTiling data;
  ASSERT_EQ(tiler.GetTiling(data), 0);
  std::array<int32_t, 50> words{};
  ASSERT_EQ(data.GetDataSize(), sizeof(words));
  data.SaveToBuffer(words.data(), sizeof(words));
  EXPECT_TRUE(std::equal(words.begin(), words.begin() + 8, std::array{1, 32, 256, 64, 80, 32, 256, 48}.begin()));
  EXPECT_TRUE(std::equal(words.begin() + 33, words.end(),
                         std::array{1, 32, 1, 1, 48, 3, 256, 1, 1, 48, 3, 32, 1, 1, 256, 3, 0}.begin()));
}

}  // namespace
}  // namespace matmul_tiling
