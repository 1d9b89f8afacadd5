// Transfers and scalar accesses through L2 and HBM.
#include "tests/sim/timing/fixture.h"

namespace ascsim::testing {
namespace {

using enum Pipe;

constexpr int64_t kLine = timing::L2Cache::kLineBytes;
constexpr int64_t kSector = timing::L2Cache::kSectorBytes;
constexpr AccessTraits kPastL2{.bypasses_l2 = true};

Footprint bursts(int64_t count, int64_t length, int64_t stride, int64_t from = 0) {
  Footprint footprint;
  footprint.add(Stripe{from, length, stride, count});
  return footprint;
}

Cycle held(const Span& span) { return span.end - span.start; }
Cycle latency(const Span& span) { return span.done - span.end; }

// Each test turns on the one effect that it is about.
class Memory : public Timing {
 protected:
  Memory() {
    memory.hbm_burst_overhead = memory.loaded_latency = memory.same_line_turn = 0;
    memory.misaligned_cost = 1;
    profile.pipes[MTE2].open_requests = profile.pipes[MTE3].open_requests = 0;
  }

  Span lone_load(const Footprint& footprint, AccessTraits traits = {}) {
    Script script(chip_with_own_profile());
    script.load(1, footprint, traits).end_block().run();
    return script.span("load");
  }

  MemoryProfile& memory = profile.memory;
  const MemoryProfile& real = chip.timing->memory;
};

INSTANTIATE_TEST_SUITE_P(, Memory, ::testing::Values(Arch::A2, Arch::Ascend950),
                         [](const auto& info) { return std::string(chip_of(info.param).name); });

TEST_P(Memory, AScalarReadMissesOncePerLine) {
  const int64_t line = profile.scalar.cache_line_bytes;
  for (const int64_t second : {line - 4, line}) {
    Script script(chip);
    for (const int64_t at : {int64_t{0}, second}) script.scalar({Space::GM, AccessKind::Read, 1, {at, at + 4}});
    script.end_block().run();
    // The second line came into L2 with the first.
    EXPECT_EQ(duration(script.span("GetValue")),
              2 * profile.scalar.cache_hit + memory.hbm_latency + (second == line ? Cycle{memory.l2_latency} : 0));
  }
}

TEST_P(Memory, ATransferHoldsItsPipeForWholeSectors) {
  const PipeProfile& pipe = profile.pipes[MTE2];
  EXPECT_EQ(held(lone_load(bytes(32))), pipe.min_cycles);
  EXPECT_EQ(held(lone_load(bytes(pipe.min_cycles * kSector))), pipe.min_cycles);
  EXPECT_EQ(held(lone_load(bytes(pipe.min_cycles * kSector + 1))), pipe.min_cycles + 1);
  EXPECT_EQ(held(lone_load(bytes(100 * kSector, 32))), 101U);
  EXPECT_EQ(held(lone_load(bursts(200, 32, 1024))), 200U);
  EXPECT_EQ(latency(lone_load(bytes(32))), memory.hbm_latency);
}

TEST_P(Memory, ABurstThatStartsWithinASectorCostsMore) {
  memory.misaligned_cost = 1.5;
  EXPECT_EQ(held(lone_load(bytes(40 * kSector, kSector))), 40U);
  EXPECT_EQ(held(lone_load(bytes(40 * kSector - 32, 32))), 60U);
}

TEST_P(Memory, AMissFetchesItsLineOrItsSectorsAndEachBurstPaysAnOverhead) {
  memory.hbm_rate = 1;
  memory.hbm_burst_overhead = real.hbm_burst_overhead;
  const int64_t fetched = memory.fetches_whole_lines ? kLine : kSector;
  EXPECT_EQ(held(lone_load(bursts(10, 32, 1024))), 10 * (fetched + memory.hbm_burst_overhead));
  EXPECT_EQ(held(lone_load(bursts(10, 32, 1024), kPastL2)), 10 * (kSector + memory.hbm_burst_overhead));
  EXPECT_EQ(held(lone_load(bytes(10 * kLine))), 10 * kLine + memory.hbm_burst_overhead);
}

TEST_P(Memory, OpenRequestsLimitOneCore) {
  constexpr int64_t kOpen = 20;
  profile.pipes[MTE2].open_requests = kOpen;
  EXPECT_EQ(held(lone_load(bytes(kOpen * kLine))), kOpen * kLine / kSector);
  // Each further set of requests waits for the one before.
  EXPECT_EQ(held(lone_load(bytes(2 * kOpen * kLine))), memory.hbm_latency);
  EXPECT_EQ(held(lone_load(bursts(3 * kOpen, 32, 1024))), 2 * memory.hbm_latency);
}

TEST_P(Memory, L2KeepsWhatFitsAndNoMore) {
  memory.l2_bytes = 64 * kLine;
  for (const int64_t lines : {64, 65}) {
    Script script(chip_with_own_profile());
    script.store(1, bursts(lines, kLine, 16 * kLine)).barrier(S).load(1, bytes(kLine)).end_block().run();
    EXPECT_EQ(latency(script.span("load")), lines == 64 ? memory.l2_latency : memory.hbm_latency);
  }
}

TEST_P(Memory, L2SeesTransfersInOrderOfTimeAndNotOfTurns) {
  constexpr int64_t kBand = 64 * kLine;
  for (const int64_t bands_held : {1, 2}) {
    memory.l2_bytes = bands_held * kBand;
    Script script(chip_with_own_profile(), 2, 2);
    for (const BlockId block : {0, 1}) {
      script.block(block).load(1, bytes(kBand, block * kBand)).load(1, bytes(kBand, block * kBand)).end_block();
    }
    script.run();
    EXPECT_EQ(latency(script.spans("load").at(2)), bands_held == 2 ? memory.l2_latency : memory.hbm_latency);
  }
}

TEST_P(Memory, ALoadPastL2FindsWhatIsThereAndLeavesNothing) {
  Script script(chip_with_own_profile());
  script.load(1, bytes(kLine), kPastL2).load(1, bytes(kLine)).load(1, bytes(kLine), kPastL2).end_block().run();
  EXPECT_EQ(latency(script.spans("load").at(1)), memory.hbm_latency);
  EXPECT_EQ(latency(script.spans("load").at(2)), memory.l2_latency);
}

TEST_P(Memory, OnlyWritesThatAreEvictedOrBypassL2UseHbm) {
  constexpr int64_t kSize = 65536;
  memory.l2_bytes = kSize;
  memory.hbm_rate = 1;
  memory.hbm_write_cost = 1.5;
  Script script(chip_with_own_profile());
  script.store(1, bytes(kSize)).store(2, bytes(kSize)).store(3, bytes(kSize), kPastL2).end_block().run();
  EXPECT_EQ(duration(script.spans("store").at(0)), kSize / kSector + memory.write_latency);
  EXPECT_EQ(held(script.spans("store").at(1)), kSize * 3 / 2);
  EXPECT_EQ(held(script.spans("store").at(2)), kSize * 3 / 2);
}

TEST_P(Memory, HbmAnswersLaterAsItGetsBusy) {
  memory.loaded_latency = real.loaded_latency;
  const double link = profile.pipes[MTE2].link_bytes;
  EXPECT_NEAR(latency(lone_load(bytes(kLine))), memory.hbm_latency, 1);
  for (const double load : {0.5, 1.0}) {
    memory.hbm_rate = link / load;
    EXPECT_NEAR(latency(lone_load(bytes(4 << 20))), memory.hbm_latency + load * memory.loaded_latency,
                0.02 * memory.loaded_latency);
  }
}

TEST_P(Memory, CoresTakeTurnsAtOneLine) {
  memory.same_line_turn = real.same_line_turn;
  for (const int64_t apart : {kLine / 4, kLine}) {
    Script script(chip_with_own_profile(), 4, 4);
    for (BlockId block = 0; block < 4; ++block) script.block(block).store(1, bytes(32, block * apart)).end_block();
    script.run();
    ASSERT_EQ(script.spans("store").size(), 4U);
    for (const Span& store : script.spans("store")) {
      EXPECT_EQ(latency(store), memory.write_latency + (apart < kLine ? store.issue.block * memory.same_line_turn : 0));
    }
  }
}

TEST_P(Memory, CoresShareHbmFairlyOnceTheirLinksExceedIt) {
  constexpr int64_t kSize = 4 << 20;
  const double link = profile.pipes[MTE2].link_bytes;
  const auto fitting = static_cast<CoreId>(memory.hbm_rate / link);
  for (const CoreId cores : {fitting, static_cast<CoreId>(fitting + 1), chip.vector_cores}) {
    Script script(chip_with_own_profile(), cores, cores);
    for (BlockId block = 0; block < cores; ++block) {
      script.block(block).load(1, bytes(kSize, block * kSize)).end_block();
    }
    script.run();
    const double expected = cores == fitting ? kSize / link : 1.0 * cores * kSize / memory.hbm_rate;
    ASSERT_EQ(script.spans("load").size(), cores);
    for (const Span& load : script.spans("load")) EXPECT_NEAR(held(load), expected, expected / 200);
  }
}

}  // namespace
}  // namespace ascsim::testing
