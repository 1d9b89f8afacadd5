#include "sim/chip/thread_profile.h"
#include "tests/cli/kernels.h"

namespace ascsim::test {
namespace {

// The launches differ in one operation, which 16 warps for each scheduler run 8 times.
constexpr std::string_view kOneOperation = R"(#include "acl/acl.h"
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
REPEAT(quotient, unsigned, x / y)
REPEAT(remainder_of, unsigned, (x + 9) % y)
REPEAT(wide_quotient, unsigned long, x / y)
__global__ void posted(int* counter) { asc_atomic_add(counter, 1); }
__global__ void answered(int* counter) { [[maybe_unused]] volatile int before = asc_atomic_add(counter, 1); }
__global__ void answered_float(float* sum) { [[maybe_unused]] volatile float before = asc_atomic_add(sum, 1.0f); }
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
}
)";

TEST(SimtTiming, SeesEachKindOfOperationInCompiledCode) {
#if !defined(__x86_64__)
  GTEST_SKIP() << "only x86-64 code is read";
#endif
  const Workspace workspace;
  workspace.write("operations.asc", kOneOperation);
  const CommandResult result = workspace.run({"operations.asc"});
  ASSERT_EQ(result.exit_code, 0) << result;
  const auto cycles = [&](size_t launch) { return result.report["launches"][launch]["cycles"].get<double>(); };
  const auto interval = [](WarpWork work) { return kThreads950.work[static_cast<size_t>(work)].interval; };

  // A few instructions around each operation are the compiler's choice.
  constexpr double kSlack = 6;
  size_t launch = 1;
  for (const WarpWork work :
       {WarpWork::Special, WarpWork::Special, WarpWork::Routine, WarpWork::Divide, WarpWork::Divide}) {
    EXPECT_NEAR((cycles(launch) - cycles(0)) / (16 * 8), interval(work) - interval(WarpWork::Simple), kSlack) << launch;
    ++launch;
  }
  EXPECT_GE((cycles(6) - cycles(0)) / (16 * 8), interval(WarpWork::WideDivide));

  constexpr double kAtomics = 8 * 1024;
  EXPECT_NEAR(cycles(7) / kAtomics, kThreads950.atomic.posted, 1);
  EXPECT_NEAR(cycles(8) / kAtomics, kThreads950.atomic.alone, 1);
  EXPECT_NEAR(cycles(9) / kAtomics, kThreads950.atomic.alone, 1);
}

}  // namespace
}  // namespace ascsim::test
