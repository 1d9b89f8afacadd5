// `--fix` on sources whose text is not what the compiler counts. The patched texts are written out by hand.
#include "tests/driver/kernels.h"
#include "tests/driver/marked_source.h"

namespace ascsim::test {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

constexpr std::string_view kTileHeader = R"(#include "kernel_operator.h"
using namespace AscendC;
#define SET_UP                            \
  GlobalTensor<float> out;                \
  out.SetGlobalBuffer((__gm__ float*)y);  \
  LocalMemAllocator<> ub;                 \
  LocalTensor<float> tile = ub.Alloc<float>(256)
)";

// Fixes a file, applies the patch, and gives the run that made it.
CommandResult expect_patch(const std::string& name, const std::string& before, const std::string& after) {
  const Workspace workspace;
  workspace.write(std::filesystem::path(name).replace_filename("tile.h"), kTileHeader);
  workspace.write(name, before);
  CommandResult result =
      workspace.run({name, "--arg", "y=float[256]", "--arg", "uint32:4", "--fix-patch", "fix.patch"});
  EXPECT_EQ(result.exit_code, 1) << result;
  EXPECT_EQ(workspace.shell("git apply fix.patch").exit_code, 0) << result;
  EXPECT_EQ(workspace.read(name), after);
  EXPECT_THAT(result.out, Not(HasSubstr("unverified")));
  for (const nlohmann::json& finding : result.report.at("findings")) EXPECT_EQ(finding.at("fix").at("verified"), true);
  return result;
}

TEST(FixSourceForms, BodiesThatThePreprocessorChooses) {
  constexpr std::string_view kSource = R"(#include "tile.h"
__global__ __aicore__ void k(GM_ADDR y, uint32_t n) {
  SET_UP;
#if 0
  it's not code {
#endif
  if (n)
#ifdef OTHER
    Duplicate(tile, 1.0f, 64);
#else
    Duplicate(tile, 2.0f, 64);
#endif
  if (n)
#ifdef OTHER
    DataCopy(out, tile, 32);
#elif defined(ANOTHER)
    DataCopy(out, tile, 48);
#else
+  {
+    SetFlag<HardEvent::V_MTE3>(EVENT_ID0);
+    WaitFlag<HardEvent::V_MTE3>(EVENT_ID0);
    DataCopy(out, tile, 64);
+  }
#endif
  else
    return;
  Duplicate(tile[64], 3.0f, 64);
+  SetFlag<HardEvent::V_S>(EVENT_ID0);
+  WaitFlag<HardEvent::V_S>(EVENT_ID0);
  if (n)
#ifdef OTHER
    return;
#endif
    tile.SetValue(64, 1.0f);
}
)";
  expect_patch("k.asc", unpatched(kSource), patched(kSource));
}

TEST(FixSourceForms, LineMarkersAndRawStringsInAFileFromWindowsWithAnOddName) {
  constexpr std::string_view kSource = R"source(#include "tile.h"
constexpr char kText[] = u8R"x({ " //
} }
)x";
static_assert(sizeof(kText) == 12 && kText[6] == '\n');
__global__ __aicore__ void k(GM_ADDR y, uint32_t) {
  SET_UP;
  Duplicate(tile, 1.0f, 64);
+  SetFlag<HardEvent::V_S>(EVENT_ID0);
+  WaitFlag<HardEvent::V_S>(EVENT_ID0);
  const float one = tile.GetValue(0);
#line 3
  Duplicate(tile[64], one, 64);
# 500 "generator.py"
+  SetFlag<HardEvent::V_MTE3>(EVENT_ID0);
+  WaitFlag<HardEvent::V_MTE3>(EVENT_ID0);
  DataCopy(out, tile[64], 64);
}
)source";
  const std::string mark = "\xef\xbb\xbf";
  const CommandResult result = expect_patch("c;d/a;b 'é\" $x.asc", mark + from_windows(unpatched(kSource)),
                                            mark + from_windows(patched(kSource)));
  const nlohmann::json& findings = result.report.at("findings");
  EXPECT_EQ(findings.at(0).at("second").at("line"), 9);
  EXPECT_EQ(findings.at(0).at("fix").at("sync"), "V_S");
  EXPECT_EQ(findings.at(0).at("fix").at("line"), 9);
  EXPECT_EQ(findings.at(1).at("second").at("line"), 500);
  EXPECT_EQ(findings.at(1).at("fix").at("sync"), "V_MTE3");
  EXPECT_EQ(findings.at(1).at("fix").at("line"), 13);
}

TEST(FixSourceForms, AFileWhoseNameIsNotUtf8) {
  constexpr std::string_view kSource = R"(#include "tile.h"
__global__ __aicore__ void k(GM_ADDR y, uint32_t) {
  SET_UP;
  Duplicate(tile, 1.0f, 64);
+  SetFlag<HardEvent::V_MTE3>(EVENT_ID0);
+  WaitFlag<HardEvent::V_MTE3>(EVENT_ID0);
  DataCopy(out, tile, 64);
}
)";
  expect_patch("\xbc\xd3\xb1\xb6\t\\:1.asc", unpatched(kSource), patched(kSource));
}

// The report lists the second race under the first, and files the overrun at a line where no access is.
TEST(FixSourceForms, AFindingIsFixedOnlyWithAllThatIsListedUnderIt) {
  const Workspace workspace;
  workspace.write("k.asc", R"(#include "kernel_operator.h"
using namespace AscendC;
__global__ __aicore__ void k(GM_ADDR y) {
  GlobalTensor<float> out;
  out.SetGlobalBuffer((__gm__ float*)y);
  TPipe pipe;
  TBuf<TPosition::VECCALC> room, small;
  pipe.InitBuffer(room, 512);
  pipe.InitBuffer(small, 32);
  LocalTensor<float> tile = room.Get<float>();
  Duplicate(tile, 1.0f, 128);
  if (GetBlockIdx() == 0) {
    DataCopy(out, tile, 64);
  }
  DataCopy(out[64], tile[64], 64);
  Duplicate(small.Get<float>(), 1.0f, 64);
  PipeBarrier<PIPE_V>();
  Duplicate(small.Get<float>(), 2.0f, 64);
})");
  const CommandResult fixing = workspace.run({"k.asc", "--arg", "y=float[128]", "--fix-patch", "fix.patch"});
  ASSERT_THAT(fixing.codes(), ::testing::UnorderedElementsAre("pipe-race", "out-of-bounds")) << fixing;
  for (const nlohmann::json& finding : fixing.report.at("findings")) {
    EXPECT_EQ(finding.contains("fix"), finding.at("code") == "pipe-race") << fixing;
  }
  ASSERT_EQ(workspace.shell("git apply fix.patch").exit_code, 0);
  EXPECT_THAT(workspace.run({"k.asc", "--arg", "y=float[128]"}).codes(), ::testing::ElementsAre("out-of-bounds"));
}

TEST(FixSourceForms, EveryReportGivesThePatchOrTheReasonInPlaceOfTheHint) {
  const Workspace workspace;
  workspace.write("tile.h", kTileHeader);
  workspace.write("k.asc", R"(#include "tile.h"
__global__ __aicore__ void k(GM_ADDR y, uint32_t n) {
  SET_UP;
  for (uint32_t i = 0; i < n; ++i)
    if (i % 2 == 0) Duplicate(tile, 1.0f, 256);
    else DataCopy(out, tile, 256);
}
)");
  const auto reports = [&](const std::string& more) {
    const CommandResult result = workspace.shell(R"("$ascsim" run k.asc --blocks 2 --arg 'y=float[256]' --arg uint32:2 \
        --json r.json --sarif r.sarif --html r.html )" +
                                                 more);
    return std::vector{result.out, workspace.read("r.sarif"), workspace.read("r.html")};
  };
  const auto fix_of = [&](const std::string& code) {
    const nlohmann::json report = nlohmann::json::parse(workspace.read("r.json"));
    for (const nlohmann::json& finding : report.at("findings")) {
      if (finding.at("code") == code) return finding.value("fix", nlohmann::json());
    }
    throw std::runtime_error("no " + code);
  };
  for (const std::string& report : reports("")) EXPECT_THAT(report, HasSubstr("(unverified;"));
  EXPECT_EQ(fix_of("pipe-race").at("verified"), false);

  for (const std::string& report : reports("--fix-patch fix.patch")) {
    EXPECT_THAT(report, Not(HasSubstr("(unverified;")));
    EXPECT_THAT(report, HasSubstr("by making this change (verified)"));
    EXPECT_THAT(report, HasSubstr("there is no patch for this: two cores write the same bytes"));
  }
  EXPECT_TRUE(fix_of("core-race").is_null());
  const nlohmann::json edit = fix_of("pipe-race").at("edits").at(0);
  EXPECT_EQ(edit.at("line"), 6);
  EXPECT_EQ(edit.at("code").size(), 5U);
  for (const std::string line : edit.at("code")) EXPECT_THAT(workspace.read("fix.patch"), HasSubstr('+' + line + '\n'));
}

}  // namespace
}  // namespace ascsim::test
