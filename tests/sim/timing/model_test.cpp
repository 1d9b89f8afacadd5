#include <gtest/gtest.h>

#include <csignal>
#include <stdexcept>

#include "tests/sim/timing/fixture.h"

namespace ascsim::testing {
namespace {

using enum Pipe;

TEST(Chip, VendorSpellingsAreKnown) {
  for (const char* name : {"910b", "Ascend910B1", "ASCEND910B4", "Ascend910B2C", "Ascend910B4-1", "ascend910_93",
                           "Ascend910_9391", "dav-2201", "dav-c220", "dav-c220-vec"}) {
    EXPECT_EQ(find_chip(name), &chip_of(Arch::A2)) << name;
  }
  for (const char* name : {"950", "ascend950", "Ascend950PR", "Ascend950PR_957b", "Ascend950DT_95A1", "Ascend910_95",
                           "Ascend910_9599", "dav-3510", "dav-c310"}) {
    EXPECT_EQ(find_chip(name), &chip_of(Arch::Ascend950)) << name;
  }
  for (const char* name : {"", "ascend", "910", "Ascend910A", "Ascend310P3", "9500", "910bx", "dav-2002"}) {
    EXPECT_EQ(find_chip(name), nullptr) << name;
  }
}

INSTANTIATE_TEST_SUITE_P(, Timing, ::testing::Values(Arch::A2, Arch::Ascend950),
                         [](const auto& info) { return std::string(chip_of(info.param).name); });

TEST_P(Timing, ALaunchGrowsWithItsCoresWhichSetUpOnce) {
  const LaunchProfile& launch = profile.launch;
  for (const CoreId cores : {CoreId{1}, CoreId{8}}) {
    const BlockId blocks = 2U * cores;
    Script script(chip, blocks, cores, /*sets_up=*/true);
    for (BlockId block = 0; block < blocks; ++block) script.block(block).end_block().next_round();
    const LaunchTiming timing = script.run();
    EXPECT_EQ(script.spans("set-up").size(), cores);
    EXPECT_EQ(timing.cycles, dispatched(cores - 1) + Cycle{launch.per_core} * cores + launch.set_up +
                                 launch.turnaround + launch.finish);
    EXPECT_NEAR(timing.busy_us[S], launch.set_up / profile.clock_hz * 1e6, 1e-9);
  }
}

TEST_P(Timing, AQueuesFlagCostsItsBookkeeping) {
  Script script(chip);
  script.sync("plain", V, {.signals = 1}).sync("EnQue", V, {.signals = 2, .by_queue = true}).end_block().run();
  EXPECT_EQ(duration(script.spans(SpanKind::Issue).at(0)), profile.scalar.issue);
  EXPECT_EQ(duration(script.spans(SpanKind::Issue).at(1)), profile.scalar.issue + profile.scalar.queue_call);
}

TEST_P(Timing, AnAddTakesWhatSiliconDoes) {
  Script script(chip);
  script.vector("Add", alu(128), 2).end_block().run();
  EXPECT_NEAR(duration(script.span("Add")), GetParam() == Arch::Ascend950 ? 29 + 2.07 * 128 : 22 + 128, 0.5);
}

TEST_P(Timing, VectorCostFollowsClassAndWidth) {
  Script script(chip);
  script.vector("narrow", {CostClass::VectorTranscendental, 2, 10})
      .vector("wide", {CostClass::VectorTranscendental, 4, 10});
  script.end_block().run();
  const VectorCost& cost = profile.vector.transcendental;
  EXPECT_EQ(duration(script.span("narrow")), 10 * cost.per_repeat_16 + cost.latency);
  EXPECT_EQ(duration(script.span("wide")), 10 * cost.per_repeat_32 + cost.latency);
}

TEST_P(Timing, OnlyAnUnorderedPipeOverlapsItsInstructions) {
  Script script(chip);
  script.vector("first", alu(64)).vector("second", alu(64)).barrier(V).vector("third", alu(1)).end_block().run();
  const Cycle overlap = chip.vector_core().ordered_pipes[V] ? 0 : Cycle{profile.vector.alu.latency};
  EXPECT_EQ(script.span("second").start, script.span("first").done - overlap);
  EXPECT_EQ(script.span("third").start, script.span("second").done + profile.sync.step);
}

TEST_P(Timing, AFullQueueStallsTheScalarUnit) {
  const uint32_t depth = profile.pipes[V].queue_depth;
  for (const uint32_t queued : {depth, depth + 1}) {
    Script script(chip);
    script.vector("long", alu(5000));
    for (uint32_t i = 0; i < queued; ++i) script.vector("short", alu(1));
    script.end_block().run();
    const Span last_issue = script.spans(SpanKind::Issue).back();
    EXPECT_EQ(last_issue.waited_for, queued == depth ? WaitReason::None : WaitReason::QueueFull);
    EXPECT_EQ(last_issue.start,
              queued == depth ? dispatched(0) + queued * profile.scalar.issue : script.spans("short").front().start);
  }
}

TEST_P(Timing, AWaitPassesOneFlagLatencyAfterEarlierWork) {
  profile.scalar.instruction = 1;
  const Chip own = chip_with_own_profile();
  const auto wait_after = [&](uint32_t delay) {
    Script script(own);
    script.vector("Add", alu(64)).set(V, S, 1).code(delay).wait(V, S, 1).end_block().run();
    EXPECT_EQ(script.span("WaitFlag").awaited.value().raised_at, script.span("Add").done + profile.sync.flag_latency);
    return script.span("WaitFlag");
  };
  const Span at_once = wait_after(0);
  EXPECT_EQ(at_once.start, at_once.awaited.value().raised_at);
  const auto slack = static_cast<uint32_t>(at_once.start - at_once.reached);
  EXPECT_EQ(wait_after(slack - 1).waited_for, WaitReason::Token);
  EXPECT_EQ(wait_after(slack).waited_for, WaitReason::None);
  EXPECT_EQ(wait_after(slack + 1).start, at_once.start + 1);
}

TEST_P(Timing, AReusedTokenIdKeepsItsUsesApart) {
  Script script(chip);
  for (int i = 0; i < 3; ++i) script.load(1, bytes(65536, i * 65536)).set(MTE2, V, 1).wait(MTE2, V, 1);
  script.end_block().run();
  for (int i = 0; i < 3; ++i) {
    EXPECT_EQ(script.spans("WaitFlag").at(i).start, script.spans("load").at(i).done + profile.sync.flag_latency);
  }
}

TEST_P(Timing, ANonBlockingUnlockDelaysItsTokenButNotItsPipe) {
  Script script(chip);
  script.load(1, bytes(65536)).set(MTE2, V, 1);
  script.sync("unlock", V, {.kind = SyncKind::Mutex, .waits = {1}, .waits_hold_pipe = false, .signals = 2});
  script.vector("Add", alu(1)).wait(V, MTE3, 2).end_block().run();
  EXPECT_LT(script.span("Add").done, script.span("load").end);
  EXPECT_EQ(script.span("WaitFlag").start, script.span("load").done + profile.sync.flag_latency);
}

TEST_P(Timing, OnlyABarrierOfAllPipesHoldsTheScalarUnit) {
  for (const Pipe pipe : {MTE2, S}) {
    Script script(chip);
    script.load(1, bytes(4096)).barrier(pipe).scalar().end_block().run();
    EXPECT_EQ(script.span("GetValue").start,
              pipe == S ? script.span("load").done + profile.sync.step : dispatched(0) + 2 * profile.scalar.issue);
  }
}

TEST_P(Timing, ScalarWorkIsTimedAsOneSpan) {
  Script script(chip);
  script.code(2).scalar().code(4).scalar().scalar().end_block().run();
  const Span batch = script.span("GetValue");
  EXPECT_EQ(duration(batch), 6 * profile.scalar.instruction + 3 * profile.scalar.ub_access);
  EXPECT_EQ(batch.last_sequence, 3U);
}

TEST_P(Timing, BlocksFollowOneAnotherOnACore) {
  Script script(chip, 3, 2);
  for (BlockId block = 0; block < 3; ++block) script.block(block).vector("Add", alu(5000)).end_block().next_round();
  const LaunchTiming timing = script.run();
  std::vector<Span> adds = script.spans("Add");
  std::sort(adds.begin(), adds.end(), [](const Span& a, const Span& b) { return a.issue.block < b.issue.block; });
  EXPECT_EQ(adds.at(1).start, dispatched(1) + profile.scalar.issue);
  EXPECT_EQ(adds.at(2).start, adds.at(0).done + profile.launch.turnaround + profile.scalar.issue);
  EXPECT_EQ(timing.cycles, adds.at(2).done + profile.launch.finish);
  EXPECT_NEAR(timing.busy_us[V], 1.5 * duration(adds.at(0)) / profile.clock_hz * 1e6, 1e-9);
}

TEST_P(Timing, HeldStepsTakeNoRoomInTheQueue) {
  const uint32_t count = 2 * profile.pipes[V].queue_depth;
  Script script(chip);
  script.held([&] {
    script.wait(MTE2, V, 1);
    for (uint32_t i = 0; i < count; ++i) script.vector("Add", alu(1));
  });
  script.next_round().load(1, bytes(4096)).set(MTE2, V, 1).release().end_block().run();
  EXPECT_EQ(script.span("WaitFlag").reached, dispatched(0) + profile.scalar.issue);
  EXPECT_EQ(script.span("WaitFlag").start, script.span("load").done + profile.sync.flag_latency);
  EXPECT_EQ(script.spans("Add").size(), count);
}

TEST_P(Timing, ACoreThatIsFreedARoundLaterIsNotLate) {
  Script script(chip, 2, 2);
  script.block(0).sync("arrive", S, {.kind = SyncKind::CrossCore, .signals = 1});
  script.held([&] { script.sync("wait", S, {.kind = SyncKind::CrossCore, .waits = {1}}); });
  script.block(1).code(1000).scalar().next_round();
  script.sync("last", S, {.kind = SyncKind::CrossCore, .signals = 1, .first_signal = false});
  script.code(100000).scalar().next_round().end_block().block(0).release().end_block().run();
  EXPECT_EQ(script.span("wait").start, script.span("last").start + profile.sync.cross_core_latency);
  EXPECT_EQ(script.span("wait").awaited.value().core, 1);
}

TEST_P(Timing, ASlowerCoresBacklogIsBoundedAndCostsTheFasterOneNothing) {
  constexpr size_t kRounds = 40;
  constexpr size_t kStepsPerRound = 1000;
  Script script(chip, 2, 2);
  size_t longest_backlog = 0;
  for (size_t round = 0; round < kRounds; ++round) {
    script.then([&, round] {
      longest_backlog = std::max(longest_backlog, round * kStepsPerRound - script.spans("slow").size());
    });
    for (size_t step = 0; step < kStepsPerRound; ++step) script.block(1).vector("slow", alu(100));
    script.block(0).code(100).scalar().next_round();
  }
  script.block(0).end_block().block(1).end_block().run();
  EXPECT_LT(longest_backlog, kRounds * kStepsPerRound / 2);
  const std::vector<Span> fast = script.spans("GetValue");
  EXPECT_EQ(fast.back().done - fast.front().start,
            kRounds * (100 * profile.scalar.instruction + profile.scalar.ub_access));
}

TEST_P(Timing, AStuckWaitLastsUntilTheEnd) {
  Script script(chip);
  script.held([&] { script.wait(MTE2, V, 1).vector("Add", alu(1)); }).store(1, bytes(4096));
  const LaunchTiming timing = script.run();
  EXPECT_EQ(timing.cycles, script.span("store").done + profile.launch.finish);
  EXPECT_TRUE(script.span("WaitFlag").stuck);
  EXPECT_EQ(script.span("WaitFlag").start, timing.cycles);
  EXPECT_TRUE(script.spans("Add").empty());
}

TEST_P(Timing, ABlockThatEndsWithHeldStepsFreesItsCore) {
  Script script(chip, 2, 1);
  script.held([&] { script.wait(MTE2, V, 1); }).next_round().end_block(false);
  script.block(1).vector("Add", alu(1)).end_block().run();
  EXPECT_TRUE(script.span("WaitFlag").stuck);
  EXPECT_FALSE(script.span("Add").stuck);
}

TEST_P(Timing, StepsAreWorkedOffBeforeTheNextRound) {
  Script script(chip, 2, 2);
  script.held([&] { script.wait(MTE2, V, 1); }).block(1);
  for (size_t round = 0; round < 200; ++round) {
    script.then([&, round] { EXPECT_LE(round, script.spans("load").size() + profile.pipes[MTE2].queue_depth + 2); });
    script.load(1, bytes(8192)).next_round();
  }
  script.end_block().run();
  EXPECT_EQ(script.spans("load").size(), 200U);
}

TEST_P(Timing, NoLaunchLeavesATraceInTheNext) {
  Script script(chip, 4, 4);
  for (BlockId block = 0; block < 4; ++block) {
    script.block(block).load(1, bytes(32768)).set(MTE2, MTE3, 1).wait(MTE2, MTE3, 1).store(2, bytes(32768));
    script.scalar({Space::GM, AccessKind::Read, 3, {0, 4}}).end_block();
  }
  const uint64_t cycles = script.run().cycles;

  Script stuck(chip_of(GetParam() == Arch::Ascend950 ? Arch::A2 : Arch::Ascend950));
  stuck.held([&] { stuck.wait(V, S, 1); }).run();
  EXPECT_EQ(script.run().cycles, cycles);

  Script failing(chip);
  failing.load(1, bytes(1 << 20)).next_round().then([] { throw std::range_error("from a round"); });
  EXPECT_THROW(failing.run(), std::range_error);
  EXPECT_EQ(script.run().cycles, cycles);
}

TEST_P(Timing, SystemCStaysOutOfSight) {
  ::testing::internal::CaptureStdout();
  ::testing::internal::CaptureStderr();
  Script(chip).end_block().run();
  EXPECT_EQ(::testing::internal::GetCapturedStderr(), "");
  EXPECT_EQ(::testing::internal::GetCapturedStdout(), "");
  struct sigaction action {};
  sigaction(SIGINT, nullptr, &action);
  EXPECT_TRUE(action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN);
}

TEST_P(Timing, TooManyCoresAreRefused) { EXPECT_THROW(Script(chip, 1000, 1000).run(), std::invalid_argument); }

}  // namespace
}  // namespace ascsim::testing
