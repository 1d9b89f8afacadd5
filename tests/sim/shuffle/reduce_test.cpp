#include <algorithm>
#include <cmath>

#include "tests/sim/shuffle/bench.h"

namespace ascsim::testing {
namespace {

using namespace AscendC;
using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::IsNan;

const float kInfinity = INFINITY;

// Magnitudes differ so much that every order of summation rounds differently.
std::vector<float> rough(size_t count) {
  const auto digits = random_integers(count, 1 << 20);
  return tabulate(count,
                  [&](size_t i) { return std::ldexp(digits[i] - (1 << 19), static_cast<int>(i * 7 % 19) - 25); });
}

float pairwise(std::vector<float> values) {
  while (values.size() > 1) {
    values.push_back(0);
    values = tabulate(values.size() / 2, [&](size_t i) { return values[2 * i] + values[2 * i + 1]; });
  }
  return values[0];
}

std::vector<float> repeat_sums(const std::vector<float>& values) {
  return tabulate((values.size() + 63) / 64, [&](size_t i) {
    return pairwise({values.begin() + 64 * i, values.begin() + std::min(64 * i + 64, values.size())});
  });
}

void expect_sum(Arch arch, const std::vector<float>& values, float sum) {
  run_on(arch, [&](Bench& b) {
    const auto dst = b.blank<float>(8);
    ReduceSum(dst, b.tensor<float>(values), b.blank<float>(128), values.size());
    EXPECT_EQ(dst.GetValue(0), sum) << values.size();
    EXPECT_EQ(GetAccVal<float>(), sum);
  });
}

TEST(ReduceSum, CountFormAddsRepeatsInSequenceOn910bAndAsATreeOn950) {
  for (const size_t count : {1, 63, 64, 1000, 4500}) {
    const auto values = rough(count);
    const auto sums = repeat_sums(values);
    expect_sum(k910b, values, std::accumulate(sums.begin(), sums.end(), 0.0F));
    expect_sum(k950, values, pairwise(sums));
  }
}

TEST(ReduceSum, AddsUpToFourRepeatsLaneByLaneOn950) {
  const auto values = rough(200);
  const auto at = [&](size_t i) { return i < values.size() ? values[i] : 0; };
  expect_sum(k950, values,
             pairwise(tabulate(64, [&](size_t i) { return (at(i) + at(i + 64)) + (at(i + 128) + at(i + 192)); })));
}

TEST(ReduceSum, RepeatFormIsATreeAndTakesMoreThan255Repeats) {
  for (const Arch arch : kBothChips) {
    for (const int repeats : {1, 5, 300}) {
      run_on(arch, [&](Bench& b) {
        const auto values = rough(repeats * 8);
        const auto dst = b.blank<float>(8);
        const uint64_t mask[] = {0b1101};
        ReduceSum(dst, b.tensor<float>(values), b.blank<float>(repeats), mask, repeats, 1);
        const auto sums =
            tabulate(repeats, [&](size_t i) { return values[8 * i] + (values[8 * i + 2] + values[8 * i + 3]); });
        EXPECT_EQ(dst.GetValue(0), pairwise(sums));
      });
    }
  }
}

TEST(ReduceSum, HalfRoundsEveryAddition) {
  run_on(k910b, [](Bench& b) {
    const auto dst = b.blank<half>(16);
    ReduceSum(dst, b.tensor<half>(std::vector<float>{2048, 1, 1, 0}), dst, 4);
    EXPECT_EQ(static_cast<float>(dst.GetValue(0)), 2048);
  });
}

TEST(ReduceSum, TakesItsCountFromTheMaskRegisterOn910b) {
  run_on(k910b, [](Bench& b) {
    const auto src = b.tensor<float>(ramp(200));
    SetMaskCount();
    SetVectorMask<float, MaskMode::COUNTER>(0, 100);
    ReduceSum<float, false>(src, src, src, 1);
    EXPECT_EQ(GetReduceRepeatSumSpr<float>(), 4950);
  });
}

TEST(ReduceSum, HiddenSteps) {
  const auto counted = [](Bench& b) {
    const auto src = b.tensor<float>(ramp(100));
    const auto dst = b.blank<float>(8);
    ReduceSum(dst, src, b.blank<float>(8), 100);
  };
  EXPECT_THAT(
      Bench(k910b, counted).steps(),
      ElementsAre("V ReduceSum r UB[0,400) w register[0,8)", "set V_S", "wait V_S", "S ReduceSum r register[0,8)",
                  "S ReduceSum w UB[416,420)", "set S_V", "wait S_V", "set S_MTE3", "wait S_MTE3"));
  EXPECT_THAT(Bench(k950, counted).steps(),
              ElementsAre("V ReduceSum r UB[0,400) w UB[416,420) w register[0,8)", "set V_S", "wait V_S"));

  const auto many_repeats = [](Bench& b) {
    const auto src = b.tensor<float>(ramp(8));
    const auto dst = b.blank<float>(8);
    ReduceSum(dst, src, b.blank<float>(72), 8, 65, 0);
  };
  EXPECT_THAT(Bench(k910b, many_repeats).steps(), ElementsAre("V ReduceSum r UB[0,32) w UB[64,324)", "barrier V",
                                                              "V ReduceSum r UB[64,324) w UB[32,36) w UB[64,324)"));
  EXPECT_THAT(Bench(k950, many_repeats).steps(), ElementsAre("V ReduceSum r UB[0,32) w UB[32,36) w UB[64,324)"));
}

TEST(ReduceSum, ClobbersItsWorkTensorOnlyWhereTheChipUsesIt) {
  for (const Arch arch : kBothChips) {
    run_on(arch, [&](Bench& b) {
      const auto work = b.tensor<float>(ramp(8));
      ReduceSum(work, b.tensor<float>(ramp(320)), work, 320);
      EXPECT_EQ(b.definedness(work, 8), arch == k950 ? ".????..." : "........");
    });
  }
}

TEST(ReduceExtreme, FindsTheFirstOfEqualValues) {
  for (const Arch arch : kBothChips) {
    for (const size_t count : {5, 128, 1000}) {
      run_on(arch, [&](Bench& b) {
        const auto values = random_integers(count, 300);
        const auto src = b.tensor<half>(values);
        const auto work = b.blank<half>(128);
        const auto dst = b.blank<half>(4);
        ReduceMax(dst, src, work, count, true);
        ReduceMin(dst[2], src, work, count, true);
        const auto largest = std::max_element(values.begin(), values.end());
        const auto smallest = std::min_element(values.begin(), values.end());
        EXPECT_THAT(b.peek<float>(dst, 4), ElementsAre(*largest, ::testing::_, *smallest, ::testing::_));
        EXPECT_EQ(dst.ReinterpretCast<uint16_t>().GetValue(1), largest - values.begin());
        EXPECT_EQ(dst.ReinterpretCast<uint16_t>().GetValue(3), smallest - values.begin());
      });
    }
  }
}

TEST(ReduceExtreme, TheFirstNanWins) {
  run_on(k950, [](Bench& b) {
    const auto src = b.tensor<float>(std::vector<float>{1, NAN, kInfinity, NAN});
    ReduceMin(src, src, src, 4, true);
    EXPECT_THAT(src.GetValue(0), IsNan());
    EXPECT_EQ(src.ReinterpretCast<uint32_t>().GetValue(1), 1);
  });
}

TEST(ReduceExtreme, HiddenSteps) {
  const auto maximum = [](int count, bool with_index) {
    return [=](Bench& b) {
      const auto src = b.tensor<float>(ramp(128));
      const auto dst = b.blank<float>(8);
      ReduceMax(dst, src, b.blank<float>(64), count, with_index);
    };
  };
  EXPECT_THAT(Bench(k910b, maximum(128, false)).steps(),
              ElementsAre("V ReduceMax r UB[0,512) w register[32,40) w UB[544,560)", "barrier V", "set V_S", "wait V_S",
                          "S ReduceMax r register[32,40)", "S ReduceMax w UB[512,516)", "set S_V", "wait S_V",
                          "set S_MTE3", "wait S_MTE3"));
  EXPECT_THAT(Bench(k910b, maximum(64, true)).steps(),
              ElementsAre("V ReduceMax r UB[0,256) w register[32,40) w UB[512,520)"));
  EXPECT_THAT(Bench(k950, maximum(128, false)).steps(), ElementsAre("V ReduceMax r UB[0,512) w UB[512,516)"));
}

TEST(Reduce, IntegersExistOn950Only) {
  const auto kernel = [](Bench& b) {
    const auto src = b.tensor<int64_t>(ramp<int64_t>(100, -(int64_t{1} << 40)));
    const auto dst = b.tensor<int64_t>(filled<int64_t>(4, 0));
    ReduceSum(dst, src, dst, 100);
    ReduceMax(dst[2], src, dst, 100, true);
    return b.peek<int64_t>(dst, 4);
  };
  run_on(k950, [&](Bench& b) {
    EXPECT_THAT(kernel(b), ElementsAre(4950 - 100 * (int64_t{1} << 40), 0, 99 - (int64_t{1} << 40), 99));
  });
  EXPECT_THAT(Bench(k910b, kernel).faults(),
              ::testing::Contains("error bad-argument: ReduceSum: this form does not take int64_t on 910b"));
}

TEST(WholeReduce, FollowsStridesAndWritesOnlyItsResults) {
  for (const Arch arch : kBothChips) {
    const Bench bench(arch, [](Bench& b) {
      const auto src = b.tensor<float>(ramp(64));
      const auto dst = b.tensor<float>(filled(8, -1.0F));
      WholeReduceSum(dst[1], src, 10, 2, 3, 2, 4);  // lanes 0 to 7, 16 and 17; then the same from 32
      EXPECT_THAT(b.peek<float>(dst, 6), ElementsAre(-1, 61, -1, -1, 381, -1));
    });
    EXPECT_THAT(
        bench.steps(),
        ElementsAre("V WholeReduceSum r UB[0,32) r UB[128,160) r UB[64,72) r UB[192,200) w UB[260,264) w UB[272,276)"));
  }
}

TEST(WholeReduce, OrdersValueAndIndex) {
  for (const Arch arch : kBothChips) {
    run_on(arch, [](Bench& b) {
      const auto src = b.tensor<half>(std::vector<float>{0.5, 0.25, 1, 0});
      const auto dst = b.tensor<uint16_t>(filled(8, 7));
      const auto halves = dst.ReinterpretCast<half>();
      WholeReduceMax(halves, src, 4, 1, 1, 1, 8);
      WholeReduceMax(halves[2], src, 4, 1, 1, 1, 8, ReduceOrder::ORDER_INDEX_VALUE);
      WholeReduceMin(halves[4], src, 4, 1, 1, 1, 8, ReduceOrder::ORDER_ONLY_INDEX);
      ReduceRepeat<ReduceType::MAX>(halves[6], src, 4, 1, 1, 1, 8, ReduceOrder::ORDER_ONLY_VALUE);
      EXPECT_THAT(b.peek<int>(dst, 8), ElementsAre(0x3C00, 2, 2, 0x3C00, 3, 0, 0x3C00, 7));
    });
  }
}

TEST(WholeReduce, LeavesTheOverallExtremeInARegisterOn910b) {
  run_on(k910b, [](Bench& b) {
    auto values = ramp(192);
    values[70] = 500;
    WholeReduceMax(b.blank<float>(8), b.tensor<float>(values), 64, 3, 1, 1, 8);
    float value = 0;
    float index = 0;
    GetReduceMaxMinCount(value, index);
    EXPECT_EQ(value, 500);
    EXPECT_EQ(abi::bits_from(index), 70);
  });
}

TEST(WholeReduce, WidensShortIntegersOn950) {
  run_on(k950, [](Bench& b) {
    const auto dst = b.blank<int32_t>(8);
    ReduceRepeat<ReduceType::SUM>(dst, b.tensor<int16_t>(filled(128, -30000)), 128, 1, 1, 1, 8);
    EXPECT_EQ(dst.GetValue(0), -3840000);
  });
}

TEST(BlockReduce, EmptyGroupsAreKeptOn910bAndFilledOn950) {
  for (const Arch arch : kBothChips) {
    run_on(arch, [&](Bench& b) {
      const auto src = b.tensor<float>(ramp(16));
      const auto dst = b.tensor<float>(filled(64, -1.0F));
      const bool fills = arch == k950;
      BlockReduceSum(dst, src, 1, 10, 1, 1, 8);
      BlockReduceMax(dst[8], src, 1, 10, 1, 1, 8);
      ReduceDataBlock<ReduceType::MIN>(dst[16], src, 10, 1, 1, 1, 8);
      PairReduceSum(dst[32], src[8], 1, 3, 1, 1, 8);
      EXPECT_THAT(b.peek<float>(dst, 3), ElementsAre(28, 17, fills ? 0 : -1));
      EXPECT_THAT(b.peek<float>(dst[8], 3), ElementsAre(7, 9, fills ? -kInfinity : -1));
      EXPECT_THAT(b.peek<float>(dst[16], 3), ElementsAre(0, 8, fills ? kInfinity : -1));
      EXPECT_THAT(b.peek<float>(dst[32], 3), ElementsAre(17, 10, fills ? 0 : -1));
    });
  }
}

TEST(BlockReduce, CounterModeEndsWithAPartRepeat) {
  run_on(k910b, [](Bench& b) {
    const auto dst = b.blank<float>(16);
    const auto src = b.tensor<float>(filled(75, 1.0F));
    SetMaskCount();
    SetVectorMask<float, MaskMode::COUNTER>(0, 75);
    BlockReduceSum<float, false>(dst, src, 1, MASK_PLACEHOLDER, 1, 1, 8);
    EXPECT_THAT(b.peek<float>(dst[7], 3), ElementsAre(8, 8, 3));
    EXPECT_EQ(b.definedness(dst[7], 4), "...?");
  });
}

TEST(BlockReduce, OnlyActiveLanesTaintTheirOwnResult) {
  run_on(k910b, [](Bench& b) {
    const auto src = b.tensor<float>(ramp(12), 64);
    const auto dst = b.blank<float>(16);
    BlockReduceSum(dst, src, 1, 13, 1, 1, 8);
    BlockReduceSum(dst[8], src, 1, 12, 1, 1, 8);
    EXPECT_EQ(b.definedness(dst, 2) + b.definedness(dst[8], 2), ".?..");
  });
}

TEST(BlockReduce, MayWorkInPlaceButNotAheadOfItsSource) {
  const auto into = [](uint32_t offset) {
    return [=](Bench& b) {
      const auto src = b.tensor<float>(ramp(128));
      BlockReduceSum(src[offset], src, 2, 64, 1, 1, 8);
    };
  };
  EXPECT_THAT(Bench(k910b, into(0)).faults(), IsEmpty());
  EXPECT_THAT(Bench(k910b, into(64)).faults(), one_fault("error operand-overlap", "BlockReduceSum"));
  EXPECT_THAT(Bench(k910b, into(1)).faults(), one_fault("error misaligned", "dst"));
}

TEST(AxisReduce, GivesTheDocumentedResults) {
  for (const Arch arch : kBothChips) {
    run_on(arch, [&](Bench& b) {
      const uint32_t second_row = arch == k950 ? 3 : 8;
      const auto src = b.blank<float>(16);
      for (uint32_t i = 0; i < 6; ++i) src.SetValue(i / 3 * second_row + i % 3, i + 1);
      const auto dst = b.blank<float>(32);
      const auto work = b.blank<uint8_t>(256);
      const uint32_t shape[] = {2, 3};
      ReduceSum<float, Pattern::Reduce::RA>(dst, src, work, shape, true);
      ReduceSum<float, Pattern::Reduce::AR>(dst[8], src, work, shape, true);
      ReduceMax<float, Pattern::Reduce::RA>(dst[16], src, work, shape, true);
      ReduceMin<float, Pattern::Reduce::AR>(dst[24], src, work, shape, true);
      EXPECT_THAT(b.peek<float>(dst, 3), ElementsAre(5, 7, 9));
      EXPECT_THAT(b.peek<float>(dst[8], 2), ElementsAre(6, 15));
      EXPECT_THAT(b.peek<float>(dst[16], 3), ElementsAre(4, 5, 6));
      EXPECT_THAT(b.peek<float>(dst[24], 2), ElementsAre(1, 4));
      EXPECT_EQ(b.definedness(dst, 4), "...?");
    });
  }
}

TEST(AxisReduce, ClobbersEitherItsWorkTensorOrAReusedSource) {
  run_on(k910b, [](Bench& b) {
    const auto src = b.tensor<float>(ramp(40));
    const auto work = b.tensor<float>(ramp(40));
    const auto dst = b.blank<float>(8);
    const uint32_t shape[] = {5, 8};
    ReduceSum<float, Pattern::Reduce::RA>(dst, src, work.ReinterpretCast<uint8_t>(), shape, true);
    EXPECT_EQ(b.definedness(src, 2) + b.definedness(work[31], 2), "..?.");
    ReduceSum<float, Pattern::Reduce::RA, true>(dst, src, shape, true);
    EXPECT_EQ(b.peek<float>(dst, 8), tabulate(8, [](size_t i) { return 80.0F + 5 * i; }));
    EXPECT_EQ(b.definedness(src, 2), "??");
  });
}

}  // namespace
}  // namespace ascsim::testing
