// No standard of comparison passes garbage, and each passes rounding.
#include "tensor/garbage.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "tensor/compare.h"

namespace ascsim::tool {
namespace {

using testing::HasSubstr;

Tensor row_of(DType dtype, const std::vector<double>& values) {
  const TensorType type{dtype, {std::ssize(values)}};
  Tensor tensor{type, Bytes(type.bytes())};
  for (int64_t i = 0; i < tensor.size(); ++i) tensor.set_bits(i, encode(dtype, values[i]));
  return tensor;
}

OutputReport judged(const std::string& dtype, const std::vector<double>& actual, const std::vector<double>& expected,
                    const Tolerance& rule, const std::vector<ByteRange>& unwritten = {}) {
  const Tensor got = row_of(named_dtype(dtype).lane, actual);
  const Tensor wanted = row_of(DType::Double, expected);
  return compare("y", {got.type, got.data, unwritten}, TensorSpec{wanted.type, wanted.data}, rule);
}

Tolerance default_rule_of(const std::string& dtype, Standard standard) {
  return tolerance_for(named_dtype(dtype).lane, {}, {}, standard);
}

TEST(GarbageRule, SixWildElementsFailUnderEveryStandard) {
  const std::vector<double> expected(65536, 1.5);
  for (const char* dtype : {"float32", "bfloat16", "float8_e5m2"}) {
    for (const Standard standard : {Standard::Close, Standard::Mixed, Standard::RelativeError, Standard::Exact}) {
      for (const double wild : {double{NAN}, HUGE_VAL, 1e30, 0.0, -1.5}) {
        std::vector<double> actual = expected;
        std::fill_n(actual.end() - 6, 6, wild);
        const OutputReport report = judged(dtype, actual, expected, default_rule_of(dtype, standard));
        EXPECT_FALSE(report.passes()) << dtype << " " << report.standard << " " << wild;
        EXPECT_EQ(report.mismatches, 6);
      }
    }
  }
}

TEST(GarbageRule, AShareStillAllowsCancellation) {
  std::vector<double> expected(1000, 3);
  std::vector<double> actual = expected;
  expected[7] = 1e-4;
  actual[7] = -0x1p-6;  // the last place of a bfloat16 near 3
  const Tolerance rule = default_rule_of("bfloat16", Standard::Close);
  const OutputReport report = judged("bfloat16", actual, expected, rule);
  EXPECT_TRUE(report.passes() && report.mismatches == 1) << report.fault;
  actual[7] = 1;
  EXPECT_THAT(judged("bfloat16", actual, expected, rule).fault, HasSubstr("1 far from the expected value"));
}

TEST(GarbageRule, TheLimitOfMixedAllowsTheLastPlaceOfALargeValue) {
  EXPECT_TRUE(judged("float16", {1000.5}, {1000}, default_rule_of("float16", Standard::Mixed)).passes());
  EXPECT_TRUE(judged("bfloat16", {516}, {512}, default_rule_of("bfloat16", Standard::Mixed)).passes());
}

TEST(GarbageRule, ANanIsNotOneCodeFromTheLargestValue) {
  const Tolerance rule = default_rule_of("float8_e4m3fn", Standard::Mixed);
  EXPECT_FALSE(judged("float8_e4m3fn", {NAN}, {448}, rule).passes());
  EXPECT_TRUE(judged("float8_e4m3fn", {416, NAN}, {448, NAN}, rule).passes());
}

TEST(GarbageRule, UnwrittenElementsMatchNothing) {
  const Tolerance lax{.rtol = 1, .atol = 1, .standard = Standard::Close, .share = 1};
  EXPECT_THAT(judged("float32", {NAN, NAN}, {NAN, NAN}, lax, {{4, 8}}).fault, HasSubstr("1 never written"));
  EXPECT_EQ(judged("int32", {-1, -1, -1}, {-1, -1, -1}, {}, {{3, 5}}).mismatches, 2);

  const TensorType type{DType::Int32, {3}};
  const Bytes ones(12, std::byte{0xFF});
  const OutputReport report = compare("y", {type, ones, {{8, 12}}}, TensorSpec{type, ones}, {1, 1});
  ASSERT_EQ(report.mismatches, 1);
  EXPECT_EQ(report.worst.at(0).actual, "unwritten");
}

TEST(ValueScales, PassOverZerosInfinitiesAndRareOutliers) {
  std::vector<double> values{1e30};
  for (int i = 0; i < 200; ++i) values.insert(values.end(), {0.0, HUGE_VAL, -5.0});
  EXPECT_EQ(scale_of(row_of(DType::Double, values)), 4);
}

}  // namespace
}  // namespace ascsim::tool
