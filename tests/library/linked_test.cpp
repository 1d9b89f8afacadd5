// Programs whose kernels `ascsim compiler` has built, below `ascsim exec`.
#include <gmock/gmock.h>

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>

#include "tests/library/host_program.h"

namespace ascsim::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

constexpr const char* kMain = R"(
extern "C" void launch_halves(), launch_floats();
int device_number() { return 3; }
int main(int, char** argv) { argv[1][0] == 'h' ? launch_halves() : launch_floats(); }
)";

TEST(ALinkedProgram, HasOneFindingForAllLaunchesAndACaseThatCanBeFixed) {
  const Workspace workspace;
  workspace.write("main.cpp", kMain);
  std::filesystem::copy(std::filesystem::path(ASCSIM_KERNELS).replace_filename("direct.asc"), workspace.path());
  const CommandResult built = workspace.shell(R"sh(eval "$("$ascsim" env --chip 910b)" &&
    bisheng direct.asc --cce-auto-sync=off -shared -fPIC -o libdirect.so &&
    bisheng main.cpp "$PWD/libdirect.so" -o demo)sh");
  ASSERT_EQ(built.exit_code, 0) << built;

  const CommandResult both = workspace.shell("\"$ascsim\" exec -- sh -c './demo halves; ./demo floats'");
  EXPECT_EQ(both.exit_code, 1) << both;
  EXPECT_EQ(occurrences("may read `tile", both.out), 1U) << both;
  EXPECT_THAT(both.out, AllOf(HasSubstr("may overwrite `data"), HasSubstr("met by `./demo halves`, `./demo floats`")));

  const CommandResult known = workspace.shell(R"("$ascsim" exec --baseline k.json --update-baselines -- ./demo halves &&
    "$ascsim" exec --baseline k.json -- ./demo floats)");
  EXPECT_EQ(known.exit_code, 0) << known;

  const CommandResult patched = workspace.shell(R"("$ascsim" run ascsim-out/scale-* --fix | patch -p1 &&
    "$ascsim" run ascsim-out/scale-*)");
  EXPECT_EQ(patched.exit_code, 0) << patched;
  EXPECT_THAT(workspace.read("direct.asc"), HasSubstr("V_MTE3"));
}

class Linked : public testing::Test, protected Workspace {
 protected:
  CommandResult sh(const std::string& script) const {
    const std::string inputs = std::filesystem::path(ASCSIM_KERNELS).parent_path();
    return shell("eval \"$(\"$ascsim\" env)\"; inputs='" + inputs + "'; " + script);
  }

  void build_late() const {
    const CommandResult built = sh("bisheng \"$inputs/late.asc\" --npu-arch=dav-2201 -o demo");
    ASSERT_EQ(built.exit_code, 0) << built;
  }
};

TEST_F(Linked, ALateFindingNamesTheLaunchAndTheCoreThatStored) {
  build_late();
  const CommandResult result = sh("\"$ascsim\" exec --json r.json -- sh -c './demo prints; ./demo'");
  EXPECT_EQ(result.exit_code, 1) << result;
  const nlohmann::json findings = nlohmann::json::parse(read("r.json")).at("cases").at(0).at("findings");
  ASSERT_EQ(findings.size(), 3U) << result;
  EXPECT_EQ(findings[1].at("launch"), 2);
  EXPECT_EQ(findings[1].at("first").at("core_name"), "AIV 1");
}

TEST_F(Linked, AProgramPassesIfItsKernelOnlyPrintsButNotIfItLaunchesNothing) {
  build_late();
  EXPECT_EQ(sh("./demo prints").exit_code, 0);
  const CommandResult idle = sh("./demo launches nothing");
  EXPECT_EQ(idle.exit_code, 3) << idle;
  EXPECT_THAT(idle.err, HasSubstr("there was no launch"));
  EXPECT_EQ(sh("\"$ascsim\" exec -- sh -c './demo launches nothing && ./demo prints'").exit_code, 0);

  write("opens.cpp", R"(#include <dlfcn.h>
int main() { return ((int (*)(int, char**))dlsym(dlopen("./libdemo.so", RTLD_NOW), "main"))(3, nullptr); })");
  const CommandResult opened =
      sh("bisheng \"$inputs/late.asc\" --npu-arch=dav-2201 -shared -o libdemo.so && g++ opens.cpp -ldl && ./a.out");
  EXPECT_EQ(opened.exit_code, 0) << "an interpreter that only imports kernels owes no launch" << opened;
}

TEST_F(Linked, TheCLibraryMayComeFirstInTheLink) {
  const CommandResult result = sh("bisheng \"$inputs/late.asc\" --npu-arch=dav-2201 -lc -o demo && ./demo prints");
  EXPECT_EQ(result.exit_code, 0) << result;
  EXPECT_THAT(result.err, HasSubstr("PASSED"));
}

TEST_F(Linked, TheVendorsToolsAreExecUnderOtherNames) {
  build_late();
  const CommandResult profiled = sh(R"(msopprof simulator --soc-version=Ascend910B4 --output=made ./demo prints &&
    cd made/OPPROF_*/tell-* && cat PipeUtilization.csv code_exe.csv trace.json)");
  EXPECT_EQ(profiled.exit_code, 0) << profiled;
  EXPECT_THAT(profiled.out, AllOf(HasSubstr("Ascend910B4"), HasSubstr("0,\"tell\",0,0,"), HasSubstr("traceEvents")));
  EXPECT_EQ(sh("mssanitizer --tool=initcheck ./demo").exit_code, 1);
  EXPECT_EQ(sh("mssanitizer -t racecheck -- ./demo prints").exit_code, 0);
  for (const char* command : {"mssanitizer ./demo --leak-check=yes", "msopprof --aic-metrics=L2Cache ./demo"}) {
    const CommandResult refused = sh(command);
    EXPECT_EQ(refused.exit_code, 2) << refused;
    EXPECT_THAT(refused.err, HasSubstr("cannot honour this"));
  }
}

TEST_F(Linked, ACProgramCompilesLoadsAndLaunchesItsKernels) {
  const CommandResult built =
      sh(R"(set -- "$inputs/rtc.c" -I"$ASCEND_HOME_PATH/include" -Wall -Werror -lascendcl -lacl_rtc
    gcc -std=c99 "$@" -o demo && clang++ -x c "$@" -o by_clang)");
  ASSERT_EQ(built.exit_code, 0) << built;
  const CommandResult clean = sh("./demo -DSHIFT=0");
  EXPECT_EQ(clean.exit_code, 0) << clean;
  EXPECT_EQ(clean.out, "[21 301]\n");
  const CommandResult faulty = sh("\"$ascsim\" exec -- ./demo -DSHIFT=1; \"$ascsim\" run ascsim-out/*");
  EXPECT_EQ(faulty.exit_code, 1) << faulty;
  EXPECT_EQ(occurrences(":4: error[out-of-bounds]", faulty.out), 2U) << faulty;
  EXPECT_THAT(sh("./demo -DOTHER").out, AllOf(HasSubstr("error 176003"), HasSubstr("'SHIFT'")));
  EXPECT_THAT(sh("./demo -ffast-math").out, HasSubstr("error 176002: -ffast-math"));
  for (const std::string program : {"./demo", "./by_clang"}) {
    const CommandResult stopped = sh(program + " -DSHIFT=0 unmodelled");
    EXPECT_EQ(stopped.exit_code, 3) << stopped;
    EXPECT_THAT(stopped.err, HasSubstr("aclrtSetDeviceSatMode"));
  }
}

}  // namespace
}  // namespace ascsim::test
