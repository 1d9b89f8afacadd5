#include <algorithm>
#include <random>

#include "sim/events/tag_map.h"
#include "tests/hazard/expectations.h"

namespace ascsim::testing {
namespace {

struct Severities final : hazard::FindingListener {
  void on_finding(const hazard::Finding& finding) override { heard.push_back(finding.severity); }
  std::vector<Severity> heard;
};

TEST(Findings, MergeAcrossLaunchesAtTheHighestSeverity) {
  Script s;
  Severities listener;
  s.checker().add_listener(listener);
  for (const bool changes : {false, true, false, true}) {
    s.at(1).work(V, {reads(ub())});
    if (!changes) s.unchanged();
    s.at(2).work(MTE2, {writes(ub())});
    s.begin_launch();
  }
  EXPECT_VERDICTS(s, "error pipe-race WAR V_MTE2");
  EXPECT_EQ(s.finding().count, 4U);
  EXPECT_EQ(s.finding().launch, 1U);
  EXPECT_EQ(listener.heard, (std::vector{Severity::Warning, Severity::Error}));
}

TEST(Findings, OfFaultsKeepTheFirstMessageAtTheHighestSeverity) {
  Script s;
  const auto fault = [&](Severity severity, SiteId site, const char* message) {
    s.checker().on_fault({Code::OutOfBounds, severity, message, {.issue = {.site = site}}});
  };
  fault(Severity::Warning, 1, "a");
  fault(Severity::Warning, 2, "b");
  fault(Severity::Error, 1, "c");
  fault(Severity::Error, 1, "d");
  fault(Severity::Note, 3, "e");
  EXPECT_VERDICTS(s, "error out-of-bounds", "warning out-of-bounds");
  EXPECT_EQ(s.finding().message, "c");
  EXPECT_EQ(s.finding().count, 3U);
}

// The most records alive at any time, over `rounds` of a double-buffered loop with scalar work in it.
size_t peak_records(Script& s, int rounds) {
  size_t peak = 0;
  for (int round = 0; round < rounds; ++round) {
    const int64_t tile = round % 2 * 256;
    const int64_t offset = round % 64 * 256;
    s.work(MTE2, {reads(gm(offset, offset + 256)), writes(ub(tile, tile + 256))});
    s.flag(MTE2, S);
    s.scalar(writes(ub(tile + round % 64 * 4, tile + round % 64 * 4 + 4)));
    s.flag(S, MTE3);
    s.work(MTE3, {reads(ub(tile, tile + 256)), writes(gm(offset, offset + 256))});
    s.flag(MTE3, MTE2);
    peak = std::max(peak, s.checker().live_records());
  }
  return peak;
}

TEST(Memory, DoesNotGrowWithTheRunAndForgetsNothing) {
  Script s({.blocks = 2});
  const SiteId early = s.in(1).work(MTE3, {writes(gm(60000, 60032))});
  const size_t short_run = peak_records(s.in(0), 3000);
  EXPECT_LE(peak_records(s, 30000), short_run * 12 / 10);
  EXPECT_CLEAN(s);
  s.work(MTE2, {reads(gm(60000, 60032))});
  EXPECT_EQ(s.finding().second->issue.site, early);
}

TEST(Memory, AScalarLoopSharesItsRecords) {
  Script s;
  for (int64_t i = 0; i < 20000; ++i) {
    const Bytes element = ub(i % 256 * 4, i % 256 * 4 + 4);
    s.at(1).scalar(reads(element));
    s.at(2).scalar(writes(element));
  }
  EXPECT_LT(s.checker().live_records(), 8U);
}

TEST(Memory, DoesNotGrowWithTheBlocks) {
  constexpr BlockId kBlocks = 65535;
  Script s({.blocks = kBlocks, .cores = 1});
  for (BlockId block = 0; block + 1 < kBlocks; ++block) {
    s.in(block).at(1).work(MTE2, {reads(gm())});
    s.end_block();
  }
  EXPECT_LT(s.checker().live_records(), kBlocks / 8);
  s.in(kBlocks - 1).work(MTE3, {writes(gm())});
  EXPECT_VERDICTS(s, "error core-race WAR");
}

void expect_tiling(ByteRange run, TagMap::Tag tag, const std::vector<TagMap::Tag>& bytes, int64_t& next) {
  ASSERT_EQ(run.begin, next);
  ASSERT_FALSE(run.empty());
  ASSERT_EQ(std::count(bytes.begin() + run.begin, bytes.begin() + run.end, tag), run.size());
  next = run.end;
}

TEST(TagMap, AgreesWithAnArrayOfTags) {
  constexpr int64_t kSize = 3 * 4096 + 100;
  for (uint32_t seed = 0; seed < 12; ++seed) {
    std::mt19937 dice(seed);
    TagMap map(kSize, 7);
    std::vector<TagMap::Tag> bytes(kSize, 7);
    int64_t end = 0;
    for (int step = 0; step < 500 && !HasFailure(); ++step) {
      // Coarse first, so that pages are refined more than once; some ranges continue the last, as loops do.
      const int64_t granule = int64_t{1} << (dice() % 2 + (500 - step) / 100);
      const int64_t begin =
          dice() % 2 == 0 && end < kSize ? end : static_cast<int64_t>(dice() % kSize) / granule * granule;
      end = std::min<int64_t>(kSize, begin + granule * (1 + dice() % (dice() % 16 == 0 ? 2000 : 4)));
      const TagMap::Tag factor = dice() % 2;
      const TagMap::Tag added = dice() % 3;
      const auto change = [&](TagMap::Tag tag) { return (tag * factor + added) % 5; };
      int64_t next = begin;
      map.update({begin, end}, [&](ByteRange run, TagMap::Tag tag) {
        expect_tiling(run, tag, bytes, next);
        return change(tag);
      });
      EXPECT_EQ(next, end);
      std::transform(bytes.begin() + begin, bytes.begin() + end, bytes.begin() + begin, change);
      const int64_t cut = begin + (end - begin) / 2;
      const bool was_all = std::count(bytes.begin() + begin, bytes.begin() + cut, added) == cut - begin;
      EXPECT_EQ(map.is_all({begin, cut}, added), was_all);
      if (step % 3 == 0) {
        EXPECT_EQ(map.assign({begin, cut}, added), !was_all);
        std::fill(bytes.begin() + begin, bytes.begin() + cut, added);
      }
      if (step % 50 != 49) continue;
      map.rename([](TagMap::Tag tag) { return tag / 2; });
      for (TagMap::Tag& tag : bytes) tag /= 2;
      next = 0;
      map.for_each({0, kSize}, [&](ByteRange run, TagMap::Tag tag) { expect_tiling(run, tag, bytes, next); });
      EXPECT_EQ(next, kSize);
    }
  }
}

TEST(TagMap, ForgetsThatAllBytesAgreeOnceOneDoesNot) {
  TagMap map(8192, 1);
  EXPECT_TRUE(map.assign({0, 8192}, 0));
  EXPECT_FALSE(map.assign({0, 8192}, 0));
  EXPECT_TRUE(map.assign({5000, 5001}, 2));
  EXPECT_TRUE(map.is_all({0, 5000}, 0));
  EXPECT_FALSE(map.is_all({4999, 5001}, 0));
}

}  // namespace
}  // namespace ascsim::testing
