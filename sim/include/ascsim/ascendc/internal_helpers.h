// Helpers of the vendor's implementation that shipped kernels call directly.
#pragma once

#include "ascsim/abi/lanes.h"
#include "ascsim/ascendc/constants.h"

namespace AscendC {

struct AscendCUtils {
  static constexpr int32_t GetBitSize(int32_t bytes) { return bytes * ONE_BYTE_BIT_SIZE; }
  static constexpr int32_t GetC0Size() { return DEFAULT_C0_SIZE; }
  static constexpr int32_t GetC0Count(int32_t element_bytes) { return DEFAULT_C0_SIZE / element_bytes; }

  template <class T, bool isSetMask = true>
  static ASCSIM_API void SetMask(uint64_t high, uint64_t low) {
    if (isSetMask) ascsim::abi::set_vector_mask(high, low);
  }
  template <class T, bool isSetMask = true>
  static ASCSIM_API void SetMask(int32_t length) {
    if (isSetMask) ascsim::abi::set_vector_mask_length(length, sizeof(T), false);
  }
  template <class T>
  static ASCSIM_API void SetMaskCount() {
    ascsim::abi::set_mask_mode(true);
  }
  template <class T>
  static ASCSIM_API void SetMaskNorm() {
    ascsim::abi::set_mask_mode(false);
  }
  static ASCSIM_API void ResetMask() { ascsim::abi::set_vector_mask(FULL_MASK, FULL_MASK); }
};

}  // namespace AscendC
