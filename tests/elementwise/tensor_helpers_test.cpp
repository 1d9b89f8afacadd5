#include "tests/elementwise/vector_fixture.h"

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

}  // namespace
}  // namespace ascsim::testing
