// Programs whose kernels `ascsim compiler` has built, below `ascsim exec`.
#include <gmock/gmock.h>

#include <filesystem>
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

}  // namespace
}  // namespace ascsim::test
