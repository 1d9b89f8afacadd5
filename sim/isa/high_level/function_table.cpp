#include "sim/isa/high_level/function_table.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace ascsim::high_level {
namespace {

double logistic(double x) { return 1 / (1 + std::exp(-x)); }

double gelu_by_tanh(double x) {
  return x * logistic(2 * std::numbers::sqrt2 * std::numbers::inv_sqrtpi * (x + 0.044715 * x * x * x));
}

double gelu_by_parabola(double x) {
  const double distance = std::min(std::abs(0.7071 * x), 1.769) - 1.769;
  return x * (std::copysign(0.5 - 0.1444 * distance * distance, x) + 0.5);
}

// By reflection, then recurrence up to where the asymptotic series is exact enough.
double digamma(double x) {
  if (x == 0) return std::copysign(INFINITY, -x);
  if (x < 0 && x == std::floor(x)) return NAN;
  double sum = 0;
  if (x < 0) {
    sum = -std::numbers::pi / std::tan(std::numbers::pi * (x - std::floor(x)));
    x = 1 - x;
  }
  while (x < 12) sum -= 1 / x++;
  const double y = 1 / (x * x);
  return sum + std::log(x) - 0.5 / x - y * (1.0 / 12 - y * (1.0 / 120 - y * (1.0 / 252 - y / 240)));
}

// The whole part is exact, and the fraction a Taylor series of that many terms.
double exp_by_series(double x, double terms) {
  if (terms == 0 || std::isinf(x)) return std::exp(x);
  const double whole = std::floor(x);
  double series = 1;
  for (auto k = static_cast<int>(terms); k > 0; --k) series = 1 + series * (x - whole) / k;
  return std::exp(whole) * series;
}

Whole whole_power(Whole base, Whole exponent) {
  if (exponent < 0 && base != 1 && base != -1) return 0;
  uint64_t result = 1;
  auto square = static_cast<uint64_t>(base);
  for (exponent = exponent < 0 ? -exponent : exponent; exponent != 0; exponent /= 2, square *= square) {
    if (exponent % 2 != 0) result *= square;
  }
  return result;
}

// As the chips' Max and Min, these let NaN win.
template <class Number>
Number at_least(Number x, Number low) {
  return x < low || low != low ? low : x;  // NOLINT(misc-redundant-expression): a test for NaN
}
template <class Number>
Number at_most(Number x, Number high) {
  return x > high || high != high ? high : x;  // NOLINT(misc-redundant-expression): a test for NaN
}

#define ASCSIM_FORMULA(Number, formula) \
  []([[maybe_unused]] Number x, [[maybe_unused]] Number y, [[maybe_unused]] Number z) -> Number { return formula; }
#define ASCSIM_REAL(Name, formula) abi::Function::Name, #Name, ASCSIM_FORMULA(double, formula)
#define ASCSIM_WHOLE(formula) ASCSIM_FORMULA(Whole, formula)
#define ASCSIM_EXTENDED(Name, formula, ...) \
  { ASCSIM_REAL(Name, formula), {2}, {}, After, Never, __VA_ARGS__ }
#define ASCSIM_LOGICAL(Name, formula) ASCSIM_EXTENDED(Name, (formula) ? 1 : 0, nullptr, true)
#define ASCSIM_BITWISE(Name, formula) \
  { abi::Function::Name, #Name, nullptr, {1}, {}, After, Never, ASCSIM_WHOLE(formula) }

constexpr auto function_table() {
  using enum Barriers;
  using enum LaneFunction::Apart;
  // Passes are {arithmetic, transcendental, divisions}.
  // clang-format off
  return std::to_array<LaneFunction>({
      {ASCSIM_REAL(Acos, std::acos(x)), {37, 1}, {}, Before},
      {ASCSIM_REAL(Acosh, std::acosh(x)), {5, 2}},
      {ASCSIM_REAL(Asin, std::asin(x)), {34, 1}},
      {ASCSIM_REAL(Asinh, std::asinh(x)), {12, 2}},
      {ASCSIM_REAL(Atan, std::atan(x)), {53, 0, 4}, {20, 0, 1}},
      {ASCSIM_REAL(Atanh, std::atanh(x)), {4, 1, 1}, {}, Between},
      {ASCSIM_REAL(Cos, std::cos(x)), {34}, {80}},
      {ASCSIM_REAL(Cosh, std::cosh(x)), {3, 1, 1}},
      {ASCSIM_REAL(Sin, std::sin(x)), {28}, {80}},
      {ASCSIM_REAL(Sinh, std::sinh(x)), {4, 2}},
      {ASCSIM_REAL(Tan, std::tan(x)), {32, 0, 1}},
      {ASCSIM_REAL(Tanh, std::tanh(x)), {5, 1, 1}, {15, 1, 1}},
      {abi::Function::SinOfPair, "SinCos", ASCSIM_FORMULA(double, std::sin(x)), {80}},
      {abi::Function::CosOfPair, "SinCos", ASCSIM_FORMULA(double, std::cos(x)), {20}},

      {ASCSIM_REAL(Erf, std::erf(x)), {24, 0, 1}, {42, 1}},
      {ASCSIM_REAL(Erfc, std::erfc(x)), {38, 1, 2}},
      {ASCSIM_REAL(Lgamma, std::lgamma(x)), {84, 4, 2}, {}, Between},
      {ASCSIM_REAL(Digamma, digamma(x)), {98, 1, 8}},
      {ASCSIM_REAL(Exp, exp_by_series(x, y)), {0, 1}, {6, 1}},
      {ASCSIM_REAL(Log, std::log(x)), {0, 1}, {}, Between},
      {ASCSIM_REAL(Log2, std::log2(x)), {1, 1}},
      {ASCSIM_REAL(Log10, std::log10(x)), {1, 1}, {}, Between},
      {ASCSIM_REAL(Power, std::pow(x, y)), {38, 2}, {90, 2, 1}, After, Always, ASCSIM_WHOLE(whole_power(x, y))},
      {ASCSIM_REAL(Hypot, std::hypot(x, y)), {25, 1}},
      {ASCSIM_REAL(Fmod, std::fmod(x, y)), {3, 0, 1}, {120, 0, 11}, BeforeAndAfter, ForFloats},
      {ASCSIM_REAL(Fma, std::fma(x, y, z)), {2}},
      {ASCSIM_REAL(Axpy, x * y + z), {2}},

      {ASCSIM_REAL(Ceil, std::ceil(x)), {1}},
      {ASCSIM_REAL(Floor, std::floor(x)), {1}},
      {ASCSIM_REAL(Round, std::nearbyint(x)), {1}},
      {ASCSIM_REAL(Rint, std::nearbyint(x)), {2}},
      {ASCSIM_REAL(Trunc, std::trunc(x)), {1}},
      {ASCSIM_REAL(Frac, x - std::trunc(x)), {2}, {}, After, ForFloats},
      {ASCSIM_REAL(Sign, (x > 0) - (x < 0)), {8}, {}, After, Never, ASCSIM_WHOLE((x > 0) - (x < 0))},
      ASCSIM_EXTENDED(Clamp, at_most(at_least(x, y), z), ASCSIM_WHOLE(at_most(at_least(x, y), z))),
      {ASCSIM_REAL(ClampMax, at_most(x, y)), {1}, {}, Between},
      {ASCSIM_REAL(ClampMin, at_least(x, y)), {1}, {}, Between},

      {ASCSIM_REAL(Sigmoid, logistic(x)), {3, 1, 1}, {}, BeforeAndAfter},
      {ASCSIM_REAL(Silu, x * logistic(x)), {2, 1, 1}, {}, After, Always},
      {ASCSIM_REAL(Swish, x * logistic(y * x)), {2, 1, 1}, {}, After, Always},
      {ASCSIM_REAL(Gelu, gelu_by_tanh(x)), {10, 2, 1}},
      {ASCSIM_REAL(FasterGelu, x * logistic(1.702 * x)), {2, 1, 1}},
      {ASCSIM_REAL(FasterGeluV2, gelu_by_parabola(x)), {12, 0, 1}},
      {ASCSIM_REAL(GeGLU, x * gelu_by_tanh(y)), {6, 1, 1}, {}, After, ForFloats},
      {ASCSIM_REAL(SwiGLU, x * y * logistic(z * y)), {3, 1, 1}, {}, After, ForFloats},
      {ASCSIM_REAL(ReGlu, x * at_least(y, 0.0)), {3}},

      ASCSIM_EXTENDED(IsFinite, std::isfinite(x) ? 1 : 0, nullptr, true),
      ASCSIM_EXTENDED(IsInf, std::isinf(x) ? 1 : 0, nullptr, true),
      ASCSIM_EXTENDED(IsNan, std::isnan(x) ? 1 : 0, nullptr, true),
      ASCSIM_LOGICAL(LogicalAnd, x != 0 && y != 0),
      ASCSIM_LOGICAL(LogicalAnds, x != 0 && y != 0),
      ASCSIM_LOGICAL(LogicalOr, x != 0 || y != 0),
      ASCSIM_LOGICAL(LogicalOrs, x != 0 || y != 0),
      ASCSIM_LOGICAL(LogicalXor, (x != 0) != (y != 0)),
      ASCSIM_LOGICAL(LogicalNot, x == 0),

      {abi::Function::Xor, "Xor", nullptr, {4}, {}, After, Always, ASCSIM_WHOLE(x ^ y)},
      ASCSIM_BITWISE(BitwiseAnd, x & y),
      ASCSIM_BITWISE(BitwiseOr, x | y),
      ASCSIM_BITWISE(BitwiseXor, x ^ y),
      ASCSIM_BITWISE(BitwiseNot, ~x),
  });
  // clang-format on
}

#undef ASCSIM_FORMULA
#undef ASCSIM_REAL
#undef ASCSIM_WHOLE
#undef ASCSIM_EXTENDED
#undef ASCSIM_LOGICAL
#undef ASCSIM_BITWISE

constexpr auto kFunctions = function_table();

constexpr bool lists_every_function_in_order() {
  for (size_t i = 0; i < kFunctions.size(); ++i) {
    if (static_cast<size_t>(kFunctions[i].id) != i) return false;
  }
  return kFunctions.back().id == abi::Function::BitwiseNot;
}
static_assert(lists_every_function_in_order());

}  // namespace

const LaneFunction& describe(abi::Function id) { return kFunctions[static_cast<size_t>(id)]; }

}  // namespace ascsim::high_level
