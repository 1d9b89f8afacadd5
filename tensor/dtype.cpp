#include "tensor/dtype.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>
#include <cmath>
#include <cstring>
#include <limits>
#include <stdexcept>

#include "ascsim/abi/float_format.h"

namespace ascsim::tool {
namespace {

static_assert(std::numeric_limits<Number>::digits >= 64);
static_assert(std::endian::native == std::endian::little);

struct Traits {
  DType dtype;
  std::array<std::string_view, 4> names;
  bool is_signed = false;
  const abi::FloatFormat* format = nullptr;
};

constexpr std::array<Traits, 13> kTraits{{
    {DType::Bool, {"bool"}},
    {DType::Int8, {"int8", "i8", "s8"}, true},
    {DType::Uint8, {"uint8", "u8"}},
    {DType::Int16, {"int16", "i16", "s16"}, true},
    {DType::Uint16, {"uint16", "u16"}},
    {DType::Int32, {"int32", "i32", "s32"}, true},
    {DType::Uint32, {"uint32", "u32"}},
    {DType::Int64, {"int64", "i64", "s64"}, true},
    {DType::Uint64, {"uint64", "u64"}},
    {DType::Half, {"float16", "fp16", "f16", "half"}, true, &abi::kHalfFormat},
    {DType::Bfloat16, {"bfloat16", "bf16"}, true, &abi::kBfloat16Format},
    {DType::Float, {"float32", "fp32", "f32", "float"}, true, &abi::kFloatFormat},
    {DType::Double, {"float64", "fp64", "f64", "double"}, true, &abi::kDoubleFormat},
}};

const Traits& traits_of(DType dtype) {
  const auto index = static_cast<size_t>(dtype);
  if (index >= kTraits.size() || kTraits[index].dtype != dtype) {
    throw std::logic_error(fmt::format("the host has no tensors of {}", abi::name_of(dtype)));
  }
  return kTraits[index];
}

uint64_t encode(const abi::FloatFormat& format, Number value) {
  return format.encode(abi::kDoubleFormat.decode(std::bit_cast<uint64_t>(static_cast<double>(value))));
}

}  // namespace

std::optional<DType> dtype_named(std::string_view name) {
  std::string lower(name);
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  std::string_view bare = lower;
  for (const std::string_view prefix : {"torch.", "np.", "numpy.", "dt_", "acl_"}) {
    if (bare.starts_with(prefix)) bare.remove_prefix(prefix.size());
  }
  if (bare.ends_with("_t")) bare.remove_suffix(2);
  for (const Traits& traits : kTraits) {
    if (!bare.empty() && std::count(traits.names.begin(), traits.names.end(), bare) > 0) return traits.dtype;
  }
  return std::nullopt;
}

std::string_view dtype_name(DType dtype) { return traits_of(dtype).names[0]; }

std::string all_dtype_names() {
  std::string names;
  for (const Traits& traits : kTraits) names.append(names.empty() ? "" : ", ").append(traits.names[0]);
  return names;
}

bool is_floating(DType dtype) { return traits_of(dtype).format != nullptr; }

bool can_hold(DType dtype, Number value) {
  const Traits& traits = traits_of(dtype);
  if (traits.format != nullptr) {
    return !std::isfinite(value) || encode(*traits.format, std::fabs(value)) < traits.format->infinity();
  }
  const int value_bits = dtype == DType::Bool ? 1 : static_cast<int>(abi::bits_of(dtype)) - traits.is_signed;
  const Number end = std::ldexp(Number{1}, value_bits);
  return value == std::trunc(value) && value < end && value >= (traits.is_signed ? -end : 0);
}

Number load_element(DType dtype, const std::byte* from) {
  if (dtype == DType::Float) {
    float value = 0;
    std::memcpy(&value, from, sizeof value);
    return value;
  }
  const Traits& traits = traits_of(dtype);
  uint64_t bits = 0;
  std::memcpy(&bits, from, abi::bytes_of(dtype));
  if (traits.format != nullptr) return std::bit_cast<double>(abi::kDoubleFormat.encode(traits.format->decode(bits)));
  if (!traits.is_signed) return static_cast<Number>(bits);
  const uint32_t unused = 64 - abi::bits_of(dtype);
  return static_cast<Number>(static_cast<int64_t>(bits << unused) >> unused);
}

void store_element(DType dtype, Number value, std::byte* to) {
  if (dtype == DType::Float && !std::isnan(value)) {
    const auto rounded = static_cast<float>(static_cast<double>(value));
    std::memcpy(to, &rounded, sizeof rounded);
    return;
  }
  const abi::FloatFormat* format = traits_of(dtype).format;
  const uint64_t bits = format != nullptr ? encode(*format, value)
                        : value < 0       ? static_cast<uint64_t>(static_cast<int64_t>(value))
                                          : static_cast<uint64_t>(value);
  std::memcpy(to, &bits, abi::bytes_of(dtype));
}

std::string element_text(DType dtype, Number value) {
  if (!is_floating(dtype)) return fmt::format("{:.0f}", value);
  if (dtype == DType::Double) return fmt::format("{}", static_cast<double>(value));
  return fmt::format("{}", static_cast<float>(value));
}

}  // namespace ascsim::tool
