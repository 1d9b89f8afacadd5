#include <gmock/gmock.h>

#include <fstream>
#include <map>
#include <numeric>
#include <set>
#include <sstream>

#include "hazard/checker.h"
#include "hazard/explanations.h"
#include "kernel_operator.h"
#include "tests/support/kernel_fixture.h"

namespace faulty {
#include "tests/hazard_programs/examples.inc"
}
#define MENDED
namespace mended {
#include "tests/hazard_programs/examples.inc"
}

namespace ascsim::hazard {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

std::vector<Finding> findings_of(Arch arch, void (*kernel)(GM_ADDR, GM_ADDR), const Explanation& explanation) {
  Checker checker;
  testing::KernelFixture fixture(arch);
  fixture.device().add_observer(checker);
  std::vector<float> values(64);
  std::iota(values.begin(), values.end(), 0.0F);
  auto* x = reinterpret_cast<uint8_t*>(fixture.input(values));
  auto* y = reinterpret_cast<uint8_t*>(fixture.output<float>(64));
  const BlockId blocks = explanation.faulty.find("two blocks") != std::string_view::npos ? 2 : 1;
  fixture.run([&] { kernel(x, y); }, blocks);
  return checker.findings();
}

TEST(Explanations, EachFaultyKernelTriggersOnlyItsCodeAndItsTwinIsClean) {
  for (const Arch arch : {Arch::A2, Arch::Ascend950}) {
    for (const Explanation& explanation : explanations()) {
      const std::string_view name = name_of(explanation.code);
      SCOPED_TRACE(std::string(name) + " on " + std::string(chip_of(arch).name));
      const std::vector<Finding> findings = findings_of(arch, faulty::kKernels.at(name), explanation);
      EXPECT_FALSE(findings.empty());
      for (const Finding& finding : findings) EXPECT_EQ(name_of(finding.code), name) << finding.message;
      for (const Finding& finding : findings_of(arch, mended::kKernels.at(name), explanation)) {
        ADD_FAILURE() << "mended: " << finding.message;
      }
    }
  }
}

TEST(Explanations, CoverEveryCodeThatIsReportedAndSoDoTheDocs) {
  const std::set<Code> reserved{Code::VfRace, Code::SimtRace, Code::RedundantSync};
  std::stringstream docs;
  docs << std::ifstream(ASCSIM_DOCS "/findings.md").rdbuf();
  for (uint8_t value = 0; !name_of(static_cast<Code>(value)).empty(); ++value) {
    const auto code = static_cast<Code>(value);
    const std::string name(name_of(code));
    EXPECT_EQ(code_named(name), code);
    EXPECT_NE(explanation_of(code) != nullptr, reserved.contains(code)) << name;
    EXPECT_NE(docs.str().find("\n## " + name + "\n") != std::string::npos, reserved.contains(code)) << name;
  }
  EXPECT_EQ(code_named("race"), std::nullopt);
}

TEST(Explanations, ShowEachKernelWithoutTheOther) {
  const Explanation& explanation = *explanation_of(Code::Uninitialised);
  EXPECT_THAT(std::string(explanation.faulty), AllOf(HasSubstr("in, 32)"), Not(HasSubstr("in, 64)"))));
  EXPECT_THAT(std::string(explanation.mended), AllOf(HasSubstr("in, 64)"), Not(HasSubstr("in, 32)"))));
  for (const Explanation& any : explanations()) {
    EXPECT_THAT(std::string(any.faulty) + std::string(any.mended), Not(ContainsRegex("#(if|else|endif)")));
  }
}

}  // namespace
}  // namespace ascsim::hazard
