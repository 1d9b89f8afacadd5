// Each script has one chain of steps that is far longer than any other. Site n is line n.
#include "traces/critical_path.h"

#include <gtest/gtest.h>

#include "tests/sim/timing/script.h"

namespace ascsim::testing {
namespace {

using enum Pipe;

class LineForEachSite final : public SourceMap {
 public:
  const std::vector<SourceFrame>& frames(SiteId site) override {
    frames_.assign(site == kNoSite ? 0 : 1, {"f", "k.cpp", static_cast<int>(site)});
    return frames_;
  }
  std::string line_text(const std::string& /*file*/, int /*line*/) override { return ""; }

 private:
  std::vector<SourceFrame> frames_;
};

int line_at(const tool::PathPlace& place) { return place.stack.empty() ? 0 : place.stack[0].line; }

class CriticalPathTest : public ::testing::TestWithParam<Arch> {
 protected:
  void follow(Script& script) {
    script.add_observer(observer);
    const LaunchTiming timing = script.run();
    LineForEachSite sources;
    path = observer.reports(sources).at(0);
    Cycle sum = 0;
    for (const tool::PathStep& step : path.steps) sum += step.cycles;
    EXPECT_EQ(sum, timing.cycles);
    EXPECT_EQ(path.cycles, timing.cycles);
  }

  Cycle on_path(int line, Pipe pipe) const {
    Cycle cycles = 0;
    for (const tool::PathStep& step : path.steps) {
      if (line_at(step.place) == line && step.place.pipe == pipe) cycles += step.cycles;
    }
    return cycles;
  }

  tool::IdlePipe idle(Pipe pipe, int line) const {
    for (const tool::IdlePipe& entry : path.idle) {
      if (entry.pipe == pipe && line_at(entry.wait) == line) return entry;
    }
    return {};
  }

  static Cycle length_of(const Span& span) { return span.done - span.start; }
  static int awaited_line(const tool::IdlePipe& entry) { return entry.waits_for ? line_at(*entry.waits_for) : -1; }

  const Chip& chip = chip_of(GetParam());
  tool::CriticalPath observer;
  tool::PathReport path;
};

INSTANTIATE_TEST_SUITE_P(, CriticalPathTest, ::testing::Values(Arch::A2, Arch::Ascend950),
                         [](const auto& test) { return std::string(chip_of(test.param).name); });

TEST_P(CriticalPathTest, GoesThroughFlagsAndLeavesOutWorkThatIsHidden) {
  Script script(chip);
  script.at(1).load(1, bytes(1 << 17)).at(2).set(MTE2, V, 1);
  script.at(3).vector("Hidden", alu(4));
  script.at(4).wait(MTE2, V, 1).at(5).vector("Add", alu(200)).end_block();
  follow(script);
  const Span load = script.spans(SpanKind::Work).at(0).pipe == MTE2 ? script.spans(SpanKind::Work).at(0)
                                                                    : script.spans(SpanKind::Work).at(1);
  EXPECT_EQ(on_path(1, MTE2), length_of(load));
  EXPECT_EQ(on_path(2, MTE2), chip.timing->sync.flag_latency);
  EXPECT_EQ(on_path(3, V), 0);
  EXPECT_EQ(on_path(5, V), length_of(script.span("Add")));
  EXPECT_EQ(idle(V, 4).cycles, load.done + chip.timing->sync.flag_latency - script.span("Hidden").done);
  EXPECT_EQ(awaited_line(idle(V, 4)), 1);
}

TEST_P(CriticalPathTest, AFullBarrierKeepsThePipesBehindItIdle) {
  Script script(chip);
  script.at(1)
      .vector("Long", alu(5000))
      .at(2)
      .load(1, bytes(32))
      .at(3)
      .barrier(S)
      .at(4)
      .store(2, bytes(32))
      .end_block();
  follow(script);
  EXPECT_EQ(on_path(1, V), length_of(script.span("Long")));
  EXPECT_EQ(on_path(2, MTE2), 0);
  EXPECT_GT(on_path(4, MTE3), 0);
  const Span barrier = script.spans(SpanKind::Sync).at(0);
  for (const Pipe pipe : {S, MTE3}) {
    EXPECT_EQ(idle(pipe, 3).cycles, script.span("Long").done - barrier.reached);
    EXPECT_EQ(awaited_line(idle(pipe, 3)), 1);
  }
  EXPECT_EQ(idle(MTE2, 3).cycles, 0) << "it has nothing more to do";
}

TEST_P(CriticalPathTest, AFullQueuePutsTheStepThatMakesRoomOnThePath) {
  Script script(chip);
  script.at(1).vector("Long", alu(50000));
  for (uint32_t i = 0; i <= chip.timing->pipes[V].queue_depth; ++i) script.at(2).vector("Short", alu(1));
  script.at(3).code(1000000).scalar().end_block();
  follow(script);
  EXPECT_EQ(on_path(1, V), script.span("Long").end - script.span("Long").start);
  EXPECT_EQ(on_path(2, V), 0);
  EXPECT_EQ(line_at(path.steps.at(0).place), 3);
  EXPECT_EQ(idle(S, 2).reason, WaitReason::QueueFull);
  EXPECT_EQ(awaited_line(idle(S, 2)), 1);
}

TEST_P(CriticalPathTest, CrossesToTheCoreThatSignals) {
  Script script(chip, 2, 2);
  script.block(1)
      .at(1)
      .vector("Sender", alu(5000))
      .at(2)
      .sync("set", V, {.kind = SyncKind::CrossCore, .signals = 1})
      .end_block();
  script.block(0).at(3).vector("Hidden", alu(10)).at(4).sync("wait", V, {.kind = SyncKind::CrossCore, .waits = {1}});
  script.at(5).vector("Receiver", alu(300)).end_block();
  follow(script);
  EXPECT_EQ(on_path(1, V), length_of(script.span("Sender")));
  EXPECT_EQ(on_path(2, V), chip.timing->sync.cross_core_latency);
  EXPECT_EQ(on_path(3, V), 0);
  EXPECT_EQ(on_path(5, V), length_of(script.span("Receiver")));
  EXPECT_EQ(awaited_line(idle(V, 4)), 1);
}

TEST_P(CriticalPathTest, ALongRunSumsEveryTurnOfItsLoopAndKeepsLittle) {
  constexpr int kTurns = 3000;
  Script script(chip);
  size_t most_kept = 0;
  for (int turn = 0; turn < kTurns; ++turn) {
    script.at(1).vector("Add", alu(100)).at(2).set(V, S, 1).wait(V, S, 1).next_round();
    script.then([&] { most_kept = std::max(most_kept, observer.live_moments()); });
  }
  follow(script.end_block());
  EXPECT_EQ(on_path(1, V), kTurns * length_of(script.spans("Add").at(0)));
  EXPECT_EQ(idle(S, 2).count, kTurns);
  EXPECT_LT(most_kept, 50);
}

}  // namespace
}  // namespace ascsim::testing
