// The element types of the sources of each high-level function. The headers and the simulator both check against them.
#pragma once

#include "ascsim/abi/high_level.h"
#include "ascsim/type_sets.h"

namespace ascsim::types {

constexpr Accepted types_of(abi::Function function) {
  using Id = abi::Function;
  switch (function) {
    case Id::SinOfPair:
    case Id::CosOfPair:
    case Id::Fma:
    case Id::Rint:
    case Id::IsInf:
    case Id::IsNan: return {{}, kFloats};
    case Id::Hypot:
    case Id::IsFinite: return {{}, kAllFloats};
    case Id::Power: return {kFloats | Types{ElementType::Int32}, kNumbers - kInts64};
    case Id::Sign: return {kFloats, kFloats | Types{ElementType::Int64}};
    case Id::Clamp: return {{}, kNumbers};
    case Id::ReGlu: return on_both(kAllFloats);
    case Id::LogicalAnd:
    case Id::LogicalAnds:
    case Id::LogicalOr:
    case Id::LogicalOrs:
    case Id::LogicalXor:
    case Id::LogicalNot: return {{}, kNumbers | kBool};
    case Id::Xor: return on_both(kInts16);
    case Id::BitwiseAnd:
    case Id::BitwiseOr:
    case Id::BitwiseXor:
    case Id::BitwiseNot: return {{}, kInts};
    default: return on_both(kFloats);
  }
}

// Those that compile. The vendor's basic headers leave most functions to a check at run time.
constexpr Accepted compiled(abi::Function function) {
  const bool asserts =
      function == abi::Function::Xor || function == abi::Function::Floor || function == abi::Function::Exp;
  return asserts ? types_of(function) : if_extended(types_of(function).extended);
}

}  // namespace ascsim::types
