// What both backends must agree on about operations and float types.
#pragma once

#include <limits>
#include <numbers>

#include "sim/arith/arith.h"

namespace ascsim::arith {

constexpr int arity_of(Op op) {
  if (op == Op::MulAdd || op == Op::MulThenAdd || op == Op::MulAddRelu) return 3;
  const bool unary = op == Op::Copy || (op >= Op::Abs && op <= Op::Reciprocal) || op == Op::Not || op >= Op::Saturate;
  return unary ? 1 : 2;
}

struct HalfLimits {
  using Stored = uint16_t;
  static constexpr float kLargest = 65504;
  static constexpr float kLeastNormal = 0x1p-14F;
};

struct Bfloat16Limits {
  using Stored = uint16_t;
  static constexpr float kLargest = 0x1.FEp127F;
  static constexpr float kLeastNormal = std::numeric_limits<float>::min();
};

struct FloatLimits {
  using Stored = float;
  static constexpr float kLargest = std::numeric_limits<float>::max();
  static constexpr float kLeastNormal = std::numeric_limits<float>::min();
};

}  // namespace ascsim::arith
