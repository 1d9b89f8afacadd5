// A whole library under `ascsim test`: with no case, in shards, within a budget, resumed, and only where it has
// changed.
#include <gmock/gmock.h>

#include <boost/algorithm/string/replace.hpp>
#include <filesystem>

#include "tests/support/command_line.h"

namespace ascsim::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class LibrarySweep : public testing::Test, public Workspace {
 protected:
  LibrarySweep() {
    std::filesystem::copy(ASCSIM_SOURCES "/tests/operators/project", path() / "ops",
                          std::filesystem::copy_options::recursive);
  }

  void edit(const std::string& file, const std::string& from, const std::string& to) {
    const std::string text = read(file);
    ASSERT_THAT(text, HasSubstr(from));
    write(file, boost::replace_first_copy(text, from, to));
  }

  void fix_race_of_tail() { edit(kernel_, "<PIPE_V>", "<PIPE_ALL>"); }
  void remove_cases() { std::filesystem::remove_all(path() / add_ / "tests"); }

  const std::string add_ = "ops/math/scaled_add";
  const std::string kernel_ = add_ + "/op_kernel/scaled_add.cpp";
  const std::string tiling_ = add_ + "/op_host/scaled_add_tiling.cpp";
  const std::string tally_ = "ops/index/tally";
};

TEST_F(LibrarySweep, FindsARaceFromTheDefinitionAloneAndSavesItsCase) {
  remove_cases();
  edit(tiling_, "REFUSE_IF(elements == 0,",
       "REFUSE_IF(shape.GetDimNum() != 5, \"x needs 5 axes\"); REFUSE_IF(elements == 0,");
  const CommandResult found = test({add_, "--explore", "3", "--auto-sync", "off", "--filter", "explored"});
  EXPECT_EQ(found.exit_code, 1) << found;
  EXPECT_THAT(found.out, HasSubstr("scaled_add.cpp:32: error[pipe-race]"));
  EXPECT_EQ(test({add_, "--cases", "ascsim-out/scaled_add-explored-0.csv", "--auto-sync", "off"}).exit_code, 1);
}

TEST_F(LibrarySweep, TakesAShapeThatCannotBeGuessedFromAnExample) {
  remove_cases();
  edit(tiling_, "elements == 0, \"x must not be empty\"", "elements != 7 * 256, \"x is of another size\"");
  const CommandResult blind = test({add_, "--explore", "1"});
  EXPECT_EQ(blind.exit_code, 3) << blind;
  EXPECT_THAT(blind.out, HasSubstr("no call was found that the operator takes"));
  write(add_ + "/examples/demo.cpp", "int main() { std::vector<int64_t> selfShape = {7, 256}; }");
  const CommandResult hinted = test({add_, "--explore", "1"});
  EXPECT_EQ(hinted.exit_code, 0) << hinted;
  EXPECT_THAT(hinted.report["cases"][0]["call"]["arguments"].get<std::string>(), HasSubstr("[7, 256]"));
}

TEST_F(LibrarySweep, AnOverrunOfAGuessedTensorIsNoErrorAndNoPass) {
  remove_cases();
  fix_race_of_tail();
  edit(tiling_, "shape != context->GetInputShape(1)->GetStorageShape(), \"x and y must have one shape\"",
       "context->GetInputShape(1)->GetStorageShape().GetShapeSize() != 1 || shape.GetShapeSize() < 64, \"y is wrong\"");
  const CommandResult result = test({add_, "--explore", "2"});
  EXPECT_EQ(result.exit_code, 3) << result;
  EXPECT_THAT(result.out, AllOf(HasSubstr("warning[out-of-bounds]"), HasSubstr("may make no sense")));
}

TEST_F(LibrarySweep, AKeyThatRunsWellDoesNotPassForOneThatGoesWrong) {
  remove_cases();
  fix_race_of_tail();
  edit(kernel_, "kernel.tail_tile(first,", "kernel.tail_tile(first + 1,");
  const CommandResult result = test({add_, "--explore", "2"});
  EXPECT_EQ(result.exit_code, 3) << result;
  EXPECT_THAT(result.out, AllOf(HasSubstr("1 passed"), HasSubstr("warning[out-of-bounds]")));
}

TEST_F(LibrarySweep, SaysWhatWasNotReached) {
  const CommandResult result = test({add_, "--filter", "single", "--lcov", "r.info", "--html", "r.html"});
  ASSERT_EQ(result.exit_code, 0) << result;
  // The loop over whole tiles, the branch for the tail, and the tail's barrier.
  EXPECT_THAT(read("r.info"), AllOf(HasSubstr("scaled_add.cpp\nBRDA:68,0,0,1\nBRDA:70,0,0,0\nBRF:2\nBRH:1\n"),
                                    HasSubstr("\nDA:22,1\n"), HasSubstr("\nDA:31,0\n")));
  EXPECT_THAT(read("r.html"), HasSubstr("kernel.tail_tile(first"));
}

TEST_F(LibrarySweep, ShardsMergeIntoOneReportUnlessOneIsMissing) {
  const CommandResult whole = test({add_, tally_, "--lcov", "whole.info"});
  for (const std::string index : {"1", "2"}) {
    ascsim({"test", add_, tally_, "--shard", index + "/2", "--json", index + ".json"});
  }
  const CommandResult merged = ascsim({"merge", "1.json", "2.json", "--json", "all.json", "--lcov", "all.info"});
  EXPECT_EQ(merged.exit_code, whole.exit_code) << merged;
  EXPECT_EQ(nlohmann::json::parse(read("all.json"))["cases"].size(), whole.report["cases"].size());
  EXPECT_EQ(read("all.info"), read("whole.info"));

  const CommandResult half = ascsim({"merge", "2.json"});
  EXPECT_EQ(half.exit_code, 3) << half;
  EXPECT_THAT(half.out, HasSubstr("no report of shard 1"));
  EXPECT_THAT(ascsim({"merge", "2.json", "2.json"}).err, HasSubstr("two reports are of shard 2/2"));
  EXPECT_THAT(ascsim({"merge", kernel_}).err, HasSubstr("cannot read the report " + kernel_));
  EXPECT_EQ(ascsim({"merge", "1.json", "2.json", "--json", "1.json"}).exit_code, 2);
  EXPECT_TRUE(has("1.json"));
}

TEST_F(LibrarySweep, ResumesOnlyWhatHasFinishedAndIsUnchanged) {
  const Words command{add_, "--filter", "single", "--resume", "done", "--verbose"};
  const auto with = [&](const Words& more) {
    Words words = command;
    words.insert(words.end(), more.begin(), more.end());
    return test(words);
  };
  const CommandResult late = with({"--budget", "1e-9"});
  EXPECT_EQ(late.exit_code, 3) << late;
  EXPECT_THAT(late.out, HasSubstr("time budget"));

  const auto has_run = HasSubstr("single: tiling key");
  EXPECT_THAT(with({"--budget", "1000"}).err, has_run);
  const CommandResult resumed = with({});
  EXPECT_THAT(resumed.err, Not(has_run));
  EXPECT_THAT(resumed.out, AllOf(HasSubstr("1 passed"), HasSubstr("ran 1 of 2 tiling keys")));
  EXPECT_THAT(with({"--cores", "2"}).err, has_run);
  edit(kernel_, "AscendC::Add(", "AscendC::Sub(");
  EXPECT_EQ(with({}).exit_code, 1);
}

TEST_F(LibrarySweep, RunsOnlyTheOperatorsThatARangeTouches) {
  ASSERT_EQ(shell("cd ops && git init -q && git add . && git -c user.name=a -c user.email=a@example.org commit -qm a")
                .exit_code,
            0);
  const auto listed = [&] { return ascsim({"test", "ops", "--list", "--changed", "HEAD"}); };
  write("ops/cmake/README.md", "words");
  EXPECT_EQ(listed().exit_code, 3);
  EXPECT_THAT(listed().err, HasSubstr("touch no operator"));
  write(tally_ + "/op_kernel/count_parts.cpp", "");
  EXPECT_THAT(listed().out, AllOf(HasSubstr(tally_), Not(HasSubstr(add_))));
  write("ops/common/src/checks.cpp", "");
  EXPECT_THAT(listed().out, HasSubstr(add_));
  EXPECT_THAT(ascsim({"test", "ops", "--changed", "no-such-commit"}).err, HasSubstr("no-such-commit"));
}

TEST_F(LibrarySweep, ScriptsHaveNoNetworkUnlessAsked) {
  const std::string script = add_ + "/tests/assets/golden.py";
  write(script, "import socket\nsocket.socket().close()\n" + read(script));
  const CommandResult offline = test({add_, "--filter", "half"});
  EXPECT_EQ(offline.exit_code, 3) << offline;
  EXPECT_THAT(offline.out, HasSubstr("Network is down"));
  EXPECT_EQ(test({add_, "--filter", "half", "--script-network"}).exit_code, 0);
}

}  // namespace
}  // namespace ascsim::test
