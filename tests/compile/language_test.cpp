// What the device's compiler refuses, under the oldest clang that is supported and the newest in Debian.
#include <gmock/gmock.h>

#include <fstream>
#include <regex>
#include <sstream>
#include <string>
#include <vector>

#include "tests/support/command_line.h"

namespace ascsim::tool {
namespace {

const std::string kRefusedSource = ASCSIM_TEST_PROGRAMS "/refused.asc";

void expect_refused_lines(const std::string& clang, const std::string& chip) {
  const test::Workspace in;
  if (in.shell("command -v " + clang).exit_code != 0) GTEST_SKIP() << clang << " is not installed";
  std::vector<::testing::Matcher<std::string>> stated;
  std::ifstream source(kRefusedSource);
  const std::regex statement("// refused( " + chip + ")?: (.*)");
  int number = 1;
  for (std::string line; std::getline(source, line); ++number) {
    if (std::smatch parts; std::regex_search(line, parts, statement)) {
      stated.push_back(::testing::AllOf(::testing::HasSubstr("refused.asc:" + std::to_string(number) + ": error: "),
                                        ::testing::HasSubstr(parts[2].str())));
    }
  }
  const test::CommandResult result =
      in.shell("ASCSIM_CLANG=" + clang + " \"$ascsim\" cc '" + kRefusedSource + "' -o k.ask --chip " + chip);
  EXPECT_EQ(result.exit_code, 2) << result;
  std::vector<std::string> errors;
  std::istringstream printed(result.err);
  for (std::string line; std::getline(printed, line);) {
    if (line.find("refused.asc:") < line.find(": error: ") && line.find(": error: ") != std::string::npos)
      errors.push_back(line);
  }
  EXPECT_THAT(errors, ::testing::ElementsAreArray(stated)) << result;
}

TEST(DeviceLanguage, RefusesJustTheStatedLinesOn910b) { expect_refused_lines("clang++-14", "910b"); }
TEST(DeviceLanguage, RefusesJustTheStatedLinesOn950) { expect_refused_lines("clang++-14", "950"); }
TEST(DeviceLanguage, RefusesTheSameWithTheNewestClang) { expect_refused_lines("clang++-22", "910b"); }

TEST(DeviceLanguage, DoesNotApplyToASourceForAHostsCompiler) {
  const test::Workspace in;
  for (const char* macro : {"-DASCSIM_PLAIN_CPP", "-DASCENDC_CPU_DEBUG"}) {
    const test::CommandResult result = in.ascsim({"cc", kRefusedSource, "-o", "k.ask", "--chip", "910b", macro});
    EXPECT_EQ(result.exit_code, 0) << result;
  }
}

TEST(DeviceLanguage, HasNoMathsLibraryOn910b) {
  const test::Workspace in;
  in.write("maths.asc", R"(#include <cmath>
    #include "kernel_operator.h"
    __global__ __vector__ void k(__gm__ float* x) {
      x[0] = sqrt(x[0]);
      x[1] = expf(x[1]);
      x[2] = std::log(x[2]);
    })");
  const test::CommandResult result = in.ascsim({"cc", "maths.asc", "-o", "k.ask", "--chip", "910b"});
  EXPECT_EQ(result.exit_code, 2) << result;
  EXPECT_THAT(result.err, ::testing::Not(::testing::HasSubstr("maths.asc:4")));
  EXPECT_THAT(result.err, ::testing::ContainsRegex("maths.asc:5: [^\n]*C library's `expf`"));
  EXPECT_THAT(result.err, ::testing::ContainsRegex("maths.asc:6: [^\n]*C library's `log`"));
}

TEST(DeviceLanguage, HasWhatHeaderLibrariesUse) {
  const test::CommandResult result = test::Workspace().run({ASCSIM_TEST_PROGRAMS "/header_library.asc"});
  EXPECT_EQ(result.exit_code, 0) << result;
}

TEST(DeviceLanguage, EachSideCallsItsOwnFunctionOfOneSignature) {
  const test::Workspace in;
  in.write("both.asc", R"(#include "kernel_operator.h"
    __aicore__ inline int scaled(int n) { return n * 10; }
    inline int scaled(int n) { return n + 1; }
    __global__ __vector__ void show(int n) { AscendC::printf("[%d]", scaled(n)); }
    int main() { show<<<1, 0, nullptr>>>(scaled(3)); })");
  const test::CommandResult result = in.run({"both.asc"});
  EXPECT_EQ(result.exit_code, 0) << result;
  EXPECT_THAT(result.out, ::testing::HasSubstr("[40]"));
}

}  // namespace
}  // namespace ascsim::tool
