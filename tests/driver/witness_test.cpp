// --witness, on races whose wrong values follow from the source.
#include <cstring>

#include "tests/driver/kernels.h"

namespace ascsim::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

// The tiling key chooses the race. x is 100, 101, ..., y starts as -7, and the UB tensor `a` as -1.
constexpr std::string_view kRaces = R"(#include "kernel_operator.h"
using namespace AscendC;

template <HardEvent event> __aicore__ void sync() { SetFlag<event>(EVENT_ID0); WaitFlag<event>(EVENT_ID0); }

__simt_vf__ __aicore__ inline void hand_on(__ubuf__ float* shared, __gm__ float* to) {
  shared[threadIdx.x + 1] = 5.0F;
  if (threadIdx.x == 3) to[3] = shared[3];
}

__global__ __aicore__ void races(GM_ADDR x_address, GM_ADDR y_address) {
  TPipe pipe;
  TBuf<TPosition::VECCALC> slots[3];
  for (auto& slot : slots) pipe.InitBuffer(slot, 64 * sizeof(float));
  LocalTensor<float> a = slots[0].Get<float>(), b = slots[1].Get<float>(), fresh = slots[2].Get<float>();
  auto* const pa = (__ubuf__ float*)a.GetPhyAddr();
  auto* const pb = (__ubuf__ float*)b.GetPhyAddr();
  GlobalTensor<float> x, y;
  x.SetGlobalBuffer((__gm__ float*)x_address);
  y.SetGlobalBuffer((__gm__ float*)y_address);
  Duplicate(a, -1.0F, 64);
  Duplicate(b, -2.0F, 64);
  PipeBarrier<PIPE_ALL>();
  if (TILING_KEY_IS(1)) {
    DataCopy(a, x, 8);
    DataCopy(b, x[8], 8);
    DataCopy(y, a, 8);
    DataCopy(y[8], b, 8);
  } else if (TILING_KEY_IS(2)) {
    pa[2] = 9.0F;
    DataCopy(y, a, 8);
  } else if (TILING_KEY_IS(3)) {
    DataCopy(y, a, 8);
    DataCopy(y, b, 8);
  } else if (TILING_KEY_IS(4)) {
    DataCopy(y, GetBlockIdx() == 0 ? a : b, 8);
  } else if (TILING_KEY_IS(5)) {
    __VEC_SCOPE__ {
      Reg::RegTensor<float> ones, loaded;
      Reg::MaskReg all = Reg::CreateMask<float>();
      Reg::Duplicate(ones, 1.0F);
      Reg::StoreAlign(pa, ones, all);
      Reg::LoadAlign(loaded, pa);
      Reg::StoreAlign(pb, loaded, all);
    }
    sync<HardEvent::V_MTE3>();
    DataCopy(y, b, 8);
  } else if (TILING_KEY_IS(6)) {
    asc_vf_call<hand_on>(dim3(8), pa, (__gm__ float*)y_address);
  } else if (TILING_KEY_IS(7)) {
    x.SetValue(0, 9.0F);
    PipeBarrier<PIPE_ALL>();
    DataCopy(a, x, 8);
    sync<HardEvent::MTE2_MTE3>();
    DataCopy(y, a, 8);
  } else if (TILING_KEY_IS(8)) {
    DataCopy(a, x, 8);
    Abs(b, a, 8);
  } else if (TILING_KEY_IS(9)) {
    DataCopy(fresh, x, 8);
    DataCopy(y, fresh, 8);
  } else if (TILING_KEY_IS(10)) {
    Duplicate(a, 3.0F, 8);
    y.SetValue(0, static_cast<float>(60 / static_cast<int32_t>(a.GetValue(0) + 1)));
  } else if (TILING_KEY_IS(11)) {
    Duplicate(a, 3.0F, 8);
    for (volatile float left = a.GetValue(0); left != 0;) left = left - 1;
  } else if (TILING_KEY_IS(12)) {
    DataCopy(y[8], fresh, 8);
    DataCopy(a, x, 8);
    Abs(b, a, 8);
  } else if (TILING_KEY_IS(13)) {
    if (GetBlockIdx() == 0) DataCopy(x, a, 8);
    CrossCoreSetFlag<0, PIPE_V>(1);
    CrossCoreWaitFlag<0, PIPE_S>(1);
    if (GetBlockIdx() == 1) DataCopy(b, x, 8);
    sync<HardEvent::MTE2_MTE3>();
    if (GetBlockIdx() == 1) DataCopy(y, b, 8);
  }
}
)";

class WitnessTest : public testing::Test, protected Workspace {
 protected:
  // One binary serves all the tests, whichever process comes first.
  WitnessTest() {
    namespace fs = std::filesystem;
    const fs::path binary = fs::path(executable()).parent_path() / "tests/driver/races.ask";
    if (!exists(binary) ||
        last_write_time(binary) < std::max(fs::last_write_time(executable()), fs::last_write_time("/proc/self/exe"))) {
      write("races.cpp", kRaces);
      EXPECT_EQ(ascsim({"cc", "races.cpp", "--chip", "950", "-o", binary}).exit_code, 0);
    }
    fs::create_symlink(binary, path() / "my races.ask");
  }

  static Words launch(int key, const Words& more) {
    Words words{"my races.ask",         "--arg",        "x=float[16]:ramp:100,1", "--arg",
                "y=float[2,8]:fill:-7", "--tiling-key", std::to_string(key)};
    words.insert(words.end(), more.begin(), more.end());
    return words;
  }

  // Of the findings that have one.
  std::vector<json> witnesses(int key, Words more = {}) {
    more.emplace_back("--witness");
    last = run(launch(key, more));
    std::vector<json> all;
    for (const json& finding : last.report.at("findings")) {
      if (finding.contains("witness")) all.push_back(finding.at("witness"));
    }
    return all;
  }

  // "8 of y, first [0,0] 100 to -1".
  static std::string change_in(const json& witness) {
    if (witness.at("outputs").size() != 1) return witness.dump();
    const json& output = witness["outputs"][0];
    const json& first = output.at("elements").at(0);
    return output.at("changed_elements").dump() + " of " + output.at("name").get<std::string>() + ", first " +
           first.at("index").dump() + ' ' + first.at("expected").get<std::string>() + " to " +
           first.at("actual").get<std::string>();
  }

  // The finding as the witness's own command reports it.
  json replayed(const json& witness) {
    last = shell(witness.at("replay").get<std::string>() + " --json replay.json --save y=y.bin");
    return json::parse(read("replay.json")).at("findings").at(0);
  }

  float saved_y(size_t index) const {
    float value = 0;
    std::memcpy(&value, &read("y.bin").at(index * sizeof value), sizeof value);
    return value;
  }

  CommandResult last;
};

TEST_F(WitnessTest, EachOfTwoRacesChangesOnlyItsOwnElements) {
  const std::vector<json> two = witnesses(1, {"--sarif", "out.sarif", "--junit", "out.xml", "--html", "out.html"});
  ASSERT_EQ(two.size(), 2) << last;
  EXPECT_EQ(change_in(two[0]), "8 of y, first [0,0] 100 to -1");
  EXPECT_EQ(change_in(two[1]), "8 of y, first [1,0] 108 to -2");
  EXPECT_EQ(two[0].at("changed_bytes"), 16);  // these floats differ in their upper halves
  EXPECT_EQ(two[0].at("alone"), true);
  EXPECT_EQ(last.exit_code, 1);
  for (const std::string& shown : {last.out, read("out.sarif"), read("out.xml"), read("out.html")}) {
    EXPECT_THAT(shown, HasSubstr("y[1, 0] is -2, and 108 in program order"));
  }
}

TEST_F(WitnessTest, ReversesEveryKindOfRace) {
  const std::vector<std::tuple<int, Words, std::string, std::string>> races{
      {2, {}, "pipe-race", "1 of y, first [0,2] 9 to -1"},
      {3, {}, "same-pipe-race", "8 of y, first [0,0] -2 to -1"},
      {4, {"--blocks", "2"}, "core-race", "8 of y, first [0,0] -2 to -1"},
      {4, {"--blocks", "2", "--cores", "1"}, "core-race", "8 of y, first [0,0] -2 to -1"},
      {13, {"--blocks", "2"}, "core-race", "8 of y, first [0,0] -1 to 100"},
      {5, {}, "vf-race", "8 of y, first [0,0] 1 to -1"},
      {6, {}, "simt-race", "1 of y, first [0,3] 5 to -1"},
      {7, {}, "stale-cache", "1 of y, first [0,0] 9 to 100"}};
  for (const auto& [key, options, code, change] : races) {
    const json witness = witnesses(key, options).at(0);
    EXPECT_THAT(last.codes(), testing::ElementsAre(code));
    EXPECT_EQ(change_in(witness), change) << last;
    EXPECT_EQ(change_in(replayed(witness).at("witness")), change) << last;
  }
}

TEST_F(WitnessTest, AReplayHasTheWrongValuesAndItsTracesTheWrongOrder) {
  for (const auto& [key, index, ends] : {std::tuple(1, 0, "begin"), std::tuple(2, 2, "end"), std::tuple(3, 0, "end")}) {
    const json race = replayed(witnesses(key).at(0));
    EXPECT_EQ(saved_y(index), -1) << last;
    EXPECT_GE(race["first"]["cycles"][ends], race["second"]["cycles"]["end"]) << last;
    EXPECT_THAT(read("witness-1.vcd"), HasSubstr("DataCopy"));
    EXPECT_THAT(read("witness-1.json"), HasSubstr(key == 1 ? "\"delay\"" : "in flight"));
  }
}

TEST_F(WitnessTest, FreshUbHoldsTheSameStaleNumbersEveryTime) {
  const json witness = witnesses(9).at(0);
  replayed(witness);
  EXPECT_EQ(saved_y(0), std::stof(witness["outputs"][0]["elements"][0]["actual"].get<std::string>()));
  EXPECT_GT(saved_y(0), 0);
  EXPECT_EQ(witnesses(9).at(0), witness);
}

TEST_F(WitnessTest, AHarmlessRaceStandsAndStaleDataIsNotBlamedOnIt) {
  for (const int key : {8, 12}) {
    const json witness = witnesses(key).at(0);
    EXPECT_EQ(witness.at("outcome"), "unchanged") << last;
    EXPECT_EQ(witness.at("changed_bytes"), 0);
    EXPECT_THAT(last.out, HasSubstr("no output changes for this input; the finding stands"));
    EXPECT_EQ(last.exit_code, 1);
  }
}

TEST_F(WitnessTest, ACrashOrAHangIsContained) {
  const json crash = witnesses(10).at(0);
  EXPECT_EQ(crash.at("outcome"), "faults") << last;
  EXPECT_THAT(crash.at("detail").get<std::string>(), HasSubstr("division by zero"));
  EXPECT_THAT(last.codes(), testing::ElementsAre("pipe-race"));
  EXPECT_EQ(witnesses(11).at(0).at("outcome"), "hangs") << last;
  EXPECT_EQ(last.report["launches"][0]["completed"], true);
}

TEST_F(WitnessTest, TheRunItselfKeepsTheValuesOfProgramOrder) {
  witnesses(1, {"--save", "y=y.bin"});
  EXPECT_EQ(saved_y(9), 109);
}

TEST_F(WitnessTest, EachLineLateFailsOnlyARacyKernel) {
  EXPECT_THAT(run(launch(8, {"--schedule", "each"})).report.at("failures"), IsEmpty());
  for (const int key : {1, 5, 6}) {
    EXPECT_THAT(run(launch(key, {"--schedule", "each"})).report.at("failures"), Not(IsEmpty())) << key;
  }
}

TEST_F(WitnessTest, RefusesAScheduleThatIsNotOfThisRun) {
  for (const auto& [schedule, why] :
       {std::pair("race:9.1.1", "no such race"), std::pair("race:1.1.2", "no such launch"),
        std::pair("race:0.1.1", "expected a schedule"), std::pair("late", "do not apply")}) {
    const CommandResult result = run(launch(1, {"--witness", "--schedule", schedule}));
    EXPECT_EQ(result.exit_code, 2) << result;
    EXPECT_THAT(result.err, HasSubstr(why));
  }
}

TEST_F(WitnessTest, ShowsWrongGradientsForEachRaceOfMaxPoolGradUnderTest) {
  const auto cases =
      std::filesystem::path(executable()).parent_path() / "share/ascsim/kernels/max_pool_grad_with_argmax_v3/cases";
  const CommandResult result = test({cases / "faulty_float16", "--witness"});
  EXPECT_EQ(result.exit_code, 0) << result;
  const json& findings = result.report.at("cases").at(0).at("findings");
  ASSERT_EQ(findings.size(), 2);  // one for each missing flag
  for (const json& finding : findings) {
    EXPECT_EQ(finding["witness"]["outputs"][0]["name"], "y") << result;
    EXPECT_THAT(result.out, HasSubstr(finding["witness"]["replay"].get<std::string>()));
    shell(finding["witness"]["replay"].get<std::string>() + " --json replay.json");
    EXPECT_EQ(json::parse(read("replay.json"))["outputs"][0]["mismatches"],
              finding["witness"]["outputs"][0]["changed_elements"]);
  }
}

// It draws its input at random, keeps a log, and checks the result by way of a file.
constexpr std::string_view kRacyProgram = R"(#include <stdio.h>
#include <time.h>
#include "kernel_operator.h"
#include "tikicpulib.h"
using namespace AscendC;

__global__ __aicore__ void relay(GM_ADDR from, GM_ADDR to) {
  GlobalTensor<int> x, y;
  x.SetGlobalBuffer((__gm__ int*)from);
  y.SetGlobalBuffer((__gm__ int*)to);
  LocalTensor<int> tile(TPosition::VECCALC, 0, 8);
  DataCopy(tile, x, 8);
  DataCopy(y[8], tile, 8);
}

int main() {
  int* x = (int*)GmAlloc(32);
  int* y = (int*)GmAlloc(64);
  timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  for (int i = 0; i < 8; ++i) x[i] = -1 - now.tv_nsec;
  FILE* log = fopen("log.txt", "a");
  fputs("before ", log);
  puts("launching");
  ICPU_RUN_KF(relay, 1, (uint8_t*)x, (uint8_t*)y);
  fputs("after ", log);
  fclose(log);
  FILE* out = fopen("out.tmp", "w");
  fputs(y[8] == x[0] ? "right" : "wrong", out);
  fclose(out);
  rename("out.tmp", "out.txt");
  remove("scratch.txt");
  const bool is_right = fgetc(fopen("out.txt", "r")) == 'r';
  if (!is_right) fclose(fopen("complaint.txt", "w"));
  if (!is_right) remove("keep.txt");
  puts(is_right ? "passed" : "failed");
  return is_right ? 0 : 42;
}
)";

TEST_F(WitnessTest, AProgramRunsOnToItsExitStatusAndLeavesNoTrace) {
  write("program.cpp", kRacyProgram);
  write("keep.txt", "kept");
  const CommandResult result = run({"program.cpp", "--witness"});
  const json& witness = result.report.at("findings").at(0).at("witness");
  EXPECT_EQ(witness["outputs"][0]["name"], "to") << result;
  EXPECT_EQ(witness["outputs"][0]["elements"][0]["index"], json({32}));
  EXPECT_EQ(witness.value("program_exit", -1), 42) << result;
  EXPECT_EQ(result.report.at("program_exit"), 0);
  EXPECT_THAT(result.out, testing::StartsWith("launching\npassed\nprogram.cpp:"));
  EXPECT_EQ(read("log.txt") + read("out.txt") + read("keep.txt"), "before after rightkept");
  EXPECT_FALSE(exists(path() / "complaint.txt"));
  EXPECT_THAT(shell(witness.at("replay")).out, testing::StartsWith("launching\nfailed\n"));
}

}  // namespace
}  // namespace ascsim::test
