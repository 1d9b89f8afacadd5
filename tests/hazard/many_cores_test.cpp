#include "tests/hazard/expectations.h"

namespace ascsim::testing {
namespace {

constexpr AccessTraits kBypass{.bypasses_cache = true};
constexpr Bytes kFlag = gm(4096, 4100);

TEST(CoreRace, TheLowerBlockIsFirstWhicheverRanFirst) {
  Script s({.blocks = 2});
  s.in(1).work(MTE2, {reads(gm())});
  s.in(0).work(MTE3, {writes(gm())});
  EXPECT_VERDICTS(s, "error core-race RAW SyncAll");
  EXPECT_EQ(s.finding().message, "pipe MTE2 of block 1 may read GM before pipe MTE3 of block 0 has written it");
}

TEST(CoreRace, BlocksOnOneCoreShareGmButNotUb) {
  Script s({.blocks = 2, .cores = 1});
  s.work(MTE3, {reads(ub()), writes(gm())});
  s.sync(SyncKind::BarrierAll);
  s.end_block();
  s.in(1).work(V, {writes(ub())});
  EXPECT_CLEAN(s);
  s.work(MTE2, {reads(gm())});
  EXPECT_VERDICTS(s, "error core-race RAW");
}

TEST(CoreRace, SyncAllAndTheEndOfALaunchOrderBlocks) {
  Script s({.blocks = 3});
  s.in(2).work(MTE3, {writes(gm())});
  s.sync_all();
  s.in(1).work(MTE2, {reads(gm())});
  s.begin_launch();
  s.in(0).work(MTE3, {writes(gm())});
  EXPECT_CLEAN(s);
}

TEST(CoreRace, AFlagMustBeSetAndAwaitedOnTheRightPipes) {
  for (const Pipe setter : {MTE3, V}) {
    for (const Pipe waiter : {S, MTE2, V}) {
      Script s({.blocks = 2});
      s.work(MTE3, {writes(gm())});
      const SiteId set = s.cross_core_set(setter, true);
      s.in(1).cross_core_set(MTE3, false);
      const SiteId wait = s.cross_core_wait(waiter);
      s.work(MTE2, {reads(gm())});
      ASSERT_EQ(s.verdicts().empty(), setter == MTE3 && waiter != V);
      if (s.verdicts().empty()) continue;
      EXPECT_EQ(s.note_at(set).empty(), setter == MTE3);
      EXPECT_EQ(s.note_at(wait).empty(), waiter != V);
    }
  }
}

TEST(Atomics, RaceOnlyWithPlainAccesses) {
  Script s({.blocks = 2});
  s.in(0).work(MTE3, {updates(gm(), {.float_add = true})});
  s.in(1).work(MTE3, {updates(gm(), {.float_add = true})});
  EXPECT_CLEAN(s);
  s.unchanged().work(MTE3, {writes(gm())});
  EXPECT_VERDICTS(s, "error same-pipe-race WAW PipeBarrier<PIPE_MTE3>", "error core-race WAW SyncAll");
}

TEST(Atomics, StrictListsUnorderedFloatAdds) {
  Script s({.options = {.strict = true}});
  for (int i = 0; i < 2; ++i) s.work(MTE3, {updates(gm(0, 32)), updates(gm(32, 64), {.float_add = true})});
  EXPECT_VERDICTS(s, "note same-pipe-race WAW PipeBarrier<PIPE_MTE3>");
  EXPECT_EQ(s.finding().conflict, (ByteRange{32, 64}));
}

void produce(Script& s, bool with_barrier) {
  s.in(0).work(MTE3, {writes(gm(0, 1024))});
  if (with_barrier) s.sync(SyncKind::Barrier, MTE3);
  s.work(MTE3, {writes(kFlag)});
}

TEST(Polling, IsAWarningAndOrdersWhatPrecededTheWrite) {
  const std::vector<std::function<void(Script&)>> polls{
      [](Script& s) { s.scalar(reads(kFlag, kBypass)); },
      [](Script& s) { s.scalar(reads(kFlag, {.is_volatile = true})); },
      [](Script& s) { s.unchanged().scalar(updates(kFlag)); },
      [](Script& s) {
        s.flush(kFlag);
        s.scalar(reads(kFlag));
      },
  };
  for (const auto& poll : polls) {
    Script s({.blocks = 2});
    produce(s, true);
    poll(s.in(1));
    s.work(MTE2, {reads(gm(0, 1024))});
    ASSERT_EQ(s.verdicts().size(), 1U);
    EXPECT_EQ(s.finding().severity, Severity::Warning);
    EXPECT_EQ(s.finding().conflict, kFlag.range);
  }
}

TEST(Polling, ByRepeatedCopiesMayClearTheFlag) {
  Script s({.blocks = 2});
  for (int i = 0; i < 2; ++i) s.in(1).at(1).work(MTE2, {reads(kFlag)});
  produce(s, true);
  s.in(1).at(1).work(MTE2, {reads(kFlag)});
  s.flag(MTE2, S);
  s.work(MTE2, {reads(gm(0, 1024))});
  s.work(MTE3, {writes(kFlag)});
  EXPECT_VERDICTS(s, "warning core-race RAW SyncAll", "warning core-race WAW SyncAll");
}

TEST(Polling, DoesNotOrderWhatTheWriterLeftUnordered) {
  Script s({.blocks = 2});
  produce(s, false);
  s.in(1).scalar(reads(kFlag, kBypass));
  s.work(MTE2, {reads(gm(0, 1024))});
  EXPECT_VERDICTS(s, "warning core-race RAW SyncAll", "error core-race RAW SyncAll");
}

TEST(Polling, DoesNotOrderStoresAfterTheFlag) {
  Script s({.blocks = 2});
  s.at(1).scalar(writes(gm(0, 4), kBypass));
  s.scalar(writes(kFlag, kBypass));
  s.at(1).scalar(writes(gm(64, 68), kBypass));
  s.in(1).scalar(reads(kFlag, kBypass));
  s.work(MTE2, {reads(gm(0, 32))});
  s.work(MTE2, {reads(gm(64, 96))});
  EXPECT_VERDICTS(s, "warning core-race RAW SyncAll", "error core-race RAW SyncAll");
}

TEST(Polling, IsNotAPlainRead) {
  Script s({.blocks = 2});
  produce(s, true);
  s.in(1).scalar(reads(kFlag));
  EXPECT_VERDICTS(s, "error core-race RAW SyncAll");
}

TEST(ScalarCache, AStoreMustBeFlushedBeforeTheSync) {
  enum class Flush : uint8_t { Never, Before, After };
  for (const Flush flush : {Flush::Never, Flush::Before, Flush::After}) {
    Script s({.blocks = 2});
    s.scalar(writes(gm(0, 4)));
    if (flush == Flush::Before) s.flush(gm(0, 64));
    s.sync_all();
    if (flush == Flush::After) s.in(0).flush(gm(0, 64));
    s.in(0).end_block();
    s.in(1).work(MTE2, {reads(gm())});
    if (flush == Flush::Before) {
      EXPECT_CLEAN(s);
    } else {
      EXPECT_VERDICTS(s, "error stale-cache RAW DataCacheCleanAndInvalid");
    }
  }
}

TEST(ScalarCache, HidesAStoreFromTheSameCoresCopies) {
  Script s;
  s.scalar(writes(gm(0, 4)));
  s.scalar(reads(gm(0, 4)));
  s.flag(S, MTE2);
  s.work(MTE2, {reads(gm(32, 64))});
  EXPECT_CLEAN(s);
  s.work(MTE2, {reads(gm(0, 32))});
  EXPECT_VERDICTS(s, "error stale-cache RAW DataCacheCleanAndInvalid");
}

TEST(ScalarCache, ALoadIsStaleOnlyInTheBytesOverwrittenSinceTheFetch) {
  Script s({.blocks = 2});
  const SiteId fetch = s.in(1).scalar(reads(gm(0, 4)));
  s.in(0).work(MTE3, {writes(gm(32, 128))});
  s.sync_all();
  s.in(1).scalar(reads(gm(0, 4)));
  s.scalar(reads(gm(64, 68)));
  EXPECT_CLEAN(s);
  s.scalar(reads(gm(32, 36)));
  s.flush(gm(0, 64));
  s.scalar(reads(gm(32, 36)));
  EXPECT_VERDICTS(s, "error stale-cache RAW DataCacheCleanAndInvalid");
  EXPECT_EQ(s.note_at(fetch), "the line entered the cache here");
}

TEST(ScalarCache, IsNotUpdatedByTheBlocksOwnAtomics) {
  Script s;
  s.scalar(updates(gm(0, 4)));
  s.scalar(reads(gm(0, 4)));
  EXPECT_CLEAN(s);
  s.scalar(updates(gm(4, 8)));
  s.scalar(reads(gm(4, 8)));
  EXPECT_VERDICTS(s, "error stale-cache RAW DataCacheCleanAndInvalid");
}

TEST(ScalarCache, BlocksMayShareALineOnlyInTurn) {
  for (const bool in_turn : {false, true}) {
    Script s({.blocks = 2});
    s.scalar(writes(gm(0, 4)));
    s.flush(gm(0, 64));
    if (in_turn) s.sync_all();
    s.in(1).scalar(writes(gm(4, 8)));
    s.end_block();
    EXPECT_EQ(s.verdicts(), in_turn ? std::vector<std::string>{} : std::vector<std::string>{"error stale-cache WAW"});
  }
}

TEST(ScalarCache, AWriteBackMayUndoACopyWhicheverRanFirst) {
  for (const bool copy_first : {false, true}) {
    Script s({.blocks = 2});
    if (copy_first) s.in(1).work(MTE3, {writes(gm(32, 64))});
    s.in(0).scalar(writes(gm(0, 4)));
    s.end_block();
    if (!copy_first) s.in(1).work(MTE3, {writes(gm(32, 64))});
    EXPECT_VERDICTS(s, "error stale-cache WAW");
  }
}

TEST(ScalarCache, LosesDirtyLinesWithoutTheFlushAtExit) {
  Script s({.flushes_cache_at_exit = false});
  s.scalar(writes(gm(0, 4)));
  const SiteId lost = s.scalar(writes(gm(64, 68)));
  s.flush(gm(0, 64));
  s.end_block();
  EXPECT_VERDICTS(s, "error stale-cache");
  EXPECT_EQ(s.finding().first.issue.site, lost);
}

}  // namespace
}  // namespace ascsim::testing
