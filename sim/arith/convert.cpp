// The portable conversions: every type is decoded to an exact number, which is then rounded once.
#include "sim/arith/convert.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>
#include <vector>

#include "sim/arith/simd.h"

namespace ascsim::arith {
namespace {

using abi::Exact;
using abi::FloatFormat;
using enum abi::ElementType;

constexpr uint64_t kE4m3Largest = 0x7E;
constexpr uint64_t kHifloat8Sign = 0x80;  // alone it means NaN
constexpr uint64_t kHifloat8Infinity = 0x6F;

FloatFormat format_of(ElementType type) {
  switch (type) {
    case Half: return abi::kHalfFormat;
    case Bfloat16: return abi::kBfloat16Format;
    case Double: return abi::kDoubleFormat;
    case Fp8E4m3: return {4, 3};
    case Fp8E5m2: return {5, 2};
    case Fp4E2m1: return {2, 1};
    case Fp4E1m2: return {1, 2};
    default: return abi::kFloatFormat;
  }
}

bool is_signed(ElementType type) {
  return type == Int4 || type == Int8 || type == Int16 || type == Int32 || type == Int64;
}

// E1M2 has a bias of 1, where IEEE's pattern would give it 0.
int extra_bias(ElementType type) { return type == Fp4E1m2 ? 1 : 0; }

// A prefix says how many of the other bits are exponent; the exponent is a sign and a magnitude with a hidden one.
Exact hifloat8_magnitude(uint64_t bits) {
  if (bits < 8) return {Exact::Kind::Finite, false, bits != 0, static_cast<int>(bits) - 23};
  if (bits < 16) return {Exact::Kind::Finite, false, bits, -3};
  const int exponent_bits = bits < 32 ? 1 : 1 + static_cast<int>(bits >> 5);
  const int fraction_bits = std::min(3, 5 - exponent_bits);
  const int hidden = 1 << (exponent_bits - 1);
  const auto field = static_cast<int>(bits >> fraction_bits);
  const int exponent = (hidden | (field & (hidden - 1))) * ((field & hidden) != 0 ? -1 : 1);
  const uint64_t one = uint64_t{1} << fraction_bits;
  return {Exact::Kind::Finite, false, one | (bits & (one - 1)), exponent - fraction_bits};
}

double size_of(Exact value) { return std::ldexp(static_cast<double>(value.magnitude), value.exponent); }

// Away from 1, hybrid rounding compares the first bits that are lost with a threshold made of the source's last bits.
bool hybrid_rounds_up(Exact value, ElementType from, double share_of_step) {
  const int exponent = value.top_exponent();
  if (exponent < -23) return false;
  if (std::abs(exponent) < 4) return share_of_step >= 0.5;
  const uint64_t significand = value.in_units(exponent - format_of(from).fraction_bits, abi::Rounding::TowardZero);
  const double threshold = from == Half ? static_cast<double>(significand % 2 * 2 + 1) / 4
                                        : static_cast<double>(significand % 16384) / 16384;
  return share_of_step >= threshold;
}

// Unless it is hybrid, the rounding is to nearest with ties away. Infinity takes the place of the largest code.
uint64_t encode_hifloat8(Exact value, const Conversion& conversion) {
  static const auto ascending = [] {
    std::vector<std::pair<double, uint64_t>> codes;
    codes.reserve(kHifloat8Sign);
    for (uint64_t bits = 0; bits < kHifloat8Sign; ++bits) codes.emplace_back(size_of(hifloat8_magnitude(bits)), bits);
    std::sort(codes.begin(), codes.end());
    return codes;
  }();
  if (value.kind == Exact::Kind::NaN) return conversion.saturates && !conversion.keeps_nan ? 0 : kHifloat8Sign;
  const double size = value.kind == Exact::Kind::Infinite ? INFINITY : size_of(value);
  const auto last = ascending.end() - (conversion.saturates ? 2 : 1);
  auto above = std::lower_bound(ascending.begin() + 1, last, std::pair<double, uint64_t>{size, 0});
  if (size == above->first && above != last) ++above;
  const double share_of_step = (size - above[-1].first) / (above->first - above[-1].first);
  const bool is_hybrid = conversion.rounding == abi::Rounding::Hybrid && size > 0 && share_of_step < 1;
  if (!(is_hybrid ? hybrid_rounds_up(value, conversion.from, share_of_step) : share_of_step >= 0.5)) --above;
  return above->second | (value.negative && above->second != 0 ? kHifloat8Sign : 0);
}

Exact decode(ElementType type, uint64_t bits) {
  if (is_integer(type)) {
    const uint32_t unused = 64 - abi::bits_of(type);
    return is_signed(type) ? Exact::of_integer(static_cast<int64_t>(bits << unused) >> unused)
                           : Exact::of_integer(bits);
  }
  if (type == Hifloat8) {
    Exact value = hifloat8_magnitude(bits & ~kHifloat8Sign);
    value.negative = bits >= kHifloat8Sign;
    if ((bits & ~kHifloat8Sign) == kHifloat8Infinity) value.kind = Exact::Kind::Infinite;
    if (bits == kHifloat8Sign) value.kind = Exact::Kind::NaN;
    return value;
  }
  const FloatFormat format = format_of(type);
  const bool finite = abi::bits_of(type) == 4 || (type == Fp8E4m3 && (bits & format.nan()) != format.nan());
  Exact value = finite ? format.decode_finite(bits) : format.decode(bits);
  value.exponent -= extra_bias(type);
  return value;
}

uint64_t encode_integer(Exact value, const Conversion& conversion) {
  if (value.kind == Exact::Kind::NaN || (value.kind == Exact::Kind::Finite && value.magnitude == 0)) return 0;
  const uint64_t all = UINT64_MAX >> (64 - abi::bits_of(conversion.to));
  const uint64_t largest = is_signed(conversion.to) ? all / 2 : all;
  const uint64_t limit = value.negative ? all - largest : largest;
  uint64_t size = limit;
  if (value.kind == Exact::Kind::Finite) {
    const uint64_t low_bits = value.exponent < 64 ? value.in_units(0, conversion.rounding) : 0;
    const bool fits = value.top_exponent() < 64 && low_bits <= limit;
    if (fits || !conversion.saturates) size = low_bits;
  }
  return (value.negative ? 0 - size : size) & all;
}

uint64_t encode_float(Exact value, const Conversion& conversion) {
  const ElementType type = conversion.to;
  const FloatFormat format = format_of(type);
  const bool only_numbers = abi::bits_of(type) == 4;
  const bool saturates = conversion.saturates || only_numbers;
  if (value.kind == Exact::Kind::NaN) return only_numbers || (saturates && !conversion.keeps_nan) ? 0 : format.nan();
  if (!saturates && type != Fp8E4m3) return format.encode(value, conversion.rounding);
  value.exponent += extra_bias(type);
  const uint64_t largest = type == Fp8E4m3 ? kE4m3Largest : (only_numbers ? format.sign() : format.infinity()) - 1;
  const uint64_t size =
      value.kind == Exact::Kind::Finite ? format.encode_magnitude(value, conversion.rounding) : UINT64_MAX;
  if (size > largest && !saturates) return format.nan();
  return (value.negative ? format.sign() : 0) | std::min(size, largest);
}

// E8M0 is the exponent field of a bfloat16_t. It has no infinity, and its zero field means 2^-127.
uint64_t convert_bare_exponent(const Conversion& conversion, uint64_t bits) {
  constexpr FloatFormat kWide = abi::kBfloat16Format;
  constexpr uint64_t kNan = 0xFF;
  if (conversion.from == Fp8E8m0) {
    return kWide.encode(
        {bits == kNan ? Exact::Kind::NaN : Exact::Kind::Finite, false, 1, static_cast<int>(bits) - 127});
  }
  const uint64_t size = bits & ~kWide.sign();
  return size == kWide.infinity() ? kNan - 1 : size >> kWide.fraction_bits;
}

uint64_t load_lane(const std::byte* lanes, size_t index, uint32_t bits) {
  if (bits == 4) return std::to_integer<uint64_t>(lanes[index / 2]) >> index % 2 * 4 & 0xF;
  uint64_t value = 0;
  std::memcpy(&value, lanes + index * (bits / 8), bits / 8);
  return value;
}

void store_lane(std::byte* lanes, size_t index, uint32_t bits, uint64_t value) {
  if (bits != 4) {
    std::memcpy(lanes + index * (bits / 8), &value, bits / 8);
  } else {
    const auto nibble = static_cast<std::byte>(value);
    lanes[index / 2] = index % 2 == 0 ? nibble : lanes[index / 2] | nibble << 4;
  }
}

}  // namespace

uint64_t convert_bits(const Conversion& conversion, uint64_t bits) {
  if (conversion.from == Fp8E8m0 || conversion.to == Fp8E8m0) return convert_bare_exponent(conversion, bits);
  Exact value = decode(conversion.from, bits);
  if (is_integer(conversion.to)) return encode_integer(value, conversion);
  if (conversion.from == conversion.to && value.exponent < 0) {
    value.magnitude = value.in_units(0, conversion.rounding);
    value.exponent = 0;
  }
  return conversion.to == Hifloat8 ? encode_hifloat8(value, conversion) : encode_float(value, conversion);
}

Converter::Converter(Conversion conversion, Backend backend)
    : conversion_(conversion), simd_(backend == Backend::Fastest ? simd_conversion(conversion) : nullptr) {}

void Converter::operator()(void* dst, const void* src, size_t count) const {
  if (simd_ != nullptr) return simd_(dst, {Source{src}}, count);
  const uint32_t from_bits = abi::bits_of(conversion_.from);
  const uint32_t to_bits = abi::bits_of(conversion_.to);
  for (size_t i = 0; i < count; ++i) {
    const uint64_t lane = load_lane(static_cast<const std::byte*>(src), i, from_bits);
    store_lane(static_cast<std::byte*>(dst), i, to_bits, convert_bits(conversion_, lane));
  }
}

}  // namespace ascsim::arith
