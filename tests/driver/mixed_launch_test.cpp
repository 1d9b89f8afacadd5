// Kernels for cube cores: the two builds, and which cores each way of declaring a type gets.
#include <gmock/gmock.h>

#include <string>

#include "tests/support/command_line.h"

namespace ascsim::test {
namespace {

using ::testing::HasSubstr;

// Each core prints one line, and the host prints one for each launch.
constexpr const char* kProgram = R"(#define ASCSIM_PLAIN_CPP
#include <cstdio>
#include "acl/acl.h"
#include "kernel_operator.h"
using namespace AscendC;

int constructed = 0;
struct Counted { Counted() { std::printf("constructed %d\n", ++constructed); } } counted;
int from_host = 0;

// One name, with a layout for each build.
struct Role {
#ifdef __DAV_CUBE__
  long unused[4];
  char letter = 'c';
#else
  char letter = 'v';
#endif
  __aicore__ __attribute__((noinline)) void say() const { std::printf("%c%d", letter, int(GetBlockIdx())); }
};
__aicore__ void multiply() {
  Mmad(LocalTensor<float>(TPosition::CO1, 0, 256), LocalTensor<half>(TPosition::A2, 0, 256),
       LocalTensor<half>(TPosition::B2, 0, 256), MmadParams(16, 16, 16, 0, false, true));
}
__aicore__ void fill() { Duplicate(LocalTensor<float>(TPosition::VECCALC, 0, 8), 1.0F, 8); }

__global__ __cube__ void cube() { Role().say(); }
__global__ __vector__ void vector() { multiply(); Role().say(); }
template <int ratio, class... T> static __global__ __mix__(1, ratio) void mix(int, T... rest) { Role().say(); }
__global__ __aicore__ void typed() { Role().say(); KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_1); }
__global__ __aicore__ void keyed() {
  KERNEL_TASK_TYPE(0, KERNEL_TYPE_AIC_ONLY);
  KERNEL_TASK_TYPE(1, KERNEL_TYPE_MIX_AIC_1_2);
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  Role().say();
}
__global__ __aicore__ void multiplies() { multiply(); Role().say(); }
__global__ __aicore__ void does_both() { multiply(); fill(); Role().say(); }
__global__ __aicore__ void fills() { fill(); Role().say(); }
struct Pair { long first, second, third; };
__global__ __cube__ void arguments(Pair pair, float scale) {
  std::printf("%ld %g %d", pair.third, scale, from_host++);
}

__global__ __vector__ void reserves(GM_ADDR, __kfc_workspace__ GM_ADDR workspace) {
  std::printf("%d", GetSysWorkSpacePtr() == workspace);
}

#define SHOW(...) std::printf("%s: ", #__VA_ARGS__); __VA_ARGS__; aclrtSynchronizeDevice(); std::printf("\n")
int main() {
  aclInit(nullptr);
  aclrtSetDevice(0);
  SHOW(cube<<<2>>>());
  SHOW(vector<<<2>>>());
  SHOW(mix<1><<<1>>>(1));
  SHOW(mix<2><<<2>>>(1, 2.0F));
  void (*pointer)() = typed;
  SHOW(pointer<<<1>>>());
  SHOW(keyed<<<1>>>());
  SHOW(multiplies<<<1>>>());
  SHOW(does_both<<<1>>>());
  SHOW(fills<<<1>>>());
  void* workspace = nullptr;
  aclrtMalloc(&workspace, 64, ACL_MEM_MALLOC_HUGE_FIRST);
  SHOW(reserves<<<1>>>(nullptr, (GM_ADDR)workspace));
  from_host = 7;
  SHOW(arguments<<<1>>>(Pair{1, 2, 3}, 0.5F));
  std::printf("then %d\n", from_host);
})";

TEST(MixedLaunch, EachWayOfStatingATypeGetsItsCores) {
  const Workspace in;
  in.write("k.asc", kProgram);
  const CommandResult result = in.run({"k.asc", "--chip", "910b"});
  EXPECT_THAT(result.codes(), ::testing::IsEmpty()) << result;
  EXPECT_THAT(result.out, ::testing::StartsWith(R"(constructed 1
cube<<<2>>>(): c0c1
vector<<<2>>>(): v0v1
mix<1><<<1>>>(1): v0c0
mix<2><<<2>>>(1, 2.0F): v0v1v2v3c0c1
pointer<<<1>>>(): v0c0
keyed<<<1>>>(): c0
multiplies<<<1>>>(): c0
does_both<<<1>>>(): v0v1c0
fills<<<1>>>(): v0
reserves<<<1>>>(nullptr, (GM_ADDR)workspace): 1
arguments<<<1>>>(Pair{1, 2, 3}, 0.5F): 3 0.5 7
then 8
)")) << result;
}

TEST(MixedLaunch, AKeyOfTypeOneToOneIsToldItsRatio) {
  const Workspace in;
  in.write("k.cpp", R"(#include "kernel_operator.h"
extern "C" __global__ __aicore__ void k() {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_2);
  KERNEL_TASK_TYPE(1, KERNEL_TYPE_MIX_AIC_1_1);
#ifdef __MIX_CORE_AIC_RATION__
  AscendC::printf("[%d]", __MIX_CORE_AIC_RATION__);
#else
  AscendC::printf("[]");
#endif
})");
  EXPECT_THAT(in.run({"k.cpp", "--tiling-key", "1"}).out, ::testing::StartsWith("[1][1]"));
  EXPECT_THAT(in.run({"k.cpp", "--tiling-key", "2"}).out, ::testing::StartsWith("[][][]"));
}

TEST(MixedLaunch, AKeyWithNoTypeIsInferredFromItsOwnCode) {
  const Workspace in;
  in.write("k.cpp", R"(#include "kernel_operator.h"
using namespace AscendC;
extern "C" __global__ __aicore__ void k() {
  if (TILING_KEY_IS(1)) {
    Duplicate(LocalTensor<float>(TPosition::VECCALC, 0, 8), 1.0F, 8);
  } else if (TILING_KEY_IS(2)) {
#ifdef __DAV_CUBE__
    const LocalTensor<float> c(TPosition::CO1, 0, 256);
    const LocalTensor<half> a(TPosition::A2, 0, 256), b(TPosition::B2, 0, 256);
    Mmad(c, a, b, MmadParams(16, 16, 16, 0, false, true));
    Mmad(c, a, b, MmadParams(16, 16, 16, 0, false, false));
#endif
  }
  AscendC::printf("core type %d\n", g_coreType);
})");
  const CommandResult on_vector = in.run({"k.cpp", "--tiling-key", "1"});
  EXPECT_EQ(on_vector.exit_code, 0) << on_vector;
  EXPECT_THAT(on_vector.out, ::testing::AllOf(HasSubstr("core type 2"), ::testing::Not(HasSubstr("core type 1"))));

  const CommandResult on_cube = in.run({"k.cpp", "--tiling-key", "2"});
  EXPECT_THAT(on_cube.out, ::testing::AllOf(HasSubstr("core type 1"), ::testing::Not(HasSubstr("core type 2"))));
  ASSERT_THAT(on_cube.codes(), ::testing::ElementsAre("same-pipe-race")) << on_cube;
  EXPECT_EQ(on_cube.report["findings"][0]["second"]["line"], 11);
  EXPECT_EQ(on_cube.report["findings"][0]["fix"]["sync"], "PipeBarrier<PIPE_M>");
}

}  // namespace
}  // namespace ascsim::test
