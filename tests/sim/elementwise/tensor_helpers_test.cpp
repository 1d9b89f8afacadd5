#include "tests/sim/elementwise/vector_fixture.h"

namespace ascsim::testing {
namespace {

using namespace AscendC;
using ::testing::ElementsAre;

TEST(Truncate, RoundsWithinTheTypeOn950Alone) {
  const auto kernel = [] {
    const auto dst = tensor_at<half>(256);
    Truncate<half, RoundMode::CAST_FLOOR>(dst, tensor_at<half>(0, {1.5, -0.25, 7}), 3);
    return peek(dst, 3);
  };
  expect_clean(Arch::Ascend950, [&] { EXPECT_THAT(kernel(), ElementsAre(1.0F, -1.0F, 7.0F)); });
  expect_fault(Arch::A2, "does not have it", kernel);
}

TEST(Elementwise, HasAnAddressForEachOfTheVendorsSignatures) {
  using Floats = const LocalTensor<float>&;
  void (*const counted)(Floats, Floats, Floats, const int32_t&) = Sub;
  void (*const masked)(Floats, Floats, Floats, uint64_t, uint8_t, const BinaryRepeatParams&) = Mul;
  void (*const with_scalar)(Floats, Floats, const float&, const int32_t&) = Adds<float>;
  void (*const unary)(Floats, Floats, const int32_t&) = Sqrt;
  expect_clean(Arch::A2, [&] {
    const auto x = tensor_at<float>(0, {7, 1});
    const auto y = tensor_at<float>(256, {3, 1});
    counted(x, x, y, 2);
    masked(x, x, y, 2, 1, {});
    with_scalar(x, x, 4, 2);
    unary(x, x, 2);
    EXPECT_THAT(peek(x, 2), ElementsAre(4, 2));
  });
}

TEST(ShapeInfo, BelongsToOneTensorAndItsViews) {
  expect_clean(Arch::A2, [] {
    const uint32_t sizes[] = {3, 5};
    auto first = tensor_at<float>(0);
    auto second = first;
    EXPECT_EQ(first.GetShapeInfo().shapeDim, 0);
    first.SetShapeInfo({2, sizes, DataFormat::NZ});
    second.SetShapeInfo({1, sizes});
    EXPECT_EQ(GetShapeSize(first[8].GetShapeInfo()), 15);
    EXPECT_EQ(first.GetShapeInfo().dataFormat, DataFormat::NZ);
    EXPECT_EQ(GetShapeSize(second.GetShapeInfo()), 3);
  });
}

TEST(PopStackBuffer, GivesWhatInitBufferLeft) {
  for (const auto& [arch, end] : {std::pair{Arch::A2, (192U << 10) - 64}, {Arch::Ascend950, 248U << 10}}) {
    expect_clean(arch, [end = end] {
      TPipe pipe;
      TBuf<> buffer;
      pipe.InitBuffer(buffer, 1000);
      LocalTensor<float> rest;
      EXPECT_TRUE((PopStackBuffer<float, TPosition::LCM>(rest)));
      EXPECT_EQ(rest.GetPhyAddr() - buffer.Get<float>().GetPhyAddr(), 1024);
      EXPECT_EQ(rest.GetLength(), end - 1024);
      Duplicate(rest, 1.0F, 64);
    });
  }
}

TEST(Layout, MapsCoordinatesThroughNestedAxes) {
  const auto layout = MakeLayout(MakeShape(MakeShape(2, 3), 4), MakeStride(MakeStride(1, 100), 10));
  EXPECT_EQ(layout.GetSize(), 24);
  EXPECT_EQ(layout(MakeCoord(MakeCoord(1, 2), 3)), 231);
  EXPECT_EQ(layout(MakeCoord(5, 3)), 231);
}

TEST(TensorTrait, ATensorOfOneActsAsOneOfItsElements) {
  expect_clean_on_both_chips([] {
    const auto layout = MakeLayout(MakeShape(2, 8), MakeStride(8, 1));
    using Trait = decltype(MakeTensorTrait<half, TPosition::VECIN>(layout));
    LocalMemAllocator<> allocator;
    const LocalTensor<Trait> x = allocator.Alloc<Trait>(layout);
    const LocalTensor<Trait> y = allocator.Alloc<Trait>(layout);
    EXPECT_EQ(y.GetPhyAddr() - x.GetPhyAddr(), 32);
    Duplicate(x, half(2), 16);
    x.SetValue(Crd2Idx(MakeCoord(1, 3), x.GetLayout()), 5);
    Adds(x, x, 1, 16);
    DataCopy(y, x, 16);
    EXPECT_THAT(peek(y[10].ReinterpretCast<half>(), 3), ElementsAre(3, 6, 3));
  });
}

TEST(TensorOperators, ComputeOverWholeTensors) {
  expect_clean_on_both_chips([] {
    const auto a = tensor_at(0, ramp<float>(64));
    const auto b = tensor_at(256, std::vector<float>(64, 2));
    auto result = tensor_at(512, std::vector<float>(64));
    result = a / b;
    EXPECT_THAT(peek(result[62], 2), ElementsAre(31, 31.5));
    auto bits = tensor_at<uint8_t>(768);
    bits = a <= b;
    EXPECT_THAT(peek(bits, 2), ElementsAre(0b111, 0));
    auto words = tensor_at<int32_t>(1024, {0x10001, 0x30003});
    words = words & tensor_at<int32_t>(1280, {0x30000, 0x10002});
    EXPECT_THAT(peek(words, 2), ElementsAre(0x10000, 0x10002));
  });
}

TEST(Complex, CanBeCopiedAndStopsTheCallsThatLackIt) {
  expect_clean(Arch::Ascend950, [] {
    const auto copy = tensor_at<complex64>(256);
    DataCopy(copy, tensor_at<complex64>(0, {{1, 2}, {3, 4}, 5, 6}), 4);
    EXPECT_THAT(peek(copy.ReinterpretCast<float>()[2], 4), ElementsAre(3, 4, 5, 0));
  });
  const auto stops = [](const std::function<void()>& kernel) {
    return KernelFixture(Arch::Ascend950).run(kernel).stop.has_value();
  };
  EXPECT_TRUE(stops([] { Max(tensor_at<complex64>(0), tensor_at<complex64>(0), tensor_at<complex64>(0), 4); }));
}

TEST(UserTag, FollowsItsBufferThroughAQueue) {
  expect_clean(Arch::A2, [] {
    TPipe pipe;
    TQue<TPosition::VECIN, 2> queue;
    pipe.InitBuffer(queue, 2, 32);
    for (const int tag : {4, 9}) {
      const auto tensor = queue.AllocTensor<float>();
      tensor.SetUserTag(tag);
      queue.EnQue(tensor);
    }
    for (const int tag : {4, 9}) {
      const auto tensor = queue.DeQue<float>();
      EXPECT_EQ(tensor.GetUserTag(), tag);
      queue.FreeTensor(tensor);
    }
  });
}

TEST(InternalHelpers, SetOverflowChoosesBetweenInfinityAndTheLargestHalf) {
  expect_clean_on_both_chips([] {
    const auto x = tensor_at<half>(0, {60000});
    const auto sums = tensor_at<half>(32);
    AscendCUtils::SetOverflow(0);
    Add(sums, x, x, 1);
    AscendCUtils::SetOverflow(1);
    Add(sums[16], x, x, 1);
    EXPECT_EQ(peek(sums, 1)[0], 65504);
    EXPECT_EQ(peek(sums[16], 1)[0], INFINITY);
  });
}

TEST(InternalHelpers, CopyAndTransposeThroughBarePointers) {
  KernelFixture fixture(Arch::A2);
  int16_t* const source = fixture.input(ramp<int16_t>(256));
  fixture.run([&] {
    auto* const rows = reinterpret_cast<int16_t*>(tensor_at<int16_t>(0).GetPhyAddr());
    DataCopyPadGm2UBImpl(rows, source, DataCopyExtParams{16, 30, 2, 0, 0},
                         DataCopyPadExtParams<int16_t>{true, 0, 1, -1});
    int16_t* from[16];
    int16_t* to[16];
    for (ptrdiff_t row = 0; row < 16; ++row) {
      from[row] = rows + 16 * row;
      to[row] = rows + 256 + 16 * row;
    }
    TransDataTo5HDImpl(to, from, {false, false, 1, 0, 0});
    EXPECT_THAT(std::vector(to[2], to[2] + 3), ElementsAre(2, 18, 34));
    EXPECT_THAT(std::vector(to[15], to[15] + 2), ElementsAre(-1, -1));
  });
  EXPECT_THAT(fixture.fault_lines(), ::testing::IsEmpty());
}

}  // namespace
}  // namespace ascsim::testing
