// NLLLoss and NLLLossGrad.
#include <cmath>
#include <numeric>

#include "tests/kernels/simt_ports.h"

namespace ascsim::test {
namespace {

constexpr int64_t kIgnored = 1;

struct Samples {
  // Each dtype comes with another type of target, so that three compiles cover both.
  Samples(PortCase& port, const std::string& dtype, const Shape& shape, const std::string& reduction,
          bool is_weighted) {
    const int64_t classes = shape[shape.size() == 1 ? 0 : 1];
    const int64_t pixels = shape.size() == 4 ? shape[2] * shape[3] : 1;
    target_shape = shape.size() == 4 ? Shape{shape[0], shape[2], shape[3]} : Shape{shape.size() == 1 ? 1 : shape[0]};
    port["cores"] = 3;
    port["attributes"] = {{"reduction", reduction}, {"ignore_index", kIgnored}};
    x = port.random_input("x", dtype, shape, -1, 0);
    const Values class_weights =
        is_weighted ? port.random_input("weight", dtype, {classes}, 0.1, 0.5) : Values(classes, 1);
    Values target;
    for (int64_t image = 0; image < target_shape[0]; ++image) {
      for (int64_t pixel = 0; pixel < pixels; ++pixel) {
        const int64_t label = port.integer(0, classes - 1);
        target.push_back(label);
        picked.push_back((image * classes + label) * pixels + pixel);
        weights.push_back(label == kIgnored ? 0 : class_weights[label]);
        losses.push_back(-weights.back() * x[picked.back()]);
      }
    }
    port.input("target", dtype == "float32" ? "int32" : dtype == "float16" ? "uint8" : "int64", target_shape, target);
  }

  Shape target_shape;
  Values x;
  Shape picked;  // for each sample
  Values weights, losses;
};

double sum(const Values& values) { return std::accumulate(values.begin(), values.end(), 0.0); }

void check_loss(const std::string& dtype, const Shape& shape, const std::string& reduction, const char* strategy,
                int64_t cores = 3) {
  PortCase port("nll_loss");
  const Samples problem(port, dtype, shape, reduction, reduction != "sum");
  port["strategy"] = strategy;
  port["cores"] = cores;
  if (reduction == "none") {
    port.expect("y", dtype, problem.target_shape, problem.losses, 1e-7);
  } else {
    port.expect("y", dtype, {1}, {sum(problem.losses) / (reduction == "mean" ? sum(problem.weights) : 1)}, 0);
    port.expect("total_weight", dtype, {1}, {sum(problem.weights)}, 0);
  }
  EXPECT_TRUE(port.passes());
}

using Nll = EachDtype;
INSTANTIATE_FOR_EACH_DTYPE(Nll);

TEST_P(Nll, WithThreads) {
  PortCase dice("nll_loss");
  check_loss(GetParam(), {dice.integer(1600, 2000), 5}, "none", "simt");
  check_loss(GetParam(), {3, 3, dice.integer(55, 60), 51}, "none", "simt", 1);
  check_loss(GetParam(), {dice.integer(1600, 2000), 4}, "mean", "simt");
  check_loss(GetParam(), {2, 3, dice.integer(9, 20), 17}, "sum", "simt");
  check_loss(GetParam(), {7}, "sum", "simt");
}

TEST_P(Nll, OfNoSamples) { check_loss(GetParam(), {0, 3}, "mean", "empty"); }

TEST_P(Nll, InRegisters) {
  PortCase dice("nll_loss");
  check_loss(GetParam(), {dice.integer(1300, 2000), 3}, "mean", "mix");
}

TEST(NllCascade, CarriesAFullLevel) { check_loss("float32", {257 * 256 + 9, 2}, "sum", "mix", 1); }

TEST(NllOfOneSample, HasTheMeanZeroIfItIsIgnored) {
  PortCase port("nll_loss");
  const Samples problem(port, "float32", {3}, "mean", true);
  port.input("target", "int32", {1}, {kIgnored});
  port.expect("y", "float32", {1}, {0}, 0);
  EXPECT_TRUE(port.passes());
}

TEST_P(Nll, Differentiates) {
  for (const std::string reduction : {"none", "sum", "mean"}) {
    PortCase port("nll_loss_grad");
    const Shape shape = reduction == "sum" ? Shape{port.integer(3100, 3500), 3} : Shape{2, 4, port.integer(20, 30), 29};
    const Samples problem(port, GetParam(), shape, reduction, true);
    const Values y_grad =
        port.random_input("y_grad", GetParam(), reduction == "none" ? problem.target_shape : Shape{1});
    const double total = port.input("total_weight", GetParam(), {1}, {sum(problem.weights)})[0];
    Values x_grad(problem.x.size());
    for (size_t i = 0; i < problem.picked.size(); ++i) {
      x_grad[problem.picked[i]] = -problem.weights[i] * y_grad[i % y_grad.size()] / (reduction == "mean" ? total : 1);
    }
    port.expect("x_grad", GetParam(), shape, x_grad, 1e-7);
    EXPECT_TRUE(port.passes());
  }
}

TEST(NllHost, RefusesBadInput) {
  PortCase port("nll_loss");
  const Samples problem(port, "float32", {2, 3}, "none", true);
  port["strategy"] = "empty";
  expect_refusal(port, "needs a reduction and an empty `x`");
  port.input("target", "int32", {2}, {0, 3});
  expect_refusal(port, "`target[1]` is 3, which is neither one of the 3 classes nor `ignore_index`");
  port["attributes"]["reduction"] = "average";
  expect_refusal(port, "must be none, sum or mean");
}

}  // namespace
}  // namespace ascsim::test
