#include <gmock/gmock.h>

#include <string>
#include <tuple>

#include "tests/kernels/port_fixture.h"

namespace ascsim::test {
namespace {

void describe_product(PortCase& port, const std::string& dtype, int64_t m, int64_t n, int64_t k, bool transpose_b) {
  port["attributes"] = {{"transpose_b", transpose_b}};
  const Values a = port.random_input("a", dtype, {m, k});
  const Values b = port.random_input("b", dtype, transpose_b ? Shape{n, k} : Shape{k, n});
  Values c(m * n);
  for (int64_t row = 0; row < m; ++row) {
    for (int64_t column = 0; column < n; ++column) {
      for (int64_t i = 0; i < k; ++i) {
        c[row * n + column] += a[row * k + i] * b[transpose_b ? column * k + i : i * n + column];
      }
    }
  }
  port.expect("c", dtype, {m, n}, c, 1e-4);
}

class Matmul : public ::testing::TestWithParam<std::tuple<std::string, std::string>> {};

TEST_P(Matmul, MatchesThreeLoops) {
  const auto& [chip, dtype] = GetParam();
  // One element; a single row; several tiles with tails, on one core and on two; and three panels along k.
  for (const auto& [m, n, k, cores] :
       {std::tuple{1, 1, 1, 2}, {1, 40, 70, 2}, {131, 263, 37, 2}, {257, 19, 64, 4}, {33, 50, 600, 2}}) {
    for (const bool transpose_b : {false, true}) {
      PortCase port("matmul");
      port["chip"] = chip;
      port["cores"] = cores;
      port["strategy"] = transpose_b == (dtype == "float16") ? "flags" : "unit_flag";
      describe_product(port, dtype, m, n, k, transpose_b);
      EXPECT_TRUE(port.passes()) << m << " x " << n << " x " << k << (transpose_b ? ", transposed" : "");
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, Matmul,
                         ::testing::Combine(::testing::Values("910b", "950"), ::testing::Values("float16", "bfloat16")),
                         [](const auto& test) { return std::get<1>(test.param) + "_" + std::get<0>(test.param); });

TEST(MatmulHost, RefusesMatricesThatDoNotFit) {
  PortCase port("matmul");
  port.random_input("a", "float16", {2, 4});
  port.random_input("b", "float16", {5, 3});
  const CommandResult result = port.run();
  EXPECT_EQ(result.exit_code, 2);
  EXPECT_THAT(result.err, ::testing::HasSubstr("`b` must have the shape [4, 3], not [5, 3]"));
}

}  // namespace
}  // namespace ascsim::test
