#include <csignal>
#include <map>
#include <thread>

#include "tests/driver/kernels.h"

namespace ascsim::test {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using Verdicts = std::map<std::string, std::string>;

class SuiteTest : public ScaleTest {};

Verdicts verdicts_of(const CommandResult& result) {
  Verdicts verdicts;
  for (const nlohmann::json& report : result.report.at("cases")) verdicts[report.at("name")] = report.at("verdict");
  return verdicts;
}

TEST_F(SuiteTest, EachCaseFailsAloneAndTheWorstDecidesTheExitCode) {
  add_case("bad", R"({"format": 1, "sorce": "k.cpp"})");
  add_case("clean", scale_case(kNone));
  add_case("endless", scale_case(kEndlessLoop));
  add_case("killed", R"({"format": 1, "source": "k.cpp"})");
  write("killed/k.cpp",
        "#include <csignal>\n#include <cstdio>\n"
        "int main() { std::fputs(\"last words\\n\", stderr); std::raise(SIGKILL); }");
  add_case("racy", scale_case(kRace));
  const Words limits{"--timeout", "2", "--work-limit", "1e18"};
  const auto with = [&](Words words) {
    words.insert(words.end(), limits.begin(), limits.end());
    return test(words);
  };

  const CommandResult all = with({".", "-j", "2", "--junit", "r.xml", "--sarif", "r.sarif"});
  EXPECT_EQ(all.exit_code, 2) << all;
  EXPECT_EQ(verdicts_of(all), (Verdicts{{"bad", "bad-input"},
                                        {"clean", "passed"},
                                        {"endless", "no-verdict"},
                                        {"killed", "no-verdict"},
                                        {"racy", "failed"}}));
  EXPECT_THAT(all.out,
              AllOf(HasSubstr("PASS clean"), HasSubstr("unknown key `sorce`"), HasSubstr("last words"),
                    HasSubstr("error[pipe-race]"), Not(HasSubstr("\x1b")), EndsWith("\n1 passed, 4 failed\n")));
  EXPECT_THAT(read("r.xml"), HasSubstr(R"(tests="5")"));
  EXPECT_EQ(nlohmann::json::parse(read("r.sarif"))["runs"][0]["results"][0]["ruleId"], "pipe-race");

  EXPECT_EQ(test({"endless", "racy", "--work-limit", "100000"}).exit_code, 1);
  EXPECT_EQ(test({"endless", "clean", "--work-limit", "100000"}).exit_code, 3);
  EXPECT_EQ(test({".", "--filter", "cl*n"}).exit_code, 0);
  EXPECT_EQ(test({".", "--filter", "nothing"}).exit_code, 3);
}

TEST_F(SuiteTest, ACaseThatIgnoresTheTimeLimitIsKilled) {
  write("deaf.cpp", "#include <signal.h>\nint main() { raise(SIGSTOP); }");
  const CommandResult result = test({"deaf.cpp", "--timeout", "0.5"});
  EXPECT_EQ(result.exit_code, 3) << result;
  EXPECT_EQ(result.report["cases"][0]["stop"]["reason"], "timeout");
}

TEST_F(SuiteTest, CtrlCSkipsTheRestAndStillReports) {
  add_case("a", scale_case(kNone));
  add_case("b", scale_case(kEndlessLoop));
  add_case("c", scale_case(kNone));
  const pid_t process = start({"test", ".", "-j", "1", "--work-limit", "1e18", "--junit", "r.xml"});
  while (read(".out").empty() && read(".err").empty()) std::this_thread::sleep_for(std::chrono::milliseconds(10));
  kill(process, SIGINT);
  const CommandResult result = finish(process);
  EXPECT_EQ(result.exit_code, 3) << result;
  EXPECT_THAT(result.out, EndsWith("1 passed, 0 failed, 2 skipped\n"));
  EXPECT_THAT(read("r.xml"), HasSubstr("</testsuites>"));
}

TEST_F(SuiteTest, ExactlyTheExpectedFindingsPass) {
  const std::string line = std::to_string(line_of(kScale, "Muls("));
  add_case("met",
           scale_case(kRace, R"("findings": [{"code": "pipe-race", "fix": "V_MTE3", "lines": [)" + line + "]}]"));
  add_case("hang", scale_case(kHang, R"("findings": [{"code": "deadlock"}])"));
  add_case("missing", scale_case(kNone, R"("findings": [{"code": "pipe-race"}])"));
  add_case("other", scale_case(kRace, R"("findings": [{"code": "pipe-race", "hazard": "WAW"}])"));
  const CommandResult result = test({".", "-j", "1"});
  EXPECT_EQ(verdicts_of(result),
            (Verdicts{{"met", "passed"}, {"hang", "passed"}, {"missing", "failed"}, {"other", "failed"}}))
      << result;
}

TEST_F(SuiteTest, TheShardsTogetherAreTheWholeRun) {
  for (const char* name : {"a", "b 空格", "c", "d", "e"}) add_case(name, scale_case(name[0] % 2 == 0 ? kRace : kNone));
  const auto add_reports = [&](const std::string& shard, std::multimap<std::string, nlohmann::json>& reports) {
    CommandResult result = test({".", "-j", "1", "--shard", shard});
    for (nlohmann::json& report : result.report.at("cases")) {
      report.erase("seconds");
      reports.emplace(report["name"], report);
    }
  };
  std::multimap<std::string, nlohmann::json> whole;
  std::multimap<std::string, nlohmann::json> united;
  add_reports("1/1", whole);
  for (const char* shard : {"1/3", "2/3", "3/3"}) add_reports(shard, united);
  EXPECT_EQ(whole.size(), 5);
  EXPECT_EQ(united, whole);
  EXPECT_EQ(ascsim({"test", ".", "--shard", "6/6"}).out, "0 passed, 0 failed\n");
  EXPECT_EQ(ascsim({"test", ".", "--shard", "2/3", "--list"}).out, "b 空格\ne\n");
}

TEST_F(SuiteTest, ASuppressionIsUnusedOnlyIfNoCaseUsesIt) {
  write("scale.cpp", replaced(replaced(kScale, "factor, 64);", "factor, 64);  // ascsim: suppress(pipe-race) known"),
                              "TPipe pipe;", "TPipe pipe;  // ascsim: suppress(misaligned) stale"));
  add_case("clean", scale_case(kNone));
  add_case("racy", scale_case(kRace));
  const CommandResult suite = test({".", "-j", "1"});
  EXPECT_EQ(suite.exit_code, 0) << suite;
  EXPECT_THAT(suite.out, AllOf(HasSubstr("1 finding suppressed"), HasSubstr("suppress(misaligned) stale"),
                               Not(HasSubstr("suppress(pipe-race)"))));

  const CommandResult alone = run({"racy"});
  EXPECT_EQ(alone.exit_code, 0) << alone;
  EXPECT_EQ(alone.report["suppressed"], 1);
}

TEST_F(SuiteTest, AFileSuppressesByFunction) {
  add_case("racy", scale_case(kRace));
  write("known.json", R"({"format": 1, "suppressions": [{"code": "pipe-race", "function": "scale"},
                                                        {"code": "pipe-race", "file": "other.cpp"}]})");
  const CommandResult result = test({"racy", "--suppressions", "known.json"});
  EXPECT_EQ(result.exit_code, 0) << result;
  EXPECT_THAT(result.out, HasSubstr("suppressions[1]: pipe-race in other.cpp"));
}

TEST_F(SuiteTest, ABaselineSurvivesMovedLinesAndFailsWhatIsNew) {
  add_case("racy", scale_case(kRace));
  EXPECT_EQ(test({"racy", "--baseline", "known.json"}).exit_code, 2);
  ASSERT_EQ(test({"racy", "--baseline", "known.json", "--update-baselines"}).exit_code, 0);

  write("scale.cpp", "// a new header\n\n" + replaced(kScale, "  Muls(", "\n      Muls("));
  const CommandResult moved = test({"racy", "--baseline", "known.json"});
  EXPECT_EQ(moved.exit_code, 0) << moved;
  EXPECT_EQ(moved.report["cases"][0]["suppressed"], 1);

  write("scale.cpp", replaced(replaced(kScale, "SetFlag<HardEvent::MTE2_V>(EVENT_ID0);", ""),
                              "WaitFlag<HardEvent::MTE2_V>(EVENT_ID0);", ""));
  const CommandResult worse = test({"racy", "--baseline", "known.json"});
  EXPECT_EQ(worse.exit_code, 1) << worse;
  EXPECT_THAT(worse.out, HasSubstr("MTE2_V"));
}

TEST_F(SuiteTest, ACycleBaselineFailsACaseThatGotSlower) {
  add_case("clean", scale_case(kNone));
  ASSERT_EQ(test({"clean", "--cycle-baseline", "cycles.json", "--update-baselines"}).exit_code, 0);
  EXPECT_EQ(test({"clean", "--cycle-baseline", "cycles.json", "--cycle-tolerance", "0"}).exit_code, 0);
  // On one core the two blocks take turns.
  const CommandResult slower = test({"clean", "--cycle-baseline", "cycles.json", "--cores", "1"});
  EXPECT_EQ(slower.exit_code, 1) << slower;
  EXPECT_THAT(slower.out, HasSubstr("more than the baseline's"));
  EXPECT_EQ(test({"clean", "--cycle-baseline", "cycles.json", "--cores", "1", "--cycle-tolerance", "100"}).exit_code,
            0);
}

}  // namespace
}  // namespace ascsim::test
