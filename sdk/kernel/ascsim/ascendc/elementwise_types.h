// The element types of each element-wise call. The headers and the simulator both check against them.
#pragma once

#include "ascsim/abi/elementwise.h"
#include "ascsim/type_sets.h"

namespace ascsim::types {

// Types of 8 and 64 bits take only the form with a count. No default case, so that a new call needs a row.
constexpr Accepted types_of(abi::Elementwise call) {
  using Id = abi::Elementwise;
  constexpr Types kWithScalar = kSigned16And32 | kBfloat16 | kInts64;
  constexpr Types kRectified = kFloats | Types{ElementType::Int16};
  switch (call) {
    case Id::Add:
    case Id::Sub:
    case Id::Max:
    case Id::Min: return {kSigned16And32, kNumbers};
    case Id::Mul: return {kSigned16And32, kNumbers - kInts8};
    case Id::Div: return {kFloats, kNumbers - kInts8 - kBfloat16};
    case Id::And:
    case Id::Or: return {kInts16, kInts};
    case Id::AddRelu:
    case Id::SubRelu: return {kRectified, kRectified | kInts64};
    case Id::Prelu: return {{}, kFloats};
    case Id::FusedMulAdd:
    case Id::Axpy: return {kFloats, kAllFloats | kInts64};
    case Id::MulAddRelu:
    case Id::MulAddDst:
    case Id::Reciprocal: return {kFloats, kFloats | kInts64};
    case Id::Adds:
    case Id::Maxs:
    case Id::Mins: return {kSigned16And32, kWithScalar | kInts8};
    case Id::Subs: return {{}, kWithScalar};
    case Id::Muls: return {kSigned16And32, kWithScalar};
    case Id::Divs: return {{}, kFloats | kInts64};
    case Id::Ands:
    case Id::Ors: return {{}, kInts16 | kInts64};
    case Id::ShiftLeft:
    case Id::ShiftRight: return {kInts16 | kInts32, kInts};
    case Id::Abs: return {kFloats, kFloats | kSignedInts};
    case Id::Neg: return {{}, kFloats | kSignedInts};
    case Id::Relu:
      return {kFloats | Types{ElementType::Int32}, kFloats | Types{ElementType::Int32, ElementType::Int64}};
    case Id::Not: return {kInts16, kNumbers - kBfloat16};
    case Id::Duplicate: return {kNumbers16And32, kNumbers | kBool | kFloats8 | kFloats4};
    case Id::Power: return {kFloats | Types{ElementType::Int32}, kNumbers - kInts64};
    case Id::LeakyRelu:
    case Id::Exp:
    case Id::Ln:
    case Id::Sqrt:
    case Id::Rsqrt:
    case Id::Log:
    case Id::Log2:
    case Id::Log10: return on_both(kFloats);
    case Id::End: break;
  }
  return {};
}

// Those that compile. The vendor's basic headers leave three calls to a check at run time.
constexpr Accepted compiled(abi::Elementwise call, bool with_count) {
  using Id = abi::Elementwise;
  Accepted accepted = types_of(call);
  if (call == Id::ShiftRight || call == Id::Axpy || (call == Id::MulAddDst && with_count)) accepted.basic = kAnyType;
  if (!with_count) accepted.extended = accepted.extended - (kAnyType - kNumbers16And32);
  return accepted;
}

// With a count, the basic calls on tensors alone assert nothing. What the instructions have no form for still fails,
// but And and Or cast their pointers.
constexpr Accepted compiled_with_count(abi::Elementwise call) {
  Accepted accepted = compiled(call, true);
  if (call == abi::Elementwise::And || call == abi::Elementwise::Or) accepted.basic = kAnyType;
  if (!accepted.basic.empty()) accepted.basic = accepted.basic | kInts16 | kInts32;
  return accepted;
}

}  // namespace ascsim::types
