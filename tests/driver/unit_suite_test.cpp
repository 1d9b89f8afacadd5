// GoogleTest kernel suites, in an operator's tests/ut/op_kernel and on their own.
#include <gmock/gmock.h>

#include <filesystem>
#include <set>
#include <string>

#include "tests/support/command_line.h"

namespace ascsim::test {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr const char* kScaleSuite = "ops/math/scale/tests/ut/op_kernel";

// Key 1 lacks the flag before its scalar read. Under the debug macro it logs, with strings on the host's heap.
constexpr const char* kScaleKernel = R"(#include "kernel_operator.h"
#include <string>
using namespace AscendC;
extern "C" __global__ __aicore__ void scale(GM_ADDR x, GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_2);
  GET_TILING_DATA(data, tiling);
  GlobalTensor<DTYPE_X> values;
  values.SetGlobalBuffer((__gm__ DTYPE_X*)x);
  LocalTensor<DTYPE_X> local(TPosition::VECCALC, 0, 8);
  DataCopy(local, values, 8);
  TILING_KEY_IS(1); if (TILING_KEY_IS(0)) PipeBarrier<PIPE_ALL>();
  values.SetValue(8, local.GetValue(0) * data.factor + data.offset);
#ifdef __CCE_KT_TEST__
  PipeBarrier<PIPE_ALL>();
  const LocalTensor<DTYPE_X> next(TPosition::VECCALC, 32, 8);
  assert(next.GetPhyAddr() - local.GetPhyAddr() == 8 && local[8].GetPhyAddr() == next.GetPhyAddr());
  printf("%s\n", std::string(data.factor * 10, '*').c_str());
#endif
})";

constexpr const char* kScaleTests = R"(#include <gtest/gtest.h>
#include "tikicpulib.h"
#include "graph/types.h"
#include "numbers.h"
static_assert(ge::DT_INT32 == 3);
extern "C" __global__ __aicore__ void scale(GM_ADDR x, GM_ADDR tiling);
int scaled(int value, int key) {
  auto* x = (int32_t*)AscendC::GmAlloc(64);
  auto* tiling = (ScaleTiling*)AscendC::GmAlloc(sizeof(ScaleTiling));
  x[0] = value;
  tiling->factor = 3;
  tiling->offset = 0;
  AscendC::SetKernelMode(KernelMode::AIV_MODE);
  ICPU_SET_TILING_KEY(key);
  ICPU_RUN_KF(scale, 1, (uint8_t*)x, (uint8_t*)tiling);
  return x[8];
}
TEST(Scale, Racy) { scaled(1, 1); }
TEST(Scale, FromScript) {
  ASSERT_EQ(system("cd ../../../../math/scale/tests/ut/op_kernel/data && sh make.sh"), 0);
  ASSERT_EQ(system("cp -r ../../../../math/scale/tests/ut/op_kernel/data ."), 0);
  EXPECT_EQ(scaled(read_number("data/x.txt"), 0), 42);
}
TEST(Scale, RacyAgain) { scaled(1, 1); })";

class UnitSuites : public ::testing::Test {
 protected:
  UnitSuites() {
    in.write("ops/common/inc/op_kernel/shared.h", "");
    in.write("ops/tests/ut/op_kernel/numbers.h", "int read_number(const char* file);\n");
    in.write("ops/tests/ut/op_kernel/numbers.cpp", R"(#include <stdio.h>
int read_number(const char* file) { int n = 0; fscanf(fopen(file, "r"), "%d", &n); return n; })");
    in.write("ops/tests/ut/op_kernel/unused.h", "");
    in.write("ops/tests/ut/op_kernel/unused.cpp", "#error only the helpers that a suite includes are built\n");
    in.write("ops/math/scale/CMakeLists.txt", "add_kernel_sources(COMPUTE_UNITS ascend910b AUTO_SYNC false)\n");
    in.write("ops/math/scale/op_kernel/scale.cpp", kScaleKernel);
    write_in_suite("CMakeLists.txt", "AddOpTestCase(scale \"ascend910B1\" \"-DDTYPE_X=int32_t\")\n");
    write_in_suite("scale_tiling_def.h", R"(struct ScaleTiling { int32_t factor, offset; };
#define GET_TILING_DATA(name, from) ScaleTiling name; memcpy(&name, from, sizeof name))");
    write_in_suite("test_scale.cpp", kScaleTests);
    write_in_suite("test_scale_apt.cpp", "#error this one is for the 950\n");
    write_in_suite("data/make.sh", "echo 14 > x.txt\n");
  }

  void write_in_suite(const std::string& name, const std::string& text) const {
    in.write(kScaleSuite + ("/" + name), text);
  }

  std::set<std::filesystem::path> files_of_checkout() const {
    return {std::filesystem::recursive_directory_iterator(in.path() / "ops"), {}};
  }

  Workspace in;
};

// What GoogleTest printed while it ran one test.
std::string output_of_test(const CommandResult& result, const std::string& test) {
  const size_t begin = result.out.find("[ RUN      ] " + test + '\n');
  if (begin == std::string::npos) return "";
  return result.out.substr(begin, result.out.find(test + " (", begin) - begin);
}

TEST_F(UnitSuites, TakeTheHostsTilingClassAHeaderOfTheirOwnAndTheKeyThatTheySet) {
  in.write("ops/math/relay/op_host/relay_def.cpp", "OP_ADD(Relay);");
  in.write("ops/math/relay/op_host/relay_tiling.h", R"(#include "register/tilingdata_base.h"
namespace optiling {
BEGIN_TILING_DATA_DEF(Plan)
TILING_DATA_FIELD_DEF(int64_t, value);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Relay, Plan)
})");
  in.write("ops/math/relay/op_kernel/relay.cpp", R"(#include "kernel_operator.h"
extern "C" __global__ __aicore__ void relay(GM_ADDR y, GM_ADDR tiling) {
  GET_TILING_DATA(plan, tiling);
#if TILING_KEY_VAR == 7
  *(__gm__ int64_t*)y = plan.value;
#endif
})");
  const std::string suite = "ops/math/relay/tests/ut/op_kernel";
  in.write(suite + "/CMakeLists.txt", "AddOpTestCase(relay ascend910B1 -DNOTHING)");
  in.write(suite + "/relay_tiling.h", "constexpr int kValue = 5;");
  in.write(suite + "/test_relay.cpp", R"(#include <gtest/gtest.h>
#include "tikicpulib.h"
#include "../../../op_host/relay_tiling.h"
using namespace optiling;
#include "../../../op_kernel/relay.cpp"
TEST(Relay, Copies) {
  auto* y = (int64_t*)AscendC::GmAlloc(8);
  auto* tiling = (int64_t*)AscendC::GmAlloc(8);
  *tiling = kValue;
  ICPU_SET_TILING_KEY(7);
  ICPU_RUN_KF(relay, 1, (uint8_t*)y, (uint8_t*)tiling);
  EXPECT_EQ(*y, 5);
})");
  const CommandResult result = in.run({suite});
  EXPECT_EQ(result.exit_code, 0) << result;
}

TEST_F(UnitSuites, AFindingFailsEachTestThatMeetsItAndNoOther) {
  const std::set<std::filesystem::path> before = files_of_checkout();
  const CommandResult result = in.run({kScaleSuite});
  EXPECT_EQ(result.exit_code, 1) << result;
  for (const char* test : {"Scale.Racy", "Scale.RacyAgain"}) {
    EXPECT_THAT(output_of_test(result, test),
                AllOf(HasSubstr("scale.cpp:12: Failure"), HasSubstr("error[pipe-race]"), HasSubstr("[  FAILED  ]")));
  }
  EXPECT_THAT(output_of_test(result, "Scale.FromScript"), AllOf(HasSubstr("[       OK ]"), Not(HasSubstr("race"))));
  EXPECT_THAT(result.codes(), ElementsAre("pipe-race"));
  EXPECT_EQ(result.report["chip"], "910b");
  EXPECT_THAT(result.report["warnings"].get<std::vector<std::string>>(),
              Contains(AllOf(HasSubstr("__CCE_KT_TEST__"), HasSubstr("scale.cpp:13 tests it around a sync"))));
  EXPECT_EQ(files_of_checkout(), before);

  const CommandResult filtered = in.run({kScaleSuite + std::string("/test_scale.cpp"), "--", "--gtest_filter=*Script"});
  EXPECT_EQ(filtered.exit_code, 0) << filtered;
  EXPECT_EQ(filtered.report["launches"].size(), 1);

  in.write("known.json", R"({"format": 1, "suppressions": [{"code": "pipe-race", "function": "scale"}]})");
  const CommandResult suppressed = in.run({kScaleSuite, "--suppressions", "known.json"});
  EXPECT_EQ(suppressed.exit_code, 0) << suppressed;
  EXPECT_THAT(suppressed.out, HasSubstr("[  PASSED  ] 3 tests"));
}

TEST_F(UnitSuites, FindTheHeadersOfTheOperatorsThatTheyDependOn) {
  in.write("ops/math/shift/op_kernel/arch22/shift.h", "#error found it\n");
  write_in_suite("CMakeLists.txt", R"(AddOpTestCase(scale "ascend910B1" "-DDTYPE_X=int32_t" "shift"))");
  write_in_suite("test_scale.cpp", "#include \"../op_kernel/arch22/shift.h\"\n");
  EXPECT_THAT(in.run({kScaleSuite}).err, HasSubstr("error: found it"));
}

TEST_F(UnitSuites, SayWhyOneCannotBeBuilt) {
  const auto expect_refusal = [](const CommandResult& result, const char* text) {
    EXPECT_EQ(result.exit_code, 2) << result;
    EXPECT_THAT(result.err, HasSubstr(text));
  };
  in.write("bare-clang", "#!/bin/sh\nexec clang++ -nostdinc \"$@\"\n");
  expect_refusal(
      in.shell("chmod +x bare-clang && ASCSIM_CLANG=./bare-clang \"$ascsim\" run " + std::string(kScaleSuite)),
      "install libgtest-dev");
  expect_refusal(in.run({kScaleSuite, "--chip", "950"}), "its tests are for 910b, not 950");
  write_in_suite("CMakeLists.txt", "AddOpTestCase(scale \"ascend310p1\" \"\")\n");
  expect_refusal(in.run({kScaleSuite}), "`AddOpTestCase` names ascend310p1");
  write_in_suite("CMakeLists.txt", "# AddOpTestCase(scale \"ascend910B1\" \"\")\n");
  expect_refusal(in.run({kScaleSuite}), "no `AddOpTestCase`");
}

TEST(PlainGoogleTest, NeedsNoCheckoutAndFailsOnAWarningOnlyWithWerror) {
  const Workspace in;
  in.write("test.cpp", R"(#include <gtest/gtest.h>
#include "tikicpulib.h"
__global__ __aicore__ void peek(GM_ADDR y) {
  AscendC::LocalTensor<uint8_t> fresh(AscendC::TPosition::VECCALC, 0, 32);
  *y = fresh.GetValue(0);
}
TEST(Kernel, Peeks) { ICPU_RUN_KF(peek, 1, (uint8_t*)AscendC::GmAlloc(1)); })");
  const CommandResult lenient = in.run({"test.cpp"});
  EXPECT_EQ(lenient.exit_code, 0) << lenient;
  EXPECT_THAT(output_of_test(lenient, "Kernel.Peeks"),
              AllOf(HasSubstr("warning[uninitialised]"), HasSubstr("[       OK ]")));
  const CommandResult strict = in.run({"test.cpp", "--werror"});
  EXPECT_EQ(strict.exit_code, 1) << strict;
  EXPECT_THAT(output_of_test(strict, "Kernel.Peeks"), HasSubstr("[  FAILED  ]"));
}

}  // namespace
}  // namespace ascsim::test
