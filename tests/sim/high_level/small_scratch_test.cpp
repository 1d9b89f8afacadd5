// The sizes are those of the vendor's tiling functions, worked out from their sources.
#include <gmock/gmock.h>

#include "tests/sim/high_level/reference.h"

namespace ascsim::testing {
namespace {

// The call is clean with `least` bytes, and gets one complaint with a block fewer.
void expect_least_scratch(Arch arch, uint32_t least, const std::string& complaint,
                          const std::function<void(Bench&, const LocalTensor<uint8_t>&)>& call) {
  run_on(arch, [&](Bench& bench) { call(bench, bench.blank<uint8_t>(least)); });
  run_on(arch, [&](Bench& bench) {
    call(bench, bench.blank<uint8_t>(least - 32));
    EXPECT_THAT(bench.faults(), ::testing::ElementsAre(::testing::HasSubstr(complaint)));
  });
}

TEST(SmallScratch, OfBroadcast) {
  expect_least_scratch(k910b, 768, "needs at least 768", [](Bench& bench, LocalTensor<uint8_t> work) {
    const uint32_t from[] = {40, 1}, to[] = {40, 13};
    Broadcast<float, 2, 1>(bench.blank<float>(520), bench.tensor<float>(ramp(40)), to, from, work);
  });
}

TEST(SmallScratch, OfAReductionIsAWarning) {
  expect_least_scratch(k910b, 256, "warning bad-argument", [](Bench& bench, const LocalTensor<uint8_t>& work) {
    const uint32_t shape[] = {6, 16};
    ReduceSum<float, Pattern::Reduce::RA>(bench.blank<float>(16), bench.tensor<float>(ramp(96)), work, shape, true);
  });
}

TEST(SmallScratch, OfSort) {
  expect_least_scratch(k950, 864, "needs at least 864", [](Bench& bench, const LocalTensor<uint8_t>& work) {
    auto sorted = bench.blank<float>(32);
    Sort<float>(sorted, bench.tensor<float>(ramp(32)), work, 32);
  });
}

constexpr AscendQuantConfig kUsesOneKibibyte{1024, 0, 0, 1024};

TEST(SmallScratch, AscendQuantKeepsToItsWorkLocalSize) {
  const auto quantise = [](Bench& bench, const LocalTensor<uint8_t>& work) {
    AscendQuant<half, false, kUsesOneKibibyte>(bench.blank<int8_t>(1024), bench.tensor<half>(ramp(1024)), work, 1, 0);
  };
  expect_least_scratch(k910b, 1024, "workLocalSize is 1024", quantise);
  run_on(k910b, [&](Bench& bench) {
    const auto work = bench.tensor<uint8_t>(filled<uint8_t>(2048, 0));
    quantise(bench, work);
    EXPECT_EQ(bench.definedness(work[1022], 4), "??..");
  });
}

}  // namespace
}  // namespace ascsim::testing
