// The strides and masks of vector calls.
#pragma once

#include "ascsim/abi/lanes.h"

namespace AscendC {

inline constexpr uint64_t MASK_PLACEHOLDER = 0;
inline constexpr uint64_t MASK_PLACEHOLDER_LIST[2] = {0, 0};

enum class MaskMode : uint8_t { NORMAL, COUNTER };

struct UnaryRepeatParams {
  constexpr UnaryRepeatParams() = default;
  constexpr UnaryRepeatParams(uint16_t dst_block, uint16_t src_block, uint8_t dst_repeat, uint8_t src_repeat,
                              bool half_block = false)
      : dstBlkStride(dst_block),
        srcBlkStride(src_block),
        dstRepStride(dst_repeat),
        srcRepStride(src_repeat),
        halfBlock(half_block) {}

  uint32_t blockNumber = 8;
  uint16_t dstBlkStride = 1;
  uint16_t srcBlkStride = 1;
  uint8_t dstRepStride = 8;
  uint8_t srcRepStride = 8;
  bool repeatStrideMode = false;
  bool strideSizeMode = false;
  bool halfBlock = false;
};

struct BinaryRepeatParams {
  constexpr BinaryRepeatParams() = default;
  constexpr BinaryRepeatParams(uint8_t dst_block, uint8_t src0_block, uint8_t src1_block, uint8_t dst_repeat,
                               uint8_t src0_repeat, uint8_t src1_repeat)
      : dstBlkStride(dst_block),
        src0BlkStride(src0_block),
        src1BlkStride(src1_block),
        dstRepStride(dst_repeat),
        src0RepStride(src0_repeat),
        src1RepStride(src1_repeat) {}

  uint32_t blockNumber = 8;
  uint8_t dstBlkStride = 1;
  uint8_t src0BlkStride = 1;
  uint8_t src1BlkStride = 1;
  uint8_t dstRepStride = 8;
  uint8_t src0RepStride = 8;
  uint8_t src1RepStride = 8;
  bool repeatStrideMode = false;
  bool strideSizeMode = false;
};

// For the calls whose scalar may stand on either side: which source is the scalar.
struct BinaryConfig {
  int8_t scalarTensorIndex = 1;
};
inline constexpr BinaryConfig DEFAULT_BINARY_CONFIG{1};
struct BinaryDefaultType {};

ASCSIM_API void SetMaskCount() { ascsim::abi::set_mask_mode(true); }
ASCSIM_API void SetMaskNorm() { ascsim::abi::set_mask_mode(false); }
ASCSIM_API void ResetMask() { ascsim::abi::set_vector_mask(UINT64_MAX, UINT64_MAX); }

template <class T, MaskMode mode = MaskMode::NORMAL>
ASCSIM_API void SetVectorMask(uint64_t high, uint64_t low) {
  ascsim::abi::set_vector_mask(high, low);
}
template <class T, MaskMode mode = MaskMode::NORMAL>
ASCSIM_API void SetVectorMask(int32_t length) {
  ascsim::abi::set_vector_mask_length(length, sizeof(T), mode == MaskMode::COUNTER);
}

}  // namespace AscendC

// The compiler's own spellings.
ASCSIM_API void set_mask_count() { ascsim::abi::set_mask_mode(true); }
ASCSIM_API void set_mask_norm() { ascsim::abi::set_mask_mode(false); }
ASCSIM_API void set_vector_mask(uint64_t high, uint64_t low) { ascsim::abi::set_vector_mask(high, low); }
