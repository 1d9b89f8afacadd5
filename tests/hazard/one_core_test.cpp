#include "tests/hazard/expectations.h"

namespace ascsim::testing {
namespace {

TEST(PipeRace, NamesBothAccessesAndTheSharedBytes) {
  Script s;
  const SiteId copy = s.work(MTE2, {writes(ub(0, 8192))});
  const SiteId add = s.work(V, {reads(ub(4000, 9000)), writes(ub(4000, 9000))});
  EXPECT_VERDICTS(s, "error pipe-race RAW MTE2_V");
  EXPECT_EQ(s.finding().message, "pipe V may read UB before pipe MTE2 has written it");
  EXPECT_EQ(s.finding().first.issue.site, copy);
  EXPECT_EQ(s.finding().second->issue.site, add);
  EXPECT_EQ(s.finding().conflict, (ByteRange{4000, 8192}));
  EXPECT_EQ(s.finding().count, 1U);
  EXPECT_FALSE(s.finding().auto_sync_would_mend);
}

TEST(PipeRace, InterleavedFootprintsShareNoByte) {
  Script s;
  Access even = writes(ub(0, 0));
  Access odd = even;
  even.bytes.add(Stripe{0, 2, 4, 1000});
  odd.bytes.add(Stripe{2, 2, 4, 1000});
  s.work(MTE2, {even});
  s.work(V, {odd});
  EXPECT_CLEAN(s);
  s.scalar(reads(ub(3997, 3998)));
  EXPECT_VERDICTS(s, "error pipe-race RAW MTE2_S");
}

TEST(PipeRace, EdgesChainOnlyInOrder) {
  Script chained;
  chained.work(MTE2, {writes(ub())});
  chained.flag(MTE2, V);
  chained.flag(V, MTE3);
  chained.work(MTE3, {reads(ub())});
  EXPECT_CLEAN(chained);

  Script swapped;
  swapped.work(MTE2, {writes(ub())});
  swapped.flag(V, MTE3);
  swapped.flag(MTE2, V);
  swapped.work(MTE3, {reads(ub())});
  EXPECT_VERDICTS(swapped, "error pipe-race RAW MTE2_MTE3");
}

TEST(PipeRace, AWaitMayBeIssuedBeforeItsSet) {
  Script s;
  s.hold(V);
  s.wait(MTE2, V);
  s.work(V, {reads(ub())});
  s.work(MTE2, {writes(ub())});
  s.set(MTE2, V);
  s.release();
  EXPECT_CLEAN(s);
}

TEST(PipeRace, AHeldInstructionDoesNotFollowLaterLoads) {
  Script s;
  s.scalar(reads(ub(0, 4)));
  s.hold(V);
  s.wait(MTE2, V);
  s.set(MTE2, V);
  const SiteId fill = s.work(V, {writes(ub())});
  s.scalar(reads(ub(4, 8)));
  s.release();
  EXPECT_VERDICTS(s, "error pipe-race RAW V_S");
  EXPECT_EQ(s.finding().first.issue.site, fill);
  EXPECT_EQ(s.finding().conflict, (ByteRange{4, 8}));
}

TEST(PipeRace, ANonBlockingUnlockPassesOnWhatItsPipeDoesNotWaitFor) {
  Script s;
  s.work(MTE2, {writes(ub())});
  s.mutex(MTE2, kNoToken, 1);
  s.mutex(V, 1, 2, false);
  s.mutex(MTE3, 2, kNoToken);
  s.work(MTE3, {reads(ub())});
  EXPECT_CLEAN(s);
  s.work(V, {reads(ub())});
  EXPECT_VERDICTS(s, "error pipe-race RAW MTE2_V");
}

TEST(ScalarUnit, AFlagPublishesStoresToOnePipe) {
  Script s;
  s.scalar(writes(ub(0, 4)));
  s.flag(S, MTE3);
  s.work(MTE3, {reads(ub())});
  EXPECT_CLEAN(s);
  s.work(V, {reads(ub())});
  EXPECT_VERDICTS(s, "error pipe-race RAW S_V");
  EXPECT_TRUE(s.finding().auto_sync_would_mend);
}

TEST(ScalarUnit, OneSiteStoringBeforeAndAfterAFlagIsToldApart) {
  Script s;
  s.at(1).scalar(writes(ub(0, 4)));
  s.flag(S, V);
  s.at(1).scalar(writes(ub(4, 8)));
  s.work(V, {reads(ub())});
  EXPECT_EQ(s.finding().conflict, (ByteRange{4, 8}));
}

TEST(ScalarUnit, AStoreBarrierCoversTheMemoryThatItNames) {
  for (const Space space : {Space::UB, Space::GM}) {
    Script s;
    s.scalar(writes(ub(0, 4)));
    s.store_barrier(space);
    s.work(V, {reads(ub())});
    EXPECT_EQ(s.verdicts().empty(), space == Space::UB);
  }
}

TEST(ScalarUnit, AWriteAfterALoadIsListedOnlyUnderStrict) {
  for (const bool strict : {false, true}) {
    Script s({.options = {.strict = strict}});
    s.scalar(reads(ub(0, 4)));
    s.work(MTE2, {writes(ub())});
    EXPECT_EQ(s.verdicts(),
              strict ? std::vector<std::string>{"note pipe-race WAR S_MTE2"} : std::vector<std::string>{});
  }
}

TEST(SamePipe, VectorsAreOrderedOnlyWhereTheChipSaysSo) {
  Script ordered({.orders_vectors = true});
  Script unordered;
  for (Script* s : {&ordered, &unordered}) {
    s->work(V, {writes(ub())});
    s->work(V, {reads(ub()), writes(ub(32, 64))});
    s->work(V, {writes(ub(32, 64))});
  }
  EXPECT_CLEAN(ordered);
  EXPECT_VERDICTS(unordered, "error same-pipe-race RAW PipeBarrier<PIPE_V>",
                  "warning same-pipe-race WAW PipeBarrier<PIPE_V>");
}

TEST(SamePipe, AnInPlaceWriteRacesWithThePreviousRead) {
  Script s;
  s.work(V, {reads(ub()), writes(ub(32, 64))});
  s.work(V, {reads(ub()), reads(ub()), writes(ub())});
  EXPECT_VERDICTS(s, "warning same-pipe-race WAR PipeBarrier<PIPE_V>");
}

TEST(SamePipe, IsAnErrorUpToSixteenInstructionsApart) {
  for (const int apart : {16, 17, 100000}) {
    Script s;
    s.work(MTE2, {writes(ub())});
    for (int i = 1; i < apart; ++i) s.at(1).work(MTE2, {reads(gm())});
    s.work(MTE2, {writes(ub())});
    EXPECT_EQ(s.finding().severity, apart == 16 ? Severity::Error : Severity::Warning);
  }
}

TEST(EqualValues, AWriteThatChangesNothingIsAWarning) {
  Script s;
  s.work(MTE3, {reads(ub())});
  s.unchanged().work(MTE2, {writes(ub())});
  s.work(V, {reads(ub())});
  EXPECT_VERDICTS(s, "warning pipe-race WAR MTE3_MTE2", "warning pipe-race RAW MTE2_V");
}

TEST(EqualValues, DoNotHideTheWriteThatDidChangeTheBytes) {
  Script s;
  s.at(1).work(MTE2, {writes(ub())});
  s.sync(SyncKind::Barrier, MTE2);
  s.at(1).unchanged().work(MTE2, {writes(ub())});
  s.work(V, {reads(ub())});
  EXPECT_VERDICTS(s, "error pipe-race RAW MTE2_V");
}

TEST(EqualValues, CountOnlyAgainstTheLastWrite) {
  Script s;
  s.work(MTE2, {writes(ub())});
  s.scalar(writes(ub(0, 4)));
  s.unchanged().scalar(writes(ub(0, 4)));
  EXPECT_VERDICTS(s, "error pipe-race WAW MTE2_S", "error pipe-race WAW MTE2_S");
}

TEST(EqualValues, ARepeatedFillIsANote) {
  for (const bool first_fills : {true, false}) {
    Script s({.options = {.strict = true}, .orders_vectors = true});
    s.work(V, {writes(ub(), {.fill = first_fills})});
    s.flag(V, MTE3);
    s.work(MTE3, {reads(ub())});
    s.unchanged().work(V, {writes(ub(), {.fill = true})});
    EXPECT_VERDICTS(s, first_fills ? "note pipe-race WAR MTE3_V" : "warning pipe-race WAR MTE3_V");
  }
}

constexpr Bytes kResult{Space::Register, kNoBuffer, {0, 32}};

TEST(Leniency, ResultRegistersMatterOnlyToTheScalarUnit) {
  Script s;
  s.work(V, {writes(kResult)});
  s.work(V, {reads(kResult)});
  EXPECT_CLEAN(s);
  s.scalar(reads(kResult));
  EXPECT_VERDICTS(s, "warning pipe-race RAW V_S");
}

TEST(Leniency, AResultWaitCoversAllButTheInstructionItself) {
  Script s({.orders_vectors = true});
  s.work(MTE2, {writes(ub(0, 32))});
  s.flag(MTE2, V);
  s.work(V, {reads(ub(0, 32)), writes(ub(32, 64)), writes(kResult)});
  s.work(V, {writes(ub(64, 96))});
  s.sync(SyncKind::ResultWait);
  s.scalar(reads(kResult));
  s.scalar(reads(ub(0, 4)));
  EXPECT_CLEAN(s);
  s.scalar(reads(ub(32, 36)));
  s.scalar(reads(ub(64, 68)));
  EXPECT_VERDICTS(s, "warning pipe-race RAW V_S", "error pipe-race RAW V_S");
}

TEST(Leniency, OnlyARaceAcrossAPoolResetIsAWarning) {
  Script s;
  s.work(MTE3, {reads(ub())});
  s.sync(SyncKind::PoolReset);
  s.work(MTE2, {writes(ub())});
  s.scalar(reads(ub(0, 4)));
  EXPECT_VERDICTS(s, "warning pipe-race WAR MTE3_MTE2", "error pipe-race RAW MTE2_S");
}

TEST(Notes, PointAtSyncsThatDoNotHelp) {
  Script s;
  s.work(V, {writes(ub())});
  const SiteId reversed = s.flag(S, V);
  const SiteId barrier = s.sync(SyncKind::Barrier, V);
  s.set(V, MTE3, "EnQue");
  const SiteId queue = s.wait(V, MTE3, "DeQue");
  s.scalar(reads(ub(0, 4)));
  EXPECT_EQ(s.note_at(reversed), "this S_V pair makes V wait for S; the read needs the opposite direction");
  EXPECT_THAT(s.note_at(barrier), HasSubstr("with no other pipe"));
  EXPECT_EQ(s.note_at(queue), "this DeQue makes MTE3 wait for V; it does not make S wait for V");
}

TEST(Notes, PointAtAReleaseThatComesTooEarly) {
  Script s;
  const SiteId freed = s.set(V, MTE2, "FreeTensor");
  s.work(V, {reads(ub())});
  s.wait(V, MTE2, "AllocTensor");
  s.work(MTE2, {writes(ub())});
  EXPECT_THAT(s.note_at(freed), HasSubstr("this FreeTensor comes before the read"));
}

TEST(AutoSync, InsertsEdgesThatOrderOtherAccessesToo) {
  Script s({.options = {.auto_sync = true, .strict = true}});
  s.work(V, {writes(ub())});
  s.scalar(reads(ub(0, 4)));
  s.work(MTE3, {reads(ub())});
  EXPECT_VERDICTS(s, "note pipe-race RAW V_S");
  EXPECT_EQ(s.checker().fixed_by_auto_sync(), 1U);
}

TEST(AutoSync, LeavesCopiesToTheProgrammer) {
  Script s({.options = {.auto_sync = true}});
  s.work(V, {writes(ub())});
  s.work(V, {reads(ub()), writes(ub())});
  s.work(MTE3, {reads(ub()), writes(gm())});
  s.work(MTE3, {writes(gm())});
  s.scalar(updates(gm(0, 4)));
  EXPECT_VERDICTS(s, "error pipe-race RAW V_MTE3", "error same-pipe-race WAW PipeBarrier<PIPE_MTE3>",
                  "error pipe-race WAW MTE3_S");
}

TEST(AutoSync, WarnsOfWhatTheCompilerMayNotSee) {
  for (const Access& load : {reads(ub(0, 4), {.through_pointer = true}), reads({Space::UB, kAlias, {0, 4}})}) {
    Script s({.options = {.auto_sync = true}});
    s.work(V, {writes(ub())});
    s.scalar(load);
    s.work(MTE3, {reads(ub())});
    EXPECT_VERDICTS(s, "warning pipe-race RAW V_S");
  }
}

TEST(AutoSync, MakesTheScalarUnitWaitForAHeldInstruction) {
  Script s({.options = {.auto_sync = true}});
  s.hold(V);
  s.wait(MTE2, V);
  s.set(MTE2, V);
  s.work(V, {writes(ub())});
  s.scalar(reads(ub(0, 4)));
  s.work(MTE3, {reads(ub())});
  s.release();
  EXPECT_CLEAN(s);
}

}  // namespace
}  // namespace ascsim::testing
