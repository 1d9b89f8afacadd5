// A program that links the library, and that ascsim neither compiled nor started.
#include <gmock/gmock.h>

#include <csignal>
#include <filesystem>
#include <string>

#include "tests/library/host_program.h"

namespace ascsim::test {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;

CommandResult program(const std::string& steps) { return with_program(Workspace(), "exec program " + steps); }

TEST(AProcess, PassesWithItsOwnPathAndStatus) {
  const CommandResult passed = program("clean path");
  EXPECT_EQ(passed.exit_code, 0) << passed;
  EXPECT_EQ(passed.out, std::filesystem::canonical(ASCSIM_HOST_PROGRAM).string() + '\n');
  EXPECT_THAT(passed.err, AllOf(HasSubstr("1 launch"), HasSubstr("PASSED")));
  EXPECT_EQ(program("clean status-5").exit_code, 5);
}

TEST(AProcess, ThatLaunchesNothingPrintsNothing) {
  const CommandResult result = program("chip device-7");
  EXPECT_EQ(result.exit_code, 0) << result;
  EXPECT_EQ(result.out, "Ascend910B1\nerror 0, device 7\n");
  EXPECT_EQ(result.err, "");
}

TEST(AProcess, RefusesAChipThatDoesNotExist) {
  const CommandResult result = with_program(Workspace(), "ASCSIM_CHIP=none program chip");
  EXPECT_EQ(result.exit_code, 2);
  EXPECT_THAT(result.err, HasSubstr("ASCSIM_CHIP: unknown chip `none`"));
}

TEST(AProcess, PrintsARaceOnceAndFails) {
  const CommandResult result = program("race wider-race race");
  EXPECT_EQ(result.exit_code, 1) << result;
  EXPECT_EQ(occurrences("error[pipe-race]", result.err), 1U) << result;
  EXPECT_THAT(result.err, AllOf(HasSubstr("V_MTE3"), HasSubstr("3 launches"), HasSubstr("FAILED")));
}

TEST(AProcess, FailsWhereverTheLaunchIs) {
  for (const std::string steps : {"race-in-thread", "race-in-fork", "clean race-in-fork", "clean race-at-exit"}) {
    const CommandResult result = program(steps);
    EXPECT_EQ(result.exit_code, 1) << steps << '\n' << result;
    EXPECT_THAT(result.err, HasSubstr("error[pipe-race]")) << steps;
  }
}

TEST(AProcess, FailsHoweverItExits) {
  EXPECT_EQ(program("race _exit").exit_code, 1);
  EXPECT_EQ(program("race quick_exit").exit_code, 1);
  EXPECT_EQ(program("race status-5").exit_code, 5);
}

TEST(AProcess, GoesOnAfterAKernelCrashes) {
  const CommandResult result = program("trap clean chip");
  EXPECT_EQ(result.exit_code, 1) << result;
  EXPECT_THAT(result.err, HasSubstr("error[crash]"));
  EXPECT_EQ(result.out, "Ascend910B1\n");
}

TEST(AProcess, HasNoVerdictOnACallThatIsNotModelled) {
  const CommandResult result = program("unmodelled");
  EXPECT_EQ(result.exit_code, 3) << result;
  EXPECT_THAT(result.err, HasSubstr("aclrtSetDeviceSatMode"));
}

TEST(AProcess, KeepsItsOwnCrashesAndHandlers) {
  EXPECT_EQ(program("clean crash").exit_code, -SIGSEGV);
  EXPECT_EQ(program("own-handler").exit_code, 42);
  EXPECT_EQ(program("clean own-handler").exit_code, 42);
}

TEST(AProcess, IsToldOfALoadFromDeviceMemoryAtItsLine) {
  const CommandResult result = program("dereference");
  EXPECT_EQ(result.exit_code, 1) << result;
  EXPECT_EQ(result.out, "value 1\n");
  EXPECT_THAT(result.err, AllOf(ContainsRegex("host_program.cpp:[0-9]+.*out-of-bounds.*host code reads"),
                                HasSubstr("// reads device memory")));
}

TEST(AProcess, MustWaitBeforeItReadsPinnedMemory) {
  const CommandResult early = program("pinned-early");
  EXPECT_EQ(early.exit_code, 1) << early;
  EXPECT_THAT(early.err, AllOf(HasSubstr("error[stream-race]"), HasSubstr("// reads pinned memory")));
  const CommandResult waited = program("pinned-waited");
  EXPECT_EQ(waited.exit_code, 0) << waited;
  EXPECT_EQ(waited.out, "pinned 1\n");
}

TEST(AProcess, MayUseOnlyTheRestOfAPageThatAStreamIsFilling) {
  const CommandResult early = program("shared-early");
  EXPECT_EQ(early.exit_code, 1) << early;
  EXPECT_THAT(early.err, AllOf(HasSubstr("error[stream-race]"), HasSubstr("// reads a shared page")));
  const CommandResult waited = program("shared-waited");
  EXPECT_EQ(waited.exit_code, 0) << waited;
  EXPECT_EQ(waited.out, "shared 1\n");
}

TEST(AProcess, IsKeptFromTheDeviceMemoryThatItHasJustCopied) {
  const CommandResult result = program("dereference-after-copy");
  EXPECT_EQ(result.exit_code, 1) << result;
  EXPECT_EQ(result.out, "values 1 1\n");
  EXPECT_THAT(result.err, HasSubstr("host code reads"));
}

}  // namespace
}  // namespace ascsim::test
