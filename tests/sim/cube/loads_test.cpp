// No kernel can read L0A or L0B, so these tests look at them through a product.
#include <array>

#include "tests/sim/cube/cube_fixture.h"

namespace ascsim::testing {
namespace {

using Loads = CubeOnBothChips;
INSTANTIATE_TEST_SUITE_P(Chips, Loads, ::testing::Values(Arch::A2, Arch::Ascend950), chip_name);

constexpr uint16_t kM = 30;
constexpr uint16_t kN = 50;
constexpr uint16_t kK = 70;

// `load` gets B in GM, as it is, and puts it in L0B.
template <class Sum, class T>
void expect_right_matrix(Cube& cube, const std::function<void(T*)>& load) {
  const std::vector<T> a = small_numbers<T>(size_t{kM} * kK, 1);
  const std::vector<T> b = small_numbers<T>(size_t{kK} * kN, 2);
  T* left = cube.npu.input(a);
  T* right = cube.npu.input(b);
  Sum* c = cube.npu.output<Sum>(size_t{kM} * kN);
  cube.run([&] {
    load(right);
    cube.multiply_into(c, cube.to_l0(TPosition::A2, left, kM, kK), at<T>(TPosition::B2), sizes(kM, kN, kK));
  });
  EXPECT_EQ(peek(c, size_t{kM} * kN), product_of<Sum>(a, b, kM, kN, kK));
  EXPECT_THAT(cube.npu.fault_lines(), IsEmpty());
}

template <class T>
LoadData3DParamsV2<T> plain_image(uint16_t rows, uint16_t columns) {
  LoadData3DParamsV2<T> params;
  params.l1H = 1;
  params.l1W = params.mExtension = rows;
  params.channelSize = params.kExtension = columns;
  params.enTranspose = true;
  return params;
}

TEST_P(Loads, ARunTransposesEachFractalOfHalves) {
  expect_right_matrix<float, half>(*this, [&](half* b) {
    const LocalTensor<half> nz = to_l1(b, kK, kN);
    for (uint32_t i = 0; i < 5; ++i)
      LoadData(at<half>(TPosition::B2, i * 2048), nz[i * 256], LoadData2DParams(0, 4, 5, 0, 0, true, 0));
  });
}

TEST_P(Loads, SquaresOfBytesJoinTwoFractals) {
  expect_right_matrix<int32_t, int8_t>(*this, [&](int8_t* b) {
    const LocalTensor<int8_t> nz = to_l1(b, kK, kN, 0, 96);
    for (uint16_t i = 0; i < 3; ++i)
      LoadDataWithTranspose(at<int8_t>(TPosition::B2, i * 2048), nz, LoadData2dTransposeParams(i, 2, 3, 1, 0));
  });
}

TEST_P(Loads, SquaresOfFloatsJoinFractalsSideBySide) {
  expect_right_matrix<float, float>(*this, [&](float* b) {
    for (uint32_t i = 0; i < 5; ++i) {
      const LocalTensor<float> rows =
          to_l1(b + size_t{i} * 16 * kN, std::min<uint16_t>(16, kK - 16 * i), kN, i * 8192, 16);
      LoadDataWithTranspose(at<float>(TPosition::B2, i * 4096), rows, LoadData2dTransposeParams(0, 4, 1, 0, 3));
    }
  });
}

TEST_P(Loads, AnImageGoesToL0bTransposed) {
  expect_right_matrix<float, half>(
      *this, [&](half* b) { LoadData(at<half>(TPosition::B2), to_l1(b, kK, kN), plain_image<half>(80, 64)); });
  expect_right_matrix<float, float>(
      *this, [&](float* b) { LoadData(at<float>(TPosition::B2), to_l1(b, kK, kN), plain_image<float>(80, 56)); });
}

TEST_F(CubeOn950, AWindowTransposesEveryWidth) {
  expect_right_matrix<float, half>(*this, [&](half* b) {
    LoadData(at<half>(TPosition::B2), to_l1(b, kK, kN), LoadData2DParamsV2(0, 0, 5, 4, 5, 4, true, 0));
  });
  expect_right_matrix<float, float>(*this, [&](float* b) {
    LoadData(at<float>(TPosition::B2), to_l1(b, kK, kN), LoadData2DParamsV2(0, 0, 5, 8, 5, 4, true, 0));
  });
  expect_right_matrix<int32_t, int8_t>(*this, [&](int8_t* b) {
    const LocalTensor<int8_t> nz = to_l1(b, kK, kN, 0, 96);
    for (uint32_t i = 0; i < 2; ++i) {
      LoadData<TPosition::B2, TPosition::A1>(at<int8_t>(TPosition::B2, i * 1024), nz,
                                             Load2DBitModeParam(LoadData2DParamsV2(0, i, 6, 1, 6, 4, true, 0)));
    }
  });
}

TEST_F(CubeOn950, DnToNzTakesColumns) {
  expect_right_matrix<float, half>(*this, [&](half* b) {
    DataCopy(at<half>(TPosition::B1), gm(b), Dn2NzParams(1, kN, kK, 0, kN, 64, 1, 0));
    LoadData(at<half>(TPosition::B2), at<half>(TPosition::B1), LoadData2DParamsV2(0, 0, 4, 5, 4, 4, false, 0));
  });
}

// A 3 x 2 filter on a 7 x 9 image, padded with ones, with strides and a dilation. Its places make 7 rows of 5.
void expect_convolution(Cube& cube, uint16_t channels) {
  const uint16_t k = 6 * channels;
  const uint32_t c0 = std::min<uint32_t>(channels, 16);
  const std::vector<half> image = small_numbers<half>(whole(63 * channels, 16), 3);
  const std::vector<half> filters = small_numbers<half>(size_t{k} * 16, 4);
  std::vector<half> windows;
  for (int place = 2; place < 35; ++place) {
    for (uint32_t i = 0; i < k; ++i) {
      const int pixel = static_cast<int>(i / c0 % 6);
      const int y = place / 5 + pixel / 2 - 2;
      const int x = place % 5 * 2 + pixel % 2 * 2 - 1;
      windows.push_back(y < 0 || x < 0 || x >= 9 ? half(1) : image[(i / c0 / 6 * 63 + y * 9 + x) * c0 + i % c0]);
    }
  }
  half* in_gm = cube.npu.input(image);
  half* columns = cube.npu.input(transposed(filters, k, 16));
  float* c = cube.npu.output<float>(size_t{33} * 16);
  cube.run([&] {
    constexpr std::array<uint8_t, 4> kPadding{1, 1, 2, 0};
    DataCopy(at<half>(TPosition::A1, 16384), gm(in_gm), image.size());
    LoadData(at<half>(TPosition::A2), at<half>(TPosition::A1, 16384),
             LoadData3DParamsV2<half>(kPadding.data(), 7, 9, channels, k, 33, 0, 2, 2, 1, 2, 3, 2, 1, false, false, 1));
    cube.multiply_into(c, at<half>(TPosition::A2), cube.to_l0(TPosition::B2, columns, 16, k), sizes(33, 16, k));
  });
  EXPECT_EQ(peek(c, size_t{33} * 16), product_of<float>(windows, filters, 33, 16, k));
  EXPECT_THAT(cube.npu.fault_lines(), IsEmpty());
}

TEST_P(Loads, ImageToColumnMakesAConvolution) {
  expect_convolution(*this, 32);
  expect_convolution(*this, 4);
}

TEST_P(Loads, RepeatsOfAnImageMakeOneMatrix) {
  run([&] {
    LoadData3DParamsV2<half> params = plain_image<half>(64, 16);
    params.mExtension = 16;
    params.enTranspose = false;
    SetLoadDataRepeat({2, 2, 0, 2});
    LoadData(at<half>(TPosition::A2), at<half>(TPosition::A1), params);
  });
  EXPECT_THAT(npu.steps(), ElementsAre("MTE1 LoadData r L1[0,512) r L1[1024,1536) w L0A[0,1024)"));
}

TEST_P(Loads, AnImageNeedsItsRegisters) {
  run([&] {
    LoadData(at<half>(TPosition::A2), at<half>(TPosition::A1),
             LoadData3DParamsV2Pro(16, false, false, false, false, false, 0x100010, 0x010101010101));
  });
  EXPECT_THAT(npu.fault_lines(),
              ElementsAre(fault("error bad-argument", is_950 ? "SetLoadDataRepeatWithStride" : "SetFmatrix")));
}

TEST_F(CubeOn910b, NdToNzPadsRowsAndLeavesMissingOnes) {
  int16_t* matrix = npu.input(ramp<int16_t>(size_t{2} * 20));
  int16_t* out = npu.output<int16_t>(size_t{6} * 16);
  run([&] {
    Fill(at<int16_t>(TPosition::A1), InitConstValueParams<int16_t>(1, 6, 0, 77));
    DataCopy(gm(out), to_l1(matrix, 2, 18, 0, 3), 96);
  });
  std::vector<int16_t> nz(96, 77);
  for (size_t i = 0; i < 64; ++i)
    nz[i % 32 / 16 * 48 + i / 32 * 16 + i % 16] = static_cast<int16_t>(i % 32 < 18 ? 1 + i / 32 * 18 + i % 32 : 0);
  EXPECT_EQ(peek(out, 96), nz);
  EXPECT_EQ(npu.steps().at(1), "MTE2 DataCopy r GM[0,72) w L1[0,64) w L1[96,160)");
}

TEST_P(Loads, RowsThatOverlapInNzAreAFault) {
  half* matrix = npu.input(small_numbers<half>(size_t{32} * 32, 5));
  run([&] { to_l1(matrix, 32, 32, 0, 16); });
  EXPECT_THAT(npu.fault_lines(), ElementsAre(fault("error operand-overlap", "parts of dst overlap")));
}

TEST_P(Loads, EachChipLacksTheOthersPaths) {
  half* matrix = npu.input(small_numbers<half>(256, 6));
  run([&] {
    LoadData(at<half>(TPosition::A2), gm(matrix), LoadData2DParams(0, 1, 1, 0, 0, false, 0));
    Fill(at<half>(TPosition::B2), InitConstValueParams<half>(1, 1, 0, 0));
    LoadData(at<half>(TPosition::A2), at<half>(TPosition::A1), LoadData2DParamsV2(0, 0, 1, 1, 1, 1, false, 0));
    DataCopyPad(at<half>(TPosition::A1), gm(matrix), DataCopyExtParams(1, 10, 0, 0, 0), DataCopyPadExtParams<half>());
  });
  if (is_950) {
    EXPECT_THAT(npu.fault_lines(), ElementsAre(fault("error bad-argument", "no path from GM to L0A"),
                                               fault("error bad-argument", "no fill of L0A")));
  } else {
    EXPECT_THAT(npu.fault_lines(), ElementsAre(fault("error bad-argument", "no LoadData2DParamsV2"),
                                               fault("error bad-argument", "no path from GM to L1")));
  }
}

TEST_P(Loads, DoNothingOnAVectorCore) {
  half* matrix = npu.input(small_numbers<half>(256, 7));
  float* c = npu.output<float>(256);
  npu.run([&] { multiply_into(c, to_l0(TPosition::A2, matrix, 16, 16), at<half>(TPosition::B2), sizes(16, 16, 16)); });
  EXPECT_THAT(npu.steps(), IsEmpty());
  EXPECT_THAT(npu.fault_lines(), IsEmpty());
}

TEST_P(Loads, AVectorCoreGoesToNzAndBack) {
  const std::vector<int16_t> values = ramp<int16_t>(size_t{3} * 32);
  int16_t* matrix = npu.input(values);
  int16_t* out = npu.output<int16_t>(values.size());
  npu.run([&] {
    DataCopy(ub<int16_t>(), gm(matrix), Nd2NzParams(1, 3, 32, 0, 32, 4, 1, 0));
    EXPECT_THAT(peek(ub<int16_t>(4 * 32 + 32), 2), ElementsAre(49, 50));
    DataCopy(gm(out), ub<int16_t>(), Nz2NdParamsFull(1, 3, 32, 1, 4, 32, 1));
  });
  EXPECT_EQ(peek(out, values.size()), values);
  EXPECT_THAT(npu.fault_lines(), IsEmpty());
}

TEST_F(CubeOn950, L1TakesPaddedCopiesAndExchangesWithUb) {
  int32_t* values = npu.input(ramp<int32_t>(8));
  int32_t* out = npu.output<int32_t>(16);
  const auto kernel = [&] {
    if (abi::running_core.is_cube) {
      DataCopyPad(at<int32_t>(TPosition::A1), gm(values), DataCopyExtParams(1, 20, 0, 0, 0),
                  DataCopyPadExtParams<int32_t>(true, 1, 2, 9));
      CrossCoreWaitFlag<2, PIPE_MTE1>(0);
      DataCopyL1ToUB<int32_t, 1>(ub<int32_t>(256), at<int32_t>(TPosition::A1), 16);
      return CrossCoreSetFlag<2, PIPE_MTE1>(1);
    }
    DataCopy(ub<int32_t>(), gm(values), 8);
    if (GetSubBlockIdx() == 0) DataCopy(at<int32_t>(TPosition::A1, 32), ub<int32_t>(), 8);
    CrossCoreSetFlag<2, PIPE_MTE3>(0);
    CrossCoreWaitFlag<2, PIPE_MTE3>(1);
    if (GetSubBlockIdx() == 1) DataCopy(gm(out), ub<int32_t>(256), 16);
  };
  npu.run(kernel, 1, kOneToTwo);
  EXPECT_THAT(peek(out, 16), ElementsAre(9, 1, 2, 3, 4, 5, 9, 9, 1, 2, 3, 4, 5, 6, 7, 8));
  EXPECT_THAT(npu.fault_lines(), IsEmpty());
}

}  // namespace
}  // namespace ascsim::testing
