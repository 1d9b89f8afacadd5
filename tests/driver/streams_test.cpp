// Races between streams and with the host, and host code that reaches into device memory.
#include <gmock/gmock.h>

#include <fstream>
#include <string>
#include <tuple>

#include "tests/support/command_line.h"

namespace ascsim::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class StreamsTest : public ::testing::Test, protected Workspace {
 protected:
  static constexpr const char* kProgram = ASCSIM_SOURCES "/tests/driver/streams.asc";

  void SetUp() override { ASSERT_EQ(ascsim({"cc", kProgram, "-o", "streams.ask"}).exit_code, 0); }

  CommandResult program(const std::string& mode) const { return run({"streams.ask", "--", mode}); }

  // The line whose comment is `role` and then the mode, or the start of it.
  static int marked(const std::string& role, const std::string& mode) {
    std::ifstream source(kProgram);
    const std::string mark = "  // " + role + " ";
    int number = 1;
    for (std::string line; std::getline(source, line); ++number) {
      const size_t at = line.rfind(mark);
      if (at != std::string::npos && mode.starts_with(line.substr(at + mark.size()))) return number;
    }
    return 0;
  }
};

TEST_F(StreamsTest, AMissingWaitIsOneFindingWithBothLinesAndTheCallToAdd) {
  const std::string sync = "aclrtSynchronizeStream";
  const std::string event = "aclrtStreamWaitEvent";
  for (const auto& [mode, hazard, call] : {
         std::tuple{"launch-copy", "RAW", sync}, {"launch-free", "WAR", sync}, {"launch-forced", "WAW", sync},
             {"launch-default", "RAW", event}, {"launch-scalar", "WAW", event}, {"launch-fill", "WAR", event},
             {"launch-early-record", "RAW", event}, {"pinned-load", "RAW", sync}, {"pinned-fwrite", "RAW", sync},
             {"pinned-free", "WAW", sync}, {"host-writes-source", "WAR", sync},
#if defined(__x86_64__)
             {"half-overrun", "WAR", sync},
#endif
             {"graph", "RAW", event},
       }) {
    SCOPED_TRACE(mode);
    const CommandResult result = program(mode);
    ASSERT_THAT(result.codes(), ElementsAre("stream-race")) << result;
    const nlohmann::json& finding = result.report["findings"][0];
    EXPECT_EQ(result.exit_code, 1);
    EXPECT_EQ(finding["hazard"], hazard);
    EXPECT_EQ(finding["first"]["line"], marked("first", mode));
    EXPECT_EQ(finding["second"]["line"], marked("second", mode));
    EXPECT_THAT(finding["help"].get<std::string>(), HasSubstr(call));
  }
}

TEST_F(StreamsTest, ARaceNamesItsBufferAndItsStream) {
  const CommandResult result = program("launch-copy");
  EXPECT_THAT(result.out, HasSubstr("aclrtMemcpy may read `y` before the launch of relay has written it"));
  EXPECT_THAT(result.out, HasSubstr(":" + std::to_string(marked("stream", "one")) + ": note: the earlier work is on"));
}

TEST_F(StreamsTest, OrderedWorkIsClean) {
  for (const char* mode : {"ordered", "waited", "graph-ordered", "rest", "half-free"}) {
    const CommandResult result = program(mode);
    EXPECT_THAT(result.codes(), IsEmpty()) << mode << result;
    EXPECT_EQ(result.exit_code, 0) << mode << result;
  }
}

TEST_F(StreamsTest, HostCodeCannotReachDeviceMemory) {
  for (const char* mode : {"load", "store"}) {
    const CommandResult result = program(mode);
    ASSERT_THAT(result.codes(), ElementsAre("out-of-bounds")) << mode << result;
    EXPECT_EQ(result.report["findings"][0]["first"]["line"], marked("at", mode));
    EXPECT_EQ(result.exit_code, 1);
  }
}

TEST_F(StreamsTest, ACallThatIsNotModelledStopsByName) {
  const CommandResult result = program("unmodelled");
  EXPECT_EQ(result.exit_code, 3);
  EXPECT_THAT(result.out, HasSubstr("aclrtSetDeviceSatMode"));
}

}  // namespace
}  // namespace ascsim::test
