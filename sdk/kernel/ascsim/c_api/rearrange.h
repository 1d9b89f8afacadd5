// The C API's sorts and transposes.
#pragma once

#include "ascsim/built_ins/rearrange.h"

ASCSIM_FORM_WITH_SYNC(asc_transpose, (T * dst, T* src), vtranspose(dst, src))
ASCSIM_FORM_WITH_SYNC(asc_bitsort, (T * dst, T* scores, uint32_t* indices, int32_t repeats),
                      vbitsort(dst, scores, indices, repeats))
ASCSIM_FORM_WITH_SYNC(asc_mrgsort4,
                      (T * dst, T* const* lists, uint8_t repeats, uint16_t length0, uint16_t length1, uint16_t length2,
                       uint16_t length3, bool stops, uint8_t valid),
                      vmrgsort4(dst, lists, repeats, length0, length1, length2, length3, stops, valid))
ASCSIM_FORM(asc_get_vms4_sr, (uint16_t * taken), const int64_t counts = get_vms4_sr();
            __builtin_memcpy(taken, &counts, sizeof counts))

ASCSIM_FORM(asc_set_va_reg, (ub_addr8_t which, T* const* blocks),
            set_va_reg_sb(which, reinterpret_cast<const uint64_t*>(blocks)))

#define ASCSIM_C_BLOCK_TRANSPOSE(bits)                                                            \
  ASCSIM_FORM_WITH_SYNC(                                                                          \
      asc_transto5hd_b##bits,                                                                     \
      (ub_addr8_t dst, ub_addr8_t src, uint8_t repeats, uint16_t dst_stride, uint16_t src_stride, \
       bool to_high_half = false, bool from_high_half = false),                                   \
      scatter_vnchwconv_b##bits(dst, src, repeats, dst_stride, src_stride, to_high_half, from_high_half))
ASCSIM_C_BLOCK_TRANSPOSE(8)
ASCSIM_C_BLOCK_TRANSPOSE(16)
ASCSIM_C_BLOCK_TRANSPOSE(32)
#undef ASCSIM_C_BLOCK_TRANSPOSE
