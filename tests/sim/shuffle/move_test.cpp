#include <fmt/core.h>

#include "tests/sim/shuffle/bench.h"

namespace ascsim::testing {
namespace {

using namespace AscendC;
using ::testing::ElementsAre;

TEST(Gather, ReadsAtByteOffsetsPastTheBase) {
  const auto picks = random_integers<uint32_t>(300, 90);
  for (const Arch arch : kBothChips) {
    run_on(arch, [&](Bench& b) {
      const auto dst = b.blank<half>(300);
      const auto offsets = b.tensor<uint32_t>(tabulate(300, [&](size_t i) { return 2 * picks[i]; }));
      Gather(dst, b.tensor<half>(ramp(100)), offsets, 20, 300);
      EXPECT_EQ(b.peek<float>(dst, 300), tabulate(300, [&](size_t i) { return picks[i] + 10.0F; }));
    });
  }
}

TEST(Gather, TouchesOnlyWhatActiveLanesName) {
  const Bench bench(k910b, [](Bench& b) {
    const auto src = b.tensor<float>(ramp(8));
    const auto offsets = b.tensor<uint32_t>(std::vector{4, 20}, 8);
    Gather(b.blank<float>(8), src, offsets, 0, 2, 1, 8);
  });
  EXPECT_THAT(bench.steps(), ElementsAre("V Gather r UB[32,40) r UB[4,8) r UB[20,24) w UB[64,72)"));
}

TEST(Gather, MovesUndefinedDataButReportsAnUndefinedOffset) {
  run_on(k910b, [](Bench& b) {
    const auto dst = b.blank<float>(8);
    Gather(dst, b.tensor<float>(ramp(2), 8), b.tensor<uint32_t>(std::vector{8, 4, 12, 0}), 0, 4);
    EXPECT_EQ(b.definedness(dst, 4), "?.?.");
  });
  Bench bench(k910b, [](Bench& b) {
    const auto dst = b.blank<float>(8);
    Gather(dst, b.tensor<float>(ramp(8)), b.tensor<uint32_t>(std::vector{0}, 8), 0, 2);
  });
  EXPECT_THAT(bench.faults(), one_fault("error uninitialised", "as an offset"));
}

TEST(Gather, RefusesAnOffsetBeyondUb) {
  Bench bench(k950, [](Bench& b) {
    Gather(b.blank<float>(8), b.tensor<float>(ramp(8)), b.tensor<uint32_t>(std::vector{1 << 20}), 0, 1);
  });
  EXPECT_THAT(bench.faults(), one_fault("error out-of-bounds", "Gather reads"));
}

TEST(Scatter, ExistsOn950Only) {
  const auto kernel = [](Bench& b) {
    const auto dst = b.tensor<int32_t>(filled(8, -1));
    Scatter(dst, b.tensor<int32_t>(ramp(3, 10)), b.tensor<uint32_t>(std::vector{12, 0, 4}), 4, 3);
    return b.peek<int>(dst, 6);
  };
  run_on(k950, [&](Bench& b) { EXPECT_THAT(kernel(b), ElementsAre(-1, 11, 12, -1, 10, -1)); });
  EXPECT_THAT(Bench(k910b, kernel).faults(), one_fault("error bad-argument", "not on 910b"));
}

TEST(Gatherb, MovesWholeBlocks) {
  for (const Arch arch : kBothChips) {
    run_on(arch, [](Bench& b) {
      const auto dst = b.blank<uint16_t>(256);
      const auto offsets = b.tensor<uint32_t>(tabulate(16, [](size_t i) { return 32 * (15 - i); }));
      Gatherb(dst, b.tensor<uint16_t>(ramp(256)), offsets, 2, {1, 8});
      EXPECT_EQ(b.peek<size_t>(dst, 256), tabulate(256, [](size_t i) { return (15 - i / 16) * 16 + i % 16; }));
    });
  }
}

TEST(GatherMask, BuiltInPatternsPackInPlace) {
  const size_t steps[] = {2, 2, 4, 4, 4, 4, 1};
  const size_t firsts[] = {0, 1, 0, 1, 2, 3, 0};
  for (const Arch arch : kBothChips) {
    for (size_t pattern = 0; pattern < 7; ++pattern) {
      run_on(arch, [&](Bench& b) {
        const auto x = b.tensor<uint32_t>(ramp(128));
        uint64_t kept = 0;
        GatherMask(x, x, pattern + 1, false, 0, {1, 2, 8, 0}, kept);
        EXPECT_EQ(b.peek<size_t>(x, kept),
                  tabulate(128 / steps[pattern], [&](size_t i) { return firsts[pattern] + i * steps[pattern]; }));
      });
    }
  }
}

TEST(GatherMask, CountsLanesPerRepeatWithAPatternTensor) {
  std::vector<size_t> expected;
  for (size_t i = 0; i < 140; ++i) {
    if (i % 70 % 4 == 0 || i % 70 % 4 == 3) expected.push_back(i / 70 * 64 + i % 70);
  }
  for (const Arch arch : kBothChips) {
    const Bench bench(arch, [&](Bench& b) {
      const auto src = b.tensor<uint32_t>(ramp(136));
      const auto pattern = b.tensor<uint32_t>(filled(8, 0x99999999U));
      const auto dst = b.blank<uint32_t>(128);
      uint64_t kept = 0;
      GatherMask(dst, src, pattern, true, 70, {1, 2, 8, 0}, kept);
      EXPECT_EQ(b.peek<size_t>(dst, kept), expected);
    });
    EXPECT_EQ(bench.steps().at(0), "V GatherMask r UB[0,536) r UB[544,553) w register[128,136) w UB[576,856)");
    EXPECT_EQ(bench.steps().size() > 1, arch == k950);
  }
}

TEST(GatherMask, AnUndefinedPatternBitTaintsAllLaterResults) {
  run_on(k910b, [](Bench& b) {
    const auto pattern = b.blank<uint32_t>(8);
    pattern.ReinterpretCast<uint8_t>().SetValue(0, 0b101);
    const auto dst = b.blank<float>(16);
    uint64_t kept = 0;
    GatherMask(dst, b.tensor<float>(ramp(16)), pattern, true, 16, {1, 1, 8, 0}, kept);
    EXPECT_EQ(b.definedness(dst, 4), "..??");
  });
}

TEST(Brcb, FillsABlockWithEachElement) {
  for (const Arch arch : kBothChips) {
    run_on(arch, [](Bench& b) {
      const auto dst = b.tensor<float>(filled(256, -1.0F));
      Brcb(dst, b.tensor<float>(ramp(16)), 2, {2, 16});
      EXPECT_EQ(b.peek<int>(dst, 256), tabulate(256, [](int i) { return i % 16 < 8 ? i / 16 : -1; }));
    });
  }
}

TEST(Brcb, WorksInPlaceForOneRepeatOnly) {
  const auto spread = [](Bench& b, int repeats) {
    const auto x = b.tensor<float>(ramp(16), 128);
    Brcb(x, x, repeats, {1, 8});
    return b.peek<size_t>(x, 64);
  };
  run_on(k910b, [&](Bench& b) { EXPECT_EQ(spread(b, 1), tabulate(64, [](size_t i) { return i / 8; })); });
  EXPECT_THAT(Bench(k910b, [&](Bench& b) { spread(b, 2); }).faults(), one_fault("error operand-overlap", "Brcb"));
}

TEST(Brcb, MayOverwriteOnlyWhatEarlierRepeatsHaveRead) {
  const auto spread = [](Bench& b, uint32_t from) {
    const auto x = b.tensor<float>(ramp(256));
    Brcb(x, x[from], 3, {1, 8});
    return b.peek<size_t>(x, 192);
  };
  // The last repeat writes the elements from 128 to 191, and reads eight from `from` + 16.
  run_on(k910b, [&](Bench& b) { EXPECT_EQ(spread(b, 176), tabulate(192, [](size_t i) { return 176 + i / 8; })); });
  EXPECT_THAT(Bench(k910b, [&](Bench& b) { spread(b, 168); }).faults(), one_fault("error operand-overlap", "Brcb"));
}

TEST(Broadcast, GrowsEitherAxisAndClobbersItsWorkTensorOn910b) {
  for (const Arch arch : kBothChips) {
    run_on(arch, [&](Bench& b) {
      const auto src = b.tensor<float>(ramp(8));
      const auto dst = b.blank<float>(24);
      const auto work = b.tensor<uint8_t>(filled(1024, 0));
      const uint32_t column[] = {3, 1};
      const uint32_t narrow[] = {3, 5};
      const uint32_t row[] = {1, 8};
      const uint32_t wide[] = {3, 8};
      Broadcast<float, 2, 0>(dst, src, wide, row, work);
      EXPECT_EQ(b.peek<size_t>(dst, 24), tabulate(24, [](size_t i) { return i % 8; }));
      EXPECT_EQ(b.definedness(work, 1), ".");
      Broadcast<float, 2, 1>(dst, src, narrow, column, work);
      EXPECT_EQ(b.peek<size_t>(dst, 15), tabulate(15, [](size_t i) { return i / 5; }));
      EXPECT_EQ(b.definedness(work, 1), arch == k950 ? "." : "?");
    });
  }
}

TEST(Broadcast, TakesAnyRankOn950) {
  run_on(k950, [](Bench& b) {
    const uint32_t from[] = {1, 2, 1, 3};
    const uint32_t to[] = {2, 2, 4, 3};
    const auto dst = b.blank<int16_t>(48);
    BroadcastTiling tiling{};
    GetBroadcastTilingInfo<int16_t>(4, to, from, false, tiling);
    Broadcast(dst, b.tensor<int16_t>(ramp(6)), to, from, &tiling);
    EXPECT_EQ(b.peek<size_t>(dst, 48), tabulate(48, [](size_t i) { return i / 12 % 2 * 3 + i % 3; }));
  });
}

TEST(Broadcast, RejectsAnAxisThatCannotGrow) {
  Bench bench(k950, [](Bench& b) {
    const uint32_t from[] = {2};
    const uint32_t to[] = {8};
    Broadcast<float, 1, 0>(b.blank<float>(8), b.blank<float>(8), to, from);
  });
  EXPECT_THAT(bench.faults(), one_fault("error bad-argument", "axis 0 cannot grow from 2 to 8"));
}

TEST(CreateVecIndex, CountsInactiveLanesToo) {
  for (const Arch arch : kBothChips) {
    run_on(arch, [](Bench& b) {
      const auto dst = b.blank<half>(300);
      CreateVecIndex(dst, half(-7), 300);
      EXPECT_EQ(b.peek<float>(dst, 300), ramp(300, -7.0F));
      const auto sparse = b.tensor<int32_t>(filled(16, -1));
      const uint64_t lanes[] = {0b101};
      CreateVecIndex(sparse, 10, lanes, 2, 1, 1);
      EXPECT_THAT(b.peek<int>(sparse, 11), ElementsAre(10, -1, 12, -1, -1, -1, -1, -1, 74, -1, 76));
    });
  }
}

TEST(CreateVecIndex, TheScalarUnitWritesTheFirstBlockOn910b) {
  const auto kernel = [](Bench& b) { CreateVecIndex(b.blank<int32_t>(20), 0, 20); };
  Lines expected = tabulate(8, [](size_t i) { return fmt::format("S CreateVecIndex w UB[{},{})", 4 * i, 4 * i + 4); });
  expected.insert(expected.end(), {"set S_V", "wait S_V", "V CreateVecIndex r UB[0,32) w UB[32,80)", "barrier V"});
  EXPECT_EQ(Bench(k910b, kernel).steps(), expected);
  EXPECT_THAT(Bench(k950, kernel).steps(), ElementsAre("V CreateVecIndex w UB[0,80)"));
}

TEST(Interleave, AndDeInterleaveUndoEachOther) {
  run_on(k950, [](Bench& b) {
    const auto x = b.tensor<int8_t>(ramp(4));
    const auto y = b.tensor<int8_t>(ramp(4, 10));
    const auto low = b.blank<int8_t>(4);
    const auto high = b.blank<int8_t>(4);
    Interleave(low, high, x, y, 4);
    EXPECT_THAT(b.peek<int>(low, 4), ElementsAre(0, 10, 1, 11));
    EXPECT_THAT(b.peek<int>(high, 4), ElementsAre(2, 12, 3, 13));
    DeInterleave(y, x, low, high, 4);
    EXPECT_EQ(b.peek<int>(y, 4), ramp(4, 0));
    EXPECT_EQ(b.peek<int>(x, 4), ramp(4, 10));
    DeInterleave(low, high, b.tensor<int8_t>(ramp(6)), 6);
    EXPECT_THAT(b.peek<int>(high, 4), ElementsAre(1, 3, 5, 13));
  });
}

TEST(Interleave, AllowsNoOverlap) {
  Bench bench(k950, [](Bench& b) {
    const auto x = b.tensor<float>(ramp(32));
    Interleave(x, x[8], x, x[16], 8);
  });
  EXPECT_THAT(bench.faults(), one_fault("error operand-overlap", "Interleave"));
}

TEST(Transpose, SquareInPlaceAndBothLayouts) {
  for (const Arch arch : kBothChips) {
    run_on(arch, [](Bench& b) {
      const auto square = b.tensor<half>(ramp(256));
      Transpose(square, square);
      EXPECT_EQ(b.peek<float>(square, 256), tabulate(256, [](int i) -> float { return i % 16 * 16 + (i >> 4); }));

      const auto planes = b.tensor<int32_t>(ramp(48));
      const auto pixels = b.blank<int32_t>(48);
      const auto work = b.blank<uint8_t>(4096);
      Transpose(pixels, planes, work, {2, 3, 2, 4, TransposeType::TRANSPOSE_NCHW2NHWC});
      EXPECT_EQ(b.peek<int>(pixels, 48), tabulate(48, [](int i) { return i / 24 * 24 + i % 3 * 8 + i % 24 / 3; }));
      const auto back = b.blank<int32_t>(48);
      Transpose(back, pixels, work, {2, 3, 2, 4, TransposeType::TRANSPOSE_NHWC2NCHW});
      EXPECT_EQ(b.peek<int>(back, 48), ramp(48, 0));
    });
  }
}

// Transposes 16 rows, `row_blocks` apart, into neighbouring blocks.
template <class T>
std::vector<int> transposed(Bench& b, int row_blocks, const TransDataTo5HDParams& params) {
  constexpr int kPerBlock = 32 / sizeof(T);
  const auto src = b.tensor<T>(tabulate(32 * kPerBlock, [](int i) { return i % 251; }));
  const auto dst = b.tensor<T>(filled(32 * kPerBlock, 0));
  LocalTensor<T> to[16];
  LocalTensor<T> from[16];
  for (int i = 0; i < 16; ++i) {
    to[i] = dst[i * kPerBlock];
    from[i] = src[i * row_blocks * kPerBlock];
  }
  TransDataTo5HD(to, from, params);
  return b.peek<int>(dst, 32 * kPerBlock);
}

TEST(TransDataTo5HD, EachWidth) {
  for (const Arch arch : kBothChips) {
    run_on(arch, [](Bench& b) {
      EXPECT_EQ(transposed<uint16_t>(b, 2, {false, false, 2, 16, 1}),
                tabulate(512, [](int i) { return (i % 16 * 32 + i / 16) % 251; }));
      EXPECT_EQ(transposed<int32_t>(b, 2, {false, false, 2, 16, 1}),
                tabulate(256, [](int i) { return (i % 16 * 16 + i / 16) % 251; }));
      EXPECT_EQ(transposed<uint8_t>(b, 1, {false, true, 1, 0, 0}),
                tabulate(1024, [](int i) { return i < 512 && i % 32 < 16 ? (i % 32 * 32 + 16 + i / 32) % 251 : 0; }));
    });
  }
}

TEST(TransDataTo5HD, ALoneRepeatStartsOneStrideIn) {
  run_on(k910b, [](Bench& b) {
    EXPECT_EQ(transposed<uint16_t>(b, 2, {false, false, 1, 16, 1}),
              tabulate(512, [](int i) { return i < 256 ? 0 : (i % 16 * 32 + i / 16) % 251; }));
  });
}

TEST(TransDataTo5HD, RewritesItsAddressTensors) {
  const Bench bench(k910b, [](Bench& b) {
    const auto x = b.tensor<uint16_t>(ramp(256), 512);
    const auto from = b.tensor<uint64_t>(tabulate(16, [&](int i) { return x[16 * i].GetPhyAddr(); }));
    const auto to = b.tensor<uint64_t>(tabulate(16, [&](int i) { return x[256 + 16 * i].GetPhyAddr(); }));
    TransDataTo5HD<uint16_t>(to, from, {});
    EXPECT_THAT(b.peek<int>(x[256], 3), ElementsAre(0, 16, 32));
    EXPECT_EQ(b.peek<int>(to.ReinterpretCast<uint16_t>(), 16), ramp(16, 16));
  });
  const Lines steps = bench.steps();
  EXPECT_THAT(Lines(steps.end() - 4, steps.end()),
              ElementsAre("S TransDataTo5HD w UB[1048,1056)", "set S_V", "wait S_V",
                          "V TransDataTo5HD r UB[1152,1184) r UB[1024,1056) r UB[0,512) w UB[512,1024)"));
}

}  // namespace
}  // namespace ascsim::testing
