#include "tests/driver/kernels.h"

namespace ascsim::test {
namespace {

// Each block of a 2 x 3 grid sums its 2,048 inputs through a static and a dynamic array.
constexpr std::string_view kBlockSums = R"(#include <vector>
#include "acl/acl.h"
#include "simt_api/asc_simt.h"
__global__ __launch_bounds__(2048) void block_sums(const int* x, int* sums) {
  __ubuf__ int by_warp[64];
  extern __ubuf__ int staged[];
  const unsigned block = blockIdx.y * gridDim.x + blockIdx.x;
  const unsigned thread = threadIdx.y * blockDim.x + threadIdx.x;
  staged[thread] = x[block * 2048 + thread];
  const int sum = asc_reduce_add(staged[thread]);
  if (thread % warpSize == 0) by_warp[thread / warpSize] = sum;
#ifndef NO_BARRIER
  asc_syncthreads();
#endif
  if (thread != 2047) return;
  sums[block] = 0;
  for (int warp = 0; warp < 64; ++warp) sums[block] += by_warp[warp];
}
int main() {
  std::vector<int> x(6 * 2048), sums(6);
  for (size_t i = 0; i < x.size(); ++i) x[i] = i / 2048 + i % 2;
  int *in, *out;
  aclInit(nullptr);
  aclrtSetDevice(0);
  aclrtMalloc((void**)&in, x.size() * 4, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMalloc((void**)&out, 24, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemcpy(in, x.size() * 4, x.data(), x.size() * 4, ACL_MEMCPY_HOST_TO_DEVICE);
  block_sums<<<dim3(2, 3), dim3(128, 16), 2048 * 4, nullptr>>>(in, out);
  aclrtSynchronizeDevice();
  aclrtMemcpy(sums.data(), 24, out, 24, ACL_MEMCPY_DEVICE_TO_HOST);
  for (int block = 0; block < 6; ++block) if (sums[block] != block * 2048 + 1024) return 9;
}
)";

TEST(PureSimtLaunch, SharesArraysWithinEachBlockOfTheGrid) {
  const Workspace workspace;
  workspace.write("sums.asc", kBlockSums);
  for (const char* schedule : {"program", "late", "random"}) {
    const CommandResult result = workspace.run({"sums.asc", "--werror", "--schedule", schedule});
    EXPECT_EQ(result.exit_code, 0) << result;
  }
}

// With no kernel header. Each thread adds thread 0's word to one that nothing has set.
constexpr std::string_view kBareSums = R"(#include "acl/acl.h"
__global__ void add_first(int* sums) {
  __ubuf__ volatile int words[2];
  words[threadIdx.x] = 1;
  int sum = sums[threadIdx.x];
#pragma unroll
  for (int turn = 0; turn < 4; ++turn) sum += words[0];
  sums[threadIdx.x] = sum;
}
int main() {
  int *device, first = 0;
  aclrtSetDevice(0);
  aclrtMalloc((void**)&device, 8, ACL_MEM_MALLOC_HUGE_FIRST);
  add_first<<<1, 2, 0, nullptr>>>(device);
  aclrtSynchronizeDevice();
  aclrtMemcpy(&first, 4, device, 4, ACL_MEMCPY_DEVICE_TO_HOST);
  return first;
}
)";

TEST(PureSimtLaunch, AnUnrolledLineIsOneFindingAndFreshMemoryIsZerosOrPoison) {
  const Workspace workspace;
  workspace.write("bare.asc", kBareSums);
  EXPECT_EQ(workspace.run({"bare.asc", "--poison-device-memory"}).report["program_exit"], -1 + 4);
  EXPECT_EQ(workspace.run({"bare.asc", "--zero-device-memory"}).report["program_exit"], 4);
  const CommandResult result = workspace.run({"bare.asc"});
  EXPECT_EQ(result.report["program_exit"], -1 + 4);
  EXPECT_THAT(result.codes(), ::testing::UnorderedElementsAre("simt-race", "uninitialised")) << result;
}

TEST(PureSimtLaunch, TheStoresOfTheCLibrarysSincosAreSeen) {
  const Workspace workspace;
  workspace.write("angles.asc", R"(#include <cmath>
#include "acl/acl.h"
__global__ void angles(float* out) { sincosf(1.0F * threadIdx.x, out + threadIdx.x, out + 2); }
int main() {
  float* out;
  aclrtSetDevice(0);
  aclrtMalloc((void**)&out, 12, ACL_MEM_MALLOC_HUGE_FIRST);
  angles<<<1, 2, 0, nullptr>>>(out);
})");
  EXPECT_THAT(workspace.run({"angles.asc"}).codes(), ::testing::ElementsAre("simt-race"));
}

TEST(PureSimtLaunch, ARaceNamesItsThreads) {
  const Workspace workspace;
  workspace.write("sums.asc", kBlockSums);
  const CommandResult result = workspace.run({"sums.asc", "-DNO_BARRIER"});
  ASSERT_THAT(result.codes(), ::testing::ElementsAre("simt-race")) << result;
  const nlohmann::json& finding = result.report["findings"][0];
  EXPECT_EQ(finding["first"]["thread"].get<int>() % 32, 0);
  EXPECT_EQ(finding["second"]["thread"], 2047);
  EXPECT_EQ(finding["fix"]["sync"], "asc_syncthreads");
  EXPECT_THAT(finding["message"].get<std::string>(), ::testing::HasSubstr("thread (127, 15, 0)"));
}

}  // namespace
}  // namespace ascsim::test
