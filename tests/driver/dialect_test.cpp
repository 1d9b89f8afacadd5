// What the vendor's build supplies to a kernel: the staged layout, tiling structs, keys and dtype macros.
#include <gmock/gmock.h>

#include <cstring>
#include <filesystem>

#include "tests/driver/operator_checkout.h"

namespace ascsim::test {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

class Dialect : public ::testing::Test {
 protected:
  Dialect() {
    write_fill_operator(in);
    write_pick_operator(in);
  }

  CommandResult compile_fill(const Workspace::Words& more) const {
    Workspace::Words words = {"cc", kFillKernel, "-o", "fill.ask"};
    words.insert(words.end(), more.begin(), more.end());
    return in.ascsim(words);
  }

  std::vector<int32_t> run_fill(const std::string& key) const {
    const CommandResult result = in.run({"fill.ask", "--tiling-key", key, "--arg", "y=int32[3]", "--arg",
                                         "tiling:a=int64:5,b=int64:0,c=int64:0,d=int64:0", "--save", "y=y.bin"});
    EXPECT_EQ(result.exit_code, 0) << result;
    const std::string bytes = in.read("y.bin");
    std::vector<int32_t> values(bytes.size() / sizeof(int32_t));
    std::memcpy(values.data(), bytes.data(), bytes.size());
    return values;
  }

  Workspace in;
};

void expect_refusal(const CommandResult& result, int exit_code, const std::string& text) {
  EXPECT_EQ(result.exit_code, exit_code) << result;
  EXPECT_THAT(result.err + result.out, HasSubstr(text));
}

size_t files_under(const std::filesystem::path& folder) {
  return std::distance(std::filesystem::recursive_directory_iterator(folder), {});
}

TEST_F(Dialect, AnOperatorCompilesInPlaceAndItsBinaryServesEveryKeyWithoutTheCheckout) {
  const size_t files = files_under(in.path() / "ops");
  const CommandResult built = compile_fill({"--dtype", "mask=bool:NCHW", "--dtype", "int32"});
  ASSERT_EQ(built.exit_code, 0) << built;
  EXPECT_EQ(files_under(in.path() / "ops"), files);
  std::filesystem::remove_all(in.path() / "ops");
  std::filesystem::remove_all(in.path() / "opbase");
  EXPECT_THAT(run_fill("3"), ElementsAre(21005, 32, 3));
  EXPECT_THAT(run_fill("7"), ElementsAre(21005, 8, 7));
}

TEST_F(Dialect, FindingsNameTheRealFile) {
  const CommandResult result =
      in.run({kFillKernel, "-DDTYPE_X=int64_t", "-DDTYPE_MASK=half", "--tiling-key", "3", "--arg", "y=int64[2]",
              "--arg", "tiling:a=int64:5,b=int64:0,c=int64:0,d=int64:0"});
  ASSERT_THAT(result.codes(), ElementsAre("out-of-bounds")) << result;
  EXPECT_EQ(result.report["findings"][0]["first"]["file"], (in.path() / "ops/norm/shared/op_kernel/store.h").string());
  EXPECT_EQ(result.report["findings"][0]["first"]["line"], 3);
}

TEST_F(Dialect, WhatIsMissingIsNamed) {
  expect_refusal(compile_fill({"--dtype", "x=half"}), 2, "needs ORIG_DTYPE_MASK; pass --dtype mask=DTYPE");
  expect_refusal(compile_fill({"--dtype", "mask=bool:nchw"}), 2, "needs DTYPE_X, DTYPE_X_REF");
  expect_refusal(compile_fill({"--dtype", "z=half"}), 2, "no argument `z`; it has x, mask, x_ref");
  expect_refusal(compile_fill({"--dtype", "x=real"}), 2, "unknown dtype `real`");
  std::filesystem::rename(in.path() / "opbase", in.path() / "elsewhere");
  expect_refusal(compile_fill({"--dtype", "half"}), 2, "`atvoss/util/base.h` belongs to opbase");
  expect_refusal(compile_fill({"--opbase", "ops"}), 2, "ops is no checkout of opbase");
  EXPECT_EQ(in.ascsim({"keys", kFillKernel, "--dtype", "half", "--opbase", "elsewhere"}).out, "3\n7\n");
}

TEST_F(Dialect, TemplateKeysPackTheirFieldsInOrder) {
  EXPECT_EQ(in.ascsim({"keys", kPickKernel, "--dtype", "x=int16"}).out,
            "48\tmode=10, fast=0, T=int16_t\n49\tmode=11, fast=0, T=int16_t\n54\tmode=50, fast=1, T=int16_t\n");
  expect_refusal(in.ascsim({"cc", kPickKernel, "--tiling-key", "2", "-o", "k.ask"}), 3,
                 "does not select tiling key 2; its keys are 0, 48, 1, 49, 54");
}

TEST_F(Dialect, AKeyChoosesTheInstanceItsTilingStructAndItsTaskType) {
  ASSERT_EQ(in.ascsim({"cc", kPickKernel, "-o", "k.ask"}).exit_code, 0);
  const CommandResult selected = in.run({"k.ask", "--tiling-key", "54", "--blocks", "2", "--arg", "tiling:a=int64:1"});
  EXPECT_THAT(selected.out, HasSubstr("<50 1 2 8>")) << selected;
  EXPECT_THAT(selected.codes(), IsEmpty());
  // Its type has no barrier.
  const CommandResult first = in.run({"k.ask", "--blocks", "2", "--arg", "tiling:a=int64:1"});
  EXPECT_THAT(first.codes(), Not(IsEmpty())) << first;
}

TEST_F(Dialect, TheTaskTypeOfAnOlderChipIsPassedOver) {
  in.write("older.cpp", R"(#include "kernel_operator.h"
__global__ void k() { KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_VECTOR_CORE); AscendC::SyncAll(); })");
  const CommandResult result = in.run({"older.cpp", "--blocks", "2", "--werror"});
  EXPECT_EQ(result.exit_code, 0) << result;
}

TEST_F(Dialect, AKeyBecomesAConstantWhereTheSourceNeedsOne) {
  in.write("in_if.cpp", R"(#include "kernel_operator.h"
struct Small { char a; };
struct Large { char a[8]; };
__global__ void k(GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(Small);
  REGISTER_TILING_FOR_TILINGKEY("TILING_KEY_VAR >= 20 && UNKNOWN == 0", Large);
  GET_TILING_DATA(data, tiling);
  TILING_KEY_IS(10);
#if TILING_KEY_IS(20)
  AscendC::printf("twenty %d", int(sizeof data));
#endif
})");
  ASSERT_EQ(in.ascsim({"cc", "in_if.cpp", "--no-sources", "-o", "k.ask"}).exit_code, 0);
  expect_refusal(in.run({"k.ask", "--tiling-key", "20"}), 3, "compiled for tiling key 10, not for 20");
  EXPECT_THAT(in.run({"in_if.cpp", "--tiling-key", "20", "--arg", "tiling:a=int64:1"}).out, HasSubstr("twenty 8"));

  in.write("in_constexpr.cpp", R"(#include "kernel_operator.h"
__global__ void k() { if constexpr (TILING_KEY_IS(4)) AscendC::printf("four"); })");
  EXPECT_THAT(in.run({"in_constexpr.cpp", "--tiling-key", "4"}).out, HasSubstr("four"));
}

TEST_F(Dialect, AConfigMayBeAPrivateStaticMemberAndAssertMsgIsChecked) {
  in.write("k.cpp", R"(#include "kernel_operator.h"
using namespace AscendC;
template <class T> class Op {
  static constexpr DivConfig kConfig = {DivAlgo::PRECISION_0ULP_FTZ_FALSE};
 public:
  __aicore__ void run(LocalTensor<T> x) {
    Duplicate(x, T(1), 8);
    Div<T, kConfig>(x, x, x, 8);
  }
};
__global__ void k() {
  Op<float>().run({TPosition::VECCALC, 0, 8});
  ASSERT_MSG(GetBlockNum() == 2, "needs two blocks");
})");
  EXPECT_THAT(in.run({"k.cpp"}).codes(), ElementsAre("assertion"));
}

// The folder on the include path stands for a toolkit that holds a library, and also a header of ours.
TEST_F(Dialect, ALibraryCanTellTheCubesMemoriesApartByType) {
  in.write("toolkit/utils/std/tuple.h", "#error ours comes first");
  in.write("toolkit/include/c_api/asc_simd.h", "#error ours comes first");
  in.write("k.cpp", R"(#include "include/c_api/asc_simd.h"
#include "include/utils/std/utility.h"
#include "utils/std/tuple.h"
template <class T> struct InL1 { using Pointer = __cbuf__ T*; };
template <class T> __aicore__ constexpr int memory_of(__cbuf__ T*) { return 1; }
template <class T> __aicore__ constexpr int memory_of(__ca__ T*) { return 2; }
using namespace AscendC::Std;
static_assert(is_same_v<decltype(Int<2>{} * Int<3>{}), Int<6>> && is_same_v<tuple_element_t<1, tuple<int, void>>, void>);
extern "C" __global__ __cube__ void k(__gm__ half* x, __gm__ int* y) {
  __cbuf__ half first[256];
  __ca__ half second[256];
  static_assert(is_same_v<decltype(&first[0]), InL1<half>::Pointer>);
  asc_copy_gm2l1_sync(first, x, 1, 16, 0, 16, 16);
  asc_copy_l12l0a(second, first, 0, 0, 1, 1, 1, 1);
  y[0] = 10 * memory_of(first) + memory_of(second);
}
)");
  const CommandResult result = in.run({"k.cpp", "-I", "toolkit", "--werror", "--arg", "half[256]:fill:1", "--arg",
                                       "y=int32[1]", "--expect", "y=fill:12"});
  EXPECT_EQ(result.exit_code, 0) << result;
}

TEST_F(Dialect, AMatmulModuleIsRefusedInOneLineAndTheHeaderAloneIsHarmless) {
  in.write("k.cpp", R"(#include "lib/matmul_intf.h"
using namespace matmul;
__global__ void k() {
#ifdef USE
  Impl::Detail::CopyCubeIn<void, void, CFG_NORM> module;
#endif
#if defined(__CCE_KT_TEST__)
#else
  AscendC::SyncAll();
#endif
})");
  const CommandResult refused = in.ascsim({"cc", "k.cpp", "-DUSE", "-o", "k.ask"});
  EXPECT_EQ(refused.exit_code, 3);
  EXPECT_THAT(refused.err, AllOf(HasSubstr("k.cpp:5"), HasSubstr("own Matmul modules"), Not(HasSubstr("note:"))));

  const CommandResult debug = in.run({"k.cpp", "-D__CCE_KT_TEST__", "-DASCENDC_CPU_DEBUG"});
  EXPECT_EQ(debug.exit_code, 0) << debug;
  ASSERT_EQ(debug.report["warnings"].size(), 1);
  EXPECT_THAT(debug.out + debug.err,
              AllOf(HasSubstr("`__CCE_KT_TEST__` is defined"), HasSubstr("k.cpp:7 tests it around a sync")));
}

TEST_F(Dialect, FunctionsShareAnArrayDeclaredOutsideThemAndZeroIsAPointer) {
  in.write("k.asc", R"(#include "acl/acl.h"
#include "kernel_operator.h"
__ubuf__ int table[16];
__aicore__ void put(int at) { table[at] = 40 + at; }
__aicore__ int hidden(int table) { return table; }
__aicore__ int own() { int table = 1; return table; }
__global__ void k(GM_ADDR absent, int at) {
  put(at);
  AscendC::printf("<%d %d %d>", table[at] + hidden(1) + own(), int(sizeof table), absent == nullptr);
}
int main() {
  aclInit(nullptr);
  aclrtSetDevice(0);
  k<<<1, nullptr, nullptr>>>(0, 0);
  k<<<1, nullptr, nullptr>>>(0, 15);
})");
  const CommandResult result = in.run({"k.asc"});
  EXPECT_EQ(result.exit_code, 0) << result;
  EXPECT_THAT(result.out, AllOf(HasSubstr("<42 64 1>"), HasSubstr("<57 64 1>")));
}

}  // namespace
}  // namespace ascsim::test
