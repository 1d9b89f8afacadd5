// Gather, Scatter, Gatherb and GatherMask.
#pragma once

#include "ascsim/abi/gather.h"
#include "ascsim/ascendc/cross_lane.h"
#include "ascsim/type_sets.h"

namespace AscendC {

struct GatherRepeatParams {
  constexpr GatherRepeatParams() = default;
  constexpr GatherRepeatParams(uint8_t dst_block, uint8_t dst_repeat)
      : dstRepStride(dst_repeat), dstBlkStride(dst_block) {}

  uint32_t blockNumber = 8;
  uint16_t dstRepStride = 8;
  uint8_t dstBlkStride = 1;
  // The rest has no effect.
  uint8_t src0BlkStride = 1;
  uint8_t src1BlkStride = 1;
  uint8_t src0RepStride = 8;
  uint8_t src1RepStride = 8;
  bool repeatStrideMode = false;
  bool strideSizeMode = false;
};

struct GatherMaskParams {
  constexpr GatherMaskParams() = default;
  constexpr GatherMaskParams(uint8_t src0_block, uint16_t repeats, uint16_t src0_repeat, uint8_t src1_repeat)
      : src0BlockStride(src0_block),
        repeatTimes(repeats),
        src0RepeatStride(src0_repeat),
        src1RepeatStride(src1_repeat) {}

  uint8_t src0BlockStride = 1;
  uint16_t repeatTimes = 0;
  uint16_t src0RepeatStride = 8;
  uint8_t src1RepeatStride = 8;
};

enum class GatherMaskMode : uint8_t { VERSION_V1, VERSION_V2 };
inline constexpr GatherMaskMode defaultGatherMaskMode = GatherMaskMode::VERSION_V2;

template <class T>
ASCSIM_API void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& srcOffset,
                       uint32_t srcBaseAddr, uint32_t count) {
  ascsim::abi::gather(
      {ascsim::cross_lane::operand(dst), src.ref(), srcBaseAddr, srcOffset.ref(), ascsim::abi::LaneSpec::count(count)});
}

template <class T, class Mask>
ASCSIM_API void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& srcOffset,
                       uint32_t srcBaseAddr, Mask mask, uint8_t repeatTime, uint16_t dstRepStride) {
  ASCSIM_RULE_IF_EXTENDED(sizeof(PrimT<T>) > 1, "Gather takes 8-bit elements only with a count")
  ascsim::abi::gather({ascsim::cross_lane::operand(dst, 1, dstRepStride), src.ref(), srcBaseAddr, srcOffset.ref(),
                       ascsim::cross_lane::masked<T>(mask, repeatTime)});
}

template <class T>
ASCSIM_API void Scatter(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& dstOffset,
                        uint32_t dstBaseAddr, uint32_t count) {
  ascsim::abi::scatter(
      {ascsim::cross_lane::operand(src), dst.ref(), dstBaseAddr, dstOffset.ref(), ascsim::abi::LaneSpec::count(count)});
}

template <class T, class Mask>
ASCSIM_API void Scatter(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& dstOffset,
                        uint32_t dstBaseAddr, Mask mask, uint8_t repeatTime, uint8_t srcRepStride) {
  ASCSIM_RULE_IF_EXTENDED(sizeof(PrimT<T>) > 1, "Scatter takes 8-bit elements only with a count")
  ascsim::abi::scatter({ascsim::cross_lane::operand(src, 1, srcRepStride), dst.ref(), dstBaseAddr, dstOffset.ref(),
                        ascsim::cross_lane::masked<T>(mask, repeatTime)});
}

template <class T>
ASCSIM_API void Gatherb(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offset,
                        uint8_t repeatTime, const GatherRepeatParams& repeatParams) {
  ascsim::abi::gather_blocks(ascsim::cross_lane::operand(dst, repeatParams.dstBlkStride, repeatParams.dstRepStride),
                             src.ref(), offset.ref(), repeatTime);
}

template <class T, class U, GatherMaskMode = defaultGatherMaskMode>
ASCSIM_API void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<U>& src1Pattern,
                           bool reduceMode, uint32_t mask, const GatherMaskParams& params, uint64_t& rsvdCnt) {
  ASCSIM_RULE(is_in<U>(kUnsigned) && (kIsExtended ? sizeof(U) == sizeof(T) : sizeof(U) == 2 || sizeof(U) == 4),
              "the pattern of GatherMask is unsigned, and as wide as the elements")
  ASCSIM_TAKES("GatherMask", T, if_extended(kNumbers - kInts64))
  const auto pattern = src1Pattern.ref();
  rsvdCnt = ascsim::abi::gather_masked(
      {dst.ref(), ascsim::cross_lane::operand(src0, params.src0BlockStride, params.src0RepeatStride), &pattern,
       params.src1RepeatStride, 0, reduceMode, mask, params.repeatTimes});
}

template <class T, GatherMaskMode = defaultGatherMaskMode>
ASCSIM_API void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src0, uint8_t src1Pattern, bool reduceMode,
                           uint32_t mask, const GatherMaskParams& params, uint64_t& rsvdCnt) {
  ASCSIM_TAKES("GatherMask", T, if_extended(kNumbers - kInts64))
  rsvdCnt = ascsim::abi::gather_masked(
      {dst.ref(), ascsim::cross_lane::operand(src0, params.src0BlockStride, params.src0RepeatStride), nullptr, 0,
       src1Pattern, reduceMode, mask, params.repeatTimes});
}

}  // namespace AscendC
