// Refused host calls, and fresh device memory.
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
using ::testing::Not;

class DeviceMemoryTest : public ::testing::Test, protected Workspace {
 protected:
  static constexpr const char* kProgram = ASCSIM_SOURCES "/tests/driver/device_memory.asc";

  CommandResult program(const std::string& mode, Words options = {}) const {
    options.insert(options.end(), {kProgram, "--", mode});
    return run(options);
  }

  static int line_with(const std::string& part) {
    std::ifstream source(kProgram);
    int number = 1;
    for (std::string line; std::getline(source, line) && line.find(part) == std::string::npos;) ++number;
    return number;
  }
};

TEST_F(DeviceMemoryTest, ABadCallIsAFindingAtItsLine) {
  for (const auto& [mode, severity, words] : {
           std::tuple{"no-blocks", "error", "1 to 65535 blocks, not 0"},
           {"too-many-blocks", "error", "not 65536"},
           {"dead-stream", "error", "the stream was destroyed"},
           {"long-copy", "error", "not within one live device allocation"},
           {"long-fill", "error", "capacity of 4"},
           {"wrong-kind", "warning", "call for ACL_MEMCPY_DEVICE_TO_HOST"},
           {"wrong-pinned-kind", "warning", "call for ACL_MEMCPY_DEVICE_TO_HOST"},
           {"wrong-async-kind", "error", "call for ACL_MEMCPY_DEVICE_TO_HOST"},
           {"async-in-host", "error", "both addresses are in host memory"},
           {"copy-in-capture", "error", "being captured"},
           {"timer-event", "error", "without ACL_EVENT_SYNC"},
           {"lost-input", "error", "capacity of 4"},
           {"lost-output", "error", "not 0"},
           {"double-free", "warning", "live allocation"},
           {"ninth-device", "warning", "no device 8"},
       }) {
    const CommandResult result = program(mode);
    ASSERT_THAT(result.codes(), ElementsAre("bad-argument")) << mode << result;
    const nlohmann::json& finding = result.report["findings"][0];
    EXPECT_EQ(finding["severity"], severity) << mode;
    EXPECT_THAT(finding["message"].get<std::string>(), HasSubstr(words));
    EXPECT_EQ(finding["first"]["line"], line_with('"' + std::string(mode) + '"')) << mode;
    EXPECT_EQ(result.exit_code, std::string(severity) == "error" ? 1 : 0) << mode;
  }
}

TEST_F(DeviceMemoryTest, FreshMemoryIsUndefinedUnlessItIsZeroed) {
  for (const auto& [mode, exit_code] : {std::tuple{"fresh-input", 1},
                                        {"fresh-mapped-input", 1},
                                        {"fresh-large-mapped-input", 1},
                                        {"idle-output", 1},
                                        {"half-output", 0},
                                        {"half-mapped-output", 0},
                                        {"used-field", 0}}) {
    const CommandResult fresh = program(mode);
    EXPECT_THAT(fresh.codes(), ElementsAre("uninitialised")) << mode << fresh;
    EXPECT_EQ(fresh.exit_code, exit_code) << mode;
    EXPECT_THAT(fresh.out, Not(HasSubstr("last word 0")));
    const CommandResult zeroed = program(mode, {"--zero-device-memory"});
    EXPECT_THAT(zeroed.codes(), IsEmpty()) << mode << zeroed;
    if (std::string(mode).ends_with("output")) {
      EXPECT_THAT(zeroed.out, HasSubstr("last word 0"));
    }
  }
}

TEST_F(DeviceMemoryTest, WhatOnlyKernelsReadIsNoOutput) {
  for (const char* mode : {"scratch", "scratch-unchecked", "padded-output"}) {
    const CommandResult result = program(mode, {"--werror"});
    EXPECT_EQ(result.exit_code, 0) << mode << result;
  }
}

TEST_F(DeviceMemoryTest, UndefinedDataIsFollowedThroughScratch) {
  for (const auto& [mode, severity, launch, name] : {std::tuple{"scratch-leaks", "error", 2, "aclrtMalloc #2"},
                                                     {"scratch-leaks-unchecked", "error", 2, "aclrtMalloc #2"},
                                                     {"scratch-unread", "warning", 1, "aclrtMalloc #4"}}) {
    const CommandResult result = program(mode);
    ASSERT_THAT(result.codes(), ElementsAre("uninitialised")) << mode << result;
    const nlohmann::json& finding = result.report["findings"][0];
    EXPECT_THAT(finding["message"].get<std::string>(), HasSubstr(std::string("ends up in `") + name));
    EXPECT_EQ(finding["severity"], severity) << mode;
    EXPECT_EQ(finding["launch"], launch) << mode;
  }
}

TEST_F(DeviceMemoryTest, TheHostsDivisionByZeroFailsOnlyIfItTraps) {
  const CommandResult dropped = program("dropped-division");
  EXPECT_THAT(dropped.codes(), ElementsAre("crash")) << dropped;
  EXPECT_EQ(dropped.exit_code, 0);
#ifdef __x86_64__
  EXPECT_EQ(program("division").exit_code, 1);
#endif
}

TEST_F(DeviceMemoryTest, SoIsTheWorkspaceOfABareKernel) {
  Words words{kProgram, "--entry",        "reads_workspace", "--arg",   "y=int32[1]",
              "--arg",  "workspace:4096", "--expect",        "y=fill:0"};
  const CommandResult fresh = run(words);
  EXPECT_EQ(fresh.exit_code, 1);
  EXPECT_THAT(fresh.codes(), ElementsAre("uninitialised")) << fresh;
  words.emplace_back("--zero-device-memory");
  const CommandResult zeroed = run(words);
  EXPECT_EQ(zeroed.exit_code, 0) << zeroed;
  EXPECT_THAT(zeroed.codes(), IsEmpty());
}

TEST_F(DeviceMemoryTest, WhatTheHostWritesIsDefinedWhateverItsValue) {
  const CommandResult result = program("host-writes", {"--werror"});
  EXPECT_EQ(result.exit_code, 0) << result;
}

TEST_F(DeviceMemoryTest, AnUnwrittenTilingFieldCountsWhereItIsUsed) {
  const CommandResult unused = program("unused-field", {"--werror"});
  EXPECT_EQ(unused.exit_code, 0) << unused;
  const CommandResult used = program("used-field");
  ASSERT_THAT(used.codes(), ElementsAre("uninitialised")) << used;
  EXPECT_EQ(used.report["findings"][0]["first"]["line"], line_with("// uses the plan"));
}

TEST_F(DeviceMemoryTest, UntouchedMemoryTakesNoRam) {
  for (const char* option : {"--poison-device-memory", "--zero-device-memory", "--schedule=late"}) {
    const CommandResult result = program("sparse", {option});
    EXPECT_EQ(result.exit_code, 0) << option << result;
  }
}

TEST(ReservedUb, IsTheKernelsOnceTheCompilerGivesItUp) {
  const Workspace in;
  in.write("k.cpp", R"(#include "kernel_operator.h"
using namespace AscendC;
extern "C" __global__ __aicore__ void k() {
  TPipe pipe;
  TBuf<TPosition::VECCALC> all;
  pipe.InitBuffer(all, 254 << 10);
  Duplicate(all.Get<float>(), 1.0F, (254 << 10) / sizeof(float));
  ascendc_assert(ASC_UB_SIZE >= 250 << 10);
})");
  EXPECT_THAT(in.run({"k.cpp", "-D__ASC_DISABLE_VF_STACK_RESERVED__"}).codes(), IsEmpty());
  EXPECT_THAT(in.run({"k.cpp", "-D__ASC_DISABLE_RESERVED_UBUF__"}).codes(), ElementsAre("out-of-bounds"));
}

constexpr const char* kHostTests = R"(#include <gtest/gtest.h>
#include "kernel_operator.h"
#include "tikicpulib.h"
__global__ __aicore__ void store(GM_ADDR y) { *y = 1; }
void launch(int blocks) { ICPU_RUN_KF(store, blocks, (uint8_t*)AscendC::GmAlloc(1)); }
TEST(Host, Dies) {
  launch(1);
  EXPECT_DEATH(abort(), "");
  EXPECT_DEATH(assert(false), "false");
  EXPECT_EXIT(exit(3), testing::ExitedWithCode(3), "");
}
TEST(Host, LaunchesAndExits) { EXPECT_EXIT((launch(1), exit(0)), testing::ExitedWithCode(0), ""); }
TEST(Host, Threadsafe) {
  launch(1);
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_DEATH(abort(), "");
}
TEST(Host, Refused) { launch(0); }
TEST(Host, Skips) { launch(1); GTEST_SKIP(); }
TEST(Host, DISABLED_Off) { launch(1); }
)";

TEST(GoogleTestProgram, PassesOnlyIfATestRanToItsEnd) {
  const Workspace folder;
  folder.write("host_test.cpp", kHostTests);
  for (const auto& [filter, exit_code, words] : {
           std::tuple{"*Dies", 0, "[  PASSED  ] 1 test"},
           {"*LaunchesAndExits", 0, "store: 1 block"},
           {"*Threadsafe", 3, "use the style `fast`"},
           {"*Refused", 1, "[  FAILED  ] Host.Refused"},
           {"*Typo", 3, "the filter selects none of the program's 6 tests"},
           {"*Skips:*Off", 3, "of 6 tests, 1 skipped, 1 disabled and 4 filtered out"},
       }) {
    const CommandResult result = folder.run({"host_test.cpp", "--", std::string("--gtest_filter=") + filter});
    EXPECT_EQ(result.exit_code, exit_code) << filter << result;
    EXPECT_THAT(result.out, HasSubstr(words));
  }
}

}  // namespace
}  // namespace ascsim::test
