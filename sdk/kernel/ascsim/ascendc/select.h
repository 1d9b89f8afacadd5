// Compare, Select and the compare mask register.
#pragma once

#include "ascsim/abi/select.h"
#include "ascsim/ascendc/cross_lane.h"
#include "ascsim/ascendc/lane_operands.h"
#include "ascsim/ascendc/repeat_params.h"
#include "ascsim/type_sets.h"

namespace AscendC {

enum class CMPMODE : uint8_t { LT, GT, EQ, LE, GE, NE };
enum class SELMODE : uint8_t { VSEL_CMPMASK_SPR, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE };

}  // namespace AscendC

namespace ascsim::cross_lane {

using SourceKind = abi::VectorOrScalar::Kind;

template <class T>
inline constexpr bool kIsTensor = false;
template <class T>
inline constexpr bool kIsTensor<AscendC::LocalTensor<T>> = true;

// Of two sources, one or both are tensors.
template <class A, class B>
using ElementOf = typename std::conditional_t<kIsTensor<A>, A, B>::PrimType;

template <class T, class Source>
ASCSIM_INLINE abi::VectorOrScalar source(const Source& from, uint32_t block_stride, uint32_t repeat_stride,
                                         bool is_element = false) {
  if constexpr (kIsTensor<Source>) {
    static_assert(std::is_same_v<T, typename Source::PrimType>, "the operands have different element types");
    return {is_element ? SourceKind::FirstElement : SourceKind::Vector, operand(from, block_stride, repeat_stride)};
  } else {
    return {SourceKind::Immediate, {{}, abi::kElementType<T>}, abi::bits_from(static_cast<AscendC::PrimT<T>>(from))};
  }
}

template <class T>
ASCSIM_INLINE void compare(const abi::LocalRef* dst, const AscendC::LocalTensor<T>& left,
                           const AscendC::LocalTensor<T>& right, AscendC::CMPMODE mode, abi::LaneSpec lanes,
                           const AscendC::BinaryRepeatParams& strides) {
  abi::compare("Compare",
               {static_cast<abi::Relation>(mode), dst, source<T>(left, strides.src0BlkStride, strides.src0RepStride),
                source<T>(right, strides.src1BlkStride, strides.src1RepStride), lanes});
}

// Of two tensors, the one at `scalar_index` stands for its first element.
template <class A, class B>
ASCSIM_INLINE void compare_scalar(const char* api, abi::LocalRef dst, const A& left, const B& right, int scalar_index,
                                  AscendC::CMPMODE mode, abi::LaneSpec lanes,
                                  const AscendC::UnaryRepeatParams& strides) {
  using T = ElementOf<A, B>;
  abi::compare(
      api, {static_cast<abi::Relation>(mode), &dst,
            source<T>(left, strides.srcBlkStride, strides.srcRepStride, kIsTensor<B> && scalar_index == 0),
            source<T>(right, strides.srcBlkStride, strides.srcRepStride, kIsTensor<A> && scalar_index == 1), lanes});
}

template <class T, class A, class B>
ASCSIM_INLINE void select(const AscendC::LocalTensor<T>& dst, const abi::LocalRef* mask, const A& if_set,
                          const B& if_clear, int scalar_index, AscendC::SELMODE mode, abi::LaneSpec lanes,
                          const AscendC::BinaryRepeatParams& strides) {
  const bool has_element = kIsTensor<A> && kIsTensor<B> && mode == AscendC::SELMODE::VSEL_TENSOR_SCALAR_MODE;
  abi::select({static_cast<abi::SelectMode>(mode), operand(dst, strides.dstBlkStride, strides.dstRepStride), mask,
               source<T>(if_set, strides.src0BlkStride, strides.src0RepStride, has_element && scalar_index == 0),
               source<T>(if_clear, strides.src1BlkStride, strides.src1RepStride, has_element && scalar_index == 1),
               lanes});
}

}  // namespace ascsim::cross_lane

namespace AscendC {

template <class T, class U>
ASCSIM_API void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
                        CMPMODE cmpMode, uint32_t count) {
  ASCSIM_RULE_IF_EXTENDED(is_in<U>(kInts8), "the bits of Compare are stored as uint8_t or int8_t")
  ASCSIM_TAKES("Compare", T, if_extended(kNumbers | Types{ElementType::Double}))
  const auto bits = dst.ref();
  ascsim::cross_lane::compare(&bits, src0, src1, cmpMode, ascsim::abi::LaneSpec::count(count), {});
}

template <class T, class U, bool isSetMask = true, class Mask>
ASCSIM_API void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
                        CMPMODE cmpMode, Mask mask, uint8_t repeatTime, const BinaryRepeatParams& repeatParams) {
  ASCSIM_RULE_IF_EXTENDED(is_in<U>(kInts8), "the bits of Compare are stored as uint8_t or int8_t")
  ASCSIM_TAKES("Compare", T, if_extended(kNumbers16And32))
  const auto bits = dst.ref();
  ascsim::cross_lane::compare(&bits, src0, src1, cmpMode, ascsim::cross_lane::masked<T>(mask, repeatTime, isSetMask),
                              repeatParams);
}

template <class T, bool isSetMask = true, class Mask>
ASCSIM_API void Compare(const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE cmpMode, Mask mask,
                        const BinaryRepeatParams& repeatParams) {
  ASCSIM_TAKES("Compare", T, if_extended(kFloats))
  ascsim::cross_lane::compare(nullptr, src0, src1, cmpMode, ascsim::cross_lane::masked<T>(mask, 1, isSetMask),
                              repeatParams);
}

// The first two template parameters may name the element types, which follow from the operands anyway.
#define ASCSIM_COMPARE_SCALAR_API(Name)                                                                              \
  template <class Named = BinaryDefaultType, class = void, bool isSetMask = true,                                    \
            const BinaryConfig& config = DEFAULT_BINARY_CONFIG, class U, class A, class B>                           \
  ASCSIM_API void Name(const LocalTensor<U>& dst, A src0, B src1, CMPMODE cmpMode, uint32_t count) {                 \
    using Element = ascsim::cross_lane::ElementOf<A, B>;                                                             \
    ASCSIM_SCALAR_RULE(#Name, kIsExtended, Named, Element, B)                                                        \
    ASCSIM_TAKES(#Name, Element, if_extended(kNumbers | Types{ElementType::Double}))                                 \
    ASCSIM_RULE_IF_EXTENDED(is_in<U>(Types{ElementType::Uint8}),                                                     \
                            "the bits of a comparison with a scalar are stored as uint8_t")                          \
    ascsim::cross_lane::compare_scalar(#Name, dst.ref(), src0, src1, config.scalarTensorIndex, cmpMode,              \
                                       ascsim::abi::LaneSpec::count(count), {});                                     \
  }                                                                                                                  \
  template <class Named = BinaryDefaultType, class = void, bool isSetMask = true,                                    \
            const BinaryConfig& config = DEFAULT_BINARY_CONFIG, class U, class A, class B, class Mask>               \
  ASCSIM_API void Name(const LocalTensor<U>& dst, A src0, B src1, CMPMODE cmpMode, Mask mask, uint8_t repeatTime,    \
                       const UnaryRepeatParams& repeatParams) {                                                      \
    using Element = ascsim::cross_lane::ElementOf<A, B>;                                                             \
    ASCSIM_SCALAR_RULE(#Name, kIsExtended, Named, Element, B)                                                        \
    ASCSIM_TAKES(#Name, Element, if_extended(kNumbers | Types{ElementType::Double}))                                 \
    ASCSIM_RULE_IF_EXTENDED(is_in<U>(Types{ElementType::Uint8}),                                                     \
                            "the bits of a comparison with a scalar are stored as uint8_t")                          \
    ascsim::cross_lane::compare_scalar(                                                                              \
        #Name, dst.ref(), src0, src1, config.scalarTensorIndex, cmpMode,                                             \
        ascsim::cross_lane::masked<ascsim::cross_lane::ElementOf<A, B>>(mask, repeatTime, isSetMask), repeatParams); \
  }

ASCSIM_COMPARE_SCALAR_API(Compares)
ASCSIM_COMPARE_SCALAR_API(CompareScalar)
#undef ASCSIM_COMPARE_SCALAR_API

template <class Named = BinaryDefaultType, class = void, const BinaryConfig& config = DEFAULT_BINARY_CONFIG, class T,
          class U, class A, class B>
ASCSIM_API void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, A src0, B src1, SELMODE selMode,
                       uint32_t count) {
  ASCSIM_TAKES("Select", T, if_extended(kNumbers))
  ASCSIM_SCALAR_RULE("Select", kIsExtended, Named, T, B)
  ASCSIM_RULE_IF_EXTENDED(is_in<U>(kUnsigned), "the mask of Select has an unsigned type")
  const auto bits = selMask.ref();
  ascsim::cross_lane::select(dst, &bits, src0, src1, config.scalarTensorIndex, selMode,
                             ascsim::abi::LaneSpec::count(count), {});
}

// `isSetMask` is reserved: this form always sets the mask.
template <class Named = BinaryDefaultType, class = void, bool isSetMask = true,
          const BinaryConfig& config = DEFAULT_BINARY_CONFIG, class T, class U, class A, class B, class Mask>
ASCSIM_API void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, A src0, B src1, SELMODE selMode,
                       Mask mask, uint8_t repeatTime, const BinaryRepeatParams& repeatParams) {
  ASCSIM_TAKES("Select", T, if_extended(kNumbers16And32))
  ASCSIM_SCALAR_RULE("Select", kIsExtended, Named, T, B)
  ASCSIM_RULE_IF_EXTENDED(is_in<U>(kUnsigned), "the mask of Select has an unsigned type")
  const auto bits = selMask.ref();
  ascsim::cross_lane::select(dst, &bits, src0, src1, config.scalarTensorIndex, selMode,
                             ascsim::cross_lane::masked<T>(mask, repeatTime), repeatParams);
}

// SetCmpMask has given the mask bits or, in tensor-tensor mode, their address.
template <class T, SELMODE selMode>
ASCSIM_API void Select(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
                       uint8_t repeatTime, const BinaryRepeatParams& repeatParams) {
  ASCSIM_TAKES("Select", T, if_extended(kNumbers16And32))
  static_assert(selMode != SELMODE::VSEL_TENSOR_SCALAR_MODE, "this form of Select chooses between two tensors");
  ascsim::cross_lane::select(dst, nullptr, src0, src1, 1, selMode, ascsim::cross_lane::masked<T>(0, repeatTime, false),
                             repeatParams);
}

// SetCmpMask has given the scalar.
template <class T, class U>
ASCSIM_API void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const LocalTensor<T>& src0,
                       uint8_t repeatTime, const BinaryRepeatParams& repeatParams) {
  ASCSIM_TAKES("Select", T, if_extended(kNumbers16And32))
  ASCSIM_RULE_IF_EXTENDED(is_in<U>(kUnsigned), "the mask of Select has an unsigned type")
  const auto bits = selMask.ref();
  ascsim::abi::select({ascsim::abi::SelectMode::TensorScalar,
                       ascsim::cross_lane::operand(dst, repeatParams.dstBlkStride, repeatParams.dstRepStride),
                       &bits,
                       ascsim::cross_lane::source<T>(src0, repeatParams.src0BlkStride, repeatParams.src0RepStride),
                       {ascsim::cross_lane::SourceKind::MaskRegister, ascsim::cross_lane::operand(dst)},
                       ascsim::cross_lane::masked<T>(0, repeatTime, false)});
}

template <class T>
ASCSIM_API void GetCmpMask(const LocalTensor<T>& dst) {
  ascsim::abi::get_compare_mask(dst.ref());
}

template <class T>
ASCSIM_API void SetCmpMask(const LocalTensor<T>& src) {
  ascsim::abi::set_compare_mask(src.ref());
}

}  // namespace AscendC
