// Results that are less exact than the arithmetic allows: estimates, and sums that saturate.
#include <gmock/gmock.h>

#include <cmath>
#include <limits>
#include <vector>

#include "tests/sim/elementwise/vector_fixture.h"

namespace ascsim::testing {
namespace {

using ::testing::ElementsAre;

enum class Inverse : uint8_t { Plain, OfRoot };

template <class T>
std::vector<float> inverses(Arch arch, Inverse kind, const std::vector<float>& numbers) {
  std::vector<float> results;
  expect_clean(arch, [&] {
    const auto x = tensor_at<T>(0, std::vector<T>(numbers.begin(), numbers.end()));
    const auto count = static_cast<int32_t>(numbers.size());
    kind == Inverse::Plain ? AscendC::Reciprocal(x, x, count) : AscendC::Rsqrt(x, x, count);
    for (const T result : peek(x, count)) results.push_back(static_cast<float>(result));
  });
  return results;
}

float as_half(float x) { return static_cast<float>(half(x)); }

// The samples on the vendor's two pages.
TEST(Estimates, On910bGiveTheVendorsSamples) {
  EXPECT_THAT(inverses<half>(Arch::A2, Inverse::Plain, {-7.152F, -7.24F, 1.771F, -1.339F, 4.473F}),
              ElementsAre(as_half(-0.1396F), as_half(-0.1382F), as_half(0.5645F), as_half(-0.748F), as_half(0.2231F)));
  EXPECT_THAT(inverses<half>(Arch::A2, Inverse::OfRoot, {0.8335F, 2.2F, 2.672F, 2.312F, 5.36F}),
              ElementsAre(as_half(1.094F), as_half(0.676F), as_half(0.6113F), as_half(0.6562F), as_half(0.4316F)));
}

TEST(Estimates, MissTheToleranceOnlyOn910b) {
  std::vector<float> numbers(4096);
  for (size_t i = 0; i < numbers.size(); ++i) numbers[i] = std::exp2(static_cast<float>(i) / 51 - 40);
  for (const Inverse kind : {Inverse::Plain, Inverse::OfRoot}) {
    const auto worst_on = [&](Arch arch) {
      const std::vector<float> results = inverses<float>(arch, kind, numbers);
      double worst = 0;
      for (size_t i = 0; i < numbers.size(); ++i) {
        const double x = numbers[i];
        worst = std::max(worst, std::abs(results[i] * (kind == Inverse::Plain ? x : std::sqrt(x)) - 1));
      }
      return worst;
    };
    EXPECT_THAT(worst_on(Arch::A2), ::testing::AllOf(::testing::Gt(1e-3), ::testing::Lt(4e-3)));
    EXPECT_LT(worst_on(Arch::Ascend950), 2e-7);
  }
}

TEST(Estimates, KeepZerosInfinitiesAndNan) {
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  EXPECT_THAT(inverses<float>(Arch::A2, Inverse::Plain, {0.0F, -0.0F, kInfinity, std::nanf("")}),
              ElementsAre(kInfinity, -kInfinity, 0, ::testing::IsNan()));
  EXPECT_THAT(inverses<float>(Arch::A2, Inverse::OfRoot, {0, kInfinity, -1}),
              ElementsAre(kInfinity, 0, ::testing::IsNan()));
}

// The vendor's example: 60000 + 60000 stops at 65504, and 65504 - 29904 is 35600, which rounds to even.
TEST(SumsOfHalves, SaturateAtEachAdditionIfTheModeSaysSo) {
  for (const Arch arch : {Arch::A2, Arch::Ascend950}) {
    for (const bool saturates : {true, false}) {
      expect_clean(arch, [&] {
        const auto terms = tensor_at<half>(0, {half(60000.0F), half(60000.0F), half(-30000.0F), half(100.0F)});
        const auto sums = tensor_at<half>(256, {half(0.0F)});
        AscendC::SetCtrlSpr<48, 48>(saturates ? 0 : 1);
        AscendC::WholeReduceSum(sums, terms, 4, 1, 1, 1, 8);
        EXPECT_EQ(static_cast<float>(peek(sums, 1)[0]), saturates ? 35584 : std::numeric_limits<float>::infinity());
      });
    }
  }
}

}  // namespace
}  // namespace ascsim::testing
