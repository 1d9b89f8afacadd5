// An operator's folder passes only if what was owed was checked, and what was skipped is named.
#include <gmock/gmock.h>

#include <filesystem>
#include <map>
#include <string>

#include "tests/support/command_line.h"

namespace ascsim::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Pair;

class OperatorVerdictTest : public testing::Test, public Workspace {
 protected:
  OperatorVerdictTest() {
    std::filesystem::copy(ASCSIM_SOURCES "/tests/operators/project", path() / "ops",
                          std::filesystem::copy_options::recursive);
  }

  // The kernel computes x * alpha + y, in the dtype of its tensors.
  void write_script(const std::string& golden, const std::string& members = "") const {
    write(folder_ + "/tests/assets/golden.py",
          "import numpy as np\nclass ScaledAddTestSpec:\n  def golden(x, y, alpha=1.0, **others):\n    return " +
              golden + "\n  " + members + "\n");
  }

  void write_table(const std::string& more_columns, const std::string& more_cells) const {
    write(folder_ + "/tests/st/scaled_add_kernel.csv", "testcase_name,input_shapes,input_dtypes" + more_columns +
                                                           "\nrow,\"((256,),(256,))\",float16" + more_cells + "\n");
  }

  CommandResult run_on(const std::string& x, const std::string& y, const std::string& alpha = "1") const {
    return run(
        {folder_, "--input", "x=float16[1024]:" + x, "--input", "y=float16[1024]:" + y, "--attr", "alpha=" + alpha});
  }

  void edit_host(const std::string& script) const {
    ASSERT_EQ(shell("sed -i '" + script + "' " + folder_ + "/op_host/scaled_add_tiling.cpp").exit_code, 0);
  }

  static std::map<std::string, std::string> skipped_in(const CommandResult& result) {
    std::map<std::string, std::string> skipped;
    for (const nlohmann::json& report : result.report.at("cases")) {
      const std::string reason = report.value("skipped", "");
      if (!reason.empty()) skipped.emplace(report.at("name"), reason);
    }
    return skipped;
  }

  std::string folder_ = "ops/math/scaled_add";
};

TEST_F(OperatorVerdictTest, AGoldenScriptThatGivesNoValuesLeavesNoVerdict) {
  write_table("", "");
  const auto expect_no_verdict = [&](const std::string& cause) {
    const CommandResult result = test({folder_});
    EXPECT_EQ(result.exit_code, 3) << result;
    EXPECT_THAT(result.report["cases"][0]["unchecked"][0].get<std::string>(), HasSubstr(cause));
  };
  write_script("None");
  expect_no_verdict("returned no values");
  write_script("x + y", "def compare(*tensors): return 1 / 0");
  expect_no_verdict("ZeroDivisionError");
  write_script("x + y", "def customize_inputs(x, y, **others): raise KeyError");
  expect_no_verdict("the input script failed");
  write(folder_ + "/tests/assets/golden.py", "__golden__ = {'kernel': {'scaled_ad': 'f'}}");
  expect_no_verdict("nothing registers `scaled_add`");
  EXPECT_EQ(test({folder_, "--no-golden"}).exit_code, 0);
  EXPECT_EQ(run({folder_, "--input", "x=float32[8]", "--input", "y=float32[8]"}).codes(), Words{"pipe-race"});
}

TEST_F(OperatorVerdictTest, SmallValuesAreCheckedAndCancellationIsNoFault) {
  const std::string cross_check = "tolerance = {'float16': {'standard': 'cross_check'}}";
  const std::string small = "-0.0009..0.0009";
  write_script("x - y", cross_check);
  EXPECT_EQ(run_on(small, small).exit_code, 1);
  write_script("x * 0.02 - y", cross_check);
  EXPECT_EQ(run_on("-0.02..0.02", small, "0.02").exit_code, 1);

  write_script("x.astype('f8') * alpha + y", cross_check);
  EXPECT_EQ(run_on(small, small).exit_code, 0);
  // The product is rounded to 2^-10, which is as much as the whole result.
  const CommandResult cancelled = run_on("1.333..1.336", "-1.002..-1", "0.75");
  EXPECT_EQ(cancelled.exit_code, 0) << cancelled;
  EXPECT_GT(cancelled.report["outputs"][0]["max_abs_error"], 1e-4);
}

TEST_F(OperatorVerdictTest, TheScriptsOwnComparisonDecides) {
  write_table(",remark", ",3");
  write_script("(x + y)[::-1]", "def pre_compare(got, want): return np.sort(got), np.sort(want)");
  EXPECT_EQ(test({folder_}).exit_code, 0);
  write_script("(x + y)[::-1] + 1", "def pre_compare(got, want): got.sort(); want.sort()");
  EXPECT_EQ(test({folder_}).exit_code, 1);

  write_script("x + y + 2", R"(def compare(got, want, compare_context):
    return {'pass': abs(got - want).max() < float(compare_context.csv_fields['remark']), 'precision': 0})");
  EXPECT_EQ(test({folder_}).exit_code, 0);
  EXPECT_EQ(test({folder_, "--compare", "close"}).exit_code, 1);
  write_script("x + y", "def compare(got, want): return [{'pass': False, 'precision': 0, 'error_info': 'too even'}]");
  const CommandResult strict = test({folder_});
  EXPECT_EQ(strict.exit_code, 1);
  EXPECT_THAT(strict.out, HasSubstr("too even"));
}

TEST_F(OperatorVerdictTest, AScriptMayLeaveGarbageOutButNotTolerateIt) {
  const auto judged_by = [&](const std::string& golden, const std::string& share, const std::string& precision) {
    write_script(golden, "def compare(got, want):\n    share = " + share +
                             "\n    return {'pass': share > 0.4, 'precision': " + precision + "}");
    return run_on("-1..1,nan", "0..1");
  };
  EXPECT_EQ(judged_by("x + y", "(got == want).mean()", "share").exit_code, 0);
  EXPECT_THAT(judged_by("np.nan_to_num(x + y)", "(got == want).mean()", "100").out, HasSubstr("beyond any tolerance"));

  edit_host("s/= {elements,/= {elements - 256,/");
  EXPECT_THAT(judged_by("x + y", "(got == want).mean()", "share").out, HasSubstr("256 never written"));
  const CommandResult prefix = judged_by("x + y", "(got == want)[:768].mean()", "share");
  EXPECT_EQ(prefix.report["outputs"][0]["passes"], true) << prefix;
}

TEST_F(OperatorVerdictTest, MisspeltNamesAreRefusedAndUnknownOnesNamed) {
  const auto tested_with = [&](const std::string& column, const std::string& cell) {
    write_table("," + column, "," + cell);
    return test({folder_, "--no-golden"});
  };
  const CommandResult attribute = tested_with("attributes", "{'alhpa': 2}");
  EXPECT_EQ(attribute.exit_code, 2);
  EXPECT_THAT(attribute.out, HasSubstr("is `alpha` meant?"));
  const CommandResult column = tested_with("atributes", "{'alpha': 2}");
  EXPECT_EQ(column.exit_code, 2);
  EXPECT_THAT(column.err, HasSubstr("is `attributes` meant?"));
  const CommandResult unknown = tested_with("owner,attributes", "me,{'mode': 2}");
  EXPECT_EQ(unknown.exit_code, 0);
  EXPECT_THAT(unknown.out + unknown.err, AllOf(HasSubstr("column `owner`"), HasSubstr("no attribute `mode`")));
}

TEST_F(OperatorVerdictTest, WhatIsSkippedIsNamed) {
  std::filesystem::remove_all(path() / "ops/index/tally");
  write_table(",soc_series", ",Ascend95");
  write(folder_ + "/tests/st/calls.csv", "api_name\n");
  write(folder_ + "/tests/st/empty.csv", "input_shapes,input_dtypes\n");
  write(folder_ + "/tests/st/old/rows.csv", "input_shapes,input_dtypes\n");
  write("ops/math/bare/op_kernel/bare.cpp", "");
  const CommandResult result = test({"ops"});
  EXPECT_EQ(result.exit_code, 3) << result;
  EXPECT_THAT(skipped_in(result),
              testing::UnorderedElementsAre(Pair("ops/index/window_common", HasSubstr("no op_kernel")),
                                            Pair("ops/index/window_sum", HasSubstr("no kernel case")),
                                            Pair("ops/math/bare", HasSubstr("no op_host")),
                                            Pair(folder_ + "/row", HasSubstr("Ascend95, which leaves out 950")),
                                            Pair(folder_ + "/tests/st/calls.csv", HasSubstr("API calls")),
                                            Pair(folder_ + "/tests/st/empty.csv", HasSubstr("no rows")),
                                            Pair(folder_ + "/tests/st/old/rows.csv", HasSubstr("only tests/st"))));
}

TEST_F(OperatorVerdictTest, TablesCaseFilesAndLinkedFoldersAreAllFoundOnce) {
  write_table("", "");
  write("suite/mine/case.json", "{}");
  for (const char* link : {"suite/a", "suite/b"})
    std::filesystem::create_directory_symlink("../ops/math", path() / link);
  std::filesystem::create_directory_symlink("..", path() / "suite/mine/loop");
  EXPECT_EQ(ascsim({"test", "suite", "--list"}).out, "suite/mine\nsuite/a/scaled_add/row\n");
}

TEST_F(OperatorVerdictTest, NothingExploredOrLaunchedIsNoPass) {
  write_table("", "");
  edit_host(
      "s/REFUSE_IF(elements == 0, .*/if (elements != 256 || context->GetAttrs()->GetFloat(0)[0] != 1) "
      "return ge::GRAPH_SUCCESS;/");
  const CommandResult idle = test({folder_, "--input", "x=float16[8]", "--input", "y=float16[8]", "--no-golden"});
  EXPECT_EQ(idle.exit_code, 3) << idle;
  const CommandResult empty = test({folder_, "--input", "x=float16[0]", "--input", "y=float16[0]"});
  EXPECT_THAT(empty.out, HasSubstr("SKIP " + folder_ + "/flags"));

  write_table(",is_enabled", ",0");
  const CommandResult explored = test({folder_, "ops/index/tally", "--filter", "row", "--explore", "2"});
  EXPECT_EQ(explored.exit_code, 3) << explored;
  EXPECT_THAT(explored.out, HasSubstr("nothing was explored"));
}

}  // namespace
}  // namespace ascsim::test
