// The kernel's compiler options, as the build files of custom operator projects state them.
#include <gmock/gmock.h>

#include "compile/checkout/kernel_build.h"
#include "tests/support/scratch_folder.h"

namespace ascsim::tool {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class ProjectOptions : public testing::Test {
 protected:
  KernelBuild build_of(const std::string& text, Arch arch = Arch::A2) const {
    in_.write("math/op/op_host/CMakeLists.txt", text);
    return kernel_build_of({in_.path() / "math/op", in_.path()}, "MyOp", chip_of(arch));
  }

  test::ScratchFolder in_;
};

TEST_F(ProjectOptions, TurnAutoSyncOffInEachSpelling) {
  for (const std::string call :
       {"add_ops_compile_options(OP_NAME MyOp", "add_ops_compile_options(MyOp", "add_ops_compile_options(ALL",
        "add_ops_compile_options(OP_NAME ${name}", "add_ops_compile_options(MyOp COMPUTE_UNIT Ascend910B1",
        "npu_op_kernel_options(kernels MyOp", "npu_op_kernel_options(kernels ALL"}) {
    const KernelBuild build = build_of("\n" + call + "\n OPTIONS -Werror --cce-auto-sync=off)");
    EXPECT_FALSE(build.auto_sync) << call;
    EXPECT_EQ(build.auto_sync_source, "op_host/CMakeLists.txt:2");
    EXPECT_THAT(build.warnings, ElementsAre());
  }
  for (const std::string subject : {"OP_NAME Other", "MyOp COMPUTE_UNIT ascend950"}) {
    EXPECT_TRUE(build_of("add_ops_compile_options(" + subject + " OPTIONS --cce-auto-sync=off)").auto_sync) << subject;
  }
}

TEST_F(ProjectOptions, OfTheLibraryYieldToThoseOfTheOperator) {
  in_.write("CMakeLists.txt", "add_ops_compile_options(ALL OPTIONS --cce-auto-sync=off)");
  EXPECT_EQ(build_of("").auto_sync_source, "../../CMakeLists.txt:1");
  EXPECT_TRUE(build_of("add_ops_compile_options(MyOp OPTIONS --cce-auto-sync=on)").auto_sync);
}

TEST_F(ProjectOptions, FollowABranchOnTheChipAndTakeOtherDoubtsAsOff) {
  const std::string branches = R"(
      add_ops_compile_options(MyOp OPTIONS --cce-auto-sync=off)
    else()
      add_ops_compile_options(MyOp OPTIONS --cce-auto-sync=on)
    endif())";
  const std::string by_chip = R"(if("${ASCEND_COMPUTE_UNIT}" STREQUAL "ascend950"))" + branches;
  EXPECT_TRUE(build_of(by_chip).auto_sync);
  EXPECT_FALSE(build_of(by_chip, Arch::Ascend950).auto_sync);
  const KernelBuild unsure = build_of("if(FAST)" + branches);
  EXPECT_FALSE(unsure.auto_sync);
  EXPECT_THAT(unsure.warnings, ElementsAre(HasSubstr("only CMake can tell")));
}

TEST_F(ProjectOptions, AreObeyedOrNamed) {
  const KernelBuild build =
      build_of(R"(add_ops_compile_options(MyOp OPTIONS "-DA=1 -D B" -I${CMAKE_CURRENT_SOURCE_DIR}/inc
      -mllvm -cce-aicore-dcci-before-kernel-end=false -mllvm -cce-other ${MORE})
    npu_op_kernel_sources(kernels OP_TYPE MyOp KERNEL_DIR ./sub KERNEL_FILE k.cpp))");
  EXPECT_THAT(build.defines, ElementsAre("A=1", "B"));
  EXPECT_THAT(build.includes, ElementsAre(in_.path() / "math/op/op_host/inc"));
  EXPECT_TRUE(build.no_dcache_flush);
  EXPECT_THAT(build.warnings, ElementsAre(HasSubstr("`-mllvm -cce-other`"), HasSubstr("`${MORE}`")));
  EXPECT_EQ(build.source, in_.path() / "math/op/op_kernel/sub/k.cpp");
}

}  // namespace
}  // namespace ascsim::tool
