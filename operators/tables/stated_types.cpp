#include "operators/tables/stated_types.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>
#include <cmath>
#include <cstring>
#include <limits>
#include <utility>

#include "base/input_error.h"
#include "sim/arith/convert.h"

namespace ascsim::tool {
namespace {

constexpr std::array<StatedType, 24> kStatedTypes{{
    {"float32", DType::Float, 32},      {"float16", DType::Half, 16},
    {"bfloat16", DType::Bfloat16, 16},  {"float64", DType::Double, 64},
    {"int8", DType::Int8, 8},           {"uint8", DType::Uint8, 8},
    {"int16", DType::Int16, 16},        {"uint16", DType::Uint16, 16},
    {"int32", DType::Int32, 32},        {"uint32", DType::Uint32, 32},
    {"int64", DType::Int64, 64},        {"uint64", DType::Uint64, 64},
    {"bool", DType::Bool, 8},           {"float8_e4m3fn", DType::Fp8E4m3, 8},
    {"float8_e5m2", DType::Fp8E5m2, 8}, {"float8_e8m0", DType::Fp8E8m0, 8},
    {"hifloat8", DType::Hifloat8, 8},   {"float4_e2m1", DType::Fp4E2m1, 4},
    {"float4_e1m2", DType::Fp4E1m2, 4}, {"int4", DType::Int4, 4},
    {"uint1", DType::Uint8, 1},         {"complex32", DType::Half, 32},
    {"complex64", DType::Float, 64},    {"complex128", DType::Double, 128},
}};

constexpr std::array<std::pair<std::string_view, std::string_view>, 12> kOtherSpellings{{
    {"c32", "complex32"},
    {"c64", "complex64"},
    {"c128", "complex128"},
    {"fp8_e4m3fn", "float8_e4m3fn"},
    {"float8_e4m3", "float8_e4m3fn"},
    {"fp8_e5m2", "float8_e5m2"},
    {"fp8_e8m0", "float8_e8m0"},
    {"float8_e8m0fnu", "float8_e8m0"},
    {"hif8", "hifloat8"},
    {"fp4_e2m1", "float4_e2m1"},
    {"float4_e2m1fn", "float4_e2m1"},
    {"fp4_e1m2", "float4_e1m2"},
}};

constexpr int64_t kMostElements = std::numeric_limits<int64_t>::max();
constexpr int kE8m0Bias = 127;
constexpr uint64_t kE8m0Nan = 0xFF;

bool is_host_type(DType lane) { return lane <= DType::Double; }

int64_t capped_product(int64_t a, int64_t b) { return b != 0 && a > kMostElements / b ? kMostElements : a * b; }

int64_t elements_of_all(const std::vector<StatedArgument>& arguments) {
  int64_t sum = 0;
  for (const StatedArgument& argument : arguments) {
    for (const StatedTensor& tensor : argument.tensors) sum += std::min(elements_of(tensor.shape), kMostElements - sum);
  }
  return sum;
}

const StatedType* type_of_our_name(std::string_view name) {
  for (const StatedType& type : kStatedTypes) {
    if (type.name == name) return &type;
  }
  return nullptr;
}

uint64_t bits_of_double(Number value) { return std::bit_cast<uint64_t>(static_cast<double>(value)); }

}  // namespace

bool StatedType::is_whole() const { return lane <= DType::Uint64 || lane == DType::Int4; }

int64_t StatedType::lanes_in(int64_t elements) const {
  if (bits == 1) return elements / 8 + (elements % 8 != 0 ? 1 : 0);
  return capped_product(elements, is_complex() ? 2 : 1);
}

Number StatedType::largest() const {
  if (lane == DType::Bool) return 1;
  if (lane == DType::Fp8E8m0) return decode(kE8m0Nan - 1);
  return decode(arith::convert_bits({.from = DType::Double, .to = lane, .saturates = true}, bits_of_double(INFINITY)));
}

Number StatedType::lowest() const {
  if (lane == DType::Bool || lane == DType::Fp8E8m0) return decode(0);
  return decode(arith::convert_bits({.from = DType::Double, .to = lane, .saturates = true}, bits_of_double(-INFINITY)));
}

uint64_t StatedType::load_bits(std::span<const std::byte> data, int64_t index) const {
  if (bits == 4) return std::to_integer<uint64_t>(data[index / 2]) >> index % 2 * 4 & 0xF;
  uint64_t lane_bits = 0;
  std::memcpy(&lane_bits, &data[index * abi::bytes_of(lane)], abi::bytes_of(lane));
  return lane_bits;
}

void StatedType::store_bits(std::span<std::byte> data, int64_t index, uint64_t lane_bits) const {
  if (bits != 4) {
    std::memcpy(&data[index * abi::bytes_of(lane)], &lane_bits, abi::bytes_of(lane));
    return;
  }
  const int64_t shift = index % 2 * 4;
  std::byte& pair = data[index / 2];
  pair = (pair & (std::byte{0xF0} >> shift)) | (static_cast<std::byte>(lane_bits & 0xF) << shift);
}

Number StatedType::decode(uint64_t lane_bits) const {
  if (is_host_type(lane)) return load_element(lane, reinterpret_cast<const std::byte*>(&lane_bits));
  if (lane == DType::Fp8E8m0) {
    return lane_bits == kE8m0Nan ? NAN : std::ldexp(Number{1}, static_cast<int>(lane_bits) - kE8m0Bias);
  }
  return std::bit_cast<double>(arith::convert_bits({.from = lane, .to = DType::Double}, lane_bits));
}

uint64_t StatedType::encode(Number value) const {
  if (lane == DType::Bool) return value != 0 ? 1 : 0;
  if (lane == DType::Fp8E8m0) {
    if (!(value > 0) || std::isinf(value)) return kE8m0Nan;
    return std::clamp(std::ilogb(value * 4 / 3) + kE8m0Bias, 0, static_cast<int>(kE8m0Nan) - 1);
  }
  uint64_t lane_bits = 0;
  // Through a double, a 64-bit integer would lose its last bits.
  if (is_host_type(lane) && (!is_whole() || can_hold(lane, value))) {
    store_element(lane, value, reinterpret_cast<std::byte*>(&lane_bits));
    return lane_bits;
  }
  return arith::convert_bits({.from = DType::Double,
                              .to = lane,
                              .rounding = is_whole() ? abi::Rounding::TowardZero : abi::Rounding::NearestEven,
                              .saturates = is_whole()},
                             bits_of_double(value));
}

const StatedType* find_stated_type(std::string_view name) {
  if (const StatedType* type = type_of_our_name(name)) return type;
  std::string lower(name);
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  std::string_view bare = lower;
  if (const std::optional<DType> host_type = dtype_named(name)) bare = dtype_name(*host_type);
  if (bare.starts_with("dt_")) bare.remove_prefix(3);
  if (bare.ends_with("_t")) bare.remove_suffix(2);
  for (const auto& [other, ours] : kOtherSpellings) {
    if (bare == other) bare = ours;
  }
  return type_of_our_name(bare);
}

const StatedType& stated_type(std::string_view name) {
  if (const StatedType* type = find_stated_type(name)) return *type;
  std::string names;
  for (const StatedType& type : kStatedTypes) names.append(names.empty() ? "" : ", ").append(type.name);
  throw InputError(fmt::format("`{}` is no dtype; there are {}", name, names));
}

int64_t elements_of(const Shape& shape) {
  int64_t product = 1;
  for (const int64_t extent : shape) product = capped_product(product, std::max<int64_t>(extent, 0));
  return product;
}

int64_t bytes_of(const StatedTensor& tensor) {
  const int64_t bits = capped_product(elements_of(tensor.shape), stated_type(tensor.dtype).bits);
  return bits == kMostElements ? bits : bits / 8 + (bits % 8 != 0 ? 1 : 0);
}

int64_t input_elements(const SystemCase& call) { return elements_of_all(call.inputs); }

int64_t output_elements(const SystemCase& call) {
  return elements_of_all(call.outputs.empty() ? call.guessed_outputs : call.outputs);
}

std::string type_text(const StatedTensor& tensor) {
  return fmt::format("{}[{}]", tensor.dtype, fmt::join(tensor.shape, ", "));
}

}  // namespace ascsim::tool
