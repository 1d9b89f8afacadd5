// The parameter structs of the copy APIs.
#pragma once

#include <type_traits>

#include "ascsim/abi/copies.h"
#include "ascsim/features.h"

// The device compiler's own.
enum pad_t { PAD_NONE, PAD_MODE1, PAD_MODE2, PAD_MODE3, PAD_MODE4, PAD_MODE5, PAD_MODE6, PAD_MODE7, PAD_MODE8 };

namespace ascsim {

// A stride that wraps below zero does so at the chip's own width.
#if ASCSIM_HAS_WIDE_COPY_STRIDES(ASCSIM_ARCH)
using CopyStride = int64_t;
#else
using CopyStride = uint32_t;
#endif

// Floats of one byte give their padding as raw bits.
template <class T>
using PadValue = std::conditional_t<sizeof(T) == 1 && !std::is_integral_v<T>, uint8_t, T>;

}  // namespace ascsim

namespace AscendC {

enum class BlockMode : uint8_t {
  BLOCK_MODE_NORMAL,
  BLOCK_MODE_MATRIX,
  BLOCK_MODE_VECTOR,
  BLOCK_MODE_SMALL_CHANNEL,
  BLOCK_MODE_DEPTHWISE
};
enum class DeqScale : uint8_t { DEQ_NONE, DEQ, VDEQ, DEQ8, VDEQ8, DEQ16, VDEQ16 };

// Only older chips read it. On ours, the copy that takes it is the plain one.
struct DataCopyEnhancedParams {
  ASCSIM_INLINE DataCopyEnhancedParams() {}
  ASCSIM_INLINE DataCopyEnhancedParams(BlockMode block_mode, DeqScale scale, uint64_t scale_value, uint8_t store_mode,
                                       bool relu, pad_t pad_mode, uint64_t pad_value)
      : blockMode(block_mode),
        deqScale(scale),
        deqValue(scale_value),
        sidStoreMode(store_mode),
        isRelu(relu),
        padMode(pad_mode),
        padValue(pad_value) {}

  BlockMode blockMode = BlockMode::BLOCK_MODE_NORMAL;
  DeqScale deqScale = DeqScale::DEQ_NONE;
  uint64_t deqValue = 0;
  uint8_t sidStoreMode = 0;
  bool isRelu = false;
  pad_t padMode = PAD_NONE;
  uint64_t padValue = 0;
  uint64_t deqTensorAddr = 0;
};

enum class PaddingMode : uint8_t { Normal, Compact };
enum class DataCopyMVType : uint8_t { UB_TO_OUT, OUT_TO_UB };

struct DataCopyParams {
  ASCSIM_INLINE DataCopyParams() {}
  ASCSIM_INLINE DataCopyParams(uint16_t count, uint16_t length, uint16_t src_gap, uint16_t dst_gap)
      : blockCount(count), blockLen(length), srcStride(src_gap), dstStride(dst_gap) {}

  uint16_t blockCount = 1;
  uint16_t blockLen = 0;
  union {
    uint16_t srcStride = 0;
    uint16_t srcGap;
  };
  union {
    uint16_t dstStride = 0;
    uint16_t dstGap;
  };
};

struct DataCopyExtParams {
  ASCSIM_INLINE DataCopyExtParams() {}
  ASCSIM_INLINE DataCopyExtParams(uint16_t count, uint32_t length, ascsim::CopyStride src_gap,
                                  ascsim::CopyStride dst_gap, uint32_t reserved)
      : blockCount(count), blockLen(length), srcStride(src_gap), dstStride(dst_gap), rsv(reserved) {}

  uint16_t blockCount = 1;
  uint32_t blockLen = 0;
  ascsim::CopyStride srcStride = 0;
  ascsim::CopyStride dstStride = 0;
  uint32_t rsv = 0;
};

struct DataCopyPadParams {
  ASCSIM_INLINE DataCopyPadParams() {}
  ASCSIM_INLINE DataCopyPadParams(bool has_value, uint8_t left, uint8_t right, uint64_t bits)
      : isPad(has_value), leftPadding(left), rightPadding(right), paddingValue(bits) {}

  bool isPad = false;
  uint8_t leftPadding = 0;
  uint8_t rightPadding = 0;
  uint64_t paddingValue = 0;
};

template <class T>
struct DataCopyPadExtParams {
  ASCSIM_INLINE DataCopyPadExtParams() {}
  ASCSIM_INLINE DataCopyPadExtParams(bool has_value, uint8_t left, uint8_t right, T value)
      : isPad(has_value), leftPadding(left), rightPadding(right) {
    __builtin_memcpy(static_cast<void*>(&paddingValue), &value, sizeof value);
  }

  bool isPad = false;
  uint8_t leftPadding = 0;
  uint8_t rightPadding = 0;
  ascsim::PadValue<T> paddingValue{};
};

struct LoopModeParams {
  LoopModeParams() = default;
  LoopModeParams(uint32_t inner_count, uint32_t outer_count, uint64_t inner_src_stride, uint64_t inner_dst_stride,
                 uint64_t outer_src_stride, uint64_t outer_dst_stride)
      : loop1Size(inner_count),
        loop2Size(outer_count),
        loop1SrcStride(inner_src_stride),
        loop1DstStride(inner_dst_stride),
        loop2SrcStride(outer_src_stride),
        loop2DstStride(outer_dst_stride) {}

  uint32_t loop1Size = 0;
  uint32_t loop2Size = 0;
  uint64_t loop1SrcStride = 0;
  uint64_t loop1DstStride = 0;
  uint64_t loop2SrcStride = 0;
  uint64_t loop2DstStride = 0;
};

struct CopyRepeatParams {
  CopyRepeatParams() = default;
  CopyRepeatParams(uint16_t dst_block_stride, uint16_t src_block_stride, uint16_t dst_repeat_stride,
                   uint16_t src_repeat_stride)
      : dstStride(dst_block_stride),
        srcStride(src_block_stride),
        dstRepeatSize(dst_repeat_stride),
        srcRepeatSize(src_repeat_stride) {}

  uint16_t dstStride = 0;
  uint16_t srcStride = 0;
  uint16_t dstRepeatSize = 8;
  uint16_t srcRepeatSize = 8;
};

struct NdDmaConfig {
  static constexpr uint16_t unsetPad = 0xFFFF;

  bool isNearestValueMode = false;
  uint16_t loopLpSize = unsetPad;
  uint16_t loopRpSize = unsetPad;
  bool ascOptimize = false;
};

inline constexpr NdDmaConfig kDefaultNdDmaConfig{};
inline constexpr NdDmaConfig kDefaultMultiCopyConfig{};

template <uint8_t dim>
struct MultiCopyLoopInfo {
  static_assert(dim >= 1 && dim <= ascsim::abi::kMaxCopyDimensions, "a copy has 1 to 5 dimensions");

  uint64_t loopSrcStride[dim] = {};
  uint32_t loopDstStride[dim] = {};
  uint32_t loopSize[dim] = {};
  uint8_t loopLpSize[dim] = {};
  uint8_t loopRpSize[dim] = {};
};

template <class T, uint8_t dim>
struct MultiCopyParams {
  MultiCopyLoopInfo<dim> loopInfo;
  T constantValue;
};

using MultiCopyConfig = NdDmaConfig;
template <uint8_t dim>
using NdDmaLoopInfo = MultiCopyLoopInfo<dim>;
template <class T, uint8_t dim>
using NdDmaParams = MultiCopyParams<T, dim>;

}  // namespace AscendC
