#include "sim/chip/thread_profile.h"
#include "tests/driver/kernels.h"

namespace ascsim::test {
namespace {

// The launches differ in one operation, which 16 warps for each scheduler run 8 times.
constexpr std::string_view kOneOperation = R"(#include "acl/acl.h"
#include "kernel_operator.h"
#include "simt_api/asc_simt.h"
#define REPEAT(name, T, operation)                                    \
  __global__ __launch_bounds__(2048) void name(T x, T y, int times) { \
    for (int i = 0; i < times; ++i) x = operation;                    \
    [[maybe_unused]] volatile T kept = x;                             \
  }
REPEAT(add, float, x + y)
REPEAT(divide, float, x / y)
REPEAT(exponential, float, expf(x))
REPEAT(sine, float, sinf(x))
REPEAT(large_sine, float, sinf(x + 72000))
REPEAT(one_large_sine, float, sinf(x + (threadIdx.x % 32) * 2320))
REPEAT(quotient, unsigned, x / y)
REPEAT(remainder_of, unsigned, (x + 9) % y)
REPEAT(wide_quotient, unsigned long, x / y)
__global__ void posted(int* counter) { asc_atomic_add(counter, 1); }
__global__ void answered(int* counter) { [[maybe_unused]] volatile int before = asc_atomic_add(counter, 1); }
__global__ void answered_float(float* sum) { [[maybe_unused]] volatile float before = asc_atomic_add(sum, 1.0f); }
__global__ void fenced() { asc_threadfence(); }
#define ON_SCALAR(name, operation)                                \
  __global__ __vector__ void name(float x, float y, int times) { \
    for (int i = 0; i < times; ++i) x = operation;                \
    [[maybe_unused]] volatile float kept = x;                     \
  }
ON_SCALAR(one_sum, x + y)
ON_SCALAR(four_sums, x + y + y + y + y)
ON_SCALAR(one_division, x / y)
int main() {
  aclInit(nullptr);
  aclrtSetDevice(0);
  for (auto kernel : {add, divide, exponential, sine}) kernel<<<1, 2048, 0, nullptr>>>(1, 2, 8);
  for (auto kernel : {quotient, remainder_of}) kernel<<<1, 2048, 0, nullptr>>>(1, 2, 8);
  wide_quotient<<<1, 2048, 0, nullptr>>>(1, 2, 8);
  void* counter;
  aclrtMalloc(&counter, 4, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemset(counter, 4, 0, 4);
  for (auto kernel : {posted, answered}) kernel<<<8, 1024, 0, nullptr>>>((int*)counter);
  answered_float<<<8, 1024, 0, nullptr>>>((float*)counter);
  for (auto kernel : {large_sine, one_large_sine}) kernel<<<1, 2048, 0, nullptr>>>(0, 2, 8);
  for (auto kernel : {one_sum, four_sums, one_division}) kernel<<<1, nullptr, nullptr>>>(1, 2, 1000);
  for (int threads : {1, 1024}) fenced<<<2, threads, 0, nullptr>>>();
}
)";

TEST(SimtTiming, SeesEachKindOfOperationInCompiledCode) {
  const Workspace workspace;
  workspace.write("operations.asc", kOneOperation);
  const CommandResult result = workspace.run({"operations.asc"});
  ASSERT_EQ(result.exit_code, 0) << result;
  const auto cycles = [&](size_t launch) { return result.report["launches"][launch]["cycles"].get<double>(); };
  const auto interval = [](WarpWork work) { return kThreads950.work[static_cast<size_t>(work)].interval; };

  // A few instructions around each operation are the compiler's choice.
  constexpr double kSlack = 6;
  const auto beyond = [&](size_t launch, size_t other) { return (cycles(launch) - cycles(other)) / (16 * 8); };
  const double simple = interval(WarpWork::Simple);
  const double integer = interval(WarpWork::Integer);
  for (const size_t launch : {1, 2}) EXPECT_NEAR(beyond(launch, 0), interval(WarpWork::Special) - simple, 2) << launch;
  EXPECT_NEAR(beyond(3, 0), 25 * simple + 2 * integer, kSlack);
  for (const size_t launch : {4, 5})
    EXPECT_NEAR(beyond(launch, 0), interval(WarpWork::Divide) - simple, kSlack) << launch;
  EXPECT_GE(beyond(6, 0), interval(WarpWork::WideDivide) - simple);
  // One lane with a large angle holds up its warp as long as all do.
  for (const size_t launch : {10, 11}) EXPECT_NEAR(beyond(launch, 3), 6 * simple + 61 * integer, 2 * kSlack) << launch;

  // On the scalar unit a sum takes 3 cycles and a division 14, however many share a basic block.
  EXPECT_NEAR((cycles(13) - cycles(12)) / 1000, 3 * 3, 1);
  EXPECT_NEAR((cycles(14) - cycles(12)) / 1000, 14 - 3, 1);

  const auto scalar_time = [&](size_t launch) { return result.report["launches"][launch]["pipes"]["S"]["busy_us"]; };
  EXPECT_EQ(scalar_time(16), scalar_time(15)) << "S issues a call once, however many fences its threads pass";

  constexpr double kAtomics = 8 * 1024;
  EXPECT_NEAR(cycles(7) / kAtomics, kThreads950.atomic.posted, 1);
  EXPECT_NEAR(cycles(8) / kAtomics, kThreads950.atomic.alone, 1);
  EXPECT_NEAR(cycles(9) / kAtomics, kThreads950.atomic.alone, 1);
}

}  // namespace
}  // namespace ascsim::test
