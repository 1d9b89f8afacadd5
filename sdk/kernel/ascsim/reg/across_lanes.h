// Masks, reductions, and the instructions that move lanes within registers.
#pragma once

#include "ascsim/reg/compute.h"

namespace ascsim::registers {

template <class T, const AscendC::Reg::RegTrait& trait>
inline constexpr uint32_t kLaneBytes = sizeof(T) < 4 ? sizeof(T) : sizeof(T) / trait.REG_NUM;

constexpr uint32_t lanes_within(AscendC::Reg::MaskPattern pattern, uint32_t all) {
  const uint32_t lanes[] = {all, 1, 2, 3, 4, 8, 16, 32, 64, 128, all, all, all / 2, all / 4, 0, 0};
  return lanes[static_cast<int>(pattern)];
}

// The bits of a mask move as the bytes of a register do.
template <class T, class Holder>
ASCSIM_INLINE abi::RegOperand lanes_of(const Holder& holder) {
  if constexpr (std::is_same_v<Holder, AscendC::Reg::MaskReg>) {
    return as<T>(holder);
  } else {
    return of<T>(holder);
  }
}

}  // namespace ascsim::registers

#define ASCSIM_REG_WEAVE(Name, Op)                                                                \
  template <class T = DefaultType, class U>                                                       \
  ASCSIM_API auto Name(U& dst0, U& dst1, U& src0, U& src1)->decltype(void(dst0.reg)) {            \
    ASCSIM_REG_HELPERS;                                                                           \
    const U first = src0;                                                                         \
    const U second = src1;                                                                        \
    compute(#Name, RegOp::Op, kVariant<0, 0>, lanes_of<T>(dst0), nullptr, of(first), of(second)); \
    compute(#Name, RegOp::Op, kVariant<0, 1>, lanes_of<T>(dst1), nullptr, of(first), of(second)); \
  }

#define ASCSIM_REG_RESIZE(Name, Op, MaskTo, MaskFrom)                                                               \
  template <class T = DefaultType, class U = DefaultType, HighLowPart part = HighLowPart::LOWEST, class S, class V> \
  ASCSIM_API void Name(S& dst, V& src) {                                                                            \
    ASCSIM_RULE((resizes<S, V>(ascsim::abi::RegOp::Op)), #Name " does not take this pair of element types")         \
    ASCSIM_REG_HELPERS;                                                                                             \
    compute(#Name, RegOp::Op, kVariant<0, part>, of<T>(dst), nullptr, of<U>(src));                                  \
  }                                                                                                                 \
  template <HighLowPart part = HighLowPart::LOWEST>                                                                 \
  ASCSIM_API void Name(MaskReg& dst, MaskReg& src) {                                                                \
    ASCSIM_REG_HELPERS;                                                                                             \
    compute(#Name, RegOp::Op, kVariant<0, part>, as<MaskTo>(dst), nullptr, as<MaskFrom>(src));                      \
  }                                                                                                                 \
  template <HighLowPart part = HighLowPart::LOWEST>                                                                 \
  ASCSIM_API void Mask##Name(MaskReg& dst, MaskReg& src) {                                                          \
    Name<part>(dst, src);                                                                                           \
  }

#define ASCSIM_REG_REDUCTION(Name, Op, type, ...)                                       \
  template <__VA_ARGS__, MaskMergeMode mode = MaskMergeMode::ZEROING, class S, class V> \
  ASCSIM_API void Name(S& dst, V src, MaskReg mask) {                                   \
    ASCSIM_RULE((reduces<S, V>(ascsim::abi::RegOp::Op, type == ReduceType::SUM)),       \
                #Name " does not take this pair of element types")                      \
    ASCSIM_REG_HELPERS;                                                                 \
    static_assert(mode == MaskMergeMode::ZEROING, "a reduction cannot merge");          \
    compute(#Name, RegOp::Op, kVariant<type>, of<T>(dst), mask.reg, of(src));           \
  }

#define ASCSIM_REG_SQUEEZE(Name)                                                                 \
  template <class T = DefaultType, GatherMaskMode store = GatherMaskMode::NO_STORE_REG, class U> \
  ASCSIM_API void Name(U& dst, U& src, MaskReg& mask) {                                          \
    ASCSIM_REG_TAKES(#Name, U, kNumbers - kInts64 - kBfloat16)                                   \
    ASCSIM_REG_HELPERS;                                                                          \
    compute(#Name, RegOp::Squeeze, kVariant<store>, of<T>(dst), mask.reg, of(src));              \
  }

namespace AscendC::Reg {

template <class T, MaskPattern pattern = MaskPattern::ALL, const RegTrait& trait = RegTraitNumOne>
ASCSIM_API MaskReg CreateMask() {
  constexpr uint32_t kBytes = ascsim::registers::kLaneBytes<T, trait>;
  constexpr uint32_t kLanes = ascsim::registers::lanes_within(pattern, ascsim::abi::kRegisterBytes / kBytes);
  constexpr uint32_t kPeriod = pattern == MaskPattern::M3 ? 3 : pattern == MaskPattern::M4 ? 4 : 1;
  MaskReg mask;
  ascsim::abi::make_mask("CreateMask", mask.reg[0], kBytes, kLanes, kPeriod);
  return mask;
}

// Takes up to a register's worth of lanes off `remaining`.
template <class T, const RegTrait& trait = RegTraitNumOne>
ASCSIM_API MaskReg UpdateMask(uint32_t& remaining) {
  constexpr uint32_t kBytes = ascsim::registers::kLaneBytes<T, trait>;
  constexpr uint32_t kLanes = ascsim::abi::kRegisterBytes / kBytes;
  const uint32_t taken = remaining < kLanes ? remaining : kLanes;
  remaining -= taken;
  MaskReg mask;
  ascsim::abi::make_mask("UpdateMask", mask.reg[0], kBytes, taken, 1);
  return mask;
}

template <class T = DefaultType, int16_t stretch, class U>
ASCSIM_API void MaskGenWithRegTensor(MaskReg& dst, U& src) {
  ASCSIM_REG_HELPERS;
  constexpr int kBytes = sizeof(typename U::ActualT);
  static_assert((kBytes == 2 || kBytes == 4) && stretch >= 0 && stretch < 8 * kBytes, "no such stretch of bits");
  compute("MaskGenWithRegTensor", RegOp::BitsToMask, kVariant<0, stretch>, of(dst), nullptr, of<T>(src));
}

ASCSIM_REG_WEAVE(Interleave, Interleave)
ASCSIM_REG_WEAVE(DeInterleave, Deinterleave)
ASCSIM_REG_WEAVE(MaskInterleave, Interleave)
ASCSIM_REG_WEAVE(MaskDeInterleave, Deinterleave)
ASCSIM_REG_RESIZE(Pack, Pack, uint8_t, uint16_t)
ASCSIM_REG_RESIZE(UnPack, Unpack, uint16_t, uint8_t)
ASCSIM_REG_SQUEEZE(Squeeze)
ASCSIM_REG_SQUEEZE(GatherMask)

ASCSIM_REG_REDUCTION(Reduce, ReduceAll, type, ReduceType type = ReduceType::SUM, class T = DefaultType,
                     class U = DefaultType)
ASCSIM_REG_REDUCTION(ReduceSum, ReduceAll, ReduceType::SUM, class T = DefaultType, class U = DefaultType)
ASCSIM_REG_REDUCTION(ReduceMax, ReduceAll, ReduceType::MAX, class T = DefaultType)
ASCSIM_REG_REDUCTION(ReduceMin, ReduceAll, ReduceType::MIN, class T = DefaultType)
ASCSIM_REG_REDUCTION(ReduceDataBlock, ReduceBlocks, type, ReduceType type = ReduceType::SUM, class T = DefaultType,
                     class U = DefaultType)
ASCSIM_REG_REDUCTION(ReduceDataBlock, ReduceBlocks, type, ReduceType type, class T, MaskMergeMode named,
                     std::enable_if_t<named == MaskMergeMode::ZEROING, int> = 0)
ASCSIM_REG_REDUCTION(ReduceSumWithDataBlock, ReduceBlocks, ReduceType::SUM, class T = DefaultType)
ASCSIM_REG_REDUCTION(ReduceMaxWithDataBlock, ReduceBlocks, ReduceType::MAX, class T = DefaultType)
ASCSIM_REG_REDUCTION(ReduceMinWithDataBlock, ReduceBlocks, ReduceType::MIN, class T = DefaultType)
ASCSIM_REG_REDUCTION(PairReduceElem, ReducePairs, ReduceType::SUM, PairReduce = PairReduce::SUM, class T = DefaultType)

// Each lane gets the number of active lanes below it.
template <class T = DefaultType, class U>
ASCSIM_API void Unsqueeze(U& dst, MaskReg& mask) {
  ASCSIM_REG_TAKES("Unsqueeze", U, kInts - kInts64)
  ASCSIM_REG_HELPERS;
  compute("Unsqueeze", RegOp::CountActive, {}, of<T>(dst), mask.reg);
}
template <class T = DefaultType, class U>
ASCSIM_API void PrefixSum(U& dst, MaskReg& mask) {
  Unsqueeze<T>(dst, mask);
}

template <class T = DefaultType, class U = DefaultType, class S, class V>
ASCSIM_API auto Gather(S& dst, S& src, V& indices) -> decltype(void(dst.reg)) {
  ASCSIM_REG_TAKES("the index of Gather", V, kUnsigned - kInts64)
  ASCSIM_REG_HELPERS;
  static_assert(sizeof(typename S::ActualT) == sizeof(typename V::ActualT), "indices are as wide as the lanes");
  compute("Gather", RegOp::Permute, {}, of<T>(dst), nullptr, of(src), of<U>(indices));
}

template <class T>
ASCSIM_API MaskReg MoveMask() {
  static_assert(sizeof(T) == 2 || sizeof(T) == 4, "only masks of 16-bit and 32-bit lanes can be moved");
  MaskReg mask;
  ascsim::abi::move_vector_mask(mask.reg[0], sizeof(T));
  return mask;
}

template <class T = DefaultType, class U = DefaultType, HistogramsBinType bins, HistogramsType type, class S, class V>
ASCSIM_API void Histograms(V& counts, S& bytes, MaskReg& mask) {
  ASCSIM_REG_HELPERS;
  static_assert(std::is_same_v<typename S::ActualT, uint8_t> && std::is_same_v<typename V::ActualT, uint16_t>,
                "a histogram counts lanes of uint8_t in lanes of uint16_t");
  ascsim::abi::add_to_histogram(*of<U>(counts).registers, *of<T>(bytes).registers, mask.reg[0],
                                static_cast<uint32_t>(bins) * 128, type == HistogramsType::ACCUMULATE);
}

}  // namespace AscendC::Reg

#undef ASCSIM_REG_WEAVE
#undef ASCSIM_REG_RESIZE
#undef ASCSIM_REG_REDUCTION
#undef ASCSIM_REG_SQUEEZE
