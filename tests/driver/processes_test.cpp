// Whatever a program does to its process, a run ends with a true verdict or a named cause.
#include <gmock/gmock.h>

#include <chrono>
#include <csignal>
#include <filesystem>
#include <regex>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "tests/support/command_line.h"

namespace ascsim::test {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

class ProcessesTest : public ::testing::Test, protected Workspace {
 protected:
  static constexpr const char* kProgram = ASCSIM_SOURCES "/tests/driver/processes.asc";

  CommandResult clean(const std::string& mode, Words options = {}) const {
    options.insert(options.end(), {kProgram, "--", mode});
    return run(options);
  }
  CommandResult after_race(const std::string& mode) const { return run({kProgram, "--", mode, "racy"}); }

  CommandResult limited(const std::string& limit, const std::string& mode) const {
    EXPECT_EQ(ascsim({"cc", kProgram, "-o", "program.ask"}).exit_code, 0);
    return shell("ulimit " + limit + "; \"$ascsim\" run program.ask --json r.json -- " + mode);
  }

  void add_program_case(const std::string& mode) const {
    write(mode + ".case.json",
          nlohmann::json{{"format", 1}, {"source", kProgram}, {"program_arguments", {mode}}}.dump());
  }

  template <class Condition>
  static bool eventually(const Condition& holds) {
    for (int i = 0; i < 12000 && !holds(); ++i) std::this_thread::sleep_for(std::chrono::milliseconds(10));
    return holds();
  }
  bool its_process_ends() const {
    return eventually([process = std::stoi(read("pid"))] { return kill(process, 0) != 0; });
  }
};

TEST_F(ProcessesTest, ACleanProgramPassesHoweverItEnds) {
  for (const char* mode : {"clean-in-child", "child-returns", "child-exits", "child-aborts", "child-is-terminated",
                           "child-runs-shell", "quick_exit", "_exit", "pthread_exit", "thread-exits", "thread-goes-on",
                           "thread-awaits-input", "closes-streams", "redirects", "redirects-cout", "closes-all"}) {
    CommandResult result = clean(mode);
    EXPECT_EQ(result.exit_code, 0) << mode << result;
    EXPECT_EQ(result.report["verdict"], "passed") << mode;
    EXPECT_THAT(result.out, HasSubstr("PASSED")) << mode;
  }
}

TEST_F(ProcessesTest, ARaceIsReportedOnceHoweverTheProgramEnds) {
  for (const char* mode : {"race-in-child", "race-in-orphan", "child-exits", "quick_exit", "_exit", "exec",
                           "pthread_exit", "thread-exits", "closes-streams", "closes-all"}) {
    const CommandResult result = after_race(mode);
    EXPECT_EQ(result.exit_code, 1) << mode << result;
    ASSERT_THAT(result.codes(), ElementsAre("pipe-race")) << mode << result;
    EXPECT_EQ(result.report["findings"][0]["count"], 1) << mode;
  }
}

TEST_F(ProcessesTest, EveryLaunchOfEveryThreadCounts) {
  const CommandResult result = clean("two-threads");
  EXPECT_EQ(result.exit_code, 0) << result;
  EXPECT_EQ(result.report["launches"].size(), 201);
  EXPECT_EQ(clean("pthread_exit").report["launches"].size(), 2);
}

TEST_F(ProcessesTest, AWitnessFollowsAProgramThatAnotherThreadEnds) {
  CommandResult result = run({kProgram, "--witness", "--", "thread-exits", "racy"});
  EXPECT_EQ(result.report["findings"][0]["witness"]["program_exit"], 0) << result;
}

TEST_F(ProcessesTest, ACrashOnAnotherThreadIsAFinding) {
  EXPECT_THAT(clean("thread-crashes").codes(), ElementsAre("crash"));
  EXPECT_THAT(clean("thread-throws").out, HasSubstr("uncaught exception in host code: lost"));
}

TEST_F(ProcessesTest, WhatCannotBeFollowedIsNamed) {
  for (const auto& [mode, cause] : {std::pair{"exec", "through exec (of true)"},
                                    {"child-dies-in-launch", "ended in the middle of a launch"},
                                    {"child-runs-itself", "cannot run a program again"},
                                    {"system-call-exit", "the program ended ascsim's process with status 0"}}) {
    CommandResult result = clean(mode);
    EXPECT_EQ(result.exit_code, 3) << mode << result;
    EXPECT_THAT(result.out + result.err, HasSubstr(cause));
  }
}

TEST_F(ProcessesTest, TheProgramKeepsItsOwnOutput) {
  EXPECT_THAT(clean("quick_exit").out, HasSubstr("at_quick_exit"));
  clean("redirects");
  EXPECT_EQ(read("own.txt"), "own\n");
  clean("closes-all", {"--vcd", "run.vcd"});
  EXPECT_EQ(read("own.txt"), "own\n");
  EXPECT_THAT(read("run.vcd"), HasSubstr("Duplicate"));
}

TEST_F(ProcessesTest, TheTimeLimitEndsBlockedHostCode) {
  for (const char* mode : {"joins", "sleeps-once", "polls", "blocks-signals", "awaits-shell", "awaits-kernel"}) {
    CommandResult result = clean(mode, {"--timeout", "0.3", "--work-limit", "1e18"});
    EXPECT_EQ(result.exit_code, 3) << mode << result;
    EXPECT_EQ(result.report["stop"]["reason"], "timeout") << mode;
  }
}

TEST_F(ProcessesTest, SigtermEndsBlockedHostCodeAndKeepsTheFindings) {
  const pid_t process = start({"run", kProgram, "--", "joins", "racy"});
  EXPECT_TRUE(eventually([&] { return read(".err").find("ready") != std::string::npos; }));
  kill(process, SIGTERM);
  const CommandResult result = finish(process);
  EXPECT_EQ(result.exit_code, 1) << result;
  EXPECT_THAT(result.out, AllOf(HasSubstr("pipe-race"), HasSubstr("interrupted")));
}

TEST_F(ProcessesTest, NoProcessOutlivesTheRun) {
  EXPECT_EQ(clean("leaves-process").exit_code, 0);
  EXPECT_NE(kill(std::stoi(read("pid")), 0), 0);
}

TEST_F(ProcessesTest, NoProcessOutlivesSigkill) {
  add_program_case("sleeps-beside-process");
  for (const char* command : {"run", "test"}) {
    std::filesystem::remove(path() / "pid");
    const pid_t process = start({command, "sleeps-beside-process.case.json"});
    EXPECT_TRUE(eventually([&] { return has("pid"); }));
    kill(process, SIGKILL);
    finish(process);
    EXPECT_TRUE(its_process_ends()) << command;
  }
}

TEST_F(ProcessesTest, ClosedStreamsReachNoReport) {
  const CommandResult result =
      shell(std::string("\"$ascsim\" run ") + kProgram + " --json r.json -- _exit racy <&- >&- 2>&-");
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_EQ(nlohmann::json::parse(read("r.json"))["verdict"], "failed");
}

TEST_F(ProcessesTest, OneCaseNeverEndsASuite) {
  for (const char* mode : {"race-in-child", "child-aborts", "closes-all", "exec", "system-call-exit", "two-threads"}) {
    add_program_case(mode);
  }
  const CommandResult result = test({"."});
  EXPECT_EQ(result.exit_code, 1) << result;
  std::vector<std::string> verdicts;
  for (const nlohmann::json& report : result.report.at("cases")) verdicts.push_back(report.at("verdict"));
  EXPECT_THAT(verdicts, ElementsAre("passed", "passed", "no-verdict", "failed", "no-verdict", "passed")) << result;
}

TEST_F(ProcessesTest, AnAddressLimitIsNamedWithWhatWouldDo) {
  const CommandResult result = limited("-v 4194304", "_exit");
  EXPECT_EQ(result.exit_code, 3) << result;
  EXPECT_THAT(result.out, HasSubstr("address space (ulimit -v) is 4096 MiB"));
  std::smatch more;
  ASSERT_TRUE(std::regex_search(result.out, more, std::regex("needs (\\d+) MiB more")));
  EXPECT_EQ(limited("-v " + std::to_string((4096 + std::stoi(more[1])) * 1024), "_exit").exit_code, 0);
}

TEST_F(ProcessesTest, RunningOutOfMemoryIsNoCrash) {
  for (const char* mode : {"hungry-kernel", "hungry-host", "hungry-device"}) {
    const CommandResult result = limited("-d 204800", mode);
    EXPECT_EQ(result.exit_code, 3) << mode << result;
    EXPECT_THAT(result.out,
                AllOf(HasSubstr("out of memory"), HasSubstr("data (ulimit -d) is 200 MiB"), Not(HasSubstr("crash"))));
    EXPECT_EQ(nlohmann::json::parse(read("r.json"))["stop"]["reason"], "limit");
  }
}

}  // namespace
}  // namespace ascsim::test
