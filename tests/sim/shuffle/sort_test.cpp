#include <algorithm>

#include "tests/sim/shuffle/bench.h"

namespace ascsim::testing {
namespace {

using namespace AscendC;
using ::testing::ElementsAre;

template <class T, class Before>
std::vector<uint32_t> stable_order(const std::vector<T>& values, size_t group, Before before) {
  auto order = ramp<uint32_t>(values.size());
  for (auto first = order.begin(); first != order.end(); first += group) {
    std::stable_sort(first, first + group, [&](uint32_t a, uint32_t b) { return before(values[a], values[b]); });
  }
  return order;
}

template <class T>
std::vector<T> picked(const std::vector<T>& values, const std::vector<uint32_t>& order) {
  return tabulate(order.size(), [&](size_t i) { return values[order[i]]; });
}

std::vector<float> scores(size_t count) {
  const auto values = random_integers(count, 40);
  return tabulate(count, [&](size_t i) { return values[i] - 20; });
}

template <class T>
void expect_records(Bench& b, const LocalTensor<T>& records, const std::vector<float>& values, size_t group) {
  const auto sorted = b.blank<T>(values.size());
  const auto indices = b.blank<uint32_t>(values.size());
  Extract(sorted, indices, records, values.size() / 32);
  const auto order = stable_order(values, group, std::greater());
  EXPECT_EQ(b.peek<uint32_t>(indices, values.size()), order);
  EXPECT_EQ(b.peek<float>(sorted, values.size()), picked(values, order));
}

template <class T>
void sort_and_merge(Bench& b) {
  const auto values = scores(256);
  const auto src = b.tensor<T>(values);
  const auto indices = b.tensor<uint32_t>(ramp(256));
  const auto runs = b.blank<T>(GetSortLen<T>(256));
  const auto merged = b.blank<T>(GetSortLen<T>(256));
  Sort32(runs, src, indices, 8);
  expect_records(b, runs, values, 32);

  const uint16_t lengths[] = {32, 32, 32, 32};
  MrgSort<T>(merged, {runs, runs[GetSortOffset<T>(32)], runs[GetSortOffset<T>(64)], runs[GetSortOffset<T>(96)]},
             {lengths, false, 15, 2});
  expect_records(b, merged, values, 128);

  LocalTensor<T> concat;
  Concat(concat, src, runs, 16);
  Sort<T, true>(merged, concat, indices, runs, 8);
  expect_records(b, merged, values, 256);
}

TEST(Sort, RecordsFallAndEqualScoresKeepTheirOrder) {
  for (const Arch arch : kBothChips) {
    run_on(arch, sort_and_merge<float>);
    run_on(arch, sort_and_merge<half>);
  }
}

TEST(Sort, HiddenSteps) {
  const auto kernel = [](Bench& b) {
    const auto src = b.tensor<float>(ramp(32));
    const auto indices = b.tensor<uint32_t>(ramp(32));
    const auto dst = b.blank<float>(64);
    Sort<float, true>(dst, src, indices, b.blank<float>(64), 1);
  };
  const char* first = "V Sort r UB[0,128) r UB[128,256) w UB[256,512)";
  const char* merge = "V Sort r UB[256,512) w UB[256,512) w UB[512,768)";
  EXPECT_THAT(Bench(k910b, kernel).steps(), ElementsAre(first, "barrier V", merge, "barrier V"));
  EXPECT_THAT(Bench(k950, kernel).steps(), ElementsAre(first, merge));
}

TEST(Sort32, AnUndefinedScoreTaintsItsOwnRepeat) {
  run_on(k910b, [](Bench& b) {
    const auto dst = b.blank<float>(128);
    Sort32(dst, b.tensor<float>(ramp(63), 64), b.tensor<uint32_t>(ramp(64)), 2);
    EXPECT_EQ(b.definedness(dst, 128), std::string(64, '.') + std::string(64, '?'));
  });
}

TEST(MrgSort, StopsWhenAListRunsOut) {
  for (const Arch arch : kBothChips) {
    run_on(arch, [](Bench& b) {
      const auto first = b.tensor<float>(std::vector{9, 0, 5, 0, 1, 0});
      const auto second = b.tensor<float>(std::vector{7, 1, 5, 1});
      const auto dst = b.tensor<float>(filled(10, -1));
      const uint16_t lengths[] = {3, 2, 0, 0};
      uint32_t taken[4];
      MrgSort<float, true>(dst, {first, second, first, first}, lengths, taken, 3, 1);
      EXPECT_THAT(b.peek<float>(dst, 10), ElementsAre(9, 0, 7, 1, 5, 0, 5, 1, -1, -1));
      EXPECT_THAT(taken, ElementsAre(2, 2, 0, 0));
      uint16_t counts[4];
      GetMrgSortResult(counts[0], counts[1], counts[2], counts[3]);
      EXPECT_THAT(counts, ElementsAre(2, 2, 0, 0));
    });
  }
}

TEST(MrgSort, RejectsAGapInItsLists) {
  Bench bench(k910b, [](Bench& b) {
    const auto x = b.blank<float>(64);
    const uint16_t lengths[] = {1, 1, 1, 1};
    MrgSort<float>(x, {x, x, x, x}, {lengths, false, 5, 1});
  });
  EXPECT_THAT(bench.faults(), one_fault("error bad-argument", "validBit is 5"));
}

constexpr SortConfig kMergeDown{SortType::MERGE_SORT, true};

TEST(SortWithConfig, IsStableInBothDirections) {
  run_on(k950, [](Bench& b) {
    const auto values = scores(96);
    const auto work = b.blank<uint8_t>(4096);
    const auto indices = b.blank<uint32_t>(96);
    const auto floats = b.blank<float>(192);
    Sort<float, false, kMergeDown>(floats, indices, b.tensor<float>(values), work, 96);
    EXPECT_EQ(b.peek<uint32_t>(indices, 96), stable_order(values, 96, std::greater()));

    const auto rising = stable_order(values, 96, std::less());
    const auto shorts = b.blank<int16_t>(96);
    const auto labels = b.blank<int64_t>(96);
    Sort<int16_t, int64_t>(shorts, labels, b.tensor<int16_t>(values), b.tensor<int64_t>(ramp(96)), work, 96);
    EXPECT_EQ(b.peek<uint32_t>(labels, 96), rising);
    EXPECT_EQ(b.peek<float>(shorts, 96), picked(values, rising));
  });
}

TEST(SortWithConfig, PadsItsOutputToABlockAndClobbersAReusedSource) {
  const auto kernel = [](Bench& b) {
    const auto src = b.tensor<float>(ramp(5));
    const auto dst = b.tensor<float>(ramp(9));
    Sort<float, true>(dst, src, b.blank<uint8_t>(1024), 5);
    return std::pair(dst, src);
  };
  run_on(k950, [&](Bench& b) {
    const auto [dst, src] = kernel(b);
    EXPECT_EQ(b.definedness(dst, 9), ".....???.");
    EXPECT_EQ(b.definedness(src, 5), "?????");
  });
  EXPECT_THAT(Bench(k910b, kernel).faults(), one_fault("error bad-argument", "not on 910b"));
}

}  // namespace
}  // namespace ascsim::testing
