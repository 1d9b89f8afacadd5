#include "sim/simt/offset_list.h"

#include <gtest/gtest.h>

#include <map>
#include <random>
#include <utility>

namespace ascsim {
namespace {

TEST(OffsetList, CoversExactlyTheBytesOfItsAccesses) {
  std::mt19937 dice(1);
  OffsetList list;
  OffsetCover cover;
  for (int round = 0; round < 400; ++round) {
    // From dense to so sparse that it sorts, and from even strides to scattered.
    const auto size = static_cast<int64_t>(1 + dice() % 9);
    const auto reach = static_cast<int64_t>(1 + dice() % (1U << (1 + round % 22)));
    const auto stride = static_cast<int64_t>(1 + dice() % 12);
    std::map<int64_t, int> expected;
    const auto add = [&](int64_t offset) {
      list.add(offset);
      for (int64_t byte = offset; byte < offset + size; ++byte) ++expected[byte];
    };
    if (round % 4 == 1) {
      // Threads side by side, whose loops may reach into each other's, and run backwards.
      const auto step = (static_cast<int64_t>(dice() % 101) - 50) * size;
      for (int64_t thread = 0; thread < 40; ++thread) {
        for (int64_t i = 0; i < (thread < 37 ? 4 : 3); ++i) add(2000 + thread * size + i * step);
      }
    } else {
      for (int64_t i = 1 + round % 60; i-- > 0;)
        add((round % 3 == 0 && i % 16 != 0 ? i : static_cast<int64_t>(dice()) % reach) * stride);
    }
    const OffsetCover::Covered covered = cover.cover(list.runs(), size);
    std::map<int64_t, int> found;
    covered.bytes.for_each([&](ByteRange run) {
      for (int64_t byte = run.begin; byte < run.end; ++byte) ++found[byte];
    });
    bool any_twice = false;
    for (auto& [byte, count] : expected) any_twice = std::exchange(count, 1) > 1 || any_twice;
    ASSERT_EQ(found, expected) << "round " << round;
    ASSERT_EQ(covered.any_twice, any_twice) << "round " << round;
    list.clear();
  }
}

}  // namespace
}  // namespace ascsim
