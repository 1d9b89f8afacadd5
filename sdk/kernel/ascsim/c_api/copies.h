// The C API's copies between GM and UB and within UB.
#pragma once

#include "ascsim/built_ins/copies.h"
#include "ascsim/c_api/types.h"

// In blocks of 32 bytes, or as a size in bytes, of which only whole blocks are moved.
#define ASCSIM_C_BLOCK_COPY(name, built_in, Path)                                                                 \
  ASCSIM_FORM(name,                                                                                               \
              (void* dst, const void* src, uint16_t bursts, uint16_t length, uint16_t src_gap, uint16_t dst_gap), \
              built_in(dst, src, 0, bursts, length, src_gap, dst_gap))                                            \
  ASCSIM_FORM_WITH_SYNC(                                                                                          \
      name, (void* dst, const void* src, uint32_t bytes),                                                         \
      ascsim::abi::copy_count(ascsim::copy_forms::ends(ascsim::abi::CopyPath::Path, dst, src), bytes, bytes))
ASCSIM_C_BLOCK_COPY(asc_copy_ub2ub, copy_ubuf_to_ubuf, UbToUb)

ASCSIM_FORM(asc_set_copy_pad_val, (T value), set_mov_pad_val(ascsim::abi::bits_from(value)))

// Calls `stem` with the width of T after it. Wider elements go as pairs of 32 bits.
#define ASCSIM_BY_WIDTH(stem, ...)                             \
  constexpr uint32_t kBytes = ascsim::copy_forms::kBytesOf<T>; \
  (kBytes == 1 ? stem##8 < > : kBytes == 2 ? stem##16 < > : stem##32 < >)(__VA_ARGS__)

#if !ASCSIM_HAS_COPY_MODES(ASCSIM_ARCH)

ASCSIM_C_BLOCK_COPY(asc_copy_gm2ub, copy_gm_to_ubuf, GmToUb)
ASCSIM_C_BLOCK_COPY(asc_copy_ub2gm, copy_ubuf_to_gm, UbToGm)

#define ASCSIM_C_PADDED_COPY(name, stem)                                                                               \
  ASCSIM_FORM(name,                                                                                                    \
              (T * dst, const T* src, uint16_t bursts, uint32_t length, uint8_t left, uint8_t right, uint32_t src_gap, \
               uint32_t dst_gap),                                                                                      \
              ASCSIM_BY_WIDTH(stem, dst, src, 0, bursts, length, left, right, src_gap, dst_gap))                       \
  ASCSIM_FORM_WITH_SYNC(name, (T * dst, const T* src, uint32_t bytes), name(dst, src, 1, bytes, 0, 0, 0, 0))
ASCSIM_C_PADDED_COPY(asc_copy_gm2ub_align, copy_gm_to_ubuf_align_b)
ASCSIM_C_PADDED_COPY(asc_copy_ub2gm_align, copy_ubuf_to_gm_align_b)
#undef ASCSIM_C_PADDED_COPY

#else

// Lengths and strides are in bytes. Older sources give the mode of L2 as a number.
ASCSIM_FORM(asc_copy_gm2ub_align,
            (T * dst, const T* src, uint16_t bursts, uint32_t length, uint8_t left, uint8_t right,
             bool pads_with_constant, U l2_mode, uint64_t src_stride, uint32_t dst_stride),
            copy_gm_to_ubuf_align_v2(dst, src, 0, bursts, length, left, right, pads_with_constant,
                                     static_cast<uint8_t>(l2_mode), src_stride, dst_stride))
ASCSIM_FORM(asc_copy_ub2gm_align,
            (T * dst, const T* src, uint16_t bursts, uint32_t length, U l2_mode, uint64_t dst_stride,
             uint32_t src_stride),
            copy_ubuf_to_gm_align_v2(dst, src, 0, bursts, length, static_cast<uint8_t>(l2_mode), dst_stride,
                                     src_stride))
ASCSIM_FORM(asc_copy_gm2ub,
            (void* dst, const void* src, uint16_t bursts, uint16_t length, uint16_t src_stride, uint16_t dst_stride),
            copy_gm_to_ubuf_align_v2(dst, src, 0, bursts, length, 0, 0, false, 0, src_stride, dst_stride))
ASCSIM_FORM(asc_copy_ub2gm,
            (void* dst, const void* src, uint16_t bursts, uint16_t length, uint16_t dst_stride, uint16_t src_stride),
            copy_ubuf_to_gm_align_v2(dst, src, 0, bursts, length, 0, dst_stride, src_stride))

#define ASCSIM_C_WHOLE_COPIES(suffix, Element)                                                       \
  ASCSIM_FORM_WITH_SYNC(asc_copy_gm2ub##suffix, (Element * dst, const Element* src, uint32_t bytes), \
                        copy_gm_to_ubuf_align_v2(dst, src, 0, 1, bytes, 0, 0, false, 0, 0, 0))       \
  ASCSIM_FORM_WITH_SYNC(asc_copy_ub2gm##suffix, (Element * dst, const Element* src, uint32_t bytes), \
                        copy_ubuf_to_gm_align_v2(dst, src, 0, 1, bytes, 0, 0, 0))
ASCSIM_C_WHOLE_COPIES(, void)
ASCSIM_C_WHOLE_COPIES(_align, T)
#undef ASCSIM_C_WHOLE_COPIES
ASCSIM_FORM(asc_set_gm2ub_pad, (uint32_t bits), set_pad_val_outtoub(bits))

#define ASCSIM_C_LOOPS(way, suffix, strides)                                                                  \
  ASCSIM_FORM(asc_set_##way##_loop_size, (uint64_t inner, uint64_t outer),                                    \
              set_loop_size_##suffix(outer << 21 | inner))                                                    \
  ASCSIM_FORM(asc_set_##way##_loop1_stride, (uint64_t src, uint64_t dst), set_loop1_stride_##suffix(strides)) \
  ASCSIM_FORM(asc_set_##way##_loop2_stride, (uint64_t src, uint64_t dst), set_loop2_stride_##suffix(strides))
ASCSIM_C_LOOPS(gm2ub, outtoub, dst << 40 | src)
ASCSIM_C_LOOPS(ub2gm, ubtoout, src << 40 | dst)
#undef ASCSIM_C_LOOPS

#define ASCSIM_C_BOX_STRIDES(level)                                            \
  ASCSIM_FORM(asc_set_ndim_loop##level##_stride, (uint64_t dst, uint64_t src), \
              set_loop##level##_stride_nddma(src << 20 | (dst & 0xFFFFF)))
ASCSIM_C_BOX_STRIDES(0)
ASCSIM_C_BOX_STRIDES(1)
ASCSIM_C_BOX_STRIDES(2)
ASCSIM_C_BOX_STRIDES(3)
ASCSIM_C_BOX_STRIDES(4)
#undef ASCSIM_C_BOX_STRIDES
ASCSIM_FORM(asc_set_ndim_pad_count, (asc_ndim_pad_count_config counts), set_pad_cnt_nddma(counts.config))
ASCSIM_FORM(asc_set_ndim_pad_value, (T value), set_pad_val_nddma(ascsim::abi::bits_from(value)))
ASCSIM_FORM(asc_ndim_copy_gm2ub,
            (T * dst, const T* src, uint32_t size0, uint32_t size1, uint32_t size2, uint32_t size3, uint32_t size4,
             uint8_t left, uint8_t right, bool pads_with_constant, U l2_mode),
            ASCSIM_BY_WIDTH(nddma_out_to_ub_b, dst, src, 0, size0, size1, size2, size3, size4, left, right,
                            pads_with_constant, static_cast<uint8_t>(l2_mode)))
ASCSIM_FORM(asc_ndim_copy_dci, (), nd_dma_dci())

#endif

#undef ASCSIM_BY_WIDTH
#undef ASCSIM_C_BLOCK_COPY
