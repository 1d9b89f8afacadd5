// `ascsim env`, and the compiler that it puts on the PATH.
#include <gmock/gmock.h>

#include <string>

#include "tests/support/command_line.h"

namespace ascsim::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

class Toolkit : public ::testing::Test {
 protected:
  CommandResult sh(const std::string& script) const {
    return in.shell("set -e; eval \"$(\"$ascsim\" env --chip 910b)\"; " + script);
  }

  Workspace in;
};

// Runs `launch` of another unit on 256 words, and prints those that it names.
constexpr const char* kPlainHost = R"(#include <cstdio>
#include <cstdlib>
extern "C" {
#include "acl/acl.h"
}
#include "shared.h"
extern "C" void launch(int* words, int mode);
int main(int, char** argv) {
  int host[256] = {};
  void* words = nullptr;
  aclInit(nullptr);
  aclrtSetDevice(0);
  aclrtMalloc(&words, sizeof host, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemset(words, sizeof host, 0, sizeof host);
  launch((int*)words, std::atoi(argv[1]));
  aclrtSynchronizeStream(nullptr);
  aclrtMemcpy(host, sizeof host, words, sizeof host, ACL_MEMCPY_DEVICE_TO_HOST);
  std::printf("[%d %d %d]\n", word_at(host, 0), word_at(host, 64), word_at(host, 128));
})";

constexpr const char* kSharedHeader = R"(#ifndef __host_aicore__
#define __host_aicore__
#endif
template <class Pointer>
__host_aicore__ __attribute__((noinline)) int word_at(Pointer words, int index) { return words[index]; }
)";

TEST_F(Toolkit, AKernelKeepsItsChecksWhoeverLinksItAndWhateverItSharesWithTheHost) {
  in.write("main.cpp", kPlainHost);
  in.write("shared.h", kSharedHeader);
  in.write("k.asc", R"(#include "shared.h"
__global__ __vector__ void k(__gm__ int* words, int index) { words[0] = word_at(words, index) + 7; }
extern "C" void launch(int* words, int index) { k<<<1, 0, nullptr>>>(words, word_at(&index, 0)); })");
  const CommandResult built = sh(R"(g++ -c main.cpp -I"$ASCEND_HOME_PATH/include"; bisheng -c k.asc
    g++ main.o k.o -lascendcl -o by_gcc; g++ -no-pie -Wl,--gc-sections main.o k.o -lascendcl -o fixed
    bisheng -lib k.asc -o libstatic.a; bisheng main.o -L. -lstatic -o static
    bisheng -shared -fPIC k.asc -o libshared.so; bisheng main.cpp -L. -lshared -Wl,-rpath,"$PWD" -o shared)");
  ASSERT_EQ(built.exit_code, 0) << built;
  for (const std::string program : {"by_gcc", "fixed", "static", "shared"}) {
    const CommandResult clean = sh("./" + program + " 255");
    EXPECT_EQ(clean.exit_code, 0) << program << clean;
    EXPECT_THAT(clean.out, HasSubstr("[7 0 0]")) << program;
    const CommandResult faulty = sh("./" + program + " 256");
    EXPECT_EQ(faulty.exit_code, 1) << program << faulty;
    EXPECT_THAT(faulty.out + faulty.err, HasSubstr("shared.h:5: error[out-of-bounds]")) << program;
  }
  EXPECT_THAT(in.ascsim({"run", "static"}).err, HasSubstr("ascsim exec"));
}

TEST_F(Toolkit, ASavedLaunchNeedsNothingOfWhatItsUnitsHostCodeLinks) {
  in.write("main.cpp", std::string(kPlainHost) + "int calls; int elsewhere() { return ++calls; }");
  in.write("shared.h", kSharedHeader);
  in.write("k.asc", R"(extern int calls;
int elsewhere();
int first = elsewhere();
[[gnu::constructor]] static void second() { calls -= elsewhere(); }
__global__ __vector__ void k(__gm__ int* words, int index) { words[index] = 1; }
extern "C" void launch(int* words, int index) { k<<<1, 0, nullptr>>>(words, index + 0 * elsewhere()); })");
  const CommandResult result = sh(R"(bisheng main.cpp k.asc; "$ascsim" exec -- ./a.out 256 >/dev/null 2>&1 || true
    "$ascsim" run $(find ascsim-out -name case.json))");
  EXPECT_EQ(result.exit_code, 1) << result;
  EXPECT_THAT(result.out, HasSubstr("k.asc:5: error[out-of-bounds]"));
}

TEST_F(Toolkit, DeviceFunctionsOfOtherUnitsRunInTheBuildOfEachCore) {
  in.write("main.cpp", kPlainHost);
  in.write("shared.h", kSharedHeader);
  in.write("parts.asc", R"(#include "kernel_operator.h"
__aicore__ int side() {
  if ASCEND_IS_AIC { return 10; } else { return 20; }
}
__aicore__ void cube_work() {
  AscendC::LocalTensor<half> tile(AscendC::TPosition::A1, 0, 256);
  AscendC::InitConstValue(tile, AscendC::InitConstValueParams<half>(1, 1, 0, half(1)));
})");
  in.write("kernels.asc", R"(#include "kernel_operator.h"
__aicore__ int side();
__aicore__ void cube_work();
__global__ __mix__(1, 2) void mixed(__gm__ int* words) {
  if ASCEND_IS_AIC { words[0] = side(); } else { words[64 + 64 * AscendC::GetSubBlockIdx()] = side(); }
}
__global__ __aicore__ void untyped(__gm__ int* words) { cube_work(); words[0] = side(); }
extern "C" void launch(int* words, int mode) {
  if (mode == 0) mixed<<<1, 0, nullptr>>>(words);
  if (mode == 1) untyped<<<1, 0, nullptr>>>(words);
})");
  const CommandResult result = sh(R"(bisheng -dc parts.asc kernels.asc
    g++ main.cpp -I"$ASCEND_HOME_PATH/include" parts.o kernels.o -lascendcl; ./a.out 0; ./a.out 1)");
  EXPECT_EQ(result.exit_code, 0) << result;
  EXPECT_THAT(result.out, AllOf(HasSubstr("[10 20 20]"), HasSubstr("[10 0 0]")));
}

TEST_F(Toolkit, EachUnitHasItsOwnDeviceCodeAndMayLaunchAnothersKernel) {
  in.write("main.cpp", kPlainHost);
  in.write("shared.h", kSharedHeader);
  in.write("twice.asc", R"(__aicore__ int plain() { return N; }
__aicore__ inline __attribute__((noinline)) int inlined() { return 10 * N; }
__global__ __vector__ void KERNEL(__gm__ int* words) { words[64 * N] = plain() + inlined(); }
#if N == 2
__global__ __vector__ void one(__gm__ int* words);
extern "C" void launch(int* words, int) { one<<<1, 0, nullptr>>>(words); two<<<1, 0, nullptr>>>(words); }
#endif)");
  const CommandResult result = sh(R"(bisheng -c twice.asc -DN=1 -DKERNEL=one -o 1.o
    bisheng main.cpp 1.o twice.asc -DN=2 -DKERNEL=two; ./a.out 0)");
  EXPECT_EQ(result.exit_code, 0) << result;
  EXPECT_THAT(result.out, HasSubstr("[0 11 22]"));
}

TEST_F(Toolkit, ALaunchStubTakesAStructByItsAddressAndHidesTheSystemsWorkspace) {
  in.write("shared.h", kSharedHeader);
  in.write("main.cpp", kPlainHost);
  in.write("k.cpp", R"(#include "kernel_operator.h"
struct Tiling { int first; int second; };
extern "C" __global__ __aicore__ void k(GM_ADDR out, int64_t start, GM_ADDR workspace, Tiling tiling) {
  ((__gm__ int*)out)[0] = tiling.second;
  ((__gm__ int*)out)[64] = (int64_t)workspace - (int64_t)GetSysWorkSpacePtr();
  ((__gm__ int*)out)[128] = start;
}
uint32_t by_chevrons(void* out, void* workspace) { return k<<<1, nullptr, nullptr>>>(out, 9, workspace, Tiling{}); })");
  in.write("launch.cpp", R"(#include "aclrtlaunch_k.h"
extern "C" void launch(int* words, int) {
  void* workspace = nullptr;
  aclrtMalloc(&workspace, 17 << 20, ACL_MEM_MALLOC_HUGE_FIRST);
  int tiling[] = {3, 4};
  ACLRT_LAUNCH_KERNEL(k)(1, nullptr, words, -5, workspace, &tiling);
})");
  const CommandResult result = sh(R"(bisheng -c -x asc k.cpp --launch-headers=made -DHAVE_WORKSPACE -DHAVE_TILING
    bisheng main.cpp launch.cpp k.o -Imade; ./a.out 0)");
  EXPECT_EQ(result.exit_code, 0) << result;
  EXPECT_THAT(result.out, HasSubstr("[4 16777216 -5]"));
}

TEST_F(Toolkit, ATemplateKernelHasALaunchStubForEachOfItsInstances) {
  in.write("shared.h", kSharedHeader);
  in.write("main.cpp", kPlainHost);
  in.write("k.cpp", R"(#include "kernel_operator.h"
namespace own {
template <class T, int kAt = 0>
__global__ __aicore__ void k(__gm__ int* out, T value) { out[kAt] = 2 * value; }
template <>
__global__ __aicore__ void k<int, 128>(__gm__ int* out, int value) { out[128] = -value; }
template __global__ __aicore__ void k<float>(__gm__ int*, float);
}
void by_chevrons(void* out) { own::k<int, 64><<<1, nullptr, nullptr>>>(out, 0); })");
  in.write("launch.cpp", R"(#include "aclrtlaunch_k.h"
extern "C" void launch(int* words, int) {
  ACLRT_LAUNCH_KERNEL(k)<float>(1, nullptr, words, 1.5F);
  aclrtlaunch_k<int, 64>(1, nullptr, words, 4);
  aclrtlaunch_k<int, 128>(1, nullptr, words, 5);
})");
  const CommandResult result = sh(R"(bisheng -shared -x asc k.cpp --launch-headers=made -o libk.so
    g++ main.cpp launch.cpp ./libk.so -Imade -I"$ASCEND_HOME_PATH/include" -lascendcl; ./a.out 0)");
  EXPECT_EQ(result.exit_code, 0) << result;
  EXPECT_THAT(result.out, HasSubstr("[3 8 -5]"));
}

TEST_F(Toolkit, GivesTheWarningsThatAreAskedFor) {
  in.write("k.asc", R"(#include "kernel_operator.h"
#define IS_ONE(x) ((x) == 1)
__global__ __vector__ void k(__gm__ int* words) {
  int spare;
  if (IS_ONE(words[0])) words[1] = AscendC::GetBlockIdx();
})");
  const CommandResult warned = sh("bisheng -c k.asc -Wall -Wextra -flto; rm k.o");
  EXPECT_EQ(warned.exit_code, 0) << warned;
  EXPECT_THAT(warned.err, AllOf(HasSubstr("k.asc:4:7: warning: unused variable 'spare'"), HasSubstr("-flto: ")));
  EXPECT_EQ(sh("bisheng -c k.asc -Wall -Werror").exit_code, 2);
  EXPECT_FALSE(in.has("k.o"));
  const CommandResult excused = sh("bisheng -c k.asc -Wall -Werror -Wno-unused-variable");
  EXPECT_EQ(excused.exit_code, 0) << excused;
  EXPECT_EQ(excused.err, "");
}

#if defined(__x86_64__)
TEST_F(Toolkit, OnlyHostCodeIsBuiltForTheProcessorThatIsNamed) {
  in.write("k.asc", R"(#include <immintrin.h>
void on_host(float* x) { _mm256_storeu_ps(x, _mm256_sqrt_ps(_mm256_loadu_ps(x))); }
__global__ __vector__ void k(__gm__ float* x) { x[0] = x[1] / x[2]; })");
  const CommandResult result = sh("bisheng -c k.asc -march=haswell; objdump -d k.o");
  EXPECT_EQ(result.exit_code, 0) << result.err;
  EXPECT_THAT(result.out, AllOf(HasSubstr("\tvsqrtps"), HasSubstr("\tdivss"), Not(HasSubstr("vdivss"))));
}
#endif

TEST_F(Toolkit, TakesACompilersOptionsAndLeavesHostCodeUninstrumented) {
  in.write("my headers/a.h", "#define A 1\n");
  in.write("system/b.h", "#define B 2\n");
  in.write("options", "-I 'my headers' -isystem system \"-DTEXT=\\\"a b\\\"\" -DGONE -UGONE\n-std=c++20");
  in.write("host.asc", R"(#include "a.h"
#include <b.h>
#if defined(GONE) || __cplusplus < 202002 || __NPU_ARCH__ != 2201
#error
#endif
constexpr uint8_t kBytes[] = {1, 0, 2, 1};
struct Pair { uint16_t first, second; };
static_assert(convert_from_bytes<Pair>(kBytes).second == 258);
static_assert(A + B == 3 && sizeof(TEXT) == 4);
int sum(const int* values, int count) { return count == 0 ? 0 : values[0] + sum(values + 1, count - 1); })");
  const CommandResult result =
      sh("bisheng @options -c host.asc -O3 -g -Wall -Werror -fPIC -MD -MT goal -MF deps; cat deps; nm -u host.o");
  EXPECT_EQ(result.exit_code, 0) << result;
  EXPECT_EQ(result.err, "");
  EXPECT_THAT(result.out, AllOf(HasSubstr("goal: host.asc"), HasSubstr("/my\\ headers/a.h"), HasSubstr("/system/b.h"),
                                Not(HasSubstr("__tsan_read")), Not(HasSubstr("__sanitizer_cov"))));
}

TEST_F(Toolkit, RefusesByNameWhatItCannotHonour) {
  in.write("k.asc", "__global__ __vector__ void k() {}");
  for (const std::string option : {"-ffast-math", "-Ofast", "-fsanitize=address", "-fshort-enums", "-m32", "-S",
                                   "-static", "--aicore-only", "--cce-aicore-only", "--enable-simt",
                                   "-mllvm -cce-aicore-dcci-insert-for-scalar=true", "--cce-auto-sync=maybe"}) {
    const CommandResult result = sh("bisheng -c k.asc " + option);
    EXPECT_EQ(result.exit_code, 2) << result;
    EXPECT_THAT(result.err, HasSubstr(option));
  }
  EXPECT_THAT(sh("bisheng -c k.asc --npu-arch=dav-2002").err, HasSubstr("dav-2002"));
  EXPECT_THAT(sh("bisheng k.asc -o k.asc").err, HasSubstr("would overwrite"));
  EXPECT_NE(sh("test -e k.o").exit_code, 0);
  in.write("plain.cpp", "int f() { return 1; }");
  EXPECT_EQ(sh("bisheng -c plain.cpp -ffast-math --npu-arch=dav-2201").exit_code, 0) << "plain C++ is clang's";
}

TEST_F(Toolkit, AnEditorsOptionsLetPlainClangReadALaunch) {
  in.write("k.asc", R"(#include "acl/acl.h"
#include "kernel_operator.h"
__global__ __vector__ void k(GM_ADDR x) { AscendC::GlobalTensor<half> in; in.SetGlobalBuffer((__gm__ half*)x); }
int main() { k<<<8, nullptr, aclrtStream{}>>>(nullptr); })");
  const CommandResult result =
      sh("bisheng --print-editor-options >editor; clang++ -std=c++17 -fsyntax-only @editor k.asc");
  EXPECT_EQ(result.exit_code, 0) << result;
}

TEST_F(Toolkit, TheEnvironmentKeepsWhatWasThereAndCanBeSetTwice) {
  const CommandResult result = in.shell(R"sh(export PYTHONPATH="/it's mine"
    eval "$("$ascsim" env --chip Ascend910B4)"; once=$PATH$PYTHONPATH; eval "$("$ascsim" env)"
    test "$once" = "$PATH$PYTHONPATH" && echo "$ASCSIM_CHIP $PYTHONPATH")sh");
  EXPECT_THAT(result.out, AllOf(HasSubstr("Ascend910B4 /"), HasSubstr("/python-packages:/it's mine\n"))) << result;
  EXPECT_EQ(in.ascsim({"env", "--chip", "310p"}).exit_code, 2);
}

}  // namespace
}  // namespace ascsim::test
