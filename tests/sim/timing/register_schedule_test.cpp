#include "sim/timing/register_schedule.h"

#include <gtest/gtest.h>

#include <utility>

namespace ascsim::testing {
namespace {

class RegTiming : public ::testing::Test {
 protected:
  const RegisterProfile& profile() const { return profile_; }
  const RegisterCost& cost(RegisterWork work) const { return profile_.work[static_cast<size_t>(work)]; }

  RegisterStep& add(RegisterWork work, int count = 1, bool chained = false) {
    for (int i = 0; i < count; ++i) {
      steps_.push_back({.work = work});
      if (chained) steps_.back().inputs[0] = static_cast<StepIndex>(steps_.size()) - 2;
    }
    return steps_.back();
  }

  void access(RegisterWork work, uint32_t line, const Stripe& bytes = {}) {
    RegisterStep& step = add(work);
    const bool loads = work == RegisterWork::Load || work == RegisterWork::ScatteredLoad;
    step.access = loads ? AccessClass::VectorLoad : AccessClass::VectorStore;
    step.line = line;
    step.first_run = runs_.size();
    for (int64_t i = 0, at = bytes.begin; i < bytes.count; ++i, at += bytes.stride)
      runs_.push_back({at, at + bytes.length});
    step.end_run = runs_.size();
  }

  // Without the fixed cost of a function.
  uint64_t cycles() {
    const std::vector<RegisterStep> steps = std::exchange(steps_, {});
    return schedule_.cycles({steps, runs_, {}, {}}) - profile_.start - profile_.drain;
  }

 private:
  const RegisterProfile& profile_ = *kTiming950.registers;
  timing::RegisterSchedule schedule_{profile_};
  std::vector<RegisterStep> steps_;
  std::vector<ByteRange> runs_;
};

TEST_F(RegTiming, PortsAndDependencesSetThePace) {
  using enum RegisterWork;
  add(Add, 100);
  EXPECT_EQ(cycles(), 49U + cost(Add).latency);
  add(Store, 100);
  EXPECT_EQ(cycles(), 99U + cost(Store).latency);
  add(Exponential, 100);
  EXPECT_EQ(cycles(), 49U * cost(Exponential).interval + cost(Exponential).latency);
  add(Add, 100, /*chained=*/true);
  EXPECT_EQ(cycles(), 99U * cost(Add).delay + cost(Add).latency);
}

TEST_F(RegTiming, ABarrierWaitsForTheEarlierAccesses) {
  using enum RegisterWork;
  access(Store, 0);
  RegisterStep& barrier = add(Barrier);
  barrier.earlier = only(AccessClass::VectorStore);
  barrier.later = only(AccessClass::VectorLoad);
  access(Load, 1);
  EXPECT_EQ(cycles(), cost(Store).latency + profile().barrier + cost(Load).latency);
}

TEST_F(RegTiming, ChainsOverlapOnlyWithinTheWindow) {
  using enum RegisterWork;
  const auto two_chains = [&](int length) {
    for (int chain = 0; chain < 2; ++chain) {
      add(Multiply);
      add(Multiply, length - 1, /*chained=*/true);
    }
    return static_cast<double>(cycles()) / (length * cost(Multiply).delay);
  };
  EXPECT_LT(two_chains(static_cast<int>(profile().window) / 2), 1.2);
  EXPECT_GT(two_chains(static_cast<int>(profile().window) * 10), 1.8);
}

TEST_F(RegTiming, ARoutineHoldsBothComputePorts) {
  using enum RegisterWork;
  add(PairDivide, 10);
  EXPECT_EQ(cycles(), 9U * cost(PairDivide).interval + cost(PairDivide).latency);
}

TEST_F(RegTiming, LoopsChangeNoFasterThanTheirSwitch) {
  using enum RegisterWork;
  constexpr uint32_t kRows = 100;
  for (uint32_t i = 0; i < 4 * kRows; ++i) access(Load, 0);
  EXPECT_NEAR(cycles(), 2 * kRows + cost(Load).latency, profile().loop_switch);
  // Two inner loops of two iterations: each row jumps back in the first, in the second, and to its own start.
  for (uint32_t i = 0; i < 4 * kRows; ++i) access(Load, i / 2 % 2);
  EXPECT_EQ(cycles(), (3 * kRows - 1) * profile().loop_switch + cost(Load).latency);
}

TEST_F(RegTiming, ScatteredAccessesStallForEachFurtherRowOfABank) {
  using enum RegisterWork;
  const auto stalls = [&](RegisterWork work, const Stripe& bytes) {
    access(work, 0, bytes);
    return cycles() - cost(work).latency;
  };
  // Blocks: a group takes one write, and each of its two banks one read.
  EXPECT_EQ(stalls(ScatteredStore, {0, 32, int64_t{144} * 32, 8}), 7U);
  EXPECT_EQ(stalls(ScatteredStore, {0, 32, int64_t{145} * 32, 8}), 0U);
  EXPECT_EQ(stalls(ScatteredStore, {0, 32, 256, 8}), 7U);
  EXPECT_EQ(stalls(ScatteredLoad, {0, 32, 256, 8}), 3U);
  EXPECT_EQ(stalls(ScatteredLoad, {0, 32, 0, 8}), 0U);
  // Elements: 32 words of 8 bytes lie side by side, and elements of one word go together.
  EXPECT_EQ(stalls(ScatteredLoad, {0, 4, 4, 64}), 0U);
  EXPECT_EQ(stalls(ScatteredLoad, {0, 4, 8, 32}), 0U);
  EXPECT_EQ(stalls(ScatteredLoad, {0, 4, 8, 33}), 1U);
  EXPECT_EQ(stalls(ScatteredLoad, {0, 4, 256, 64}), 63U);
}

}  // namespace
}  // namespace ascsim::testing
