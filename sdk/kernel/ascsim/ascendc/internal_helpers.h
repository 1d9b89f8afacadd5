// Helpers of the vendor's implementation that shipped kernels call directly.
#pragma once

#include "ascsim/abi/built_ins.h"
#include "ascsim/abi/lanes.h"
#include "ascsim/ascendc/cast.h"
#include "ascsim/ascendc/constants.h"
#include "ascsim/ascendc/data_copy.h"
#include "ascsim/ascendc/rearrange.h"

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
  static ASCSIM_API int64_t GetRsvdCnt() { return static_cast<int64_t>(ascsim::abi::read_kept_count()); }
  static ASCSIM_API void ResetMask() { ascsim::abi::set_vector_mask(FULL_MASK, FULL_MASK); }
  // 1 lets infinities through, and 0 saturates.
  static ASCSIM_API void SetOverflow(uint64_t mode) { ascsim::abi::set_control_bits(48, 48, mode == 1 ? 1 : 0); }
};

#if defined(ASCENDC_CPU_DEBUG)
// The vendor's debug build runs cores as processes, and locks their atomic copies. Here those are atomic anyway.
struct ProcessLock {
  static ProcessLock* GetProcessLock() {
    static ProcessLock lock;
    return &lock;
  }
  void Read() {}
  void Write() {}
  void Unlock() {}
};
#endif

// These do nothing on either chip.
ASCSIM_INLINE void InitDump(bool /*is_mixed*/, uint32_t /*bytes*/) {}
ASCSIM_INLINE void InitDump(bool /*is_mixed*/, uint8_t* /*start*/, uint32_t /*bytes*/) {}

struct ReduceLastND {
  uint32_t originalSrcM, originalSrcK, srcM, srcK, dstM, dstK;
};

template <class T>
ASCSIM_API void TransDataTo5HDImpl(T* const dstList[], T* const srcList[], const TransDataTo5HDParams& params) {
  ascsim::abi::LocalRef dst[NCHW_CONV_ADDR_LIST_SIZE];
  ascsim::abi::LocalRef src[NCHW_CONV_ADDR_LIST_SIZE];
  for (int i = 0; i < NCHW_CONV_ADDR_LIST_SIZE; ++i) {
    dst[i].address = reinterpret_cast<uintptr_t>(dstList[i]);
    src[i].address = reinterpret_cast<uintptr_t>(srcList[i]);
  }
  ascsim::abi::transpose_blocks(ascsim::cross_lane::block_transposition<T>(params), dst, src);
}

template <class T, class Bits = uint64_t>
ASCSIM_INLINE Bits GetScalarBitcodeValue(T value) {
  return static_cast<Bits>(ascsim::abi::bits_from(value));
}

template <class T>
ASCSIM_API void DataCopyUB2GMImpl(T* dst, T* src, const DataCopyParams& params) {
  ascsim::abi::copy_blocks({ascsim::abi::CopyPath::UbToGm,
                            {reinterpret_cast<uintptr_t>(dst), 0},
                            ascsim::abi::locate_in_ub(reinterpret_cast<uintptr_t>(src)),
                            sizeof(T)},
                           ascsim::burst_shape(params));
}

template <class T, PaddingMode mode = PaddingMode::Normal, class Params, class PadParams>
ASCSIM_API void DataCopyPadGm2UBImpl(T* dst, T* src, const Params& params, const PadParams& padding,
                                     uint8_t l2_mode = 0) {
  ascsim::abi::copy_padded({ascsim::abi::CopyPath::GmToUb,
                            {reinterpret_cast<uintptr_t>(dst), 0},
                            {reinterpret_cast<uintptr_t>(src), l2_mode >= 4 ? ascsim::abi::kBypassesL2 : 0},
                            sizeof(T)},
                           ascsim::burst_shape(params), ascsim::copy_padding(mode, padding));
}

}  // namespace AscendC
