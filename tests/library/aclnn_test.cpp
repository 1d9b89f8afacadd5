// aclnn calls, from the operator in inputs/shift: those of its OpDef, and that of its hand-written layer.
#include <gmock/gmock.h>

#include <string>

#include "tests/support/command_line.h"

namespace ascsim::test {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;

// 2 * [2, 5, 3, 6] + 0.5 + 30, and [1, 2, 3, 4] twice + 0.5 + 100.
constexpr const char* kValuesOfViews = "34.5 40.5 36.5 42.5 \n102.5 104.5 106.5 108.5 \n";

class Aclnn : public testing::Test, protected Workspace {
 protected:
  void build_example() const {
    const CommandResult result = ascsim({"aclnn", "--examples", ASCSIM_SHIFT, "-o", "out"});
    ASSERT_EQ(result.exit_code, 0) << result;
    EXPECT_THAT(result.out, HasSubstr(kValuesOfViews));
  }

  CommandResult scenarios(const std::string& names) const {
    return shell("ASCSIM_CHIP=910b out/test_aclnn_shift/test_aclnn_shift " + names);
  }
};

TEST_F(Aclnn, CallsGiveTheirValues) {
  build_example();
  const CommandResult result = scenarios("repeats graph layer");
  EXPECT_EQ(result.exit_code, 0) << result;
  EXPECT_EQ(result.out,
            "28.5 26.5 24.5 22.5 \n"
            "0 0 0 0 \n32.5 34.5 36.5 38.5 \n"
            "14 -1 16 -1 1 -1 20 -1 22 -1 1 -1 \n");
}

TEST_F(Aclnn, FaultsAreNamed) {
  build_example();
  const CommandResult refused = scenarios("refusals");
  EXPECT_EQ(refused.exit_code, 1) << refused;
  for (const char* line :
       {"161001 aclnnShiftGetWorkspaceSize: `x` is null", "161002 .*`x` is int32, and Shift takes float32",
        "561002 .*tiling", "161002 aclnnShiftColumnsGetWorkspaceSize: .*self is DT_FLOAT\\[4\\]",
        "161002 aclnnShift: `workspace` is not [0-9]+ bytes", "161002 .*has run already",
        "161002 aclnnShift: `x` is not in live device memory", "161002 aclnnShift: the source of its Contiguous"}) {
    EXPECT_THAT(refused.out, ContainsRegex(line));
  }
  const CommandResult raced = scenarios("race undefined");
  EXPECT_EQ(raced.exit_code, 1) << raced;
  EXPECT_THAT(raced.err, AllOf(ContainsRegex("error\\[stream-race\\].*Contiguous of aclnnShift"),
                               HasSubstr("warning[uninitialised")));
  const CommandResult stopped = scenarios("built-in");
  EXPECT_EQ(stopped.exit_code, 3) << stopped;
  EXPECT_THAT(stopped.err, HasSubstr("does not model l0op::Square"));
}

TEST_F(Aclnn, AnOperatorThatDoesNotCompileLeavesTheOthersInTheLibrary) {
  write("broken/op_host/broken_def.cpp", "OP_ADD(Broken);\n");
  EXPECT_EQ(ascsim({"aclnn", "broken", "-o", "out"}).exit_code, 2);
  const CommandResult built = ascsim({"aclnn", "broken", ASCSIM_SHIFT, "-o", "out"});
  EXPECT_EQ(built.exit_code, 0) << built;
  EXPECT_THAT(built.err, HasSubstr("the calls of broken will stop by name"));
  EXPECT_THAT(shell("nm -D --defined-only out/op_api/lib/libcust_opapi.so").out,
              AllOf(HasSubstr("aclnnBrokenGetWorkspaceSize"), HasSubstr("aclnnShiftTensorGetWorkspaceSize")));
}

// The project names its chip, so the program needs no setting.
TEST_F(Aclnn, AProjectMakesEachTypeOfPackage) {
  write("square.cpp", R"(#include "aclnn/acl_meta.h"
namespace l0op { const aclTensor* Square(const aclTensor* x, aclOpExecutor*) { return x; } })");
  const CommandResult result = shell("project='" ASCSIM_SHIFT R"sh('
    set -e
    eval "$("$ascsim" env)"
    build() { cmake -S "$project" -B build -DTYPE=$1 >&2 && cmake --build build --target $2 >&2; }
    link() { c++ test_aclnn_shift.o square.o "$@" -lascendcl -lnnopbase -o example && ./example; }
    build RUN package
    build/out/custom_opp_*.run --install-path="$PWD/opp" >&2
    api=$PWD/opp/vendors/shifts/op_api
    c++ -fPIC -c -I"$ASCEND_HOME_PATH/include" -I"$api/include" square.cpp "$project/examples/test_aclnn_shift.cpp"
    link -L"$api/lib" -Wl,-rpath,"$api/lib" -lcust_opapi
    build STATIC install
    link build/out/lib/libshifts.a)sh");
  EXPECT_EQ(result.exit_code, 0) << result;
  EXPECT_EQ(result.out, std::string(kValuesOfViews) + kValuesOfViews);
  EXPECT_EQ(read("opp/vendors/config.ini"), "load_priority=shifts\n");
}

}  // namespace
}  // namespace ascsim::test
