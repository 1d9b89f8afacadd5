// Vector instructions that compute and then convert, or that take two steps in one.
#pragma once

#include "ascsim/abi/elementwise.h"

namespace ascsim::abi {

// Named as the API is.
enum class Fused : uint8_t { AddReluCast, SubReluCast, MulCast, AddDeqRelu, MulsCast, AbsSub, ExpSub, Mull };

// Only Mull has a `high`, for the upper words of its products.
void fused(Fused api, const LaneSpec& spec, const VectorOperand& dst, const LaneSource& src0, const LaneSource& src1,
           const VectorOperand* high = nullptr);

}  // namespace ascsim::abi
