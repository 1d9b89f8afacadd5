// No output replaces an input or another output, and none outlives the run that it describes.
#include <map>

#include "tests/gate/two_buffers.h"

namespace ascsim::test {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

class Outputs : public TwoBuffers {
 protected:
  std::map<std::string, std::string> files() const {
    std::map<std::string, std::string> all;
    for (const auto& file : std::filesystem::recursive_directory_iterator(path())) {
      if (!file.path().filename().string().starts_with('.')) all[file.path()] = read(file.path());
    }
    return all;
  }
};

TEST_F(Outputs, ThatNameAnInputOrEachOtherAreRefused) {
  add_case("cases/a.case.json", 1);
  add_case("cases/b.case.json", 0);
  add_case("plain.json", 0);
  write("x.bin", std::string(512, '\0'));
  write("data.case.json", R"({"format": 1, "source": "k.asc", "arguments": [
    {"name": "x", "dtype": "float32", "file": "x.bin"}, {"name": "y", "dtype": "float32", "shape": [128]},
    {"dtype": "uint32", "value": 0}]})");
  write("known.txt", R"({"format": 1, "suppressions": []})");
  std::filesystem::create_symlink("k.asc", path() / "link");
  const auto before = files();
  for (const char* command : {
           "test --json cases/*.case.json",
           "test --junit plain.json cases",
           "test data.case.json --sarif x.bin",
           "test cases --suppressions known.txt --json known.txt",
           "test cases --baseline new.json --cycle-baseline ./new.json --update-baselines",
           "test cases --baseline new.json --update-baselines --json new.json",
           "test cases --json factor.txt",
           "run plain.json --vcd k.asc",
           "run plain.json --perfetto link",
           "run plain.json --html factor.txt",
           "run plain.json --fix-patch factor.txt",
           "run data.case.json --save y=x.bin",
           "run plain.json --json out --sarif ./out",
           "run plain.json --json - --junit /dev/stdout",
           "run plain.json --vcd run.vcd --json run.gtkw",
           "run plain.json --profile tables --json tables/code_exe.csv",
           "run plain.json --save x=both.npy --save y=both.npy",
           "cc k.asc -o factor.txt",
           "cc k.asc -o cases/a.case.json",
       }) {
    const CommandResult result = shell(std::string("\"$ascsim\" ") + command);
    EXPECT_EQ(result.exit_code, 2) << command << result;
    EXPECT_EQ(files(), before) << command;
  }
  EXPECT_EQ(shell("\"$ascsim\" run plain.json --json /dev/null --sarif /dev/null").exit_code, 0);
}

TEST_F(Outputs, OfAnEarlierPassGoWhenARunFailsToStart) {
  add_case("case.json", 0);
  const std::string reports = " --json r.json --junit r.xml --sarif r.sarif --html r.html";
  for (const char* start : {"run missing.json", "run case.json --chip 310", "run case.json --frobnicate",
                            "run case.json -D kFactor=", "test missing"}) {
    ASSERT_EQ(shell("\"$ascsim\" run case.json" + reports).exit_code, 0);
    EXPECT_EQ(shell(std::string("\"$ascsim\" ") + start + reports).exit_code, 2) << start;
    for (const char* report : {"r.json", "r.xml", "r.sarif", "r.html"}) EXPECT_FALSE(has(report)) << start << report;
  }
}

TEST_F(Outputs, KeepAWaveLayoutThatItsUserEdited) {
  ASSERT_EQ(ascsim({"run", add_case("case.json", 0), "--vcd", "run.vcd"}).exit_code, 0);
  const std::string clean = read("run.gtkw");
  ASSERT_EQ(ascsim({"run", add_case("case.json", 1), "--vcd", "run.vcd"}).exit_code, 1);
  EXPECT_NE(read("run.gtkw"), clean) << "an untouched one follows its run";
  const std::string edited = read("run.gtkw") + "-my signals\n";
  write("run.gtkw", edited);
  ASSERT_EQ(ascsim({"run", add_case("case.json", 0), "--vcd", "run.vcd"}).exit_code, 0);
  EXPECT_EQ(read("run.gtkw"), edited);
}

TEST_F(Outputs, SavedAfterAMismatchAreNoCases) {
  EXPECT_EQ(ascsim({"test", "."}).exit_code, 3) << "there is no case yet";
  add_case("k.case.json", 0, 3);
  EXPECT_EQ(ascsim({"test", "."}).exit_code, 1);
  add_case("k.case.json", 0);
  EXPECT_EQ(ascsim({"test", "."}).exit_code, 0);
}

TEST_F(Outputs, NamePathsFromTheWorkingFolder) {
  EXPECT_THAT(ascsim({"run", add_case("case.json", 1)}).out, StartsWith("k.asc:20: error[pipe-race]"));
  write("factor.txt", "oops\n");
  EXPECT_THAT(ascsim({"run", "case.json"}).err, testing::Not(HasSubstr(path().string())));
}

}  // namespace
}  // namespace ascsim::test
