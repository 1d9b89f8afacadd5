#pragma once

#include <gmock/gmock.h>

#include "tests/hazard/script.h"

#define EXPECT_VERDICTS(script, ...) EXPECT_EQ((script).verdicts(), (std::vector<std::string>{__VA_ARGS__}))
#define EXPECT_CLEAN(script) EXPECT_EQ((script).verdicts(), std::vector<std::string>{})

namespace ascsim::testing {

using ::testing::HasSubstr;

inline constexpr Pipe S = Pipe::S;
inline constexpr Pipe V = Pipe::V;
inline constexpr Pipe MTE2 = Pipe::MTE2;
inline constexpr Pipe MTE3 = Pipe::MTE3;

}  // namespace ascsim::testing
