#include <gmock/gmock.h>

#include "tests/support/command_line.h"

namespace ascsim::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

CommandResult host_calls(const std::string& mode) {
  return Workspace().run({ASCSIM_TEST_PROGRAMS "/host_calls.asc", "--", mode});
}

CommandResult run_source(const std::string& text) {
  const Workspace folder;
  return folder.run({folder.write("main.cpp", text)});
}

std::vector<std::string> kernels_of(const CommandResult& result) {
  std::vector<std::string> names;
  for (const auto& launch : result.report.at("launches")) names.push_back(launch.at("kernel"));
  return names;
}

TEST(Program, LaunchesInEveryForm) {
  const CommandResult result = host_calls("launches");
  ASSERT_EQ(result.exit_code, 0) << result;
  EXPECT_THAT(kernels_of(result), ElementsAre("fill<int>", "fill", "shared_arrays"));
}

TEST(Program, GetsOneSyncAddressFromBothRuntimes) {
  const Workspace folder;
  folder.write("main.cpp", R"(#include "acl/acl.h"
#include "runtime/rt_ffts.h"
__global__ __aicore__ void idle() {}
int main() {
  void* newer = nullptr;
  uint64_t older = 0;
  uint32_t bytes = 0;
  if (aclrtGetHardwareSyncAddr(&newer) != ACL_SUCCESS || rtGetC2cCtrlAddr(&older, &bytes) != RT_ERROR_NONE) return 8;
  idle<<<1, nullptr, nullptr>>>();
  return older != 0 && older == reinterpret_cast<uint64_t>(newer) && bytes > 0 ? 0 : 9;
}
)");
  const CommandResult result = folder.run({"main.cpp", "--chip", "910b"});
  EXPECT_EQ(result.exit_code, 0) << result;
}

TEST(Program, LaunchesAsAUnitTestDoes) {
  const CommandResult result = Workspace().run({ASCSIM_TEST_PROGRAMS "/debug_run.asc"});
  ASSERT_EQ(result.exit_code, 0) << result;
  EXPECT_THAT(kernels_of(result), ElementsAre("plain", "(store<3, 1>)", "store<2, 0>", "wrapper"));
}

TEST(Program, MisuseIsRefusedAndReported) {
  const CommandResult result = host_calls("misuse");
  EXPECT_EQ(result.exit_code, 1) << result;
  EXPECT_EQ(result.report.at("program_exit"), 0) << result;
  EXPECT_THAT(result.out, HasSubstr("refused: the 32 bytes of the destination are not within one live device"));
}

TEST(Program, FindingNamesTheAllocationAfterItsParameter) {
  const CommandResult result = host_calls("overrun");
  ASSERT_THAT(result.codes(), ElementsAre("out-of-bounds")) << result;
  EXPECT_THAT(result.report["findings"][0]["message"].get<std::string>(), HasSubstr("`result"));
}

TEST(Program, AGraphRunsWhenItIsExecutedAndUnwrittenBytesAreNamed) {
  const CommandResult result = host_calls("graphs");
  ASSERT_EQ(result.report.at("program_exit"), 0) << result;
  EXPECT_THAT(result.codes(), ElementsAre("bad-argument", "bad-argument", "uninitialised", "bad-argument"));
  EXPECT_THAT(kernels_of(result), ElementsAre("fill", "fill"));
  EXPECT_THAT(result.out, HasSubstr("copies uninitialised data to the host: 4 of its 4 bytes"));
}

TEST(Program, AKernelGoesOnAfterALoadJustPastItsAllocation) {
  const CommandResult result = host_calls("beyond");
  EXPECT_THAT(result.codes(), ElementsAre("out-of-bounds")) << result;
  EXPECT_EQ(result.report.at("program_exit"), 3);
}

TEST(Program, ExitRunsStaticDestructors) {
  const CommandResult result = host_calls("exit");
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_EQ(result.report.at("program_exit"), 7);
  EXPECT_THAT(result.out, HasSubstr("constructed\ndestroyed 0\n"));
}

TEST(Program, AbortIsACrashAndRunsNoDestructor) {
  const CommandResult result = host_calls("abort");
  EXPECT_THAT(result.codes(), ElementsAre("crash")) << result;
  EXPECT_THAT(result.out, Not(HasSubstr("destroyed")));
}

TEST(Program, StaticConstructorMayCrashOrExit) {
  const CommandResult crashed = run_source("int* volatile p;\nint n = *p;\nint main() {}");
  EXPECT_EQ(crashed.exit_code, 1);
  ASSERT_THAT(crashed.codes(), ElementsAre("crash")) << crashed;
  EXPECT_EQ(crashed.report["findings"][0]["first"]["line"], 2);
  const CommandResult left = run_source("#include <cstdlib>\nint n = (std::exit(5), 0);\nint main() {}");
  EXPECT_EQ(left.report.at("program_exit"), 5) << left;
}

}  // namespace
}  // namespace ascsim::test
