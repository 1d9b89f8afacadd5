#include <gmock/gmock.h>

#include "tests/support/command_line.h"

namespace ascsim::test {
namespace {

// A half has no 2049, so the first two lines show which type the conditional has.
constexpr std::string_view kNeedsRepairs = R"(#include <cstdio>
#include "kernel_operator.h"
using namespace AscendC;
namespace GroupBarrier { constexpr int kOwn = 7; }
constexpr int THREE = 30;
namespace AscendC { namespace MicroAPI { constexpr int kReopened = 1; } }
static_assert(AscendC::Reg::kReopened == MicroAPI::kReopened);
template <class T> float pick(bool first, T value) { return first ? value : 2049; }
template <class T> struct Op {
  static constexpr ErfConfig kConfig = {ErfAlgo::SUBSECTION_POLYNOMIAL_APPROXIMATION};
  static void run(LocalTensor<T> x) { Erf<T, false, kConfig>(x, x, 8); }
};
auto* erf_of_floats = Op<float>::run;
void (*by_address)(const LocalTensor<float>&, const LocalTensor<float>&, uint32_t) = Sinh<float, false>;
static_assert(std::is_same_v<__bf16, bfloat16_t>);
int main(int count, char**) {
  std::printf("%g %g %g ", pick(false, half(1)), pick(false, int8_t{1}), pick(true, half(1.5)));
  std::printf("%g ", count > 5 ? half(1) : count > 4 ? half(2) : 2049.0f);
  volatile half kept[2];
  kept[0] = half(3);
  kept[1] = kept[0];
  kept[1] += 1;
  const half sum = kept[0] + kept[1];
  std::printf("%g %u %d %d.", float(sum), FOUR + AscendC::TWO, THREE, GroupBarrier::kOwn);
})";

TEST(Repairs, WhatTheDeviceCompilerTakesCompilesAndMeansTheSame) {
  const Workspace folder;
  const CommandResult result = folder.run({folder.write("main.cpp", kNeedsRepairs), "--chip", "950"});
  EXPECT_THAT(result.out, ::testing::HasSubstr("2048 2049 1.5 2049 7 6 30 7.")) << result;
}

TEST(Repairs, AnErrorOfTheSourceIsAllThatIsLeft) {
  const Workspace folder;
  const CommandResult result =
      folder.run({folder.write("main.cpp", "#include \"kernel_operator.h\"\nint main() { return TWO + FIFTY; }")});
  EXPECT_EQ(result.exit_code, 2);
  EXPECT_THAT(result.err, ::testing::HasSubstr("undeclared identifier 'FIFTY'"));
  EXPECT_THAT(result.err, ::testing::Not(::testing::HasSubstr("'TWO'")));
}

}  // namespace
}  // namespace ascsim::test
