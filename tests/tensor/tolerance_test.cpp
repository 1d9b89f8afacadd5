#include "tensor/tolerance.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "tensor/compare.h"
#include "tests/support/npy_bytes.h"

namespace ascsim::tool {
namespace {

using test::raw_bytes;
using testing::HasSubstr;

OutputReport judged_bytes(DType dtype, const std::string& actual, DType expected_dtype, const std::string& expected,
                          const StatedTolerance& stated = {}, const DeclaredTolerance& declared = {}) {
  const auto tensor = [](DType of, const std::string& text) {
    const auto bytes = std::as_bytes(std::span(text));
    return Tensor{{of, {elements_in(std::ssize(text), of)}}, {bytes.begin(), bytes.end()}};
  };
  return compare("y", tensor(dtype, actual), tensor(expected_dtype, expected),
                 tolerance_for(dtype, stated, declared, {}));
}

// Of a thousand elements of 100.
OutputReport with_wrong(const StatedTolerance& stated, size_t count, float value,
                        const DeclaredTolerance& declared = {}) {
  std::vector<float> actual(1000, 100);
  std::fill_n(actual.begin(), count, value);
  return judged_bytes(DType::Float, raw_bytes(actual), DType::Double, raw_bytes(std::vector<double>(1000, 100)), stated,
                      declared);
}

TEST(Tolerances, OfARowAllowAShareOfMismatches) {
  const StatedTolerance stated{.rtol = 0.01, .atol = 0.5, .share = 0.003};
  EXPECT_EQ(with_wrong(stated, 1000, 101.49F).mismatches, 0);
  EXPECT_TRUE(with_wrong(stated, 3, 101.51F).passes());
  const OutputReport report = with_wrong(stated, 4, NAN);
  EXPECT_FALSE(report.passes());
  EXPECT_EQ(report.standard + report.worst.at(0).actual + report.worst.at(0).expected, "closenan100");
}

TEST(Tolerances, OfTheScriptOrTheDefaultServeOtherwise) {
  EXPECT_TRUE(with_wrong({}, 1000, 100.009F).passes());
  EXPECT_EQ(with_wrong({}, 1, 100.02F).fault, "an error is over the limit of 0.01");
  EXPECT_THAT(with_wrong({}, 1, INFINITY).fault, HasSubstr("infinity"));
  const DeclaredTolerance relative{"stat_rel_err", {{"threshold", 0.01}}};
  EXPECT_TRUE(with_wrong({}, 190, 105, relative).passes());
  EXPECT_THAT(with_wrong({}, 210, 105, relative).fault, HasSubstr("mean relative error is 0.0105"));
  EXPECT_FALSE(with_wrong({}, 1, 111, relative).passes());
}

TEST(Tolerances, DependOnTheDtype) {
  EXPECT_EQ(judged_bytes(DType::Int8, "abc", DType::Int32, raw_bytes<int32_t>({97, 99, 355}), {.rtol = 1}).mismatches,
            2);
  EXPECT_EQ(judged_bytes(DType::Int8, "abc", DType::Int8, "bba", {}, {"quant"}).mismatches, 1);
  EXPECT_EQ(judged_bytes(DType::Fp8E4m3, "abc", DType::Fp8E4m3, "bba").mismatches, 1);
  EXPECT_EQ(judged_bytes(DType::Int4, "\xE1", DType::Int8, "\x01\xFE").mismatches, 0);
  // 0x7C00 is infinity, and 0x3555 the float16 nearest to a third.
  EXPECT_TRUE(judged_bytes(DType::Half, raw_bytes<uint16_t>({0x7C00, 0x3555}), DType::Float,
                           raw_bytes<float>({1e6, 1.0F / 3}), {0, 0, 0})
                  .passes());
}

}  // namespace
}  // namespace ascsim::tool
