#include "tests/driver/advice.h"

#include <fstream>
#include <sstream>

#include "tests/driver/kernels.h"

namespace ascsim::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

constexpr const char* kSyncsFile = ASCSIM_SOURCES "/tests/driver/syncs.asc";

std::string syncs_text() {
  std::ostringstream text;
  text << std::ifstream(kSyncsFile).rdbuf();
  return text.str();
}

int named_line(std::string_view name) { return line_of(syncs_text(), "// " + std::string(name)); }

class Advice : public testing::Test, protected Workspace {
 protected:
  void work_on_a_copy() { source_ = write("syncs.asc", syncs_text()); }

  CommandResult run_key(int key, Words words = {}) const {
    words.insert(words.end(), {source_, "--tiling-key", std::to_string(key), "--arg", "x=float[64]:ramp", "--arg",
                               "y=float[64]:fill:0"});
    return run(words);
  }

  CommandResult advise(int key, Words words = {}) const {
    words.emplace_back("--advise");
    return run_key(key, words);
  }

 private:
  std::string source_ = kSyncsFile;
};

TEST_F(Advice, NamesTheCallOfAHelperThatOnlySyncs) {
  const CommandResult result = advise(0, {"--werror"});
  EXPECT_EQ(result.exit_code, 0) << result;
  ASSERT_THAT(advised_lines(result), ElementsAre(named_line("SAME HELPER"))) << result;
  EXPECT_EQ(advice_notes(result)[0]["severity"], "note");
  EXPECT_EQ(advice_notes(result)[0]["advice"]["sync"], "MTE2_V");
  EXPECT_EQ(result.report["advice"]["syncs"], 3);
  EXPECT_THAT(result.out, HasSubstr("only for the paths that ran"));
  EXPECT_THAT(run_key(0, {"--strict"}).codes(), IsEmpty());
}

TEST_F(Advice, TakesAFlagWithItsPrimingAndDrainingAndSavesWhatItSays) {
  work_on_a_copy();
  const CommandResult result = advise(1);
  ASSERT_THAT(advised_lines(result), ElementsAre(named_line("PRIMES"))) << result;
  const nlohmann::json advice = advice_notes(result)[0]["advice"];
  EXPECT_EQ(advice["edits"].size(), 4);
  follow_advice(*this, advice_notes(result));
  const CommandResult leaner = run_key(1, {"--strict", "--expect", "y=ramp"});
  EXPECT_EQ(leaner.report["summary"], "no findings, 1 output as expected") << leaner;
  const int64_t saved = total_cycles(result) - total_cycles(leaner);
  EXPECT_GT(saved, 0);
  // The compiler may lay out the scalar code of the edited source differently.
  EXPECT_NEAR(advice["cycles_saved"].get<double>(), saved, 0.05 * saved);
  EXPECT_NEAR(result.report["advice"]["cycles_after"].get<double>(), total_cycles(leaner), 0.05 * saved);
}

TEST_F(Advice, ComesAsAPatchThatLeavesNothingToAdvise) {
  work_on_a_copy();
  const CommandResult result = advise(15, {"--fix-patch", "lean.diff"});
  EXPECT_THAT(result.out, HasSubstr("was compiled and rerun"));
  EXPECT_EQ(read("syncs.asc"), syncs_text());
  ASSERT_EQ(shell("git apply lean.diff").exit_code, 0) << result;
  const CommandResult leaner = advise(15, {"--strict", "--expect", "y=ramp"});
  EXPECT_EQ(leaner.report["summary"], "no findings, 1 output as expected") << leaner;
  EXPECT_LT(total_cycles(leaner), total_cycles(result));
}

TEST_F(Advice, DropsOnlyTheDearerOfTwoSyncsThatCoverEachOther) {
  EXPECT_THAT(advised_lines(advise(2)), ElementsAre(named_line("DEARER")));
}

TEST_F(Advice, ReliesOnNoSilentHazard) {
  const CommandResult result = advise(3);
  EXPECT_THAT(result.codes(), IsEmpty()) << result;
  EXPECT_EQ(result.report["advice"]["syncs"], 2);
}

TEST_F(Advice, PoolsTheCasesOfASuite) {
  EXPECT_THAT(advised_lines(advise(5)), ElementsAre(named_line("ONE KEY NEEDS IT"), named_line("NO KEY NEEDS IT")));
  work_on_a_copy();
  for (const std::string key : {"4", "5"}) {
    write(key + ".case.json", R"({"format": 1, "source": "syncs.asc", "findings": [], "tiling_key": )" + key + R"(,
      "arguments": [{"dtype": "float32", "shape": [64], "fill": 1}, {"dtype": "float32", "shape": [64], "fill": 0}]})");
  }
  const CommandResult result = test({".", "--advise"});
  EXPECT_EQ(result.exit_code, 0) << result;
  ASSERT_THAT(advised_lines(result), ElementsAre(named_line("NO KEY NEEDS IT"))) << result;
  EXPECT_EQ(advice_notes(result)[0]["advice"]["cases"], 2);
  EXPECT_THAT(result.out, HasSubstr("1 of 2 syncs"));
}

TEST_F(Advice, NamesTheCallerThatDoesNotNeedAHelpersSync) {
  const CommandResult result = advise(6);
  ASSERT_THAT(advised_lines(result), ElementsAre(named_line("IN HELPER"))) << result;
  const nlohmann::json note = advice_notes(result)[0];
  EXPECT_EQ(note["first"]["stack"][1]["line"], named_line("NEEDLESS CALLER"));
  EXPECT_THAT(note["advice"]["edits"], IsEmpty());
}

TEST_F(Advice, JudgesSyncAllOnlyAmongBlocks) {
  EXPECT_THAT(advised_lines(advise(7, {"--blocks", "2"})), ElementsAre(named_line("BEFORE ANY BLOCK'S STORE")));
  EXPECT_THAT(advised_lines(advise(7)), IsEmpty());
}

TEST_F(Advice, CoversThreadsRegistersAndMutexes) {
  EXPECT_THAT(advised_lines(advise(8)), ElementsAre(named_line("BEFORE ANY THREAD'S STORE")));
  EXPECT_THAT(advised_lines(advise(9)), ElementsAre(named_line("OTHER BYTES")));
  const CommandResult mutex = advise(10);
  ASSERT_THAT(advised_lines(mutex), ElementsAre(named_line("OWN BYTES"))) << mutex;
  EXPECT_EQ(advice_notes(mutex)[0]["advice"]["edits"].size(), 2);
}

TEST_F(Advice, IsGivenBesideARaceWithACaution) {
  const CommandResult result = advise(11);
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_THAT(result.codes(), ElementsAre("pipe-race", "redundant-sync"));
  EXPECT_THAT(result.out, HasSubstr("fix the kernel first"));
}

TEST_F(Advice, CountsTheSyncsThatAutoSyncInsertsAnywayButAsksForNoMore) {
  EXPECT_THAT(advised_lines(advise(12, {"--auto-sync", "on"})), ElementsAre(named_line("AFTER AUTO-SYNC")));
  EXPECT_THAT(advised_lines(advise(12)), IsEmpty());
  EXPECT_THAT(advised_lines(advise(3, {"--auto-sync", "on"})), IsEmpty());
}

TEST_F(Advice, LeavesSuppressedSyncsAndThoseWithinAnApi) {
  const CommandResult result = advise(13);
  EXPECT_THAT(result.codes(), IsEmpty()) << result;
  EXPECT_THAT(result.report["unused_suppressions"], IsEmpty());
}

TEST_F(Advice, JudgesNothingInARunThatHangs) {
  const CommandResult result = advise(14);
  EXPECT_THAT(result.codes(), ElementsAre("deadlock"));
  EXPECT_THAT(result.out, HasSubstr("does not run to its end"));
}

TEST_F(Advice, NamesTheFlagThatDoesForAFullBarrierInEveryFormat) {
  const CommandResult result = advise(15, {"--sarif", "advice.sarif", "--html", "advice.html"});
  ASSERT_THAT(advised_lines(result), ElementsAre(named_line("BARE BODY"))) << result;
  const nlohmann::json advice = advice_notes(result)[0]["advice"];
  EXPECT_THAT(advice["replacement"], ElementsAre("MTE2_MTE3"));
  EXPECT_THAT(result.out, HasSubstr("if (i >= 0) { AscendC::SetFlag<AscendC::HardEvent::MTE2_MTE3>("));
  const nlohmann::json sarif = nlohmann::json::parse(read("advice.sarif"))["runs"][0]["results"][0];
  EXPECT_EQ(sarif["level"], "note");
  EXPECT_EQ(sarif["properties"]["cyclesSaved"], advice["cycles_saved"]);
  EXPECT_EQ(sarif["fixes"][0]["artifactChanges"][0]["replacements"][0]["deletedRegion"]["startLine"],
            named_line("BARE BODY"));
  EXPECT_THAT(read("advice.html"), HasSubstr("MTE2_MTE3 would do"));
}

TEST_F(Advice, RerunsAProgramInSilence) {
  write("program.cpp", R"(#include <cstdio>
#include "acl/acl.h"
#include "kernel_operator.h"
using namespace AscendC;
__global__ __aicore__ void fill(GM_ADDR y, bool is_stored) {
  GlobalTensor<float> out;
  out.SetGlobalBuffer((__gm__ float*)y);
  LocalTensor<float> tile = LocalMemAllocator<>().Alloc<float>(8);
  Duplicate(tile, 1.0f, 8);
  SetFlag<HardEvent::V_MTE3>(EVENT_ID0); WaitFlag<HardEvent::V_MTE3>(EVENT_ID0);
  if (is_stored) DataCopy(out, tile, 8);
  PipeBarrier<PIPE_MTE3>();
}
int main() {
  void* y = nullptr;
  aclrtMalloc(&y, 32, ACL_MEM_MALLOC_HUGE_FIRST);
  fill<<<1, nullptr, nullptr>>>((GM_ADDR)y, false);
  fill<<<1, nullptr, nullptr>>>((GM_ADDR)y, true);
  std::puts("greetings");
})");
  const CommandResult result = run({"program.cpp", "--advise"});
  EXPECT_THAT(advised_lines(result), ElementsAre(12)) << result;
  EXPECT_THAT(result.out, HasSubstr("greetings"));
  EXPECT_THAT(replaced(result.out, "greetings", "") + result.err, Not(HasSubstr("greetings")));
}

}  // namespace
}  // namespace ascsim::test
