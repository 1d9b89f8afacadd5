#include "sim/simt/offset_set.h"

#include <gtest/gtest.h>

#include <map>
#include <random>
#include <utility>
#include <vector>

namespace ascsim {
namespace {

TEST(OffsetSet, CoversExactlyTheBytesOfItsAccesses) {
  std::mt19937 dice(1);
  OffsetSet set;
  std::vector<uint64_t> bitmap;
  for (int round = 0; round < 400; ++round) {
    // From dense to so sparse that it sorts, and from even strides to scattered.
    const auto size = static_cast<int64_t>(1 + dice() % 9);
    const auto reach = static_cast<int64_t>(1 + dice() % (1U << (1 + round % 22)));
    const auto stride = static_cast<int64_t>(1 + dice() % 12);
    std::map<int64_t, int> expected;
    for (int64_t i = 1 + round % 60; i-- > 0;) {
      const int64_t offset = (round % 3 == 0 && i % 16 != 0 ? i : static_cast<int64_t>(dice()) % reach) * stride;
      set.add(offset);
      for (int64_t byte = offset; byte < offset + size; ++byte) ++expected[byte];
    }
    const OffsetSet::Covered covered = set.take(size, bitmap);
    std::map<int64_t, int> found;
    covered.bytes.for_each([&](ByteRange run) {
      for (int64_t byte = run.begin; byte < run.end; ++byte) ++found[byte];
    });
    bool any_twice = false;
    for (auto& [byte, count] : expected) any_twice = std::exchange(count, 1) > 1 || any_twice;
    ASSERT_EQ(found, expected) << "round " << round;
    ASSERT_EQ(covered.any_twice, any_twice) << "round " << round;
    ASSERT_TRUE(set.empty());
  }
}

}  // namespace
}  // namespace ascsim
