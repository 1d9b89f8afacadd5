#include "sim/timing/warp_schedule.h"

#include <gtest/gtest.h>

#include <vector>

#include "sim/chip/timing_profile.h"

namespace ascsim::testing {
namespace {

// Round figures that differ from each other, so that a wrong constant shows in the sum.
constexpr ThreadProfile kRoundThreads{
    .call = 1000,
    .first_call = 7000,
    .barrier = 50,
    .schedulers = 4,
    .most_cache_bytes = 8 * kWarpLineBytes,
    .cache_ways = 2,
    .work = {{{1, 4}, {2, 4}, {8, 16}, {30, 60}, {0, 0}, {0, 0}}},
    .port = {.gm_access = 4, .gm_line = 1, .ub_access = 5, .ub_turn = 2, .read = 3, .write = 6, .wide_write = 7},
    .latency = {.ub = 20, .cache = 40, .l2 = 400, .hbm = 600, .store = 300, .exchange = 30},
    .atomic = {.ub_posted = 3,
               .ub = 5,
               .posted = 70,
               .posted_by_one_core = 130,
               .alone = 200,
               .crowded = 500,
               .crowd = 4,
               .round_trip = 700},
};

class Warps : public ::testing::Test {
 protected:
  using Kind = WarpStep::Kind;
  using Steps = std::vector<WarpStep>;

  Warps() {
    l2.reset(kTiming950.memory);
    schedule.begin_launch(2);
    for (const CoreId core : {0, 1}) first_call = price({}, 0, core).cycles;
  }

  WarpStep compute(WarpWork work, uint32_t count) {
    trace.work.emplace_back().of(work) = count;
    return {.first = static_cast<uint32_t>(trace.work.size() - 1)};
  }

  WarpStep gm(WarpStep step, uint32_t first_line, uint8_t lines = 1, uint8_t lanes = 1, uint8_t on_one_address = 1) {
    step.first = static_cast<uint32_t>(trace.lines.size());
    step.count = lines;
    for (uint32_t line = 0; line < lines; ++line) trace.lines.push_back({1, first_line + line, lanes, on_one_address});
    return step;
  }

  WarpStep load(uint32_t first_line, uint8_t lines = 1) { return gm({.kind = Kind::Load}, first_line, lines); }

  // Every warp takes the same steps.
  timing::Price price(const Steps& steps, size_t warps = 1, CoreId core = 0) {
    trace.steps = steps;
    trace.warps.assign(warps, {0, static_cast<uint32_t>(steps.size())});
    schedule.run(core, trace);
    return schedule.take_price(core);
  }

  // Without the fixed cost of the call.
  double cycles(const Steps& steps, size_t warps = 1) {
    return static_cast<double>(price(steps, warps).cycles - kRoundThreads.call);
  }

  void bring_into_l2() { price({load(0, 200)}); }

  static constexpr const ThreadPortProfile& kPort = kRoundThreads.port;
  static constexpr const ThreadLatencyProfile& kLatency = kRoundThreads.latency;
  static constexpr const ThreadAtomicProfile& kAtomic = kRoundThreads.atomic;
  static constexpr double kMiss = kPort.gm_access + kPort.read;

  timing::L2Cache l2;
  timing::WarpSchedule schedule{kRoundThreads, l2};
  WarpTrace trace{{}, {}, {}, {}, kRoundThreads.most_cache_bytes};
  uint64_t first_call = 0;
};

TEST_F(Warps, OnlyACoresFirstCallPaysForStartingUp) {
  EXPECT_EQ(first_call, kRoundThreads.call + kRoundThreads.first_call);
  EXPECT_EQ(price({}).cycles, kRoundThreads.call);
}

TEST_F(Warps, ArithmeticTakesItsDelayUntilTheWarpsFillASchedulersTime) {
  const Steps divisions{compute(WarpWork::Divide, 10)};
  EXPECT_EQ(cycles(divisions, 1), 10 * 60);
  EXPECT_EQ(cycles(divisions, 8), 10 * 60);
  EXPECT_EQ(cycles(divisions, 9), 3 * 10 * 30);
  EXPECT_EQ(cycles({compute(WarpWork::Simple, 10)}, 64), 16 * 10);
}

TEST_F(Warps, ALoadWaitsForTheLevelThatHasItsLine) {
  const timing::Price cold = price({load(0)});
  EXPECT_EQ(cold.cycles, kRoundThreads.call + kMiss + kLatency.hbm);
  EXPECT_GE(cold.hbm_bytes, kWarpLineBytes);
  const timing::Price warm = price({load(0), load(0)});
  EXPECT_EQ(warm.cycles, kRoundThreads.call + kMiss + kLatency.l2 + kPort.gm_access + kLatency.cache);
  EXPECT_EQ(warm.l2_bytes, kWarpLineBytes);
  EXPECT_EQ(warm.hbm_bytes, 0);
}

TEST_F(Warps, IndependentLoadsShareOneWait) {
  bring_into_l2();
  EXPECT_EQ(cycles({load(0), load(1)}), 2 * (kMiss + kLatency.l2));
  EXPECT_EQ(cycles({load(0), gm({.kind = Kind::Load, .independent = true}, 1)}), 2 * kMiss + kLatency.l2);
}

TEST_F(Warps, HideEachOthersWaitsUntilThePortIsFull) {
  bring_into_l2();
  const WarpStep scattered = gm({.kind = Kind::Load, .bypasses_cache = true}, 0, 32);
  const double at_port = 32 * (kPort.gm_line + kPort.read);
  // Three others take 384 cycles of a wait of 400, and four take longer than it.
  EXPECT_EQ(cycles({scattered, scattered}, 4), 5 * at_port + 2 * kLatency.l2);
  EXPECT_EQ(cycles({scattered, scattered}, 5), 10 * at_port + kLatency.l2);
}

TEST_F(Warps, TheDataCacheHasWhatUbLeavesUpToItsLimit) {
  const auto misses_of_rereading = [&](uint8_t lines) {
    return price({load(0, lines), load(0, lines)}).l2_bytes / kWarpLineBytes - lines;
  };
  trace.free_ub_bytes = 100 * kWarpLineBytes;
  EXPECT_EQ(misses_of_rereading(8), 0);
  EXPECT_EQ(misses_of_rereading(9), 3);  // one set of two ways has three lines
  trace.free_ub_bytes = 4 * kWarpLineBytes;
  EXPECT_EQ(misses_of_rereading(4), 0);
  EXPECT_EQ(misses_of_rereading(5), 3);
}

TEST_F(Warps, AStreamThatBypassesTheCacheLeavesATableThere) {
  for (const Kind kind : {Kind::Load, Kind::Store}) {
    for (const bool bypasses : {false, true}) {
      const Steps steps{load(0, 8), gm({.kind = kind, .bypasses_cache = bypasses}, 8, 8), load(0, 8)};
      EXPECT_EQ(price(steps).l2_bytes, (bypasses ? 16 : 24) * kWarpLineBytes);
    }
  }
}

TEST_F(Warps, AStoreIsWaitedForOnlyAtAFenceOrTheEnd) {
  const WarpStep store = gm({.kind = Kind::Store}, 0, 3);
  const WarpStep after = compute(WarpWork::Simple, 10);
  EXPECT_EQ(cycles({store, after}), kPort.gm_access + 3 * kPort.write + kLatency.store);
  EXPECT_EQ(cycles({store, {.kind = Kind::Fence}, after}), kPort.gm_access + 3 * kPort.write + kLatency.store + 10 * 4);
  EXPECT_EQ(cycles({gm({.kind = Kind::Store, .lane_bytes = 8}, 0, 3)}),
            kPort.gm_access + 3 * kPort.wide_write + kLatency.store);
  trace.ends_call = false;
  EXPECT_EQ(cycles({store}), kPort.gm_access);
  trace.starts_call = false;
  EXPECT_EQ(price({after}).cycles, kRoundThreads.barrier + 10 * 4);
}

TEST_F(Warps, ReadsDoNotQueueBehindWrites) {
  bring_into_l2();
  trace.ends_call = false;
  const WarpStep store = gm({.kind = Kind::Store}, 0, 32);
  EXPECT_EQ(cycles({store, load(100)}), 32 * kPort.gm_line + kMiss + kLatency.l2);
  EXPECT_EQ(cycles({store, store}), 32 * kPort.gm_line + 32 * kPort.write);
}

TEST_F(Warps, UbCostsATurnForEachConflictBeyondTheLeastOfAnAccess) {
  const auto with_turns = [&](Kind kind, uint8_t turns, bool result_used = false) {
    return cycles({{.kind = kind, .space = Space::UB, .result_used = result_used, .count = turns}}) - kLatency.ub;
  };
  EXPECT_EQ(with_turns(Kind::Load, 1), kPort.ub_access);
  EXPECT_EQ(with_turns(Kind::Load, 2), kPort.ub_access);
  EXPECT_EQ(with_turns(Kind::Store, 3), 3 * kPort.ub_turn);
  EXPECT_EQ(with_turns(Kind::Atomic, 32), 32 * kAtomic.ub_posted);
  EXPECT_EQ(with_turns(Kind::Atomic, 32, true), 32 * kAtomic.ub);
}

TEST_F(Warps, AnExchangeHoldsUpItsWarp) {
  EXPECT_EQ(cycles({{.kind = Kind::Exchange}, {.kind = Kind::Exchange}}), 2 * (kPort.ub_access + kLatency.exchange));
}

TEST_F(Warps, OnlyNarrowAtomicsWhoseResultIsUnusedGoTogether) {
  bring_into_l2();
  const auto of_32_lanes = [&](WarpStep step, uint8_t on_one_address) {
    step.kind = Kind::Atomic;
    return cycles({gm(step, 0, 1, 32, on_one_address)}) - kPort.gm_access -
           (step.lane_bytes == 8 ? kPort.wide_write : kPort.write);
  };
  EXPECT_EQ(of_32_lanes({}, 1), kLatency.store);
  EXPECT_EQ(of_32_lanes({}, 32), 32 * kAtomic.posted_by_one_core);
  EXPECT_EQ(of_32_lanes({.result_used = true}, 1), kLatency.l2 + 31 * kAtomic.round_trip);
  EXPECT_EQ(of_32_lanes({.lane_bytes = 8}, 1), kLatency.l2 + 31 * kAtomic.round_trip);
}

TEST_F(Warps, CoresQueueForAtomicsOnTheSameLineOnly) {
  const auto served_by = [&](CoreId core, uint32_t line, bool result_used) {
    return price({gm({.kind = Kind::Atomic, .result_used = result_used}, line, 1, 32, 32)}, 1, core).since_launch;
  };
  EXPECT_EQ(served_by(0, 0, true), 32 * kAtomic.alone);
  EXPECT_EQ(served_by(1, 1, true), 32 * kAtomic.alone);
  EXPECT_EQ(served_by(1, 0, true), 64 * kAtomic.alone);
  EXPECT_EQ(served_by(0, 2, false), 32 * kAtomic.posted);
  EXPECT_EQ(served_by(1, 2, false), 64 * kAtomic.posted);
}

TEST_F(Warps, EachAtomicIsSlowerTheMoreLinesAreContended) {
  const std::vector<double> each{kAtomic.alone, 300, 400, kAtomic.crowded, kAtomic.crowded};
  for (uint32_t line = 0; line < each.size(); ++line) {
    EXPECT_EQ(price({gm({.kind = Kind::Atomic, .result_used = true}, line, 1, 32)}, 2).since_launch, 64 * each[line]);
  }
}

}  // namespace
}  // namespace ascsim::testing
