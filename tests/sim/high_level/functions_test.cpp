// The references avoid the C library's function of the same name wherever an identity exists.
#include <numbers>

#include "tests/sim/high_level/reference.h"

namespace ascsim::testing {
namespace {

using Floats = LocalTensor<float>;
using Bytes = LocalTensor<uint8_t>;
using ::testing::ElementsAre;

double integral_of_bell(double x) {  // by Simpson's rule
  return total(2001,
               [&](size_t i) {
                 const double t = x * static_cast<double>(i) / 2000;
                 return (i % 2000 == 0 ? 1 : i % 2 == 1 ? 4 : 2) * std::exp(-t * t) * x / 6000;
               }) *
         2 / std::sqrt(std::numbers::pi);
}

double gelu(double x) { return x / 2 * (1 + std::tanh(std::sqrt(2 / std::numbers::pi) * (x + 0.044715 * x * x * x))); }
double sigmoid(double x) { return (1 + std::tanh(x / 2)) / 2; }

struct FunctionCase {
  const char* name;
  void (*call)(const Floats& z, const Floats& x, const Floats& y, const Bytes& work);
  double (*formula)(double x, double y);
  double low = -3;
  double high = 3;
};

#define CALL(call, formula, ...)                                                                               \
  {                                                                                                            \
#call, [](const Floats& z, const Floats& x, [[maybe_unused]] const Floats& y,                              \
              [[maybe_unused]] const Bytes& work) { call; }, [](double x, [[maybe_unused]] double y)           \
                                                                  -> double { return formula; } __VA_OPT__(, ) \
                                                                      __VA_ARGS__                              \
  }

TEST(Functions, FollowTheirFormulas) {
  using std::exp, std::log, std::sqrt;
  const FunctionCase cases[] = {
      CALL(Acos(z, x, work), std::atan2(sqrt(1 - x * x), x), -1, 1),
      CALL(Asin(z, x, work), std::atan2(x, sqrt(1 - x * x)), -1, 1),
      CALL(Atan(z, x, work), std::asin(x / sqrt(1 + x * x))),
      CALL(Acosh(z, x, work), log(x + sqrt(x * x - 1)), 1, 9),
      CALL(Asinh(z, x, work), log(x + sqrt(x * x + 1))),
      CALL(Atanh(z, x, work), log((1 + x) / (1 - x)) / 2, -0.75, 1),
      CALL(Sin(z, x, work), std::cos(x - std::numbers::pi / 2)),
      CALL(Cos(z, x, work), std::sin(x + std::numbers::pi / 2)),
      CALL(Tan(z, x, work), std::sin(x) / std::cos(x)),
      CALL(Sinh(z, x, work), (exp(x) - exp(-x)) / 2),
      CALL(Cosh(z, x, work), (exp(x) + exp(-x)) / 2),
      CALL(Tanh(z, x, work), 1 - 2 / (exp(2 * x) + 1)),
      CALL(Erf(z, x, work), integral_of_bell(x)),
      CALL(Erfc(z, x, work), 1 - integral_of_bell(x)),
      CALL(Lgamma(z, x, work), log(std::tgamma(x)), 0.25, 9),
      CALL(Digamma(z, x, work), (std::lgamma(x + 1e-6) - std::lgamma(x - 1e-6)) / 2e-6, 0.25, 20),
      CALL(Digamma(z, x, work), (std::lgamma(x + 1e-6) - std::lgamma(x - 1e-6)) / 2e-6, -2.875, -2.125),
      CALL((Exp<float, 12>(z, x, work, 96)), exp(x)),
      CALL((Exp<float, 1>(z, x, work, 96)), exp(std::floor(x)) * (1 + x - std::floor(x))),
      CALL(Log(z, x), std::log2(x) * std::numbers::ln2, 0.25, 9),
      CALL(Log2(z, x, work), log(x) / std::numbers::ln2, 0.25, 9),
      CALL(Log10(z, x), log(x) / std::numbers::ln10, 0.25, 9),
      CALL(Power(z, x, y, work), exp(y * log(x)), 0.25, 9),
      CALL(Power(z, 3.0F, x, work), exp(x * log(3))),
      CALL(Fmod(z, x, y, work), x - y * static_cast<int>(x / y), -9, 9),
      CALL(Ceil(z, x, work, 96), 9 - static_cast<int>(9 - x)),
      CALL(Floor(z, x, work, 96), static_cast<int>(x + 9) - 9),
      CALL(Round(z, x, work, 96), x - std::remainder(x, 1)),
      CALL(Trunc(z, x, work), static_cast<int>(x)),
      CALL(Frac(z, x, work), std::fmod(x, 1)),
      CALL(Sign(z, x, work), x == 0 ? 0 : x / std::abs(x)),
      CALL(ClampMax(z, x, work, 1, 96), std::min(x, 1.0)),
      CALL(ClampMin(z, x, work, 1, 96), std::max(x, 1.0)),
      CALL(Sigmoid(z, x, work), sigmoid(x)),
      CALL(Silu(z, x, 96), x * sigmoid(x)),
      CALL(Swish(z, x, 96, 1.5F), x * sigmoid(1.5 * x)),
      CALL(Gelu(z, x, work, 96), gelu(x)),
      CALL(FasterGelu(z, x, work, 96), x * sigmoid(1.702 * x)),
      CALL(FasterGeluV2(z, x, work, 96), x * (1 - 0.1444 * std::pow(0.7071 * x - 1.769, 2)), 0, 2),
      CALL(GeGLU(z, x, y, work), x * gelu(y)),
      CALL(SwiGLU(z, x, y, 1.5F, work), x * y * sigmoid(1.5 * y)),
      CALL(ReGlu(z, y, x, work, 96), y * (x + std::abs(x)) / 2),
      CALL((Duplicate(z, 2, 96), Axpy(z, x, 3.0F, work, 96)), 2 + 3 * x),
  };
  on_both_chips([&](Bench& bench, const Bytes& work) {
    for (const FunctionCase& each : cases) {
      const Numbers x = samples(96, each.low, each.high);
      const Numbers y = samples(96, 0.5, 2, 2);
      const Floats z = bench.blank<float>(96);
      each.call(z, bench.tensor<float>(x), bench.tensor<float>(y), work);
      expect_holds(z, numbers(96, [&](size_t i) { return each.formula(x[i], y[i]); }), each.name);
    }
  });
}

#undef CALL

TEST(Functions, RoundHalvesOnceAndWorkInPlace) {
  on_both_chips([](Bench& bench, const Bytes& work) {
    const Numbers x = samples(300, -4, 4);
    const auto z = bench.tensor<half>(x);
    Sigmoid(z, z, work, 300);
    expect_holds(z, numbers(300, [&](size_t i) { return sigmoid(x[i]); }));
  });
}

TEST(Functions, OfIntegersAreExact) {
  run_on(k950, [](Bench& bench) {
    constexpr int64_t kLarge = (int64_t{1} << 60) + 1;
    const auto x = bench.tensor<int64_t>(std::vector<int64_t>{kLarge, -kLarge, 0, 6});
    const auto y = bench.tensor<int64_t>(std::vector<int64_t>{3, -1, 5, 3});
    const auto z = bench.blank<int64_t>(4);
    const auto result = [&] { return Bench::peek<int64_t>(z, 4); };
    BitwiseAnd(z, x, y, 4);
    EXPECT_THAT(result(), ElementsAre(1, -kLarge, 0, 2));
    BitwiseOr(z, x, y, 4);
    EXPECT_THAT(result(), ElementsAre(kLarge + 2, -1, 5, 7));
    BitwiseXor(z, x, y, 4);
    EXPECT_THAT(result(), ElementsAre(kLarge + 1, kLarge - 1, 5, 5));
    BitwiseNot(z, y, 4);
    EXPECT_THAT(result(), ElementsAre(-4, 0, -6, -4));
    Clamp(z, x, y, kLarge - 1, 4);
    EXPECT_THAT(result(), ElementsAre(kLarge - 1, -1, 5, 6));
    Sign(z, x, 4);
    EXPECT_THAT(result(), ElementsAre(1, -1, 0, 1));

    const auto small = bench.blank<int16_t>(4);
    const auto bases = bench.tensor<int16_t>(std::vector{-3, 2, -1, 0});
    Power(small, bases, bench.tensor<int16_t>(std::vector{3, -1, -3, 0}), 4);
    EXPECT_THAT(Bench::peek<int>(small, 4), ElementsAre(-27, 0, -1, 1));
    Xor(small, small, bases, 4);
    EXPECT_THAT(Bench::peek<int>(small, 4), ElementsAre(24, 2, 0, 1));
  });
}

TEST(Functions, Of950TestAndCombineLanes) {
  run_on(k950, [](Bench& bench) {
    const auto x = bench.tensor<float>(Numbers{NAN, -INFINITY, 0, 2.5});
    const auto y = bench.tensor<float>(Numbers{0, 3, 0, 4});
    const auto truths = bench.blank<bool>(4);
    const auto result = [&] { return Bench::peek<int>(truths, 4); };
    IsNan(truths, x, 4);
    EXPECT_THAT(result(), ElementsAre(1, 0, 0, 0));
    IsInf(truths, x, 4);
    EXPECT_THAT(result(), ElementsAre(0, 1, 0, 0));
    IsFinite(truths, x, 4);
    EXPECT_THAT(result(), ElementsAre(0, 0, 1, 1));
    LogicalAnd(truths, x, y, 4);
    EXPECT_THAT(result(), ElementsAre(0, 1, 0, 1));
    LogicalOr(truths, x, y, 4);
    EXPECT_THAT(result(), ElementsAre(1, 1, 0, 1));
    LogicalXor(truths, x, y, 4);
    EXPECT_THAT(result(), ElementsAre(1, 0, 0, 0));
    LogicalNot(truths, y, 4);
    EXPECT_THAT(result(), ElementsAre(1, 0, 1, 0));
    LogicalAnds(truths, y, x, 4);
    EXPECT_THAT(result(), ElementsAre(0, 1, 0, 1));
    LogicalOrs(truths, 0.5F, y, 4);
    EXPECT_THAT(result(), ElementsAre(1, 1, 1, 1));

    const auto a = bench.tensor<float>(Numbers{2.5, 4});
    const auto b = bench.tensor<float>(Numbers{6, 3});
    const auto z = bench.blank<float>(2);
    const auto w = bench.blank<float>(2);
    Fma(z, a, b, a, 2);
    expect_holds(z, {17.5, 16});
    Hypot(z, a, b);
    expect_holds(z, {6.5, 5});
    Rint(z, a, 2);
    expect_holds(z, {2, 4});
    SinCos(z, w, a, bench.blank<uint8_t>(288), 2);
    expect_holds(z, {std::sin(2.5), std::sin(4)});
    expect_holds(w, {std::cos(2.5), std::cos(4)});
  });
}

}  // namespace
}  // namespace ascsim::testing
