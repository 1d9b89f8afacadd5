#include "tests/sim/elementwise/vector_fixture.h"

namespace ascsim::testing {
namespace {

using namespace AscendC;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

LocalTensor<float> floats(uint32_t address) { return tensor_at<float>(address); }

std::vector<std::string> steps_of(Arch arch, const std::function<void()>& kernel) {
  KernelFixture fixture(arch);
  fixture.run(kernel);
  return fixture.steps();
}

TEST(Footprints, CoverTheActiveLanesOnly) {
  EXPECT_THAT(steps_of(Arch::A2,
                       [] {
                         Abs(floats(1024), floats(0), 70);
                         Abs(floats(1024), floats(0), 9, 2, {1, 2, 8, 4});
                         Abs(floats(1024), floats(0), 0);
                       }),
              ElementsAre("V Abs r UB[0,280) w UB[1024,1304)",
                          AllOf(HasSubstr("[0,32)"), HasSubstr("[64,68)"), HasSubstr("[128,160)"),
                                HasSubstr("[192,196)"), HasSubstr("[1024,1060)"), HasSubstr("[1280,1316)"))));
}

TEST(Footprints, ACountResetsTheMaskOnlyOn910b) {
  const auto kernel = [] {
    SetVectorMask<float>(3);
    Duplicate(floats(0), 0.0F, 1);
    Duplicate<float, false>(floats(0), 0.0F, MASK_PLACEHOLDER, 1, 1, 8);
  };
  EXPECT_EQ(steps_of(Arch::A2, kernel).back(), "V Duplicate w UB[0,256)");
  EXPECT_EQ(steps_of(Arch::Ascend950, kernel).back(), "V Duplicate w UB[0,12)");
}

TEST(Overlap, IsAnErrorUnlessLanesCoincide) {
  const auto x = [](uint32_t offset = 0) { return floats(0)[offset]; };
  expect_clean_on_both_chips([&] {
    Add(x(), x(), x(), 256);
    Add(x(), x(), x(64), 256);
    Abs(x(), x(8), 8, 4, {1, 1, 2, 2});
  });
  expect_fault(Arch::A2, "error operand-overlap: Add: dst and src1 overlap at UB 0x20",
               [&] { Add(x(), x(), x(8), 64); });
  expect_fault(Arch::A2, "repeat 1 reads src at UB 0x100", [&] { Abs(x(64), x(), 128); });
  expect_fault(Arch::A2, "repeat 1 reads src0", [&] { Add(x(), x(), x(512), 64, 2, {1, 1, 1, 0, 0, 8}); });
  expect_fault(Arch::A2, "operand-overlap: Cast", [&] { Cast(x(), tensor_at<half>(0), RoundMode::CAST_NONE, 128); });
}

TEST(Arguments, AreCheckedAgainstTheChip) {
  expect_fault(Arch::A2, "910b does not take bfloat16_t",
               [] { Adds(tensor_at<bfloat16_t>(0), tensor_at<bfloat16_t>(0), 1, 8); });
  expect_fault(Arch::A2, "Neg: 910b lacks this call", [] { Neg(floats(0), floats(0), 8); });
  expect_fault(Arch::A2, "the count is -1", [] { Abs(floats(0), floats(0), -1); });
  expect_fault(Arch::A2, "misaligned", [] { Abs(floats(4), floats(256), 1); });
  expect_fault(Arch::A2, "not CAST_NONE", [] { Cast(tensor_at<bfloat16_t>(0), floats(0), RoundMode::CAST_NONE, 8); });
  expect_fault(Arch::A2, "4-bit", [] { Cast(tensor_at<int4b_t>(0), tensor_at<half>(32), RoundMode::CAST_RINT, 3); });
  expect_fault(Arch::A2, "no field of the control register", [] { SetCtrlSpr<60, 60>(0); });
  expect_fault(Arch::Ascend950, "warning bad-argument", [] { Abs(floats(0), floats(0), 0); });
  expect_fault(Arch::Ascend950, "only the form with a count",
               [] { Abs(tensor_at<int64_t>(0), tensor_at<int64_t>(0), 8, 1, {}); });
}

// Lane 0 of the source is defined and lane 1 is not; the scalar unit then reads one element of the result.
template <class T, class Result = T>
bool reads_undefined(uint32_t index, const std::function<void(LocalTensor<T>, LocalTensor<T>)>& compute) {
  const std::vector<std::string> faults = faults_of(Arch::Ascend950, [&] {
    compute(tensor_at<T>(64), tensor_at<T>(0, {1}));
    tensor_at<Result>(64).GetValue(index);
  });
  EXPECT_THAT(faults, ::testing::Each(HasSubstr("uninitialised")));
  return !faults.empty();
}

TEST(Dataflow, FollowsLanes) {
  const auto times_zero = [](auto z, auto x) { Muls(z, x, 0, 2); };
  EXPECT_FALSE(reads_undefined<float>(0, times_zero));
  EXPECT_TRUE(reads_undefined<float>(1, times_zero));
  const auto narrow = [](auto /*z*/, auto x) { Cast(tensor_at<half>(64), x, RoundMode::CAST_NONE, 2); };
  EXPECT_FALSE((reads_undefined<float, half>(0, narrow)));
  EXPECT_TRUE((reads_undefined<float, half>(1, narrow)));
}

TEST(Dataflow, FollowsBits) {
  EXPECT_FALSE(reads_undefined<uint16_t>(1, [](auto z, auto x) { Ands(z, x, 0, 2); }));
  EXPECT_FALSE(reads_undefined<uint16_t>(1, [](auto z, auto x) { Ors(z, x, 0xFFFF, 2); }));
  EXPECT_TRUE(reads_undefined<uint16_t>(1, [](auto z, auto x) { Ands(z, x, 1, 2); }));
  const auto shift = [](auto z, auto x) { ShiftLeft(z, x, 8, 2); };
  EXPECT_FALSE((reads_undefined<uint16_t, uint8_t>(2, shift)));
  EXPECT_TRUE((reads_undefined<uint16_t, uint8_t>(3, shift)));
}

}  // namespace
}  // namespace ascsim::testing
