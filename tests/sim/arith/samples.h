#pragma once

#include <bit>
#include <cstdint>
#include <random>
#include <vector>

#include "sim/arith/arith.h"

namespace ascsim::arith {

// Floats of every kind: special values, random bit patterns, and ordinary numbers with many ties.
inline std::vector<float> float_samples(uint32_t seed, size_t count) {
  std::vector<float> values{0.0F, -0.0F, 1.0F, -1.0F, 0.5F, 0.49999997F, 65504.0F, 65520.0F, 0x1p31F, -0x1p31F};
  for (const uint32_t bits : {0x7F800000U, 0xFF800000U, 0x7FC00000U, 0xFFFFFFFFU, 0x7F800001U, 1U, 0x7F7FFFFFU}) {
    values.push_back(std::bit_cast<float>(bits));
  }
  std::mt19937 random(seed);
  while (values.size() < count) {
    values.push_back(std::bit_cast<float>(static_cast<uint32_t>(random())));
    values.push_back(std::uniform_real_distribution<float>(-110, 110)(random));
    values.push_back(static_cast<float>(static_cast<int16_t>(random())) / 4);
  }
  values.resize(count);
  return values;
}

template <class T>
std::vector<T> apply(Op op, ElementType type, const std::vector<T>& a, const std::vector<T>& b = {}) {
  std::vector<T> result(a.size());
  lane_function(op, type)(result.data(), {{{a.data()}, {b.data()}}}, a.size());
  return result;
}

}  // namespace ascsim::arith
