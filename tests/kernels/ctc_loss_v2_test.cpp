// CTCLossV2 and CTCLossV2Grad. The reference works in probabilities, not logarithms, and has no backward recurrence.
#include <algorithm>
#include <cmath>

#include "tests/kernels/simt_ports.h"

namespace ascsim::test {
namespace {

class Problem {
 public:
  static constexpr int64_t kClasses = 4;

  // Item 0 has the longest target, 1 no frames, 2 no labels, and 3 no alignment.
  Problem(PortCase& port, const std::string& dtype, bool is_concatenated, int64_t longest = 4)
      : frames(2 * longest + port.integer(0, 2)),
        batch(port.integer(7, 11)),
        states(2 * longest + 1),
        blank_(port.integer(0, kClasses - 1)),
        input_lengths_{static_cast<double>(frames), 0, 3, 2} {
    Values target_lengths{static_cast<double>(longest), 1, 0, 3};
    while (std::ssize(target_lengths) < batch) {
      target_lengths.push_back(port.integer(0, longest));
      input_lengths_.push_back(port.integer(1, frames));
    }
    Values targets;
    for (const double length : target_lengths) {
      Shape& classes = state_classes_.emplace_back(1, blank_);
      for (int64_t i = 0; i < (is_concatenated ? length : longest); ++i) {
        targets.push_back((blank_ + port.integer(1, kClasses - 1)) % kClasses);
        if (i < length) classes.insert(classes.end(), {static_cast<int64_t>(targets.back()), blank_});
      }
    }
    const std::string index = dtype == "float16" ? "int64" : "int32";
    port["cores"] = 3;
    port["attributes"] = {{"blank", blank_}};
    port.input("targets", index, is_concatenated ? Shape{std::ssize(targets)} : Shape{batch, longest}, targets);
    port.input("input_lengths", index, {batch}, input_lengths_);
    port.input("target_lengths", index, {batch}, target_lengths);
    log_probs_ = port.random_input("log_probs", dtype, {frames, batch, kClasses}, -1.5, -0.1);

    log_alpha.assign(batch * frames * states, -INFINITY);
    for (int64_t item = 0; item < batch; ++item) {
      losses.push_back(-std::log(likelihood(item, {}, &log_alpha[item * frames * states])));
    }
  }

  // The paths that emit a class in a frame are found by forbidding all others there.
  Values gradient(const Values& grad_out, bool zero_infinity) const {
    Values grad(log_probs_.size());
    for (int64_t at = 0; at < std::ssize(grad); ++at) {
      const int64_t item = at / kClasses % batch;
      const Emission forced{at / kClasses / batch, at % kClasses};
      if (forced.frame >= input_lengths_[item] || (zero_infinity && std::isinf(losses[item]))) continue;
      grad[at] = grad_out[item] * (std::exp(log_probs_[at]) - likelihood(item, forced) / std::exp(-losses[item]));
    }
    return grad;
  }

  int64_t frames, batch, states;
  Values losses, log_alpha;

 private:
  struct Emission {
    int64_t frame = -1;
    int64_t label = 0;
  };

  double likelihood(int64_t item, Emission forced, double* logs = nullptr) const {
    const Shape& classes = state_classes_[item];
    Values paths(classes.size());
    paths[0] = 1;
    for (int64_t frame = 0; frame < input_lengths_[item]; ++frame) {
      for (int64_t s = std::ssize(classes) - 1; s >= 0; --s) {
        paths[s] += (s > 0 ? paths[s - 1] : 0) + (s > 1 && classes[s] != classes[s - 2] ? paths[s - 2] : 0);
        const bool is_forbidden = frame == forced.frame && classes[s] != forced.label;
        paths[s] *= is_forbidden ? 0 : std::exp(log_probs_[(frame * batch + item) * kClasses + classes[s]]);
        if (logs != nullptr) logs[frame * states + s] = std::log(paths[s]);
      }
    }
    return paths.back() + (paths.size() > 1 ? paths[paths.size() - 2] : 0);
  }

  int64_t blank_;
  Values input_lengths_, log_probs_;
  std::vector<Shape> state_classes_;
};

using Ctc = EachDtype;
INSTANTIATE_FOR_EACH_DTYPE(Ctc);

TEST_P(Ctc, SumsAllAlignments) {
  PortCase port("ctc_loss_v2");
  for (const bool is_wide : {false, true}) {
    port["strategy"] = is_wide ? "simt_wide" : "simt";
    const Problem problem(port, GetParam(), is_wide);
    port.expect("neg_log_likelihood", GetParam(), {problem.batch}, problem.losses, 1e-5);
    port.expect("log_alpha", GetParam(), {problem.batch, problem.frames, problem.states}, problem.log_alpha, 1e-5);
    EXPECT_TRUE(port.passes());
  }
}

TEST_P(Ctc, Differentiates) {
  // The loss and log_alpha, of up to about 8, arrive rounded to the dtype, and then go into an exponent.
  const double error = GetParam() == "float32" ? 1e-5 : GetParam() == "float16" ? 0.006 : 0.05;
  PortCase port("ctc_loss_v2_grad");
  for (const bool is_wide : {false, true}) {
    port["strategy"] = is_wide ? "simt_wide" : "simt";
    const Problem problem(port, GetParam(), !is_wide);
    port["attributes"]["zero_infinity"] = is_wide;
    port.input("neg_log_likelihood", GetParam(), {problem.batch}, problem.losses);
    port.input("log_alpha", GetParam(), {problem.batch, problem.frames, problem.states}, problem.log_alpha);
    const Values grad = problem.gradient(port.random_input("grad_out", GetParam(), {problem.batch}), is_wide);
    port.expect("grad", GetParam(), {problem.frames, problem.batch, Problem::kClasses}, grad, error);
    EXPECT_TRUE(port.passes());
  }
}

// With equal probabilities p, each of the C(frames + labels, 2 * labels) alignments of unrepeated labels has p^frames.
TEST(CtcBlocks, TakesMoreStatesThanThreadsInRounds) {
  constexpr int64_t kLabels = 258;
  constexpr int64_t kFrames = kLabels + 1;
  PortCase port("ctc_loss_v2");
  port["strategy"] = "simt_wide";
  Values labels;
  for (int64_t i = 0; i < kLabels; ++i) labels.push_back(1 + i % 2);
  port.input("targets", "int32", {1, kLabels}, labels);
  port.input("input_lengths", "int32", {1}, {kFrames});
  port.input("target_lengths", "int32", {1}, {kLabels});
  port.input("log_probs", "float32", {kFrames, 1, 3}, Values(kFrames * 3, -1));
  port.expect("neg_log_likelihood", "float32", {1}, {kFrames - std::log(2 * kLabels + 1)}, 0);
  const CommandResult result = port.run({"--werror"});
  EXPECT_EQ(result.exit_code, 0) << result;
}

TEST(CtcHost, RefusesLengthsAndLabelsOutOfRange) {
  const std::tuple<const char*, double, const char*> kFaults[] = {
      {"input_lengths", 99, "`input_lengths[0]` must be from 0 to"},
      {"target_lengths", 5, "`targets` has room for 0 to 4 labels"},
      {"targets", 4, "label 0 of item 0 is 4, but there are 4 classes"}};
  for (const auto& [name, value, cause] : kFaults) {
    PortCase port("ctc_loss_v2");
    const Problem problem(port, "float32", false);
    const auto shape = port["inputs"][name]["shape"].get<Shape>();
    port.input(name, "int32", shape, Values(elements_of(shape), value));
    expect_refusal(port, cause);
  }
}

}  // namespace
}  // namespace ascsim::test
