// What a suite runs, what it says twice, and what baselines and suppressions excuse.
#include <regex>

#include "tests/gate/two_buffers.h"

namespace ascsim::test {
namespace {

using ::testing::HasSubstr;

size_t count_of(const std::string& text, const std::string& pattern) {
  const std::regex sought(pattern);
  return std::distance(std::sregex_iterator(text.begin(), text.end(), sought), std::sregex_iterator());
}

using KnownFindings = TwoBuffers;
using Suites = TwoBuffers;

TEST_F(KnownFindings, InABaselineExcuseNoOtherBuffer) {
  ASSERT_EQ(test({add_case("case.json", 1), "--baseline", "known.json", "--update-baselines"}).exit_code, 0);
  EXPECT_EQ(test({add_case("case.json", 1), "--baseline", "known.json"}).exit_code, 0);
  for (const int unsynced : {2, 3}) {
    const CommandResult result = run({add_case("case.json", unsynced), "--baseline", "known.json"});
    EXPECT_EQ(result.exit_code, 1) << result;
    ASSERT_EQ(result.report["findings"].size(), 1U) << result;
    EXPECT_EQ(result.report["findings"][0]["buffer"], "result");
  }
}

TEST_F(KnownFindings, InASuppressionExcuseNoOtherBuffer) {
  const auto exit_code = [&](const std::string& list, int unsynced) {
    write("k.asc", std::regex_replace(kTwoBuffers, std::regex(R"(\], tile, 64\);)"), "$& // ascsim: suppress" + list));
    return run({add_case("case.json", unsynced)}).exit_code;
  };
  EXPECT_EQ(exit_code("(pipe-race)", 1), 0);
  EXPECT_EQ(exit_code("(pipe-race)", 3), 1);
  EXPECT_EQ(exit_code("(pipe-race, buffer=padding)", 2), 1);
  EXPECT_EQ(exit_code("(pipe-race, buffer=padding, buffer=res*)", 3), 0);

  write("k.asc", kTwoBuffers);
  write("known.json", R"({"format": 1, "suppressions": [{"code": "pipe-race", "file": "*", "buffer": "padding"}]})");
  EXPECT_EQ(run({add_case("case.json", 1), "--suppressions", "known.json"}).exit_code, 0);
  EXPECT_EQ(run({add_case("case.json", 2), "--suppressions", "known.json"}).exit_code, 1);
}

TEST_F(KnownFindings, TellBuffersOfOneNameApart) {
  const std::string helper =
      "__aicore__ void declare(TBuf<TPosition::VECCALC>& room) { GetTPipePtr()->InitBuffer(room, 256); }\n";
  std::string source = std::regex_replace(kTwoBuffers, std::regex(R"(pipe.InitBuffer\((\w+), 256\))"), "declare($1)");
  write("k.asc", source.insert(source.find("__global__"), helper));
  ASSERT_EQ(test({add_case("case.json", 1), "--baseline", "known.json", "--update-baselines"}).exit_code, 0);
  EXPECT_EQ(test({add_case("case.json", 2), "--baseline", "known.json"}).exit_code, 1);
  write("line.json", R"({"format": 1, "suppressions": [{"code": "pipe-race", "file": "k.asc", "line": 21}]})");
  EXPECT_EQ(run({add_case("case.json", 1), "--suppressions", "line.json"}).exit_code, 0);
  EXPECT_EQ(run({add_case("case.json", 3), "--suppressions", "line.json"}).exit_code, 1);
}

TEST_F(KnownFindings, CyclesOfOtherCasesOnlyAreNoPass) {
  ASSERT_EQ(test({add_case("a.case.json", 0), "--cycle-baseline", "cycles.json", "--update-baselines"}).exit_code, 0);
  const CommandResult alone = test({add_case("b.case.json", 0), "--cycle-baseline", "cycles.json"});
  EXPECT_EQ(alone.exit_code, 3) << alone;
  EXPECT_THAT(alone.out, HasSubstr("has the cycles of no case that ran"));
  EXPECT_EQ(test({".", "--cycle-baseline", "cycles.json"}).exit_code, 0);
}

TEST_F(Suites, ShowEachFindingOnce) {
  for (const int unsynced : {1, 2, 3}) {
    for (const char* copy : {"a", "b"}) add_case("cases/" + std::to_string(unsynced) + copy + ".case.json", unsynced);
  }
  const CommandResult result = test({"cases"});
  EXPECT_THAT(result.out, HasSubstr("0 passed, 6 failed"));
  EXPECT_EQ(count_of(result.out, R"(error\[pipe-race\].*`padding)"), 1U) << result;
  EXPECT_EQ(count_of(result.out, R"(error\[pipe-race\].*`result)"), 1U) << result;
}

TEST_F(Suites, FollowLinkedFoldersOnce) {
  add_case("suite/case.json", 0);
  add_case("elsewhere/case.json", 1);
  add_case("outside.case.json", 1);
  for (const char* link : {"suite/one", "suite/two"}) std::filesystem::create_symlink("../elsewhere", path() / link);
  std::filesystem::create_symlink("..", path() / "suite/up");
  EXPECT_THAT(test({"suite"}).out, HasSubstr("1 passed, 1 failed"));
}

TEST_F(Suites, PassWithAnEmptyShardButNotWithAnEmptyFolder) {
  add_case("cases/case.json", 0);
  write("empty/README", "");
  EXPECT_EQ(test({"cases", "--shard", "2/2"}).exit_code, 0);
  const CommandResult result = test({"cases", "empty"});
  EXPECT_EQ(result.exit_code, 3) << result;
  EXPECT_THAT(result.report.dump(), HasSubstr("there is no case.json or *.case.json under empty"));
}

TEST_F(Suites, PassOneTensorForTwoParameters) {
  const CommandResult flags =
      run({"k.asc", "--arg", "x=float[128]:ramp", "--arg", "y=x", "--arg", "uint32:0", "--expect", "y=ramp:0,2"});
  EXPECT_EQ(flags.exit_code, 0) << flags;
  write("case.json", R"({"format": 1, "source": "k.asc", "arguments": [
    {"name": "x", "dtype": "float32", "shape": [128], "fill": 3}, {"alias": "x"}, {"dtype": "uint32", "value": 0}],
    "outputs": {"x": {"fill": 6}}})");
  EXPECT_EQ(test({"case.json"}).exit_code, 0);
}

}  // namespace
}  // namespace ascsim::test
