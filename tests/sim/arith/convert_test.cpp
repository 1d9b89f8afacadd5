#include "sim/arith/convert.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "tests/sim/arith/samples.h"

namespace ascsim::arith {
namespace {

using enum abi::ElementType;
using enum abi::Rounding;
using abi::Rounding;
using ::testing::ElementsAre;

constexpr std::array kRoundings{NearestEven, Down, Up, NearestAway, TowardZero, Odd};

double round_as(Rounding rounding, double x) {
  switch (rounding) {
    case NearestEven: return std::nearbyint(x);
    case Down: return std::floor(x);
    case Up: return std::ceil(x);
    case NearestAway: return std::round(x);
    case TowardZero: return std::trunc(x);
    default: return std::fmod(std::floor(x), 2) != 0 ? std::floor(x) : std::ceil(x);
  }
}

double value_of_half(uint64_t bits) {
  const int exponent = static_cast<int>(bits >> 10 & 31);
  const auto fraction = static_cast<double>(bits & 1023);
  const double size = exponent == 31  ? (fraction == 0 ? INFINITY : NAN)
                      : exponent == 0 ? std::ldexp(fraction, -24)
                                      : std::ldexp(1024 + fraction, exponent - 25);
  return bits >= 0x8000 ? -size : size;
}

uint64_t from_float(ElementType to, float x, Rounding rounding = NearestEven, bool saturates = false) {
  return convert_bits({Float, to, rounding, saturates}, std::bit_cast<uint32_t>(x));
}

float to_float(ElementType from, uint64_t bits) {
  return std::bit_cast<float>(static_cast<uint32_t>(convert_bits({from, Float}, bits)));
}

TEST(Convert, EveryHalfWidensAndRoundsToIntegers) {
  for (uint64_t bits = 0; bits <= 0xFFFF; ++bits) {
    const double value = value_of_half(bits);
    const float wide = to_float(Half, bits);
    ASSERT_TRUE(std::isnan(value) ? std::isnan(wide) : wide == value) << bits;
    for (const Rounding rounding : kRoundings) {
      const double expected = std::isnan(value) ? 0 : std::clamp(round_as(rounding, value), -32768.0, 32767.0);
      ASSERT_EQ(static_cast<int16_t>(convert_bits({Half, Int16, rounding, true}, bits)), expected) << bits;
    }
  }
}

TEST(Convert, FloatsRoundBetweenEveryPairOfHalves) {
  for (uint64_t bits = 0; bits < 0x7BFF; ++bits) {
    const double unit = value_of_half(bits + 1) - value_of_half(bits);
    const double sign = bits % 3 == 0 ? -1 : 1;
    for (const double part : {0.25, 0.5, 0.75}) {
      const double x = sign * (value_of_half(bits) + part * unit);
      for (const Rounding rounding : kRoundings) {
        ASSERT_EQ(value_of_half(from_float(Half, x, rounding)), round_as(rounding, x / unit) * unit) << x;
      }
    }
  }
}

TEST(Convert, WideTypesRoundOnce) {
  EXPECT_EQ(from_float(Bfloat16, 0.5F + 0x1p-9F + 0x1p-11F), 0x3F01);
  EXPECT_EQ(from_float(Bfloat16, 0.5F + 0x1p-9F + 0x1p-11F, TowardZero), 0x3F00);
  const uint64_t large = (uint64_t{1} << 35) + (1 << 12) + (1 << 11);
  EXPECT_EQ(convert_bits({Int64, Float}, large), std::bit_cast<uint32_t>(0x1p35F + 0x1p13F));
  EXPECT_EQ(convert_bits({Int64, Float, Down}, large), std::bit_cast<uint32_t>(0x1p35F + 0x1p12F));
  EXPECT_EQ(from_float(Float, 0.5F, NearestAway), std::bit_cast<uint32_t>(1.0F));
  EXPECT_EQ(from_float(Float, -0.5F), std::bit_cast<uint32_t>(-0.0F));
}

TEST(Convert, OverflowSaturatesOnlyWhenAsked) {
  EXPECT_EQ(from_float(Half, 1e6F), 0x7C00);
  EXPECT_EQ(from_float(Half, -1e6F, NearestEven, true), 0xFBFF);
  EXPECT_EQ(from_float(Half, NAN, NearestEven, true), 0);
  EXPECT_EQ(from_float(Uint8, 257), 1);
  EXPECT_EQ(from_float(Uint8, 257, NearestEven, true), 255);
  EXPECT_EQ(from_float(Uint8, -3, NearestEven, true), 0);
  EXPECT_EQ(from_float(Int64, -1e30F, NearestEven, true), uint64_t{1} << 63);
  EXPECT_EQ(from_float(Fp8E4m3, 1000), 0x7F);
  EXPECT_EQ(from_float(Fp8E4m3, 1000, NearestEven, true), 0x7E);
  EXPECT_EQ(from_float(Hifloat8, 1e9F, NearestAway), 0x6F);
}

TEST(Convert, SmallFloatsHaveTheirRangesAndRoundTrip) {
  EXPECT_EQ(to_float(Fp8E4m3, 0x7E), 448);
  EXPECT_EQ(to_float(Fp8E5m2, 0x7B), 57344);
  EXPECT_EQ(to_float(Fp4E2m1, 7), 6);
  EXPECT_EQ(to_float(Fp4E1m2, 7), 1.75);
  EXPECT_EQ(to_float(Hifloat8, 0b0'01'01'110), 14);
  EXPECT_EQ(to_float(Hifloat8, 1), 0x1p-22);
  for (const ElementType type : {Fp8E4m3, Fp8E5m2, Hifloat8, Fp4E2m1, Fp4E1m2}) {
    for (uint64_t bits = 0; bits < 1U << bits_of(type); ++bits) {
      const float value = to_float(type, bits);
      EXPECT_TRUE(std::isnan(value) || from_float(type, value) == bits) << name_of(type) << ' ' << bits;
    }
  }
}

// The manual's bit-level rule, for a normal number whose target keeps `kept` bits of fraction.
double hybrid_reference(double x, int fraction_bits, int kept) {
  const int exponent = std::ilogb(x);
  const auto fraction = static_cast<uint32_t>(std::ldexp(x, fraction_bits - exponent)) - (1U << fraction_bits);
  const int lost = fraction_bits - kept;
  const int compared = fraction_bits == 10 ? 2 : 14;
  const uint32_t leading = (fraction & ((1U << lost) - 1)) >> (lost - compared);
  const uint32_t threshold = fraction_bits == 10 ? (fraction & 1) << 1 | 1 : fraction & 0x3FFF;
  const bool up = std::abs(exponent) < 4 ? (fraction >> (lost - 1) & 1) != 0 : leading >= threshold;
  return std::ldexp((1U << kept) + (fraction >> lost) + (up ? 1 : 0), exponent - kept);
}

TEST(Convert, HybridRoundingTakesItsThresholdFromTheLastBits) {
  const auto kept_for = [](double x) {
    const int distance = std::abs(std::ilogb(x));
    return distance < 4 ? 3 : distance < 8 ? 2 : distance < 16 ? 1 : 0;
  };
  for (uint64_t bits = 0x0400; bits < 0x7800; ++bits) {
    const double x = value_of_half(bits);
    ASSERT_EQ(to_float(Hifloat8, convert_bits({Half, Hifloat8, Hybrid}, bits)), hybrid_reference(x, 10, kept_for(x)))
        << x;
  }
  for (uint32_t bits = std::bit_cast<uint32_t>(0x1p-22F); bits < std::bit_cast<uint32_t>(0x1p15F); bits += 9973) {
    const auto x = std::bit_cast<float>(bits);
    ASSERT_EQ(to_float(Hifloat8, from_float(Hifloat8, -x, Hybrid)), -hybrid_reference(x, 23, kept_for(x))) << x;
  }
  EXPECT_EQ(from_float(Hifloat8, 0, Hybrid), 0);
  EXPECT_EQ(from_float(Hifloat8, 0x1p-24F, Hybrid), 0);
  EXPECT_EQ(from_float(Hifloat8, 1e9F, Hybrid, true), 0x6E);
}

TEST(Convert, BareExponentsDropSignAndFraction) {
  const auto narrow = [](float x) { return convert_bits({Bfloat16, Fp8E8m0}, std::bit_cast<uint32_t>(x) >> 16); };
  EXPECT_EQ(narrow(-7.5F), 127 + 2);
  EXPECT_EQ(narrow(INFINITY), 0xFE);
  EXPECT_EQ(narrow(NAN), 0xFF);
  EXPECT_EQ(to_float(Bfloat16, convert_bits({Fp8E8m0, Bfloat16}, 0)), 0x1p-127F);
  EXPECT_TRUE(std::isnan(to_float(Bfloat16, convert_bits({Fp8E8m0, Bfloat16}, 0xFF))));
}

TEST(Convert, FourBitLanesArePackedLowHalfFirst) {
  const std::array<int16_t, 4> values{1, -2, 100, -100};
  std::array<uint8_t, 2> packed{};
  Converter({Int16, Int4, NearestEven, true})(packed.data(), values.data(), values.size());
  EXPECT_THAT(packed, ElementsAre(0xE1, 0x87));
}

TEST(Backends, AgreeToTheBitOnEveryConversion) {
  if (!has_simd()) GTEST_SKIP() << "this host has only the portable backend";
  constexpr size_t kCount = 1501;
  const std::vector<float> input = float_samples(4, kCount);
  constexpr std::array kTypes{Int8, Uint8, Int16, Int32, Half, Bfloat16, Float};
  for (const ElementType from : kTypes) {
    for (const ElementType to : kTypes) {
      for (const Rounding rounding : kRoundings) {
        const auto run = [&](Backend backend) {
          std::vector<uint32_t> result(kCount + 16, 0xABABABAB);
          Converter({from, to, rounding, is_integer(to)}, backend)(result.data(), input.data(), kCount);
          return result;
        };
        EXPECT_TRUE(run(Backend::Fastest) == run(Backend::Portable))
            << name_of(from) << " to " << name_of(to) << ", rounding " << static_cast<int>(rounding);
      }
    }
  }
}

}  // namespace
}  // namespace ascsim::arith
