// The C API's copies between GM and UB, as the 950 has them.
#pragma once

#include "ascsim/abi/copies.h"

enum class asc_load_l2_cache_mode : uint8_t {
  NORMAL_FIRST_VICTIM,
  NORMAL_LAST_VICTIM,
  NORMAL_PERSISTENT,
  NOTALLOC_KEEP = 4,
  NOTALLOC_CLEAN,
  NOTALLOC_DROP,
};
enum class asc_store_l2_cache_mode : uint8_t {
  NORMAL_FIRST_VICTIM,
  NORMAL_LAST_VICTIM,
  NORMAL_PERSISTENT,
  NOTALLOC_CLEAN = 4,
};

namespace ascsim {

// Older sources give the mode as a number. The timing model tells only whether a copy takes room in L2.
template <class L2Mode>
ASCSIM_INLINE bool bypasses_l2(L2Mode mode) {
  return static_cast<asc_load_l2_cache_mode>(mode) >= asc_load_l2_cache_mode::NOTALLOC_KEEP;
}

}  // namespace ascsim

template <class T, class L2Mode>
ASCSIM_API void asc_copy_gm2ub_align(T* dst, const T* src, uint16_t bursts, uint32_t burst_bytes, uint8_t left_padding,
                                     uint8_t right_padding, bool pads_with_constant, L2Mode mode, uint64_t src_stride,
                                     uint32_t dst_stride) {
  ascsim::abi::copy_pointed({"asc_copy_gm2ub_align", ascsim::abi::CopyPath::GmToUb, dst, src, sizeof(T), bursts,
                             burst_bytes, src_stride, dst_stride, left_padding, right_padding, pads_with_constant,
                             ascsim::bypasses_l2(mode)});
}
template <class T>
ASCSIM_API void asc_copy_gm2ub_align(T* dst, const T* src, uint32_t bytes) {
  asc_copy_gm2ub_align(dst, src, 1, bytes, 0, 0, false, 0, 0, 0);
}

template <class T, class L2Mode>
ASCSIM_API void asc_copy_ub2gm_align(T* dst, const T* src, uint16_t bursts, uint32_t burst_bytes, L2Mode mode,
                                     uint64_t dst_stride, uint32_t src_stride) {
  ascsim::abi::copy_pointed({"asc_copy_ub2gm_align", ascsim::abi::CopyPath::UbToGm, dst, src, sizeof(T), bursts,
                             burst_bytes, dst_stride, src_stride, 0, 0, false, ascsim::bypasses_l2(mode)});
}
template <class T>
ASCSIM_API void asc_copy_ub2gm_align(T* dst, const T* src, uint32_t bytes) {
  asc_copy_ub2gm_align(dst, src, 1, bytes, 0, 0, 0);
}

template <class T>
ASCSIM_API void asc_set_copy_pad_val(T value) {
  ascsim::abi::set_pad_value(ascsim::abi::bits_from(value));
}
