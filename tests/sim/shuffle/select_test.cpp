#include <cmath>

#include "tests/sim/shuffle/bench.h"

namespace ascsim::testing {
namespace {

using namespace AscendC;
using ::testing::ElementsAre;

std::vector<int> bits_of(const LocalTensor<uint8_t>& mask, size_t count) {
  const auto bytes = Bench::peek<int>(mask, count / 8);
  return tabulate(count, [&](size_t i) { return bytes[i / 8] >> i % 8 & 1; });
}

int holds(CMPMODE mode, float a, float b) {
  const bool outcomes[] = {(a < b), (a > b), a == b, a <= b, a >= b, a != b};
  return outcomes[static_cast<int>(mode)] ? 1 : 0;
}

TEST(Compare, EveryModeAgreesWithCpp) {
  auto left = random_integers(256, 3, 1);
  const auto right = random_integers(256, 3, 2);
  left[5] = NAN;
  for (const Arch arch : kBothChips) {
    run_on(arch, [&](Bench& b) {
      const auto x = b.tensor<half>(left);
      const auto y = b.tensor<half>(right);
      const auto mask = b.blank<uint8_t>(32);
      for (const CMPMODE mode : {CMPMODE::LT, CMPMODE::GT, CMPMODE::EQ, CMPMODE::LE, CMPMODE::GE, CMPMODE::NE}) {
        Compare(mask, x, y, mode, 256);
        EXPECT_EQ(bits_of(mask, 256), tabulate(256, [&](size_t i) { return holds(mode, left[i], right[i]); }));
        CompareScalar(mask, x, half(1), mode, 256);
        EXPECT_EQ(bits_of(mask, 256), tabulate(256, [&](size_t i) { return holds(mode, left[i], 1); }));
      }
    });
  }
}

TEST(Compare, IgnoresTheMaskOn910bOnly) {
  for (const Arch arch : kBothChips) {
    run_on(arch, [&](Bench& b) {
      const auto mask = b.blank<uint64_t>(4);
      Compares(mask.ReinterpretCast<uint8_t>(), b.tensor<float>(ramp(72)), 2.0F, CMPMODE::GE, 4, 2, {1, 1, 8, 1});
      const uint64_t active = arch == k950 ? 0xF : UINT64_MAX;
      EXPECT_THAT(b.peek<uint64_t>(mask, 2), ElementsAre(active & ~uint64_t{3}, active));
    });
  }
}

TEST(Compare, DropsAPartRepeatOn910b) {
  const auto kernel = [](Bench& b) {
    const auto x = b.tensor<float>(ramp(72));
    Compare(b.blank<uint8_t>(32), x, x, CMPMODE::EQ, 72);
  };
  Bench on_910b(k910b, kernel);
  EXPECT_THAT(on_910b.steps(), ElementsAre("V Compare r UB[0,256) r UB[0,256) w UB[288,296)"));
  EXPECT_THAT(on_910b.faults(), one_fault("warning bad-argument", "the last 8 elements are not compared"));
  EXPECT_THAT(Bench(k950, kernel).steps(), ElementsAre("V Compare r UB[0,288) r UB[0,288) w UB[288,304)"));
}

TEST(Compare, OrdersIntegersOn950Only) {
  const auto kernel = [](Bench& b) {
    const auto mask = b.tensor<uint8_t>(filled(32, 0));
    Compares(mask, b.tensor<int32_t>(ramp(64, -3)), 0, CMPMODE::LT, 64);
    return mask.GetValue(0);
  };
  run_on(k950, [&](Bench& b) { EXPECT_EQ(kernel(b), 0b111); });
  EXPECT_THAT(Bench(k910b, kernel).faults(), one_fault("error bad-argument", "only be compared with CMPMODE::EQ"));
}

TEST(Compare, TakesTheScalarFirstOrFromATensorOn950) {
  run_on(k950, [](Bench& b) {
    const auto x = b.tensor<float>(ramp(64));
    const auto mask = b.blank<uint8_t>(64);
    Compares(mask, 3.0F, x, CMPMODE::GT, 64);
    Compares(mask[32], x, x[5], CMPMODE::LT, 64);
    EXPECT_EQ(mask.GetValue(0), 0b111);
    EXPECT_EQ(mask.GetValue(32), 0b11111);
  });
}

TEST(Select, AllModesAgreeWithCpp) {
  const auto bytes = random_integers<uint8_t>(32, 256);
  const auto chosen = [&](size_t period, float scalar) {
    return tabulate(150, [&](size_t i) {
      const bool set = (bytes[i % period / 8] >> i % 8 & 1) != 0;
      return set ? static_cast<float>(i) : scalar < 0 ? scalar : 1000.0F + i;
    });
  };
  for (const Arch arch : kBothChips) {
    run_on(arch, [&](Bench& b) {
      const auto mask = b.tensor<uint8_t>(bytes);
      const auto x = b.tensor<float>(ramp(150));
      const auto y = b.tensor<float>(ramp(150, 1000.0F));
      const auto dst = b.blank<float>(150);
      Select(dst, mask, x, y, SELMODE::VSEL_TENSOR_TENSOR_MODE, 150);
      EXPECT_EQ(b.peek<float>(dst, 150), chosen(256, 0));
      Select(dst, mask, x, y, SELMODE::VSEL_CMPMASK_SPR, 150);
      EXPECT_EQ(b.peek<float>(dst, 150), chosen(64, 0));
      Select<float, uint8_t>(dst, mask, x, -5.0F, SELMODE::VSEL_TENSOR_SCALAR_MODE, 150);
      EXPECT_EQ(b.peek<float>(dst, 150), chosen(256, -5));
    });
  }
}

TEST(Select, EachRepeatUsesUpAllItsBits) {
  for (const Arch arch : kBothChips) {
    run_on(arch, [](Bench& b) {
      const auto mask = b.tensor<uint64_t>(std::vector{0b001, 0b100});
      const auto dst = b.tensor<float>(filled(16, 9.0F));
      const uint64_t lanes[] = {0b101};
      Select(dst, mask, b.tensor<float>(ramp(16)), -1.0F, SELMODE::VSEL_TENSOR_SCALAR_MODE, lanes, 2,
             {1, 1, 1, 1, 1, 1});
      EXPECT_THAT(b.peek<float>(dst, 11), ElementsAre(0, 9, -1, 9, 9, 9, 9, 9, -1, 9, 10));
    });
  }
}

TEST(Select, OnlyTheMaskBitAndTheChosenSourceCount) {
  for (const Arch arch : kBothChips) {
    run_on(arch, [](Bench& b) {
      const auto x = b.tensor<float>(ramp(5), 64);
      const auto mask = b.blank<uint8_t>(32);
      const auto dst = b.blank<float>(64);
      CompareScalar(mask, x, 3.0F, CMPMODE::LT, 64);
      Select(dst, mask, b.tensor<float>(ramp(2), 64), 0.0F, SELMODE::VSEL_TENSOR_SCALAR_MODE, 64);
      EXPECT_EQ(b.definedness(dst, 8), "..?..???");
    });
  }
}

TEST(Select, HiddenSteps) {
  const auto with = [](SELMODE mode) {
    return [=](Bench& b) {
      const auto mask = b.tensor<uint8_t>(filled(32, 1));
      const auto x = b.tensor<float>(ramp(16));
      Select(x, mask, x, x, mode, 16);
    };
  };
  const char* select = "V Select r UB[0,2) r UB[32,96) r UB[32,96) w UB[32,96)";
  EXPECT_THAT(Bench(k910b, with(SELMODE::VSEL_TENSOR_TENSOR_MODE)).steps(),
              ElementsAre("V Select w UB[188416,188544)", "barrier V", "V Select r UB[188416,188432) w register[64,80)",
                          "barrier V", select, "barrier V"));
  EXPECT_THAT(Bench(k910b, with(SELMODE::VSEL_CMPMASK_SPR)).steps(),
              ElementsAre("V Select r UB[0,16) w register[64,80)", "barrier V",
                          "V Select r register[64,66) r UB[32,96) r UB[32,96) w UB[32,96)", "barrier V"));
  EXPECT_THAT(Bench(k950, with(SELMODE::VSEL_TENSOR_TENSOR_MODE)).steps(), ElementsAre(select));
}

TEST(MaskRegister, CarriesBitsAScalarOrAnAddress) {
  for (const Arch arch : kBothChips) {
    run_on(arch, [](Bench& b) {
      const auto x = b.tensor<float>(ramp(64));
      const auto twos = b.tensor<float>(filled(64, 2.0F));
      const auto dst = b.blank<float>(64);
      const auto bits = b.blank<uint8_t>(128);
      Compare(x, twos, CMPMODE::LT, 64, {});
      Select<float, SELMODE::VSEL_CMPMASK_SPR>(dst, x, twos, 1, {});
      EXPECT_THAT(b.peek<float>(dst, 4), ElementsAre(0, 1, 2, 2));

      GetCmpMask(bits);
      SetCmpMask(x[8]);
      Select(dst, bits, twos, 1, {});
      EXPECT_THAT(b.peek<float>(dst, 4), ElementsAre(2, 2, 8, 8));

      SetCmpMask(b.tensor<uint32_t>(filled(8, static_cast<uint32_t>(bits.GetPhyAddr()))));
      Select<float, SELMODE::VSEL_TENSOR_TENSOR_MODE>(dst, twos, x, 1, {});
      EXPECT_THAT(b.peek<float>(dst, 5), ElementsAre(2, 2, 2, 3, 4));
    });
  }
}

TEST(MaskRegister, HiddenSteps) {
  const auto kernel = [](Bench& b) {
    const auto x = b.tensor<float>(ramp(8));
    Compare(x, x, CMPMODE::LT, 8, {});
    GetCmpMask(x);
  };
  const char* compare = "V Compare r UB[0,32) r UB[0,32) w register[64,80)";
  const char* get = "V GetCmpMask r register[64,80) w UB[0,16)";
  EXPECT_THAT(Bench(k910b, kernel).steps(), ElementsAre(compare, get));
  EXPECT_THAT(Bench(k950, kernel).steps(),
              ElementsAre("set S_V", "wait S_V", compare, "set V_S", "wait V_S", "barrier ALL", get, "barrier ALL"));
}

}  // namespace
}  // namespace ascsim::testing
