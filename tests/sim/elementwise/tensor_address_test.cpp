#include <gmock/gmock.h>

#include "tests/sim/elementwise/vector_fixture.h"

namespace ascsim::testing {
namespace {

TEST(TensorAddress, WrapsRawUb) {
  expect_clean_on_both_chips([] {
    const auto stored = tensor_at<int32_t>(256, ramp<int32_t>(16));
    AscendC::LocalTensor<int32_t> view;
    view.address_.bufferAddr = 288;
    view.address_.logicPos = static_cast<uint8_t>(AscendC::TPosition::VECIN);
    view.address_.dataLen = 32;
    EXPECT_EQ(view.GetValue(1), 9);
    EXPECT_EQ(view.GetSize(), 8);
    EXPECT_EQ(uint32_t{stored[4].address_.bufferAddr}, 272);
    view.address_.bufferAddr = stored.GetPhyAddr();
    EXPECT_EQ(view.GetValue(1), 1);
    view.InitBuffer(288, 4);
    AscendC::LocalTensor<uint32_t> other;
    other.SetAddr(view.address_);
    EXPECT_EQ(other.GetValue(3), 11);
    EXPECT_EQ(other.GetLength(), 16);
  });
}

TEST(TensorAddress, InTheCubeUnitIsBeyondTheVectorUnit) {
  expect_fault(Arch::A2, "lies in L1, which the vector unit cannot reach",
               [] { AscendC::Duplicate(AscendC::LocalTensor<float>(AscendC::TPosition::A1, 0, 8), 1.0F, 8); });
}

}  // namespace
}  // namespace ascsim::testing
