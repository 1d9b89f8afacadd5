#include <algorithm>
#include <bit>
#include <cmath>

#include "tests/sim/cube/cube_fixture.h"

namespace ascsim::testing {
namespace {

using Results = CubeOnBothChips;
INSTANTIATE_TEST_SUITE_P(Chips, Results, ::testing::Values(Arch::A2, Arch::Ascend950), chip_name);

constexpr uint16_t kRows = 20;
constexpr uint16_t kColumns = 48;
constexpr size_t kCount = size_t{kRows} * kColumns;
constexpr uint64_t kSigned = uint64_t{1} << 46;

uint64_t scale_word(float scale) { return std::bit_cast<uint32_t>(scale); }

// A product in L0C, whose strips lie 32 rows apart.
template <class Sum, class T>
struct Source {
  explicit Source(Cube& on, uint16_t n = kColumns) : cube(on), columns(n) {
    const std::vector<T> a = small_numbers<T>(size_t{kRows} * 32, 1);
    const std::vector<T> b = small_numbers<T>(size_t{32} * columns, 2);
    values = product_of<Sum>(a, b, kRows, columns, 32);
    left = cube.npu.input(a);
    right = cube.npu.input(transposed(b, 32, columns));
  }

  LocalTensor<Sum> compute() const {
    const LocalTensor<T> a = cube.to_l0(TPosition::A2, left, kRows, 32);
    Mmad(at<Sum>(TPosition::CO1), a, cube.to_l0(TPosition::B2, right, columns, 32), sizes(kRows, columns, 32));
    return at<Sum>(TPosition::CO1);
  }

  template <class Out>
  std::vector<Out> copied(const std::function<void(const GlobalTensor<Out>&, const LocalTensor<Sum>&)>& copy) const {
    Out* out = cube.npu.input(std::vector<Out>(values.size()));
    cube.run([&] { copy(gm(out), compute()); });
    EXPECT_THAT(cube.npu.fault_lines(), IsEmpty());
    return peek(out, values.size());
  }

  template <class Out, class Map>
  std::vector<Out> mapped(const Map& map) const {
    std::vector<Out> result(values.size());
    for (size_t i = 0; i < values.size(); ++i)
      result[i] = static_cast<Out>(map(static_cast<float>(values[i]), i % columns));
    return result;
  }

  // In groups of `width` columns, the last of which may be narrower.
  template <class Out>
  std::vector<Out> as_nz(size_t width) const {
    std::vector<Out> result;
    for (size_t first = 0; first < columns; first += width) {
      for (size_t row = 0; row < kRows; ++row) {
        for (size_t j = first; j < std::min<size_t>(first + width, columns); ++j)
          result.push_back(static_cast<Out>(values[row * columns + j]));
      }
    }
    return result;
  }

  Cube& cube;
  uint16_t columns;
  std::vector<Sum> values;
  T* left;
  T* right;
};

FixpipeParamsV220 to_nd(QuantMode_t mode, uint64_t scale = 0, bool relu = false, uint16_t columns = kColumns) {
  return {columns, kRows, 32, columns, relu, mode, static_cast<int64_t>(scale), 1, 0, 0, 0};
}

TEST_P(Results, CastAndApplyRelu) {
  const Source<float, half> source(*this);
  EXPECT_EQ(source.copied<half>([](const auto& dst, const auto& src) { Fixpipe(dst, src, to_nd(F322F16)); }),
            source.mapped<half>([](float x, size_t) { return x; }));
  EXPECT_EQ(
      source.copied<bfloat16_t>([](const auto& dst, const auto& src) { Fixpipe(dst, src, to_nd(F322BF16, 0, true)); }),
      source.mapped<bfloat16_t>([](float x, size_t) { return std::max(x, 0.0F); }));
}

TEST_P(Results, QuantiseToBytesWithAScaleAndAnOffset) {
  const Source<int32_t, int8_t> source(*this);
  const uint64_t minus_three = uint64_t{509} << 37;
  EXPECT_EQ(
      source.copied<int8_t>([&](const auto& dst, const auto& src) {
        Fixpipe(dst, src, to_nd(REQ8, (scale_word(2.5F) + 0x1FFF) | minus_three | kSigned));
      }),
      source.mapped<int8_t>([](float x, size_t) { return std::clamp(std::nearbyint(2.5F * x) - 3, -128.0F, 127.0F); }));
  EXPECT_EQ(
      source.copied<uint8_t>([&](const auto& dst, const auto& src) { Fixpipe(dst, src, to_nd(REQ8, scale_word(4))); }),
      source.mapped<uint8_t>([](float x, size_t) { return std::clamp(4 * x, 0.0F, 255.0F); }));
}

TEST_P(Results, TakeAScaleForEachColumnFromL1) {
  constexpr uint16_t kMany = 304;
  const Source<int32_t, int8_t> source(*this, kMany);
  const auto scale_of = [](size_t column) { return static_cast<float>(column % 7) / 4; };
  std::vector<uint64_t> words(kMany);
  for (size_t j = 0; j < kMany; ++j) words[j] = scale_word(scale_of(j));
  uint64_t* scales = npu.input(words);
  const auto copy = [&](const auto& dst, const auto& src) {
    DataCopy(at<uint64_t>(TPosition::C1, 65536), gm(scales), kMany);
    Fixpipe(dst, src, at<uint64_t>(TPosition::C1, 65536), to_nd(VDEQF16, 0, false, kMany));
  };
  EXPECT_EQ(source.copied<half>(copy),
            source.mapped<half>([&](float x, size_t column) { return x * scale_of(column); }));
}

TEST_P(Results, DataCopyTakesItsSettingsFromRegisters) {
  const Source<int32_t, int8_t> source(*this);
  uint64_t* scales = npu.input(std::vector<uint64_t>(kColumns, scale_word(0.5F)));
  const auto copy = [&](const auto& dst, const auto& src) {
    DataCopy(at<uint64_t>(TPosition::C1, 65536), gm(scales), kColumns);
    DataCopy(at<uint64_t>(TPosition::C2PIPE2GM, 256), at<uint64_t>(TPosition::C1, 65536), kColumns);
    SetFixPipeConfig(at<uint64_t>(TPosition::C2PIPE2GM, 256));
    SetFixpipeNz2ndFlag(1, 0, 0);
    DataCopy(dst, src, DataCopyCO12DstParams(kColumns, kRows, kColumns, 32, VDEQF16, 0, false, true));
  };
  EXPECT_EQ(source.copied<half>(copy), source.mapped<half>([](float x, size_t) { return x / 2; }));
  EXPECT_THAT(npu.steps(), Each(::testing::Not(StartsWith("barrier"))));
}

TEST_P(Results, NzMergesBytesAndMaySplitFloats) {
  const Source<float, half> source(*this);
  const auto to_nz = [&](uint32_t width, uint32_t bytes, QuantMode_t mode) {
    const uint32_t stride = is_950 ? kRows * width : kRows * width * bytes / 32;
    return FixpipeParamsV220(kColumns, kRows, 32, stride, false, mode, static_cast<int64_t>(scale_word(1) | kSigned), 1,
                             0, 0, 0, width == 8);
  };
  EXPECT_EQ(source.copied<float>([&](const auto& dst, const auto& src) {
    Fixpipe<float, float, CFG_NZ>(dst, src, to_nz(16, 4, NoQuant));
  }),
            source.as_nz<float>(16));
  EXPECT_EQ(source.copied<float>([&](const auto& dst, const auto& src) {
    Fixpipe<float, float, CFG_NZ>(dst, src, to_nz(8, 4, NoQuant));
  }),
            source.as_nz<float>(8));
  std::vector<int8_t> bytes;
  for (const float value : source.as_nz<float>(32))
    bytes.push_back(static_cast<int8_t>(std::clamp(value, -128.0F, 127.0F)));
  EXPECT_EQ(source.copied<int8_t>([&](const auto& dst, const auto& src) {
    Fixpipe<int8_t, float, CFG_NZ>(dst, src, to_nz(32, 1, QF322B8_PRE));
  }),
            bytes);
}

TEST_P(Results, AddAtomicallyAfterABarrier) {
  const Source<float, half> source(*this);
  const auto twice = [](const auto& dst, const auto& src) {
    SetAtomicAdd<float>();
    for (int i = 0; i < 2; ++i) Fixpipe(dst, src, to_nd(NoQuant));
    SetAtomicNone();
  };
  EXPECT_EQ(source.copied<float>(twice), source.mapped<float>([](float x, size_t) { return 2 * x; }));
  EXPECT_EQ(npu.steps().at(npu.steps().size() - 2), "barrier FIX");
}

TEST_P(Results, RefuseWhatTheChipCannotDo) {
  half* out = npu.output<half>(kCount);
  run([&] {
    const LocalTensor<float> c = at<float>(TPosition::CO1);
    Fixpipe(gm(out), c, to_nd(NoQuant));
    Fixpipe<half, float, CFG_NZ>(gm(out), c, to_nd(F322F16, 0, false, 40));
    DataCopy(gm(out), c, DataCopyCO12DstParams(16, 16, 16, 16, F322F16, 0, false, true));
    Fixpipe(gm(out), at<float>(TPosition::A1), to_nd(F322F16));
    Fixpipe(ub<half>(), c, to_nd(F322F16));
  });
  EXPECT_THAT(
      npu.fault_lines(),
      ElementsAre(fault("error bad-argument", "NoQuant, which does not turn float into half"),
                  fault("error bad-argument", "multiple of 16"), fault("error bad-argument", "SetFixpipeNz2ndFlag"),
                  fault("error bad-argument", "no path from L1 to GM"),
                  fault("error bad-argument", is_950 ? "UB of vector core 0" : "no path from L0C to UB")));
}

TEST_F(CubeOn950, ResultsGoOutByColumns) {
  const Source<float, half> source(*this);
  FixpipeParamsArch3510<CO2Layout::COLUMN_MAJOR> params(kColumns, kRows, 32, kRows);
  params.params.srcNzC0Stride = 1;
  EXPECT_EQ(source.copied<float>(
                [&](const auto& dst, const auto& src) { Fixpipe<float, float, CFG_COLUMN_MAJOR>(dst, src, params); }),
            transposed(source.values, kRows, kColumns));
}

TEST_F(CubeOn950, EachVectorCoreGetsHalfOfTheRows) {
  static constexpr FixpipeConfig kToUb{CO2Layout::ROW_MAJOR, true};
  const Source<float, half> source(*this);
  float* out = npu.output<float>(kCount);
  const auto kernel = [&] {
    if (abi::running_core.is_cube) {
      FixpipeParamsC310<> params(kColumns, kRows, 32, kColumns);
      params.dualDstCtl = 1;
      Fixpipe<float, float, kToUb>(ub<float>(64), source.compute(), params);
      return CrossCoreSetFlag<2, PIPE_FIX>(0);
    }
    CrossCoreWaitFlag<2, PIPE_MTE3>(0);
    DataCopy(gm(out + GetSubBlockIdx() * kCount / 2), ub<float>(64), kCount / 2);
  };
  npu.run(kernel, 1, kOneToTwo);
  EXPECT_EQ(peek(out, kCount), source.values);
  EXPECT_THAT(npu.fault_lines(), IsEmpty());
}

}  // namespace
}  // namespace ascsim::testing
