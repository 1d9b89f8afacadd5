// A launch that skips what was to be checked gives no verdict: its key has no code, or its code is for cube cores.
#include <gmock/gmock.h>

#include <string>

#include "tests/support/command_line.h"

namespace ascsim::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr const char* kKeyedKernels = R"(#include "kernel_operator.h"
#define KERNEL(name) __global__ __aicore__ void name()
#define WORK AscendC::PipeBarrier<PIPE_ALL>()
constexpr int kTwo = 2;
KERNEL(chain) { if (TILING_KEY_IS(1)) { WORK; } else if (TILING_KEY_IS(kTwo)) WORK; }
KERNEL(in_a_row) { WORK; if (TILING_KEY_IS(1)) return; if (TILING_KEY_IS(2)) WORK; WORK; }
KERNEL(listed) { if (TILING_KEY_LIST(1, 2)) WORK; }
KERNEL(empty_else) { if (TILING_KEY_IS(1) || TILING_KEY_IS(2)) { WORK; } else { return; } }
KERNEL(nested) { if (TILING_KEY_IS(1)) { WORK; } else { if (likely(TILING_KEY_IS(2))) WORK; } }
KERNEL(guard) { if (!TILING_KEY_IS(1) && !TILING_KEY_IS(2)) return; WORK; }
KERNEL(declared) { TILING_KEY_IS(1); TILING_KEY_IS(2); WORK; }
KERNEL(real_else) { if (TILING_KEY_IS(1)) WORK; else if (TILING_KEY_IS(2)) WORK; else WORK; }
KERNEL(early_return) { if (TILING_KEY_IS(1)) { WORK; return; } WORK; }
KERNEL(negated) { if (!TILING_KEY_IS(1)) WORK; }
KERNEL(as_value) { const int rounds = TILING_KEY_IS(1) ? 1 : 2; for (int i = 0; i < rounds; ++i) WORK; }
KERNEL(no_keys) { WORK; }
)";

TEST(MissingKey, GivesNoVerdictHoweverTheKeysAreTested) {
  const Workspace in;
  in.write("k.cpp", kKeyedKernels);
  ASSERT_EQ(in.ascsim({"cc", "k.cpp", "--no-sources", "-o", "k.ask"}).exit_code, 0);
  for (const std::string entry : {"chain", "in_a_row", "listed", "empty_else", "nested", "guard", "declared"}) {
    const CommandResult result = in.run({"k.ask", "--entry", entry, "--tiling-key", "7"});
    EXPECT_EQ(result.exit_code, 3) << result;
    EXPECT_THAT(result.report["unchecked"],
                ElementsAre(entry + " has no code for tiling key 7: it tests only for 1, 2"));
    EXPECT_EQ(in.run({"k.ask", "--entry", entry, "--tiling-key", "2"}).exit_code, 0) << entry;
  }
  for (const char* entry : {"real_else", "early_return", "negated", "as_value", "no_keys"}) {
    EXPECT_EQ(in.run({"k.ask", "--entry", entry, "--tiling-key", "7"}).exit_code, 0) << entry;
  }
  in.write("case.json", R"({"format": 1, "source": "k.cpp", "entry": "chain", "tiling_key": 7})");
  EXPECT_EQ(in.test({"case.json"}).exit_code, 3);
}

TEST(MissingKey, IsSeenWhereTheKeyIsAConstant) {
  const Workspace in;
  in.write("k.cpp", R"(#include "kernel_operator.h"
__global__ void k() { if constexpr (TILING_KEY_IS(4)) AscendC::PipeBarrier<PIPE_ALL>(); })");
  EXPECT_EQ(in.run({"k.cpp", "--tiling-key", "5"}).exit_code, 3);
  ASSERT_EQ(in.ascsim({"cc", "k.cpp", "--no-sources", "-o", "k.ask"}).exit_code, 0);
  EXPECT_EQ(in.run({"k.ask", "--tiling-key", "4"}).exit_code, 0);
  EXPECT_EQ(in.run({"k.ask", "--tiling-key", "5"}).exit_code, 3);
}

TEST(MissingKey, OneLaunchOfAProgramIsEnough) {
  const Workspace in;
  in.write("p.cpp", R"(#include "kernel_operator.h"
#include "tikicpulib.h"
__global__ void k() { if (TILING_KEY_IS(1)) AscendC::PipeBarrier<PIPE_ALL>(); }
int main() { for (int key : {1, 9, 9, 1}) { ICPU_SET_TILING_KEY(key); ICPU_RUN_KF(k, 2); } })");
  const CommandResult result = in.run({"p.cpp"});
  EXPECT_EQ(result.exit_code, 3) << result;
  EXPECT_THAT(result.report["unchecked"], ElementsAre("k has no code for tiling key 9: it tests only for 1"));
}

constexpr const char* kMixedKernels = R"(#include "kernel_operator.h"
using namespace AscendC;
#define WORK PipeBarrier<PIPE_ALL>()
template <class T> __aicore__ void stage(T) { if ASCEND_IS_AIC { WORK; } WORK; }
__global__ __mix__(1, 2) void mixed();
__global__ __mix__(1, 2) void mixed() { if ASCEND_IS_AIV { WORK; } }
__mix__(1, 0) __global__ void cube_only() {}
__global__ __aicore__ void typed() { KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_1); }
__global__ __aicore__ void branch() { stage(1); }
__global__ __aicore__ void by_variable() { if (g_coreType == AIC) { WORK; } }
__global__ __aicore__ void by_else() { if ASCEND_IS_AIV WORK; else WORK; }
__global__ __aicore__ void copies() {
  GlobalTensor<half> nowhere;
  DataCopy(LocalTensor<half>(TPosition::A1, 0, 16), nowhere, 16);
}
__global__ __aicore__ void guarded() { if ASCEND_IS_AIC { return; } if (g_coreType == AscendC::AIC) return; WORK; }
__global__ __aicore__ void only_vector_part() { if ASCEND_IS_AIV { WORK; } }
__global__ __aicore__ void barrier() { KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIV_1_0); stage(1); SyncAll(); }
__global__ __mix__(0, 1) void mix_barrier() { stage(1); SyncAll(); }
__global__ __vector__ void qualified() { stage(1); }
__global__ __mix__(0, 1) void waits_for_cube() { SyncAll<false>(); }
)";

TEST(CubeCode, IsNeverDroppedInSilence) {
  const Workspace in;
  in.write("k.cpp", kMixedKernels);
  ASSERT_EQ(in.ascsim({"cc", "k.cpp", "-o", "k.ask"}).exit_code, 0);
  for (const char* entry : {"branch", "by_variable", "by_else", "copies"}) {
    const CommandResult result = in.run({"k.ask", "--entry", entry});
    EXPECT_EQ(result.exit_code, 3) << entry << result;
    EXPECT_THAT(result.out, HasSubstr("cube cores"));
  }
  for (const char* entry :
       {"mixed", "cube_only", "typed", "guarded", "only_vector_part", "barrier", "mix_barrier", "qualified"}) {
    const CommandResult result = in.run({"k.ask", "--entry", entry, "--blocks", "2", "--werror"});
    EXPECT_EQ(result.exit_code, 0) << entry << result;
  }
  EXPECT_THAT(in.run({"k.ask", "--entry", "waits_for_cube"}).codes(), ElementsAre("deadlock"));
}

TEST(CubeCode, ThatOnlyCopiesBehindAMacroNeedsAType) {
  const Workspace in;
  in.write("k.cpp", R"(#include "kernel_operator.h"
using namespace AscendC;
__global__ __aicore__ void k() {
#ifdef __DAV_CUBE__
  DataCopy(LocalTensor<half>(TPosition::A1, 0, 16), GlobalTensor<half>(), 16);
#endif
})");
  const CommandResult result = in.ascsim({"cc", "k.cpp", "-o", "k.ask"});
  EXPECT_EQ(result.exit_code, 3) << result;
  EXPECT_THAT(result.err, HasSubstr("k.cpp:5: only cube cores make this copy"));
}

TEST(CubeCode, ItsHeadersAreRefusedInOneLine) {
  const Workspace in;
  for (const char* source :
       {"#include \"lib/matmul_intf.h\"\nclass Module { MATMUL_IMPORT_MODULE(Context); };",
        "#include \"lib/matrix/conv/conv.h\"", "#include \"basic_api/kernel_operator_gemm_intf.h\"",
        "#include \"adv_api/conv_backprop/conv3d_bp_input_api.h\""}) {
    in.write("k.cpp", source);
    const CommandResult result = in.ascsim({"cc", "k.cpp", "-o", "k.ask"});
    EXPECT_EQ(result.exit_code, 3) << result;
    EXPECT_THAT(result.err, ::testing::MatchesRegex("[^\n]*own Matmul modules[^\n]*\n"));
  }
}

}  // namespace
}  // namespace ascsim::test
