// The values of Matmul. Its findings are in tests/regression.
#include <gmock/gmock.h>

#include <string>

#include "tests/support/command_line.h"

namespace ascsim::test {
namespace {

class MatmulOn : public ::testing::TestWithParam<const char*> {};

TEST_P(MatmulOn, RandomProductsEqualAPlainLoopAndHaveNoFinding) {
  const Workspace in;
  const CommandResult result =
      in.run({ASCSIM_SOURCES "/tests/driver/matmul.asc", "--chip", GetParam(), "--", "1", "12"});
  EXPECT_EQ(result.exit_code, 0) << result;
  EXPECT_THAT(result.codes(), ::testing::IsEmpty()) << result;
  EXPECT_THAT(result.out, ::testing::ContainsRegex("^1[0-9][0-9] right, 0 wrong"));
}

INSTANTIATE_TEST_SUITE_P(Chips, MatmulOn, ::testing::Values("910b", "950"),
                         [](const auto& chip) { return std::string("chip_") + chip.param; });

}  // namespace
}  // namespace ascsim::test
