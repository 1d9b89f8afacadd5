#include <cmath>
#include <tuple>

#include "tests/kernels/port_fixture.h"

namespace ascsim::test {
namespace {

struct RowLengths {
  const char* regime;
  int64_t shortest;
  int64_t longest;
  int64_t most_rows;
};

class DeepNorm : public ::testing::TestWithParam<std::tuple<std::string, RowLengths>> {};

TEST_P(DeepNorm, MatchesLayerNormOfTheResidual) {
  const auto& [dtype, lengths] = GetParam();
  PortCase port("deep_norm");
  const int64_t rows = port.integer(lengths.most_rows / 2, lengths.most_rows);
  const int64_t columns = port.integer(lengths.shortest, lengths.longest);
  constexpr double kAlpha = 0.75;
  constexpr double kEpsilon = 1e-5;
  port["attributes"] = {{"alpha", kAlpha}, {"epsilon", kEpsilon}};
  port["cores"] = 2;  // so that each takes several steps
  const Values x = port.random_input("x", dtype, {rows, columns});
  const Values gx = port.random_input("gx", dtype, {rows, columns}, 0, 2);
  const Values beta = port.random_input("beta", dtype, {columns});
  const Values gamma = port.random_input("gamma", dtype, {columns});

  Values means(rows), rstds(rows), y(rows * columns);
  for (int64_t row = 0; row < rows; ++row) {
    const auto h = [&](int64_t column) { return kAlpha * x[row * columns + column] + gx[row * columns + column]; };
    double variance = 0;
    for (int64_t i = 0; i < columns; ++i) means[row] += h(i) / columns;
    for (int64_t i = 0; i < columns; ++i) variance += std::pow(h(i) - means[row], 2) / columns;
    rstds[row] = 1 / std::sqrt(variance + kEpsilon);
    for (int64_t i = 0; i < columns; ++i) y[row * columns + i] = (h(i) - means[row]) * rstds[row] * gamma[i] + beta[i];
  }
  port.expect("mean", "float32", {rows, 1}, means, 2e-6);
  port.expect("rstd", "float32", {rows, 1}, rstds, 0);
  port.expect("y", dtype, {rows, columns}, y, 2e-5);
  port["strategy"] = lengths.regime;
  EXPECT_TRUE(port.passes());
  port["chip"] = "950";
  EXPECT_TRUE(port.passes());
}

INSTANTIATE_TEST_SUITE_P(
    , DeepNorm,
    ::testing::Combine(::testing::ValuesIn(kFloatingDtypes),
                       ::testing::Values(RowLengths{"short", 9, 500, 700}, RowLengths{"medium", 501, 4096, 40},
                                         RowLengths{"long", 4097, 8192, 12}, RowLengths{"streamed", 15361, 20000, 12})),
    [](const auto& test) { return std::get<0>(test.param) + "_" + std::get<1>(test.param).regime; });

TEST(DeepNormHost, RefusesAnEmptyTensor) {
  PortCase port("deep_norm");
  for (const char* name : {"x", "gx"}) port.random_input(name, "float32", {0, 4});
  for (const char* name : {"beta", "gamma"}) port.random_input(name, "float32", {4});
  const CommandResult result = port.run();
  EXPECT_EQ(result.exit_code, 2);
  EXPECT_NE(result.err.find("must not be empty"), std::string::npos) << result;
}

}  // namespace
}  // namespace ascsim::test
