// The host side. Expected sizes and fields are worked out from the vendor's tiling sources.
#include "tests/sim/high_level/reference.h"
#include "tiling/tiling_api.h"

namespace {
ascsim::Arch host_arch = ascsim::Arch::A2;
}

// The driver, which this suite leaves out, would answer for the simulated chip.
ascsim::abi::Platform ascsim::abi::platform() {
  const Chip& chip = chip_of(host_arch);
  return {1, 0, chip.features.high_level_uses_registers, static_cast<uint32_t>(chip.npu_arch)};
}

ascsim::abi::PlatformPart ascsim::abi::platform_part() { return {}; }

namespace optiling {

BEGIN_TILING_DATA_DEF(NestedTilingData)
TILING_DATA_FIELD_DEF(uint8_t, flag);
TILING_DATA_FIELD_DEF_ARR(uint32_t, 2, pair);
TILING_DATA_FIELD_DEF_STRUCT(SoftMaxTiling, softmax);
TILING_DATA_FIELD_DEF(uint32_t, last);
END_TILING_DATA_DEF;

REGISTER_TILING_DATA_CLASS(Nested, NestedTilingData)

}  // namespace optiling

namespace ascsim::testing {
namespace {

using MostAndLeast = std::pair<uint32_t, uint32_t>;

template <class Function, class... Arguments>
MostAndLeast answer_on(Arch arch, Function function, const Arguments&... arguments) {
  host_arch = arch;
  MostAndLeast answer;
  function(arguments..., answer.first, answer.second);
  return answer;
}

TEST(HostPlatform, KnowsEveryChip) {
  for (const Chip& chip : all_chips()) {
    host_arch = chip.arch;
    EXPECT_EQ(static_cast<int>(host_chip().arch), chip.npu_arch);
    EXPECT_EQ(host_chip().vector_register != 0, chip.features.vector_registers);
  }
}

TEST(HostTiling, AKernelCanTileASoftmaxAsItCompiles) {
  constexpr SoftMaxTiling kTiling = SoftMaxFlashV2TilingFunc(SoftMaxShapeInfo{4, 64, 4, 60}, 2, 4, 8192);
  EXPECT_EQ(std::tuple(kTiling.srcM, kTiling.srcK, kTiling.srcSize, kTiling.outMaxSize),
            std::tuple(4U, 64U, 256U, 32U));
}

TEST(HostTiling, GivesTheVendorsSizes) {
  const ge::Shape shape({10, 100});
  EXPECT_EQ(answer_on(k910b, GetTanhMaxMinTmpSize, shape, 2, false), MostAndLeast(8000, 1024));
  EXPECT_EQ(answer_on(k910b, GetExpMaxMinTmpSize, shape, 4, true), MostAndLeast(8000, 512));
  EXPECT_EQ(answer_on(k910b, GetLgammaMaxMinTmpSize, shape, 2, false), MostAndLeast(52000, 6656));
  EXPECT_EQ(answer_on(k950, GetLgammaMaxMinTmpSize, shape, 2, false), MostAndLeast(4000, 4000));
  EXPECT_EQ(answer_on(k910b, GetPowerTmpBufferFactorSize, true, false, false, 4), MostAndLeast(5, 256));
  EXPECT_EQ(answer_on(k950, GetPowerTmpBufferFactorSize, true, false, false, 2), MostAndLeast(6, 0));
  EXPECT_EQ(answer_on(k950, GetWelfordFinalizeMaxMinTmpSize, ge::Shape({1024}), 4, false), MostAndLeast(4608, 4608));
  EXPECT_EQ(answer_on(k910b, GetReduceSumMaxMinTmpSize, shape, ge::DT_FLOAT, ReducePattern::AR, true, false),
            MostAndLeast(2560, 2560));
  EXPECT_EQ(answer_on(k950, GetSortMaxMinTmpSize, shape, ge::DT_FLOAT, ge::DT_UINT32, false,
                      SortConfig{{}, false, false, true}),
            MostAndLeast(15872, 15872));
  host_arch = k910b;
  EXPECT_EQ(GetSoftMaxMinTmpSize(ge::Shape({32, 128}), 4, false), 800);
  host_arch = k950;
  EXPECT_EQ(GetSoftMaxMinTmpSize(ge::Shape({32, 128}), 4, false), 18560);
}

TEST(HostTiling, SavesNestedClassesOnMultiplesOf8) {
  optiling::NestedTilingData original;
  const uint32_t pair[] = {7, 8};
  original.set_flag(1);
  original.set_pair(pair);
  SoftMaxTilingFunc(ge::Shape({4, 10, 96}), 4, 14000, original.softmax);
  optiling::NestedTilingData copy = original;
  copy.set_last(9);
  std::vector<uint32_t> words(copy.GetDataSize() / 4, 99);
  copy.SaveToBuffer(words.data(), 4 * words.size());
  // 20 rows fit, which makes two tiles of 8.
  EXPECT_THAT(words, ::testing::ElementsAre(1, 7, 8, 0, 40, 96, 3840, 40, 8, 320, 16, 96, 1536, 16, 8, 128, 2, 8, 768,
                                            64, 9, 0));

  copy.SetDataPtr(words.data());
  copy.softmax.set_srcM(5);
  EXPECT_EQ(words[4], 5);
}

TEST(HostTiling, BringsCopiesThatCheckTheirBounds) {
  std::string text = "abcd";
  EXPECT_EQ(memcpy_s(text.data(), 2, "xyz", 3), ERANGE);
  EXPECT_EQ(memcpy_s(text.data(), 2, "xyz", 2), EOK);
  EXPECT_EQ(memset_s(&text[3], 1, '-', 2), ERANGE);
  EXPECT_EQ(memset_s(&text[3], 1, '-', 1), EOK);
  EXPECT_EQ(text, "xyc-");
}

TEST(HostTiling, FeedsTheCallsOnEachChip) {
  for (const Arch arch : kBothChips) {
    const ge::Shape shape({2, 72});
    host_arch = arch;
    uint32_t most = 0, least = 0;
    GetLayerNormMaxMinTmpSize(shape, 4, false, true, false, most, least);
    LayerNormSeparateTiling layer;
    GetLayerNormNDTilingInfo(shape, least, 4, false, true, layer);
    ConfusionTransposeTiling square;
    GetTransposeTilingInfo(ge::Shape({16, 32}), 0, 4, 7, square);
    run_on(arch, [&](Bench& bench) {
      const auto x = bench.tensor<float>(ramp(512)), y = bench.blank<float>(512), mean = bench.blank<float>(2);
      LayerNorm(y, mean, bench.blank<float>(2), x, x, x, 0, bench.blank<uint8_t>(least), {2, 72, 72}, layer);
      expect_holds(mean, {35.5, 107.5});
      Transpose(y, x, TransposeType::TRANSPOSE_ND2ND_ONLY, square);
      expect_holds(y[15], {480, 1, 33});
    });
  }
}

}  // namespace
}  // namespace ascsim::testing
