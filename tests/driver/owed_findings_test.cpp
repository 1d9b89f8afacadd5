// Findings that a run owes: for an output that nothing wrote, and for a line that an excused one shares its cause with.
#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "tests/support/command_line.h"

namespace ascsim::test {
namespace {

constexpr const char* kOwingKernels = R"(#include "kernel_operator.h"
using namespace AscendC;
__global__ __aicore__ void stores(GM_ADDR x, GM_ADDR y, uint32_t which) {
  if (which & 1) *(__gm__ float*)x = 1;
  if (which & 2) *(__gm__ float*)y = 1;
}
__global__ __aicore__ void reads(GM_ADDR x, uint32_t twice) {
  GlobalTensor<float> xs;
  xs.SetGlobalBuffer((__gm__ float*)x);
  TPipe pipe;
  TBuf<> in, out;
  pipe.InitBuffer(in, 256);
  pipe.InitBuffer(out, 512);
  DataCopy(in.Get<float>(), xs, 64);
  Abs(out.Get<float>(), in.Get<float>(), 64);
  if (twice) Relu(out.Get<float>()[64], in.Get<float>(), 64);
}
__global__ __aicore__ void overruns() {
  TPipe pipe;
  TBuf<> small, next;
  pipe.InitBuffer(small, 64);
  pipe.InitBuffer(next, 256);
  Duplicate(small.Get<float>(), 1.0F, 64);
  Abs(small.Get<float>(), small.Get<float>(), 64);
}
)";

class OwedFindings : public ::testing::Test {
 protected:
  OwedFindings() { work_.write("k.asc", kOwingKernels); }

  // "error y" for each finding, and then the exit code.
  std::vector<std::string> stores(const std::string& x, const std::string& y, int which, Workspace::Words more = {}) {
    more.insert(more.end(), {"k.asc", "--entry", "stores", "--arg", "x=" + x, "--arg", "y=" + y, "--arg",
                             "uint32:" + std::to_string(which)});
    const CommandResult result = work_.run(more);
    std::vector<std::string> outcome;
    for (const auto& finding : result.report.at("findings")) {
      outcome.push_back(finding.at("severity").get<std::string>() + ' ' + finding.at("buffer").get<std::string>());
    }
    outcome.push_back(std::to_string(result.exit_code));
    return outcome;
  }

  CommandResult reads(const std::string& twice, Workspace::Words more = {}) {
    more.insert(more.end(), {"k.asc", "--entry", "reads", "--arg", "x=float[64]:fill:1", "--arg", "uint32:" + twice});
    return work_.run(more);
  }

  Workspace work_;
};

TEST_F(OwedFindings, AnOutputThatNothingWroteFailsTheRun) {
  using ::testing::ElementsAre;
  EXPECT_THAT(stores("float[1]:fill:1", "float[1]", 0), ElementsAre("error y", "1"));
  EXPECT_THAT(stores("float[1]", "float[1]", 1, {"--expect", "y=fill:nan"}), ElementsAre("error y", "1"));
  EXPECT_THAT(stores("float[1]:fill:1", "float[1]:fill:0", 0, {"--expect", "y=fill:0"}), ElementsAre("error y", "1"));
}

TEST_F(OwedFindings, ATensorThatMayBeUnusedDoesNot) {
  using ::testing::ElementsAre;
  EXPECT_THAT(stores("float[1]", "float[1]", 3), ElementsAre("0"));
  EXPECT_THAT(stores("float[1]", "float[1]", 1), ElementsAre("warning y", "0"));
  EXPECT_THAT(stores("float[1]:fill:1", "float[0]", 0), ElementsAre("0"));
  EXPECT_THAT(stores("float[1]:fill:5", "float[1]", 2, {"--expect", "x=fill:5"}), ElementsAre("0"));
}

TEST_F(OwedFindings, ABaselineDoesNotExcuseANewLineWithTheSameCause) {
  EXPECT_THAT(reads("1").codes(), ::testing::ElementsAre("pipe-race"));
  EXPECT_EQ(reads("0", {"--baseline", "known.json", "--update-baselines"}).exit_code, 0);
  EXPECT_EQ(reads("0", {"--baseline", "known.json"}).exit_code, 0);
  const CommandResult result = reads("1", {"--baseline", "known.json"});
  EXPECT_EQ(result.exit_code, 1) << result;
  EXPECT_EQ(result.report.at("findings").at(0).at("second").at("line"), 16);
}

TEST_F(OwedFindings, AFindingAtADeclarationCanBeExpectedAndSuppressedThere) {
  const CommandResult result = work_.run({"k.asc", "--entry", "overruns"});
  ASSERT_THAT(result.codes(), ::testing::ElementsAre("out-of-bounds")) << result;
  EXPECT_EQ(result.report.at("findings").at(0).at("first").at("line"), 21);

  work_.write("s.json", R"({"format": 1, "suppressions": [{"code": "out-of-bounds", "file": "k.asc", "line": 21}]})");
  EXPECT_EQ(work_.run({"k.asc", "--entry", "overruns", "--suppressions", "s.json"}).exit_code, 0);
  work_.write("k.case.json", R"({"format": 1, "source": "k.asc", "entry": "overruns",
                                 "findings": [{"code": "out-of-bounds", "lines": [21]}]})");
  const CommandResult expected = work_.test({"k.case.json"});
  EXPECT_EQ(expected.exit_code, 0) << expected;
}

}  // namespace
}  // namespace ascsim::test
