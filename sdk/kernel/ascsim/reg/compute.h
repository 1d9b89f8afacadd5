// Instructions that work lane by lane on registers.
#pragma once

#include "ascsim/reg/rules.h"

namespace ascsim::registers {

using abi::RegOp;

constexpr abi::RegOptions options_of(AscendC::Reg::MaskMergeMode mode) {
  return {mode == AscendC::Reg::MaskMergeMode::MERGING};
}
template <class Mode>
constexpr abi::RegOptions options_of(const Mode* mode) {
  abi::RegOptions options = options_of(mode->mrgMode);
  options.keeps_subnormals = keeps_subnormals(AlgorithmConfig<decltype(mode->algo)>{mode->algo});
  return options;
}
constexpr abi::RegOptions options_of(const AscendC::Reg::CastTrait& trait) {
  abi::RegOptions options = options_of(trait.mrgMode);
  options.variant = static_cast<uint8_t>(trait.roundMode);
  options.part = trait.layoutMode == AscendC::Reg::RegLayout::UNKNOWN ? 0 : static_cast<uint8_t>(trait.layoutMode);
  options.saturates = trait.satMode == AscendC::Reg::SatMode::SAT;
  return options;
}

template <auto mode>
inline constexpr abi::RegOptions kOptions = options_of(mode);
template <auto variant, auto part = 0, auto mode = AscendC::Reg::MaskMergeMode::ZEROING>
inline constexpr abi::RegOptions kVariant{kOptions<mode>.merges, static_cast<uint8_t>(variant),
                                          static_cast<uint8_t>(part)};
template <auto part = 0>
inline constexpr abi::RegOptions kFused{false, 0, static_cast<uint8_t>(part), false, false, true};

template <class... Sources>
ASCSIM_INLINE void compute(const char* api, RegOp op, abi::RegOptions options, abi::RegOperand dst,
                           const abi::Register* mask, Sources... sources) {
  abi::compute_register({api, op, options, dst, mask, {sources...}});
}

// The carry is set where the unsigned sum wraps.
template <class U>
ASCSIM_INLINE void add_with_carry(const char* api, AscendC::Reg::MaskReg& carry, U& dst, U left, U right,
                                  AscendC::Reg::MaskReg carry_in, AscendC::Reg::MaskReg mask) {
  static_assert(types::is_in<typename U::ActualT>(types::kInts32), "only 32-bit integers have a carry");
  constexpr abi::RegOptions kWraps{false, static_cast<uint8_t>(AscendC::CMPMODE::LT), 0, false, false, true};
  U sum;
  U one;
  AscendC::Reg::MaskReg wrapped;
  compute(api, RegOp::Add, kFused<>, of(sum), mask.reg, of(left), of(right));
  compute(api, RegOp::Compare, kWraps, of(wrapped), mask.reg, as<uint32_t>(sum), as<uint32_t>(left));
  compute(api, RegOp::Move, kFused<>, of(one), carry_in.reg, scalar_for<U>(1));
  compute(api, RegOp::Add, {}, of(dst), mask.reg, of(sum), of(one));
  compute(api, RegOp::Compare, kWraps, of(carry), mask.reg, as<uint32_t>(dst), as<uint32_t>(sum));
  compute(api, RegOp::Or, kFused<>, of(carry), nullptr, of(carry), of(wrapped));
}

}  // namespace ascsim::registers

// Opens an API's body, so that kernels do not see the helpers' names.
#define ASCSIM_REG_HELPERS using namespace ::ascsim::registers

#define ASCSIM_REG_UNARY(Name, Op, types)                                       \
  template <class T = DefaultType, auto mode = MaskMergeMode::ZEROING, class U> \
  ASCSIM_API void Name(U& dst, U& src, MaskReg& mask) {                         \
    ASCSIM_REG_TAKES(#Name, U, types)                                           \
    ASCSIM_REG_PRECISION(#Name, U, mode)                                        \
    ASCSIM_REG_ZEROES(#Name, mode)                                              \
    ASCSIM_REG_HELPERS;                                                         \
    compute(#Name, RegOp::Op, kOptions<mode>, of<T>(dst), mask.reg, of(src));   \
  }

#define ASCSIM_REG_OF_TWO(Name, Op, types, ...)                                                       \
  template <class T = DefaultType, auto mode = MaskMergeMode::ZEROING, class U>                       \
  ASCSIM_API void Name(U& dst, U& src0, U& src1, MaskReg& mask) {                                     \
    ASCSIM_REG_TAKES(#Name, U, types)                                                                 \
    ASCSIM_REG_PRECISION(#Name, U, mode)                                                              \
    ASCSIM_REG_RULE(!merges(mode) || can_merge(ascsim::abi::RegOp::Op), #Name " has no MERGING mode") \
    ASCSIM_REG_HELPERS;                                                                               \
    compute(#Name, RegOp::Op, kOptions<mode>, of<T>(dst), mask.reg, __VA_ARGS__);                     \
  }
#define ASCSIM_REG_BINARY(Name, Op, types) ASCSIM_REG_OF_TWO(Name, Op, types, of(src0), of(src1))

#define ASCSIM_REG_WITH_SCALAR(Name, Op, types, scalars, ...)                                     \
  template <class T = DefaultType, class U, MaskMergeMode mode = MaskMergeMode::ZEROING, class S> \
  ASCSIM_API void Name(S& dst, S& src, U scalar, MaskReg& mask) {                                 \
    ASCSIM_REG_TAKES(#Name, S, types)                                                             \
    ASCSIM_REG_ZEROES(#Name, mode)                                                                \
    ASCSIM_REG_RULE(takes<U>(on_both(scalars)), #Name " does not take a scalar of this type")     \
    ASCSIM_REG_HELPERS;                                                                           \
    compute(#Name, RegOp::Op, kOptions<mode>, of<T>(dst), mask.reg, of(src), __VA_ARGS__);        \
  }
#define ASCSIM_REG_SCALAR(Name, Op, types, scalars) \
  ASCSIM_REG_WITH_SCALAR(Name, Op, types, scalars, scalar_for<S>(scalar))

#define ASCSIM_REG_SHIFT(Name)                                                                                  \
  template <class T = DefaultType, class U = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, class S, \
            class V>                                                                                            \
  ASCSIM_API void Name(S& dst, S& src, V& distance, MaskReg& mask) {                                            \
    ASCSIM_REG_TAKES(#Name, S, kInts)                                                                           \
    ASCSIM_REG_TAKES("the distance of " #Name, V, kSignedInts)                                                  \
    ASCSIM_REG_ZEROES(#Name, mode)                                                                              \
    ASCSIM_REG_HELPERS;                                                                                         \
    compute(#Name, RegOp::Name, kOptions<mode>, of<T>(dst), mask.reg, of(src), of<U>(distance));                \
  }

#define ASCSIM_REG_MOVE(Name)                                                            \
  template <class T = DefaultType, MaskMergeMode mode = MaskMergeMode::MERGING, class U> \
  ASCSIM_API auto Name(U& dst, U& src, MaskReg mask)->decltype(void(dst.reg)) {          \
    ASCSIM_REG_TAKES(#Name, U, kNumbers | kBool)                                         \
    ASCSIM_REG_RULE(merges(mode), #Name " has only the MERGING mode")                    \
    ASCSIM_REG_HELPERS;                                                                  \
    compute(#Name, RegOp::Move, kOptions<mode>, of<T>(dst), mask.reg, of(src));          \
  }                                                                                      \
  template <class T = DefaultType, class U>                                              \
  ASCSIM_API auto Name(U& dst, U& src)->decltype(void(dst.reg)) {                        \
    ASCSIM_REG_HELPERS;                                                                  \
    compute(#Name, RegOp::Move, {}, of<T>(dst), nullptr, of(src));                       \
  }

#define ASCSIM_REG_COMPARE_SCALAR(Name)                                                                   \
  template <class T = DefaultType, CMPMODE mode = CMPMODE::EQ, class U, class S>                          \
  ASCSIM_API void Name(MaskReg& dst, U& src, S scalar, MaskReg& mask) {                                   \
    ASCSIM_REG_TAKES(#Name, U, kNumbers)                                                                  \
    ASCSIM_REG_HELPERS;                                                                                   \
    compute(#Name, RegOp::Compare, kVariant<mode>, of(dst), mask.reg, of<T>(src), scalar_for<U>(scalar)); \
  }

// Each has an older name that starts with Fused.
#define ASCSIM_REG_FUSED(Prefix)                                                                                     \
  ASCSIM_REG_OF_TWO(Prefix##MulDstAdd, MulAdd, kAllFloats, of(dst), of(src0), of(src1))                              \
  template <class T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, class U>                             \
  ASCSIM_API void Prefix##AbsSub(U& dst, U& src0, U& src1, MaskReg& mask) {                                          \
    ASCSIM_REG_TAKES("AbsSub", U, kFloats | Types{ElementType::Int64})                                               \
    ASCSIM_REG_ZEROES("AbsSub", mode)                                                                                \
    ASCSIM_REG_HELPERS;                                                                                              \
    U difference;                                                                                                    \
    compute(#Prefix "AbsSub", RegOp::Sub, {}, of(difference), mask.reg, of(src0), of(src1));                         \
    compute(#Prefix "AbsSub", RegOp::Abs, kFused<>, of<T>(dst), mask.reg, of(difference));                           \
  }                                                                                                                  \
  template <class T = DefaultType, class U = DefaultType, RegLayout layout = RegLayout::ZERO,                        \
            MaskMergeMode mode = MaskMergeMode::ZEROING, class S, class V>                                           \
  ASCSIM_API void Prefix##ExpSub(S& dst, V& src0, V& src1, MaskReg& mask) {                                          \
    ASCSIM_RULE(holds<S>(kOnlyFloat) && holds<V>(kFloats), "ExpSub makes float, of half or float")                   \
    ASCSIM_REG_ZEROES("ExpSub", mode)                                                                                \
    ASCSIM_RULE(layout == RegLayout::ZERO || layout == RegLayout::ONE, "the layout is ZERO or ONE")                  \
    ASCSIM_REG_HELPERS;                                                                                              \
    S left = reinterpret_cast<S&>(src0);                                                                             \
    S right = reinterpret_cast<S&>(src1);                                                                            \
    if constexpr (!std::is_same_v<S, V>) {                                                                           \
      compute(#Prefix "ExpSub", RegOp::Cast, kFused<layout>, of(left), nullptr, of<U>(src0));                        \
      compute(#Prefix "ExpSub", RegOp::Cast, kFused<layout>, of(right), nullptr, of(src1));                          \
    }                                                                                                                \
    compute(#Prefix "ExpSub", RegOp::Sub, kFused<>, of(left), mask.reg, of(left), of(right));                        \
    compute(#Prefix "ExpSub", RegOp::Exp, kOptions<mode>, of<T>(dst), mask.reg, of(left));                           \
  }                                                                                                                  \
  template <class T = DefaultType, class U = DefaultType, class Scalar, RegLayout layout = RegLayout::ZERO, class S, \
            class V>                                                                                                 \
  ASCSIM_API void Prefix##MulsCast(S& dst, V& src, Scalar scalar, MaskReg& mask) {                                   \
    ASCSIM_RULE(holds<S>(kOnlyHalf) && holds<V>(kOnlyFloat) && is_in<Scalar>(kOnlyFloat),                            \
                "MulsCast makes half, of float and a float scalar")                                                  \
    ASCSIM_RULE(layout == RegLayout::ZERO || layout == RegLayout::ONE, "the layout is ZERO or ONE")                  \
    ASCSIM_REG_HELPERS;                                                                                              \
    V product;                                                                                                       \
    compute(#Prefix "MulsCast", RegOp::Mul, kFused<>, of<U>(product), mask.reg, of(src), scalar_for<V>(scalar));     \
    compute(#Prefix "MulsCast", RegOp::Cast, kVariant<RoundMode::CAST_ROUND, layout>, of<T>(dst), mask.reg,          \
            of(product));                                                                                            \
  }

namespace AscendC::Reg {

ASCSIM_REG_UNARY(Abs, Abs, kSignedNumbers)
ASCSIM_REG_UNARY(Neg, Neg, kSignedNumbers)
ASCSIM_REG_UNARY(Relu, Relu, (kFloats | Types{ElementType::Int32, ElementType::Int64}))
ASCSIM_REG_UNARY(Exp, Exp, kFloats)
ASCSIM_REG_UNARY(Ln, Ln, kFloats)
ASCSIM_REG_UNARY(Log, Ln, kFloats)
ASCSIM_REG_UNARY(Log2, Log2, kFloats)
ASCSIM_REG_UNARY(Log10, Log10, kFloats)
ASCSIM_REG_UNARY(Sqrt, Sqrt, kFloats)
ASCSIM_REG_UNARY(Not, Not, kNumbers - kBfloat16)
ASCSIM_REG_UNARY(MaskNot, Not, kBool)

ASCSIM_REG_BINARY(Add, Add, kNumbers)
ASCSIM_REG_BINARY(Sub, Sub, kNumbers)
ASCSIM_REG_BINARY(Mul, Mul, kMultiplied)
ASCSIM_REG_BINARY(Div, Div, kWideNumbers)
ASCSIM_REG_BINARY(Max, Max, kNumbers)
ASCSIM_REG_BINARY(Min, Min, kNumbers)
ASCSIM_REG_BINARY(Prelu, LeakyRelu, kFloats)
ASCSIM_REG_BINARY(And, And, kBits)
ASCSIM_REG_BINARY(Or, Or, kBits)
ASCSIM_REG_BINARY(Xor, Xor, kBits)
ASCSIM_REG_BINARY(Select, Select, kAnyType)
ASCSIM_REG_BINARY(MaskAnd, And, kBool)
ASCSIM_REG_BINARY(MaskOr, Or, kBool)
ASCSIM_REG_BINARY(MaskXor, Xor, kBool)
ASCSIM_REG_BINARY(MaskSel, Select, kBool)
ASCSIM_REG_OF_TWO(MulAddDst, MulAdd, kMultiplied, of(src0), of(src1), of(dst))
ASCSIM_REG_OF_TWO(Mula, MulAdd, kMultiplied, of(src0), of(src1), of(dst))

ASCSIM_REG_SCALAR(Adds, Add, kNumbers, kNumbers)
ASCSIM_REG_SCALAR(Muls, Mul, kWideNumbers, kWideNumbers)
ASCSIM_REG_SCALAR(Maxs, Max, kNumbers, kNumbers)
ASCSIM_REG_SCALAR(Mins, Min, kNumbers, kNumbers)
ASCSIM_REG_SCALAR(LeakyRelu, LeakyRelu, kFloats, kFloats)
ASCSIM_REG_SCALAR(ShiftLefts, ShiftLeft, kInts, Types{ElementType::Int16})
ASCSIM_REG_SCALAR(ShiftRights, ShiftRight, kInts, Types{ElementType::Int16})
ASCSIM_REG_WITH_SCALAR(Axpy, MulAdd, kFloats | kInts64, kFloats | kInts64, scalar_for<S>(scalar), of(dst))

ASCSIM_REG_SHIFT(ShiftLeft)
ASCSIM_REG_SHIFT(ShiftRight)
ASCSIM_REG_MOVE(Move)
ASCSIM_REG_MOVE(Copy)
ASCSIM_REG_COMPARE_SCALAR(Compares)
ASCSIM_REG_COMPARE_SCALAR(CompareScalar)
ASCSIM_REG_FUSED()
ASCSIM_REG_FUSED(Fused)

// Unlike a data register, a mask is cleared where it is not moved to.
ASCSIM_API void Move(MaskReg& dst, MaskReg& src, MaskReg& mask) {
  ASCSIM_REG_HELPERS;
  compute("Move", RegOp::Move, {}, of(dst), mask.reg, of(src));
}
ASCSIM_API void MaskMov(MaskReg& dst, MaskReg& src, MaskReg& mask) { Move(dst, src, mask); }
ASCSIM_API void MaskMov(MaskReg& dst, MaskReg& src) { Move(dst, src); }

template <class T = DefaultType, class U>
ASCSIM_API void Mull(U& low, U& high, U& src0, U& src1, MaskReg& mask) {
  ASCSIM_REG_TAKES("Mull", U, kInts32)
  ASCSIM_REG_HELPERS;
  const U left = src0;
  const U right = src1;
  compute("Mull", RegOp::Mul, kFused<>, of<T>(low), mask.reg, of(left), of(right));
  compute("Mull", RegOp::MulHigh, {}, of(high), mask.reg, of(left), of(right));
}

template <class T = DefaultType, CMPMODE mode = CMPMODE::EQ, class U>
ASCSIM_API void Compare(MaskReg& dst, U& src0, U& src1, MaskReg& mask) {
  ASCSIM_REG_TAKES("Compare", U, kNumbers)
  ASCSIM_REG_HELPERS;
  compute("Compare", RegOp::Compare, kVariant<mode>, of(dst), mask.reg, of<T>(src0), of(src1));
}

template <class T = DefaultType, class U = DefaultType, const CastTrait& trait = castTrait, class S, class V>
ASCSIM_API void Cast(S& dst, V& src, MaskReg& mask) {
  ASCSIM_RULE(!(casts_halves<S, V>()) || trait.layoutMode == RegLayout::ZERO || trait.layoutMode == RegLayout::ONE,
              "a Cast to half or twice the width needs RegLayout::ZERO or ONE")
  ASCSIM_RULE(!merges(trait.mrgMode) || (trait.layoutMode <= RegLayout::ZERO && ascsim::abi::bits_of(kLaneOf<S>) > 4 &&
                                         ascsim::abi::bits_of(kLaneOf<V>) > 4),
              "a Cast merges only with RegLayout::ZERO, and no 4-bit type")
  ASCSIM_RULE(!holds<S>(kBfloat16) || !holds<V>(kOnlyFloat) || trait.roundMode != RoundMode::CAST_NONE,
              "a Cast from float to bfloat16_t needs a rounding")
  ASCSIM_REG_HELPERS;
  constexpr ascsim::abi::RegOptions kTrait = options_of(trait);
  compute("Cast", RegOp::Cast, kTrait, of<T>(dst), mask.reg, of<U>(src));
}

template <class T = DefaultType, RoundMode rounding = RoundMode::CAST_NONE, MaskMergeMode mode = MaskMergeMode::ZEROING,
          class S>
ASCSIM_API void Truncate(S& dst, S& src, MaskReg& mask) {
  ASCSIM_REG_TAKES("Truncate", S, kAllFloats)
  ASCSIM_REG_ZEROES("Truncate", mode)
  ASCSIM_REG_HELPERS;
  compute("Truncate", RegOp::Cast, kVariant<rounding, 0, mode>, of<T>(dst), mask.reg, of(src));
}

template <class T = DefaultType, class U, class S>
ASCSIM_API auto Duplicate(S& dst, U scalar) -> decltype(void(dst.reg)) {
  ASCSIM_REG_HELPERS;
  compute("Duplicate", RegOp::Move, {}, of<T>(dst), nullptr, scalar_for<S>(scalar));
}
// A register as the source gives its first lane.
template <class T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, class U, class S>
ASCSIM_API void Duplicate(S& dst, U scalar, MaskReg& mask) {
  ASCSIM_REG_HELPERS;
  if constexpr (std::is_same_v<U, S>) {
    compute("Duplicate", RegOp::Broadcast, kOptions<mode>, of<T>(dst), mask.reg, of(scalar));
  } else {
    compute("Duplicate", RegOp::Move, kOptions<mode>, of<T>(dst), mask.reg, scalar_for<S>(scalar));
  }
}
template <class T, HighLowPart position, MaskMergeMode mode = MaskMergeMode::ZEROING, class S>
ASCSIM_API void Duplicate(S& dst, S& src, MaskReg& mask) {
  ASCSIM_REG_HELPERS;
  compute("Duplicate", RegOp::Broadcast, kVariant<0, position, mode>, of<T>(dst), mask.reg, of(src));
}

template <class T = DefaultType, IndexOrder order = IndexOrder::INCREASE_ORDER, class U, class S>
ASCSIM_API void Arange(S& dst, U least) {
  ASCSIM_REG_TAKES("Arange", S, kSignedNumbers)
  ASCSIM_REG_HELPERS;
  compute("Arange", RegOp::Arange, kVariant<order>, of<T>(dst), nullptr, scalar_for<S>(least));
}

template <class T = DefaultType, class U>
ASCSIM_API void AddC(MaskReg& carry, U& dst, U& src0, U& src1, MaskReg& carry_in, MaskReg& mask) {
  ascsim::registers::add_with_carry("AddC", carry, dst, src0, src1, carry_in, mask);
}
// A subtraction adds the complement, so its carry means that nothing was borrowed.
template <class T = DefaultType, class U>
ASCSIM_API void SubC(MaskReg& carry, U& dst, U& src0, U& src1, MaskReg& carry_in, MaskReg& mask) {
  ASCSIM_REG_HELPERS;
  U complement;
  compute("SubC", RegOp::Not, kFused<>, of<T>(complement), mask.reg, of(src1));
  add_with_carry("SubC", carry, dst, src0, complement, carry_in, mask);
}
template <class T = DefaultType, class U>
ASCSIM_API void Add(MaskReg& carry, U& dst, U& src0, U& src1, MaskReg& mask) {
  MaskReg none;
  ascsim::abi::make_mask("Add", none.reg[0], 4, 0, 1);
  ascsim::registers::add_with_carry("Add", carry, dst, src0, src1, none, mask);
}
template <class T = DefaultType, class U>
ASCSIM_API void Sub(MaskReg& carry, U& dst, U& src0, U& src1, MaskReg& mask) {
  SubC<T>(carry, dst, src0, src1, mask, mask);
}

#define ASCSIM_REG_OLDER_CARRIES(Name)                                                                          \
  template <class T = DefaultType, class U>                                                                     \
  ASCSIM_API void Name##CarryOut(MaskReg& carry, U& dst, U& src0, U& src1, MaskReg& mask) {                     \
    Name<T>(carry, dst, src0, src1, mask);                                                                      \
  }                                                                                                             \
  template <class T = DefaultType, class U>                                                                     \
  ASCSIM_API void Name##CarryOuts(MaskReg& carry, U& dst, U& src0, U& src1, MaskReg& carry_in, MaskReg& mask) { \
    Name##C<T>(carry, dst, src0, src1, carry_in, mask);                                                         \
  }
ASCSIM_REG_OLDER_CARRIES(Add)
ASCSIM_REG_OLDER_CARRIES(Sub)
#undef ASCSIM_REG_OLDER_CARRIES

}  // namespace AscendC::Reg

#undef ASCSIM_REG_UNARY
#undef ASCSIM_REG_OF_TWO
#undef ASCSIM_REG_BINARY
#undef ASCSIM_REG_WITH_SCALAR
#undef ASCSIM_REG_SCALAR
#undef ASCSIM_REG_SHIFT
#undef ASCSIM_REG_MOVE
#undef ASCSIM_REG_COMPARE_SCALAR
#undef ASCSIM_REG_FUSED
