// `ascsim test` and `ascsim run` on the folders of tests/operators/project.
#include <gmock/gmock.h>

#include <filesystem>

#include "tests/support/command_line.h"

namespace ascsim::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kScaledAdd = "ops/math/scaled_add";

class OperatorFolderTest : public testing::Test, public Workspace {
 protected:
  OperatorFolderTest() {
    std::filesystem::copy(ASCSIM_SOURCES "/tests/operators/project", path() / "ops",
                          std::filesystem::copy_options::recursive);
  }

  static const json& case_named(const CommandResult& result, const std::string& name) {
    for (const json& report : result.report.at("cases")) {
      if (report.at("name").get<std::string>().ends_with("/" + name)) return report;
    }
    throw std::runtime_error("no case is named " + name);
  }

  static Words with_tail(Words words) {
    words.insert(words.end(), {"--input", "x=float32[300]", "--input", "y=float32[300]", "--attr", "alpha=2"});
    return words;
  }
};

TEST_F(OperatorFolderTest, RunsItsTableThroughItsTilingAndSaysHowMuchThatReached) {
  const CommandResult listed = ascsim({"test", "ops", "--list", "--filter", "scaled*/h"});
  EXPECT_EQ(listed.out, "ops/math/scaled_add/half\nops/math/scaled_add/huge\n");

  const CommandResult result = test({kScaledAdd, "--junit", "r.xml"});
  ASSERT_EQ(result.exit_code, 0) << result;
  EXPECT_THAT(result.out, AllOf(HasSubstr("2 passed, 0 failed, 2 skipped"),
                                HasSubstr("2 cases ran 1 of 2 tiling keys and 6 of 7 sync lines")));
  const json& single = case_named(result, "single");
  EXPECT_EQ(single["auto_sync"], true);
  EXPECT_EQ(single["launches"][0]["blocks"], 64);  // 256 tiles on 64 cores
  EXPECT_EQ(single["outputs"][0]["elements"], 512 * 128);
  EXPECT_EQ(single["call"]["unchecked"], "");
  EXPECT_EQ(case_named(result, "huge")["verdict"], "no-verdict");
  EXPECT_THAT(case_named(result, "huge")["skipped"].get<std::string>(), HasSubstr("8,589,934,592 input elements"));
  EXPECT_THAT(read("r.xml"), HasSubstr("<skipped message=\"its row is not enabled\""));
  EXPECT_EQ(result.report["extents"][0]["keys"][1], json({{"key", 2}, {"arguments", ""}, {"cases", 0}}));

  EXPECT_EQ(test({kScaledAdd, "--filter", "huge"}).exit_code, 3);
  EXPECT_EQ(run({kScaledAdd, "--case", "single", "--cores", "3"}).report["launches"][0]["blocks"], 3);
  EXPECT_THAT(run({kScaledAdd}).err, HasSubstr("choose a case with --case; it has 4 cases"));
}

TEST_F(OperatorFolderTest, ValuesAreCheckedByTheGoldenScriptOrSaidNotToBe) {
  const std::string script = std::string(kScaledAdd) + "/tests/assets/golden.py";
  const std::string golden = read(script);
  write(script, golden.substr(0, golden.rfind('+')) + "- y\n");
  const CommandResult wrong = test({kScaledAdd, "--filter", "half"});
  EXPECT_EQ(wrong.exit_code, 1) << wrong;
  EXPECT_THAT(wrong.out, HasSubstr("1 wrong output"));

  write(script, "import no_such_framework\n" + golden);
  const CommandResult unchecked = test({kScaledAdd, "--filter", "half"});
  EXPECT_EQ(unchecked.exit_code, 3) << unchecked;
  EXPECT_THAT(unchecked.out, AllOf(HasSubstr("values were not checked in 1 case"), HasSubstr("no_such_framework"),
                                   Not(HasSubstr("as expected"))));
}

TEST_F(OperatorFolderTest, ExplorationFindsTheTailRaceAndSavesItShrunk) {
  const Words explore{kScaledAdd, "--filter", "single", "--explore", "3", "--no-golden"};
  const CommandResult result = test(explore);
  ASSERT_EQ(result.exit_code, 1) << result;
  EXPECT_THAT(result.out, HasSubstr("4 cases ran 2 of 2 tiling keys and 7 of 7 sync lines"));
  const json& found = case_named(result, "explored-0-1");
  EXPECT_EQ(found["findings"][0]["fix"]["sync"], "V_MTE3");
  EXPECT_THAT(found["call"]["arguments"].get<std::string>(), testing::ContainsRegex(R"(^x float..\[1(, 1)*\], )"));

  const CommandResult saved = test({kScaledAdd, "--cases", found["call"]["saved_to"], "--no-golden"});
  EXPECT_EQ(case_named(saved, "explored-0-1")["findings"], found["findings"]);

  const std::string table = found["call"]["saved_to"];
  const std::string before = read(table);
  EXPECT_EQ(test({kScaledAdd, "--cases", table, "--explore", "3", "--no-golden"}).exit_code, 1);
  EXPECT_EQ(read(table), before);
}

TEST_F(OperatorFolderTest, ACaseFromFlagsIsProvedAndFixed) {
  const CommandResult proved = test(with_tail({kScaledAdd, "--witness", "--fix-patch", "fix.patch"}));
  ASSERT_EQ(proved.exit_code, 1) << proved;
  const json& witness = case_named(proved, "flags")["findings"][0]["witness"];
  EXPECT_EQ(witness["outcome"], "changes");
  EXPECT_THAT(shell(witness["replay"]).out, HasSubstr("1 wrong output"));

  ASSERT_EQ(shell("patch -p1 < fix.patch").exit_code, 0);
  const CommandResult fixed = run(with_tail({kScaledAdd}));
  EXPECT_EQ(fixed.exit_code, 0) << fixed;
  EXPECT_THAT(fixed.out, HasSubstr("1 output as expected"));

  write("zeros.bin", std::string(300 * sizeof(float), '\0'));
  const CommandResult given = run(with_tail({kScaledAdd, "--no-golden", "--output", "z=float32[300]:zeros.bin"}));
  EXPECT_THAT(given.out, HasSubstr("1 wrong output")) << given;
}

TEST_F(OperatorFolderTest, AKeyThatTheKernelLacksGivesNoVerdictEvenWithoutAGoldenScript) {
  ASSERT_EQ(shell("sed -i 's/IS(SCALED_ADD_WITH_TAIL)/IS(3)/' ops/math/scaled_add/op_kernel/*.cpp").exit_code, 0);
  const CommandResult result = run({kScaledAdd, "--input", "x=float32[8]", "--input", "y=float32[8]", "--no-golden"});
  EXPECT_EQ(result.exit_code, 3) << result;
  EXPECT_THAT(result.out, HasSubstr("no code for tiling key 2: it tests only for 1, 3"));
}

TEST_F(OperatorFolderTest, SaysSoIfTheTilingAsksForClearingThatNoOutputGets) {
  ASSERT_EQ(shell("sed -i 's/context->SetBlockDim/context->SetNeedAtomic(true); &/' ops/math/scaled_add/op_host/*.cpp")
                .exit_code,
            0);
  const CommandResult result = run({kScaledAdd, "--case", "single", "--no-golden"});
  EXPECT_THAT(result.out, HasSubstr("calls SetNeedAtomic, but no output has an InitValue")) << result;
}

TEST_F(OperatorFolderTest, TakesStoredCasesAndQuotesTheOperatorsRefusal) {
  write("two/case.json", R"({"format": 1, "operator": "scaled_add", "attributes": {"alpha": 3},
    "inputs": {"x": {"dtype": "float32", "shape": [256], "fill": 2}, "y": {"dtype": "float32", "shape": [256], "fill": 1}},
    "outputs": {"z": {"dtype": "float32", "shape": [256], "fill": 7}}})");
  const CommandResult stored = test({kScaledAdd, "--cases", "two"});
  EXPECT_EQ(stored.exit_code, 0) << stored;
  EXPECT_THAT(stored.out, HasSubstr("1 output as expected"));

  const CommandResult refused = test({kScaledAdd, "--input", "x=float32[8]", "--input", "y=float32[9]"});
  EXPECT_EQ(refused.exit_code, 2);
  EXPECT_THAT(refused.out, HasSubstr("x and y must have one shape"));
  EXPECT_THAT(test({"two", "--explore", "1"}).err, HasSubstr("an operator's folder"));
}

TEST_F(OperatorFolderTest, ACaseThatIsWrongForAnotherReasonDoesNotHoldUpThePatch) {
  const auto add_case = [&](const std::string& name, int elements, int sum) {
    const auto filled = [&](int value) { return json{{"dtype", "float32"}, {"shape", {elements}}, {"fill", value}}; };
    const json stored{{"format", 1},
                      {"operator", "scaled_add"},
                      {"inputs", {{"x", filled(2)}, {"y", filled(1)}}},
                      {"outputs", {{"z", filled(sum)}}}};
    write("cases/" + name + ".case.json", stored.dump());
  };
  add_case("racy", 8, 3);
  add_case("wrong", 256, 4);
  const CommandResult result = test({kScaledAdd, "--cases", "cases", "--fix-patch", "fix.patch"});
  EXPECT_THAT(read("fix.patch"), HasSubstr("V_MTE3")) << result;
}

TEST_F(OperatorFolderTest, PassesListsAndSharedOutputsAsItsBuildFilesSay) {
  const CommandResult result = test({"ops/index/tally"});
  ASSERT_EQ(result.exit_code, 0) << result;
  for (const char* name : {"biased", "plain"}) {
    const json& report = case_named(result, name);
    EXPECT_EQ(report["chip"], "910b");
    EXPECT_EQ(report["auto_sync"], false);
    EXPECT_EQ(report["outputs"].size(), 3) << report;
    EXPECT_THAT(report["warnings"].get<Words>(), ElementsAre(HasSubstr("`--cce-new` is not modelled")));
  }
  EXPECT_THAT(test({"ops/index/tally", "--chip", "950"}).err, HasSubstr("tally is built for 910b, not for 950"));
}

}  // namespace
}  // namespace ascsim::test
