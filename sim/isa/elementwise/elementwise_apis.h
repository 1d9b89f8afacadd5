// Everything that is particular to one element-wise call, but for its types (ascsim/ascendc/elementwise_types.h).
// elementwise.cpp has what they share.
#pragma once

#include <array>

#include "ascsim/abi/elementwise.h"
#include "sim/arith/arith.h"
#include "sim/events/cost.h"

namespace ascsim::elementwise {

// How the call's operands become the sources of its operation.
enum class Shape : uint8_t {
  Sources,
  Accumulating,    // the same, and repeats may add up through src1 (O62)
  SourcesThenDst,  // src0 * src1 + dst; half sources may feed a float dst
  DstBetween,      // src0 * dst + src1
  Composite,       // a series of instructions on the device
};

struct Api {
  abi::Elementwise id;
  const char* name;
  arith::Op op;
  CostClass cost;
  Shape shape = Shape::Sources;
};

inline constexpr auto kApis = [] {
  using enum CostClass;
  using Id = abi::Elementwise;
  using arith::Op;
  return std::to_array<Api>({
      {Id::Add, "Add", Op::Add, VectorAlu, Shape::Accumulating},
      {Id::Sub, "Sub", Op::Sub, VectorAlu, Shape::Accumulating},
      {Id::Mul, "Mul", Op::Mul, VectorAlu, Shape::Accumulating},
      {Id::Div, "Div", Op::Div, VectorDivide},
      {Id::Max, "Max", Op::Max, VectorAlu, Shape::Accumulating},
      {Id::Min, "Min", Op::Min, VectorAlu, Shape::Accumulating},
      {Id::And, "And", Op::And, VectorAlu},
      {Id::Or, "Or", Op::Or, VectorAlu},
      {Id::AddRelu, "AddRelu", Op::AddRelu, VectorAlu, Shape::Accumulating},
      {Id::SubRelu, "SubRelu", Op::SubRelu, VectorAlu, Shape::Accumulating},
      {Id::Prelu, "Prelu", Op::LeakyRelu, VectorAlu},
      {Id::FusedMulAdd, "FusedMulAdd", Op::MulAdd, VectorMultiplyAdd, Shape::DstBetween},
      {Id::MulAddRelu, "MulAddRelu", Op::MulAddRelu, VectorMultiplyAdd, Shape::DstBetween},
      {Id::MulAddDst, "MulAddDst", Op::MulAdd, VectorMultiplyAdd, Shape::SourcesThenDst},
      {Id::Axpy, "Axpy", Op::MulAdd, VectorAlu, Shape::SourcesThenDst},
      {Id::Adds, "Adds", Op::Add, VectorAlu},
      {Id::Subs, "Subs", Op::Sub, VectorAlu},
      {Id::Muls, "Muls", Op::Mul, VectorAlu},
      {Id::Divs, "Divs", Op::Div, VectorDivide},
      {Id::Maxs, "Maxs", Op::Max, VectorAlu},
      {Id::Mins, "Mins", Op::Min, VectorAlu},
      {Id::Ands, "Ands", Op::And, VectorAlu},
      {Id::Ors, "Ors", Op::Or, VectorAlu},
      {Id::LeakyRelu, "LeakyRelu", Op::LeakyRelu, VectorAlu},
      {Id::ShiftLeft, "ShiftLeft", Op::ShiftLeft, VectorAlu},
      {Id::ShiftRight, "ShiftRight", Op::ShiftRight, VectorAlu},
      {Id::Abs, "Abs", Op::Abs, VectorAlu},
      {Id::Neg, "Neg", Op::Neg, VectorAlu},
      {Id::Relu, "Relu", Op::Relu, VectorAlu},
      {Id::Not, "Not", Op::Not, VectorAlu},
      {Id::Exp, "Exp", Op::Exp, VectorTranscendental},
      {Id::Ln, "Ln", Op::Ln, VectorTranscendental},
      {Id::Sqrt, "Sqrt", Op::Sqrt, VectorTranscendental},
      {Id::Rsqrt, "Rsqrt", Op::Rsqrt, VectorTranscendental},
      {Id::Reciprocal, "Reciprocal", Op::Reciprocal, VectorDivide},
      {Id::Duplicate, "Duplicate", Op::Copy, VectorAlu},
      {Id::Power, "Power", Op::Power, VectorTranscendental, Shape::Composite},
      {Id::Log, "Log", Op::Ln, VectorTranscendental},
      {Id::Log2, "Log2", Op::Log2, VectorTranscendental, Shape::Composite},
      {Id::Log10, "Log10", Op::Log10, VectorTranscendental, Shape::Composite},
  });
}();

static_assert(
    [] {
      for (size_t i = 0; i < kApis.size(); ++i) {
        if (static_cast<size_t>(kApis[i].id) != i) return false;
      }
      return kApis.size() == static_cast<size_t>(abi::Elementwise::End);
    }(),
    "kApis must list every call, in the order of the enumeration");

}  // namespace ascsim::elementwise
