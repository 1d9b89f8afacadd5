#include <gmock/gmock.h>

#include <functional>
#include <vector>

#include "kernel_operator.h"
#include "tests/support/kernel_fixture.h"

namespace ascsim::testing {
namespace {

using namespace AscendC;
using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::StartsWith;

// Unlike KernelFixture::run, it resets no mode.
void launch_as_written(KernelFixture& npu, const std::function<void()>& kernel) {
  npu.device().launch({.kernel = "kernel", .body = kernel});
}

void fill_one_repeat() { Duplicate(LocalTensor<float>(TPosition::VECCALC, 0, 64), 1.0F, uint64_t{64}, 1, 1, 8); }

TEST(LastingModes, AMaskLengthDependsOnTheMaskMode) {
  KernelFixture npu(Arch::A2);
  launch_as_written(npu, fill_one_repeat);
  EXPECT_THAT(npu.fault_lines(), ElementsAre(StartsWith("warning uninitialised: Duplicate depends on the mask mode")));
}

TEST(LastingModes, AModeThatAnEarlierKernelLeftChangedIsAnError) {
  KernelFixture npu(Arch::A2);
  launch_as_written(npu, [] { SetMaskCount(); });
  launch_as_written(npu, [] {});
  launch_as_written(npu, fill_one_repeat);
  EXPECT_THAT(npu.fault_lines(), ElementsAre(StartsWith("error uninitialised: Duplicate depends on the mask mode")));
}

TEST(LastingModes, AreResetByAPipeByInitSocStateAndByHand) {
  const std::vector<void (*)()> resets{[] { const TPipe pipe; }, [] { InitSocState(); }, [] { SetMaskNorm(); }};
  for (const auto reset : resets) {
    KernelFixture npu(Arch::A2);
    launch_as_written(npu, [] { SetMaskCount(); });
    launch_as_written(npu, [&] {
      reset();
      fill_one_repeat();
    });
    EXPECT_THAT(npu.fault_lines(), IsEmpty());
  }
}

TEST(LastingModes, TheAtomicModeMattersOnlyOnceAKernelHasLeftItOn) {
  KernelFixture npu(Arch::A2);
  GlobalTensor<float> y;
  y.SetGlobalBuffer(npu.output<float>(64));
  const auto store = [&] {
    const LocalTensor<float> ones(TPosition::VECCALC, 0, 64);
    Duplicate(ones, 1.0F, 64);
    DataCopy(y, ones, 64);
  };
  launch_as_written(npu, store);
  launch_as_written(npu, [] { SetAtomicAdd<float>(); });
  launch_as_written(npu, store);
  EXPECT_THAT(npu.fault_lines(), ElementsAre(StartsWith("note uninitialised: DataCopy depends on the atomic mode"),
                                             StartsWith("warning bad-argument: the kernel ends in atomic mode"),
                                             StartsWith("error uninitialised: DataCopy depends on the atomic mode")));
}

}  // namespace
}  // namespace ascsim::testing
