// Footprints, undefined lanes, bounds and races of register vector functions.
#include "tests/sim/reg/rig.h"

namespace ascsim::testing {
namespace {

using namespace AscendC::Reg;
using AscendC::CMPMODE;

// Two defined buffers, one of which only 5 floats are, and a blank one, of 64 floats each.
struct Scene {
  float* a;
  float* b;
  float* partial;
  float* out;
  RegTensor<float> x{};
  RegTensor<float> y{};
  MaskReg all{};
};

class RegChecks : public Rig {
 protected:
  using Rig::Rig;

  // Returns which of the first 8 floats of `out` are defined, if asked to look.
  std::string in_function(const std::function<void(Scene&)>& body, bool looks = false) {
    std::string marks;
    run([&] {
      Scene scene{ramp<float>(64), ramp<float>(64), ramp<float>(5, 64), blank<float>(64)};
      __VEC_SCOPE__ {
        scene.all = CreateMask<float>();
        body(scene);
      }
      if (looks) marks = definedness(scene.out, 8);
    });
    return marks;
  }

  // `body` turns `x`, loaded from the partial buffer, into what is stored.
  std::string defined_after(const std::function<void(Scene&)>& body) {
    const auto whole = [&](Scene& s) {
      LoadAlign(s.x, s.partial);
      LoadAlign(s.y, s.a);
      body(s);
      StoreAlign(s.out, s.x, s.all);
    };
    return in_function(whole, /*looks=*/true);
  }
};

MaskReg first(uint32_t count) { return UpdateMask<float>(count); }
RegTensor<uint32_t>& words(RegTensor<float>& lanes) { return reinterpret_cast<RegTensor<uint32_t>&>(lanes); }

// A function's analysis is reused by later calls, so each of these differs from the calls before it in one thing.
struct RepeatedCall {
  int64_t load_from = 0;
  uint32_t lanes_stored = 64;
  bool has_barrier = true;
};

class RepeatedFunction : public Rig {
 protected:
  // Each call stores to the first half of a buffer, then copies some of that buffer out.
  void call_with(const std::vector<RepeatedCall>& calls) {
    run([&] {
      float* buffer = ramp<float>(128);
      auto* out = blank<float>(64);
      for (const RepeatedCall& call : calls) {
        __VEC_SCOPE__ {
          RegTensor<float> x;
          RegTensor<float> y;
          MaskReg all = CreateMask<float>();
          MaskReg some = first(call.lanes_stored);
          Duplicate(x, 1.0F);
          StoreAlign(buffer, x, all);
          if (call.has_barrier) LocalMemBar<MemType::VEC_STORE, MemType::VEC_LOAD>();
          LoadAlign(y, buffer + call.load_from);
          StoreAlign(out, y, some);
        }
        AscendC::PipeBarrier<PIPE_ALL>();
      }
    });
  }
};

TEST_F(RepeatedFunction, HasTheFootprintOfItsOwnMaskAndAddresses) {
  call_with({{}, {}, {.lanes_stored = 8}, {.load_from = 64}, {}});
  const std::string whole = "V __VEC_SCOPE__ r UB[0,256) w UB[0,256) w UB[512,768)";
  EXPECT_EQ(vector_steps(), (Lines{whole, whole, "V __VEC_SCOPE__ r UB[0,32) w UB[0,256) w UB[512,544)",
                                   "V __VEC_SCOPE__ r UB[256,512) w UB[0,256) w UB[512,768)", whole}));
}

TEST_F(RepeatedFunction, RacesEachTimeThatItLacksTheBarrier) {
  const RepeatedCall apart{.load_from = 64, .has_barrier = false};
  const RepeatedCall racing{.has_barrier = false};
  call_with({{}, {}, apart, apart, racing, racing, {}, racing});
  EXPECT_EQ(findings(), Lines{"error vf-race RAW"});
  EXPECT_EQ(checker().findings().at(0).count, 3U);
}

TEST_F(RegChecks, UndefinedLanesFollowTheData) {
  EXPECT_EQ(defined_after([](Scene& s) { Muls(s.x, s.x, 0, s.all); }), ".....???");
  EXPECT_EQ(defined_after([](Scene& s) { Interleave(s.x, s.y, s.x, s.y); }), "........");
  EXPECT_EQ(defined_after([](Scene& s) { DeInterleave(s.x, s.y, s.x, s.y); }), "...?????");
  EXPECT_EQ(defined_after([](Scene& s) { ReduceMax(s.x, s.x, s.all); }), "??......");
  EXPECT_EQ(defined_after([](Scene& s) { ReduceSum(s.x, s.x, first(5)); }), "........");
  EXPECT_EQ(defined_after([](Scene& s) {
              MaskReg six = first(6);
              Add(s.x, s.x, s.y, six);
            }),
            ".....?..");
  EXPECT_EQ(defined_after([](Scene& s) {
              MaskReg unsure;
              Compare<float, CMPMODE::LT>(unsure, s.x, s.y, s.all);
              Select(s.x, s.y, s.y, unsure);
            }),
            ".....???");
  EXPECT_EQ(defined_after([](Scene& s) {
              s.x = RegTensor<float>();
              Move(s.x, s.y, first(2));
            }),
            "..??????");
}

TEST_F(RegChecks, BitwiseWorkCanDefineUndefinedBits) {
  const auto keeping = [&](uint32_t bits) {
    return defined_after([=](Scene& s) {
      ShiftLefts(words(s.x), words(s.x), 4, s.all);
      Duplicate(words(s.y), bits);
      And(words(s.x), words(s.x), words(s.y), s.all);
    });
  };
  EXPECT_EQ(keeping(0x0F), "........");
  EXPECT_EQ(keeping(0x1F), ".....???");
}

TEST_F(RegChecks, OneUndefinedByteTaintsAWholeHistogram) {
  const auto counting = [&](uint32_t bytes) {
    return defined_after([=](Scene& s) mutable {
      MaskReg counted = UpdateMask<uint8_t>(bytes);
      Histograms<uint8_t, uint16_t, HistogramsBinType::BIN0, HistogramsType::FREQUENCY>(
          reinterpret_cast<vector_u16&>(s.y), reinterpret_cast<vector_u8&>(s.x), counted);
      s.x = s.y;
    });
  };
  EXPECT_EQ(counting(20), "........");
  EXPECT_EQ(counting(21), "????????");
}

TEST_F(RegChecks, AHistogramReadsOnlyItsActiveBytes) {
  in_function([](Scene& s) {
    vector_u16 counts;
    vector_u8 bytes;
    uint32_t count = 20;
    MaskReg counted = UpdateMask<uint8_t>(count);
    Duplicate(counts, 0);
    LoadAlign(bytes, reinterpret_cast<uint8_t*>(s.a));
    Histograms<uint8_t, uint16_t, HistogramsBinType::BIN0, HistogramsType::FREQUENCY>(counts, bytes, counted);
    StoreAlign(s.out, reinterpret_cast<vector_f32&>(counts), s.all);
  });
  EXPECT_THAT(vector_steps(), ::testing::ElementsAre(::testing::HasSubstr("r UB[0,20) w")));
}

TEST_F(RegChecks, MemBarOrdersAStoreBeforeALoad) {
  in_function([](Scene& s) {
    LoadAlign(s.x, s.b);
    StoreAlign(s.a, s.x, s.all);
    mem_bar(VST_VLD);
    LoadAlign(s.y, s.a);
    StoreAlign(s.out, s.y, s.all);
  });
  EXPECT_EQ(findings(), Lines{});
}

TEST_F(RegChecks, DumpsShowWhatTheFunctionHasDoneSoFar) {
  ::testing::internal::CaptureStdout();
  in_function([](Scene& s) {
    LoadAlign(s.x, s.a);
    Adds(s.x, s.x, 5, s.all);
    asc_dump_reg<float>(s.x, 1, 2);
    StoreAlign(s.b, s.x, s.all);
    asc_dump(s.b + 8, 2, 1);
  });
  EXPECT_EQ(::testing::internal::GetCapturedStdout(),
            "DumpTensor: desc=1, data_type=float32, position=REG, dump_size=2\n[5.000000, 6.000000]\n"
            "DumpTensor: desc=2, addr=0x120, data_type=float32, position=UB, dump_size=1\n[13.000000]\n");
}

TEST_F(RegChecks, LanesFromOutsideTheBufferAreUndefined) {
  EXPECT_EQ(defined_after([](Scene& s) { Load(s.x, s.a + 61); }), "...?????");
}

TEST_F(RegChecks, AnUnalignedLoadNeedsItsFirstBlockPrepared) {
  EXPECT_EQ(defined_after([](Scene& s) {
              UnalignReg unprepared;
              LoadUnAlign(s.x, unprepared, s.a + 6);
            }),
            "??......");
}

TEST_F(RegChecks, OnlyLanesThatReachAStoreAreRead) {
  in_function([](Scene& s) {
    MaskReg three = first(3);
    LoadAlign(s.x, s.a);
    LoadAlign(s.y, s.b);
    ReduceSum(s.y, s.y, first(10));
    Add(s.x, s.x, s.y, s.all);
    StoreAlign(s.out, s.x, three);
  });
  EXPECT_EQ(vector_steps(), Lines{"V __VEC_SCOPE__ r UB[0,12) r UB[256,296) w UB[768,780)"});
}

struct Case {
  const char* name;
  void (*body)(Scene&);
  Lines findings;
};

class RegVerdicts : public RegChecks, public ::testing::WithParamInterface<Case> {};

TEST_P(RegVerdicts, AreAsTheRulesSay) {
  in_function([](Scene& s) {
    Duplicate(s.x, 1);
    Duplicate(s.y, 2);
    GetParam().body(s);
  });
  EXPECT_EQ(findings(), GetParam().findings);
}

// Loads into `y` and puts it to use.
void use(Scene& s, float* from) {
  LoadAlign(s.y, from);
  StoreAlign(s.out, s.y, s.all);
}

template <MemType earlier, MemType later>
void store_barrier_load(Scene& s) {
  StoreAlign(s.a, s.x, s.all);
  LocalMemBar<earlier, later>();
  use(s, s.a);
}

template <bool barrier>
void there_and_back(Scene& s) {
  LoadAlign(s.x, s.a);
  StoreAlign(s.b, s.x, s.all);
  if (barrier) LocalMemBar<MemType::VEC_STORE, MemType::VEC_LOAD>();
  LoadAlign(s.y, s.b);
  StoreAlign(s.a, s.y, s.all);
}

template <bool same_register>
void accumulate(Scene& s) {
  RegTensor<float>& sum = same_register ? s.x : s.y;
  for (int i = 0; i < 3; ++i) {
    LoadAlign(s.x, s.a);
    Adds(sum, s.x, 1, s.all);
    StoreAlign(s.a, sum, s.all);
  }
}

template <uint32_t kUsed>
void store_behind_then_load(Scene& s) {
  MaskReg used = first(kUsed);
  MaskReg block = first(8);
  StoreAlign(s.a + 32, s.x, block);
  LoadAlign(s.y, s.a);
  StoreAlign(s.out, s.y, used);
}

template <bool posts>
void store_unaligned(Scene& s) {
  UnalignReg carry;
  float* to = s.a;
  StoreUnAlign(to, s.x, carry, 11);
  LocalMemBar<MemType::VEC_STORE, MemType::VEC_LOAD>();
  if (posts) StoreUnAlignPost(to, carry, 0);
  use(s, s.a);
}

template <bool barrier>
void scalar_load_after_store(Scene& s) {
  StoreAlign(s.a, s.x, s.all);
  if (barrier) LocalMemBar<MemType::VEC_STORE, MemType::SCALAR_LOAD>();
  const AscendC::LocalTensor<float> start_of_ub(AscendC::TPosition::VECCALC, 0, 64);
  EXPECT_EQ(start_of_ub.GetValue(7), 1);
}

std::vector<Case> cases() {
  const Lines raw{"error vf-race RAW"};
  return {
      {"StoreLoadBarrier", store_barrier_load<MemType::VEC_STORE, MemType::VEC_LOAD>, {}},
      {"FullBarrier", store_barrier_load<MemType::VEC_ALL, MemType::VEC_ALL>, {}},
      {"ReversedBarrier", store_barrier_load<MemType::VEC_LOAD, MemType::VEC_STORE>, raw},
      {"ScalarBarrier", store_barrier_load<MemType::VEC_ALL, MemType::SCALAR_ALL>, raw},
      {"BarriersChainWithRegisters", there_and_back<true>, {}},
      {"BrokenChain", there_and_back<false>, {"error vf-race RAW", "warning vf-race WAR"}},
      {"SameRegister", accumulate<true>, {}},
      {"OtherRegisterNextTimeRound", accumulate<false>, raw},
      {"DeadLanes", store_behind_then_load<32>, {}},
      {"LiveLanes", store_behind_then_load<33>, raw},
      {"BarrierBeforeThePost", store_unaligned<true>, raw},
      {"MissingPost", store_unaligned<false>, {"error bad-argument"}},
      {"ScalarLoadAfterBarrier", scalar_load_after_store<true>, {}},
      {"ScalarLoadWithNoBarrier", scalar_load_after_store<false>, raw},
      {"TwoStores",
       [](Scene& s) {
         StoreAlign(s.a, s.x, s.all);
         StoreAlign(s.a, s.y, s.all);
       },
       {"warning vf-race WAW"}},
      {"StoreIntoTheNextBuffer", [](Scene& s) { StoreAlign(s.a + 8, s.x, s.all); }, {"error out-of-bounds"}},
      {"LoadPastTheEndOfUb", [](Scene& s) { use(s, s.a + (1 << 18)); }, {"error out-of-bounds"}},
      {"UndefinedIndex",
       [](Scene& s) {
         RegTensor<uint32_t> indices;
         Gather(s.x, s.a, indices, s.all);
       },
       {"error uninitialised"}},
      {"TypeThatTheChipLacks", [](Scene& s) { Exp(words(s.x), words(s.x), s.all); }, {"error bad-argument"}},
  };
}

INSTANTIATE_TEST_SUITE_P(, RegVerdicts, ::testing::ValuesIn(cases()), [](const auto& test) { return test.param.name; });

TEST_F(RegChecks, TheHelpNamesTheClassesOfTheBarrier) {
  in_function([](Scene& s) {
    Duplicate(s.x, 1);
    use(s, s.a);
    StoreAlign(s.a, s.x, s.all);
  });
  ASSERT_EQ(findings(), Lines{"warning vf-race WAR"});
  const hazard::Finding& finding = checker().findings().front();
  EXPECT_THAT(finding.help, ::testing::HasSubstr("<MemType::VEC_LOAD, MemType::VEC_STORE>"));
  EXPECT_STREQ(finding.first.issue.api, "LoadAlign");
}

TEST_F(RegChecks, WhatAFunctionCannotHoldEndsTheBlock) {
  fixture().run([] { CreateMask<float>(); });
  fixture().run([] { __VEC_SCOPE__ AscendC::PipeBarrier<PIPE_ALL>(); });
  fixture().run([] {
    float on_the_stack = 0;
    RegTensor<float> lanes;
    __VEC_SCOPE__ LoadAlign(lanes, &on_the_stack);
  });
  EXPECT_THAT(findings(), ::testing::Each("error bad-argument"));
  EXPECT_THAT(checker().findings(), ::testing::SizeIs(3));
}

class RegLate : public RegChecks {
 protected:
  RegLate() : RegChecks({Schedule::Kind::Late}) {}
};

TEST_F(RegLate, AFunctionThatRunsLateKeepsItsArguments) {
  run([&] {
    auto* values = ramp<float>(64);
    for (const float factor : {2.0F, 3.0F}) {
      __VEC_SCOPE__ {
        RegTensor<float> lanes;
        MaskReg all = CreateMask<float>();
        LoadAlign(lanes, values);
        Muls(lanes, lanes, factor, all);
        StoreAlign(values, lanes, all);
      }
    }
    expect_each(values, 64, [](int i) { return 6 * i; });
  });
}

}  // namespace
}  // namespace ascsim::testing
