// The values of Matmul, and the fix for its commonest race. Its other findings are in tests/regression.
#include <gmock/gmock.h>

#include <string>

#include "tests/support/command_line.h"

namespace ascsim::test {
namespace {

class MatmulOn : public ::testing::TestWithParam<const char*> {};

TEST_P(MatmulOn, RandomProductsEqualAPlainLoopAndHaveNoFinding) {
  const Workspace in;
  const std::string program = ASCSIM_SOURCES "/tests/driver/matmul.asc";
  const CommandResult result = in.run({program, "--chip", GetParam(), "--", "1", "12"});
  EXPECT_EQ(result.exit_code, 0) << result;
  EXPECT_THAT(result.codes(), ::testing::IsEmpty()) << result;
  EXPECT_THAT(result.out, ::testing::ContainsRegex("^1[0-9][0-9] right, 0 wrong"));
}

// Each is a product of 64 x 64 x 256 in blocks of 32 x 32 x 64, so four tiles of four steps.
TEST(MatmulSettings, ChangeWhatIsIssued) {
  const Workspace in;
  in.write("k.cpp", R"(#include "lib/matmul_intf.h"
using namespace AscendC;
template <bool is_shared = false>
using Halves = MatmulType<TPosition::GM, CubeFormat::ND, half, false, LayoutMode::NONE, is_shared>;
using Scaled = MatmulTypeWithScale<TPosition::GM, TPosition::GM, CubeFormat::ND, fp8_e5m2_t>;
using Floats = MatmulType<TPosition::GM, CubeFormat::ND, float>;
template <class T>
__aicore__ GlobalTensor<T> at(GM_ADDR address) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer((__gm__ T*)address);
  return tensor;
}
template <class Object>
__aicore__ void multiply(GM_ADDR x, GM_ADDR y, int32_t scale_loads = 0) {
  TPipe pipe;
  TCubeTiling t;
  t.M = t.N = t.singleCoreM = t.singleCoreN = t.baseK = 64;
  t.Ka = t.Kb = t.singleCoreK = 256;
  t.baseM = t.baseN = 32;
  t.stepM = t.stepN = t.stepKa = t.stepKb = t.dbL0C = 1;
  t.depthA1 = t.depthB1 = t.dbL0A = t.dbL0B = 2;
  t.mxTypePara = scale_loads;
  Object mm;
  REGIST_MATMUL_OBJ(&pipe, nullptr, mm, &t);
  mm.SetTensorA(at<typename Object::AType::T>(x));
  mm.SetTensorB(at<typename Object::AType::T>(x));
  if (scale_loads != 0) mm.SetTensorScaleA(at<fp8_e8m0_t>(x)), mm.SetTensorScaleB(at<fp8_e8m0_t>(x));
  mm.IterateAll(at<float>(y)[GetBlockIdx() * 4096]);
  mm.End();
}
#define KERNEL(type, name, ...) extern "C" __global__ type void name(GM_ADDR x, GM_ADDR y) { __VA_ARGS__; }
using Mx = MatmulImpl<Scaled, Scaled, Floats, Floats, CFG_MDL>;
KERNEL(__cube__, scales_each_time, multiply<Mx>(x, y, 0x01010101))
KERNEL(__cube__, scales_once, multiply<Mx>(x, y, 0x02020404))
KERNEL(__mix__(1, 2), own_b, multiply<Matmul<Halves<>, Halves<>, Floats>>(x, y))
KERNEL(__mix__(1, 2), shared_b, multiply<Matmul<Halves<>, Halves<true>, Floats, Floats, CFG_IBSHARE_NORM>>(x, y))
)");
  const auto loading_time = [&](const char* entry) {
    const CommandResult result =
        in.run({"k.cpp", "--entry", entry, "--werror", "--arg", "half[16384]:fill:0", "--arg", "float[8192]:fill:0"});
    EXPECT_EQ(result.exit_code, 0) << result;
    const auto& launch = result.report["launches"][0];
    return launch[launch.contains("cube_pipes") ? "cube_pipes" : "pipes"]["MTE2"]["busy_us"].get<double>();
  };
  // A and B take 32 loads. Their scales take as many, or one each.
  EXPECT_LT(loading_time("scales_once"), 0.8 * loading_time("scales_each_time"));
  // Each vector core has B's 8 blocks loaded twice, unless they are kept for both: 40 loads in place of 64.
  EXPECT_LT(loading_time("shared_b"), 0.8 * loading_time("own_b"));
}

TEST(HeaderLibraries, AnOperatorThatLacksOneIsBuiltForTheReleaseThatDoesWithout) {
  const Workspace in;
  in.write("libraries/blaze/value.h", "constexpr int32_t kValue = 91;\n");
  in.write("product/op_kernel/product.cpp", R"(#include "kernel_operator.h"
#if ASC_DEVKIT_MINOR > 0
#include "blaze/value.h"
#else
constexpr int32_t kValue = 90;
#endif
extern "C" __global__ __aicore__ void product(__gm__ int32_t* y) { *y = kValue; }
)");
  const auto run = [&](Workspace::Words words) {
    words.insert(words.end(), {"product/op_kernel/product.cpp", "--arg", "y=int32[1]"});
    return in.run(words);
  };
  const CommandResult without = run({"--expect", "y=fill:90"});
  EXPECT_EQ(without.exit_code, 0) << without;
  EXPECT_THAT(without.report["warnings"].dump(), ::testing::HasSubstr("as for CANN 9.0, since no -I folder holds"));
  const CommandResult with = run({"--expect", "y=fill:91", "-I", "libraries"});
  EXPECT_EQ(with.exit_code, 0) << with;
  EXPECT_THAT(with.out + with.err, ::testing::Not(::testing::HasSubstr("CANN 9.0")));
  const CommandResult insisting = run({"-DASC_DEVKIT_MINOR=1"});
  EXPECT_EQ(insisting.exit_code, 3) << insisting;
  EXPECT_THAT(insisting.out + insisting.err, ::testing::HasSubstr("`blaze/value.h` belongs to a header library"));
}

TEST_P(MatmulOn, ItsRarerFormsGiveTheValuesOfAPlainLoop) {
  const Workspace in;
  const CommandResult result = in.run({ASCSIM_SOURCES "/tests/driver/matmul_forms.asc", "--chip", GetParam()});
  EXPECT_EQ(result.exit_code, 0) << result;
  EXPECT_THAT(result.codes(), ::testing::IsEmpty()) << result;
  EXPECT_THAT(result.out, ::testing::ContainsRegex("^[89] right, 0 wrong"));
}

TEST_P(MatmulOn, AMissingWaitIsProvedAndFixed) {
  const Workspace in;
  in.write("k.cpp", R"(#include "lib/matmul_intf.h"
using namespace AscendC;
using Floats = MatmulType<TPosition::GM, CubeFormat::ND, float>;
extern "C" __global__ __mix__(1, 1) void square(__gm__ float* x, __gm__ float* product, __gm__ float* y) {
  TPipe pipe;
  TCubeTiling t;
  t.M = t.N = t.Ka = t.Kb = t.singleCoreM = t.singleCoreN = t.singleCoreK = t.baseM = t.baseN = t.baseK = 16;
  t.stepM = t.stepN = t.stepKa = t.stepKb = t.dbL0C = t.depthA1 = t.depthB1 = t.dbL0A = t.dbL0B = 1;
  Matmul<Floats, Floats, Floats> mm;
  REGIST_MATMUL_OBJ(&pipe, nullptr, mm, &t);
  GlobalTensor<float> a, c, out;
  a.SetGlobalBuffer(x);
  c.SetGlobalBuffer(product);
  out.SetGlobalBuffer(y);
  const LocalTensor<float> tile(TPosition::VECCALC, 0, 256);
  mm.SetTensorA(a);
  mm.SetTensorB(a);
  mm.IterateAll<false>(c, 0, false, true);
  DataCopy(tile, c, 256);
  PipeBarrier<PIPE_ALL>();
  DataCopy(out, tile, 256);
}
)");
  const auto run = [&](Workspace::Words words) {
    words.insert(words.end(), {"k.cpp", "--chip", GetParam(), "--arg", "float[256]:fill:2", "--arg",
                               "float[256]:fill:0", "--arg", "y=float[256]"});
    return in.run(words);
  };
  const CommandResult proved = run({"--witness"});
  ASSERT_THAT(proved.codes(), ::testing::ElementsAre("core-race")) << proved;
  EXPECT_GT(proved.report["findings"][0]["witness"]["changed_bytes"], 0) << proved;

  const CommandResult fixed = run({"--fix", "--fix-patch", "fix.patch"});
  ASSERT_THAT(in.read("fix.patch"), ::testing::HasSubstr("+  mm.WaitIterateAll();")) << fixed;
  ASSERT_EQ(in.shell("patch -p1 <fix.patch").exit_code, 0);
  // Each element is the sum of 16 products of 2 and 2.
  const CommandResult result = run({"--werror", "--expect", "y=fill:64"});
  EXPECT_EQ(result.exit_code, 0) << result;
}

INSTANTIATE_TEST_SUITE_P(Chips, MatmulOn, ::testing::Values("910b", "950"),
                         [](const auto& chip) { return std::string("chip_") + chip.param; });

}  // namespace
}  // namespace ascsim::test
