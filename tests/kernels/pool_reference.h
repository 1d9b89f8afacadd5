// The windows of an adaptive pool, and random shapes that send the big kernel down each of its paths.
#pragma once

#include <cmath>

#include "tests/kernels/port_fixture.h"

namespace ascsim::test {

// For each output of a volume, the indices of its window's elements in that volume, ascending. Both are D, H, W.
inline std::vector<std::vector<int64_t>> pool_windows(const Shape& input, const Shape& output) {
  std::vector<std::vector<int64_t>> windows{{0}};
  for (size_t axis = 0; axis < input.size(); ++axis) {
    std::vector<std::vector<int64_t>> longer;
    const auto edge = [&](int64_t at) { return static_cast<double>(at * input[axis]) / output[axis]; };
    for (const std::vector<int64_t>& outer : windows) {
      for (int64_t at = 0; at < output[axis]; ++at) {
        std::vector<int64_t>& window = longer.emplace_back();
        for (const int64_t index : outer) {
          for (auto i = static_cast<int64_t>(edge(at)); i < edge(at + 1); ++i)
            window.push_back(index * input[axis] + i);
        }
      }
    }
    windows = std::move(longer);
  }
  return windows;
}

// D, H and W each lie between `least` and `most`. A piece holds about 30,000 elements.
struct PoolPath {
  const char* name;
  Shape least;
  Shape most;
  Shape output;

  Shape draw(PortCase& port) const {
    Shape size;
    for (size_t axis = 0; axis < least.size(); ++axis) size.push_back(port.integer(least[axis], most[axis]));
    return size;
  }
};

inline const std::vector<PoolPath> kPoolPaths{{"no_split", {7, 9, 20}, {12, 15, 40}, {2, 3, 3}},
                                              {"two_batches", {2, 3, 20}, {5, 6, 40}, {8, 9, 15}},
                                              {"split_d", {35, 30, 62}, {40, 34, 70}, {1, 1, 2}},
                                              {"split_h", {2, 180, 175}, {2, 200, 190}, {1, 1, 1}},
                                              {"split_w", {1, 3, 31500}, {1, 3, 33000}, {1, 2, 1}}};

}  // namespace ascsim::test
