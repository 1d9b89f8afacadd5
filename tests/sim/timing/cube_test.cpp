// The cube core's pipes. Rates are those of the vendor's tables of theoretical performance.
#include <gtest/gtest.h>

#include <cstdint>
#include <string>
#include <vector>

#include "tests/sim/timing/fixture.h"

namespace ascsim::testing {
namespace {

using enum Pipe;
using Form = CubeWork::Form;

Cost product(uint32_t m, uint32_t n, uint32_t k, uint8_t bits = 16, Form form = Form::Plain) {
  return {.kind = CostClass::Product, .cube = {.form = form, .element_bits = bits, .m = m, .n = n, .k = k}};
}

Cost results(uint32_t m, uint32_t n, uint8_t bits, Form form = Form::ToNd) {
  return {.kind = CostClass::ResultOut,
          .cube = {.form = form, .element_bits = bits, .m = m, .n = n, .bytes = m * n * bits / 8}};
}

std::vector<Access> route(Space from, Space to, int64_t count = 1) {
  return {{from, AccessKind::Read, 1, bytes(count)}, {to, AccessKind::Write, 1, bytes(count)}};
}

SyncStep unit_flag(Pipe from, TokenId waits, TokenId signals) {
  SyncStep step{.kind = SyncKind::UnitFlag, .signals = signals, .from = from, .to = from == M ? FIX : M};
  if (waits != kNoToken) step.waits = {waits};
  return step;
}

class CubeTiming : public Timing {
 protected:
  // For which one instruction holds its pipe.
  Cycle held_by(Pipe pipe, const Cost& cost, const std::vector<Access>& accesses = {}) const {
    Script script(chip);
    script.with(kCubeOnly).work("call", pipe, cost, accesses).end_block().run();
    return script.span("call").end - script.span("call").start;
  }
  Cycle passes(const Cost& cost) const { return held_by(M, cost) - profile.cube.product_start; }
  Cycle moving(Space to, const CubeWork& work, CostClass kind = CostClass::CubeMove) const {
    return held_by(MTE1, {.kind = kind, .cube = work}, route(Space::L1, to)) - profile.cube.move_start;
  }

  const bool is_910b = GetParam() == Arch::A2;
};

INSTANTIATE_TEST_SUITE_P(, CubeTiming, ::testing::Values(Arch::A2, Arch::Ascend950),
                         [](const auto& test) { return std::string(chip_of(test.param).name); });

TEST_P(CubeTiming, AProductIsChargedForWholeFractals) {
  EXPECT_EQ(passes(product(16, 16, 16)), 1U);
  EXPECT_EQ(passes(product(17, 33, 49)), 2U * 3 * 4);
  EXPECT_EQ(passes(product(16, 16, 128, 8)), 4U);
  EXPECT_EQ(passes(product(16, 16, 128, 4)), 2U);
  EXPECT_EQ(passes(product(16, 16, 128, 8, Form::Sparse)), 2U);
  EXPECT_EQ(passes(product(16, 16, 9, 32, Form::Hf32)), 2U);
  EXPECT_EQ(passes(product(16, 16, 9, 32)), is_910b ? 4U : 16U);
}

// The vendor's page on the unit flag gives this measurement.
TEST(CubeTimingOf910b, EightProductsOverlapAllButOneLatency) {
  Script script(chip_of(Arch::A2));
  script.with(kCubeOnly);
  for (int i = 0; i < 8; ++i) script.work("Mmad", M, product(128, 256, 64), {});
  script.end_block().run();
  const Cycle cycles = script.spans("Mmad").back().done - script.spans("Mmad").front().start;
  EXPECT_GE(cycles, 4209U);
  EXPECT_LE(cycles, 4225U);
}

TEST_P(CubeTiming, EachRouteHasItsRate) {
  EXPECT_EQ(moving(Space::L0A, {.bytes = 8192}), 32U);
  EXPECT_EQ(moving(Space::L0B, {.bytes = 8192}), is_910b ? 64U : 32U);
  EXPECT_EQ(moving(Space::L0B, {.form = Form::Squares, .bytes = 8192}), 64U);
  EXPECT_EQ(moving(Space::BT, {.bytes = 1024}), 32U);
  EXPECT_EQ(moving(Space::ScaleA, {.bytes = 1024}), 32U);
}

TEST_P(CubeTiming, AChangeOfLayoutIsSlowerThanTheLink) {
  const uint32_t count = 64 * profile.cube.to_nz_bytes;
  const auto load = [&](Form form) {
    return held_by(MTE2, {.kind = CostClass::Transfer, .cube = {.form = form, .bytes = count}},
                   route(Space::GM, Space::L1, count));
  };
  EXPECT_EQ(load(Form::NdToNz), 64U);
  EXPECT_LT(load(Form::Plain), 64U);
}

TEST_P(CubeTiming, AnImageLoadSlowsWithItsStrideAndRows) {
  const auto per_fractal = [&](Space to, uint8_t stride, uint8_t rows) {
    return moving(to, {.window_stride = stride, .window_rows = rows, .bytes = 10 * 512}, CostClass::ImageLoad) / 10;
  };
  EXPECT_EQ(per_fractal(Space::L0A, 1, 1), 2U);
  EXPECT_EQ(per_fractal(Space::L0A, 1, 3), 5U);
  EXPECT_EQ(per_fractal(Space::L0A, 4, 2), 10U);
  EXPECT_EQ(per_fractal(Space::L0A, 8, 4), 16U);
  EXPECT_EQ(per_fractal(Space::L0A, 3, 1), 16U);
  EXPECT_EQ(per_fractal(Space::L0B, 2, 1), is_910b ? 6U : 4U);
}

TEST_P(CubeTiming, FixIsBoundByElementsOrByBytes) {
  const auto into_l1 = [&](uint8_t bits) {
    return held_by(FIX, results(64, 64, bits), route(Space::L0C, Space::L1)) - profile.cube.move_start;
  };
  EXPECT_EQ(into_l1(8), 64U);
  EXPECT_EQ(into_l1(16), 64U);
  EXPECT_EQ(into_l1(32), 128U);
  EXPECT_EQ(held_by(FIX, results(64, 64, 8), route(Space::L0C, Space::GM, 4096)), 64U);
}

TEST_P(CubeTiming, UnderTheUnitFlagEachPipeTrailsTheOther) {
  Script script(chip);
  script.with(kCubeOnly)
      .work("first", M, product(128, 256, 256), {})
      .sync("raise", M, unit_flag(M, kNoToken, 1))
      .sync("await", FIX, unit_flag(M, 1, kNoToken))
      .work("Fixpipe", FIX, results(128, 256, 16), route(Space::L0C, Space::GM, 1 << 16))
      .sync("lower", FIX, unit_flag(FIX, kNoToken, 2))
      .sync("await", M, unit_flag(FIX, 2, kNoToken))
      .work("second", M, product(128, 256, 16), {})
      .end_block()
      .run();
  const Span first = script.span("first"), copy = script.span("Fixpipe"), second = script.span("second");
  EXPECT_EQ(copy.start, first.start + profile.cube.product_latency + profile.sync.flag_latency);
  EXPECT_EQ(copy.end, first.done + profile.sync.flag_latency);
  EXPECT_EQ(second.start, first.end);
  EXPECT_GE(second.end, copy.end);
}

TEST_P(CubeTiming, AProductStartsJustBehindALongCopyOut) {
  Script script(chip);
  script.with(kCubeOnly)
      .work("Fixpipe", FIX, results(256, 256, 32), route(Space::L0C, Space::GM, 1 << 18))
      .sync("lower", FIX, unit_flag(FIX, kNoToken, 1))
      .sync("await", M, unit_flag(FIX, 1, kNoToken))
      .work("Mmad", M, product(256, 256, 64), {})
      .end_block()
      .run();
  const Span copy = script.span("Fixpipe"), next = script.span("Mmad");
  EXPECT_EQ(next.start, copy.start + profile.sync.flag_latency);
  EXPECT_EQ(next.end, copy.end + profile.sync.flag_latency);
}

TEST_P(CubeTiming, AFullQueueOfMStopsIssue) {
  Script script(chip);
  script.with(kCubeOnly);
  // One runs, and 32 wait.
  for (int i = 0; i < 34; ++i) script.work("Mmad", M, product(128, 256, 64), {});
  script.end_block().run();
  const std::vector<Span> issues = script.spans(SpanKind::Issue);
  EXPECT_EQ(issues.at(32).waited_for, WaitReason::None);
  EXPECT_EQ(issues.at(33).waited_for, WaitReason::QueueFull);
}

TEST_P(CubeTiming, BothKindsOfCoreShareHbmAndKeepTheirBusyTimesApart) {
  constexpr int64_t kBytes = 1 << 20;
  profile.memory.hbm_rate = 8;
  const Chip slow = chip_with_own_profile();
  Script script(slow, 3, 3);
  script.with(kOneToTwo).load(1, bytes(kBytes)).end_block();
  script.block(1).end_block();
  script.block(2).load(2, bytes(kBytes)).end_block();
  const LaunchTiming timing = script.run();
  EXPECT_GE(timing.cycles, 2 * kBytes / 8U);
  EXPECT_NEAR(timing.cube_busy_us[MTE2] / timing.busy_us[MTE2], 2, 0.05);
}

}  // namespace
}  // namespace ascsim::testing
