// Faults of plain C++ in a kernel, which clang's instrumentation finds.
#include <gmock/gmock.h>

#include <string>

#include "tests/support/command_line.h"

namespace ascsim::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr const char* kScalarKernels = R"(#include "kernel_operator.h"
#define KERNEL(name) __global__ __aicore__ void name(__gm__ int* g, int n)
KERNEL(store) { int dims[8]; for (int i = 0; i <= n; ++i) dims[i] = i; g[0] = dims[n % 8]; }
KERNEL(load) { int dims[8] = {}; g[0] = dims[7 - n]; }
KERNEL(member) { struct { int dims[8], after; } op{}; op.dims[n] = 1; g[0] = op.after; }
__simt_vf__ inline void thread(__gm__ int* g, int n) { int own[8] = {}; own[n] = 1; g[threadIdx.x] = own[0]; }
KERNEL(threads) { asc_vf_call<thread>(dim3(2), g, n); }
__aicore__ int forgets(int n) { if (n < 8) return 1; }
KERNEL(no_value) { g[0] = forgets(n); }
KERNEL(unreachable) { if (n == 8) __builtin_unreachable(); g[0] = 1; }
struct Header { int count, items[1]; };
KERNEL(habits) {
  int dims[8] = {};
  for (int* at = dims; at != &dims[n]; ++at) *at = 1;
  ((__gm__ Header*)g)->items[n] = dims[7];
}
#define SUM int sum = 0; for (int i = 0; i < 5000; ++i) sum += table[(unsigned)i % n]; g[0] = sum
KERNEL(by_index) { int table[64] = {n}; SUM; }
KERNEL(by_pointer) { int array[64] = {n}; int* table = array; SUM; }
)";

class UndefinedBehaviour : public ::testing::Test {
 protected:
  UndefinedBehaviour() { in.write("k.cpp", kScalarKernels); }

  CommandResult launch(const std::string& entry, const std::string& n) const {
    return in.run({"k.cpp", "--entry", entry, "--arg", "g=int32[16]:fill:0", "--arg", "int32:" + n});
  }

  Workspace in;
};

TEST_F(UndefinedBehaviour, IsAnErrorAtItsLineAndOnlyPastTheBoundary) {
  const struct {
    const char* entry;
    const char* code;
    int line;
    const char* words;
  } faults[] = {{"store", "out-of-bounds", 3, "index 8 is outside the array"},
                {"load", "out-of-bounds", 4, "index -1 is outside the array"},
                {"member", "out-of-bounds", 5, "index 8"},
                {"threads", "out-of-bounds", 6, "index 8"},
                {"no_value", "crash", 8, "without returning a value"},
                {"unreachable", "crash", 10, "unreachable"}};
  for (const auto& fault : faults) {
    const CommandResult result = launch(fault.entry, "8");
    EXPECT_EQ(result.exit_code, 1) << result;
    ASSERT_THAT(result.codes(), ElementsAre(fault.code)) << result;
    EXPECT_EQ(result.report["findings"][0]["first"]["line"], fault.line);
    EXPECT_THAT(result.out, HasSubstr(fault.words));
    EXPECT_EQ(launch(fault.entry, "7").exit_code, 0) << fault.entry;
  }
}

TEST_F(UndefinedBehaviour, ATrailingArrayAndAnEndAddressAreFine) {
  const CommandResult result = launch("habits", "8");
  EXPECT_EQ(result.exit_code, 0) << result;
}

// An index on a pointer is not checked.
TEST_F(UndefinedBehaviour, CheckingAnIndexCostsNoCycles) {
  const auto cycles = [&](const char* entry) {
    return launch(entry, "50").report["launches"][0]["cycles"].get<double>();
  };
  EXPECT_NEAR(cycles("by_index") / cycles("by_pointer"), 1, 0.002);
}

}  // namespace
}  // namespace ascsim::test
