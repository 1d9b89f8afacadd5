// Sums, maxima and minima: of a tensor, of each repeat, block or pair of its lanes, and of its rows or columns.
#pragma once

#include "ascsim/abi/reduce.h"
#include "ascsim/ascendc/cross_lane.h"
#include "ascsim/type_sets.h"

namespace AscendC {

enum class ReduceType { NONE = -1, SUM, MAX, MIN };
enum class ReduceOrder : uint8_t { ORDER_VALUE_INDEX, ORDER_INDEX_VALUE, ORDER_ONLY_VALUE, ORDER_ONLY_INDEX };

namespace Pattern::Reduce {
struct AR {};
struct RA {};
}  // namespace Pattern::Reduce

}  // namespace AscendC

namespace ascsim::cross_lane {

using Group = ascsim::abi::GroupReduction::Group;

template <AscendC::ReduceType kType, Group kGroup, class T, class U>
ASCSIM_INLINE void reduce_groups(const char* api, const AscendC::LocalTensor<T>& dst,
                                 const AscendC::LocalTensor<U>& src, ascsim::abi::LaneSpec lanes,
                                 int32_t dst_repeat_stride, int32_t src_block_stride, int32_t src_repeat_stride,
                                 AscendC::ReduceOrder order = AscendC::ReduceOrder::ORDER_ONLY_VALUE) {
  ASCSIM_TAKES("a reduction", U, if_extended(kGroup == Group::Repeat ? kNumbers16And32 - kBfloat16 : kFloats))
  ASCSIM_RULE(kGroup != Group::Pair || kType == AscendC::ReduceType::SUM, "pairs can only be summed")
  static_assert(kType != AscendC::ReduceType::NONE, "a reduction is a SUM, a MAX or a MIN");
  ascsim::abi::reduce_groups(
      api, {kGroup, static_cast<ascsim::abi::Fold>(kType), dst.ref(), ascsim::abi::kElementType<T>, dst_repeat_stride,
            operand(src, src_block_stride, src_repeat_stride), lanes, static_cast<ascsim::abi::ExtremeOutput>(order)});
}

template <abi::Fold kFold, class Axes, bool kReuse, class T>
ASCSIM_INLINE void reduce_axis(const char* api, const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& src,
                               const uint32_t* shape, bool padded, ascsim::abi::WorkArea work) {
  ASCSIM_TAKES(
      "a reduction with a pattern", T,
      (kFold == abi::Fold::Sum ? Accepted{kOnlyFloat, kOnlyFloat | kInts32 | kInts64} : Accepted{kFloats, kNumbers}))
  constexpr bool kAlongRows = std::is_same_v<Axes, AscendC::Pattern::Reduce::AR>;
  static_assert(kAlongRows || std::is_same_v<Axes, AscendC::Pattern::Reduce::RA>, "the pattern is AR or RA");
  ascsim::abi::reduce_axis(
      api, {kFold, ascsim::abi::kElementType<T>, dst.ref(), src.ref(), shape, kAlongRows, padded, kReuse, work});
}

template <class T>
ASCSIM_INLINE void read_extreme(const char* api, T& value, T& index) {
  static_assert(sizeof(T) <= sizeof(uint32_t), "the register holds a half or a float");
  const uint64_t bits = ascsim::abi::read_extreme(api);
  const uint64_t position = bits >> 32;
  __builtin_memcpy(static_cast<void*>(&value), &bits, sizeof(T));
  __builtin_memcpy(static_cast<void*>(&index), &position, sizeof(T));
}

}  // namespace ascsim::cross_lane

namespace AscendC {

template <class T, bool isSetMask = true>
ASCSIM_API void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& work,
                          int32_t count) {
  ASCSIM_TAKES("ReduceSum", T, if_extended(kFloats | kInts64))
  ascsim::abi::reduce_all("ReduceSum", {ascsim::abi::Fold::Sum, dst.ref(), ascsim::cross_lane::operand(src), work.ref(),
                                        ascsim::abi::LaneSpec::count(count, isSetMask)});
}

template <class T, class Mask>
ASCSIM_API void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& work, Mask mask,
                          int32_t repeatTime, int32_t srcRepStride) {
  ASCSIM_TAKES("ReduceSum", T, if_extended(kFloats))
  ascsim::abi::reduce_all(
      "ReduceSum", {ascsim::abi::Fold::Sum, dst.ref(), ascsim::cross_lane::operand(src, 1, srcRepStride), work.ref(),
                    ascsim::cross_lane::masked<T>(mask, repeatTime)});
}

#define ASCSIM_EXTREME_API(Name, Which, Type)                                                                          \
  template <class T>                                                                                                   \
  ASCSIM_API void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& work,               \
                       int32_t count, bool calIndex = false) {                                                         \
    ASCSIM_TAKES(#Name, T, if_extended(kNumbers - kInts8 - kBfloat16))                                                 \
    ascsim::abi::reduce_all(#Name, {ascsim::abi::Fold::Which, dst.ref(), ascsim::cross_lane::operand(src), work.ref(), \
                                    ascsim::abi::LaneSpec::count(count), calIndex});                                   \
  }                                                                                                                    \
  template <class T, class Mask>                                                                                       \
  ASCSIM_API void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& work, Mask mask,    \
                       int32_t repeatTime, int32_t srcRepStride, bool calIndex = false) {                              \
    ASCSIM_TAKES(#Name, T, if_extended(kNumbers16And32 - kBfloat16))                                                   \
    ascsim::abi::reduce_all(                                                                                           \
        #Name, {ascsim::abi::Fold::Which, dst.ref(), ascsim::cross_lane::operand(src, 1, srcRepStride), work.ref(),    \
                ascsim::cross_lane::masked<T>(mask, repeatTime), calIndex});                                           \
  }                                                                                                                    \
  template <class T, bool isSetMask = true, class Mask>                                                                \
  ASCSIM_API void Whole##Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, Mask mask, int32_t repeatTime,     \
                              int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride,                        \
                              ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX) {                                    \
    ascsim::cross_lane::reduce_groups<ReduceType::Type, ascsim::cross_lane::Group::Repeat>(                            \
        "Whole" #Name, dst, src, ascsim::cross_lane::masked<T>(mask, repeatTime, isSetMask), dstRepStride,             \
        srcBlkStride, srcRepStride, order);                                                                            \
  }

ASCSIM_EXTREME_API(ReduceMax, Max, MAX)
ASCSIM_EXTREME_API(ReduceMin, Min, MIN)
#undef ASCSIM_EXTREME_API

template <class T, bool isSetMask = true, class U = T, class Mask>
ASCSIM_API void WholeReduceSum(const LocalTensor<U>& dst, const LocalTensor<T>& src, Mask mask, int32_t repeatTime,
                               int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride) {
  ascsim::cross_lane::reduce_groups<ReduceType::SUM, ascsim::cross_lane::Group::Repeat>(
      "WholeReduceSum", dst, src, ascsim::cross_lane::masked<T>(mask, repeatTime, isSetMask), dstRepStride,
      srcBlkStride, srcRepStride);
}

template <class T, bool isSetMask = true, class U = T>
ASCSIM_API void RepeatReduceSum(const LocalTensor<U>& dst, const LocalTensor<T>& src, int32_t repeatTime, int32_t mask,
                                int32_t /*dstBlkStride*/, int32_t srcBlkStride, int32_t dstRepStride,
                                int32_t srcRepStride) {
  ascsim::cross_lane::reduce_groups<ReduceType::SUM, ascsim::cross_lane::Group::Repeat>(
      "RepeatReduceSum", dst, src, ascsim::cross_lane::masked<T>(mask, repeatTime, isSetMask), dstRepStride,
      srcBlkStride, srcRepStride);
}

// These take the repeat count before the mask.
#define ASCSIM_GROUP_API(Name, Each, Type)                                                                       \
  template <class T, bool isSetMask = true, class Mask>                                                          \
  ASCSIM_API void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeatTime, Mask mask,      \
                       int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride) {                       \
    ascsim::cross_lane::reduce_groups<ReduceType::Type, ascsim::cross_lane::Group::Each>(                        \
        #Name, dst, src, ascsim::cross_lane::masked<T>(mask, repeatTime, isSetMask), dstRepStride, srcBlkStride, \
        srcRepStride);                                                                                           \
  }

ASCSIM_GROUP_API(BlockReduceSum, Block, SUM)
ASCSIM_GROUP_API(BlockReduceMax, Block, MAX)
ASCSIM_GROUP_API(BlockReduceMin, Block, MIN)
ASCSIM_GROUP_API(PairReduceSum, Pair, SUM)
#undef ASCSIM_GROUP_API

template <ReduceType reduceType, class T, class U, bool isSetMask = true, class Mask>
ASCSIM_API void ReduceRepeat(const LocalTensor<T>& dst, const LocalTensor<U>& src, Mask mask, int32_t repeatTime,
                             int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride,
                             ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX) {
  ascsim::cross_lane::reduce_groups<reduceType, ascsim::cross_lane::Group::Repeat>(
      "ReduceRepeat", dst, src, ascsim::cross_lane::masked<U>(mask, repeatTime, isSetMask), dstRepStride, srcBlkStride,
      srcRepStride, order);
}

#define ASCSIM_TYPED_GROUP_API(Name, Each)                                                                       \
  template <ReduceType reduceType, class T, class U, bool isSetMask = true, class Mask>                          \
  ASCSIM_API void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, Mask mask, int32_t repeatTime,      \
                       int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride) {                       \
    ascsim::cross_lane::reduce_groups<reduceType, ascsim::cross_lane::Group::Each>(                              \
        #Name, dst, src, ascsim::cross_lane::masked<U>(mask, repeatTime, isSetMask), dstRepStride, srcBlkStride, \
        srcRepStride);                                                                                           \
  }

ASCSIM_TYPED_GROUP_API(ReduceDataBlock, Block)
ASCSIM_TYPED_GROUP_API(ReducePairElem, Pair)
#undef ASCSIM_TYPED_GROUP_API

#define ASCSIM_AXIS_API(Name, Which)                                                                             \
  template <class T, class pattern, bool isReuseSource = false>                                                  \
  ASCSIM_API void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work,   \
                       const uint32_t srcShape[], bool srcInnerPad) {                                            \
    ascsim::cross_lane::reduce_axis<ascsim::abi::Fold::Which, pattern, isReuseSource>(                           \
        #Name, dst, src, srcShape, srcInnerPad, ascsim::cross_lane::work_area(work));                            \
  }                                                                                                              \
  template <class T, class pattern, bool isReuseSource = false>                                                  \
  ASCSIM_API void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t srcShape[],          \
                       bool srcInnerPad) {                                                                       \
    ascsim::cross_lane::reduce_axis<ascsim::abi::Fold::Which, pattern, isReuseSource>(#Name, dst, src, srcShape, \
                                                                                      srcInnerPad, {});          \
  }

ASCSIM_AXIS_API(ReduceSum, Sum)
ASCSIM_AXIS_API(ReduceMax, Max)
ASCSIM_AXIS_API(ReduceMin, Min)
#undef ASCSIM_AXIS_API

#define ASCSIM_RESULT_API(SumName, ExtremeName)                              \
  template <class T = int64_t>                                               \
  ASCSIM_API T SumName() {                                                   \
    T value;                                                                 \
    ascsim::abi::read_accumulator(#SumName, &value, sizeof value);           \
    return value;                                                            \
  }                                                                          \
  template <class T>                                                         \
  ASCSIM_API void ExtremeName(T& value, T& index) {                          \
    ascsim::cross_lane::read_extreme(#ExtremeName, value, index);            \
  }                                                                          \
  template <class T, class = std::enable_if_t<!std::is_same_v<T, uint32_t>>> \
  ASCSIM_API void ExtremeName(uint32_t& value_bits, uint32_t& index) {       \
    ascsim::cross_lane::read_extreme(#ExtremeName, value_bits, index);       \
  }

ASCSIM_RESULT_API(GetAccVal, GetReduceMaxMinCount)
ASCSIM_RESULT_API(GetReduceRepeatSumSpr, GetReduceRepeatMaxMinSpr)
#undef ASCSIM_RESULT_API

}  // namespace AscendC
