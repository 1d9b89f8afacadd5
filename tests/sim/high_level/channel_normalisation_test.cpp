#include "tests/sim/high_level/reference.h"
#include "tiling/tiling_api.h"

namespace ascsim::testing {
namespace {

struct Statistics {
  Statistics(size_t count, const std::function<double(size_t)>& sample)
      : mean(total(count, sample) / static_cast<double>(count)),
        variance(total(count, [&](size_t i) { return sample(i) * sample(i); }) / static_cast<double>(count) -
                 mean * mean) {}

  double standardise(double value) const { return (value - mean) / std::sqrt(variance + 0.25); }

  double mean;
  double variance;
};

TEST(BatchNorm, StandardisesEachColumnAndScalesEachRow) {
  on_both_chips([](Bench& bench, const LocalTensor<uint8_t>& work) {
    const Numbers x = samples(48, -2, 2), gamma = {2, -1, 0.5}, beta = {0, 1, -3};
    const ge::Shape shape({3, 2, 8});
    AscendC::tiling::BatchNormTiling plan;
    ASSERT_TRUE(GetBatchNormNDTilingInfo(shape, shape, 4096, 4, false, plan));
    const auto data = bench.tensor<float>(x), mean = bench.blank<float>(16), variance = bench.blank<float>(16);
    BatchNorm(data, mean, variance, data, bench.tensor<float>(gamma), bench.tensor<float>(beta), work, 0.25F, plan);
    const auto column = [&](size_t c) { return Statistics(3, [&](size_t r) { return x[r * 16 + c]; }); };
    expect_holds(mean, numbers(16, [&](size_t c) { return column(c).mean; }));
    expect_holds(variance, numbers(16, [&](size_t c) { return column(c).variance; }));
    expect_holds(
        data, numbers(48, [&](size_t i) { return column(i % 16).standardise(x[i]) * gamma[i / 16] + beta[i / 16]; }));
  });
}

TEST(GroupNorm, StandardisesEachGroupAndScalesEachChannel) {
  on_both_chips([](Bench& bench, const LocalTensor<uint8_t>& work) {
    // Two samples of two groups of two channels. Each has 15 values, and a zero to pad them.
    Numbers x = samples(128, -2, 2);
    for (size_t padding = 15; padding < x.size(); padding += 16) x[padding] = 0;
    const Numbers gamma = {2, -1, 0.5, 1}, beta = {0, 1, -3, 2};
    AscendC::tiling::GroupNormTiling plan;
    GetGroupNormNDTilingInfo(ge::Shape({2, 4, 3, 5}), 4096, 2, false, 2, plan);
    const auto dst = bench.blank<half>(128), mean = bench.blank<half>(4), variance = bench.blank<half>(4);
    GroupNorm(dst, mean, variance, bench.tensor<half>(x), bench.tensor<half>(gamma), bench.tensor<half>(beta), work,
              0.25F, plan);
    const auto group = [&](size_t g) { return Statistics(30, [&](size_t i) { return x[g * 32 + i + i / 15]; }); };
    expect_holds(mean, numbers(4, [&](size_t g) { return group(g).mean; }));
    expect_holds(variance, numbers(4, [&](size_t g) { return group(g).variance; }));
    for (size_t row = 0; row < 8; ++row) {
      expect_holds(dst[row * 16], numbers(15, [&](size_t i) {
                     return group(row / 2).standardise(x[row * 16 + i]) * gamma[row % 4] + beta[row % 4];
                   }));
    }
  });
}

TEST(BatchNorm, AnUndefinedValueTaintsItsColumnAlone) {
  on_both_chips([](Bench& bench, const LocalTensor<uint8_t>& work) {
    const ge::Shape shape({2, 1, 8});
    AscendC::tiling::BatchNormTiling plan;
    GetBatchNormNDTilingInfo(shape, shape, 4096, 4, false, plan);
    const auto dst = bench.blank<float>(16), weights = bench.tensor<float>(Numbers{1, 1});
    BatchNorm(dst, bench.blank<float>(8), bench.blank<float>(8), bench.tensor<float>(ramp(15), 16), weights, weights,
              work, 1.0F, plan);
    EXPECT_EQ(bench.definedness(dst, 16), ".......?.......?");
  });
}

// Worked out from the vendor's tiling sources.
TEST(ChannelNormalisation, AsksForTheVendorsScratch) {
  uint32_t most = 0, least = 0;
  ASSERT_TRUE(GetBatchNormMaxMinTmpSize(ge::Shape({8, 4, 16}), ge::Shape({5, 4, 16}), 2, false, most, least));
  EXPECT_EQ(std::pair(most, least), std::pair(4352U, 1472U));
  GetGroupNormMaxMinTmpSize(ge::Shape({2, 4, 3, 5}), 4, true, 2, most, least);
  EXPECT_EQ(std::pair(most, least), std::pair(1088U, 320U));
}

}  // namespace
}  // namespace ascsim::testing
