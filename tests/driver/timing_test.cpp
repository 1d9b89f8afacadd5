#include "tests/driver/kernels.h"

namespace ascsim::test {
namespace {

// The kernel reads 128 KiB twice, and the host prints how many ticks each pass took.
constexpr std::string_view kTwoPasses = R"(#include <cstdio>
#include "acl/acl.h"
#include "kernel_operator.h"
#include "utils/debug/asc_time.h"
using namespace AscendC;
__global__ __vector__ void two_passes(__gm__ float* x, __gm__ uint64_t* ticks) {
  GlobalTensor<float> from;
  from.SetGlobalBuffer(x);
  for (int pass = 0; pass < 2; ++pass) {
    const uint64_t before = clock();
    DataCopy(LocalTensor<float>(TPosition::VECIN, 0, 32768), from, 32768);
    PipeBarrier<PIPE_ALL>();
    ticks[pass] = GetSystemCycle() - before;
  }
}
int main() {
  float* x;
  uint64_t *on_device, ticks[2];
  aclInit(nullptr);
  aclrtSetDevice(0);
  aclrtMalloc((void**)&x, 131072, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemset(x, 131072, 0, 131072);
  aclrtMalloc((void**)&on_device, 16, ACL_MEM_MALLOC_HUGE_FIRST);
  two_passes<<<1, nullptr, nullptr>>>(x, on_device);
  aclrtSynchronizeDevice();
  aclrtMemcpy(ticks, 16, on_device, 16, ACL_MEMCPY_DEVICE_TO_HOST);
  printf("the second pass is %s\n", ticks[1] + 100 < ticks[0] ? "faster" : "no faster");
  return clock() > 0 ? 0 : 9;
}
)";

TEST(KernelClock, ShowsWhetherTheDataFitsL2) {
  const Workspace workspace;
  workspace.write("two_passes.asc", kTwoPasses);
  for (const auto& [size, verdict] : {std::pair("262144", "is faster"), std::pair("65536", "is no faster")}) {
    const CommandResult result = workspace.run({"two_passes.asc", "--l2-size", size});
    EXPECT_EQ(result.exit_code, 0) << result;
    EXPECT_THAT(result.out, testing::HasSubstr(verdict));
  }
}

}  // namespace
}  // namespace ascsim::test
