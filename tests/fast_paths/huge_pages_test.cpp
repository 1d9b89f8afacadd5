#include <gtest/gtest.h>

#include <cstring>
#include <vector>

#include "sim/memory/global_memory.h"
#include "tests/fast_paths/differential.h"

namespace ascsim::fast_paths {
namespace {

TEST(FastPaths, HugePagesKeepWhatWasWrittenAndWhatWasNot) {
  constexpr int64_t kBytes = (int64_t{5} << 20) + 100;
  constexpr int64_t kLongestWrite = 9000;
  for (const auto contents : {GlobalMemory::Contents::Undefined, GlobalMemory::Contents::Zeros}) {
    BufferTable buffers;
    GlobalMemory memory(buffers);
    std::byte* const data = memory.allocate(kBytes, "output", GlobalMemory::Role::Tensor, contents);
    const BufferId id = memory.find(reinterpret_cast<uintptr_t>(data))->id;
    std::vector<std::byte> expected(kBytes, contents == GlobalMemory::Contents::Zeros ? std::byte{0} : std::byte{0xFF});
    Dice dice(1);
    for (int write = 1; write < 200; ++write) {
      const int64_t begin = dice.below(kBytes - kLongestWrite);
      const ByteRange bytes{begin, begin + dice.below(kLongestWrite)};
      memory.note_write(id, Footprint(bytes));
      for (std::byte* start : {data, expected.data()}) std::memset(start + begin, write, bytes.size());
    }
    EXPECT_EQ(std::memcmp(data, expected.data(), kBytes), 0);
  }
}

}  // namespace
}  // namespace ascsim::fast_paths
