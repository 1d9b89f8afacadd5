#include "sim/isa/cube/quantiser.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include "sim/isa/cube/registers.h"
#include "sim/isa/vector_modes.h"

namespace ascsim::cube {
namespace {

constexpr auto kQuantisationModes = [] {
  using enum ElementType;
  using enum Quantisation;
  constexpr auto kCast = QuantisationMode::Scale::None;
  constexpr auto kOne = QuantisationMode::Scale::One;
  constexpr auto kEach = QuantisationMode::Scale::ByColumn;
  return std::to_array<QuantisationMode>({
      {None, "NoQuant", Float, Float, kCast, false},
      {None, "NoQuant", Int32, Int32, kCast, false},
      {FloatToHalf, "F322F16", Float, Half, kCast, false},
      {FloatToBfloat16, "F322BF16", Float, Bfloat16, kCast, false},
      {IntToHalf, "DEQF16", Int32, Half, kOne, false},
      {IntToHalfByColumn, "VDEQF16", Int32, Half, kEach, false},
      {IntToByte, "REQ8", Int32, Int8, kOne, false},
      {IntToByteByColumn, "VREQ8", Int32, Int8, kEach, false},
      {FloatToByte, "QF322B8_PRE", Float, Int8, kOne, false},
      {FloatToByteByColumn, "VQF322B8_PRE", Float, Int8, kEach, false},
      {FloatToFp8, "QF322FP8_PRE", Float, Fp8E4m3, kOne, true},
      {FloatToFp8ByColumn, "VQF322FP8_PRE", Float, Fp8E4m3, kEach, true},
      {FloatToHifloat8, "QF322HIF8_PRE", Float, Hifloat8, kOne, true, abi::Rounding::NearestAway},
      {FloatToHifloat8ByColumn, "VQF322HIF8_PRE", Float, Hifloat8, kEach, true, abi::Rounding::NearestAway},
      {FloatToHybridHifloat8, "QF322HIF8_PRE_HYBRID", Float, Hifloat8, kOne, true, abi::Rounding::Hybrid},
      {FloatToHybridHifloat8ByColumn, "VQF322HIF8_PRE_HYBRID", Float, Hifloat8, kEach, true, abi::Rounding::Hybrid},
      {IntToBfloat16, "QS322BF16_PRE", Int32, Bfloat16, kOne, true},
      {IntToBfloat16ByColumn, "VQS322BF16_PRE", Int32, Bfloat16, kEach, true},
      {ScaledFloatToHalf, "QF322F16_PRE", Float, Half, kOne, true},
      {ScaledFloatToHalfByColumn, "VQF322F16_PRE", Float, Half, kEach, true},
      {ScaledFloatToBfloat16, "QF322BF16_PRE", Float, Bfloat16, kOne, true},
      {ScaledFloatToBfloat16ByColumn, "VQF322BF16_PRE", Float, Bfloat16, kEach, true},
      {FloatToFloat, "QF322F32_PRE", Float, Float, kOne, true},
      {FloatToFloatByColumn, "VQF322F32_PRE", Float, Float, kEach, true},
  });
}();

// The word's offset is a signed number of 9 bits, and its bit 46 asks for a signed result.
std::byte byte_from(float value, uint64_t word) {
  const int64_t offset = (field_of(word, 37, 9) ^ 256) - 256;
  const auto whole = static_cast<int64_t>(std::isnan(value) ? 0 : std::nearbyint(std::clamp(value, -256.0F, 255.0F)));
  const int64_t least = field_of(word, 46, 1) != 0 ? -128 : 0;
  return static_cast<std::byte>(std::clamp(whole + offset, least, least + 255));
}

}  // namespace

const QuantisationMode* find_mode(const ApiCall& call, Quantisation id, ElementType from, ElementType to) {
  const ElementType result = to == ElementType::Uint8 ? ElementType::Int8 : to;
  const char* name = nullptr;
  for (const QuantisationMode& mode : kQuantisationModes) {
    if (mode.id != id) continue;
    name = mode.name;
    if (mode.from != from || mode.to != result) continue;
    return has_form(call, !mode.is_extended || has_extended_api(call), mode.name) ? &mode : nullptr;
  }
  if (name == nullptr) call.unsupported(fmt::format("quantisation mode {}", static_cast<int>(id)));
  call.require(false, "quantPre is {}, which does not turn {} into {}", name, abi::name_of(from), abi::name_of(to));
  return nullptr;
}

Quantiser::Quantiser(const ApiCall& call, const QuantisationMode& mode, bool relu)
    : mode_(&mode),
      relu_(relu),
      may_shift_(!has_extended_api(call)),
      narrow_(
          {.from = ElementType::Float,
           .to = arith::is_integer(mode.to) ? ElementType::Float : mode.to,
           .rounding = mode.rounding,
           .saturates = saturates_floats(call),
           .keeps_nan = mode.to == ElementType::Fp8E4m3 && call.state<VectorModes>().bit(VectorModes::kKeepsFp8Nan)}) {}

// Only the top 19 bits of the word's float count. On 910b, bit 36 first narrows an integer to 16 bits.
float Quantiser::scaled(const std::byte* element, uint64_t word) const {
  int32_t bits = 0;
  std::memcpy(&bits, element, sizeof bits);
  const bool is_whole = mode_->from == ElementType::Int32;
  if (is_whole && may_shift_ && field_of(word, 36, 1) != 0)
    bits = std::clamp(bits >> (field_of(word, 32, 4) + 1), INT16_MIN, INT16_MAX);
  const float value = is_whole ? static_cast<float>(bits) : std::bit_cast<float>(bits);
  if (relu_ && value < 0) return 0;
  if (mode_->scale == QuantisationMode::Scale::None) return value;
  const float product = value * std::bit_cast<float>(static_cast<uint32_t>(word) & 0xFFFFE000);
  return std::isnan(product) ? std::bit_cast<float>(INT32_MAX) : product;
}

void Quantiser::convert_line(std::byte* to, const std::byte* from, const uint64_t* words) const {
  if (mode_->to == ElementType::Int32) {
    std::array<int32_t, kLines> values{};
    std::memcpy(values.data(), from, sizeof values);
    for (int32_t& value : values) value = std::max(value, 0);
    std::memcpy(to, values.data(), sizeof values);
    return;
  }
  std::array<float, kLines> values{};
  for (int64_t i = 0; i < kLines; ++i) values[i] = scaled(from + 4 * i, words[i]);
  if (mode_->to == ElementType::Float) {
    std::memcpy(to, values.data(), sizeof values);
  } else if (mode_->to == ElementType::Int8) {
    for (int64_t i = 0; i < kLines; ++i) to[i] = byte_from(values[i], words[i]);
  } else {
    narrow_(to, values.data(), kLines);
  }
}

void Quantiser::operator()(std::byte* to, const std::byte* from, int64_t lines, const uint64_t* words) const {
  if (relu_ || mode_->scale != QuantisationMode::Scale::None) {
    const int64_t line_bytes = kLines * abi::bytes_of(mode_->to);
    for (int64_t line = 0; line < lines; ++line)
      convert_line(to + line * line_bytes, from + line * kResultLineBytes, words);
  } else if (mode_->from == mode_->to) {
    std::memcpy(to, from, lines * kResultLineBytes);
  } else {
    narrow_(to, from, lines * kLines);
  }
}

}  // namespace ascsim::cube
