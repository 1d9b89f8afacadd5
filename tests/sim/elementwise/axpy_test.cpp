#include <gmock/gmock.h>

#include "tests/sim/elementwise/vector_fixture.h"

namespace ascsim::testing {
namespace {

// x * x - (1 + 2 * step), where x is 1 + step: the square's last term, step * step, survives only if nothing rounds it.
template <class T>
float rest_of_square(Arch arch, float step) {
  float rest = -1;
  expect_clean(arch, [&] {
    const auto sum = tensor_at<T>(0, {static_cast<T>(-1 - 2 * step)});
    const auto x = tensor_at<T>(32, {static_cast<T>(1 + step)});
    AscendC::Axpy(sum, x, static_cast<T>(1 + step), 1);
    rest = static_cast<float>(peek(sum, 1)[0]);
  });
  return rest;
}

TEST(Axpy, RoundsItsProductOnlyOn910b) {
  EXPECT_EQ(rest_of_square<half>(Arch::A2, 0x1p-10F), 0);
  EXPECT_EQ(rest_of_square<half>(Arch::Ascend950, 0x1p-10F), 0x1p-20F);
  EXPECT_EQ(rest_of_square<float>(Arch::A2, 0x1p-20F), 0);
  EXPECT_EQ(rest_of_square<float>(Arch::Ascend950, 0x1p-20F), 0x1p-40F);
}

// The scalar type's own conversion is the reference. The factors reach ties, subnormal products and overflow.
TEST(Axpy, On910bIsAProductAndASumOfHalves) {
  std::vector<half> x;
  x.reserve(4096);
  for (int i = 0; i < 4096; ++i) x.emplace_back(static_cast<float>(i - 2047) * (i % 3 == 0 ? 0x1p-12F : 1.0F));
  for (const half factor : {half(3.0F), half(0.001F), half(32.02F), half(-1.5F)}) {
    for (const half start : {half(0.0F), half(-60000.0F)}) {
      expect_clean(Arch::A2, [&] {
        const auto sums = tensor_at<half>(0, std::vector<half>(x.size(), start));
        AscendC::Axpy(sums, tensor_at<half>(8192, x), factor, static_cast<int32_t>(x.size()));
        const std::vector<half> got = peek(sums, x.size());
        for (size_t i = 0; i < x.size(); ++i) {
          const half product(static_cast<float>(x[i]) * static_cast<float>(factor));
          const half sum(static_cast<float>(product) + static_cast<float>(start));
          ASSERT_EQ(static_cast<float>(got[i]), static_cast<float>(sum)) << i;
        }
      });
    }
  }
}

}  // namespace
}  // namespace ascsim::testing
