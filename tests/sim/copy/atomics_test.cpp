#include "tests/sim/copy/copy_fixture.h"

namespace ascsim::testing {
namespace {

using AtomicCopies = OnBothChips;
INSTANTIATE_TEST_SUITE_P(Chips, AtomicCopies, ::testing::Values(Arch::A2, Arch::Ascend950), chip_name);

template <class T>
void expect_atomic_copies(KernelFixture& npu) {
  T* x = npu.input<T>({-3, 5, 2});
  T* sums = npu.input<T>({1, 1, 1});
  T* highs = npu.input<T>({0, 0, 4});
  T* lows = npu.input<T>({0, 0, 4});
  const DataCopyExtParams three{1, 3 * sizeof(T), 0, 0, 0};
  const auto kernel = [&] {
    DataCopyPad(ub<T>(), gm(x), three, {});
    SetAtomicAdd<T>();
    DataCopyPad(gm(sums), ub<T>(), three);
    SetAtomicMax<T>();
    DataCopyPad(gm(highs), ub<T>(), three);
    SetAtomicMin<T>();
    DataCopyPad(gm(lows), ub<T>(), three);
    SetAtomicNone();
  };
  npu.run(kernel, 4);
  EXPECT_THAT(std::vector<float>(sums, sums + 3), ElementsAre(-11, 21, 9));
  EXPECT_THAT(std::vector<float>(highs, highs + 3), ElementsAre(0, 5, 4));
  EXPECT_THAT(std::vector<float>(lows, lows + 3), ElementsAre(-3, 0, 2));
  EXPECT_THAT(npu.fault_lines(), IsEmpty());
}

TEST_P(AtomicCopies, CombineEveryBlockInEveryType) {
  expect_atomic_copies<int8_t>(npu);
  expect_atomic_copies<int16_t>(npu);
  expect_atomic_copies<int32_t>(npu);
  expect_atomic_copies<half>(npu);
  expect_atomic_copies<bfloat16_t>(npu);
  expect_atomic_copies<float>(npu);
}

TEST_P(AtomicCopies, O54OnlyFloatAddsDependOnOrderAndTheModeEnds) {
  struct Writes : Observer {
    void on_work(const WorkStep& step) override {
      if (step.issue.pipe != Pipe::MTE3) return;
      const Access& write = step.accesses.back();
      kinds.emplace_back(write.traits.float_add ? "float add" : write.kind == AccessKind::Atomic ? "atomic" : "plain");
    }
    std::vector<std::string> kinds;
  } writes;
  npu.device().add_observer(writes);
  float* x = npu.input(ramp<float>(8));
  npu.run([&] {
    DataCopy(ub<float>(), gm(x), 8);
    for (const auto set_mode : {SetAtomicAdd<float>, SetAtomicType<int32_t>, DisableDmaAtomic, SetAtomicMax<float>,
                                InitSocState, SetAtomicAdd<int64_t>}) {
      set_mode();
      DataCopy(gm(x), ub<float>(), 8);
    }
  });
  EXPECT_THAT(writes.kinds, ElementsAre("float add", "atomic", "plain", "atomic", "plain", "plain"));
  EXPECT_THAT(npu.fault_lines(), ElementsAre(fault("error bad-argument", "int64_t")));
}

TEST_P(AtomicCopies, O68UndefinedGmStaysUndefined) {
  float* x = npu.input(ramp<float>(8));
  auto* y = npu.output<float>(8);
  npu.run([&] {
    DataCopy(ub<float>(), gm(x), 8);
    SetAtomicAdd<float>();
    DataCopy(gm(y), ub<float>(), 8);
    SetAtomicNone();
  });
  EXPECT_THAT(npu.fault_lines(), ElementsAre(StartsWith("error uninitialised")));
}

TEST(ScalarAtomics, ReturnTheOldValue) {
  KernelFixture npu(Arch::Ascend950);
  uint64_t* word = npu.input<uint64_t>({10});
  float* real = npu.input<float>({1.5F});
  std::vector<uint64_t> old;
  npu.run([&] {
    old = {AtomicAdd<uint64_t>(word, 5),    AtomicMax<uint64_t>(word, 20),   AtomicMin<uint64_t>(word, 7),
           AtomicCas<uint64_t>(word, 8, 1), AtomicCas<uint64_t>(word, 7, 2), AtomicExch<uint64_t>(word, 3)};
    EXPECT_EQ(AtomicAdd(real, 2.0F), 1.5F);
    AtomicExch(real, 0.0F);
  });
  EXPECT_THAT(old, ElementsAre(10, 15, 20, 7, 7, 2));
  EXPECT_EQ(*word, 3);
  EXPECT_EQ(*real, 3.5F);
  EXPECT_THAT(npu.fault_lines(), ElementsAre(fault("error bad-argument", "AtomicExch: it does not take float")));
}

}  // namespace
}  // namespace ascsim::testing
