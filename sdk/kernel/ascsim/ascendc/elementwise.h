// Element-wise vector arithmetic. The macros stamp signatures only; sim/isa/elementwise/elementwise_apis.h describes
// each call.
#pragma once

#include "ascsim/ascendc/elementwise_types.h"
#include "ascsim/ascendc/lane_operands.h"
#include "ascsim/ascendc/precision.h"

#define ASCSIM_CALL(Name) ascsim::abi::Elementwise::Name
// No variable template, which clang 14 crashes on when `config` is a static member.
#define ASCSIM_KEEPS_SUBNORMALS std::bool_constant<ascsim::keeps_subnormals(config)>::value
#define ASCSIM_ALGORITHM_RULE                                                                                 \
  ASCSIM_RULE_IF_EXTENDED(!is_in<T>(kOnlyHalf) || !std::bool_constant<ascsim::refuses_halves(config)>::value, \
                          "this algorithm does not take half")
#define ASCSIM_TAKES_WITH_COUNT(Name, Api) ASCSIM_TAKES(#Name, T, compiled_with_count(ASCSIM_CALL(Api)))
#define ASCSIM_TAKES_IN_FORM(Name, Api, with_count) ASCSIM_TAKES(#Name, T, compiled(ASCSIM_CALL(Api), with_count))
#define ASCSIM_COUNT(...) ascsim::abi::LaneSpec::count(__VA_ARGS__)

// Kernels take the address of these functions by the vendor's exact signatures, which differ from ours. Only then is
// `Source` deduced as a reference, so no call chooses this overload.
#define ASCSIM_ADDRESSABLE_API(Name)                                                                     \
  template <class T, class Source, class... Rest, class = std::enable_if_t<std::is_reference_v<Source>>> \
  ASCSIM_API void Name(const LocalTensor<T>& dst, Source source, Rest... rest) {                         \
    Name(dst, source, rest...);                                                                          \
  }

#define ASCSIM_UNARY_API(Name, default_config)                                                              \
  template <class T, const auto& config = default_config>                                                   \
  ASCSIM_API void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t count) {               \
    ASCSIM_TAKES_WITH_COUNT(Name, Name)                                                                     \
    ASCSIM_ALGORITHM_RULE                                                                                   \
    ascsim::operands::unary(ASCSIM_CALL(Name), ASCSIM_COUNT(count), dst, src, {}, ASCSIM_KEEPS_SUBNORMALS); \
  }                                                                                                         \
  template <class T, bool isSetMask = true, const auto& config = default_config>                            \
  ASCSIM_API void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, ascsim::operands::Mask mask,   \
                       uint8_t repeats, const UnaryRepeatParams& strides) {                                 \
    ASCSIM_TAKES_IN_FORM(Name, Name, false)                                                                 \
    ASCSIM_ALGORITHM_RULE                                                                                   \
    ascsim::operands::unary(ASCSIM_CALL(Name), mask.lanes<isSetMask, T>(repeats), dst, src, strides,        \
                            ASCSIM_KEEPS_SUBNORMALS);                                                       \
  }                                                                                                         \
  ASCSIM_ADDRESSABLE_API(Name)

#define ASCSIM_BINARY_API(Name, Api, default_config)                                                               \
  template <class T, const auto& config = default_config>                                                          \
  ASCSIM_API void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,          \
                       int32_t count) {                                                                            \
    ASCSIM_TAKES_WITH_COUNT(Name, Api)                                                                             \
    ASCSIM_ALGORITHM_RULE                                                                                          \
    ascsim::operands::binary(ASCSIM_CALL(Api), ASCSIM_COUNT(count), dst, src0, src1, {}, ASCSIM_KEEPS_SUBNORMALS); \
  }                                                                                                                \
  template <class T, bool isSetMask = true, const auto& config = default_config>                                   \
  ASCSIM_API void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,          \
                       ascsim::operands::Mask mask, uint8_t repeats, const BinaryRepeatParams& strides) {          \
    ASCSIM_TAKES_IN_FORM(Name, Api, false)                                                                         \
    ASCSIM_ALGORITHM_RULE                                                                                          \
    ascsim::operands::binary(ASCSIM_CALL(Api), mask.lanes<isSetMask, T>(repeats), dst, src0, src1, strides,        \
                             ASCSIM_KEEPS_SUBNORMALS);                                                             \
  }                                                                                                                \
  ASCSIM_ADDRESSABLE_API(Name)

// Kernels may name the element type, and after it the type of the scalar; both follow from the arguments anyway.
#define ASCSIM_SCALAR_API(Name)                                                                                 \
  template <class Named = BinaryDefaultType, bool isSetMask = true,                                             \
            const BinaryConfig& config = DEFAULT_BINARY_CONFIG, class T, class A, class B>                      \
  ASCSIM_API void Name(const LocalTensor<T>& dst, A src0, B src1, int32_t count) {                              \
    ASCSIM_TAKES_IN_FORM(Name, Name, true)                                                                      \
    ASCSIM_SCALAR_RULE(#Name, kIsExtended&& ASCSIM_CALL(Name) != ASCSIM_CALL(LeakyRelu), Named, T, B)           \
    ASCSIM_RULE(config.scalarTensorIndex == 0 || config.scalarTensorIndex == 1, "scalarTensorIndex is 0 or 1")  \
    ascsim::operands::with_scalar<T>(ASCSIM_CALL(Name), ASCSIM_COUNT(count, isSetMask), dst, src0, src1,        \
                                     config.scalarTensorIndex);                                                 \
  }                                                                                                             \
  template <class Named = BinaryDefaultType, bool isSetMask = true,                                             \
            const BinaryConfig& config = DEFAULT_BINARY_CONFIG, class T, class A, class B>                      \
  ASCSIM_API void Name(const LocalTensor<T>& dst, A src0, B src1, ascsim::operands::Mask mask, uint8_t repeats, \
                       const UnaryRepeatParams& strides) {                                                      \
    ASCSIM_TAKES_IN_FORM(Name, Name, false)                                                                     \
    ASCSIM_SCALAR_RULE(#Name, kIsExtended&& ASCSIM_CALL(Name) != ASCSIM_CALL(LeakyRelu), Named, T, B)           \
    ASCSIM_RULE(config.scalarTensorIndex == 0 || config.scalarTensorIndex == 1, "scalarTensorIndex is 0 or 1")  \
    ascsim::operands::with_scalar<T>(ASCSIM_CALL(Name), mask.lanes<isSetMask, T>(repeats), dst, src0, src1,     \
                                     config.scalarTensorIndex, strides);                                        \
  }                                                                                                             \
  ASCSIM_TYPED_SCALAR_API(Name)                                                                                 \
  ASCSIM_ADDRESSABLE_API(Name)

#define ASCSIM_TYPED_SCALAR_API(Name)                                                                          \
  template <class T, class U, bool isSetMask = true>                                                           \
  ASCSIM_API void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, PrimT<U> scalar, int32_t count) { \
    Name<T, isSetMask>(dst, src, scalar, count);                                                               \
  }                                                                                                            \
  template <class T, class U, bool isSetMask = true>                                                           \
  ASCSIM_API void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, PrimT<U> scalar,                  \
                       ascsim::operands::Mask mask, uint8_t repeats, const UnaryRepeatParams& strides) {       \
    Name<T, isSetMask>(dst, src, scalar, mask, repeats, strides);                                              \
  }

// The distance is a scalar or, on 950, a tensor.
#define ASCSIM_SHIFT_API(Name)                                                                                    \
  template <class Named = BinaryDefaultType, bool isSetMask = true, class T, class Distance,                      \
            class = std::enable_if_t<!ascsim::operands::kIsTensor<Distance>>>                                     \
  ASCSIM_API void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, Distance distance, int32_t count) {  \
    ASCSIM_TAKES_IN_FORM(Name, Name, true)                                                                        \
    ASCSIM_SCALAR_RULE(#Name, false, Named, T, Distance)                                                          \
    ascsim::operands::with_scalar<T>(ASCSIM_CALL(Name), ASCSIM_COUNT(count, isSetMask), dst, src, distance, 1);   \
  }                                                                                                               \
  template <class Named = BinaryDefaultType, bool isSetMask = true, class T, class Distance,                      \
            class = std::enable_if_t<!ascsim::operands::kIsTensor<Distance>>>                                     \
  ASCSIM_API void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, Distance distance,                   \
                       ascsim::operands::Mask mask, uint8_t repeats, const UnaryRepeatParams& strides,            \
                       bool roundEn = false) {                                                                    \
    ASCSIM_TAKES_IN_FORM(Name, Name, false)                                                                       \
    ASCSIM_SCALAR_RULE(#Name, false, Named, T, Distance)                                                          \
    ascsim::operands::with_scalar<T>(ASCSIM_CALL(Name), mask.lanes<isSetMask, T>(repeats), dst, src, distance, 1, \
                                     strides, roundEn);                                                           \
  }                                                                                                               \
  template <class T, class U>                                                                                     \
  ASCSIM_API void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<U>& distances,     \
                       int32_t count) {                                                                           \
    ASCSIM_RULE(kIsExtended&& is_in<T>(kInts) && is_in<U>(kSignedInts),                                           \
                "a tensor of distances needs the 950, and a signed type")                                         \
    static_assert(sizeof(PrimT<T>) == sizeof(PrimT<U>) && std::is_integral_v<U>,                                  \
                  "distances are integers as wide as the lanes");                                                 \
    ascsim::operands::binary(ASCSIM_CALL(Name), ASCSIM_COUNT(count), dst, src,                                    \
                             distances.template ReinterpretCast<T>());                                            \
  }                                                                                                               \
  ASCSIM_TYPED_SCALAR_API(Name)

namespace AscendC {

ASCSIM_UNARY_API(Abs, ascsim::kNoConfig)
ASCSIM_UNARY_API(Neg, ascsim::kNoConfig)
ASCSIM_UNARY_API(Relu, ascsim::kNoConfig)
ASCSIM_UNARY_API(Not, ascsim::kNoConfig)
ASCSIM_UNARY_API(Exp, DEFAULT_EXP_CONFIG)
ASCSIM_UNARY_API(Ln, DEFAULT_LN_CONFIG)
ASCSIM_UNARY_API(Sqrt, DEFAULT_SQRT_CONFIG)
ASCSIM_UNARY_API(Rsqrt, DEFAULT_RSQRT_CONFIG)
ASCSIM_UNARY_API(Reciprocal, DEFAULT_RECIPROCAL_CONFIG)

ASCSIM_BINARY_API(Add, Add, ascsim::kNoConfig)
ASCSIM_BINARY_API(Sub, Sub, ascsim::kNoConfig)
ASCSIM_BINARY_API(Mul, Mul, ascsim::kNoConfig)
ASCSIM_BINARY_API(Max, Max, ascsim::kNoConfig)
ASCSIM_BINARY_API(Min, Min, ascsim::kNoConfig)
ASCSIM_BINARY_API(And, And, ascsim::kNoConfig)
ASCSIM_BINARY_API(Or, Or, ascsim::kNoConfig)
ASCSIM_BINARY_API(AddRelu, AddRelu, ascsim::kNoConfig)
ASCSIM_BINARY_API(SubRelu, SubRelu, ascsim::kNoConfig)
ASCSIM_BINARY_API(Prelu, Prelu, ascsim::kNoConfig)
ASCSIM_BINARY_API(FusedMulAdd, FusedMulAdd, ascsim::kNoConfig)
ASCSIM_BINARY_API(MulAddRelu, MulAddRelu, ascsim::kNoConfig)
ASCSIM_BINARY_API(FusedMulAddRelu, MulAddRelu, ascsim::kNoConfig)
ASCSIM_BINARY_API(Div, Div, DEFAULT_DIV_CONFIG)

ASCSIM_SCALAR_API(Adds)
ASCSIM_SCALAR_API(Subs)
ASCSIM_SCALAR_API(Muls)
ASCSIM_SCALAR_API(Divs)
ASCSIM_SCALAR_API(Maxs)
ASCSIM_SCALAR_API(Mins)
ASCSIM_SCALAR_API(Ands)
ASCSIM_SCALAR_API(Ors)
ASCSIM_SCALAR_API(LeakyRelu)

ASCSIM_SHIFT_API(ShiftLeft)
ASCSIM_SHIFT_API(ShiftRight)

template <class T, class U>
ASCSIM_API void MulAddDst(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1,
                          int32_t count) {
  ASCSIM_RULE_IF_EXTENDED((std::is_same_v<T, U>) || (is_in<T>(kOnlyFloat) && is_in<U>(kOnlyHalf)),
                          "only half may feed a dst of another type, which is float")
  ASCSIM_TAKES_IN_FORM(MulAddDst, MulAddDst, true)
  ascsim::operands::binary(ASCSIM_CALL(MulAddDst), ASCSIM_COUNT(count), dst, src0, src1);
}
template <class T, class U, bool isSetMask = true>
ASCSIM_API void MulAddDst(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1,
                          ascsim::operands::Mask mask, uint8_t repeats, const BinaryRepeatParams& strides) {
  ASCSIM_RULE_IF_EXTENDED((std::is_same_v<T, U>) || (is_in<T>(kOnlyFloat) && is_in<U>(kOnlyHalf)),
                          "only half may feed a dst of another type, which is float")
  ASCSIM_TAKES_IN_FORM(MulAddDst, MulAddDst, false)
  ascsim::operands::binary(ASCSIM_CALL(MulAddDst), mask.lanes<isSetMask, T>(repeats), dst, src0, src1, strides);
}

template <class = BinaryDefaultType, class Named = BinaryDefaultType, class T, class U, class Scalar>
ASCSIM_API void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, Scalar scalar, int32_t count) {
  ASCSIM_TAKES_IN_FORM(Axpy, Axpy, true)
  ASCSIM_SCALAR_RULE("Axpy", false, Named, U, Scalar)
  ASCSIM_RULE_IF_EXTENDED((std::is_same_v<T, U>) || (is_in<T>(kOnlyFloat) && is_in<U>(kOnlyHalf)),
                          "only half may feed a dst of another type, which is float")
  ascsim::operands::with_scalar<U>(ASCSIM_CALL(Axpy), ASCSIM_COUNT(count), dst, src, scalar, 1);
}
template <class = BinaryDefaultType, class Named = BinaryDefaultType, bool isSetMask = true, class T, class U,
          class Scalar>
ASCSIM_API void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, Scalar scalar, ascsim::operands::Mask mask,
                     uint8_t repeats, const UnaryRepeatParams& strides) {
  ASCSIM_TAKES_IN_FORM(Axpy, Axpy, false)
  ASCSIM_SCALAR_RULE("Axpy", false, Named, U, Scalar)
  ASCSIM_RULE_IF_EXTENDED((std::is_same_v<T, U>) || (is_in<T>(kOnlyFloat) && is_in<U>(kOnlyHalf)),
                          "only half may feed a dst of another type, which is float")
  ascsim::operands::with_scalar<U>(ASCSIM_CALL(Axpy), mask.lanes<isSetMask, T>(repeats), dst, src, scalar, 1, strides);
}

// `value` is a scalar or, on 950, a tensor whose first element is meant.
template <class Named = BinaryDefaultType, class T, class Value>
ASCSIM_API void Duplicate(const LocalTensor<T>& dst, Value value, int32_t count) {
  ASCSIM_TAKES_IN_FORM(Duplicate, Duplicate, true)
  ASCSIM_SCALAR_RULE("Duplicate", false, Named, T, Value)
  ascsim::abi::elementwise(ASCSIM_CALL(Duplicate), ASCSIM_COUNT(count), ascsim::operands::vector(dst),
                           ascsim::operands::either<T>(value, true), {}, {});
}
template <class Named = BinaryDefaultType, bool isSetMask = true, class T, class Value>
ASCSIM_API void Duplicate(const LocalTensor<T>& dst, Value value, ascsim::operands::Mask mask, uint8_t repeats,
                          uint16_t block_stride, uint8_t repeat_stride) {
  ASCSIM_TAKES_IN_FORM(Duplicate, Duplicate, false)
  ASCSIM_SCALAR_RULE("Duplicate", false, Named, T, Value)
  ascsim::abi::elementwise(ASCSIM_CALL(Duplicate), mask.lanes<isSetMask, T>(repeats),
                           ascsim::operands::vector(dst, block_stride, repeat_stride),
                           ascsim::operands::either<T>(value, true), {}, {});
}

}  // namespace AscendC

#undef ASCSIM_CALL
#undef ASCSIM_KEEPS_SUBNORMALS
#undef ASCSIM_ALGORITHM_RULE
#undef ASCSIM_TAKES_WITH_COUNT
#undef ASCSIM_TAKES_IN_FORM
#undef ASCSIM_COUNT
#undef ASCSIM_ADDRESSABLE_API
#undef ASCSIM_UNARY_API
#undef ASCSIM_BINARY_API
#undef ASCSIM_SCALAR_API
#undef ASCSIM_TYPED_SCALAR_API
#undef ASCSIM_SHIFT_API
