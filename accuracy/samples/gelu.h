// GELU of floats, in tensor calls and in registers.
#pragma once

#include "kernel_operator.h"

namespace accuracy {

using namespace AscendC;

constexpr float kCubic = 0.044715F;
constexpr float kSlope = -1.595769F;

template <uint32_t count>
__aicore__ inline void gelu_by_calls(const LocalTensor<float>& y, const LocalTensor<float>& x) {
  const auto then = [] { PipeBarrier<PIPE_V>(); };
  Mul(y, x, x, count), then();
  Mul(y, y, x, count), then();
  Muls(y, y, kCubic, count), then();
  Add(y, x, y, count), then();
  Muls(y, y, kSlope, count), then();
  Exp(y, y, count), then();
  Adds(y, y, 1.0F, count), then();
  Div(y, x, y, count);
}

#if __NPU_ARCH__ == 3510
using Floats = Reg::RegTensor<float>;

__simd_callee__ inline void gelu_of(Floats& y, Floats& x, Reg::MaskReg& mask) {
  Reg::Mul(y, x, x, mask);
  Reg::Mul(y, y, x, mask);
  Reg::Muls(y, y, kCubic, mask);
  Reg::Add(y, x, y, mask);
  Reg::Muls(y, y, kSlope, mask);
  Reg::Exp(y, y, mask);
  Reg::Adds(y, y, 1.0F, mask);
  Reg::Div(y, x, y, mask);
}
#endif

}  // namespace accuracy
