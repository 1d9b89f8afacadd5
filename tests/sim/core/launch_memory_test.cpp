#include <gmock/gmock.h>

#include <cstdint>
#include <cstdlib>
#include <string>
#include <vector>

#include "kernel_operator.h"
#include "sim/memory/ub_arena.h"
#include "tests/support/kernel_fixture.h"

namespace ascsim::testing {
namespace {

using namespace AscendC;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

void idle_thread() {}

// Fills one vector at this offset, before or after a SIMT call.
std::vector<std::string> faults_of_fill(uint32_t offset, LaunchRequest request, bool before = false) {
  KernelFixture npu(Arch::Ascend950);
  request.body = [=] {
    InitSocState();
    if (!before) asc_vf_call<idle_thread>(dim3(1));
    Duplicate(LocalTensor<float>(TPosition::VECCALC, offset, 64), 1.0F, 64);
    if (before) asc_vf_call<idle_thread>(dim3(1));
  };
  npu.device().launch(request);
  return npu.fault_lines();
}

// Of 256 KiB, 8 are reserved and the cache takes at most 128.
TEST(ThreadCache, TakesTheUbThatTheLaunchDoesNotAskFor) {
  constexpr uint32_t kStart = 120 << 10;
  const LaunchRequest asks_for_none{.kernel = "kernel", .states_ub_size = true};
  const auto reported = ElementsAre(HasSubstr("the cache of the SIMT threads"));
  EXPECT_THAT(faults_of_fill(kStart - 256, asks_for_none), IsEmpty());
  EXPECT_THAT(faults_of_fill(kStart, asks_for_none), reported);
  EXPECT_THAT(faults_of_fill(kStart, asks_for_none, /*before=*/true), reported);
  EXPECT_THAT(faults_of_fill(kStart, {.kernel = "kernel", .dynamic_ub_bytes = kStart + 256, .states_ub_size = true}),
              IsEmpty());
  EXPECT_THAT(faults_of_fill(kStart, {.kernel = "kernel"}), IsEmpty());
}

TEST(ThreadCache, MayHoldTheScratchOfAnEarlierFill) {
  KernelFixture npu(Arch::Ascend950);
  GlobalTensor<float> sums;
  sums.SetGlobalBuffer(npu.output<float>(8));
  const auto body = [&] {
    TPipe pipe;
    TBuf<> buffer;
    pipe.InitBuffer(buffer, 120 << 10);
    InitGlobalMemory(sums, 8, 0.0F);
    asc_vf_call<idle_thread>(dim3(1));
  };
  npu.device().launch({.kernel = "kernel", .body = body, .states_ub_size = true});
  EXPECT_THAT(npu.fault_lines(), IsEmpty());
}

TEST(UserWorkspace, LiesPastTheReserveInADirectLaunch) {
  for (const bool is_direct : {false, true}) {
    KernelFixture npu(Arch::A2);
    auto* const whole = npu.output<uint8_t>(32);
    uint8_t* own = nullptr;
    npu.device().launch({.kernel = "kernel", .body = [&] { own = GetUserWorkspace(whole); }, .is_direct = is_direct});
    EXPECT_EQ(own - whole, is_direct ? 16 << 20 : 0);
  }
}

TEST(UbArenaDeathTest, AViewShowsTheSameBytesUntilAForkedProcessTakesItsOwn) {
  UbArena arena(1 << 20, 1 << 27);
  ASSERT_TRUE(arena.commit_for_views(0, 1 << 16));
  ASSERT_TRUE(arena.map_view(0));
  volatile auto* const plain = reinterpret_cast<char*>(arena.data());
  volatile char* const viewed = plain + abi::bits_of_view(0);
  arena.use_up_to(arena.data() + 1);
  *plain = 3;
  ASSERT_TRUE(arena.is_in_closed_view(reinterpret_cast<uintptr_t>(viewed)));
  ASSERT_TRUE(arena.open_views());
  EXPECT_EQ(*viewed, 3);
  *viewed = 1;
  const auto write_in_child = [&] {
    arena.keep_private();
    *viewed = 2;
    std::_Exit(*plain);
  };
  EXPECT_EXIT(write_in_child(), ::testing::ExitedWithCode(2), "");
  EXPECT_EQ(*plain, 1);
}

}  // namespace
}  // namespace ascsim::testing
