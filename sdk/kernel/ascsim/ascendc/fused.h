// Arithmetic that is fused with a conversion or with a second step.
#pragma once

#include "ascsim/abi/fused.h"
#include "ascsim/ascendc/lane_operands.h"
#include "ascsim/features.h"
#include "ascsim/type_sets.h"

namespace ascsim::types {

// Whether a fused call makes `To` of `From`. The basic MulCast is checked only when it runs.
template <class To, class From>
constexpr bool fuses(abi::Fused call) {
  constexpr bool kNarrows =
      kIsExtended && is_in<From>({ElementType::Int64}) && is_in<To>({ElementType::Int32, ElementType::Float});
  switch (call) {
    case abi::Fused::AddReluCast:
    case abi::Fused::SubReluCast:
      return kNarrows || (is_in<To>(kOnlyHalf) && is_in<From>(kOnlyFloat)) ||
             (is_in<To>({ElementType::Int8}) && is_in<From>({ElementType::Half, ElementType::Int16}));
    case abi::Fused::MulCast: return !kIsExtended || kNarrows || (is_in<To>(kInts8) && is_in<From>(kOnlyHalf));
    case abi::Fused::AddDeqRelu: return is_in<To>(kOnlyHalf) && is_in<From>({ElementType::Int32});
    case abi::Fused::AbsSub: return is_in<To>(kFloats) && std::is_same_v<To, From>;
    case abi::Fused::ExpSub: return is_in<To>(kOnlyFloat) && is_in<From>(kFloats);
    default: return true;
  }
}

}  // namespace ascsim::types

namespace ascsim::operands {

template <class T, class U>
ASCSIM_INLINE void fused(abi::Fused api, const abi::LaneSpec& lanes, const AscendC::LocalTensor<T>& dst,
                         const AscendC::LocalTensor<U>& src0, const AscendC::LocalTensor<U>& src1,
                         const AscendC::BinaryRepeatParams& strides = {}) {
  abi::fused(api, lanes, vector(dst, strides.dstBlkStride, strides.dstRepStride),
             source(src0, strides.src0BlkStride, strides.src0RepStride),
             source(src1, strides.src1BlkStride, strides.src1RepStride));
}

}  // namespace ascsim::operands

#define ASCSIM_COUNTED_FUSED_API(Name, Api)                                                                 \
  template <class T, class U>                                                                               \
  ASCSIM_API void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1,   \
                       int32_t count) {                                                                     \
    ASCSIM_RULE((fuses<T, U>(ascsim::abi::Fused::Api)), #Name " does not take this pair of element types")  \
    ascsim::operands::fused(ascsim::abi::Fused::Api, ascsim::abi::LaneSpec::count(count), dst, src0, src1); \
  }

#define ASCSIM_FUSED_API(Name)                                                                                         \
  ASCSIM_COUNTED_FUSED_API(Name, Name)                                                                                 \
  template <class T, class U, bool isSetMask = true>                                                                   \
  ASCSIM_API void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1,              \
                       ascsim::operands::Mask mask, uint8_t repeats, const BinaryRepeatParams& strides) {              \
    ASCSIM_RULE((fuses<T, U>(ascsim::abi::Fused::Name)) && !is_in<U>(kInts64),                                         \
                #Name " does not take this pair of element types with a mask")                                         \
    ascsim::operands::fused(ascsim::abi::Fused::Name, mask.lanes<isSetMask, T, U>(repeats), dst, src0, src1, strides); \
  }

#define ASCSIM_MULS_CAST_API(Name)                                                                                    \
  template <class = BinaryDefaultType, class = BinaryDefaultType, const BinaryConfig& config = DEFAULT_BINARY_CONFIG, \
            class T, class A, class B>                                                                                \
  ASCSIM_API void Name(const LocalTensor<T>& dst, A src0, B src1, int32_t count) {                                    \
    ASCSIM_TAKES(#Name, T, if_extended(kOnlyHalf))                                                                    \
    using namespace ascsim::operands;                                                                                 \
    static_assert(kIsTensor<A> || kIsTensor<B>, "one source must be a LocalTensor");                                  \
    ascsim::abi::fused(ascsim::abi::Fused::MulsCast, ascsim::abi::LaneSpec::count(count), vector(dst),                \
                       either<float>(src0, kIsTensor<B> && config.scalarTensorIndex == 0),                            \
                       either<float>(src1, kIsTensor<A> && config.scalarTensorIndex == 1));                           \
  }

namespace AscendC {

ASCSIM_FUSED_API(AddReluCast)
ASCSIM_FUSED_API(SubReluCast)
ASCSIM_FUSED_API(MulCast)
ASCSIM_FUSED_API(AddDeqRelu)

template <bool isSetMask>
ASCSIM_API void AddDeqRelu(const LocalTensor<half>& dst, const LocalTensor<int32_t>& src0,
                           const LocalTensor<int32_t>& src1, ascsim::operands::Mask mask, uint8_t repeats,
                           const BinaryRepeatParams& strides) {
  AddDeqRelu<half, int32_t, isSetMask>(dst, src0, src1, mask, repeats, strides);
}

#if ASCSIM_HAS_EXTENDED_VECTOR_API(ASCSIM_ARCH)
ASCSIM_COUNTED_FUSED_API(AbsSub, AbsSub)
ASCSIM_COUNTED_FUSED_API(FusedAbsSub, AbsSub)
ASCSIM_COUNTED_FUSED_API(ExpSub, ExpSub)
ASCSIM_COUNTED_FUSED_API(FusedExpSub, ExpSub)
ASCSIM_MULS_CAST_API(MulsCast)
ASCSIM_MULS_CAST_API(FusedMulsCast)

template <class T>
ASCSIM_API void Mull(const LocalTensor<T>& low, const LocalTensor<T>& high, const LocalTensor<T>& src0,
                     const LocalTensor<T>& src1, int32_t count) {
  ASCSIM_TAKES("Mull", T, if_extended(kInts32))
  using namespace ascsim::operands;
  const ascsim::abi::VectorOperand upper = vector(high);
  ascsim::abi::fused(ascsim::abi::Fused::Mull, ascsim::abi::LaneSpec::count(count), vector(low), source(src0),
                     source(src1), &upper);
}
#endif

}  // namespace AscendC

#undef ASCSIM_COUNTED_FUSED_API
#undef ASCSIM_FUSED_API
#undef ASCSIM_MULS_CAST_API
