#include <gmock/gmock.h>

#include "kernel_operator.h"
#include "tests/support/kernel_fixture.h"

namespace ascsim::testing {
namespace {

using namespace AscendC;

// Fills two buffers of 16 with 1, lets `stray` write 2 through the first, and returns all 32.
std::vector<int32_t> after(void (*stray)(const LocalTensor<int32_t>&), const char* fault) {
  KernelFixture npu(Arch::Ascend950);
  std::vector<int32_t> cells;
  npu.run([&] {
    LocalMemAllocator<> ub;
    const LocalTensor<int32_t> first = ub.Alloc<int32_t>(16);
    Duplicate(ub.Alloc<int32_t>(16), 1, 16);
    Duplicate(first, 1, 16);
    stray(first);
    const auto* start = reinterpret_cast<const int32_t*>(first.GetPhyAddr());
    cells.assign(start, start + 32);
  });
  EXPECT_THAT(npu.fault_lines(), ::testing::ElementsAre(::testing::StartsWith(fault)));
  return cells;
}

TEST(BadAccess, IsNotMadeWhenMisaligned) {
  EXPECT_EQ(after([](const auto& first) { Duplicate(first[1], 2, 8); }, "error misaligned"), std::vector(32, 1));
}

TEST(BadAccess, EndsTheBlockWhenMisalignedInARegisterFunction) {
  KernelFixture npu(Arch::Ascend950);
  const LaunchResult result = npu.run([] {
    auto* cells = reinterpret_cast<float*>(LocalMemAllocator<>().Alloc<float>(128).GetPhyAddr());
    __VEC_SCOPE__ {
      Reg::RegTensor<float> loaded;
      Reg::LoadAlign(loaded, cells + 1);
    }
  });
  EXPECT_FALSE(result.completed);
  EXPECT_THAT(npu.fault_lines(), ::testing::ElementsAre(::testing::StartsWith("error misaligned: LoadAlign")));
}

TEST(BadAccess, LeavesTheNextBufferAlone) {
  std::vector expected(16, 2);
  expected.resize(32, 1);
  EXPECT_EQ(after([](const auto& first) { Duplicate(first, 2, 24); }, "error out-of-bounds"), expected);
  EXPECT_EQ(after([](const auto& first) { first.SetValue(16, 2); }, "error out-of-bounds"), std::vector(32, 1));
}

}  // namespace
}  // namespace ascsim::testing
