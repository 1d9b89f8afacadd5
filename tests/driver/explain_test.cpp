#include <gmock/gmock.h>

#include <fstream>
#include <sstream>

#include "hazard/explanations.h"
#include "hazard/finding.h"
#include "tests/support/command_line.h"

namespace ascsim::hazard {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::Each;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

class ExplainedKernel : public ::testing::TestWithParam<size_t> {};

TEST_P(ExplainedKernel, TriggersOnlyItsCodeAndItsTwinIsClean) {
  const Explanation& explanation = explanations()[GetParam()];
  const test::Workspace workspace;
  const auto run = [&](std::string_view source) {
    workspace.write("example.cpp", source);
    const bool two_blocks = source.find("two blocks") != std::string_view::npos;
    test::Workspace::Words words{"example.cpp",      "--blocks", two_blocks ? "2" : "1", "--arg",
                                 "x=float[64]:ramp", "--arg",    "y=float[64]"};
    if (source.find("int main") != std::string_view::npos) words = {"example.cpp"};
    if (explanation.code == Code::RedundantSync) words.emplace_back("--advise");
    return workspace.run(words);
  };
  const test::CommandResult faulty = run(explanation.faulty);
  EXPECT_THAT(faulty.codes(), AllOf(Not(IsEmpty()), Each(name_of(explanation.code)))) << faulty;
  const test::CommandResult fixed = run(explanation.fixed);
  EXPECT_EQ(fixed.exit_code, 0) << fixed;
  EXPECT_THAT(fixed.codes(), IsEmpty()) << fixed;
}

INSTANTIATE_TEST_SUITE_P(, ExplainedKernel, ::testing::Range(size_t{0}, explanations().size()));

TEST(Explanations, CoverEveryCodeAndSoDoTheDocs) {
  std::stringstream docs;
  docs << std::ifstream(ASCSIM_DOCS "/findings.md").rdbuf();
  for (uint8_t value = 0; !name_of(static_cast<Code>(value)).empty(); ++value) {
    const auto code = static_cast<Code>(value);
    const std::string name(name_of(code));
    EXPECT_EQ(code_named(name), code);
    EXPECT_NE(explanation_of(code), nullptr) << name;
    EXPECT_THAT(docs.str(), HasSubstr("\n## " + name + "\n"));
  }
  EXPECT_EQ(code_named("race"), std::nullopt);
}

TEST(Explanations, ShowEachKernelWithoutTheOther) {
  const Explanation& explanation = *explanation_of(Code::Uninitialised);
  EXPECT_THAT(std::string(explanation.faulty), AllOf(HasSubstr("in, 32)"), Not(HasSubstr("in, 64)"))));
  EXPECT_THAT(std::string(explanation.fixed), AllOf(HasSubstr("in, 64)"), Not(HasSubstr("in, 32)"))));
  for (const Explanation& any : explanations()) {
    EXPECT_THAT(std::string(any.faulty) + std::string(any.fixed), Not(ContainsRegex("#(if|else|endif)")));
  }
}

}  // namespace
}  // namespace ascsim::hazard
