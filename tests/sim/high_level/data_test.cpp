// Quantisation, dropout, top-k, random numbers, padding and changes of layout.
#include <algorithm>

#include "tests/sim/high_level/reference.h"

namespace ascsim::testing {
namespace {

using WorkBuffer = LocalTensor<uint8_t>;

double as_number(size_t index) { return static_cast<double>(index); }

TEST(Quantisation, RoundsToEvenAndSaturates) {
  on_both_chips([](Bench& bench, const WorkBuffer& work) {
    const auto dst = bench.blank<int8_t>(64);
    AscendQuant(dst, bench.tensor<float>(Numbers{0.25, 0.75, -1, 500}), work, 2, 1);
    expect_holds(dst, {2, 2, -1, 127});
    const auto src = bench.tensor<half>(filled(64, 2.0F)), scales = bench.tensor<half>(ramp(32));
    AscendQuant<int8_t, half>(dst, src, work, scales, scales);
    expect_holds(dst, numbers(64, [](size_t i) { return 3 * as_number(i % 32); }));
  });
}

constexpr AscendQuantConfig kConstantCounts{64, 32, 32, 0};

TEST(Quantisation, CountsInTheConfigReplaceTheArguments) {
  on_both_chips([](Bench& bench, const WorkBuffer& work) {
    // A call with no buffer takes its scratch from behind the pipe's, so those must cover the bench's tensors.
    TPipe pipe;
    TBuf<TPosition::VECCALC> taken;
    pipe.InitBuffer(taken, 128 * 1024);
    const auto dst = bench.tensor<int8_t>(filled(128, 7.0F));
    const auto src = bench.tensor<half>(filled(128, 2.0F)), scales = bench.tensor<half>(ramp(64));
    AscendQuant<half, false, kConstantCounts>(dst, src, 3.0F, 1.5F, 128);
    expect_holds(dst, numbers(128, [](size_t i) { return i < 64 ? 8.0 : 7.0; }));
    AscendQuant<half, false, kConstantCounts>(dst, src, work, scales, half(1), 64, 128);
    expect_holds(dst, numbers(128, [](size_t i) { return i < 64 ? 2 * as_number(i % 32) + 1 : 7.0; }));
    AscendQuant<half, false, kConstantCounts>(dst, src, scales, scales, 64, 64, 128);
    expect_holds(dst, numbers(128, [](size_t i) { return i < 64 ? 3 * as_number(i % 32) : 7.0; }));
  });
}

TEST(Quantisation, WidensWithAScaleForEachChannel) {
  on_both_chips([](Bench& bench, const WorkBuffer& work) {
    const auto halves = bench.blank<half>(64), scales = bench.tensor<half>(ramp(32));
    const auto bytes = bench.tensor<int8_t>(ramp(64, -32));
    AscendAntiQuant<int8_t, half, false>(halves, bytes, bench.tensor<half>(filled(32, 0.5F)), scales, work, 2);
    expect_holds(halves, numbers(64, [](size_t i) { return (as_number(i) - 31.5) * as_number(i % 32); }));

    // Rows of 8 halves are padded to 16, and a scale of 64 bits is the float in its low half.
    const auto packed = bench.tensor<uint64_t>(std::vector<uint64_t>{0xFFFF3F000000, 0x40400000});
    AscendDequant(halves, bench.tensor<int32_t>(ramp(16, 1)), packed, work, {2, 8, 2});
    expect_holds(halves, {0.5, 4.5}, "", 16);
    expect_holds(halves[1], {6, 30}, "", 16);
  });
}

// 100 + 1/32 is no half, so 910b has lost the offset before it scales.
TEST(Quantisation, WidensInHalvesOn910bAndInFloatsOn950) {
  for (const Arch arch : kBothChips) {
    run_on(arch, [&](Bench& bench) {
      const auto dst = bench.blank<half>(32);
      AscendAntiQuant<int8_t, half, false>(dst, bench.tensor<int8_t>(filled(32, 100)), half(1 / 32.0F), half(1.25F), 1);
      EXPECT_EQ(values_of(dst, 1), Numbers{arch == k910b ? 125 : 125.0625});
    });
  }
}

TEST(Quantisation, FollowsThePolicyOn950) {
  run_on(k950, [](Bench& bench) {
    const auto src = bench.tensor<float>(filled(128, 1.25F)), scales = bench.tensor<float>(ramp(4, 1));
    const auto bytes = bench.blank<int8_t>(128);
    const auto floats = bench.blank<float>(128);
    static constexpr QuantizeConfig kByGroup{QuantizePolicy::PER_GROUP, true, RoundMode::CAST_FLOOR};
    Quantize<kByGroup>(bytes, src, scales, 0.5F, {2, 64, 32});
    expect_holds(bytes[31], {1, 3, 4, 5}, "", 32);
    static constexpr AntiQuantizeConfig kByToken{AntiQuantizePolicy::PER_TOKEN, true};
    AntiQuantize<kByToken>(floats, bytes, scales, scales, {2, 64});
    expect_holds(floats, {2, 4, 12, 14}, "", 32);
    static constexpr DequantizeConfig kByTensor{DequantizePolicy::PER_TENSOR};
    Dequantize<kByTensor>(floats, bench.tensor<int32_t>(ramp(8)), 0.5F, 0, {1, 8});
    expect_holds(floats, {0, 0.5, 1});
  });
}

TEST(DropOut, TakesBytesOrBits) {
  on_both_chips([](Bench& bench, const WorkBuffer& work) {
    const auto src = bench.tensor<float>(ramp(32)), dst = bench.blank<float>(32);
    DropOut(dst, src, bench.tensor<uint8_t>(numbers(64, [](size_t i) { return i % 32 < 3; })), work, 0.5F, {2, 16, 32});
    expect_holds(dst, numbers(32, [](size_t i) { return i % 16 < 3 ? 2 * as_number(i) : 0; }));
    DropOut(dst, src, bench.tensor<uint8_t>(Numbers{2, 0, 0, 128}), work, 0.25F, {2, 16, 2});
    expect_holds(dst, numbers(32, [](size_t i) { return i == 1 || i == 31 ? 4 * as_number(i) : 0; }));
  });
}

TEST(TopK, PutsNanFirstAndTiesInOrder) {
  on_both_chips([](Bench& bench, const WorkBuffer& work) {
    Numbers x = numbers(64, [](size_t i) { return as_number(i % 10); });
    x[40] = NAN;
    const auto src = bench.tensor<float>(x), values = bench.blank<float>(16);
    const auto indices = bench.blank<int32_t>(16), labels = bench.tensor<int32_t>(ramp(32, 100));
    TopK<float, true>(values, indices, src, labels, {}, work, 4, {}, {2, 32, 32});
    expect_holds(values, {9, 9, 9, 8});
    expect_holds(indices, {109, 119, 129, 108});
    expect_holds(indices[8], {108, 107, 117, 127});
    EXPECT_EQ(bench.definedness(values[3], 2), ".?");
    TopK<float, false, true>(values, indices, src, {}, bench.tensor<bool>(std::vector{0, 1}), work, 2, {}, {2, 32, 31},
                             false);
    expect_holds(indices, {0, 10});
    expect_holds(indices[8], {31, 31});
  });
}

// The known answers are those of the Random123 library.
TEST(Philox, GivesTheKnownAnswers) {
  run_on(k950, [](Bench& bench) {
    const auto words = bench.blank<uint32_t>(16), rows = bench.blank<uint32_t>(8);
    PhiloxRandom<10>(words, {0xA4093822, 0x299F31D0}, {0x243F6A88, 0x85A308D3, 0x13198A2E, 0x03707344}, 4);
    EXPECT_THAT(Bench::peek<uint32_t>(words, 4),
                ::testing::ElementsAre(0xD16CFE09, 0x94FDCCEB, 0x5001E420, 0x24126EA1));
    // The second row starts 8 words on, where the counter has wrapped to zero.
    PhiloxRandom<10>(rows, {0, 0}, {~1U, ~0U, ~0U, ~0U}, {8, 2, 4});
    EXPECT_THAT(Bench::peek<uint32_t>(rows[4], 4),
                ::testing::ElementsAre(0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8));
    const auto fractions = bench.blank<float>(1);
    PhiloxRandom<10>(fractions, {0, 0}, {0, 0, 0, 0}, 1);
    expect_holds(fractions, {0x27E8D5 / 8388608.0});
  });
}

TEST(Padding, FillsRowsUpToBlocksAndBack) {
  on_both_chips([](Bench& bench, const WorkBuffer& work) {
    const auto padded = bench.blank<float>(16), dst = bench.blank<float>(16);
    Pad(padded, bench.tensor<float>(ramp(10)), {1, 2, -1}, work, {2, 5, 5});
    expect_holds(padded, {-1, 0, 1, 2, 3, 4, -1, -1, -1, 5, 6, 7, 8, 9, -1, -1});
    Pad(dst, padded, {0, 3, 7}, work, {2, 8, 5});
    expect_holds(dst, {-1, 0, 1, 2, 3, 7, 7, 7, -1, 5, 6, 7, 8, 7, 7, 7});
    UnPad(dst, padded, {0, 2}, {2, 8});
    expect_holds(dst, {-1, 0, 1, 2, 3, 4, -1, 5, 6, 7, 8, 9});
  });
}

// The element at `index` of a ramp of that shape, once its axes are put in `order`.
Numbers permuted_ramp(const std::vector<size_t>& shape, const std::vector<size_t>& order) {
  return numbers(std::accumulate(shape.begin(), shape.end(), size_t{1}, std::multiplies<>()), [&](size_t index) {
    std::vector<size_t> position(shape.size());
    for (size_t i = order.size(); i-- > 0; index /= shape[order[i]]) position[order[i]] = index % shape[order[i]];
    size_t source = 0;
    for (size_t axis = 0; axis < shape.size(); ++axis) source = source * shape[axis] + position[axis];
    return as_number(source);
  });
}

TEST(Transpose, PermutesTheAxesThatEachTypeNames) {
  using enum TransposeType;
  on_both_chips([](Bench& bench, const WorkBuffer& work) {
    const auto src = bench.tensor<float>(ramp(2048)), dst = bench.blank<float>(2048);
    // The source is [batch, head, panel, sequence, 16]: with heads of 32, joined heads lie just as heads apart do.
    const auto expect_order = [&](TransposeType type, const ConfusionTransposeTiling& tiling,
                                  const std::vector<size_t>& order) {
      Transpose(dst, src, work, type, tiling);
      EXPECT_EQ(values_of(dst, 2048), permuted_ramp({2, 2, 2, 16, 16}, order)) << static_cast<int>(type);
    };
    expect_order(TRANSPOSE_NZ2ND_0213, {8, 2, 2, 32, 16}, {0, 3, 1, 2, 4});
    expect_order(TRANSPOSE_NZ2NZ_0213, {8, 2, 2, 32, 16}, {0, 3, 2, 1, 4});
    expect_order(TRANSPOSE_NZ2ND_012_WITH_N, {8, 2, 2, 32, 0, 0, 1}, {0, 1, 3, 2, 4});
    expect_order(TRANSPOSE_NZ2ND_012_WITHOUT_N, {8, 2, 2, 32, 0, 0, 1}, {0, 3, 1, 2, 4});
    expect_order(TRANSPOSE_ND2ND_ONLY, {8, 128, 16}, {4, 0, 1, 2, 3});

    // Two heads of 8 share a panel, and get one each.
    Transpose(dst, src, work, TRANSPOSE_NZ2NZ_012_WITH_N, {8, 1, 2, 8, 0, 0, 0, 1});
    expect_holds(dst[256 + 16], {24, 25});
    EXPECT_EQ(bench.definedness(dst[7], 2), ".?");
    const auto joined = bench.blank<float>(256);
    Transpose(joined, dst, work, TRANSPOSE_NZ2NZ_012_WITHOUT_N, {8, 1, 2, 8, 0, 0, 1});
    expect_holds(joined, ramp<double>(256));
  });
  run_on(k950, [](Bench& bench) {
    const auto src = bench.tensor<half>(ramp(24)), dst = bench.blank<half>(24);
    Transpose(dst, src, TRANSPOSE_ND2ND_102, {2, 3, 4});
    expect_holds(dst, permuted_ramp({2, 3, 4}, {1, 0, 2}));
    Transpose(dst, src, TRANSPOSE_ND2ND_210, {2, 3, 4});
    expect_holds(dst, permuted_ramp({2, 3, 4}, {2, 1, 0}));
  });
}

TEST(TransData, BlocksTheChannels) {
  on_both_chips([](Bench& bench, const WorkBuffer& work) {
    const auto src = bench.tensor<int16_t>(ramp(8192)), dst = bench.blank<int16_t>(8192);
    const auto layout = [](int n, int c, int d) { return MakeLayout(MakeShape(n, c, d, 4, 4), MakeStride()); };
    using Layouts = TransDataParams<decltype(layout(0, 0, 0)), decltype(layout(0, 0, 0))>;
    static constexpr TransDataConfig kToBlocks{DataFormat::NCDHW, DataFormat::NDC1HWC0};
    static constexpr TransDataConfig kToFractal{DataFormat::NCDHW, DataFormat::FRACTAL_Z_3D};
    static constexpr TransDataConfig kFromFractal{DataFormat::FRACTAL_Z_3D, DataFormat::NCDHW};
    TransData<kToBlocks>(dst, src, work, Layouts{layout(2, 32, 3), {}});
    EXPECT_EQ(values_of(dst, 3072), permuted_ramp({2, 2, 16, 3, 16}, {0, 3, 1, 4, 2}));
    TransData<kToFractal>(dst, src, work, Layouts{layout(16, 16, 2), {}});
    EXPECT_EQ(values_of(dst, 8192), permuted_ramp({16, 16, 2, 16}, {2, 3, 0, 1}));
    const auto back = bench.blank<int16_t>(8192);
    TransData<kFromFractal>(back, dst, work, Layouts{{}, layout(16, 16, 2)});
    EXPECT_EQ(values_of(back, 8192), ramp<double>(8192));
    TransData<kToBlocks>(dst, src, work, Layouts{layout(1, 2, 1), {}});
    expect_holds(dst[16], {1, 17, 0});
  });
}

}  // namespace
}  // namespace ascsim::testing
