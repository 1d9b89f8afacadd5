#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "sim/arith/panels.h"
#include "tests/sim/cube/cube_fixture.h"

namespace ascsim::testing {
namespace {

using Products = CubeOnBothChips;
INSTANTIATE_TEST_SUITE_P(Chips, Products, ::testing::Values(Arch::A2, Arch::Ascend950), chip_name);

template <class Sum, class T>
std::vector<Sum> multiplied(
    Cube& cube, const std::vector<T>& a, const std::vector<T>& b, MmadParams params,
    const std::function<void()>& prepare = [] {}) {
  T* rows = cube.npu.input(a);
  T* columns = cube.npu.input(transposed(b, params.k, params.n));
  Sum* c = cube.npu.output<Sum>(size_t{params.m} * params.n);
  cube.run([&] {
    prepare();
    cube.multiply_into(c, cube.to_l0(TPosition::A2, rows, params.m, params.k),
                       cube.to_l0(TPosition::B2, columns, params.n, params.k), params);
  });
  return peek(c, size_t{params.m} * params.n);
}

template <class Sum, class T>
void expect_products(Cube& cube) {
  for (const auto [m, n, k] : {std::array<uint16_t, 3>{16, 16, 64}, {30, 40, 70}, {48, 80, 33}, {2, 1, 1}}) {
    const std::vector<T> a = small_numbers<T>(size_t{m} * k, 1);
    const std::vector<T> b = small_numbers<T>(size_t{k} * n, 2);
    EXPECT_EQ(multiplied<Sum>(cube, a, b, sizes(m, n, k)), product_of<Sum>(a, b, m, n, k)) << m << " " << n << " " << k;
  }
}

TEST_P(Products, MatchAPlainLoopInEveryCommonType) {
  expect_products<float, half>(*this);
  expect_products<float, bfloat16_t>(*this);
  expect_products<float, float>(*this);
  expect_products<int32_t, int8_t>(*this);
  EXPECT_THAT(npu.fault_lines(), IsEmpty());
}

TEST_P(Products, AddOneFusedProductForEachRisingK) {
  std::mt19937 random(3);
  std::vector<float> a(size_t{24} * 50);
  std::vector<float> b(size_t{50} * 48);
  for (float& value : a) value = std::uniform_real_distribution<float>(-1, 1)(random);
  for (float& value : b) value = std::uniform_real_distribution<float>(-1, 1)(random);
  std::vector<float> c(size_t{24} * 48);
  for (size_t i = 0; i < c.size(); ++i) {
    for (size_t l = 0; l < 50; ++l) c[i] = std::fma(a[i / 48 * 50 + l], b[l * 48 + i % 48], c[i]);
  }
  EXPECT_EQ(multiplied<float>(*this, a, b, sizes(24, 48, 50)), c);
}

TEST(Panels, GiveTheSameBitsWithAndWithoutTheVectorUnit) {
  std::mt19937 random(4);
  std::vector<arith::PanelLine> lines(size_t{5} * 40);
  for (arith::PanelLine& line : lines) {
    for (float& value : line.values) value = std::uniform_real_distribution<float>(-1, 1)(random);
  }
  lines[3].values[5] = -std::numeric_limits<float>::quiet_NaN();
  std::array<std::vector<uint32_t>, 2> results;
  for (const arith::Backend backend : {arith::Backend::Fastest, arith::Backend::Portable}) {
    std::vector<float> c(size_t{32} * 48, 0.5F);
    arith::multiply_panels({c.data(), lines.data(), &lines[80], 40, 2, 3, 32, 37}, backend);
    for (const float value : c) results.at(static_cast<size_t>(backend)).push_back(std::bit_cast<uint32_t>(value));
  }
  EXPECT_EQ(results[0], results[1]);
}

TEST_P(Products, OfIntegersStayExactBeyondWhatAFloatHolds) {
  std::vector<int8_t> a(size_t{2} * 4064, 127);
  const std::vector<int8_t> b(4064, 127);
  a[0] = 126;
  EXPECT_THAT(multiplied<int32_t>(*this, a, b, sizes(2, 1, 4064)),
              ElementsAre(127 * 127 * 4064 - 127, 127 * 127 * 4064));
}

TEST_P(Products, StartFromABiasThenAccumulateAndSaturate) {
  std::vector<int32_t> bias(16, 100);
  bias[1] = INT32_MAX - 40;
  int32_t* in_gm = npu.input(bias);
  int8_t* ones = npu.input(std::vector<int8_t>(size_t{16} * 32, 1));
  int32_t* c = npu.output<int32_t>(256);
  run([&] {
    DataCopy(at<int32_t>(TPosition::C1, 4096), gm(in_gm), 16);
    DataCopy(at<int32_t>(TPosition::C2, 128), at<int32_t>(TPosition::C1, 4096), 16);
    const LocalTensor<int8_t> a = to_l0(TPosition::A2, ones, 16, 32);
    const LocalTensor<int8_t> b = to_l0(TPosition::B2, ones, 16, 32);
    Mmad(at<int32_t>(TPosition::CO1), a, b, at<int32_t>(TPosition::C2, 128), MmadParams(16, 16, 32, 0, false, false));
    multiply_into(c, a, b, MmadParams(16, 16, 32, 0, false, false));
  });
  EXPECT_THAT(peek(c + 240, 3), ElementsAre(164, INT32_MAX, 164));
  EXPECT_THAT(npu.fault_lines(), IsEmpty());
}

TEST_P(Products, WidenAHalfBiasOnItsWayToBt) {
  const std::vector<half> bias = small_numbers<half>(32, 5);
  half* in_gm = npu.input(bias);
  half* zeros = npu.input(std::vector<half>(size_t{32} * 16, half(0)));
  float* c = npu.output<float>(size_t{16} * 32);
  run([&] {
    DataCopy(at<half>(TPosition::C1, 4096), gm(in_gm), 32);
    DataCopy(at<float>(TPosition::C2), at<half>(TPosition::C1, 4096), DataCopyParams(1, is_950 ? 2 : 1, 0, 0));
    multiply_into(c, to_l0(TPosition::A2, zeros, 16, 16), to_l0(TPosition::B2, zeros, 32, 16),
                  MmadParams(16, 32, 16, 0, true, false));
  });
  EXPECT_EQ(peek(c + 64, 32), std::vector<float>(bias.begin(), bias.end()));
}

TEST_P(Products, TakeASingleRowAsAFlatVector) {
  const std::vector<half> a = small_numbers<half>(256, 6);
  const std::vector<half> b = small_numbers<half>(size_t{256} * 20, 7);
  half* row = npu.input(a);
  half* columns = npu.input(transposed(b, 256, 20));
  float* c = npu.output<float>(20);
  run([&] {
    multiply_into(c, to_l0(TPosition::A2, row, 16, 16), to_l0(TPosition::B2, columns, 20, 256), sizes(1, 20, 256));
  });
  EXPECT_EQ(peek(c, 20), product_of<float>(a, b, 1, 20, 256));
  EXPECT_THAT(npu.fault_lines(), IsEmpty());
}

TEST_P(Products, Hf32RoundsTheInputsToTheChipsFraction) {
  const float step = is_950 ? 0x1p-10F : 0x1p-11F;
  const std::vector<float> a{1 + 1.5F * step, 1 + 0.75F * step};
  EXPECT_EQ(multiplied<float>(*this, a, {1.0F}, sizes(2, 1, 1)), a);
  EXPECT_THAT(multiplied<float>(*this, a, {1.0F}, sizes(2, 1, 1), [] { SetHF32Mode(HF32Mode::ENABLE); }),
              ElementsAre(1 + 2 * step, 1 + step));
  const auto to_zero = [] {
    SetHF32Mode(true);
    SetHF32TransMode(HF32TransMode::NEAREST_ZERO);
  };
  EXPECT_THAT(multiplied<float>(*this, a, {1.0F}, sizes(2, 1, 1), to_zero), ElementsAre(1 + step, 1 + step));
}

TEST_P(Products, TheOtherChipsLayoutOfAGivesOtherValues) {
  const std::vector<half> a = small_numbers<half>(size_t{32} * 32, 8);
  half* rows = npu.input(a);
  half* columns = npu.input(transposed(a, 32, 32));
  float* c = npu.output<float>(size_t{32} * 32);
  run([&] {
    const LocalTensor<half> nz = to_l1(rows, 32, 32);
    for (uint32_t i = 0; i < 4; ++i) {
      LoadData(at<half>(TPosition::A2, 512 * i), nz[256 * (is_950 ? i % 2 * 2 + i / 2 : i)],
               LoadData2DParams(0, 1, 1, 0, 0, false, 0));
    }
    multiply_into(c, at<half>(TPosition::A2), to_l0(TPosition::B2, columns, 32, 32), sizes(32, 32, 32));
  });
  std::vector<half> slipped = a;
  for (size_t i = 0; i < 256; ++i) std::swap(slipped[i / 16 * 32 + 16 + i % 16], slipped[(16 + i / 16) * 32 + i % 16]);
  EXPECT_EQ(peek(c, 1024), product_of<float>(slipped, a, 32, 32, 32));
}

TEST_P(Products, UndefinedDataSpoilsOnlyItsRowsAndColumns) {
  half* ones = npu.input(std::vector<half>(size_t{16} * 16, half(1)));
  const auto store = [&](uint16_t rows, uint16_t columns) {
    float* c = npu.output<float>(size_t{rows} * columns);
    run([&] {
      const LocalTensor<half> a = to_l0(TPosition::A2, ones, 5, 16);
      Mmad(at<float>(TPosition::CO1), a, to_l0(TPosition::B2, ones, 9, 16), sizes(16, 16, 16));
      Fixpipe(gm(c), at<float>(TPosition::CO1), FixpipeParamsV220(columns, rows, 16, columns, false));
    });
    return npu.faults().size();
  };
  EXPECT_EQ(store(5, 9), 0);
  const size_t after_a_row_more = store(6, 9);
  EXPECT_THAT(npu.fault_lines(), Each(StartsWith("error uninitialised")));
  EXPECT_GT(after_a_row_more, 0);
}

TEST_P(Products, AnUndefinedColumnOrOldValueIsReported) {
  half* ones = npu.input(std::vector<half>(size_t{16} * 16, half(1)));
  for (const MmadParams& params :
       {sizes(16, 10, 16), MmadParams(16, 9, 16, 0, false, false), MmadParams(16, 9, 16, 0, true, false)}) {
    Cube fresh(GetParam());
    half* in = fresh.npu.input(peek(ones, 256));
    float* c = fresh.npu.output<float>(160);
    fresh.run([&] {
      const LocalTensor<half> b = fresh.to_l0(TPosition::B2, in, 9, 16);
      fresh.multiply_into(c, fresh.to_l0(TPosition::A2, in, 16, 16), b, params);
    });
    EXPECT_THAT(fresh.npu.fault_lines(), AllOf(::testing::Not(IsEmpty()), Each(StartsWith("error uninitialised"))));
  }
}

TEST_P(Products, TouchWholeFractalsAndRefuseBadArguments) {
  run([&] {
    const LocalTensor<float> c = at<float>(TPosition::CO1);
    const LocalTensor<half> a = at<half>(TPosition::A2);
    const LocalTensor<half> b = at<half>(TPosition::B2, 512);
    Mmad(c, a, b, sizes(17, 3, 20));
    Mmad(c, a, b, sizes(0, 3, 20));
    Mmad(c, b, a, sizes(16, 16, 16));
    Mmad(at<half>(TPosition::CO1), a, b, sizes(16, 16, 16));
    Mmad(c[128], a, b, sizes(16, 16, 16));
    Mmad(c, a, b, sizes(16, 2048, 16));
  });
  EXPECT_EQ(npu.steps().at(0), "M Mmad r L0A[0,2048) r L0B[512,1536) w L0C[0,2048)");
  EXPECT_THAT(npu.fault_lines(),
              ElementsAre(fault("error bad-argument", "fm must lie in L0A"),
                          fault("error bad-argument", "cannot multiply half by half into half"),
                          fault("error misaligned", "dst must start on 1024"), fault("error out-of-bounds", "of L0B")));
}

TEST_F(CubeOn910b, MultipliesInt4) {
  const std::vector<int8_t> a = small_numbers<int8_t>(size_t{16} * 64, 9);
  std::vector<uint8_t> packed(512);
  for (size_t i = 0; i < a.size(); ++i) packed[i / 2] |= (a[i] & 0xF) << i % 2 * 4;
  uint8_t* rows = npu.input(packed);
  int32_t* c = npu.output<int32_t>(256);
  run([&] {
    const auto left = to_l0(TPosition::A2, rows, 16, 32).ReinterpretCast<int4b_t>();
    multiply_into(c, left, to_l0(TPosition::B2, rows, 16, 32).ReinterpretCast<int4b_t>(), sizes(16, 16, 64));
  });
  EXPECT_EQ(peek(c, 256), product_of<int32_t>(a, transposed(a, 16, 64), 16, 16, 64));
}

TEST_F(CubeOn910b, ASparseMatrixPicksTwoOfEachFour) {
  const std::vector<int8_t> a = small_numbers<int8_t>(size_t{16} * 64, 10);
  const std::vector<int8_t> dense = small_numbers<int8_t>(size_t{16} * 32, 11);
  std::vector<uint8_t> index(128);
  std::vector<int8_t> b(size_t{64} * 16);
  for (uint32_t pair = 0; pair < 256; ++pair) {
    const uint32_t first = pair % 3;
    const uint32_t second = first + pair / 3 % (3 - first);
    index[pair / 2] |= (first | second << 2) << pair % 2 * 4;
    b[(pair % 16 * 4 + first) * 16 + pair / 16] = dense[size_t{2} * pair];
    b[(pair % 16 * 4 + second + 1) * 16 + pair / 16] = dense[2 * pair + 1];
  }
  int8_t* rows = npu.input(a);
  int8_t* columns = npu.input(dense);
  uint8_t* indices = npu.input(index);
  int32_t* c = npu.output<int32_t>(256);
  run([&] {
    DataCopy(at<uint8_t>(TPosition::B1, 8192), gm(indices), 128);
    LoadDataWithSparse(at<int8_t>(TPosition::B2, 512), to_l1(columns, 16, 32), at<uint8_t>(TPosition::B1, 8192),
                       LoadData2DParams(0, 1, 0, 0, 0, false, 0));
    MmadWithSparse(at<int32_t>(TPosition::CO1), to_l0(TPosition::A2, rows, 16, 64), at<int8_t>(TPosition::B2, 512),
                   sizes(16, 16, 64));
    Fixpipe(gm(c), at<int32_t>(TPosition::CO1), FixpipeParamsV220(16, 16, 16, 16, false));
  });
  EXPECT_EQ(peek(c, 256), product_of<int32_t>(a, b, 16, 16, 64));
  EXPECT_THAT(npu.fault_lines(), IsEmpty());
}

TEST_F(CubeOn910b, LacksFp8AndMx) {
  run([&] {
    Mmad(at<float>(TPosition::CO1), at<fp8_e5m2_t>(TPosition::A2), at<fp8_e5m2_t>(TPosition::B2), sizes(16, 16, 64));
    MmadMx(at<float>(TPosition::CO1), at<fp8_e5m2_t>(TPosition::A2), at<fp8_e5m2_t>(TPosition::B2), sizes(16, 16, 64));
  });
  EXPECT_THAT(npu.fault_lines(), ElementsAre(fault("error bad-argument", "910b cannot multiply fp8_e5m2_t"),
                                             fault("error bad-argument", "910b has no MX")));
}

TEST_F(CubeOn950, MultipliesTheFloatsOfOneByte) {
  // 1.5 and -2 in each format.
  EXPECT_THAT((multiplied<float, fp8_e4m3fn_t>(*this, {{0x3C}, {0xC0}}, {{0x3C}}, sizes(2, 1, 1))),
              ElementsAre(2.25F, -3.0F));
  EXPECT_THAT((multiplied<float, fp8_e5m2_t>(*this, {{0x3E}, {0xC0}}, {{0x3E}}, sizes(2, 1, 1))),
              ElementsAre(2.25F, -3.0F));
  EXPECT_THAT((multiplied<float, hifloat8_t>(*this, {{0x0C}, {0x90}}, {{0x0C}}, sizes(2, 1, 1))),
              ElementsAre(2.25F, -3.0F));
}

TEST_F(CubeOn950, EachMxScaleServes32ElementsOfOneRow) {
  constexpr std::array kE2m1{0.0F, 0.5F, 1.0F, 1.5F, 2.0F, 3.0F, 4.0F, 6.0F};
  std::mt19937 random(12);
  std::vector<uint8_t> packed(size_t{32} * 64);
  std::vector<uint8_t> scales(size_t{32} * 4);
  for (uint8_t& byte : packed) byte = random();
  for (uint8_t& scale : scales) scale = 126 + random() % 3;
  std::vector<float> a(size_t{32} * 128);
  for (uint32_t i = 0; i < a.size(); ++i) {
    const uint32_t bits = packed[i / 2] >> i % 2 * 4;
    const uint32_t row = i / 128;
    const uint32_t group = i % 128 / 32;
    const int scale = scales[(row / 16 * 2 + group / 2) * 32 + row % 16 * 2 + group % 2];
    a[i] = std::ldexp((bits & 8) != 0 ? -kE2m1.at(bits & 7) : kE2m1.at(bits & 7), scale - 127);
  }
  uint8_t* rows = npu.input(packed);
  uint8_t* in_gm = npu.input(scales);
  float* c = npu.output<float>(1024);
  run([&] {
    DataCopy(at<uint8_t>(TPosition::A1, 8192), gm(in_gm), 128);
    const auto nz = to_l1(rows, 32, 64).ReinterpretCast<fp4x2_e2m1_t>();
    for (const TPosition position : {TPosition::A2, TPosition::B2}) {
      LoadData(at<fp4x2_e2m1_t>(position, 4096), nz, at<fp8_e8m0_t>(TPosition::A1, 8192), {0, 0, 2, 2, 2, 2, false, 0},
               {0, 0, 2, 2, 2, 2});
    }
    multiply_into(c, at<fp4x2_e2m1_t>(TPosition::A2, 4096), at<fp4x2_e2m1_t>(TPosition::B2, 4096), sizes(32, 32, 128));
  });
  EXPECT_EQ(peek(c, 1024), product_of<float>(a, transposed(a, 32, 128), 32, 32, 128));
  EXPECT_THAT(npu.fault_lines(), IsEmpty());
}

}  // namespace
}  // namespace ascsim::testing
