// What a high-level call does besides its result: hidden syncs, scratch, masks and complaints.
#include "tests/sim/high_level/reference.h"

namespace ascsim::testing {
namespace {

struct Operands {
  explicit Operands(Bench& bench, size_t work_bytes = 1024)
      : x(bench.tensor<float>(filled(64, 0.5F))),
        z(bench.blank<float>(64)),
        work(bench.tensor<uint8_t>(filled<uint8_t>(work_bytes, 0))) {}

  LocalTensor<float> x;
  LocalTensor<float> z;
  LocalTensor<uint8_t> work;
};

Lines steps_of(Arch arch, const std::function<void(const Operands&)>& call) {
  return Bench(arch, [&](Bench& bench) { call(Operands(bench)); }).steps();
}

Lines faults_of(Arch arch, size_t work_bytes, const std::function<void(const Operands&)>& call) {
  return Bench(arch, [&](Bench& bench) { call(Operands(bench, work_bytes)); }).faults();
}

TEST(Steps, On910bHaveBarriersBetweenThemAndOn950AreOne) {
  const auto tanh = [](const Operands& t) { Tanh(t.z, t.x, t.work); };
  EXPECT_EQ(steps_of(k910b, tanh),
            (Lines{"V Tanh r UB[0,256)", "barrier V", "V Tanh r UB[0,256) w UB[256,512) w UB[512,768)", "barrier V"}));
  EXPECT_EQ(steps_of(k950, tanh), (Lines{"V Tanh r UB[0,256) w UB[256,512)"}));
}

TEST(Steps, OfSomeCallsOpenWithABarrierOrEndWithNone) {
  EXPECT_EQ(steps_of(k910b, [](const Operands& t) { Acos(t.z, t.x, t.work); }),
            (Lines{"barrier V", "V Acos r UB[0,256) w UB[256,512) w UB[512,1536)"}));
  EXPECT_EQ(steps_of(k910b, [](const Operands& t) { Log(t.z, t.x); }), (Lines{"V Log r UB[0,256) w UB[256,512)"}));
}

TEST(Steps, OfNormalizeOn910bPassThroughTheScalarUnit) {
  const Lines steps = steps_of(k910b, [](const Operands& t) {
    Normalize<float, float, false, NLCFG_NOOPT>(t.z, t.z[32], t.x, t.x, t.x, t.x, t.x, t.work, 0, {1, 8, 8});
  });
  EXPECT_THAT(steps, ::testing::IsSupersetOf({"set V_S", "wait V_S", "set S_V", "wait S_V"}));
}

TEST(Scratch, IsUndefinedAfterwardsWhereTheChipUsesIt) {
  for (const Arch arch : kBothChips) {
    run_on(arch, [&](Bench& bench) {
      const Operands t(bench);
      Sigmoid(t.z, t.x, t.work, 8);
      EXPECT_EQ(bench.definedness(t.work[31], 2), arch == k910b ? "?." : "..");
      Erf(t.z, t.x, t.work, 8);  // cuts the buffer into three
      EXPECT_EQ(bench.definedness(t.work[1023], 1), arch == k910b ? "?" : ".");
    });
  }
}

TEST(Scratch, WithNoBufferIsTheUbBehindTheLastOne) {
  run_on(k910b, [](Bench& bench) {
    TPipe pipe;
    TBuf<> buffer;
    pipe.InitBuffer(buffer, 1024);
    const Operands t(bench);
    Sigmoid(t.z, t.x);
    EXPECT_EQ(bench.definedness(t.work[511], 2), ".?");
  });
}

TEST(Scratch, IncludesTheSourceUnderIsReuseSource) {
  run_on(k910b, [](Bench& bench) {
    const Operands t(bench);
    Sin(t.z, t.x, t.work);
    EXPECT_EQ(bench.definedness(t.x, 1), ".");
    Sin<float, true>(t.z, t.x, t.work);
    EXPECT_EQ(bench.definedness(t.x, 1) + bench.definedness(t.z, 1), "?.");
  });
}

TEST(Scratch, ThatIsTooSmallOrOverlapsIsAnError) {
  const auto erf = [](const Operands& t) { Erf(t.z, t.x, t.work); };
  EXPECT_THAT(faults_of(k910b, 736, erf),
              one_fault("error bad-argument", "Erf: sharedTmpBuffer holds 736 bytes, but the call needs at least 768"));
  EXPECT_EQ(faults_of(k910b, 768, erf), Lines{});
  EXPECT_EQ(faults_of(k950, 32, erf), Lines{});
  EXPECT_THAT(faults_of(k910b, 32, [](const Operands& t) { Tanh(t.z, t.x, t.x.ReinterpretCast<uint8_t>()); }),
              one_fault("error operand-overlap", "sharedTmpBuffer"));
}

TEST(Operands, AreCheckedAgainstTheChip) {
  const auto in_place = [](const Operands& t) { Silu(t.x, t.x, 64); };
  EXPECT_THAT(faults_of(k910b, 32, in_place), one_fault("error operand-overlap", "Silu"));
  EXPECT_EQ(faults_of(k950, 32, in_place), Lines{});
  EXPECT_THAT(faults_of(k950, 32, [](const Operands& t) { Sigmoid(t.z[1], t.x, 8); }),
              one_fault("error misaligned", "dst"));
  EXPECT_THAT(faults_of(k910b, 32, [](const Operands& t) { Hypot(t.z, t.x, t.x); }),
              one_fault("error bad-argument", "does not take float on 910b"));
  EXPECT_THAT(faults_of(k950, 32, [](const Operands& t) { Sigmoid(t.z, t.x, UINT32_MAX); }),
              one_fault("error bad-argument", "exceed"));
}

TEST(Masks, AreResetOn910b) {
  run_on(k910b, [](Bench& bench) {
    const Operands t(bench);
    SetVectorMask<float>(1);
    Sigmoid(t.z, t.x, t.work);
    Adds<float, false>(t.z, t.x, 1, MASK_PLACEHOLDER, 1, {});
    expect_holds(t.z, filled(64, 1.5));
  });
}

}  // namespace
}  // namespace ascsim::testing
