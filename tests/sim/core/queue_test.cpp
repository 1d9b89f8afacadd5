#include <gmock/gmock.h>

#include "kernel_operator.h"
#include "tests/support/kernel_fixture.h"

namespace ascsim::testing {
namespace {

using namespace AscendC;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::StartsWith;

template <class Queue>
void cycle(Queue& queue) {
  queue.EnQue(queue.template AllocTensor<float>());
  queue.FreeTensor(queue.template DeQue<float>());
}

TEST(Queue, UsesFlagsOn910b) {
  KernelFixture npu(Arch::A2);
  npu.run([] {
    TPipe pipe;
    TQue<TPosition::VECIN, 1> queue;
    pipe.InitBuffer(queue, 1, 64);
    cycle(queue);
    cycle(queue);
  });
  EXPECT_THAT(npu.steps(), ElementsAre("set MTE2_V", "wait MTE2_V", "set V_MTE2", "wait V_MTE2", "set MTE2_V",
                                       "wait MTE2_V", "set V_MTE2", "wait V_MTE2", "barrier ALL"));
  EXPECT_THAT(npu.fault_lines(), IsEmpty());
}

TEST(Queue, UsesOneMutexForEachBufferOn950) {
  KernelFixture npu(Arch::Ascend950);
  npu.run([] {
    TPipe pipe;
    TQue<TPosition::VECOUT, 1> queue;
    pipe.InitBuffer(queue, 2, 64);
    cycle(queue);
    cycle(queue);
    pipe.Reset();
    pipe.DestroyWithoutPipeAll();
  });
  EXPECT_THAT(npu.steps(),
              ElementsAre("mutex V 0", "mutex V 0", "mutex MTE3 0", "mutex MTE3 0", "mutex V 1", "mutex V 1",
                          "mutex MTE3 1", "mutex MTE3 1", "mutex V 0", "mutex MTE3 0", "barrier MTE2", "barrier MTE3"));
}

TEST(Queue, OfDepthZeroStartsWithItsReverseFlagUp) {
  KernelFixture npu(Arch::A2);
  npu.run([] {
    TPipe pipe;
    TQue<TPosition::VECIN, 0> queue;
    pipe.InitBuffer(queue, 1, 64);
    LocalTensor<float> tensor;
    queue.AllocTensor(tensor);
    queue.EnQue(tensor);
    queue.DeQue(tensor);
    queue.FreeTensor(tensor);
  });
  EXPECT_THAT(npu.steps(), ElementsAre("set V_MTE2", "wait V_MTE2", "set MTE2_V", "wait MTE2_V", "set V_MTE2",
                                       "wait V_MTE2", "barrier ALL"));
  EXPECT_THAT(npu.fault_lines(), IsEmpty());
}

TEST(Queue, LaysBuffersOutInWholeBlocksAndRotates) {
  KernelFixture npu(Arch::A2);
  std::vector<uint64_t> offsets;
  npu.run([&] {
    TPipe pipe;
    TBuf<> first;
    TQue<TPosition::VECIN, 1> queue;
    pipe.InitBuffer(first, 1);
    pipe.InitBuffer(queue, 2, 33);
    for (int i = 0; i < 3; ++i) {
      const auto tensor = queue.AllocTensor<uint8_t>();
      offsets.push_back(tensor.GetPhyAddr() - first.Get<uint8_t>().GetPhyAddr());
      queue.FreeTensor(tensor);
    }
  });
  EXPECT_THAT(offsets, ElementsAre(32, 96, 32));
}

TEST(Queue, SharedPoolsTakeTheSameBytes) {
  KernelFixture npu(Arch::A2);
  uint64_t distance = 1;
  npu.run([&] {
    TPipe pipe;
    TBufPool<TPosition::VECCALC> one, other;
    TBuf<> a, b;
    pipe.InitBufPool(one, 128);
    pipe.InitBufPool(other, 64, one);
    one.InitBuffer(a, 128);
    one.Reset();
    other.InitBuffer(b, 96);
    distance = b.Get<float>().GetPhyAddr() - a.Get<float>().GetPhyAddr();
  });
  EXPECT_EQ(distance, 0U);
  EXPECT_THAT(npu.fault_lines(), ElementsAre(HasSubstr("96 bytes of a pool that holds 64")));
}

TEST(EventIds, FetchTakesNothingAndAllocTakesTheLowestFree) {
  KernelFixture npu(Arch::A2);
  std::vector<int> ids;
  npu.run([&] {
    TPipe pipe;
    ids = {pipe.FetchEventID(HardEvent::V_S), pipe.AllocEventID<HardEvent::V_S>(), pipe.AllocEventID<HardEvent::V_S>(),
           pipe.FetchEventID(HardEvent::V_S), pipe.FetchEventID(HardEvent::S_V)};
    pipe.ReleaseEventID<HardEvent::V_S>(0);
    ids.push_back(pipe.FetchEventID(HardEvent::V_S));
  });
  EXPECT_THAT(ids, ElementsAre(0, 0, 1, 2, 0, 0));
}

TEST(Queue, WithNoFreeBufferEndsTheBlock) {
  KernelFixture npu(Arch::Ascend950);
  const LaunchResult result = npu.run([] {
    TPipe pipe;
    TQue<TPosition::VECIN, 1> queue;
    pipe.InitBuffer(queue, 1, 64);
    queue.AllocTensor<float>();
    queue.AllocTensor<float>();
  });
  EXPECT_FALSE(result.completed);
  EXPECT_THAT(npu.fault_lines(), ElementsAre(StartsWith("error queue-misuse: AllocTensor: none of")));
}

constexpr TQueConfig kOneBufferOf64{false, false, false, 64, 1};
constexpr TQueConfig kLoops{false, false, false, 0, 0, 0, {}, false, true};

template <const TQueConfig* config>
void init_configured(uint8_t buffers, uint32_t bytes) {
  TPipe pipe;
  TQue<TPosition::VECIN, 1, config> queue;
  pipe.InitBuffer(queue, buffers, bytes);
}

TEST(Queue, IsHeldToItsConfig) {
  KernelFixture npu(Arch::A2);
  npu.run([] { init_configured<&kOneBufferOf64>(1, 64); });
  EXPECT_THAT(npu.fault_lines(), IsEmpty());
  npu.run([] { init_configured<&kOneBufferOf64>(2, 96); });
  EXPECT_THAT(npu.fault_lines(), ElementsAre(StartsWith("error bad-argument: InitBuffer: num is 2"),
                                             StartsWith("warning bad-argument: InitBuffer: len is 96")));
  EXPECT_TRUE(npu.run([] { init_configured<&kLoops>(1, 64); }).stop);
}

TEST(KernelType, OfAnOlderChipIsIgnored) {
  const auto completes_as = [](KernelMetaType type) {
    return KernelFixture(Arch::Ascend950).run([=] { KERNEL_TASK_TYPE_DEFAULT(type); }).completed;
  };
  EXPECT_TRUE(completes_as(KERNEL_TYPE_MIX_VECTOR_CORE));
  EXPECT_FALSE(completes_as(KERNEL_TYPE_MIX_AIC_1_2));
}

TEST(BlockChain, KeepsItsRoundInItsScratch) {
  const auto faults = [](uint32_t scratch_bytes, bool starts) {
    KernelFixture npu(Arch::A2);
    GlobalTensor<int32_t> workspace;
    workspace.SetGlobalBuffer(npu.output<int32_t>(16));
    const auto kernel = [&] {
      LocalMemAllocator<> allocator;
      const auto scratch = allocator.Alloc<int32_t>(scratch_bytes / 4);
      allocator.Alloc<int32_t>(8);
      if (starts) InitDetermineComputeWorkspace(workspace, scratch);
      WaitPreBlock(workspace, scratch);
      NotifyNextBlock(workspace, scratch);
    };
    npu.run(kernel, 2);
    return npu.fault_lines();
  };
  EXPECT_THAT(faults(96, true), IsEmpty());
  EXPECT_THAT(faults(64, true), ::testing::Contains(StartsWith("error out-of-bounds: InitDetermineComputeWorkspace")));
  EXPECT_THAT(faults(96, false), ::testing::Contains(HasSubstr("uninitialised")));
}

}  // namespace
}  // namespace ascsim::testing
