// The rules that the API's headers hold a call to at compile time. programs/api_rules.asc states its own errors.
#include <gmock/gmock.h>

#include <fstream>
#include <map>
#include <string>

#include "compile/clang.h"
#include "compile/diagnostics.h"
#include "compile/resources.h"

namespace ascsim::tool {
namespace {

void expect_stated_refusals(const std::string& chip, const std::string& arch) {
  const std::string source = ASCSIM_TEST_PROGRAMS "/api_rules.asc";
  const ClangResult result = run_clang({"-std=c++17", "-fsyntax-only", "-ferror-limit=0", "-D__NPU_ARCH__=" + arch,
                                        "-I" + header_folders()[0].string(), "-xc++", source});
  std::map<int, std::string> errors;  // by the line of the call
  for (const Diagnostic& error : read_diagnostics(result.diagnostics, Diagnostic::Level::Error)) {
    int line = error.message.file == source ? error.message.line : 0;
    for (const Diagnostic::Message& note : error.notes) line = note.file == source ? note.line : line;
    errors[line] += error.message.text;
  }
  EXPECT_EQ(errors[0], "");
  std::ifstream file(source);
  int number = 0;
  for (std::string line; std::getline(file, line);) {
    const size_t comment = line.find("// 9");
    const size_t colon = line.find(": ", comment);
    const std::string& found = errors[++number];
    if (comment != std::string::npos && line.find(chip, comment) < colon) {
      EXPECT_THAT(found, ::testing::HasSubstr(line.substr(colon + 2))) << line;
    } else {
      EXPECT_EQ(found, "") << line;
    }
  }
  EXPECT_GT(number, 0);
}

TEST(ApiRules, ARefusalLeadsWithTheUsersLine) {
  const std::string source = ASCSIM_TEST_PROGRAMS "/api_rules.asc";
  const ClangResult result = run_clang({"-std=c++17", "-fsyntax-only", "-ferror-limit=0", "-D__NPU_ARCH__=2201",
                                        "-I" + header_folders()[0].string(), "-xc++", source});
  const std::string shown =
      with_rules_at_calls(result.diagnostics, [](const std::string& file) { return file.ends_with("/api_rules.asc"); });
  EXPECT_THAT(shown, ::testing::HasSubstr(source + ":19:3: error: the scalar of Muls"));
  EXPECT_THAT(shown, ::testing::HasSubstr("Muls(f, f, 0.5, 8);"));
}

TEST(ApiRules, On910b) { expect_stated_refusals("910b", "2201"); }
TEST(ApiRules, On950) { expect_stated_refusals("950", "3510"); }

}  // namespace
}  // namespace ascsim::tool
