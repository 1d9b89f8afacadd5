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
