#include "compile/checkout/build_files.h"

#include <gmock/gmock.h>

#include "base/input_error.h"
#include "compile/checkout/kernel_build.h"
#include "tests/support/scratch_folder.h"

namespace ascsim::tool {
namespace {

using testing::ElementsAre;

TEST(BuildFiles, ExpandsListsAndSkipsComments) {
  const test::ScratchFolder in;
  in.write("op/CMakeLists.txt",
           "\xef\xbb\xbf# set(UNITS gone)\r\nset(UNITS \"ascend310p;ascend910b\")\r\nlist(APPEND UNITS Ascend950)\r\n"
           "#[[ add_modules_sources(\n]]\nADD_MODULES_SOURCES (COMPUTE_UNIT ${UNITS} # why\n"
           "  TILING_DIR \"\" arch22 arch35 DISABLE_IN_OPP TRUE NAME ${UNKNOWN})");
  const std::filesystem::path op = in.path() / "op";
  EXPECT_EQ(tiling_folder_of(op, chip_of(Arch::A2)), "arch22");
  EXPECT_EQ(tiling_folder_of(op, chip_of(Arch::Ascend950)), "arch35");
  EXPECT_THAT(chips_of(op), ElementsAre(&chip_of(Arch::Ascend950), &chip_of(Arch::A2)));
  EXPECT_THAT(build_calls_of(op).back().after("NAME"), ElementsAre("${UNKNOWN}"));

  in.write("op/CMakeLists.txt", "\nset(A b");
  EXPECT_THAT([&] { build_calls_of(op); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("CMakeLists.txt:2: `set(` is never closed")));
}

TEST(BuildFiles, TheOperatorsOwnSettingsComeBeforeTheCheckouts) {
  const test::ScratchFolder in;
  in.write("scripts/kernel/binary_config/ascendc_config.json", R"([
    {"name": "Other", "compute_units": ["ascend950"], "auto_sync": false, },
    {"name": "Op", "compute_units": ["ascend910b", "ascend950"], "auto_sync": {"ascend910b": false, "ascend950": true},
     "compile_options": {"ascend950": ["--cce-no-dcache-flush", "-DA=1"]}}])");
  const OperatorFolder folder{in.path() / "math/op", in.path()};
  const Chip& newer = chip_of(Arch::Ascend950);
  EXPECT_FALSE(kernel_build_of(folder, "Op", chip_of(Arch::A2)).auto_sync);
  EXPECT_FALSE(kernel_build_of(folder, "Op", chip_of(Arch::A2)).no_dcache_flush);
  EXPECT_TRUE(kernel_build_of(folder, "Op", newer).auto_sync);
  EXPECT_TRUE(kernel_build_of(folder, "Op", newer).no_dcache_flush);
  EXPECT_THAT(kernel_build_of(folder, "Op", newer).defines, ElementsAre("A=1"));

  in.write("math/op/op_kernel/CMakeLists.txt", R"(
    add_kernel_sources(KERNEL_SRC arch35/op.cpp COMPUTE_UNITS ascend950 AUTO_SYNC false OPTIONS "--cce-simd-vf-fusion=true")
    add_kernel_sources(KERNEL_SRC any))");
  const KernelBuild build = kernel_build_of(folder, "Op", newer);
  EXPECT_EQ(build.source, folder.path / "op_kernel/arch35/op.cpp");
  EXPECT_TRUE(build.vf_fusion && !build.auto_sync && !build.no_dcache_flush);
  EXPECT_EQ(kernel_build_of(folder, "Op", chip_of(Arch::A2)).source, folder.path / "op_kernel/any.cpp");
}

}  // namespace
}  // namespace ascsim::tool
