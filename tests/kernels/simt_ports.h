// What the tests of the SIMT ports share.
#pragma once

#include <gmock/gmock.h>

#include "tests/kernels/port_fixture.h"

namespace ascsim::test {

class EachDtype : public ::testing::TestWithParam<std::string> {};

#define INSTANTIATE_FOR_EACH_DTYPE(Suite) \
  INSTANTIATE_TEST_SUITE_P(, Suite, ::testing::ValuesIn(kFloatingDtypes), [](const auto& test) { return test.param; })

inline void expect_refusal(PortCase& port, const std::string& cause) {
  const CommandResult result = port.run();
  EXPECT_EQ(result.exit_code, 2);
  EXPECT_THAT(result.err, ::testing::HasSubstr(cause));
}

}  // namespace ascsim::test
