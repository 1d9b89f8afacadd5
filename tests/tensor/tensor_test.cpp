#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <random>
#include <sstream>

#include "tensor/compare.h"
#include "tensor/npy.h"
#include "tensor/tensor_spec.h"
#include "tests/support/npy_bytes.h"
#include "tests/support/refusal.h"

namespace ascsim::tool {
namespace {

using test::npy_bytes;
using test::raw_bytes;
using test::refusal_of;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr float kInfinity = std::numeric_limits<float>::infinity();
constexpr float kNan = std::numeric_limits<float>::quiet_NaN();

Tensor parse(const std::string& file) {
  std::istringstream in(file);
  return read_npy(in, file.size());
}

std::string refusal_of_npy(const std::string& file) {
  return refusal_of([&] { parse(file); });
}

template <class T>
std::vector<T> values_of(const Tensor& tensor) {
  std::vector<T> values(tensor.data.size() / sizeof(T));
  std::copy(tensor.data.begin(), tensor.data.end(), reinterpret_cast<std::byte*>(values.data()));
  return values;
}

template <class T>
Tensor tensor_of(DType dtype, const Shape& shape, const std::vector<T>& values) {
  const auto bytes = std::as_bytes(std::span(values));
  return {{dtype, shape}, Bytes(bytes.begin(), bytes.end())};
}

TEST(DType, TakesEverySpelling) {
  for (const char* name : {"float16", "fp16", "half", "FLOAT16", "torch.float16", "np.float16", "DT_FLOAT16", "f16"}) {
    EXPECT_EQ(plain_dtype(name), DType::Half) << name;
  }
  EXPECT_EQ(plain_dtype("bfloat16_t"), DType::Bfloat16);
  EXPECT_EQ(plain_dtype("DT_BF16"), DType::Bfloat16);
  EXPECT_EQ(plain_dtype("float"), DType::Float);
  EXPECT_EQ(plain_dtype("uint32_t"), DType::Uint32);
  // NumPy and C++ disagree on the width of `int`.
  for (const char* name : {"", "_t", "int", "float8"}) EXPECT_EQ(plain_dtype(name), std::nullopt) << name;
}

TEST(DType, EachKindOfInputHasItsOwnSet) {
  EXPECT_EQ(named_dtype("DT_FLOAT8_E4M3FN").lane, DType::Fp8E4m3);
  EXPECT_EQ(lanes_of(named_dtype("c64"), {3}).text(), "float32[3, 2]");
  EXPECT_EQ(lanes_of(named_dtype("uint1"), {3, 3}).text(), "uint8[2]");
  for (const char* name : {"hifloat8", "int4", "uint1", "complex64"})
    EXPECT_EQ(plain_dtype(name), std::nullopt) << name;
  EXPECT_EQ(find_dtype("int2"), nullptr);
}

TEST(DType, RoundsToNearestEven) {
  EXPECT_EQ(encode(DType::Half, 1), 0x3C00);
  EXPECT_EQ(encode(DType::Half, 2049), 0x6800);
  EXPECT_EQ(encode(DType::Half, 2051), 0x6802);
  EXPECT_EQ(encode(DType::Half, -0x1p-24), 0x8001);
  EXPECT_EQ(encode(DType::Bfloat16, 3.14159), 0x4049);
  EXPECT_EQ(encode(DType::Int16, -2), 0xFFFE);
}

TEST(DType, KnowsItsRange) {
  EXPECT_TRUE(can_hold(DType::Half, 65519));
  EXPECT_FALSE(can_hold(DType::Half, -65520));
  EXPECT_TRUE(can_hold(DType::Half, kInfinity));
  EXPECT_TRUE(can_hold(DType::Int8, -128));
  EXPECT_FALSE(can_hold(DType::Int8, 128));
  EXPECT_FALSE(can_hold(DType::Uint32, -1));
  EXPECT_FALSE(can_hold(DType::Int32, 1.5));
  EXPECT_FALSE(can_hold(DType::Int32, kNan));
  EXPECT_TRUE(can_hold(DType::Uint64, UINT64_MAX));
  EXPECT_FALSE(can_hold(DType::Bool, 2));
}

TEST(Npy, ReadsFortranOrder) {
  const Tensor tensor = parse(npy_bytes("<i2", "(2, 3)", raw_bytes<int16_t>({1, 4, 2, 5, 3, 6}), true));
  EXPECT_EQ(tensor.type.text(), "int16[2, 3]");
  EXPECT_THAT(values_of<int16_t>(tensor), ElementsAre(1, 2, 3, 4, 5, 6));
}

TEST(Npy, ReadsBigEndian) {
  EXPECT_THAT(values_of<float>(parse(npy_bytes(">f4", "(1,)", std::string("\x3F\xC0\0\0", 4)))), ElementsAre(1.5F));
}

TEST(Npy, ReadsZeroDimensionalAndEmptyArrays) {
  EXPECT_THAT(values_of<int64_t>(parse(npy_bytes("<i8", "()", raw_bytes<int64_t>({-7})))), ElementsAre(-7));
  EXPECT_EQ(parse(npy_bytes("<f4", "(3, 0)", "", true)).type.text(), "float32[3, 0]");
}

TEST(Npy, ReadsWhatOtherWritersSave) {
  EXPECT_EQ(parse(npy_bytes("<V2", "(1,)", "ab")).type.dtype, DType::Bfloat16);
  EXPECT_EQ(parse(npy_bytes("|V2", "(1L, 1L)", "ab")).type.text(), "bfloat16[1, 1]");
  EXPECT_EQ(parse(test::npy_with_header(R"({"shape":(2),"fortran_order":False,"descr":"u1"})", "ab")).type.text(),
            "uint8[2]");
}

TEST(Npy, NamesWhatIsWrong) {
  EXPECT_THAT(refusal_of_npy(""), HasSubstr("empty"));
  EXPECT_THAT(refusal_of_npy("PK\3\4 zipped"), HasSubstr(".npz"));
  EXPECT_THAT(refusal_of_npy("1,2,3\n4,5,6\n"), HasSubstr("not a .npy file"));
  EXPECT_THAT(refusal_of_npy(npy_bytes("<f4", "(1,)", "abcd", false, 4)), HasSubstr("version 4.0"));
  EXPECT_THAT(refusal_of_npy(npy_bytes("<f4", "(2,)", "abcd")), HasSubstr("has 4 bytes of data"));
  EXPECT_THAT(refusal_of_npy(npy_bytes("<f4", "(1,)", "abcde")), HasSubstr("has 5 bytes of data"));
  EXPECT_THAT(refusal_of_npy(npy_bytes("|O", "(1,)", "")), HasSubstr("`|O`"));
  EXPECT_THAT(refusal_of_npy(npy_bytes("<f4", "(-1,)", "")), HasSubstr("negative"));
  EXPECT_THAT(refusal_of_npy(npy_bytes("<f4", "(4294967296, 4294967296)", "")), HasSubstr("limit of 4 GiB"));
  EXPECT_THAT(refusal_of_npy(test::npy_with_header("{'descr': [('a', '<f4')]}", "")), HasSubstr("structured"));
  EXPECT_THAT(refusal_of_npy(std::string("\x93NUMPY\2\0\xFF\xFF\xFF\xFF", 12)), HasSubstr("limit is 65536"));
}

TEST(Npy, WritesWhatNumPyWould) {
  const std::vector<uint16_t> bits{1, 2, 3};
  std::ostringstream out;
  write_npy(out, tensor_of(DType::Bfloat16, {3}, bits));
  EXPECT_EQ(out.str(), npy_bytes("<u2", "(3,)", raw_bytes(bits)));
}

// Each element holds its own position in C order, so the right answer is 0, 1, 2, ...
TEST(NpyProperty, EveryLayoutGivesCOrder) {
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    const bool fortran = random() % 2 == 0;
    const bool big = random() % 2 == 0;
    Shape shape(random() % 5);
    std::string tuple = "(";
    uint32_t count = 1;
    for (int64_t& extent : shape) {
      extent = random() % 5;
      count *= extent;
      tuple += std::to_string(extent) + ", ";
    }
    std::vector<uint32_t> stored(count);
    std::vector<uint32_t> expected(count);
    for (uint32_t position = 0; position < count; ++position) {
      uint32_t in_fortran = 0;
      for (size_t axis = shape.size(), rest = position; axis-- > 0; rest /= shape[axis]) {
        in_fortran = in_fortran * shape[axis] + rest % shape[axis];
      }
      stored[fortran ? in_fortran : position] = big ? __builtin_bswap32(position) : position;
      expected[position] = position;
    }
    const Tensor tensor = parse(npy_bytes(big ? ">u4" : "<u4", tuple + ")", raw_bytes(stored), fortran, 1 + round % 3));
    ASSERT_EQ(tensor.type.shape, shape);
    ASSERT_EQ(values_of<uint32_t>(tensor), expected) << tuple << " fortran " << fortran << " big " << big;
  }
}

TEST(NpyProperty, DamageIsRefusedOrConsistent) {
  const std::string whole = npy_bytes(">f2", "(2, 3, 2)", std::string(24, 'x'), true);
  for (size_t size = 0; size < whole.size(); ++size) EXPECT_THROW(parse(whole.substr(0, size)), InputError) << size;
  std::mt19937 random(2);
  int refused = 0;
  for (int round = 0; round < 5000; ++round) {
    try {
      const Tensor tensor = parse(test::mutated(whole, random));
      ASSERT_EQ(std::ssize(tensor.data), tensor.type.bytes());
    } catch (const InputError&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 2500);
}

uint64_t mismatches(float actual, float expected, Tolerance tolerance = {}) {
  return compare("y", tensor_of<float>(DType::Float, {1}, {actual}), tensor_of<float>(DType::Float, {1}, {expected}),
                 tolerance)
      .mismatches;
}

TEST(Compare, ToleranceScalesWithTheExpectedValue) {
  EXPECT_EQ(mismatches(11, 8, {.rtol = 0.25, .atol = 1}), 0);
  EXPECT_EQ(mismatches(11.001F, 8, {.rtol = 0.25, .atol = 1}), 1);
  EXPECT_EQ(mismatches(4, 8, {.rtol = 0.5}), 0);
  EXPECT_EQ(mismatches(8, 4, {.rtol = 0.5}), 1);
}

TEST(Compare, SpecialValues) {
  EXPECT_EQ(mismatches(-kNan, kNan), 0);
  EXPECT_EQ(mismatches(-0.0F, 0.0F), 0);
  EXPECT_EQ(mismatches(kInfinity, kInfinity), 0);
  EXPECT_EQ(mismatches(kNan, 1, {1, 1}), 1);
  EXPECT_EQ(mismatches(1, kInfinity, {1, 1}), 1);
  EXPECT_EQ(mismatches(-kInfinity, kInfinity, {1, 1}), 1);
}

TEST(Compare, SeesTheLastBitOfAnInt64) {
  const OutputReport report = compare("y", tensor_of<int64_t>(DType::Int64, {1}, {INT64_MAX}),
                                      tensor_of<int64_t>(DType::Int64, {1}, {INT64_MAX - 1}), {});
  ASSERT_EQ(report.mismatches, 1);
  EXPECT_EQ(report.worst[0].actual, "9223372036854775807");
  EXPECT_EQ(report.worst[0].expected, "9223372036854775806");
}

TEST(Compare, ListsTheWorstFirst) {
  const OutputReport report = compare("y", tensor_of<float>(DType::Float, {2, 4}, {1, 2, 0, 3, 4, 9, kNan, 5}),
                                      tensor_of(DType::Float, {2, 4}, std::vector<float>(8, 0)), {});
  EXPECT_EQ(report.mismatches, 7);
  EXPECT_EQ(report.max_abs_error, 9);
  std::vector<Shape> indices;
  indices.reserve(report.worst.size());
  for (const ElementMismatch& miss : report.worst) indices.push_back(miss.index);
  EXPECT_EQ(indices, (std::vector<Shape>{{1, 2}, {1, 1}, {1, 3}, {1, 0}, {0, 3}}));
}

}  // namespace
}  // namespace ascsim::tool
