// Traces, witnesses, patches and advice on cube and mixed kernels.
#include <gmock/gmock.h>

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <string_view>

#include "tests/support/command_line.h"

namespace ascsim::test {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::Pair;

class CubeKernel : public ::testing::Test, protected Workspace {
 protected:
  std::string bundled(const std::string& path) const {
    return std::filesystem::path(executable()).parent_path() / "share/ascsim/kernels" / path;
  }
};

TEST_F(CubeKernel, TheReportGivesEachKindOfCoreItsOwnPipes) {
  const auto pipes_in = [](const nlohmann::json& times) {
    std::set<std::string> pipes;
    for (const auto& entry : times.items()) pipes.insert(entry.key());
    return pipes;
  };
  const CommandResult mixed = run({bundled("flash_attention/cases/two_heads_on_950")});
  ASSERT_EQ(mixed.exit_code, 0) << mixed;
  const nlohmann::json& launch = mixed.report.at("launches").at(0);
  EXPECT_THAT(pipes_in(launch.at("cube_pipes")), ElementsAre("FIX", "M", "MTE1", "MTE2", "S"));
  EXPECT_THAT(pipes_in(launch.at("vector_pipes")), ElementsAre("MTE2", "MTE3", "S", "V"));
  const auto busy = [&](const char* kind) { return launch.at(kind).at("MTE2").at("busy_us").get<double>(); };
  EXPECT_NEAR(busy("pipes"), (busy("cube_pipes") + 2 * busy("vector_pipes")) / 3, 1e-9);

  const nlohmann::json alone = run({bundled("matmul/cases/flags_on_950")}).report.at("launches").at(0);
  EXPECT_THAT(pipes_in(alone.at("pipes")), ElementsAre("FIX", "M", "MTE1", "MTE2", "S"));
  EXPECT_THAT(mixed.out, HasSubstr("flash_attention (mixed 1:2): 1 block"));
  EXPECT_EQ(alone.at("kernel_type"), "cube");
  EXPECT_FALSE(alone.contains("cube_pipes"));
}

TEST_F(CubeKernel, TracesShowBothKindsOfCoreAndTheFlagsBetweenThem) {
  const CommandResult result =
      run({bundled("flash_attention/cases/tails"), "--vcd", "t.vcd", "--perfetto", "t.json", "--profile", "tables"});
  ASSERT_EQ(result.exit_code, 0) << result;
  EXPECT_THAT(read("t.gtkw"), AllOf(HasSubstr("npu.aic0.FIX.busy"), HasSubstr("npu.aiv1.V.busy"),
                                    Not(HasSubstr("npu.aic0.V.")), Not(HasSubstr("npu.aiv0.M."))));
  // The kernel's flags 0 and 2 go to the vector cores, and 1 comes back.
  EXPECT_THAT(read("t.gtkw"), AllOf(HasSubstr("aiv1.flags.cross_core_0"), HasSubstr("aic0.flags.cross_core_1"),
                                    Not(HasSubstr("aic0.flags.cross_core_0"))));

  std::map<int, std::string> cores;
  std::map<int, std::string> tails;
  std::map<std::string, int> arrows;
  const nlohmann::json trace = nlohmann::json::parse(read("t.json"));
  for (const nlohmann::json& event : trace.at("traceEvents")) {
    if (event["name"] == "process_name") cores[event["pid"]] = event["args"]["name"];
    if (event["ph"] == "s") tails[event["id"]] = cores.at(event["pid"]);
    if (event["ph"] != "f" || tails.at(event["id"]) == cores.at(event["pid"])) continue;
    ++arrows[tails.at(event["id"]).substr(0, 3) + " to " + cores.at(event["pid"])];
  }
  // Two tiles of queries, each over four tiles of keys.
  EXPECT_THAT(arrows, ElementsAre(Pair("AIC to AIV 0", 16), Pair("AIC to AIV 1", 16), Pair("AIV to AIC 0", 8)));

  EXPECT_THAT(read("tables/CubePipeUtilization.csv"),
              AllOf(HasSubstr("aic_fixpipe_ratio"), HasSubstr("attention\",0,0,")));
  EXPECT_THAT(read("tables/PipeUtilization.csv"), AllOf(Not(HasSubstr("aic_")), HasSubstr("attention\",1,1,")));
  EXPECT_THAT(read("tables/critical_path.csv"), AllOf(HasSubstr("Fixpipe\",AIC FIX"), HasSubstr(",AIV V,")));
}

TEST_F(CubeKernel, TheFlagThatMatmulLacksIsWitnessedAndPatched) {
  const CommandResult result = run({bundled("matmul/cases/faulty"), "--witness", "--fix"});
  const nlohmann::json& race = result.report.at("findings").at(0);
  EXPECT_EQ(race["first"]["core_name"], "AIC 0");
  EXPECT_EQ(race["witness"]["outcome"], "changes") << result;
  EXPECT_EQ(race["fix"]["sync"], "MTE1_MTE2");
  EXPECT_EQ(race["fix"]["verified"], true) << result;
}

// Three rounds through one tile in GM. Without SETS and WAITS, nothing orders the cores.
constexpr std::string_view kRounds = R"(#include "common/cube.h"
using namespace port;
extern "C" __global__ __mix__(1, 2) void rounds(GM_ADDR a, GM_ADDR tile, GM_ADDR out) {
  InitSocState();
  for (int round = 0; round < 3; ++round) {
    if ASCEND_IS_AIC {
      const LocalTensor<half> panel(TPosition::A1, 0, 256), left(TPosition::A2, 0, 256), right(TPosition::B2, 0, 256);
      const LocalTensor<float> sums(TPosition::CO1, 0, 256);
      const Fractals<half> nz = copy_to_l1(panel, tensor_at<half>(a)[256 * round], 16, 16, 16);
      PipeBarrier<PIPE_ALL>();
      load_left(left, nz, 16, 16);
      load_right(right, nz, 16, 16, true);
      PipeBarrier<PIPE_ALL>();
      multiply(sums, left, right, 16, 16, 16, true);
      PipeBarrier<PIPE_ALL>();
      copy_from_l0c(tensor_at<float>(tile), sums, 16, 16, 16);
#ifdef WAITS
      CrossCoreSetFlag<2, PIPE_M>(2);
#endif
#ifdef SETS
      CrossCoreSetFlag<2, PIPE_FIX>(0);
      CrossCoreWaitFlag(1);
#endif
    } else {
      const LocalTensor<float> half_tile(TPosition::VECCALC, 0, 128);
#ifdef WAITS
      CrossCoreWaitFlag(0);
      CrossCoreWaitFlag(2);
#endif
      DataCopy(half_tile, tensor_at<float>(tile)[128 * GetSubBlockIdx()], 128);
#ifdef SETS
      CrossCoreSetFlag<2, PIPE_MTE2>(1);
#endif
      PipeBarrier<PIPE_ALL>();
      DataCopy(tensor_at<float>(out)[256 * round + 128 * GetSubBlockIdx()], half_tile, 128);
      PipeBarrier<PIPE_ALL>();
    }
  }
}
)";

class MixedRounds : public CubeKernel {
 protected:
  CommandResult run_rounds(Words words) const {
    words.insert(words.end(), {"k.cpp", "-I", bundled(""), "--arg", "half[768]:normal", "--arg", "float[256]:fill:0",
                               "--arg", "out=float[768]"});
    return run(words);
  }
  std::multiset<std::string> added_by(const CommandResult& result) const {
    std::multiset<std::string> syncs;
    for (const nlohmann::json& sync : result.report.at("mending").at("syncs"))
      syncs.insert(sync.at("sync").get<std::string>());
    return syncs;
  }

  const std::string source = write("k.cpp", std::string(kRounds));
};

TEST_F(MixedRounds, APatchAddsAFlagInEachDirection) {
  const CommandResult result = run_rounds({"--fix", "--fix-patch", "fix.patch"});
  EXPECT_THAT(added_by(result),
              ElementsAre("CrossCoreSetFlag", "CrossCoreSetFlag", "CrossCoreWaitFlag", "CrossCoreWaitFlag"))
      << result;
  EXPECT_THAT(read("fix.patch"),
              AllOf(HasSubstr("CrossCoreSetFlag<2, PIPE_FIX>"), HasSubstr("CrossCoreSetFlag<2, PIPE_MTE")));
  ASSERT_EQ(shell("patch -p1 <fix.patch").exit_code, 0);
  EXPECT_EQ(run_rounds({"--werror"}).exit_code, 0);
}

TEST_F(MixedRounds, APatchAddsOnlyTheWaitForASetThatIsThere) {
  const CommandResult result = run_rounds({"-DSETS", "--fix", "--fix-patch", "fix.patch"});
  EXPECT_THAT(added_by(result), ElementsAre("CrossCoreWaitFlag")) << result;
  EXPECT_THAT(read("fix.patch"), HasSubstr(">(0);\n"));
}

TEST_F(MixedRounds, AdviceNarrowsABarrierToAFlagOfTheCubeCore) {
  const CommandResult result = run_rounds({"-DSETS", "-DWAITS", "--advise"});
  ASSERT_EQ(result.exit_code, 0) << result;
  std::set<std::string> replacements;
  for (const nlohmann::json& note : result.report.at("findings")) {
    for (const nlohmann::json& sync : note.at("advice").at("replacement")) replacements.insert(sync.get<std::string>());
  }
  EXPECT_THAT(replacements, Contains("M_FIX")) << result;
}

// Flag 0 publishes the tile and flag 1 hands it back. Flag 2 guards nothing.
TEST_F(MixedRounds, AdviceDropsOnlyTheCrossCoreFlagThatGuardsNothing) {
  const CommandResult result = run_rounds({"-DSETS", "-DWAITS", "--advise", "--fix-patch", "lean.patch"});
  ASSERT_EQ(result.exit_code, 0) << result;
  EXPECT_THAT(result.out, HasSubstr("this cross-core flag is not needed"));
  EXPECT_THAT(
      read("lean.patch"),
      AllOf(HasSubstr("\n-      CrossCoreSetFlag<2, PIPE_M>(2);"), HasSubstr("\n-      CrossCoreWaitFlag(2);"),
            Not(HasSubstr("\n-      CrossCoreWaitFlag(0);")), Not(HasSubstr("\n-      CrossCoreWaitFlag(1);"))));
}

}  // namespace
}  // namespace ascsim::test
