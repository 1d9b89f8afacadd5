#include <algorithm>
#include <cmath>
#include <tuple>

#include "tests/kernels/simt_ports.h"

namespace ascsim::test {
namespace {

constexpr const char* kOperator = "sparse_softmax_cross_entropy_with_logits";

void cross_entropy(PortCase& port, const std::string& dtype, const Values& features, const Values& labels) {
  const int64_t rows = std::ssize(labels);
  const int64_t columns = std::ssize(features) / rows;
  const Values x = port.input("features", dtype, {rows, columns}, features);
  // One build for each dtype covers both label types.
  port.input("labels", dtype == "float16" ? "int64" : "int32", {rows}, labels);
  Values loss;
  Values backprop;
  for (int64_t row = 0; row < rows; ++row) {
    const double* logits = &x[row * columns];
    const auto label = static_cast<int64_t>(labels[row]);
    const double top = *std::max_element(logits, logits + columns);
    double sum = 0;
    for (int64_t i = 0; i < columns; ++i) sum += std::exp(logits[i] - top);
    loss.push_back(std::log(sum) - (logits[label] - top));
    for (int64_t i = 0; i < columns; ++i) backprop.push_back(std::exp(logits[i] - top) / sum - (i == label ? 1 : 0));
  }
  port.expect("loss", dtype, {rows}, loss, 2e-6);
  port.expect("backprop", dtype, {rows, columns}, backprop, 3e-7);
}

struct SoftmaxRows {
  const char* name;
  const char* strategy;
  int64_t shortest;
  int64_t longest;
  int64_t most_rows;
};

class SparseSoftmax : public ::testing::TestWithParam<std::tuple<std::string, SoftmaxRows>> {};

TEST_P(SparseSoftmax, MatchesTheCrossEntropyAndItsGradient) {
  const auto& [dtype, sizes] = GetParam();
  PortCase port(kOperator);
  const int64_t rows = port.integer(sizes.most_rows - 4, sizes.most_rows);
  const int64_t columns = port.integer(sizes.shortest, sizes.longest);
  Values labels(rows);
  for (double& label : labels) label = port.integer(0, columns - 1);
  labels.front() = 0;
  labels.back() = columns - 1;
  cross_entropy(port, dtype, port.uniform(rows * columns, 95, 105), labels);  // a plain exp would overflow
  port["strategy"] = sizes.strategy;
  port["cores"] = 2;  // so that each takes several tiles
  EXPECT_TRUE(port.passes());
}

INSTANTIATE_TEST_SUITE_P(, SparseSoftmax,
                         ::testing::Combine(::testing::ValuesIn(kFloatingDtypes),
                                            ::testing::Values(SoftmaxRows{"narrow", "full_load", 2, 9, 2100},
                                                              SoftmaxRows{"double_buffered", "full_load", 500, 624, 90},
                                                              SoftmaxRows{"single_buffered", "full_load", 1025, 1144,
                                                                          60},
                                                              SoftmaxRows{"one_piece", "split_r", 2, 200, 40},
                                                              SoftmaxRows{"many_pieces", "split_r", 6500, 8000, 38})),
                         [](const auto& test) { return std::get<0>(test.param) + "_" + std::get<1>(test.param).name; });

class SparseSoftmaxDtype : public EachDtype {};

TEST_P(SparseSoftmaxDtype, KeepsSpecialValuesAndTinyGradients) {
  const Values features{-INFINITY, 1,         2,          // the label has probability 0
                        1,         -INFINITY, 2,          // another class has
                        1,         NAN,       2,          //
                        1,         INFINITY,  2,          //
                        -INFINITY, -INFINITY, -INFINITY,  //
                        9,         0,         -1};        // the probability rounds to 1 in 16 bits
  for (const char* strategy : {"full_load", "split_r"}) {
    PortCase port(kOperator);
    cross_entropy(port, GetParam(), features, Values(6, 0));
    port["strategy"] = strategy;
    port["cores"] = 1;
    EXPECT_TRUE(port.passes());
  }
}

INSTANTIATE_FOR_EACH_DTYPE(SparseSoftmaxDtype);

TEST(SparseSoftmaxHost, RefusesBadInputByName) {
  const auto refuses = [](const Shape& shape, const Values& labels, const char* cause) {
    PortCase port(kOperator);
    port["strategy"] = "full_load";
    port.random_input("features", "float32", shape);
    port.input("labels", "int32", {std::ssize(labels)}, labels);
    expect_refusal(port, cause);
  };
  refuses({3}, {0}, "2 or more axes");
  refuses({1, 0}, {0}, "must have a class");
  refuses({2, 3}, {0}, "must have the shape [2]");
  refuses({2, 3}, {0, 3}, "element 1 of `labels` is 3");
  refuses({2, 3}, {-1, 0}, "element 0 of `labels` is -1");
  refuses({1, 40000}, {0}, "cannot fit a row of 40000");
}

}  // namespace
}  // namespace ascsim::test
