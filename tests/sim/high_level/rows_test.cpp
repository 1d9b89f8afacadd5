// Softmax, normalisation and sums, on three rows of 13 that are padded to 16.
#include <algorithm>

#include "tests/sim/high_level/reference.h"

namespace ascsim::testing {
namespace {

constexpr size_t kRows = 3;
constexpr size_t kColumns = 13;
constexpr size_t kPitch = 16;
using Scratch = LocalTensor<uint8_t>;
using Cell = std::function<double(size_t row, size_t column)>;

struct Grid {
  explicit Grid(unsigned seed) : all(samples(kRows * kPitch, -2, 2, seed)) {}

  double operator()(size_t row, size_t column) const { return all[row * kPitch + column]; }
  double max(size_t row) const { return *std::max_element(&all[row * kPitch], &all[row * kPitch + kColumns]); }

  Numbers all;
};

double row_sum(size_t row, const Cell& cell) {
  return total(kColumns, [&](size_t column) { return cell(row, column); });
}
double row_mean(size_t row, const Cell& cell) { return row_sum(row, cell) / kColumns; }
double row_variance(size_t row, const Cell& cell) {
  return row_mean(row, [&](size_t r, size_t c) { return std::pow(cell(r, c), 2); }) - std::pow(row_mean(row, cell), 2);
}
double standardised(const Cell& cell, size_t row, size_t column) {
  return (cell(row, column) - row_mean(row, cell)) / std::sqrt(row_variance(row, cell) + 0.25);
}
double exp_sum(const Grid& x, size_t row) {
  return row_sum(row, [&](size_t r, size_t c) { return std::exp(x(r, c)); });
}

template <class T>
void expect_cells(const LocalTensor<T>& tensor, const Cell& cell, const std::string& what) {
  for (size_t r = 0; r < kRows; ++r)
    expect_holds(tensor[r * kPitch], numbers(kColumns, [&](size_t c) { return cell(r, c); }), what);
}

template <class Tiling>
Tiling tiling_of_rows() {
  Tiling tiling;
  tiling.bLength = 1;
  tiling.sLength = kRows;
  tiling.hLength = kPitch;
  tiling.originalHLength = kColumns;
  return tiling;
}

constexpr SoftMaxShapeInfo kShape{kRows, kPitch, kRows, kColumns};

TEST(Softmax, NormalisesEachRowWithoutItsPadding) {
  on_both_chips([](Bench& bench, const Scratch& work) {
    const Grid x(1);
    const auto src = bench.tensor<half>(x.all), dst = bench.blank<half>(48);
    const auto sum = bench.blank<float>(24), max = bench.blank<float>(24);
    const Cell share = [&](size_t r, size_t c) { return std::exp(x(r, c)) / exp_sum(x, r); };
    SoftMax<half>(dst, sum, max, src, work, {}, kShape);
    expect_cells(dst, share, "SoftMax");
    expect_holds(max[7], numbers(kRows, [&](size_t r) { return x.max(r); }), "max", 8);
    expect_holds(sum, numbers(kRows, [&](size_t r) { return exp_sum(x, r) / std::exp(x.max(r)); }), "sum", 8);

    const auto again = bench.blank<half>(48);
    SimpleSoftMax<half>(again, sum, max, src, work, {}, kShape);
    expect_cells(again, share, "SimpleSoftMax");
    LogSoftMax(again, bench.blank<half>(48), bench.blank<half>(48), src, work, {}, kShape);
    expect_cells(
        again, [&](size_t r, size_t c) { return std::log10(share(r, c)); }, "LogSoftMax");

    EXPECT_FALSE(AdjustSoftMaxRes(dst, max, 0xFF7FFFFF, 9, kShape));
    max.SetValue(8, -std::numeric_limits<float>::max());
    EXPECT_TRUE(AdjustSoftMaxRes(dst, max, 0xFF7FFFFF, 9, kShape));
    expect_cells(
        dst, [&](size_t r, size_t c) { return r == 1 ? 9 : share(r, c); }, "AdjustSoftMaxRes");
  });
}

TEST(Softmax, IsUndefinedInTheRowsThatReadUndefinedLanes) {
  on_both_chips([](Bench& bench, const Scratch& work) {
    const auto x = bench.tensor<float>(ramp(13), 32);
    SoftMax(x, x, work, {}, {2, 16, 2, 13});
    EXPECT_EQ(bench.definedness(x[11], 7), "..?????");
  });
}

TEST(Softmax, FlashFormsCarryEarlierColumnsOver) {
  on_both_chips([](Bench& bench, const Scratch& work) {
    const Grid first(1), second(2);
    const auto a = bench.tensor<float>(first.all), b = bench.tensor<float>(second.all), dst = bench.blank<float>(48);
    const auto sum = bench.blank<float>(24), max = bench.blank<float>(24), factor = bench.blank<float>(24);
    const auto top = [&](size_t r) { return std::max(first.max(r), second.max(r)); };
    const auto both = [&](size_t r) { return exp_sum(first, r) + exp_sum(second, r); };
    SoftmaxFlashV2<float>(dst, sum, max, a, factor, sum, max, work, {}, kShape);
    SoftmaxFlashV2<float, true>(dst, sum, max, b, factor, sum, max, work, {}, kShape);
    expect_cells(
        dst, [&](size_t r, size_t c) { return std::exp(second(r, c) - top(r)); }, "V2");
    expect_holds(sum, numbers(kRows, [&](size_t r) { return both(r) / std::exp(top(r)); }), "sum", 8);
    expect_holds(factor, numbers(kRows, [&](size_t r) { return std::exp(first.max(r) - top(r)); }), "expMax", 8);

    SoftmaxFlash(dst, sum, max, a, factor, sum, max, work, {}, false, kShape);
    SoftmaxFlash(dst, sum, max, b, factor, sum, max, work, {}, true, kShape);
    expect_cells(
        dst, [&](size_t r, size_t c) { return std::exp(second(r, c)) / both(r); }, "Flash");
    expect_holds(factor, numbers(kRows, [&](size_t r) { return exp_sum(first, r) / both(r); }), "expMax", 8);
  });
}

TEST(Softmax, FlashV3ShiftsEachPieceByItsMean) {
  on_both_chips([](Bench& bench, const Scratch& work) {
    const Numbers x = samples(512, -1, 1);
    const auto piece_mean = [&](size_t i) { return total(64, [&](size_t k) { return x[i / 64 * 64 + k]; }) / 64; };
    const double mean = total(512, piece_mean) / 512;
    const Numbers shifted = numbers(512, [&](size_t i) { return x[i] + 15 * (piece_mean(i) - mean); });
    const double top = *std::max_element(shifted.begin(), shifted.end());
    const auto dst = bench.tensor<half>(x);
    const auto means = bench.blank<float>(8), sum = bench.blank<float>(8), max = bench.blank<float>(8);
    SoftmaxFlashV3(dst, means, sum, max, dst, dst, means, sum, max, work, {}, {1, 512, 1, 512});
    expect_holds(dst, numbers(512, [&](size_t i) { return std::exp(shifted[i] - top); }));
    expect_holds(means, {mean});
  });
}

TEST(Softmax, GradientSubtractsTheRowsDotProduct) {
  on_both_chips([](Bench& bench, const Scratch& work) {
    const Grid y(1), dy(2);
    const auto dot = [&](size_t row) { return row_sum(row, [&](size_t r, size_t c) { return y(r, c) * dy(r, c); }); };
    const auto src = bench.tensor<float>(y.all), gradient = bench.tensor<float>(dy.all), dst = bench.blank<float>(48);
    SoftmaxGrad(dst, gradient, src, work, {}, false, kShape);
    expect_cells(
        dst, [&](size_t r, size_t c) { return y(r, c) * (dy(r, c) - dot(r)); }, "SoftmaxGrad");
    SoftmaxGradFront(dst, gradient, src, work, {}, kShape);
    expect_holds(dst, numbers(kRows, dot), "SoftmaxGradFront", 8);
  });
}

TEST(Normalisation, FollowsEachFormula) {
  on_both_chips([](Bench& bench, const Scratch& work) {
    const Grid x(1), g(2), b(3);
    const auto src = bench.tensor<float>(x.all), gamma = bench.tensor<float>(g.all), beta = bench.tensor<float>(b.all);
    const auto mean = bench.blank<float>(8), spread = bench.blank<float>(8), rstd = bench.blank<float>(8);
    const auto check = [&](const char* what, const Cell& of,
                           const std::function<void(const LocalTensor<float>&)>& call) {
      const auto dst = bench.blank<float>(48);
      call(dst);
      expect_cells(
          dst, [&](size_t r, size_t c) { return standardised(of, r, c) * g(0, c) + b(0, c); }, what);
      expect_holds(mean, numbers(kRows, [&](size_t r) { return row_mean(r, of); }), what);
      expect_holds(spread, numbers(kRows, [&](size_t r) { return row_variance(r, of); }), what);
    };
    const Numbers rstds = numbers(kRows, [&](size_t r) { return 1 / std::sqrt(row_variance(r, x) + 0.25); });

    auto layer = tiling_of_rows<LayerNormTiling>();
    layer.lastDimValueBack = 1.0F / kColumns;
    check("LayerNorm", x, [&](auto& dst) { LayerNorm(dst, mean, spread, src, gamma, beta, work, 0.25F, layer); });
    check("Normalize", x, [&](auto& dst) {
      Normalize(dst, rstd, mean, spread, src, gamma, beta, work, 0.25F, {kRows, kColumns, kPitch});
    });
    expect_holds(rstd, rstds);

    LayerNormSeparateTiling separate;
    separate.rLength = kColumns;
    separate.rValueBack = 1.0F / kColumns;
    const auto own_rstd = bench.blank<float>(8);
    check("LayerNorm with rstd", x, [&](auto& dst) {
      LayerNorm(dst, mean, own_rstd, src, gamma, beta, 0.25F, work, {kRows, kColumns, kPitch}, separate);
    });
    expect_holds(own_rstd, rstds);

    auto deep = tiling_of_rows<AscendC::tiling::DeepNormTiling>();
    deep.lastDimValueBack = 1.0F / kColumns;
    check(
        "DeepNorm", [&](size_t r, size_t c) { return 0.5 * x(r, c) + g(r, c); },
        [&](auto& dst) { DeepNorm(dst, mean, spread, src, gamma, beta, gamma, work, 0.5F, 0.25F, deep); });

    auto rms = tiling_of_rows<RmsNormTiling>();
    rms.reciprocalOfHLength = 1.0F / kColumns;
    RmsNorm(src, src, gamma, work, 0.25F, rms);
    expect_cells(
        src,
        [&](size_t r, size_t c) {
          return x(r, c) * g(0, c) / std::sqrt(row_variance(r, x) + std::pow(row_mean(r, x), 2) + 0.25);
        },
        "RmsNorm");
  });
}

TEST(Normalisation, GradientsMatchFiniteDifferences) {
  on_both_chips([](Bench& bench, const Scratch& work) {
    const Grid x(1), g(2), dy(3);
    const auto loss = [&](size_t row, size_t moved, double by) {
      const Cell nudged = [&](size_t r, size_t c) { return x(r, c) + (c == moved ? by : 0); };
      return row_sum(row, [&](size_t r, size_t c) { return standardised(nudged, r, c) * g(0, c) * dy(r, c); });
    };
    const auto dx = bench.blank<float>(48), unit = bench.blank<float>(48), gradient = bench.tensor<float>(dy.all);
    LayerNormGrad(dx, unit, gradient, bench.tensor<float>(x.all),
                  bench.tensor<float>(numbers(kRows, [&](size_t r) { return row_variance(r, x); })),
                  bench.tensor<float>(numbers(kRows, [&](size_t r) { return row_mean(r, x); })),
                  bench.tensor<float>(g.all), work, 0.25F, tiling_of_rows<LayerNormGradTiling>());
    expect_cells(
        dx, [&](size_t r, size_t c) { return (loss(r, c, 1e-5) - loss(r, c, -1e-5)) / 2e-5; }, "dx");

    const auto dgamma = bench.blank<float>(16), dbeta = bench.blank<float>(16);
    LayerNormGradBeta(dgamma, dbeta, unit, gradient, work, tiling_of_rows<LayerNormGradBetaTiling>());
    expect_holds(dbeta, numbers(kColumns, [&](size_t c) { return dy(0, c) + dy(1, c) + dy(2, c); }));
    expect_holds(dgamma, numbers(kColumns, [&](size_t c) {
                   return total(kRows, [&](size_t r) { return dy(r, c) * standardised(x, r, c); });
                 }));
  });
}

TEST(Welford, GivesTheMomentsOfAllSamples) {
  on_both_chips([](Bench& bench, const Scratch& work) {
    const Numbers x = samples(40, -2, 2);
    const auto src = bench.tensor<half>(x);
    const auto means = bench.tensor<float>(filled(16, 0.0F)), squares = bench.tensor<float>(filled(16, 0.0F));
    const auto mean = bench.blank<float>(1), variance = bench.blank<float>(1);
    const auto expect_moments_of = [&](size_t count) {
      const double average = total(count, [&](size_t i) { return x[i] / static_cast<double>(count); });
      expect_holds(mean, {average});
      expect_holds(variance,
                   {total(count, [&](size_t i) { return std::pow(x[i] - average, 2) / static_cast<double>(count); })});
    };
    WelfordUpdate(means, squares, means, squares, src, work, {1, 16, 16, 1});
    WelfordUpdate(means, squares, means, squares, src[16], work, {1, 16, 16, 0.5F});
    WelfordFinalize(mean, variance, means, squares, work, {2, 16, 2, 16, 0, 0, 1 / 16.0F, 1 / 32.0F});
    expect_moments_of(32);
    WelfordUpdate(means, squares, means, squares, src[32], work, {1, 16, 8, 1 / 3.0F});
    const WelfordFinalizePara uneven{3, 16, 3, 8, 2, 8, 1 / 16.0F, 1 / 40.0F};
    WelfordFinalize(mean, variance, means, squares, work, uneven);
    expect_moments_of(40);
    const auto counts = bench.tensor<int32_t>(numbers(16, [](size_t i) { return i < 8 ? 3 : 2; }));
    WelfordFinalize(mean, variance, means, squares, counts, work, uneven);
    expect_moments_of(40);
  });
}

// The distance from 1 to 2^25 rounds to 2^25, so the new mean is 0 where exact arithmetic gives 1.
TEST(Welford, RoundsEachStepToFloat) {
  on_both_chips([](Bench& bench, const Scratch& work) {
    const auto mean = bench.tensor<float>(filled(8, 0x1p25)), squares = bench.tensor<float>(filled(8, 0.0));
    WelfordUpdate(mean, squares, mean, squares, bench.tensor<float>(filled(8, 1.0)), work, {1, 8, 8, 1});
    expect_holds(mean, {0});
  });
}

TEST(Sums, FoldRowsAndColumns) {
  on_both_chips([](Bench& bench, const Scratch& work) {
    const Grid x(1);
    const auto src = bench.tensor<float>(x.all), dst = bench.blank<float>(48), last = bench.blank<float>(16);
    const uint32_t shape[] = {kRows, kPitch};
    Sum(dst, src, work, {kRows, kPitch, kColumns});
    expect_holds(dst, numbers(kRows, [&](size_t r) { return row_sum(r, x); }));
    Mean(dst, src, work, {kRows, kPitch, kColumns});
    expect_holds(dst, numbers(kRows, [&](size_t r) { return row_mean(r, x); }));
    ReduceMean<float, Pattern::Reduce::RA>(dst, src, work, shape, true);
    expect_holds(dst, numbers(kPitch, [&](size_t c) { return (x(0, c) + x(1, c) + x(2, c)) / 3; }));
    ReduceProd<float, Pattern::Reduce::RA>(dst, src, work, shape, true);
    expect_holds(dst, numbers(kPitch, [&](size_t c) { return x(0, c) * x(1, c) * x(2, c); }));
    const auto truths = bench.tensor<float>(numbers(48, [](size_t i) { return i > 20; }));
    ReduceAny<float, Pattern::Reduce::AR>(dst, truths, work, shape, true);
    expect_holds(dst, {0, 1, 1});
    ReduceAll<float, Pattern::Reduce::AR>(dst, truths, work, shape, true);
    expect_holds(dst, {0, 0, 1});

    CumSum(dst, last, src, work, {kRows, kPitch});
    expect_cells(
        dst, [&](size_t r, size_t c) { return total(c + 1, [&](size_t k) { return x(r, k); }); }, "CumSum");
    static constexpr CumSumConfig kDownColumns{false, false, true};
    CumSum<float, kDownColumns>(dst, last, src, work, {kRows, kPitch});
    expect_holds(last, numbers(kPitch, [&](size_t c) { return x(0, c) + x(1, c) + x(2, c); }));

    const auto xors = bench.blank<int16_t>(1);
    ReduceXorSum(xors, bench.tensor<int16_t>(std::vector{1, -1, 6}), bench.tensor<int16_t>(std::vector{3, 2, 3}), work,
                 3);
    expect_holds(xors, {2 - 3 + 5});
  });
}

TEST(Arange, FillsWholeBlocksOn910b) {
  for (const Arch arch : kBothChips) {
    run_on(arch, [&](Bench& bench) {
      const auto floats = bench.blank<float>(24);
      Arange(floats, 1.5F, 0.25F, 14);
      expect_holds(floats, numbers(14, [](size_t i) { return 1.5 + static_cast<double>(i) / 4; }));
      EXPECT_EQ(bench.definedness(floats[13], 4), arch == k910b ? "...?" : ".???");
      const auto integers = bench.blank<int32_t>(3);
      ArithProgression(integers, -2, 3, 3);
      expect_holds(integers, {-2, 1, 4});
    });
  }
}

TEST(Choices, TakeOnlyTheChosenLanes) {
  on_both_chips([](Bench& bench, const Scratch& work) {
    const auto src = bench.tensor<half>(ramp(17), 32), dst = bench.blank<half>(32);
    const auto mask = bench.tensor<uint8_t>(numbers(64, [](size_t i) { return i > 32 || i == 1; }));
    Select(dst, src, -1, mask, work, {2, 16, 32});
    expect_holds(dst, numbers(32, [](size_t i) { return i > 16 || i == 1 ? -1 : static_cast<double>(i); }));
    EXPECT_EQ(bench.definedness(dst, 32), std::string(32, '.'));
  });
  run_on(k950, [](Bench& bench) {
    const auto dst = bench.tensor<int64_t>(std::vector{1, 2, 3});
    Where(dst, dst, 9, bench.tensor<bool>(std::vector{1, 0, 1}), 3);
    expect_holds(dst, {1, 9, 3});
  });
}

}  // namespace
}  // namespace ascsim::testing
