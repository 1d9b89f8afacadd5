// Every kind of input, crossed with every way of checking nothing. None may exit 0, and each report names the cause.
#include "tests/gate/inputs.h"

namespace ascsim::test {
namespace {

using ::testing::HasSubstr;

class NothingChecked : public InputTest {
 protected:
  void expect_no_pass(const std::string& command, int exit_code, const std::string& cause) const {
    const CommandResult result = shell(command + " --json r.json --junit r.xml --sarif r.sarif");
    EXPECT_EQ(result.exit_code, exit_code) << command << result;
    EXPECT_THAT(result.out, HasSubstr(cause)) << command;
    for (const char* report : {"r.json", "r.xml", "r.sarif"}) {
      EXPECT_THAT(read(report), HasSubstr(cause)) << command << " in " << report;
    }
  }
};

TEST_P(NothingChecked, IsNoPass) {
  const CommandResult control = shell(run_command(0) + " --werror");
  ASSERT_EQ(control.exit_code, 0) << control;

  expect_no_pass(run_command(7), 3, "key 7");
  expect_no_pass(run_command(1), 1, "no byte");
  expect_no_pass(run_command(0) + " --work-limit 1", 3, "limit");
  expect_no_pass("\"$ascsim\" test " + input(0) + " --filter typo", 3, "fits --filter typo");
  if (GetParam() == Input::OperatorFolder) {
    expect_no_pass("PROBE_BLOCKS=0 " + run_command(0), 3, "launch");
    expect_no_pass("ASCSIM_PYTHON=/no/python " + run_command(0), 3, "/no/python");
    expect_no_pass("\"$ascsim\" test " + input(0) + " --max-elements 1", 3, "every case was skipped");
  } else if (!is_bare()) {
    expect_no_pass("PROBE_LAUNCHES=0 " + run_command(0), 3, "no launch");
    expect_no_pass("PROBE_BLOCKS=0 " + run_command(0), 1, "blocks, not 0");
  }
  if (GetParam() == Input::UnitSuite) expect_no_pass("GTEST_FILTER=Typo " + run_command(0), 3, "no ");

  // Only its cube cores fail.
  set_kernel("#define WITH_CUBE\n" + read(kKernel));
  expect_no_pass(run_command(0), 1, "Trap");
}

INSTANTIATE_TEST_SUITE_P(Every, NothingChecked,
                         testing::Values(Input::Source, Input::Case, Input::Binary, Input::Program, Input::ProgramCase,
                                         Input::ProgramBinary, Input::OperatorFolder, Input::UnitSuite),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace ascsim::test
