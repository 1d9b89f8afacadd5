#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <vector>

#include "kernel_operator.h"
#include "tests/support/kernel_fixture.h"

namespace ascsim::testing {
namespace {

using AscendC::TPosition;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::UnorderedElementsAre;

TEST(CubeCores, EachCoreOfAMixedLaunchKnowsItsPlace) {
  using Place = std::array<int64_t, 5>;
  KernelFixture fixture(Arch::A2);
  std::vector<Place> places;
  const auto note = [&] {
    places.push_back({abi::running_core.is_cube, AscendC::GetBlockIdx(), AscendC::GetBlockNum(),
                      AscendC::GetSubBlockIdx(), AscendC::GetTaskRatio()});
  };
  EXPECT_TRUE(fixture.run(note, 2, kOneToTwo).completed);
  EXPECT_THAT(places, UnorderedElementsAre(Place{1, 0, 2, 0, 1}, Place{1, 1, 2, 0, 1}, Place{0, 0, 2, 0, 2},
                                           Place{0, 1, 2, 1, 2}, Place{0, 2, 2, 0, 2}, Place{0, 3, 2, 1, 2}));
  for (const CoreMix mix : {kCubeOnly, kOneToOne, kOneToTwo}) {
    places.clear();
    EXPECT_TRUE(fixture.run(note, 50, mix).completed);
    std::ranges::sort(places);
    EXPECT_EQ(std::ranges::adjacent_find(places), places.end());
    EXPECT_EQ(places.size(), 50 * mix.cores());
  }
}

TEST(CubeCores, LeaveAFillOfGlobalMemoryToVectorCores) {
  KernelFixture fixture(Arch::A2);
  AscendC::GlobalTensor<float> y;
  y.SetGlobalBuffer(fixture.input(std::vector<float>{1, 2}));
  fixture.run([&] { AscendC::Fill(y, 2, 0.0F); }, 1, kCubeOnly);
  EXPECT_THAT(fixture.fault_lines(), IsEmpty());
  EXPECT_EQ(y.GetPhyAddr()[1], 2);
}

TEST(CubeCores, EachMemoryIsGivenOutFromItsStart) {
  KernelFixture fixture(Arch::A2);
  std::vector<uint32_t> offsets;
  fixture.run(
      [&] {
        AscendC::TPipe pipe;
        AscendC::TBuf<TPosition::A1> a1;
        AscendC::TBuf<TPosition::B1> b1;
        AscendC::TBuf<TPosition::A2> a2;
        AscendC::TBuf<TPosition::CO1> co1;
        pipe.InitBuffer(a1, 4096);
        pipe.InitBuffer(a2, 1024);
        pipe.InitBuffer(b1, 512);
        pipe.InitBuffer(co1, (128 << 10) + 32);
        offsets = {a1.Get<half>().address_.bufferAddr, b1.Get<half>().address_.bufferAddr,
                   a2.Get<half>().address_.bufferAddr};
      },
      1, kCubeOnly);
  EXPECT_THAT(offsets, ElementsAre(0, 4096, 0));
  EXPECT_THAT(fixture.fault_lines(), ElementsAre(HasSubstr("need 131104 bytes of L0C, which holds 131072")));
}

TEST(CubeCores, AQueueLinksThePipesOfItsPosition) {
  KernelFixture fixture(Arch::A2);
  fixture.run(
      [] {
        AscendC::TPipe pipe;
        AscendC::TQue<TPosition::CO1, 1> results;
        pipe.InitBuffer(results, 1, 1024);
        results.EnQue(results.AllocTensor<float>());
        results.FreeTensor(results.DeQue<float>());
      },
      1, kCubeOnly);
  EXPECT_THAT(fixture.steps(),
              ElementsAre("set M_MTE1", "set M_MTE1", "set M_MTE1", "set M_FIX", "wait M_FIX", "set FIX_M",
                          "wait FIX_M", "wait M_MTE1", "wait M_MTE1", "wait M_MTE1", "barrier ALL"));
  EXPECT_THAT(fixture.faults(), IsEmpty());
}

TEST(CubeCores, VectorCallsDoNothing) {
  for (const Arch arch : {Arch::A2, Arch::Ascend950}) {
    KernelFixture fixture(arch);
    AscendC::GlobalTensor<float> out;
    out.SetGlobalBuffer(fixture.output<float>(64));
    const LaunchResult result = fixture.run(
        [&] {
          const AscendC::LocalTensor<float> x(TPosition::VECCALC, 0, 64);
          AscendC::DataCopy(x, out, 64);
          AscendC::SetFlag<AscendC::HardEvent::MTE2_V>(0);
          AscendC::Adds(x[1], x, x.GetValue(3), 64);
          AscendC::ReduceSum(x, x, x, 64);
          x.SetValue(0, 1.0F);
          AscendC::DataCopy(out, x, 64);
        },
        1, kCubeOnly);
    EXPECT_TRUE(result.completed);
    EXPECT_THAT(fixture.steps(), IsEmpty());
    EXPECT_THAT(fixture.fault_lines(), IsEmpty());
  }
}

}  // namespace
}  // namespace ascsim::testing
