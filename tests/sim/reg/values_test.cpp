// What register instructions compute, against plain C++.
#include <cmath>

#include "c_api/asc_simd.h"
#include "tests/sim/reg/rig.h"

namespace ascsim::testing {
namespace {

using namespace AscendC::Reg;
using AscendC::CMPMODE;
using AscendC::RoundMode;
using AscendC::SpecialPurposeReg;

constexpr auto kUpdate = PostLiteral::POST_MODE_UPDATE;
constexpr CastTrait kEven{RegLayout::ZERO, SatMode::SAT, MaskMergeMode::ZEROING, RoundMode::CAST_RINT};
constexpr CastTrait kOddFloor{RegLayout::ONE, SatMode::SAT, MaskMergeMode::ZEROING, RoundMode::CAST_FLOOR};

class RegValues : public Rig {
 protected:
  // Runs body(result, a, b, all) on one register of a(i) and one of b(i), and compares the result with wanted(i).
  template <class To, class From = To, const RegTrait& trait = RegTraitNumOne, class A, class B, class Body,
            class Wanted>
  void check(A a, B b, Body body, Wanted wanted, int line = __builtin_LINE()) {
    constexpr int kFrom = 256 * trait.REG_NUM / sizeof(From);
    constexpr int kTo = 256 * trait.REG_NUM / sizeof(To);
    run([&] {
      From* first = filled<From>(kFrom, a);
      From* second = filled<From>(kFrom, b);
      To* out = blank<To>(kTo);
      __VEC_SCOPE__ {
        RegTensor<From, trait> x;
        RegTensor<From, trait> y;
        RegTensor<To, trait> result;
        MaskReg all = CreateMask<uint8_t>();
        LoadAlign(x, first);
        LoadAlign(y, second);
        body(result, x, y, all);
        StoreAlign(out, result, all);
      }
      expect_each(out, kTo, wanted, line);
    });
  }

  template <class T, LoadDist dist, class Wanted>
  void check_load(Wanted wanted, int line = __builtin_LINE()) {
    run([&] {
      T* in = filled<T>(512 / sizeof(T), [](int i) { return i + 1; });
      T* out = blank<T>(256 / sizeof(T));
      __VEC_SCOPE__ {
        RegTensor<T> lanes;
        MaskReg all = CreateMask<T>();
        LoadAlign<T, dist>(lanes, in);
        StoreAlign(out, lanes, all);
      }
      expect_each(out, 256 / sizeof(T), wanted, line);
    });
  }
};

int up(int i) { return i + 1; }
int wave(int i) { return i * 37 % 23 - 11; }
MaskReg first_words(uint32_t count) { return UpdateMask<uint32_t>(count); }

// The body gets `r`, `a`, `b` and the mask `m`; the expectation gets the lane `i`.
#define BODY(...)                                                                                                 \
  []([[maybe_unused]] auto& r, [[maybe_unused]] auto& a, [[maybe_unused]] auto& b, [[maybe_unused]] MaskReg& m) { \
    __VA_ARGS__;                                                                                                  \
  }
#define LANE(...) []([[maybe_unused]] int i) { return __VA_ARGS__; }

TEST_F(RegValues, Arithmetic) {
  check<float>(wave, up, BODY(Sub(r, a, b, m)), LANE(wave(i) - up(i)));
  check<float>(wave, up, BODY(Div(r, a, b, m)), LANE(static_cast<float>(wave(i)) / static_cast<float>(up(i))));
  check<half>(wave, up, BODY(Mul(r, a, b, m)), LANE(wave(i) * up(i)));
  check<bfloat16_t>(wave, up, BODY(Max(r, a, b, m)), LANE(std::max(wave(i), up(i))));
  check<int16_t>(wave, up, BODY(Mins(r, a, 3, m)), LANE(std::min(wave(i), 3)));
  check<int64_t>(wave, up, BODY(Muls(r, a, int64_t{1} << 40, m)), LANE(wave(i) * (int64_t{1} << 40)));
  check<float>(up, up, BODY(Sqrt(r, a, m)), LANE(std::sqrt(static_cast<float>(up(i)))));
  check<float>(wave, up, BODY(Move(r, b); Axpy(r, a, 2, m)), LANE(2 * wave(i) + up(i)));
  check<float>(wave, up, BODY(r = a; MulDstAdd(r, a, b, m)), LANE(wave(i) * wave(i) + up(i)));
  check<float>(wave, up, BODY(r = a; MulAddDst(r, b, b, m)), LANE(up(i) * up(i) + wave(i)));
  check<float>(wave, up, BODY(AbsSub(r, a, b, m)), LANE(std::abs(wave(i) - up(i))));
  check<float>(wave, wave, BODY(ExpSub(r, a, b, m)), LANE(1));
  check<int32_t>(wave, up, BODY(Xor(r, a, b, m)), LANE(wave(i) ^ up(i)));
  check<int32_t>(wave, up, BODY(ShiftRights(r, a, 2, m)), LANE(wave(i) >> 2));
  check<int32_t>(wave, LANE(1 << 30), BODY(Mull(a, r, a, b, m)), LANE(wave(i) >> 2));
  check<float>(wave, up, BODY(Arange(r, 5)), LANE(5 + i));
  check<int32_t>(wave, up, BODY(Arange<int32_t, IndexOrder::DECREASE_ORDER>(r, 5)), LANE(68 - i));
}

TEST_F(RegValues, DivisionFlushesSubnormalsUnlessAskedNotTo) {
  static constexpr DivSpecificMode kExact{MaskMergeMode::ZEROING, true, AscendC::DivAlgo::PRECISION_0ULP_FTZ_FALSE};
  check<float>(LANE(1), LANE(-0x1p-127F), BODY(Div(r, a, b, m)), LANE(-INFINITY));
  check<float>(LANE(1), LANE(-0x1p-127F), BODY(Div<float, &kExact>(r, a, b, m)), LANE(-0x1p127F));
}

TEST_F(RegValues, CarriesChainWordsIntoWiderNumbers) {
  const auto carry_of = [](auto instruction) {
    return [=](auto& r, auto& a, auto& b, MaskReg& m) {
      MaskReg carry;
      instruction(carry, r, a, b, m);
      Duplicate(a, 7);
      AddC(carry, r, a, a, carry, m);
    };
  };
  check<uint32_t>(wave, up, carry_of([](auto&... operands) { Add(operands...); }),
                  LANE(wave(i) < 0 && wave(i) + up(i) >= 0 ? 15 : 14));
  check<uint32_t>(up, LANE(9), carry_of([](auto&... operands) { Sub(operands...); }), LANE(up(i) >= 9 ? 15 : 14));
}

TEST_F(RegValues, HistogramsAddActiveBytesToTheirCounts) {
  static constexpr auto kByte = [](int i) { return i * i % 251; };
  const auto count = [](int least, int most) {
    int found = 0;
    for (int i = 0; i < 200; ++i) found += kByte(i) >= least && kByte(i) <= most ? 1 : 0;
    return found;
  };
  using Bins = HistogramsBinType;
  check<uint16_t, uint8_t>(kByte, up,
                           BODY(uint32_t n = 200; MaskReg k = UpdateMask<uint8_t>(n); Duplicate(r, 7);
                                Histograms<uint8_t, uint16_t, Bins::BIN0, HistogramsType::FREQUENCY>(r, a, k)),
                           [&](int bin) { return 7 + count(bin, bin); });
  check<uint16_t, uint8_t>(kByte, up,
                           BODY(uint32_t n = 200; MaskReg k = UpdateMask<uint8_t>(n); Duplicate(r, 0);
                                Histograms<uint8_t, uint16_t, Bins::BIN1, HistogramsType::ACCUMULATE>(r, a, k)),
                           [&](int bin) { return count(0, 128 + bin); });
}

TEST_F(RegValues, MasksComeFromTheTensorApiAndFromIntrinsics) {
  check<half>(up, up, BODY(AscendC::SetVectorMask<half>(0b10, 0b101); MaskReg k = MoveMask<half>(); Duplicate(r, 1, k)),
              LANE(i == 0 || i == 2 || i == 65));
  check<float>(up, up, BODY(AscendC::SetVectorMask<float>(9); MaskReg k = MoveMask<float>(); Duplicate(r, 1, k)),
               LANE(i < 9));
  check<float>(
      up, up,
      BODY(uint32_t n = 70; vector_bool k = plt_b32(n, POST_UPDATE); k = plt_b32(n, POST_UPDATE); Duplicate(r, 1, k)),
      LANE(i < 6));
  check<float>(up, up, BODY(vector_bool k = pset_b8(PAT_VL16); Duplicate(r, 1, k)), LANE(i < 4));
}

TEST_F(RegValues, APairOfRegistersHasAnExtreme) {
  constexpr auto kWide = [](int i) { return (wave(i) - 20 - i / 50 * 30) * (int64_t{1} << 33); };
  check<int64_t, int64_t, RegTraitNumTwo>(kWide, up, BODY(ReduceMin(r, a, m); Duplicate(r, r, m)),
                                          LANE(-60 * (int64_t{1} << 33)));
  check<int64_t, int64_t, RegTraitNumTwo>(kWide, up, BODY(ReduceMax(r, a, first_words(2)); Duplicate(r, r, m)),
                                          LANE(-17 * (int64_t{1} << 33)));
}

TEST_F(RegValues, BareExponentsWidenToPowersOfTwo) {
  check<bfloat16_t, uint8_t>(LANE(i / 2 + 60), up,
                             BODY(Cast<bfloat16_t, fp8_e8m0_t, kEven>(r, reinterpret_cast<vector_f8e8m0&>(a), m)),
                             LANE(std::ldexp(1.0, i + 60 - 127)));
}

TEST_F(RegValues, TheCApiNamesTheSameInstructions) {
  check<int32_t>(wave, up, BODY(asc_mul(r, a, b, m); asc_add_scalar(r, r, 3, m)), LANE(wave(i) * up(i) + 3));
  check<float>(wave, up,
               BODY(vector_bool k; asc_lt_scalar(k, a, 0.0F, asc_create_mask_b32(PAT_H)); asc_select(r, b, a, k)),
               LANE(i < 32 && wave(i) < 0 ? up(i) : wave(i)));
}

TEST_F(RegValues, InactiveLanesAreZeroedOrKept) {
  check<float>(wave, up, BODY(MaskReg k = first_words(5); Add(r, a, b, k)), LANE(i < 5 ? wave(i) + up(i) : 0));
  check<float>(wave, up, BODY(MaskReg k = first_words(5); r = a; Add<float, MaskMergeMode::MERGING>(r, a, b, k)),
               LANE(wave(i) + (i < 5 ? up(i) : 0)));
  check<float>(wave, up, BODY(MaskReg k = CreateMask<float, MaskPattern::M3>(); Duplicate(r, b, k)), LANE(i % 3 == 0));
  check<half>(wave, up, BODY(MaskReg k = CreateMask<float, MaskPattern::Q>(); Duplicate(r, 2, k)),
              LANE(i < 32 && i % 2 == 0 ? 2 : 0));
  check<float>(wave, LANE(0), BODY(MaskReg k; Compare<float, CMPMODE::GT>(k, a, b, m); Select(r, a, b, k)),
               LANE(std::max(wave(i), 0)));
}

TEST_F(RegValues, MasksCombineAndChangeWidth) {
  check<float>(wave, up,
               BODY(MaskReg k; MaskReg few = first_words(40); Compares<float, CMPMODE::LT>(k, a, 0, m); Not(k, k, m);
                    And(k, k, few, m); Duplicate(r, 1, k)),
               LANE(wave(i) >= 0 && i < 40));
  check<half>(wave, up, BODY(MaskReg k = first_words(9); Pack<HighLowPart::HIGHEST>(k, k); Duplicate(r, 1, k)),
              LANE(i >= 64 && i < 73));
  check<int64_t>(wave, up,
                 BODY(MaskReg k = first_words(41); MaskUnPack<HighLowPart::HIGHEST>(k, k); Duplicate(r, 1, k)),
                 LANE(i < 9));
  check<float>(wave, up,
               BODY(MaskReg k = first_words(3); MaskReg high; MaskInterleave<float>(k, high, k, m); Duplicate(r, 1, k)),
               LANE(i % 2 == 1 || i < 6));
  check<uint32_t>(LANE(i == 2 ? 0b101 : 0), up,
                  BODY(MaskReg k; MaskGenWithRegTensor<uint32_t, 1>(k, a); Duplicate(r, 1, k)), LANE(i == 0 || i == 2));
}

TEST_F(RegValues, CastsPlaceTheNarrowerLanes) {
  check<float, half>(up, up, BODY(Cast<float, half, kEven>(r, a, m)), LANE(up(2 * i)));
  check<float, half>(up, up, BODY(Cast<float, half, kOddFloor>(r, a, m)), LANE(up(2 * i + 1)));
  check<int16_t, float>(LANE(i * 1000 - 0.5), up, BODY(Cast<int16_t, float, kOddFloor>(r, a, m)),
                        LANE(i % 2 == 0 ? 0 : std::min(i / 2 * 1000 - 1, 32767)));
  check<uint8_t, int32_t>(wave, up, BODY(Cast<uint8_t, int32_t, kOddFloor>(r, a, m)),
                          LANE(i % 4 == 1 ? std::max(wave(i / 4), 0) : 0));
  check<float>(LANE(i * -0.3), up, BODY(Truncate<float, RoundMode::CAST_CEIL>(r, a, m)),
               LANE(std::ceil(static_cast<float>(i * -0.3))));
}

TEST_F(RegValues, ReductionsFillTheLowestLanes) {
  check<float>(up, up, BODY(Reduce<ReduceType::SUM>(r, a, first_words(10))), LANE(i == 0 ? 55 : 0));
  check<int32_t, int16_t>(LANE(-1000), up, BODY(ReduceSum(r, a, m)), LANE(i == 0 ? -128000 : 0));
  check<int32_t>(LANE(i % 20), up, BODY(ReduceMax(r, a, m)), LANE(i < 2 ? 19 : 0));
  check<int32_t>(LANE(-i), up, BODY(Reduce<ReduceType::MIN>(r, a, first_words(7))), LANE(i == 0 ? -6 : i == 1 ? 6 : 0));
  check<float>(up, up, BODY(ReduceDataBlock<ReduceType::MAX>(r, a, m)), LANE(i < 8 ? 8 * i + 8 : 0));
  check<float>(up, up, BODY(PairReduceElem(r, a, m)), LANE(i < 32 ? 4 * i + 3 : 0));
}

TEST_F(RegValues, LanesMoveWithinRegisters) {
  check<int32_t>(up, wave, BODY(Interleave(a, r, a, b)), LANE(i % 2 == 0 ? up(32 + i / 2) : wave(32 + i / 2)));
  check<half>(up, wave, BODY(DeInterleave(a, r, a, b)), LANE(i < 64 ? up(2 * i + 1) : wave(2 * i - 127)));
  check<uint16_t, int32_t>(wave, up, BODY(Pack<uint16_t, int32_t, HighLowPart::HIGHEST>(r, a)),
                           LANE(i < 64 ? 0 : wave(i - 64)));
  check<int32_t, int16_t>(wave, up, BODY(UnPack<int32_t, int16_t, HighLowPart::HIGHEST>(r, a)), LANE(wave(64 + i)));
  check<uint32_t>(up, LANE(100 + i), BODY(Gather(r, a, b)), LANE(up((100 + i) % 64)));
  check<int32_t>(up, up, BODY(MaskReg k = CreateMask<int32_t, MaskPattern::M4>(); Unsqueeze(r, k)), LANE((i + 3) / 4));
}

TEST_F(RegValues, WideLanesSplitOverTwoRegisters) {
  const auto big = LANE(int64_t{wave(i)} * 3'000'000'000);
  check<int64_t, int64_t, RegTraitNumTwo>(big, up, BODY(MaskReg k = first_words(50); Add(r, a, b, k)),
                                          [=](int i) { return i < 50 ? big(i) + up(i) : 0; });
  check<int64_t, int64_t, RegTraitNumTwo>(
      big, up, BODY(MaskReg k; Compare<int64_t, CMPMODE::LT>(k, a, b, m); Select(r, a, b, k)),
      [=](int i) { return std::min<int64_t>(big(i), up(i)); });
  check<int64_t, int64_t, RegTraitNumTwo>(big, up, BODY(Arange(r, -3)), LANE(i - 3));
  check<int64_t, int64_t, RegTraitNumTwo>(up, up, BODY(ReduceSum(r, a, m)), LANE(i == 0 ? 64 * 65 / 2 : 0));
  check<int64_t, int64_t, RegTraitNumTwo>(
      wave, up, BODY(Cast<int64_t, int32_t, kEven>(r, reinterpret_cast<RegTensor<int32_t>&>(a.reg[0]), m)), wave);
}

TEST_F(RegValues, APairOfNarrowLanesIsTwoRegisters) {
  using Pair = RegTensor<float, RegTraitNumTwo>;
  check<float>(wave, up,
               BODY(Pair pair; auto& first = reinterpret_cast<RegTensor<float>&>(pair.reg[0]);
                    auto& second = reinterpret_cast<RegTensor<float>&>(pair.reg[1]); Adds(first, a, 1.0F, m);
                    Muls(second, b, 2.0F, m); Sub(r, first, second, m)),
               LANE(wave(i) + 1 - 2 * up(i)));
}

TEST_F(RegValues, LoadsDistribute) {
  check_load<float, LoadDist::DIST_BRC_B32>(LANE(1));
  check_load<uint16_t, LoadDist::DIST_US_B16>(LANE(i / 2 + 1));
  check_load<uint16_t, LoadDist::DIST_DS_B16>(LANE(2 * i + 1));
  check_load<uint16_t, LoadDist::DIST_UNPACK_B16>(LANE(i % 2 == 0 ? i / 2 + 1 : 0));
  check_load<uint8_t, LoadDist::DIST_UNPACK4_B8>(LANE(i % 4 == 0 ? i / 4 + 1 : 0));
  check_load<float, LoadDist::DIST_BLK>(LANE(i % 8 + 1));
  check_load<uint16_t, LoadDist::DIST_E2B_B16>(LANE(i / 16 + 1));
}

TEST_F(RegValues, StoresDistributeAndObeyTheirMasks) {
  run([&] {
    auto* in = ramp<uint32_t>(128);
    auto* packed = filled<uint16_t>(64, LANE(99));
    auto* swapped = blank<uint32_t>(128);
    auto* one = filled<uint32_t>(8, LANE(99));
    auto* blocks = filled<uint32_t>(64, LANE(99));
    __VEC_SCOPE__ {
      RegTensor<uint32_t> even;
      RegTensor<uint32_t> odd;
      MaskReg few = first_words(10);
      DataCopy<uint32_t, LoadDist::DIST_DINTLV_B32>(even, odd, in);
      DataCopy<uint16_t, StoreDist::DIST_PACK_B32>(packed, reinterpret_cast<RegTensor<uint16_t>&>(odd), few);
      DataCopy<uint32_t, StoreDist::DIST_INTLV_B32>(swapped, odd, even, few);
      DataCopy<uint32_t, StoreDist::DIST_FIRST_ELEMENT_B32>(one + 3, odd, few);
      LoadAlign<uint32_t, DataCopyMode::DATA_BLOCK_COPY>(even, in, 3, few);
      StoreAlign<uint32_t, DataCopyMode::DATA_BLOCK_COPY>(blocks, even, 2, few);
    }
    expect_each(packed, 64, LANE(i < 10 ? 2 * i + 1 : 99));
    expect_each(swapped, 128, LANE(i ^ 1));
    expect_each(one, 8, LANE(i == 3 ? 1 : 99));
    expect_each(blocks, 64, LANE(i < 8 ? i : i == 16 || i == 17 ? i + 8 : 99));
  });
}

void add_one(float* to, float* from, uint32_t count) {
  RegTensor<float> lanes;
  for (uint16_t i = 0; count > 0; ++i) {
    MaskReg mask = UpdateMask<float>(count);
    LoadAlign(lanes, from, CreateAddrReg<float>(i, 64));
    Adds(lanes, lanes, 1, mask);
    StoreAlign<float, kUpdate>(to, lanes, 64, mask);
  }
}

TEST_F(RegValues, ALoopIsOneInstructionThatTouchesOnlyTheLanesThatMatter) {
  run([&] {
    auto* in = ramp<float>(150, 192);
    auto* out = blank<float>(150);
    asc_vf_call<add_one>(out, in, 150U);
    expect_each(out, 150, up);
  });
  EXPECT_EQ(vector_steps(), Lines{"V asc_vf_call r UB[0,600) w UB[768,1368)"});
}

TEST_F(RegValues, UnalignedAccessesRunOnThroughBlocks) {
  run([&] {
    auto* in = ramp<int32_t>(256);
    auto* out = filled<int32_t>(160, LANE(-1));
    __VEC_SCOPE__ {
      RegTensor<int32_t> lanes;
      UnalignRegForLoad loading;
      UnalignRegForStore storing;
      int32_t* from = in + 3;
      int32_t* to = out + 5;
      LoadUnAlignPre(loading, from);
      for (int row = 0; row < 3; ++row) {
        LoadUnAlign(lanes, loading, from, 50);
        StoreUnAlign(to, lanes, storing, 50);
      }
      StoreUnAlignPost(to, storing, 0);
      Load(lanes, in + 9);
      Store(out + 1, lanes, 2);
    }
    expect_each(out, 160, LANE(i == 1 || i == 2 ? i + 8 : i >= 5 && i < 155 ? i - 2 : -1));
  });
}

TEST_F(RegValues, GatherAndScatterFollowTheirIndices) {
  run([&] {
    auto* in = ramp<int64_t>(256);
    auto* words = filled<uint32_t>(64, LANE(63 - i));
    auto* out = filled<int64_t>(64, LANE(-1));
    auto* blocks = blank<int64_t>(32);
    __VEC_SCOPE__ {
      RegTensor<uint32_t> places;
      RegTensor<uint32_t> tripled;
      RegTensor<int64_t, RegTraitNumTwo> wide;
      RegTensor<int64_t> narrow;
      MaskReg all = CreateMask<uint32_t>();
      MaskReg most = first_words(40);
      LoadAlign(places, words);
      Muls(tripled, places, 3, all);
      Gather(wide, in, tripled, all);
      Scatter(out, wide, places, most);
      Muls(places, places, 32, all);
      GatherB(narrow, in, places, all);
      StoreAlign(blocks, narrow, all);
    }
    expect_each(out, 64, LANE(i >= 24 ? 3 * i : -1));
    expect_each(blocks, 32, LANE((63 - i / 4) * 4 + i % 4));
  });
}

TEST_F(RegValues, MasksGoToUbAsBits) {
  run([&] {
    auto* in = filled<uint8_t>(64, LANE(0b0110'0001));
    auto* out = blank<uint8_t>(128);
    __VEC_SCOPE__ {
      MaskReg mask;
      LoadAlign<uint8_t, MaskDist::DIST_US>(mask, in);
      StoreAlign(out, mask);
      LoadAlign<uint8_t, MaskDist::DIST_DS>(mask, in);
      StoreAlign(out + 32, mask);
      LoadAlign(mask, in);
      StoreAlign<uint8_t, MaskDist::DIST_PACK>(out + 64, mask);
    }
    expect_each(out, 80, LANE(i >= 32 ? 0b1001'1001 : i % 2 == 0 ? 0b0000'0011 : 0b0011'1100));
  });
}

TEST_F(RegValues, SqueezeAppendsAndCounts) {
  run([&] {
    auto* in = ramp<float>(128);
    auto* out = blank<float>(64);
    ClearSpr<SpecialPurposeReg::AR>();
    __VEC_SCOPE__ {
      RegTensor<float> lanes;
      UnalignReg storing;
      MaskReg thirds = CreateMask<float, MaskPattern::M3>();
      for (const int at : {0, 64}) {
        LoadAlign(lanes, in + at);
        Squeeze<float, GatherMaskMode::STORE_REG>(lanes, lanes, thirds);
        StoreUnAlign(out, lanes, storing);
      }
      StoreUnAlignPost(out, storing);
    }
    EXPECT_EQ(GetSpr<SpecialPurposeReg::AR>(), 44 * 4);
    expect_each(out, 44, LANE(i < 22 ? 3 * i : 64 + 3 * (i - 22)));
  });
}

}  // namespace
}  // namespace ascsim::testing
