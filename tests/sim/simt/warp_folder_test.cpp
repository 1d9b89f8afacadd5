#include "sim/simt/warp_folder.h"

#include <gtest/gtest.h>

#include <vector>

namespace ascsim::testing {
namespace {

// A basic block is named by the kind of its one instruction, so the work done tells how often each block ran.
class Folding : public ::testing::Test {
 protected:
  static constexpr SiteId kSiteUsingResult = 7;
  enum Block : uint8_t { Head, Then, Else, Inner, Latch, Exit };
  using Runs = std::vector<uint32_t>;
  using Counts = std::vector<int>;

  static uintptr_t address_of(Block block) { return 4096 - 64 * uintptr_t{block}; }

  static void run(LaneTrace& lane, std::initializer_list<Block> blocks) {
    for (const Block block : blocks) lane.add_block(address_of(block));
  }

  struct Shape {
    Space space = Space::GM;
    AccessKind kind = AccessKind::Read;
    int64_t bytes = 4;
    uint32_t alignment = 4;
    SiteId site = 1;
  };

  static void access(LaneTrace& lane, const Shape& shape, int64_t offset) {
    lane.add_access(shape.site, {shape.space, shape.kind, 1, {offset, offset + shape.bytes}}, shape.alignment);
  }

  template <class Thread>
  WarpTrace fold(Thread thread) {
    WarpLanes lanes;
    for (size_t lane = 0; lane < lanes.size(); ++lane) thread(lanes[lane], static_cast<int64_t>(lane));
    WarpTrace trace;
    folder_.fold(lanes, trace);
    return trace;
  }

  static Runs runs_in(const WarpTrace& trace) {
    WorkCounts total{};
    for (const WorkCounts& work : trace.work) total.add(work);
    return {total.begin(), total.begin() + Exit + 1};
  }

  // For each instruction that the access becomes, its lines or its turns.
  Counts counts(const Shape& shape, int64_t stride, int64_t first = 0) {
    Counts found;
    const WarpTrace trace = fold([&](LaneTrace& path, int64_t lane) { access(path, shape, first + lane * stride); });
    found.reserve(trace.steps.size());
    for (const WarpStep& step : trace.steps) found.push_back(step.count);
    return found;
  }

 private:
  WarpFolder folder_{[](uintptr_t address) {
                       WorkCounts work{};
                       work[(4096 - address) / 64] = 1;
                       return work;
                     },
                     [](SiteId site) { return site == kSiteUsingResult; }};
};

TEST_F(Folding, AWarpPaysForEachPathThatAnyLaneTakes) {
  const auto with_lanes_below = [&](int64_t split) {
    return runs_in(fold([=](LaneTrace& path, int64_t lane) { run(path, {Head, lane < split ? Then : Else, Exit}); }));
  };
  EXPECT_EQ(with_lanes_below(32), (Runs{1, 1, 0, 0, 0, 1}));
  EXPECT_EQ(with_lanes_below(31), (Runs{1, 1, 1, 0, 0, 1}));
  EXPECT_EQ(with_lanes_below(0), (Runs{1, 0, 1, 0, 0, 1}));
}

TEST_F(Folding, LanesComeTogetherInEachIteration) {
  const WarpTrace trace = fold([](LaneTrace& path, int64_t lane) {
    for (int64_t i = 0; i < 10; ++i) run(path, {Head, (lane + i) % 2 == 0 ? Then : Else, Latch});
    run(path, {Exit});
  });
  EXPECT_EQ(runs_in(trace), (Runs{10, 10, 10, 0, 10, 1}));
}

TEST_F(Folding, AnInnerLoopLastsAsLongAsItsLongestLaneEachTime) {
  const WarpTrace trace = fold([](LaneTrace& path, int64_t lane) {
    for (int64_t outer = 0; outer < 3; ++outer) {
      run(path, {Head});
      for (int64_t i = 0; i < (lane == outer ? 20 : lane % 2); ++i) run(path, {Inner});
      run(path, {Latch});
    }
    run(path, {Exit});
  });
  EXPECT_EQ(runs_in(trace), (Runs{3, 0, 0, 60, 3, 1}));
}

TEST_F(Folding, ALoopTooLongToListIsStillCounted) {
  for (const uint32_t iterations : {32768U, 32769U, 100000U}) {
    const WarpTrace trace = fold([=](LaneTrace& path, int64_t lane) {
      for (uint32_t i = 0; lane == 3 && i < iterations; ++i) run(path, {Inner});
    });
    EXPECT_EQ(runs_in(trace)[Inner], iterations);
  }
}

TEST_F(Folding, LanesOnOneLineShareIt) {
  EXPECT_EQ(counts({}, 0), Counts{1});
  EXPECT_EQ(counts({}, 4), Counts{1});
  EXPECT_EQ(counts({}, 4, 4), Counts{2});
  EXPECT_EQ(counts({}, 124), Counts{31});
  EXPECT_EQ(counts({}, 128), Counts{32});
  EXPECT_EQ(fold([](LaneTrace& path, int64_t lane) { access(path, {}, lane % 3 * 128); }).lines.size(), 3);
}

TEST_F(Folding, ALaneMovesAtMostEightAlignedBytesAtATime) {
  EXPECT_EQ(counts({.bytes = 8, .alignment = 8}, 8), Counts{2});
  EXPECT_EQ(counts({.bytes = 8, .alignment = 1}, 8), (Counts{2, 2}));
  EXPECT_EQ(counts({.bytes = 16, .alignment = 8}, 16), (Counts{4, 4}));
  EXPECT_EQ(counts({.bytes = 12, .alignment = 1}, 12), (Counts{3, 3, 3}));
}

TEST_F(Folding, LanesTakeTurnsAtASubBankOfUb) {
  const Shape column{.space = Space::UB};
  EXPECT_EQ(counts(column, 0), Counts{1});
  EXPECT_EQ(counts(column, 8), Counts{1});
  EXPECT_EQ(counts(column, 16), Counts{2});
  // The vendor's three tiles of floats: 32, 34 and 40 wide.
  EXPECT_EQ(counts(column, 128), Counts{16});
  EXPECT_EQ(counts(column, 136), Counts{1});
  EXPECT_EQ(counts(column, 160), Counts{4});
  EXPECT_EQ(counts({.space = Space::UB, .kind = AccessKind::Atomic}, 0), Counts{32});
}

TEST_F(Folding, AnAtomicCountsItsLanesAndKnowsWhetherItsResultIsUsed) {
  for (const SiteId site : {SiteId{1}, kSiteUsingResult}) {
    const WarpTrace trace = fold([=](LaneTrace& path, int64_t lane) {
      access(path, {.kind = AccessKind::Atomic, .site = site}, lane < 12 ? lane / 3 * 4 : 128 + lane * 4);
    });
    ASSERT_EQ(trace.lines.size(), 2);
    EXPECT_EQ(trace.steps[0].result_used, site == kSiteUsingResult);
    EXPECT_EQ(trace.lines[0].lanes, 12);
    EXPECT_EQ(trace.lines[0].lanes_on_one_address, 3);
    EXPECT_EQ(trace.lines[1].lanes, 20);
    EXPECT_EQ(trace.lines[1].lanes_on_one_address, 1);
  }
}

TEST_F(Folding, ALoadOverlapsTheOneBeforeUnlessItsAddressesMayComeFromIt) {
  const auto even = [](int64_t lane) { return lane * 4; };
  const auto scattered = [](int64_t lane) { return lane * lane * 4; };
  const auto overlaps = [&](auto first, auto second, std::initializer_list<Block> between = {}) {
    const WarpTrace trace = fold([&](LaneTrace& path, int64_t lane) {
      access(path, {}, first(lane));
      run(path, between);
      access(path, {.site = 2}, 8192 + second(lane));
    });
    return trace.steps.back().independent;
  };
  EXPECT_TRUE(overlaps(scattered, even));
  EXPECT_TRUE(overlaps(scattered, scattered));
  EXPECT_FALSE(overlaps(even, scattered));
  EXPECT_FALSE(overlaps(even, even, {Head}));
}

TEST_F(Folding, HalfOfTheIntegerWorkRunsBehindALoadFromGm) {
  static_assert(static_cast<WarpWork>(Then) == WarpWork::Integer);
  const auto integer_work_around = [&](const Shape& shape) {
    const WarpTrace trace = fold([&](LaneTrace& path, int64_t) {
      run(path, {Then, Then, Then});
      access(path, shape, 0);
    });
    EXPECT_EQ(trace.steps.back().independent, trace.work.size() == 2);
    Runs work;
    for (const WorkCounts& counts : trace.work) work.push_back(counts[Then]);
    return work;
  };
  EXPECT_EQ(integer_work_around({}), (Runs{2, 1}));
  EXPECT_EQ(integer_work_around({.space = Space::UB}), Runs{3});
  EXPECT_EQ(integer_work_around({.kind = AccessKind::Write}), Runs{3});
}

}  // namespace
}  // namespace ascsim::testing
