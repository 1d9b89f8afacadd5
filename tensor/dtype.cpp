#include "tensor/dtype.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <boost/algorithm/string/case_conv.hpp>
#include <cmath>
#include <cstring>
#include <limits>
#include <type_traits>
#include <vector>

#include "ascsim/abi/float_format.h"
#include "base/input_error.h"
#include "sim/arith/convert.h"
#include "tensor/float_bits.h"

namespace ascsim::tool {
namespace {

static_assert(std::numeric_limits<Number>::digits >= 64);
static_assert(std::endian::native == std::endian::little);

constexpr std::array<NamedDType, 25> kDTypes{{
    {"float32", DType::Float, 32, 0, "DT_FLOAT", "float", {"fp32", "f32", "float"}},
    {"float16", DType::Half, 16, 1, "DT_FLOAT16", "half", {"fp16", "f16", "half"}},
    {"bfloat16", DType::Bfloat16, 16, 27, "DT_BF16", "bfloat16_t", {"bf16"}},
    {"float64", DType::Double, 64, 11, "DT_DOUBLE", "double", {"fp64", "f64", "double"}},
    {"int8", DType::Int8, 8, 2, "DT_INT8", "int8_t", {"i8", "s8"}},
    {"uint8", DType::Uint8, 8, 4, "DT_UINT8", "uint8_t", {"u8"}},
    {"int16", DType::Int16, 16, 6, "DT_INT16", "int16_t", {"i16", "s16"}},
    {"uint16", DType::Uint16, 16, 7, "DT_UINT16", "uint16_t", {"u16"}},
    {"int32", DType::Int32, 32, 3, "DT_INT32", "int32_t", {"i32", "s32"}},
    {"uint32", DType::Uint32, 32, 8, "DT_UINT32", "uint32_t", {"u32"}},
    {"int64", DType::Int64, 64, 9, "DT_INT64", "int64_t", {"i64", "s64"}},
    {"uint64", DType::Uint64, 64, 10, "DT_UINT64", "uint64_t", {"u64"}},
    {"bool", DType::Bool, 8, 12, "DT_BOOL", "bool"},
    {"float8_e4m3fn", DType::Fp8E4m3, 8, 36, "DT_FLOAT8_E4M3FN", "fp8_e4m3fn_t", {"fp8_e4m3fn", "float8_e4m3"}},
    {"float8_e5m2", DType::Fp8E5m2, 8, 35, "DT_FLOAT8_E5M2", "fp8_e5m2_t", {"fp8_e5m2"}},
    {"float8_e8m0", DType::Fp8E8m0, 8, 37, "DT_FLOAT8_E8M0", "fp8_e8m0_t", {"fp8_e8m0", "float8_e8m0fnu"}},
    {"hifloat8", DType::Hifloat8, 8, 34, "DT_HIFLOAT8", "hifloat8_t", {"hif8"}},
    {"float4_e2m1", DType::Fp4E2m1, 4, 40, "DT_FLOAT4_E2M1", "fp4x2_e2m1_t", {"fp4_e2m1", "float4_e2m1fn"}},
    {"float4_e1m2", DType::Fp4E1m2, 4, 41, "DT_FLOAT4_E1M2", "fp4x2_e1m2_t", {"fp4_e1m2"}},
    {"int4", DType::Int4, 4, 29, "DT_INT4", "int4b_t"},
    {"uint1", DType::Uint8, 1, 30, "DT_UINT1", "uint1b_t"},
    {"complex32", DType::Half, 32, 33, "DT_COMPLEX32", "complex32", {"c32"}},
    {"complex64", DType::Float, 64, 16, "DT_COMPLEX64", "complex64", {"c64"}},
    {"complex128", DType::Double, 128, 17, "DT_COMPLEX128", "", {"c128"}},
    {"int2", DType::Uint8, 2, 31, "DT_INT2", "int2b_t"},
}};

// All but `int2`.
constexpr std::span<const NamedDType> kTableDTypes = std::span(kDTypes).first(kDTypes.size() - 1);

constexpr int kE8m0Bias = 127;
constexpr uint64_t kE8m0Nan = 0xFF;

bool is_signed_integer(DType dtype) {
  return dtype == DType::Int4 || dtype == DType::Int8 || dtype == DType::Int16 || dtype == DType::Int32 ||
         dtype == DType::Int64;
}

uint64_t all_bits_of(DType dtype) { return ~uint64_t{0} >> (64 - abi::bits_of(dtype)); }

// Gives an element's width to `visit` as a constant, so that its copy compiles to one move.
template <class Visit>
void with_bytes_of(DType dtype, const Visit& visit) {
  switch (abi::bytes_of(dtype)) {
    case 1: return visit(std::integral_constant<size_t, 1>());
    case 2: return visit(std::integral_constant<size_t, 2>());
    case 4: return visit(std::integral_constant<size_t, 4>());
    default: return visit(std::integral_constant<size_t, 8>());
  }
}

uint64_t bits_of_double(Number value) { return std::bit_cast<uint64_t>(static_cast<double>(value)); }

uint64_t with_one_nan(uint64_t bits) {
  return std::isnan(std::bit_cast<double>(bits)) ? abi::kDoubleFormat.nan() : bits;
}

}  // namespace

std::span<const NamedDType> all_dtypes() { return kDTypes; }

const NamedDType* find_dtype(std::string_view spelling) {
  for (const NamedDType& dtype : kTableDTypes) {
    if (dtype.name == spelling) return &dtype;
  }
  const std::string lower = boost::algorithm::to_lower_copy(std::string(spelling));
  std::string_view bare = lower;
  for (const std::string_view prefix : {"torch.", "np.", "numpy.", "dt_", "acl_"}) {
    if (bare.starts_with(prefix)) bare.remove_prefix(prefix.size());
  }
  if (bare.ends_with("_t")) bare.remove_suffix(2);
  if (bare.empty()) return nullptr;
  for (const NamedDType& dtype : kTableDTypes) {
    if (dtype.name == bare || std::count(dtype.other_names.begin(), dtype.other_names.end(), bare) > 0) return &dtype;
  }
  return nullptr;
}

const NamedDType& named_dtype(std::string_view spelling) {
  if (const NamedDType* dtype = find_dtype(spelling)) return *dtype;
  std::vector<std::string_view> names;
  for (const NamedDType& dtype : kTableDTypes) names.push_back(dtype.name);
  throw InputError(fmt::format("`{}` is no dtype; there are {}", spelling, fmt::join(names, ", ")));
}

std::optional<DType> plain_dtype(std::string_view spelling) {
  const NamedDType* dtype = find_dtype(spelling);
  return dtype != nullptr && dtype->is_plain() ? std::optional(dtype->lane) : std::nullopt;
}

std::string plain_dtype_names() {
  std::vector<std::string_view> names;
  for (int i = 0; i <= static_cast<int>(DType::Double); ++i) names.push_back(dtype_name(static_cast<DType>(i)));
  return fmt::to_string(fmt::join(names, ", "));
}

std::string_view dtype_name(DType dtype) {
  return std::find_if(kDTypes.begin(), kDTypes.end(), [&](const NamedDType& row) { return row.lane == dtype; })->name;
}

Number largest_value(DType dtype) {
  if (dtype == DType::Bool) return 1;
  if (!is_floating(dtype)) return static_cast<Number>(all_bits_of(dtype) >> (is_signed_integer(dtype) ? 1 : 0));
  if (dtype == DType::Fp8E8m0) return decode(dtype, kE8m0Nan - 1);
  const arith::Conversion saturating{.from = DType::Double, .to = dtype, .saturates = true};
  return decode(dtype, arith::convert_bits(saturating, bits_of_double(INFINITY)));
}

Number lowest_value(DType dtype) {
  if (!is_floating(dtype)) return is_signed_integer(dtype) ? -largest_value(dtype) - 1 : 0;
  return dtype == DType::Fp8E8m0 ? decode(dtype, 0) : -largest_value(dtype);
}

bool can_hold(DType dtype, Number value) {
  const Number stored = decode(dtype, encode(dtype, value));
  return is_floating(dtype) ? !std::isfinite(value) || std::isfinite(stored) : stored == value;
}

Number decode(DType dtype, uint64_t bits) {
  if (dtype == DType::Float) return std::bit_cast<float>(static_cast<uint32_t>(bits));
  if (dtype == DType::Half) return HalfBits::decode(bits);
  if (dtype == DType::Bfloat16) return Bfloat16Bits::decode(bits);
  if (is_signed_integer(dtype)) {
    const uint32_t unused = 64 - abi::bits_of(dtype);
    return static_cast<Number>(static_cast<int64_t>(bits << unused) >> unused);
  }
  if (!is_floating(dtype)) return static_cast<Number>(bits);
  if (dtype == DType::Fp8E8m0) {
    return bits == kE8m0Nan ? NAN : std::ldexp(Number{1}, static_cast<int>(bits) - kE8m0Bias);
  }
  return std::bit_cast<double>(
      dtype == DType::Double ? with_one_nan(bits) : arith::convert_bits({.from = dtype, .to = DType::Double}, bits));
}

uint64_t encode(DType dtype, Number value) {
  if (dtype == DType::Float) return SingleBits::encode(static_cast<double>(value));
  if (dtype == DType::Half) return HalfBits::encode(static_cast<double>(value));
  if (dtype == DType::Bfloat16) return Bfloat16Bits::encode(static_cast<double>(value));
  if (dtype == DType::Bool) return value != 0 ? 1 : 0;
  if (!is_floating(dtype)) {
    const Number held = std::isnan(value) ? 0 : std::clamp(value, lowest_value(dtype), largest_value(dtype));
    return held < 0 ? static_cast<int64_t>(held) & all_bits_of(dtype) : static_cast<uint64_t>(held);
  }
  if (dtype == DType::Fp8E8m0) {
    if (!(value > 0) || std::isinf(value)) return kE8m0Nan;
    return std::clamp(std::ilogb(value * 4 / 3) + kE8m0Bias, 0, static_cast<int>(kE8m0Nan) - 1);
  }
  return dtype == DType::Double ? with_one_nan(bits_of_double(value))
                                : arith::convert_bits({.from = DType::Double, .to = dtype}, bits_of_double(value));
}

uint64_t load_bits(DType dtype, const std::byte* data, int64_t position) {
  if (abi::bits_of(dtype) == 4) return std::to_integer<uint64_t>(data[position / 2]) >> position % 2 * 4 & 0xF;
  uint64_t bits = 0;
  with_bytes_of(dtype, [&](auto bytes) { std::memcpy(&bits, data + position * bytes, bytes); });
  return bits;
}

void store_bits(DType dtype, std::byte* data, int64_t position, uint64_t bits) {
  if (abi::bits_of(dtype) != 4) {
    return with_bytes_of(dtype, [&](auto bytes) { std::memcpy(data + position * bytes, &bits, bytes); });
  }
  const int64_t shift = position % 2 * 4;
  std::byte& pair = data[position / 2];
  pair = (pair & (std::byte{0xF0} >> shift)) | (static_cast<std::byte>(bits & 0xF) << shift);
}

std::string element_text(DType dtype, Number value) {
  if (!is_floating(dtype) && value == std::trunc(value)) return fmt::format("{:.0f}", value);
  if (dtype == DType::Double) return fmt::format("{}", static_cast<double>(value));
  return fmt::format("{}", static_cast<float>(value));
}

}  // namespace ascsim::tool
