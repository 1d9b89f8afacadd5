#include "tensor/generator.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>
#include <vector>

#include "sim/arith/convert.h"
#include "tensor/tensor_spec.h"

namespace ascsim::tool {
namespace {

using testing::ElementsAre;
using Kind = Generator::Kind;

std::vector<double> drawn(DType dtype, int64_t count, const Generator& generator) {
  const Tensor tensor = load({{dtype, {count}}, generator});
  std::vector<double> values(count);
  for (int64_t i = 0; i < count; ++i) values[i] = static_cast<double>(tensor[i]);
  return values;
}

std::set<double> distinct(DType dtype, Number low, Number high, Kind kind = Kind::WithSpecials) {
  const std::vector<double> values = drawn(dtype, 201, {kind, low, high, 1});
  return {values.begin(), values.end()};
}

TEST(Generator, IsFixedByTheStandard) {
  // The C++ standard gives the 10,000th number of mt19937_64 with seed 5489.
  EXPECT_EQ(drawn(DType::Double, 10000, {Kind::Uniform, 0, 1, 5489}).back(),
            static_cast<double>(9981545732273789042ULL >> 11) * 0x1p-53);
}

TEST(Generator, StoresWhatTheExactConversionGives) {
  for (const DType dtype : {DType::Half, DType::Bfloat16, DType::Float}) {
    const auto exact = [=](double value) {
      return arith::convert_bits({.from = DType::Double, .to = dtype}, std::bit_cast<uint64_t>(value));
    };
    // The steps are powers of two, so there are ties; the ramps cross zero, the subnormals and the largest number.
    for (const int exponent : {-152, -137, -26, -13, -3, 4, 116}) {
      const double step = std::ldexp(1, exponent);
      const Tensor tensor = load({{dtype, {9000}}, Generator{Kind::Ramp, -4500 * step, step}});
      for (int i = 0; i < 9000; ++i) {
        ASSERT_EQ(tensor.bits(i), exact((i - 4500) * step)) << exponent << ' ' << i;
        ASSERT_EQ(std::bit_cast<uint64_t>(static_cast<double>(tensor[i])),
                  arith::convert_bits({.from = dtype, .to = DType::Double}, tensor.bits(i)));
      }
    }
  }
}

TEST(Generator, FillsAsItDrawsOneByOne) {
  for (const DType dtype : {DType::Half, DType::Bfloat16, DType::Float}) {
    for (const Kind kind : {Kind::Uniform, Kind::WithSpecials}) {
      const TensorType type{dtype, {2000}};
      const Generator generator{kind, -0.1L, 3, 5, {0, NAN}};
      const Tensor tensor = load({type, generator});
      Sampler sampler(type, generator);
      for (int64_t i = 0; i < tensor.size(); ++i) ASSERT_EQ(tensor.bits(i), sampler.next_bits()) << i;
    }
  }
}

TEST(Generator, NormalHasItsMeanAndDeviation) {
  double sum = 0;
  double squares = 0;
  for (const double value : drawn(DType::Float, 10000, {Kind::Normal, 3, 2})) {
    sum += value;
    squares += (value - 3) * (value - 3);
  }
  EXPECT_NEAR(sum / 10000, 3, 0.1);
  EXPECT_NEAR(std::sqrt(squares / 10000), 2, 0.1);
}

TEST(Generator, CoversTheRangeOfEachKindOfType) {
  EXPECT_THAT(distinct(DType::Int8, -2, 1, Kind::Uniform), ElementsAre(-2, -1, 0, 1));
  EXPECT_THAT(distinct(DType::Int32, -2, 2), ElementsAre(-2, -1, 0, 1, 2));
  EXPECT_THAT(distinct(DType::Uint8, -5, 2), ElementsAre(0, 1, 2));
  EXPECT_THAT(distinct(DType::Int4, -99, -6), ElementsAre(-8, -7, -6));
  EXPECT_THAT(distinct(DType::Bool, -2, 2), ElementsAre(0, 1));
  EXPECT_THAT(distinct(DType::Fp4E2m1, 1, 6), ElementsAre(1, 1.5, 2, 3, 4, 6));
  EXPECT_THAT(distinct(DType::Fp8E5m2, 2, 4), ElementsAre(2, 2.5, 3, 3.5, 4));
  EXPECT_THAT(distinct(DType::Fp8E8m0, 1, 4), ElementsAre(1, 2, 4));
  EXPECT_THAT(distinct(DType::Bfloat16, 128, 130), ElementsAre(128, 129, 130));
}

TEST(Generator, IsSeededAndMixesInTheSpecials) {
  EXPECT_EQ(drawn(DType::Float, 9, {Kind::WithSpecials, 0, 1, 1}),
            drawn(DType::Float, 9, {Kind::WithSpecials, 0, 1, 1}));
  EXPECT_NE(drawn(DType::Float, 9, {Kind::WithSpecials, 0, 1, 1}),
            drawn(DType::Float, 9, {Kind::WithSpecials, 0, 1, 2}));
  const std::vector<double> values = drawn(DType::Float, 160, {Kind::WithSpecials, -1, 1, 1, {INFINITY, 7}});
  for (const double special : {-1.0, 1.0, HUGE_VAL, 7.0}) {
    EXPECT_EQ(std::count(values.begin(), values.end(), special), 10);
  }
  const std::vector<double> wide = drawn(DType::Half, 200, {Kind::WithSpecials, -INFINITY, INFINITY, 1});
  EXPECT_GT(std::count_if(wide.begin(), wide.end(), [](double value) { return std::fabs(value) < 1; }), 40);
}

}  // namespace
}  // namespace ascsim::tool
