// `ascsim exec`
#include <gmock/gmock.h>

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "tests/library/host_program.h"

namespace ascsim::test {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

class Exec : public testing::Test, protected Workspace {
 protected:
  // `script` runs below it.
  CommandResult exec(const std::string& options, const std::string& script) const {
    return with_program(*this, "\"$ascsim\" exec " + options + " -- sh -c '" + script + "'");
  }

  std::vector<std::string> saved_cases() const {
    std::vector<std::string> folders;
    for (const auto& entry : std::filesystem::directory_iterator(path() / "ascsim-out"))
      folders.push_back(entry.path());
    return folders;
  }
};

TEST_F(Exec, GivesOneReportForAllProcessesWhateverTheirStatus) {
  const CommandResult result = exec("--json r.json --sarif r.sarif --junit r.xml --html r.html",
                                    "program clean; program race & program wider-race race-in-fork; wait; true");
  EXPECT_EQ(result.exit_code, 1) << result;
  EXPECT_EQ(occurrences("error[pipe-race]", result.out), 1U) << result;
  EXPECT_THAT(result.out,
              AllOf(HasSubstr("`program race`"), HasSubstr("4 launches ran 1 of 1 tiling key and 4 of 5 sync lines")));
  const nlohmann::json report = nlohmann::json::parse(read("r.json")).at("cases").at(0);
  EXPECT_EQ(report.at("launches").size(), 4U);
  ASSERT_EQ(report.at("findings").size(), 1U);
  EXPECT_EQ(report.at("findings")[0].at("count"), 3);
  for (const char* file : {"r.sarif", "r.xml", "r.html"}) EXPECT_THAT(read(file), HasSubstr("pipe-race")) << file;
}

TEST_F(Exec, HasTheExitCodesOfARun) {
  EXPECT_EQ(exec("", "program clean").exit_code, 0);
  EXPECT_EQ(exec("", "program clean status-5").exit_code, 1);
  EXPECT_EQ(exec("", "program clean unmodelled").exit_code, 3);
  EXPECT_EQ(exec("--work-limit 100000", "program endless").exit_code, 3);
  const CommandResult idle = exec("", "program chip");
  EXPECT_EQ(idle.exit_code, 3);
  EXPECT_THAT(idle.out, HasSubstr("there was no launch"));
  const CommandResult missing = ascsim({"exec", "--", "./missing"});
  EXPECT_EQ(missing.exit_code, 2);
  EXPECT_THAT(missing.err, HasSubstr("cannot run ./missing"));
  EXPECT_EQ(ascsim({"exec"}).exit_code, 2);
}

TEST_F(Exec, HasNoVerdictIfAProcessDiesInALaunch) {
  const CommandResult result =
      exec("",
           "program clean; program endless & "
           "until test $(grep -ao middle \"$ASCSIM_EXEC/log\" | wc -l) -ge 2; do sleep 0.05; done; kill -9 $!");
  EXPECT_EQ(result.exit_code, 3) << result;
  EXPECT_THAT(result.out, HasSubstr("a process ended in the middle of a launch"));
}

TEST_F(Exec, KnowsAFindingByItsPlaceAndNotByItsShapeOrItsTest) {
  ASSERT_EQ(exec("--baseline known.json --update-baselines", "program race").exit_code, 0);
  const CommandResult known = exec("--baseline known.json", "cd / && \"$OLDPWD/program\" wider-race race-in-thread");
  EXPECT_EQ(known.exit_code, 0) << known;
  EXPECT_THAT(known.out, HasSubstr("1 in the baseline"));
  EXPECT_FALSE(has("ascsim-out"));
  const CommandResult fresh = exec("--baseline known.json", "program race overrun");
  EXPECT_EQ(fresh.exit_code, 1) << fresh;
  EXPECT_THAT(fresh.out, AllOf(HasSubstr("error[out-of-bounds]"), Not(HasSubstr("pipe-race"))));
  EXPECT_THAT(exec("--baseline known.json", "program clean").out, HasSubstr("nothing to suppress here"));
}

TEST_F(Exec, AppliesSuppressionsInEachProcess) {
  write("known.json", R"({"format": 1, "suppressions": [{"code": "pipe-race", "function": "twice"}]})");
  const CommandResult result = exec("--suppressions known.json", "program clean && program race");
  EXPECT_EQ(result.exit_code, 0) << result;
  EXPECT_THAT(result.out, AllOf(HasSubstr("1 suppressed"), Not(HasSubstr("nothing to suppress"))));
}

TEST_F(Exec, SavesAFailingLaunchOnceAsACaseThatCanBeProvedAndTraced) {
  const CommandResult result = exec("", "program race race; program wider-race");
  const std::vector<std::string> cases = saved_cases();
  ASSERT_EQ(cases.size(), 1U) << result;
  EXPECT_THAT(result.out, HasSubstr(std::filesystem::path(cases[0]).filename()));
  const CommandResult again = run({cases[0], "--witness", "--vcd", "race.vcd"});
  ASSERT_THAT(again.codes(), ElementsAre("pipe-race")) << again;
  EXPECT_EQ(again.report.at("findings")[0].at("witness").at("outcome"), "changes");
  EXPECT_THAT(read("race.vcd"), HasSubstr("Muls"));
}

TEST_F(Exec, SavesViewsAndTheAddressesWithinAStruct) {
  const CommandResult result = exec("--json r.json", "program overrun");
  ASSERT_EQ(result.exit_code, 1) << result;
  const nlohmann::json first = nlohmann::json::parse(read("r.json")).at("cases").at(0).at("findings").at(0);
  const CommandResult again = run({saved_cases().at(0)});
  ASSERT_THAT(again.codes(), ElementsAre("out-of-bounds")) << again;
  EXPECT_EQ(again.report.at("findings")[0].at("message"), first.at("message"));
}

TEST_F(Exec, LeavesOutWhatATestExpectedOrSkipped) {
  const CommandResult result =
      exec("--work-limit 100000", "export ASCSIM_QUIET=1; program race expect; program endless skip; program clean");
  EXPECT_EQ(result.exit_code, 0) << result;
  EXPECT_THAT(result.out, HasSubstr("1 test skipped: too slow"));
  EXPECT_EQ(exec("", "ASCSIM_QUIET=1 program expect race").exit_code, 1);
}

TEST_F(Exec, CountsTheRunsOfAscsimItself) {
  const std::string script =
      "\"$0\" run \"$1\" --chip 910b --entry twice --arg 'x=float[8]:ramp' --arg y=x "
      "--arg uint32:8 --arg bool:false >/dev/null; true";
  const CommandResult result = ascsim({"exec", "--", "sh", "-c", script, executable(), ASCSIM_KERNELS});
  EXPECT_EQ(result.exit_code, 1) << result;
  EXPECT_THAT(result.out, HasSubstr("error[pipe-race]"));
}

}  // namespace
}  // namespace ascsim::test
