#include "report/launch_progress.h"

#include <gmock/gmock.h>

#include <chrono>
#include <sstream>
#include <string>

namespace ascsim::tool {
namespace {

std::string progress_with(LaunchProgress::Clock::duration interval) {
  std::ostringstream out;
  LaunchProgress progress(out, interval);
  progress.on_launch_begin({.kernel = "first"});
  progress.on_launch_begin({.kernel = "add", .blocks = 8});
  for (int step = 0; step < 3; ++step) progress.on_sync({});
  progress.on_block_end({}, true);
  return out.str();
}

TEST(LaunchProgress, SaysHowFarTheLaunchHasCome) {
  EXPECT_THAT(progress_with({}), ::testing::EndsWith(" s: launch 2 (add): 1 of 8 blocks done, 3 steps\n"));
}

TEST(LaunchProgress, IsSilentOnAShortRun) { EXPECT_EQ(progress_with(std::chrono::hours(1)), ""); }

}  // namespace
}  // namespace ascsim::tool
