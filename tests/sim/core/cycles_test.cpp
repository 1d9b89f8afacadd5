// What reaches the timing model from Ascend C, and what a kernel can read back from it.
#include <gtest/gtest.h>

#include <cmath>

#include "kernel_operator.h"
#include "sim/chip/timing_profile.h"
#include "tests/support/kernel_fixture.h"

namespace ascsim::testing {
namespace {

using namespace AscendC;

constexpr uint8_t kRepeats = 64;

LocalTensor<float> floats_at(uint32_t address) { return {TPosition::VECCALC, address, 12288}; }

double busy_cycles(Arch arch, Pipe pipe, const std::function<void(KernelFixture&)>& kernel) {
  KernelFixture npu(arch);
  return std::round(npu.run([&] { kernel(npu); }).timing.busy_us[pipe] * chip_of(arch).timing->clock_hz / 1e6);
}

double cycles_per_repeat(Arch arch, const std::function<void()>& instruction) {
  const double cycles = busy_cycles(arch, Pipe::V, [&](KernelFixture&) { instruction(); });
  return (cycles - chip_of(arch).timing->vector.alu.latency) / kRepeats;
}

double add_on_910b(uint32_t x, uint32_t y, uint32_t z, BinaryRepeatParams strides = {1, 1, 1, 8, 8, 8}) {
  return cycles_per_repeat(Arch::A2,
                           [&] { Add(floats_at(z), floats_at(x), floats_at(y), uint64_t{64}, kRepeats, strides); });
}

// The layouts whose conflicts the vendor describes.
TEST(BankConflicts, On910bReadsMeetInGroupsAndAWriteMeetsReadsInABank) {
  EXPECT_EQ(add_on_910b(0, 0x10100, 0x20000), 1);
  EXPECT_EQ(add_on_910b(0, 0x4000, 0x10000), 2);
  EXPECT_EQ(add_on_910b(0, 0x10000, 0x14100), 2);
  EXPECT_EQ(add_on_910b(0, 0x100E0, 0x20000), 2);  // one group in common
  EXPECT_EQ(add_on_910b(0, 0x10100, 0x4000), 1);   // the write is put off by a repeat
  EXPECT_EQ(add_on_910b(0, 0x10100, 0x4020), 2);   // which does not help here
  EXPECT_EQ(add_on_910b(0, 0x10100, 0x10100), 1);
  EXPECT_EQ(add_on_910b(0, 0x10100, 0x10100, {1, 0, 1, 8, 1, 8}), 1.5);
  EXPECT_EQ(add_on_910b(0, 0x10100, 0x10100, {1, 0, 1, 8, 8, 8}), 1);
  EXPECT_EQ(add_on_910b(0, 0x4000, 0x10000, {1, 1, 1, 8, 0, 8}), 1);  // one repeat's operand, read once
}

TEST(BankConflicts, AStridedWriteTakesACycleForEachBlockOfAGroup) {
  const auto copy = [](Arch arch, uint16_t stride) {
    return cycles_per_repeat(arch, [=] {
      Copy(floats_at(0x10000), floats_at(0), uint64_t{64}, kRepeats, {stride, 1, 1, 8});
    });
  };
  EXPECT_EQ(copy(Arch::A2, 144), 8);
  EXPECT_EQ(copy(Arch::A2, 136), 4);
  EXPECT_EQ(copy(Arch::A2, 145), 1);
  const double spread = copy(Arch::Ascend950, 145);
  EXPECT_NEAR(spread, kTiming950.vector.per_input, 0.01);
  EXPECT_EQ(copy(Arch::Ascend950, 136), spread + 7);
  EXPECT_EQ(copy(Arch::Ascend950, 132), spread + 3);
}

TEST(L2Hint, FollowsViewsOfATensorUntilItIsTakenBack) {
  const auto two_loads = [](std::initializer_list<CacheMode> hints) {
    return busy_cycles(Arch::A2, Pipe::MTE2, [&](KernelFixture& npu) {
      GlobalTensor<int32_t> tensor;
      for (const CacheMode hint : hints) tensor.SetL2CacheHint(hint);
      tensor.SetGlobalBuffer(npu.input(std::vector<int32_t>(256)));
      for (int i = 0; i < 2; ++i) {
        DataCopy(floats_at(0), tensor[128].ReinterpretCast<float>(), 8);
        PipeBarrier<PIPE_ALL>();
      }
    });
  };
  const double cached = two_loads({});
  EXPECT_NEAR(two_loads({CacheMode::CACHE_MODE_DISABLE}) - cached,
              kTiming910b.memory.hbm_latency - kTiming910b.memory.l2_latency, 1);
  EXPECT_EQ(two_loads({CacheMode::CACHE_MODE_DISABLE, CacheMode::CACHE_MODE_NORMAL}), cached);
}

TEST(SystemCycle, SeesOtherPipesOnlyThroughABarrier) {
  constexpr int kInstructions = 30;
  for (const Arch arch : {Arch::A2, Arch::Ascend950}) {
    KernelFixture npu(arch);
    std::array<std::array<int64_t, 3>, 2> ticks{};
    const auto kernel = [&] {
      auto& own = ticks.at(GetBlockIdx());
      own[0] = GetSystemCycle();
      for (int i = 0; i < kInstructions; ++i) Duplicate(floats_at(0), 1.0F, 12288);
      own[1] = GetSystemCycle();
      PipeBarrier<PIPE_ALL>();
      own[2] = GetSystemCycle();
    };
    const double busy_us = npu.run(kernel, 2).timing.busy_us[Pipe::V];
    const double ticks_per_us = arch == Arch::A2 ? 50 : 1000;
    for (const auto& own : ticks) {
      EXPECT_LT(own[1] - own[0], 0.05 * busy_us * ticks_per_us);
      EXPECT_NEAR(own[2] - own[0], busy_us * ticks_per_us, 0.02 * busy_us * ticks_per_us);
    }
  }
}

TEST(SystemCycle, AKernelCanWaitForIt) {
  for (const Schedule::Kind kind : {Schedule::Kind::Program, Schedule::Kind::Late}) {
    KernelFixture npu(Arch::Ascend950, {kind});
    const LaunchResult result = npu.run([] {
      while (GetSystemCycle() < 5000) {
      }
    });
    EXPECT_TRUE(result.completed);
    EXPECT_NEAR(result.timing.time_us, 5 + kTiming950.launch.finish / kTiming950.clock_hz * 1e6, 0.02);
  }
}

}  // namespace
}  // namespace ascsim::testing
