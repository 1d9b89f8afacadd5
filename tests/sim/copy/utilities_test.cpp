#include <bit>
#include <limits>
#include <random>

#include "tests/sim/copy/copy_fixture.h"

namespace ascsim::testing {
namespace {

TEST(ScalarMath, RoundsQuotientsUp) {
  EXPECT_THAT((std::array{DivCeil(0, 8), Ceil(64, 8), ConstCeil(65, 8), AlignUp(33, 32)}), ElementsAre(0, 8, 9, 64));
  EXPECT_THAT((std::array{CeilDivision(7, 2), CeilDivision(7, 0)}), ElementsAre(4, 0));
  EXPECT_EQ(Std::sqrt(int64_t{81}), 9);
  EXPECT_EQ(Std::abs(half(-1.5F)), 1.5F);
}

TEST(ScalarMath, CountsBitsAsTheVendorsExamplesDo) {
  EXPECT_THAT((std::array{GetBitCount<1>(0xFFFF), ScalarGetCountOfValue<0>(0xFFFF)}), ElementsAre(16, 48));
  EXPECT_THAT((std::array{CountLeadingZero(0xFFFF), ScalarCountLeadingZero(0), CountLeadingZero(UINT64_MAX)}),
              ElementsAre(48, 64, 0));
  EXPECT_THAT((std::array{GetSFFValue<0>(UINT64_MAX), GetSFFValue<1>(0), GetSFFValue<1>(0xFF00), GetSFFValue<0>(0xFF)}),
              ElementsAre(-1, -1, 8, 8));
  EXPECT_THAT(
      (std::array{CountBitsCntSameAsSignBit(0), CountBitsCntSameAsSignBit(-1), CountBitsCntSameAsSignBit(INT64_MIN),
                  CountBitsCntSameAsSignBit(1), CountBitsCntSameAsSignBit(0x00F0000000000000)}),
      ElementsAre(-1, -1, 0, 62, 7));
}

template <class T>
void expect_magic_divides() {
  __extension__ using Wide = unsigned __int128;
  constexpr int kBits = 8 * sizeof(T);
  std::mt19937_64 random(3);
  for (int round = 0; round < 10000; ++round) {
    const T divisor = std::max<T>(1, static_cast<T>(random()) >> (1 + random() % (kBits - 1)));
    const T value = static_cast<T>(random()) >> 1;
    T magic = 0, shift = 0;
    GetUintDivMagicAndShift(magic, shift, divisor);
    ASSERT_EQ((static_cast<T>(Wide{value} * magic >> kBits) + value) >> shift, value / divisor) << divisor;
  }
}

TEST(ScalarMath, MagicConstantsDivide) {
  expect_magic_divides<uint32_t>();
  expect_magic_divides<uint64_t>();
}

TEST(ScalarCasts, RoundAsTheVendorsExamplesDo) {
  const auto rounded = [](float value) {
    return std::array{
        Cast<float, int32_t, RoundMode::CAST_ROUND>(value), Cast<float, int32_t, RoundMode::CAST_CEIL>(value),
        Cast<float, int32_t, RoundMode::CAST_FLOOR>(value), ScalarCast<float, int32_t, RoundMode::CAST_RINT>(value)};
  };
  EXPECT_THAT(rounded(1.5F), ElementsAre(2, 2, 1, 2));
  EXPECT_THAT(rounded(2.5F), ElementsAre(3, 3, 2, 2));
  EXPECT_THAT(rounded(-2.5F), ElementsAre(-3, -2, -3, -2));
  EXPECT_THAT(rounded(1e20F), Each(INT32_MAX));
  EXPECT_THAT(rounded(-1e20F), Each(INT32_MIN));
  EXPECT_NEAR((Cast<float, half, RoundMode::CAST_ODD>(3.14159F)), 3.142578, 1e-6);
  EXPECT_EQ(ToFloat(ToBfloat16(3.14159F)), 3.140625F);
  EXPECT_EQ(Cast(Cast(3.14159F)), 3.140625F);
}

TEST(ScalarCasts, WidenSmallFloats) {
  EXPECT_EQ(ToFloat(fp8_e4m3fn_t{0x7E}), 448);
  EXPECT_EQ(ToFloat(fp8_e5m2_t{0xFB}), -57344);
  EXPECT_EQ(ToFloat(fp4x2_e2m1_t{0x17}), 6);
}

TEST(ScalarCasts, AModeThatTheScalarUnitLacksIsAnError) {
  KernelFixture npu(Arch::A2);
  npu.run([] { Cast<float, half, RoundMode::CAST_FLOOR>(1); });
  EXPECT_THAT(npu.fault_lines(), ElementsAre(fault("error bad-argument", "CAST_ODD")));
}

TEST(NumericLimits, MatchTheFormats) {
  using Ours = NumericLimits<float>;
  using Host = std::numeric_limits<float>;
  EXPECT_THAT(
      (std::array{Ours::Max(), Ours::Lowest(), Ours::Min(), Ours::DeNormMin(), Ours::Infinity(),
                  Ours::NegativeInfinity()}),
      ElementsAre(Host::max(), Host::lowest(), Host::min(), Host::denorm_min(), Host::infinity(), -Host::infinity()));
  EXPECT_EQ(NumericLimits<half>::Max(), 65504);
  EXPECT_EQ(NumericLimits<half>::QuietNaN().bits(), 0x7E00);
  EXPECT_EQ(NumericLimits<bfloat16_t>::SignalingNaN().bits(), 0x7FA0);
  EXPECT_EQ(NumericLimits<int8_t>::Lowest(), INT8_MIN);
  EXPECT_EQ(NumericLimits<uint32_t>::Max(), UINT32_MAX);
  EXPECT_EQ(NumericLimits<uint16_t>::Min(), 0);
}

TEST(Std, TuplesHoldValuesAndReferences) {
  auto values = Std::make_tuple(1, 2.5F, Std::make_tuple('a', 1));
  Std::get<0>(values) += 4;
  EXPECT_EQ(Std::get<0>(values), 5);
  EXPECT_EQ(Std::get<0>(Std::get<2>(values)), 'a');
  int target = 0;
  const Std::tuple<int&> reference(target);
  Std::get<0>(reference) = 7;
  EXPECT_EQ(target, 7);
  static_assert(Std::tuple_size<decltype(values)>::value == 3);
  static_assert(IsSameType<Std::tuple_element<1, decltype(values)>::type, float>::value);
  static_assert(SupportType<half, float, half>() && !SupportType<int, float>() && Std::is_floating_point_v<half>);
}

TEST(TensorLists, GiveEachTensorsPointerAndShape) {
  KernelFixture npu(Arch::A2);
  float* first = npu.input(ramp<float>(6));
  float* second = npu.input(ramp<float>(20));
  uint64_t* list = npu.input<uint64_t>(
      {56, 2, 2, 3, uint64_t{1} << 32 | 2, 4, 5, std::bit_cast<uint64_t>(first), std::bit_cast<uint64_t>(second)});
  std::array<uint64_t, 2> shape{};
  npu.run([&] {
    const ListTensorDesc tensors(list);
    EXPECT_EQ(tensors.GetSize(), 2);
    EXPECT_EQ(tensors.GetDataPtr<float>(0), first);
    TensorDesc<float> desc;
    desc.SetShapeAddr(shape.data());
    tensors.GetDesc(desc, 1);
    EXPECT_EQ(desc.GetDataObj().GetPhyAddr(), second);
    tensors.GetDataPtr<float>(2);
  });
  EXPECT_THAT(shape, ElementsAre(4, 5));
  EXPECT_THAT(npu.fault_lines(), ElementsAre(fault("error assertion", "index < GetSize()")));
}

std::string output_of(KernelFixture& npu, const std::function<void()>& kernel) {
  ::testing::internal::CaptureStdout();
  npu.run(kernel);
  return ::testing::internal::GetCapturedStdout();
}

TEST(Printing, ConversionsFollowTheArgumentsType) {
  KernelFixture npu(Arch::A2);
  const auto kernel = [] {
    AscendC::printf("%d %d %lu %x %5.2f %f %s 100%%\n", 0x123, -5000000000, 7U, -1, 3.14F, half(0.5F), "ok");
  };
  EXPECT_EQ(output_of(npu, kernel), "291 -5000000000 7 ffffffff  3.14 0.500000 ok 100%\n");
  EXPECT_THAT(npu.fault_lines(), IsEmpty());
  EXPECT_EQ(output_of(npu, [] { PRINTF("%s %d %", 1); }), "%s %d %");
  EXPECT_THAT(npu.fault_lines(), ElementsAre(fault("warning bad-argument", "`%s` does not suit")));
}

TEST(Printing, WorksInHostCode) {
  ::testing::internal::CaptureStdout();
  AscendC::printf("%d\n", 4);
  EXPECT_EQ(::testing::internal::GetCapturedStdout(), "4\n");
}

TEST(Printing, DumpsAreNoStepsAndRaiseNothing) {
  KernelFixture npu(Arch::A2);
  half* x = npu.input<half>({1, 2.5F, -3});
  const uint32_t sizes[] = {2, 2};
  const auto kernel = [&] {
    DumpAccChkPoint(gm(x), 5, 1, 2);
    DumpTensor(gm(x), 6, 3, ShapeInfo(2, sizes));
    DumpTensor(ub<int8_t>(64), 7, 2);
    DumpTensor(gm(x), 8, 4);
  };
  EXPECT_EQ(output_of(npu, kernel),
            "DumpTensor: desc=5, addr=0x2, data_type=float16, position=GM, dump_size=2\n[2.500000, -3.000000]\n"
            "DumpTensor: desc=6, addr=0x0, data_type=float16, position=GM, dump_size=3\n"
            "shape is [2, 2], dumpSize is 3, data is not enough.\n[[1.000000,2.500000],\n[-3.000000,-]]\n"
            "DumpTensor: desc=7, addr=0x40, data_type=int8, position=UB, dump_size=2\n[-1, -1]\n"
            "DumpTensor: desc=8: not printed, 4 elements reach outside the memory\n");
  EXPECT_THAT(npu.steps(), IsEmpty());
  EXPECT_THAT(npu.fault_lines(), IsEmpty());
}

}  // namespace
}  // namespace ascsim::testing
