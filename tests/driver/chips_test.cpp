// Parts as host code sees them, and commands that cover several chips.
#include <gmock/gmock.h>

#include <string>

#include "tests/support/command_line.h"

namespace ascsim::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

// Vector instructions need a barrier between them on 910b, and none on 950.
constexpr const char* kChipsProgram = R"(#include <cstdio>
#include "acl/acl.h"
#include "kernel_operator.h"
#include "tiling/platform/platform_ascendc.h"
using namespace AscendC;
__global__ __vector__ void twice() {
  LocalMemAllocator<> ub;
  LocalTensor<float> x = ub.Alloc<float>(64), y = ub.Alloc<float>(64);
  Duplicate(x, 1.0f, 64);
#ifdef BARRIER
  PipeBarrier<PIPE_ALL>();
#endif
  Add(y, x, x, 64);
}
int main() {
  uint64_t l2 = 0;
  platform_ascendc::PlatformAscendCManager::GetInstance()->GetCoreMemSize(platform_ascendc::CoreMemType::L2, l2);
  std::printf("%s has %d MiB\n", aclrtGetSocName(), int(l2 >> 20));
  twice<<<1, 0, nullptr>>>();
}
)";

class ChipsTest : public ::testing::Test, protected Workspace {
 protected:
  ChipsTest() { write("p.asc", kChipsProgram); }
};

TEST_F(ChipsTest, EachChipHasItsReportAndTheWorstDecides) {
  const Words words{"p.asc", "--chip", "950", "--chip", "910b"};
  for (const CommandResult& result : {run(words), test(words)}) {
    EXPECT_EQ(result.exit_code, 1) << result;
    EXPECT_THAT(result.out, AllOf(HasSubstr("p.asc on 950"), HasSubstr("p.asc on 910b")));
    const nlohmann::json& cases = result.report["cases"];
    ASSERT_EQ(cases.size(), 2U) << result;
    EXPECT_EQ(cases[0]["chip"], "950");
    EXPECT_EQ(cases[0]["findings"].size(), 0U);
    EXPECT_EQ(cases[1]["findings"][0]["code"], "same-pipe-race");
  }
}

TEST_F(ChipsTest, APatchIsVerifiedOnAll) {
  for (const char* command : {"run", "test"}) {
    const CommandResult result = ascsim({command, "p.asc", "--chip", "950,910b", "--fix"});
    EXPECT_THAT(result.out, HasSubstr("+  PipeBarrier<PIPE_V>();")) << result;
  }
}

TEST_F(ChipsTest, AdviceKeepsWhatOneChipNeeds) {
  EXPECT_THAT(ascsim({"run", "p.asc", "-DBARRIER", "--chip", "950", "--advise"}).out, HasSubstr("is not needed"));
  for (const char* command : {"run", "test"}) {
    const CommandResult result = ascsim({command, "p.asc", "-DBARRIER", "--chip", "950,910b", "--advise"});
    EXPECT_EQ(result.exit_code, 0) << result;
    EXPECT_THAT(result.out, HasSubstr("PipeBarrier<PIPE_V> would do"));
  }
}

TEST_F(ChipsTest, AWitnessIsReplayedOnItsOwnChip) {
  const CommandResult result = run({"p.asc", "--chip", "950,910b", "--witness"});
  const std::string replay = result.report["cases"][1]["findings"][0]["witness"]["replay"];
  EXPECT_THAT(replay, AllOf(HasSubstr("--chip 910b "), Not(HasSubstr("950"))));
}

TEST_F(ChipsTest, PartsOfOneFamilyHaveTheirOwnNumbersAndBaselines) {
  ASSERT_EQ(ascsim({"cc", "p.asc", "--chip", "910b", "-o", "p.ask"}).exit_code, 0);
  const CommandResult recorded =
      run({"p.ask", "--chip", "910b,Ascend910B4", "--baseline", "b.json", "--update-baselines"});
  EXPECT_THAT(recorded.out, AllOf(HasSubstr("Ascend910B1 has 192 MiB"), HasSubstr("Ascend910B4 has 96 MiB")));
  EXPECT_EQ(recorded.report["cases"][1]["part"], "Ascend910B4");
  EXPECT_THAT(shell("cat b.json").out, AllOf(HasSubstr("\"910b\""), HasSubstr("\"Ascend910B4\"")));
  EXPECT_EQ(run({"p.ask", "--chip", "Ascend910B4,Ascend910B3", "--baseline", "b.json"}).exit_code, 0);

  const CommandResult unsuited = run({"p.ask", "--chip", "950,910b", "--baseline", "b.json"});
  EXPECT_EQ(unsuited.exit_code, 2);
  EXPECT_EQ(unsuited.report["cases"][1]["verdict"], "passed") << unsuited;
}

TEST_F(ChipsTest, APartThatDoesNotExistIsRefused) {
  const CommandResult result = run({"p.asc", "--chip", "Ascend910B5"});
  EXPECT_EQ(result.exit_code, 2);
  EXPECT_THAT(result.err, AllOf(HasSubstr("no part `Ascend910B5`"), HasSubstr("Ascend910B4-1")));
}

}  // namespace
}  // namespace ascsim::test
