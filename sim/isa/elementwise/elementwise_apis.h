// Everything that is particular to one element-wise call. elementwise.cpp has what they share.
#pragma once

#include <array>

#include "ascsim/abi/elementwise.h"
#include "sim/arith/arith.h"
#include "sim/events/cost.h"

namespace ascsim::elementwise {

using TypeSet = uint32_t;

template <class... Types>
constexpr TypeSet set_of(Types... types) {
  return ((TypeSet{1} << static_cast<int>(types)) | ...);
}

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
  TypeSet basic;
  TypeSet extended;  // types of 8 and 64 bits take the count form only
  Shape shape = Shape::Sources;
};

inline constexpr auto kApis = [] {
  using enum abi::ElementType;
  using enum CostClass;
  using Id = abi::Elementwise;
  using arith::Op;
  constexpr TypeSet kNone = 0;
  constexpr TypeSet kFloats = set_of(Half, Float);
  constexpr TypeSet kBf16 = set_of(Bfloat16);
  constexpr TypeSet k8 = set_of(Int8, Uint8);
  constexpr TypeSet k16 = set_of(Int16, Uint16);
  constexpr TypeSet k32 = set_of(Int32, Uint32);
  constexpr TypeSet k64 = set_of(Int64, Uint64);
  constexpr TypeSet kIntegers = k8 | k16 | k32 | k64;
  constexpr TypeSet kSigned = kFloats | set_of(Int16, Int32);
  constexpr TypeSet kSigned950 = kSigned | kBf16 | k64;
  constexpr TypeSet kAll = kFloats | kBf16 | kIntegers;
  constexpr TypeSet kStored = set_of(Bool, Fp8E4m3, Fp8E5m2, Fp8E8m0, Hifloat8, Fp4E2m1, Fp4E1m2);
  constexpr TypeSet kRectified = kFloats | set_of(Int16);
  return std::to_array<Api>({
      {Id::Add, "Add", Op::Add, VectorAlu, kSigned, kAll, Shape::Accumulating},
      {Id::Sub, "Sub", Op::Sub, VectorAlu, kSigned, kAll, Shape::Accumulating},
      {Id::Mul, "Mul", Op::Mul, VectorAlu, kSigned, kAll & ~k8, Shape::Accumulating},
      {Id::Div, "Div", Op::Div, VectorDivide, kFloats, kAll & ~k8 & ~kBf16},
      {Id::Max, "Max", Op::Max, VectorAlu, kSigned, kAll, Shape::Accumulating},
      {Id::Min, "Min", Op::Min, VectorAlu, kSigned, kAll, Shape::Accumulating},
      {Id::And, "And", Op::And, VectorAlu, k16, kIntegers},
      {Id::Or, "Or", Op::Or, VectorAlu, k16, kIntegers},
      {Id::AddRelu, "AddRelu", Op::AddRelu, VectorAlu, kRectified, kRectified | k64, Shape::Accumulating},
      {Id::SubRelu, "SubRelu", Op::SubRelu, VectorAlu, kRectified, kRectified | k64, Shape::Accumulating},
      {Id::Prelu, "Prelu", Op::LeakyRelu, VectorAlu, kNone, kFloats},
      {Id::FusedMulAdd, "FusedMulAdd", Op::MulAdd, VectorMultiplyAdd, kFloats, kFloats | kBf16 | k64,
       Shape::DstBetween},
      {Id::MulAddRelu, "MulAddRelu", Op::MulAddRelu, VectorMultiplyAdd, kFloats, kFloats | k64, Shape::DstBetween},
      {Id::MulAddDst, "MulAddDst", Op::MulAdd, VectorMultiplyAdd, kFloats, kFloats | k64, Shape::SourcesThenDst},
      {Id::Axpy, "Axpy", Op::MulAdd, VectorAlu, kFloats, kFloats | kBf16 | k64, Shape::SourcesThenDst},
      {Id::Adds, "Adds", Op::Add, VectorAlu, kSigned, kSigned950 | k8},
      {Id::Subs, "Subs", Op::Sub, VectorAlu, kNone, kSigned950},
      {Id::Muls, "Muls", Op::Mul, VectorAlu, kSigned, kSigned950},
      {Id::Divs, "Divs", Op::Div, VectorDivide, kNone, kFloats | k64},
      {Id::Maxs, "Maxs", Op::Max, VectorAlu, kSigned, kSigned950 | k8},
      {Id::Mins, "Mins", Op::Min, VectorAlu, kSigned, kSigned950 | k8},
      {Id::Ands, "Ands", Op::And, VectorAlu, kNone, k16 | k64},
      {Id::Ors, "Ors", Op::Or, VectorAlu, kNone, k16 | k64},
      {Id::LeakyRelu, "LeakyRelu", Op::LeakyRelu, VectorAlu, kFloats, kFloats},
      {Id::ShiftLeft, "ShiftLeft", Op::ShiftLeft, VectorAlu, k16 | k32, kIntegers},
      {Id::ShiftRight, "ShiftRight", Op::ShiftRight, VectorAlu, k16 | k32, kIntegers},
      {Id::Abs, "Abs", Op::Abs, VectorAlu, kFloats, kSigned | set_of(Int8, Int64)},
      {Id::Neg, "Neg", Op::Neg, VectorAlu, kNone, kSigned | set_of(Int8, Int64)},
      {Id::Relu, "Relu", Op::Relu, VectorAlu, kFloats | set_of(Int32), kFloats | set_of(Int32, Int64)},
      {Id::Not, "Not", Op::Not, VectorAlu, k16, kAll & ~kBf16},
      {Id::Exp, "Exp", Op::Exp, VectorTranscendental, kFloats, kFloats},
      {Id::Ln, "Ln", Op::Ln, VectorTranscendental, kFloats, kFloats},
      {Id::Sqrt, "Sqrt", Op::Sqrt, VectorTranscendental, kFloats, kFloats},
      {Id::Rsqrt, "Rsqrt", Op::Rsqrt, VectorTranscendental, kFloats, kFloats},
      {Id::Reciprocal, "Reciprocal", Op::Reciprocal, VectorDivide, kFloats, kFloats | k64},
      {Id::Duplicate, "Duplicate", Op::Copy, VectorAlu, kAll & ~k8 & ~k64, kAll | kStored},
      {Id::Power, "Power", Op::Power, VectorTranscendental, kFloats | set_of(Int32), kAll & ~k64, Shape::Composite},
      {Id::Log, "Log", Op::Ln, VectorTranscendental, kFloats, kFloats},
      {Id::Log2, "Log2", Op::Log2, VectorTranscendental, kFloats, kFloats, Shape::Composite},
      {Id::Log10, "Log10", Op::Log10, VectorTranscendental, kFloats, kFloats, Shape::Composite},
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
