// Formulas of whole tensors, such as `z = x + y`. Nothing is computed until one is assigned.
#pragma once

#include "ascsim/ascendc/lane_operands.h"
#include "ascsim/ascendc/select.h"

namespace ascsim {

template <class T>
struct Arithmetic {
  using IsFormula = void;

  abi::Elementwise operation;
  AscendC::LocalTensor<T> left;
  AscendC::LocalTensor<T> right;

  ASCSIM_INLINE void compute(const AscendC::LocalTensor<T>& dst) const {
    using Half = std::conditional_t<sizeof(AscendC::PrimT<T>) == 4, uint16_t, T>;
    if (operation != abi::Elementwise::And && operation != abi::Elementwise::Or) {
      return operands::binary(operation, abi::LaneSpec::count(dst.GetSize()), dst, left, right);
    }
    // Unlike the calls, these two cover 32-bit lanes whole on both chips.
    const AscendC::LocalTensor<Half> halves = dst.template ReinterpretCast<Half>();
    operands::binary(operation, abi::LaneSpec::count(halves.GetSize()), halves, left.template ReinterpretCast<Half>(),
                     right.template ReinterpretCast<Half>());
  }
};

template <class T>
struct Comparison {
  using IsFormula = void;

  AscendC::CMPMODE relation;
  AscendC::LocalTensor<T> left;
  AscendC::LocalTensor<T> right;

  template <class Bits>
  ASCSIM_INLINE void compute(const AscendC::LocalTensor<Bits>& dst) const {
    AscendC::Compare(dst, left, right, relation, left.GetSize());
  }
};

}  // namespace ascsim

#define ASCSIM_FORMULA(op, Formula, how)                                                               \
  template <class T>                                                                                   \
  ASCSIM_API ascsim::Formula<T> operator op(const LocalTensor<T>& left, const LocalTensor<T>& right) { \
    return {how, left, right};                                                                         \
  }

namespace AscendC {

ASCSIM_FORMULA(+, Arithmetic, ascsim::abi::Elementwise::Add)
ASCSIM_FORMULA(-, Arithmetic, ascsim::abi::Elementwise::Sub)
ASCSIM_FORMULA(*, Arithmetic, ascsim::abi::Elementwise::Mul)
ASCSIM_FORMULA(/, Arithmetic, ascsim::abi::Elementwise::Div)
ASCSIM_FORMULA(&, Arithmetic, ascsim::abi::Elementwise::And)
ASCSIM_FORMULA(|, Arithmetic, ascsim::abi::Elementwise::Or)
ASCSIM_FORMULA(<, Comparison, CMPMODE::LT)
ASCSIM_FORMULA(>, Comparison, CMPMODE::GT)
ASCSIM_FORMULA(<=, Comparison, CMPMODE::LE)
ASCSIM_FORMULA(>=, Comparison, CMPMODE::GE)
ASCSIM_FORMULA(==, Comparison, CMPMODE::EQ)
ASCSIM_FORMULA(!=, Comparison, CMPMODE::NE)

}  // namespace AscendC

#undef ASCSIM_FORMULA
