// The portable backend: one lane at a time. It defines the results, and covers what is too rare for the vector unit.
#include "sim/arith/arith.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <type_traits>

#include "ascsim/ascendc/number_types.h"
#include "sim/arith/lane_traits.h"
#include "sim/arith/simd.h"

namespace ascsim::arith {
namespace {

using Real = float;
using Word = int32_t;

Real real(float value) { return value; }
Word word(int32_t value) { return value; }
Word bits_of(Real x) { return std::bit_cast<Word>(x); }
Real from_bits(Word bits) { return std::bit_cast<Real>(bits); }
Real to_real(Word value) { return static_cast<Real>(value); }
Real pick(bool first, Real a, Real b) { return first ? a : b; }
bool is_nan(Real x) { return std::isnan(x); }
Real root(Real x) { return std::sqrt(x); }
Real fused(Real a, Real b, Real c) { return std::fma(a, b, c); }
template <int kBits>
Word shifted_left(Word value) {
  return value << kBits;
}
template <int kBits>
Word shifted_right(Word value) {
  return value >> kBits;
}

template <class T>
struct Plain {
  using Lane = T;
};
struct Half : HalfLimits, Plain<half> {};
struct Bfloat16 : Bfloat16Limits, Plain<bfloat16_t> {};
struct Float : FloatLimits, Plain<float> {};

template <class From, class To, auto formula, int kArity>
void map_lanes(void* dst, const Sources& sources, size_t count) {
  using Lane = typename From::Lane;
  const Sources from = sources;
  for (size_t i = 0; i < count; ++i) {
    std::array<Lane, 3> in{};
    for (int n = 0; n < kArity; ++n) {
      std::memcpy(&in[n], static_cast<const std::byte*>(from[n].data) + i * from[n].step * sizeof(Lane), sizeof(Lane));
    }
    const typename To::Lane out = formula(in[0], in[1], in[2]);
    std::memcpy(static_cast<std::byte*>(dst) + i * sizeof out, &out, sizeof out);
  }
}

#include "sim/arith/float_formulas-inl.h"

// Powers and the other logarithms go through doubles, with series of our own: C libraries differ in the last bit.
double precise_ln(double x) {
  int exponent = 0;
  static_cast<void>(std::frexp(x * std::numbers::sqrt2, &exponent));
  const double near_one = std::ldexp(x, 1 - exponent);
  const double s = (near_one - 1) / (near_one + 1);
  double series = 0;
  for (int odd = 23; odd > 0; odd -= 2) series = series * s * s + 1.0 / odd;
  return (exponent - 1) * std::numbers::ln2 + 2 * s * series;
}

double precise_exp(double x) {
  x = std::clamp(x, -200.0, 200.0);
  const double k = std::nearbyint(x * std::numbers::log2e);
  const double r = x - k * std::numbers::ln2;
  double series = 1;
  for (int term = 13; term > 0; --term) series = 1 + series * r / term;
  return std::ldexp(series, static_cast<int>(k));
}

bool is_ordinary(Real x) { return std::isfinite(x) && x != 0; }

Real power(Real x, Real y, Real /*unused*/) {
  // The C standard fixes these cases to the bit.
  if (!is_ordinary(x) || !is_ordinary(y) || (x < 0 && y != std::trunc(y))) return with_one_nan(std::pow(x, y));
  if (y == 2) return x * x;
  const auto magnitude = static_cast<Real>(precise_exp(y * precise_ln(std::fabs(x))));
  return x < 0 && std::fmod(y, 2) != 0 ? -magnitude : magnitude;
}

template <int kBase>
Real logarithm_to_base(Real x, Real /*unused*/, Real /*unused*/) {
  if (!is_ordinary(x) || x < 0) return with_one_nan(logarithm(x));
  return static_cast<Real>(precise_ln(x) * (kBase == 2 ? std::numbers::log2e : std::numbers::log10e));
}

template <class T>
T integer_power(T base, T exponent) {
  if (!(exponent > 0) && exponent != 0) {
    if (base == static_cast<T>(-1)) return exponent % 2 == 0 ? 1 : base;
    return base == 1;
  }
  uint64_t result = 1;
  for (auto factor = static_cast<uint64_t>(+base); exponent != 0; exponent /= 2, factor *= factor) {
    if (exponent % 2 != 0) result *= factor;
  }
  return static_cast<T>(result);
}

// Wide enough for every exact result but the largest unsigned products.
__extension__ using Wide = __int128;

template <class T>
T saturated(Wide value) {
  return static_cast<T>(std::clamp<Wide>(value, std::numeric_limits<T>::min(), std::numeric_limits<T>::max()));
}

template <class T>
T saturating_product(T a, T b) {
  T product = 0;
  if (!__builtin_mul_overflow(a, b, &product)) return product;
  return (a > 0) == (b > 0) ? std::numeric_limits<T>::max() : std::numeric_limits<T>::min();
}

template <class T, Op op>
T integer_lane(T a, [[maybe_unused]] T b, [[maybe_unused]] T c) {
  using enum Op;
  [[maybe_unused]] const Wide x = +a;
  [[maybe_unused]] const Wide y = +b;
  [[maybe_unused]] const uint64_t product = static_cast<uint64_t>(x) * static_cast<uint64_t>(y);
  [[maybe_unused]] const int distance = std::min<uint64_t>(static_cast<std::make_unsigned_t<T>>(b), 65);
  constexpr T kSign = std::numeric_limits<T>::min();
  if constexpr (op == Copy) return a;
  if constexpr (op == Add) return static_cast<T>(x + y);
  if constexpr (op == Sub) return static_cast<T>(x - y);
  if constexpr (op == Mul) return static_cast<T>(product);
  if constexpr (op == Div) return static_cast<T>(b == 0 ? -1 : x / y);
  if constexpr (op == Max) return std::max(a, b);
  if constexpr (op == Min) return std::min(a, b);
  if constexpr (op == MulAdd) return static_cast<T>(product + c);
  if constexpr (op == MulAddRelu) return std::max<T>(static_cast<T>(product + c), 0);
  if constexpr (op == AddRelu) return std::max<T>(static_cast<T>(x + y), 0);
  if constexpr (op == SubRelu) return std::max<T>(static_cast<T>(x - y), 0);
  if constexpr (op == Power) return integer_power(a, b);
  if constexpr (op == Abs) return static_cast<T>(x < 0 ? -x : x);
  if constexpr (op == Neg) return static_cast<T>(-x);
  if constexpr (op == Relu) return std::max<T>(a, 0);
  if constexpr (op == Reciprocal) return static_cast<T>(a == 0 ? -1 : 1 / x);
  if constexpr (op == And) return a & b;
  if constexpr (op == Or) return a | b;
  if constexpr (op == Not) return ~a;
  if constexpr (op == ShiftLeft) return static_cast<T>(x << distance);
  if constexpr (op == ShiftRight) return static_cast<T>(x >> distance);
  if constexpr (op == ShiftRightRounded) return static_cast<T>((x + (Wide{kSign != 0} << distance) / 2) >> distance);
  if constexpr (op == SaturatingAdd) return saturated<T>(x + y);
  if constexpr (op == SaturatingSub) return saturated<T>(x - y);
  if constexpr (op == SaturatingMul) return saturating_product(a, b);
}

template <class T, Op... ops>
LaneFunction find_integer_function(Op op) {
  LaneFunction found = nullptr;
  ((op == ops ? found = map_lanes<Plain<T>, Plain<T>, integer_lane<T, ops>, arity_of(ops)> : found), ...);
  return found;
}

template <class T>
LaneFunction integer_function(Op op) {
  using enum Op;
  return find_integer_function<T, Copy, Add, Sub, Mul, Div, Max, Min, MulAdd, MulAddRelu, AddRelu, SubRelu, Power, Abs,
                               Neg, Relu, Reciprocal, And, Or, Not, ShiftLeft, ShiftRight, ShiftRightRounded,
                               SaturatingAdd, SaturatingSub, SaturatingMul>(op);
}

template <class Format>
LaneFunction any_float_function(Op op) {
  switch (op) {
    case Op::Power: return map_lanes<Format, Format, power, 2>;
    case Op::Log2: return map_lanes<Format, Format, logarithm_to_base<2>, 1>;
    case Op::Log10: return map_lanes<Format, Format, logarithm_to_base<10>, 1>;
    default: return float_function<Format>(op);
  }
}

LaneFunction portable_function(Op op, ElementType type) {
  switch (type) {
    case ElementType::Int8: return integer_function<int8_t>(op);
    case ElementType::Uint8: return integer_function<uint8_t>(op);
    case ElementType::Int16: return integer_function<int16_t>(op);
    case ElementType::Uint16: return integer_function<uint16_t>(op);
    case ElementType::Int32: return integer_function<int32_t>(op);
    case ElementType::Uint32: return integer_function<uint32_t>(op);
    case ElementType::Int64: return integer_function<int64_t>(op);
    case ElementType::Uint64: return integer_function<uint64_t>(op);
    case ElementType::Half: return any_float_function<Half>(op);
    case ElementType::Bfloat16: return any_float_function<Bfloat16>(op);
    case ElementType::Float: return any_float_function<Float>(op);
    default: return nullptr;
  }
}

// Operations on bits see only the width of a type.
ElementType as_operated_on(Op op, ElementType type) {
  if (op != Op::Copy && op != Op::And && op != Op::Or && op != Op::Not) return type;
  switch (abi::bits_of(type)) {
    case 8: return ElementType::Uint8;
    case 16: return ElementType::Uint16;
    case 32: return ElementType::Uint32;
    case 64: return ElementType::Uint64;
    default: return type;
  }
}

LaneFunction find_fastest(Op op, ElementType type) {
  const LaneFunction simd = simd_lane_function(op, as_operated_on(op, type));
  return simd != nullptr ? simd : portable_function(op, as_operated_on(op, type));
}

// Every instruction asks, and the search takes longer than one register's arithmetic.
constexpr size_t kTabledOps = static_cast<size_t>(Op::FlushSubnormal) + 1;
constexpr size_t kTabledTypes = static_cast<size_t>(ElementType::Fp4E1m2) + 1;

auto table_of_fastest() {
  std::array<LaneFunction, kTabledTypes * kTabledOps> table{};
  for (size_t at = 0; at < table.size(); ++at) {
    table[at] = find_fastest(static_cast<Op>(at % kTabledOps), static_cast<ElementType>(at / kTabledOps));
  }
  return table;
}

}  // namespace

LaneFunction lane_function(Op op, ElementType type, Backend backend) {
  if (backend == Backend::Portable) return portable_function(op, as_operated_on(op, type));
  static const auto kFastest = table_of_fastest();
  const auto row = static_cast<size_t>(type);
  const auto column = static_cast<size_t>(op);
  return row < kTabledTypes && column < kTabledOps ? kFastest[row * kTabledOps + column] : find_fastest(op, type);
}

bool has_simd() { return simd_lane_function(Op::Add, ElementType::Float) != nullptr; }

}  // namespace ascsim::arith
