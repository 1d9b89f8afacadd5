// The float operations, written once so that one lane and a vector of lanes take the same steps and round alike.
// No include guard: each backend includes this inside its own namespace, after it has defined
//   Real, Word   a float and an int32_t, or vectors of them, with the arithmetic, bitwise and comparison operators
//   real, word   constants;   bits_of, from_bits   reinterpretation;   to_real   conversion
//   pick, is_nan, root, fused, shifted_left<N>, shifted_right<N>
//   map_lanes<Format, Format, formula, arity>   the loop, a LaneFunction

inline constexpr float kInfinity = std::numeric_limits<float>::infinity();
inline constexpr float kNaN = std::numeric_limits<float>::quiet_NaN();
// ln 2 in two parts. The first has few enough bits that its product with an exponent is exact.
inline constexpr float kLn2High = 0.693359375F;
inline constexpr float kLn2Low = static_cast<float>(std::numbers::ln2 - 0.693359375);

inline Real with_one_nan(Real x) { return pick(is_nan(x), from_bits(word(INT32_MAX)), x); }
inline Real sign_of(Real x) { return from_bits(bits_of(x) & word(INT32_MIN)); }
inline Real magnitude_of(Real x) { return from_bits(bits_of(x) & word(INT32_MAX)); }
inline Real power_of_two(Word exponent) { return from_bits(shifted_left<23>(exponent + word(127))); }

inline Real greater_of(Real a, Real b) {
  const Real ordered = pick(a == b, from_bits(bits_of(a) & bits_of(b)), pick(a > b, a, b));
  return pick(is_nan(a), a, ordered);
}
inline Real lesser_of(Real a, Real b) {
  const Real ordered = pick(a == b, from_bits(bits_of(a) | bits_of(b)), pick(a < b, a, b));
  return pick(is_nan(a), a, ordered);
}
inline Real clamped(Real x, float low, float high) {
  return pick(x < real(low), real(low), pick(x > real(high), real(high), x));
}

// x = k ln 2 + r with |r| <= ln 2 / 2, then the Taylor series of e^r. Within one unit in the last place.
inline Real exponential(Real x) {
  // Adding this pushes the fraction out, which leaves the nearest whole number in the low bits.
  const Real rounder = real(0x1.8p23F);
  const Real bounded = pick(is_nan(x), real(0), clamped(x, -105, 89));
  const Real shifted = bounded * real(std::numbers::log2e_v<float>) + rounder;
  const Real k = shifted - rounder;
  const Real high = bounded - k * real(kLn2High);
  const Real low = k * real(kLn2Low);
  const Real r = high - low;
  const Real tail = real(1.0F / 120) + r * (real(1.0F / 720) + r * (real(1.0F / 5040) + r * real(1.0F / 40320)));
  const Real series = real(0.5F) + r * (real(1.0F / 6) + r * (real(1.0F / 24) + r * tail));
  const Real scaled = real(1) + (high + (r * r * series - low));
  // In two steps, since 2^k alone may be out of range.
  const Word exponent = bits_of(shifted) - bits_of(rounder);
  const Word first = shifted_right<1>(exponent);
  return pick(is_nan(x), x, scaled * power_of_two(first) * power_of_two(exponent - first));
}

// x = 2^k (1 + f) with 1 + f within a factor of sqrt 2 of one, then the series of 2 atanh(f / (2 + f)).
inline Real logarithm(Real x) {
  const auto tiny = x < real(std::numeric_limits<float>::min());
  const Word bits = bits_of(magnitude_of(pick(tiny, x * real(0x1p24F), x)));
  const Word exponent = shifted_right<23>(bits - bits_of(real(std::numbers::sqrt2_v<float> / 2)));
  const Real f = from_bits(bits - shifted_left<23>(exponent)) - real(1);
  const Real k = to_real(exponent) - pick(tiny, real(24), real(0));
  const Real s = f / (real(2) + f);
  const Real z = s * s;
  const Real tail = real(2.0F / 7) + z * (real(2.0F / 9) + z * real(2.0F / 11));
  const Real series = z * (real(2.0F / 3) + z * (real(2.0F / 5) + z * tail));
  const Real square = real(0.5F) * f * f;
  const Real result = k * real(kLn2High) + (f - (square - (s * (square + series) + k * real(kLn2Low))));
  const Real not_positive = pick(x == real(0), real(-kInfinity), real(kNaN));
  return pick(x > real(0), pick(x == real(kInfinity), x, result), not_positive);
}

// The nearest half, as a float. Adding 2^13 times the leading bit pushes out the bits that a half lacks.
inline Real nearest_half(Real x) {
  const Real size = magnitude_of(x);
  const Real leading = from_bits(bits_of(greater_of(size, real(HalfLimits::kLeastNormal))) & word(0x7F800000));
  const Real rounder = leading * real(0x1p13F);
  const Real rounded = pick(size >= real(65520), real(kInfinity), (size + rounder) - rounder);
  return from_bits(bits_of(rounded) | bits_of(sign_of(x)));
}

// What a table gives that is indexed by the first kBits of the fraction: the function at the middle of their range,
// rounded to 9 significant bits. That reproduces every result on the vendor's pages of Reciprocal and Rsqrt.
template <int kBits, class Function>
inline Real estimate(Real x, Function function) {
  constexpr int32_t kStep = 1 << (23 - kBits);
  constexpr int32_t kLastPlace = 1 << 15;
  const Real middle = from_bits((bits_of(x) & word(-kStep)) | word(kStep / 2));
  const Real exact = function(pick(x == real(0), x, pick(magnitude_of(x) < real(kInfinity), middle, x)));
  const Real size = pick(is_nan(exact), real(0), magnitude_of(exact));
  const Word rounded = (bits_of(size) + word(kLastPlace / 2)) & word(-kLastPlace);
  return pick(is_nan(exact), exact, from_bits(rounded | bits_of(sign_of(exact))));
}

struct Inverse {
  Real operator()(Real x) const { return real(1) / x; }
};
struct InverseRoot {
  Real operator()(Real x) const { return real(1) / root(x); }
};

template <class Format, Op op>
inline Real float_formula(Real a, [[maybe_unused]] Real b, [[maybe_unused]] Real c) {
  if constexpr (op == Op::Add) return a + b;
  if constexpr (op == Op::Sub) return a - b;
  if constexpr (op == Op::Mul) return a * b;
  if constexpr (op == Op::Div) return a / b;
  if constexpr (op == Op::Max) return greater_of(a, b);
  if constexpr (op == Op::Min) return lesser_of(a, b);
  if constexpr (op == Op::MulAdd) return fused(a, b, c);
  if constexpr (op == Op::MulThenAdd)
    return (Format::kLargest == HalfLimits::kLargest ? nearest_half(a * b) : a * b) + c;
  if constexpr (op == Op::MulAddRelu) return greater_of(fused(a, b, c), real(0));
  if constexpr (op == Op::AddRelu) return greater_of(a + b, real(0));
  if constexpr (op == Op::SubRelu) return greater_of(a - b, real(0));
  if constexpr (op == Op::LeakyRelu) return pick(a > real(0), a, a * b);
  if constexpr (op == Op::Abs) return magnitude_of(a);
  if constexpr (op == Op::Neg) return from_bits(bits_of(a) ^ word(INT32_MIN));
  if constexpr (op == Op::Relu) return greater_of(a, real(0));
  if constexpr (op == Op::Exp) return exponential(a);
  if constexpr (op == Op::Ln) return logarithm(a);
  if constexpr (op == Op::Sqrt) return root(a);
  if constexpr (op == Op::Rsqrt)
    return real(1) / (Format::kLargest == HalfLimits::kLargest ? nearest_half(root(a)) : root(a));
  if constexpr (op == Op::RsqrtEstimate) return estimate<7>(a, InverseRoot{});
  if constexpr (op == Op::ReciprocalEstimate) return estimate<8>(a, Inverse{});
  if constexpr (op == Op::Reciprocal) return real(1) / a;
  if constexpr (op == Op::Saturate) return pick(is_nan(a), real(0), clamped(a, -Format::kLargest, Format::kLargest));
  if constexpr (op == Op::FlushSubnormal) return pick(magnitude_of(a) < real(Format::kLeastNormal), sign_of(a), a);
}

template <class Format, Op op>
inline Real float_lane(Real a, Real b, Real c) {
  return with_one_nan(float_formula<Format, op>(a, b, c));
}

template <class Format, Op... ops>
LaneFunction find_float_function(Op op) {
  LaneFunction found = nullptr;
  ((op == ops ? found = map_lanes<Format, Format, float_lane<Format, ops>, arity_of(ops)> : found), ...);
  return found;
}

template <class Format>
LaneFunction float_function(Op op) {
  using enum Op;
  return find_float_function<Format, Add, Sub, Mul, Div, Max, Min, MulAdd, MulThenAdd, MulAddRelu, AddRelu, SubRelu,
                             LeakyRelu, Abs, Neg, Relu, Exp, Ln, Sqrt, Rsqrt, RsqrtEstimate, ReciprocalEstimate,
                             Reciprocal, Saturate, FlushSubnormal>(op);
}
