// Inputs, and the comparison of results with formulas in double precision.
#pragma once

#include <cmath>

#include "tests/sim/shuffle/bench.h"

namespace ascsim::testing {

using namespace AscendC;
using Numbers = std::vector<double>;

// Multiples of 1/64 in [low, high), which half holds exactly.
inline Numbers samples(size_t count, double low, double high, unsigned seed = 1) {
  Numbers values = random_integers<double>(count, static_cast<unsigned>((high - low) * 64), seed);
  for (double& value : values) value = low + value / 64;
  return values;
}

template <class T>
Numbers values_of(const LocalTensor<T>& tensor, size_t count, size_t stride = 1) {
  const std::vector<float> all = Bench::peek<float>(tensor, (count - 1) * stride + 1);
  Numbers values;
  for (size_t i = 0; i < count; ++i) values.push_back(all[i * stride]);
  return values;
}

inline void expect_near(const Numbers& got, const Numbers& wanted, double tolerance, const std::string& what = "") {
  ASSERT_EQ(got.size(), wanted.size());
  for (size_t i = 0; i < got.size(); ++i) {
    ASSERT_NEAR(got[i], wanted[i], tolerance * std::max(1.0, std::abs(wanted[i]))) << what << " at " << i;
  }
}

template <class T>
void expect_holds(const LocalTensor<T>& tensor, const Numbers& wanted, const std::string& what = "",
                  size_t stride = 1) {
  expect_near(values_of(tensor, wanted.size(), stride), wanted, sizeof(T) == 2 ? 1e-3 : 1e-6, what);
}

inline Numbers numbers(size_t count, const std::function<double(size_t)>& make) { return tabulate(count, make); }

inline double total(size_t count, const std::function<double(size_t)>& term) {
  double sum = 0;
  for (size_t i = 0; i < count; ++i) sum += term(i);
  return sum;
}

// Runs the body on each chip, with a buffer that is large enough for any scratch. Everything else lies below it.
inline void on_both_chips(const std::function<void(Bench&, const LocalTensor<uint8_t>&)>& body) {
  for (const Arch arch : kBothChips) {
    SCOPED_TRACE(chip_of(arch).name);
    run_on(arch, [&](Bench& bench) { body(bench, LocalTensor<uint8_t>(TPosition::VECCALC, 128 << 10, 48 << 10)); });
  }
}

}  // namespace ascsim::testing
