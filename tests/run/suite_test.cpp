#include <gmock/gmock.h>
#include <sys/wait.h>

#include <csignal>
#include <cstdio>
#include <map>

#include "base/process_pool.h"
#include "run/suite/baselines.h"
#include "run/suite/discovery.h"
#include "run/suite/expectations.h"
#include "run/suite/suppressions.h"
#include "tests/support/refusal.h"
#include "tests/support/scratch_folder.h"

namespace ascsim::tool {
namespace {

using test::refusal_of;
using testing::ElementsAre;
using testing::HasSubstr;

FindingReport race_at(int line, const std::string& text = "Add(z, x, y, n);") {
  return {.code = Code::PipeRace, .first = {.api = "Add", .stack = {{"compute", "src/k.cpp", line, 1, text}}}};
}

RunReport report_with(std::vector<FindingReport> findings, uint64_t cycles = 1000) {
  return {.name = "cases/a", .chip = "950", .launches = {{.cycles = cycles}}, .findings = std::move(findings)};
}

TEST(Expectations, ALooseOneLeavesTheNarrowOneItsFinding) {
  RunReport report = report_with({race_at(1), race_at(2)});
  expect_exactly(report, std::vector<ExpectedFinding>{{Code::PipeRace}, {.code = Code::PipeRace, .lines = {1}}});
  EXPECT_EQ(report.verdict(), Verdict::Passed);
}

TEST(Expectations, OneTooFewOrTooManyFails) {
  RunReport extra = report_with({race_at(1), race_at(2)});
  extra.findings[1].severity = Severity::Warning;
  expect_exactly(extra, std::vector<ExpectedFinding>{{Code::PipeRace}});
  EXPECT_THAT(extra.failures, ElementsAre(HasSubstr("does not expect this warning")));

  RunReport missing = report_with({});
  expect_exactly(missing, std::vector<ExpectedFinding>{{.code = Code::PipeRace, .fix = "V_S"}});
  EXPECT_THAT(missing.failures, ElementsAre(HasSubstr("did not come: pipe-race, fix V_S")));
}

TEST(Suppressions, ACommentCoversItsLineOrTheNextLineOfCode) {
  const auto suppressions = suppressions_in_source("src/k.cpp",
                                                   "a();  // ascsim: suppress(pipe-race) known\r\n"
                                                   "b();\r\n"
                                                   "/* ascsim: suppress(misaligned, pipe-race) */\r\n"
                                                   "// more of the reason\r\n"
                                                   "c();\r\n"
                                                   "d();  // ascsim: suppress(core-race)\r\n");
  RunReport report = report_with({race_at(1), race_at(2), race_at(5), race_at(6)});
  EXPECT_EQ(suppress(report, suppressions).size(), 2);
  EXPECT_EQ(report.suppressed, 2);
  ASSERT_EQ(report.findings.size(), 2);
  EXPECT_EQ(report.findings[0].first.stack[0].line, 2);
  EXPECT_EQ(report.findings[1].first.stack[0].line, 6);
  ASSERT_EQ(report.unused_suppressions.size(), 1);
  EXPECT_EQ(report.unused_suppressions[0].line, 6);
}

TEST(Suppressions, BadCommentsAreRefused) {
  const auto refusal = [](const char* text) { return refusal_of([&] { suppressions_in_source("k.cpp", text); }); };
  EXPECT_THAT(refusal("\n// ascsim: suppress(race)"), HasSubstr("k.cpp:2: unknown code `race`"));
  EXPECT_THAT(refusal("// ascsim: suppress pipe-race"), HasSubstr("expected `ascsim: suppress(CODE, ...)`"));
  EXPECT_THAT(refusal("// ascsim: suppress(deadlock)"), HasSubstr("cannot be suppressed"));
}

TEST(Suppressions, FilePatternsMatchWholeComponents) {
  const test::ScratchFolder folder;
  const auto suppressed_by = [&](const std::string& keys) {
    RunReport report = report_with({race_at(4)});
    suppress(report, read_suppressions(folder.write(
                         "s.json", R"({"format": 1, "suppressions": [{"code": "pipe-race", )" + keys + "}]}")));
    return report.suppressed == 1;
  };
  EXPECT_TRUE(suppressed_by(R"("file": "k.cpp")"));
  EXPECT_TRUE(suppressed_by(R"("file": "src/*", "function": "comp*", "line": 4)"));
  EXPECT_FALSE(suppressed_by(R"("file": "rc/k.cpp")"));
  EXPECT_FALSE(suppressed_by(R"("file": "k.cpp", "line": 5)"));
  EXPECT_FALSE(suppressed_by(R"("function": "copy")"));
}

TEST(FindingBaseline, SurvivesMovedLinesButExcusesNoCopy) {
  const test::ScratchFolder folder;
  FindingBaseline recording(folder.path() / "known.json", BaselineUse::Record);
  recording.record(report_with({race_at(10), race_at(11, "Mul(z, x, y, n);")}));
  recording.save();

  RunReport report = report_with({race_at(20, "\tAdd(z,x,y,n);  // moved"), race_at(30)});
  FindingBaseline(folder.path() / "known.json", BaselineUse::Compare).apply(report);
  EXPECT_EQ(report.suppressed, 1);
  EXPECT_EQ(report.findings.size(), 1);
  ASSERT_EQ(report.unused_suppressions.size(), 1);
  EXPECT_THAT(report.unused_suppressions[0].text, HasSubstr("Mul("));
}

TEST(CycleBaseline, FailsJustPastTheToleranceAndKeepsOtherCases) {
  const test::ScratchFolder folder;
  const auto file = folder.path() / "cycles.json";
  for (const char* name : {"cases/a", "cases/b"}) {
    CycleBaseline recording(file, BaselineUse::Record);
    RunReport report = report_with({});
    report.name = name;
    recording.record(report);
    recording.save();
  }
  for (const auto& [cycles, verdict] :
       {std::pair(500, Verdict::Passed), {1020, Verdict::Passed}, {1021, Verdict::Failed}}) {
    RunReport report = report_with({}, cycles);
    CycleBaseline(file, BaselineUse::Compare).apply(report, 2);
    EXPECT_EQ(report.verdict(), verdict) << cycles;
  }
  EXPECT_THAT(refusal_of([&] { return FindingBaseline(file, BaselineUse::Record); }),
              HasSubstr("expected a baseline of findings"));
}

TEST(Discovery, FindsEachCaseOnceInOrder) {
  const test::ScratchFolder folder;
  for (const char* name : {"b/case.json", "a/deep/case.json", "a/x.case.json", "a/other.json"}) folder.write(name, "");
  const std::filesystem::path& root = folder.path();
  EXPECT_THAT(find_cases({root / "b", root}),
              ElementsAre(root / "a/deep/case.json", root / "a/x.case.json", root / "b/case.json"));
  CasePicker picker({"a/d??p"}, {});
  EXPECT_FALSE(picker.takes("root/a/x"));
  EXPECT_THAT(picker.lack_of_match(), HasSubstr("none of the 1 cases"));
  EXPECT_TRUE(picker.takes("root/a/deep"));
  for (const char* shard : {"0/2", "3/2", "1", "1/2x", "-1/2"}) EXPECT_THROW(parse_shard(shard), InputError) << shard;
}

TEST(ProcessPool, AJobThatDiesTakesNoOtherWithIt) {
  std::map<size_t, ProcessEnd> ends;
  const auto job = [](size_t index) {
    std::printf("job %zu", index);
    if (index == 1) std::raise(SIGKILL);
    return std::string(200000, static_cast<char>('a' + index));
  };
  run_in_processes(3, 2, job, [&](size_t index, const ProcessEnd& end) { ends[index] = end; });
  ASSERT_EQ(ends.size(), 3);
  EXPECT_EQ(WTERMSIG(ends[1].status), SIGKILL);
  EXPECT_EQ(ends[1].result, "");
  EXPECT_EQ(ends[2].result, std::string(200000, 'c'));
  EXPECT_EQ(ends[2].output, "job 2");
}

}  // namespace
}  // namespace ascsim::tool
