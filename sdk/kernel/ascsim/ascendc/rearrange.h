// Brcb, Broadcast, Interleave, the transposes and CreateVecIndex.
#pragma once

#include "ascsim/abi/rearrange.h"
#include "ascsim/ascendc/constants.h"
#include "ascsim/ascendc/cross_lane.h"
#include "ascsim/ascendc/lane_operands.h"
#include "ascsim/high_level/configs.h"
#include "ascsim/type_sets.h"

namespace AscendC {

struct BrcbRepeatParams {
  constexpr BrcbRepeatParams() = default;
  constexpr BrcbRepeatParams(uint16_t dst_block, uint16_t dst_repeat)
      : dstRepStride(dst_repeat), dstBlkStride(dst_block) {}

  uint32_t blockNumber = 8;
  uint16_t dstRepStride = 8;
  uint16_t dstBlkStride = 1;
};

// Broadcast takes all else from its shapes.
struct BroadcastTiling {
  uint32_t oriRank;
};

struct TransposeParamsExt {
  constexpr TransposeParamsExt() = default;
  constexpr TransposeParamsExt(uint16_t n, uint16_t c, uint16_t h, uint16_t w, TransposeType type)
      : nSize(n), cSize(c), hSize(h), wSize(w), transposeType(type) {}

  uint16_t nSize = 0;
  uint16_t cSize = 0;
  uint16_t hSize = 0;
  uint16_t wSize = 0;
  TransposeType transposeType = TransposeType::TRANSPOSE_ND2ND_B16;
};

struct TransDataTo5HDParams {
  constexpr TransDataTo5HDParams() = default;
  constexpr TransDataTo5HDParams(bool dst_high, bool src_high, uint8_t repeats, uint16_t dst_repeat,
                                 uint16_t src_repeat)
      : dstHighHalf(dst_high),
        srcHighHalf(src_high),
        repeatTimes(repeats),
        dstRepStride(dst_repeat),
        srcRepStride(src_repeat) {}

  bool dstHighHalf = false;
  bool srcHighHalf = false;
  uint8_t repeatTimes = 1;
  uint16_t dstRepStride = 0;
  uint16_t srcRepStride = 0;
};

}  // namespace AscendC

namespace ascsim::cross_lane {

template <class T>
ASCSIM_INLINE abi::BlockTransposition block_transposition(const AscendC::TransDataTo5HDParams& params) {
  ASCSIM_TAKES("TransDataTo5HD", T, if_extended(kNumbers - kInts64))
  return {abi::kElementType<T>, params.dstHighHalf,  params.srcHighHalf,
          params.repeatTimes,   params.dstRepStride, params.srcRepStride};
}

}  // namespace ascsim::cross_lane

namespace AscendC {

template <class T>
ASCSIM_API void Brcb(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint8_t repeatTime,
                     const BrcbRepeatParams& repeatParams) {
  ascsim::abi::broadcast_to_blocks(
      ascsim::cross_lane::operand(dst, repeatParams.dstBlkStride, repeatParams.dstRepStride), src.ref(), repeatTime);
}

// The shapes say which axis grows.
#define ASCSIM_BROADCAST_API(Name)                                                                                    \
  template <class T, int32_t dim, int32_t axis, bool isReuseSource = false>                                           \
  ASCSIM_API void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t dstShape[],               \
                       const uint32_t srcShape[], const LocalTensor<uint8_t>& work) {                                 \
    ascsim::abi::broadcast({ascsim::abi::kElementType<T>, dst.ref(), src.ref(), dim, dstShape, srcShape,              \
                            ascsim::cross_lane::work_area(work), false});                                             \
  }                                                                                                                   \
  template <class T, int32_t dim, int32_t axis, bool isReuseSource = false>                                           \
  ASCSIM_API void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t dstShape[],               \
                       const uint32_t srcShape[]) {                                                                   \
    ascsim::abi::broadcast({ascsim::abi::kElementType<T>, dst.ref(), src.ref(), dim, dstShape, srcShape, {}, false}); \
  }

ASCSIM_BROADCAST_API(Broadcast)
ASCSIM_BROADCAST_API(BroadCast)
#undef ASCSIM_BROADCAST_API

template <class T, int constRank = -1, uint32_t* constDstShape = nullptr, uint32_t* constSrcShape = nullptr>
ASCSIM_API void GetBroadcastTilingInfo(uint32_t rank, const uint32_t* /*dstShape*/, const uint32_t* /*srcShape*/,
                                       bool srcInnerPad, BroadcastTiling& tiling) {
  ASCSIM_RULE(constRank == -1 || (constRank >= 1 && constRank <= 9), "constRank is -1, or from 1 to 9")
  if (srcInnerPad) ascsim::abi::unsupported("GetBroadcastTilingInfo with srcInnerPad");
  tiling.oriRank = rank;
}

template <class T, int constRank = -1, uint32_t* constDstShape = nullptr, uint32_t* constSrcShape = nullptr,
          bool constSrcInnerPad = false>
ASCSIM_API void Broadcast(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* dstShape,
                          const uint32_t* srcShape, BroadcastTiling* tiling) {
  ASCSIM_RULE(constRank == -1 || (constRank >= 1 && constRank <= 9), "constRank is -1, or from 1 to 9")
  ascsim::abi::broadcast(
      {ascsim::abi::kElementType<T>, dst.ref(), src.ref(), tiling->oriRank, dstShape, srcShape, {}, true});
}

template <class T>
ASCSIM_API void Interleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src0,
                           const LocalTensor<T>& src1, int32_t count) {
  ASCSIM_TAKES("Interleave", T, if_extended(kNumbers))
  ascsim::abi::interleave({ascsim::abi::kElementType<T>, {dst0.ref(), dst1.ref()}, {src0.ref(), src1.ref()}, count});
}

template <class T>
ASCSIM_API void DeInterleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src0,
                             const LocalTensor<T>& src1, int32_t count) {
  ASCSIM_TAKES("DeInterleave", T, if_extended(kNumbers))
  ascsim::abi::deinterleave({ascsim::abi::kElementType<T>, {dst0.ref(), dst1.ref()}, {src0.ref(), src1.ref()}, count});
}

template <class T>
ASCSIM_API void DeInterleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src,
                             int32_t srcCount) {
  ASCSIM_TAKES("DeInterleave", T, if_extended(kNumbers))
  ascsim::abi::deinterleave_one(ascsim::abi::kElementType<T>, dst0.ref(), dst1.ref(), src.ref(), srcCount);
}

template <class T>
ASCSIM_API void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
  ascsim::abi::transpose_square(ascsim::abi::kElementType<T>, dst.ref(), src.ref());
}

template <class T>
ASCSIM_API void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& work,
                          const TransposeParamsExt& params) {
  const bool to_channels_last = params.transposeType == TransposeType::TRANSPOSE_NCHW2NHWC;
  if (to_channels_last || params.transposeType == TransposeType::TRANSPOSE_NHWC2NCHW) {
    ascsim::abi::transpose_layout({ascsim::abi::kElementType<T>, dst.ref(), src.ref(),
                                   ascsim::cross_lane::work_area(work), params.nSize, params.cSize,
                                   uint32_t{params.hSize} * params.wSize, to_channels_last});
  } else if (params.transposeType == TransposeType::TRANSPOSE_ND2ND_B16) {
    ascsim::abi::transpose_square(ascsim::abi::kElementType<T>, dst.ref(), src.ref());
  } else if (params.transposeType != TransposeType::TRANSPOSE_TYPE_NONE) {
    ascsim::abi::unsupported("Transpose with a type other than ND2ND_B16, NCHW2NHWC or NHWC2NCHW");
  }
}

template <class T>
ASCSIM_API void TransDataTo5HD(const LocalTensor<T> (&dstList)[NCHW_CONV_ADDR_LIST_SIZE],
                               const LocalTensor<T> (&srcList)[NCHW_CONV_ADDR_LIST_SIZE],
                               const TransDataTo5HDParams& params) {
  ascsim::abi::LocalRef dst[NCHW_CONV_ADDR_LIST_SIZE];
  ascsim::abi::LocalRef src[NCHW_CONV_ADDR_LIST_SIZE];
  for (int i = 0; i < NCHW_CONV_ADDR_LIST_SIZE; ++i) {
    dst[i] = dstList[i].ref();
    src[i] = srcList[i].ref();
  }
  ascsim::abi::transpose_blocks(ascsim::cross_lane::block_transposition<T>(params), dst, src);
}

template <class T>
ASCSIM_API void TransDataTo5HD(const uint64_t* dstList, const uint64_t* srcList, const TransDataTo5HDParams& params) {
  ascsim::abi::LocalRef dst[NCHW_CONV_ADDR_LIST_SIZE];
  ascsim::abi::LocalRef src[NCHW_CONV_ADDR_LIST_SIZE];
  for (int i = 0; i < NCHW_CONV_ADDR_LIST_SIZE; ++i) {
    dst[i].address = dstList[i];
    src[i].address = srcList[i];
  }
  ascsim::abi::transpose_blocks(ascsim::cross_lane::block_transposition<T>(params), dst, src);
}

template <class T>
ASCSIM_API void TransDataTo5HD(const LocalTensor<uint64_t>& dstList, const LocalTensor<uint64_t>& srcList,
                               const TransDataTo5HDParams& params) {
  ascsim::abi::transpose_listed_blocks(ascsim::cross_lane::block_transposition<T>(params), dstList.ref(),
                                       srcList.ref());
}

template <class Named = BinaryDefaultType, class T, class Value>
ASCSIM_API void CreateVecIndex(const LocalTensor<T>& dst, Value firstValue, uint32_t count) {
  ASCSIM_TAKES("CreateVecIndex", T, if_extended(kFloats | kSignedInts))
  ASCSIM_SCALAR_RULE("CreateVecIndex", false, Named, T, Value)
  ascsim::abi::create_index(ascsim::cross_lane::operand(dst), ascsim::abi::bits_from(static_cast<PrimT<T>>(firstValue)),
                            ascsim::abi::LaneSpec::count(count));
}

template <class Named = BinaryDefaultType, class T, class Value, class Mask>
ASCSIM_API void CreateVecIndex(const LocalTensor<T>& dst, Value firstValue, Mask mask, uint8_t repeatTime,
                               uint16_t dstBlkStride, uint8_t dstRepStride) {
  ASCSIM_TAKES("CreateVecIndex", T, if_extended(kSigned16And32))
  ASCSIM_SCALAR_RULE("CreateVecIndex", false, Named, T, Value)
  ascsim::abi::create_index(ascsim::cross_lane::operand(dst, dstBlkStride, dstRepStride),
                            ascsim::abi::bits_from(static_cast<PrimT<T>>(firstValue)),
                            ascsim::cross_lane::masked<T>(mask, repeatTime));
}

}  // namespace AscendC
