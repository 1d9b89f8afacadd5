// The built-ins that copy between GM and UB and within UB, and the registers that steer them.
#pragma once

#include <type_traits>

#include "ascsim/abi/copies.h"
#include "ascsim/built_ins/forms.h"
#include "ascsim/features.h"

ASCSIM_ON_DEMAND(copy_forms)
namespace ascsim::copy_forms {
using abi::CopyPath;
using forms::bit_field;

template <class T>
inline constexpr uint32_t kBytesOf = sizeof(std::conditional_t<std::is_void_v<T>, char, T>);

ASCSIM_INLINE abi::CopyEnds ends(CopyPath path, const void* dst, const void* src, uint32_t element_bytes = 1) {
  return {path, path == CopyPath::UbToGm ? abi::LocalRef{forms::address_of(dst)} : forms::in_ub(dst),
          path == CopyPath::GmToUb ? abi::LocalRef{forms::address_of(src)} : forms::in_ub(src), element_bytes};
}

ASCSIM_INLINE void* host_pointer(const void* in_ub) { return reinterpret_cast<void*>(forms::in_ub(in_ub).address); }

// The timing model tells only whether a copy takes room in L2.
ASCSIM_INLINE constexpr bool bypasses_l2(uint8_t mode) { return mode >= 4; }

// The stride in GM has the low 40 bits of its register, and that in UB the rest.
ASCSIM_INLINE abi::CopyLoop loop_of(CopyPath path, int level) {
  const abi::SetupRegisters& setup = abi::setup_registers();
  const auto count = static_cast<uint32_t>(bit_field(setup.loop_sizes[static_cast<int>(path)], 21 * level, 21));
  const uint64_t strides = setup.loop_strides[static_cast<int>(path)][level];
  const uint64_t in_gm = bit_field(strides, 0, 40);
  const uint64_t in_ub = strides >> 40;
  return path == CopyPath::GmToUb ? abi::CopyLoop{count, in_gm, in_ub} : abi::CopyLoop{count, in_ub, in_gm};
}

ASCSIM_INLINE void set_loop_register(CopyPath path, uint64_t& loop_register, uint64_t value) {
  loop_register = value;
  abi::set_copy_loops("", path, loop_of(path, 0), loop_of(path, 1));
}

ASCSIM_INLINE abi::CopyBox box_of(const uint32_t (&sizes)[abi::kMaxCopyDimensions], uint8_t left, uint8_t right,
                                  bool pads_with_constant) {
  const abi::SetupRegisters& setup = abi::setup_registers();
  abi::CopyBox box{{}, abi::kMaxCopyDimensions, !pads_with_constant, setup.box_pad_value};
  for (uint32_t i = 0; i < abi::kMaxCopyDimensions; ++i) {
    const uint64_t padding = i == 0 ? left | right << 8 : setup.box_padding >> 16 * (i - 1);
    box.dimensions[i] = {setup.box_strides[i] >> 20, static_cast<uint32_t>(bit_field(setup.box_strides[i], 0, 20)),
                         sizes[i], static_cast<uint8_t>(padding), static_cast<uint8_t>(padding >> 8)};
  }
  return box;
}

}  // namespace ascsim::copy_forms

#define ASCSIM_COPY_FORM(name, parameters, ...) \
  ASCSIM_FORM(name, parameters, using namespace ascsim::copy_forms; __VA_ARGS__)

// Lengths and gaps are in blocks of 32 bytes.
#define ASCSIM_BLOCK_COPY(name, Path)                                                                 \
  ASCSIM_COPY_FORM(name,                                                                              \
                   (void* dst, const void* src, uint8_t /*stream*/, uint16_t bursts, uint16_t length, \
                    uint16_t src_gap, uint16_t dst_gap),                                              \
                   ascsim::abi::copy_blocks(ends(CopyPath::Path, dst, src), {bursts, length, src_gap, dst_gap}))
ASCSIM_BLOCK_COPY(copy_gm_to_ubuf, GmToUb)
ASCSIM_BLOCK_COPY(copy_ubuf_to_gm, UbToGm)
ASCSIM_BLOCK_COPY(copy_ubuf_to_ubuf, UbToUb)
#undef ASCSIM_BLOCK_COPY

ASCSIM_FORM(set_mov_pad_val, (uint64_t bits), ascsim::abi::set_pad_value(bits))

#if !ASCSIM_HAS_COPY_MODES(ASCSIM_ARCH)

// The length and the gap in GM are in bytes, the gap in UB in blocks, and the padding in elements.
#define ASCSIM_PADDED_COPY(name, Path, bytes)                                                                          \
  ASCSIM_COPY_FORM(name,                                                                                               \
                   (void* dst, const void* src, uint8_t /*stream*/, uint16_t bursts, uint32_t length, uint8_t left,    \
                    uint8_t right, uint32_t src_gap, uint32_t dst_gap),                                                \
                   if (CopyPath::Path == CopyPath::UbToGm && left + right != 0)                                        \
                       ascsim::abi::unsupported("a copy to GM with padding");                                          \
                   ascsim::abi::copy_padded(ends(CopyPath::Path, dst, src, bytes), {bursts, length, src_gap, dst_gap}, \
                                            {false, false, left, right}))
ASCSIM_PADDED_COPY(copy_gm_to_ubuf_align_b8, GmToUb, 1)
ASCSIM_PADDED_COPY(copy_gm_to_ubuf_align_b16, GmToUb, 2)
ASCSIM_PADDED_COPY(copy_gm_to_ubuf_align_b32, GmToUb, 4)
ASCSIM_PADDED_COPY(copy_ubuf_to_gm_align_b8, UbToGm, 1)
ASCSIM_PADDED_COPY(copy_ubuf_to_gm_align_b16, UbToGm, 2)
ASCSIM_PADDED_COPY(copy_ubuf_to_gm_align_b32, UbToGm, 4)
#undef ASCSIM_PADDED_COPY

#else

// Strides are in bytes, from the start of one burst to the start of the next.
ASCSIM_COPY_FORM(copy_gm_to_ubuf_align_v2,
                 (T * dst, const void* src, uint8_t /*stream*/, uint32_t bursts, uint32_t length, uint8_t left,
                  uint8_t right, bool pads_with_constant, uint8_t l2_mode, uint64_t src_stride, uint32_t dst_stride),
                 ascsim::abi::copy_pointed({"", CopyPath::GmToUb, host_pointer(dst), src, kBytesOf<T>, bursts, length,
                                            src_stride, dst_stride, left, right, pads_with_constant,
                                            bypasses_l2(l2_mode)}))
ASCSIM_COPY_FORM(copy_ubuf_to_gm_align_v2,
                 (const T* dst, const void* src, uint8_t /*stream*/, uint32_t bursts, uint32_t length, uint8_t l2_mode,
                  uint64_t dst_stride, uint32_t src_stride),
                 ascsim::abi::copy_pointed({"", CopyPath::UbToGm, const_cast<T*>(dst), host_pointer(src), kBytesOf<T>,
                                            bursts, length, dst_stride, src_stride, 0, 0, false, bypasses_l2(l2_mode)}))
ASCSIM_FORM(set_pad_val_outtoub, (uint64_t bits), ascsim::abi::set_pad_value(bits))

#define ASCSIM_LOOP_REGISTER(name, Path, field) \
  ASCSIM_COPY_FORM(name, (uint64_t value),      \
                   set_loop_register(CopyPath::Path, ascsim::abi::setup_registers().field, value))
ASCSIM_LOOP_REGISTER(set_loop_size_outtoub, GmToUb, loop_sizes[0])
ASCSIM_LOOP_REGISTER(set_loop1_stride_outtoub, GmToUb, loop_strides[0][0])
ASCSIM_LOOP_REGISTER(set_loop2_stride_outtoub, GmToUb, loop_strides[0][1])
ASCSIM_LOOP_REGISTER(set_loop_size_ubtoout, UbToGm, loop_sizes[1])
ASCSIM_LOOP_REGISTER(set_loop1_stride_ubtoout, UbToGm, loop_strides[1][0])
ASCSIM_LOOP_REGISTER(set_loop2_stride_ubtoout, UbToGm, loop_strides[1][1])
#undef ASCSIM_LOOP_REGISTER

#define ASCSIM_BOX_REGISTER(name, field) \
  ASCSIM_FORM(name, (uint64_t value), ascsim::abi::setup_registers().field = value)
ASCSIM_BOX_REGISTER(set_loop0_stride_nddma, box_strides[0])
ASCSIM_BOX_REGISTER(set_loop1_stride_nddma, box_strides[1])
ASCSIM_BOX_REGISTER(set_loop2_stride_nddma, box_strides[2])
ASCSIM_BOX_REGISTER(set_loop3_stride_nddma, box_strides[3])
ASCSIM_BOX_REGISTER(set_loop4_stride_nddma, box_strides[4])
ASCSIM_BOX_REGISTER(set_pad_cnt_nddma, box_padding)
ASCSIM_BOX_REGISTER(set_pad_val_nddma, box_pad_value)
#undef ASCSIM_BOX_REGISTER

#define ASCSIM_BOX_COPY(name, bytes)                                                                                   \
  ASCSIM_COPY_FORM(                                                                                                    \
      name,                                                                                                            \
      (void* dst, const void* src, uint8_t /*stream*/, uint32_t size0, uint32_t size1, uint32_t size2, uint32_t size3, \
       uint32_t size4, uint8_t left, uint8_t right, bool pads_with_constant, uint8_t l2_mode),                         \
      ascsim::abi::CopyEnds both = ends(CopyPath::GmToUb, dst, src, bytes);                                            \
      both.src.buffer = bypasses_l2(l2_mode) ? ascsim::abi::kBypassesL2 : 0;                                           \
      ascsim::abi::copy_box(both, box_of({size0, size1, size2, size3, size4}, left, right, pads_with_constant)))
ASCSIM_BOX_COPY(nddma_out_to_ub_b8, 1)
ASCSIM_BOX_COPY(nddma_out_to_ub_b16, 2)
ASCSIM_BOX_COPY(nddma_out_to_ub_b32, 4)
#undef ASCSIM_BOX_COPY
ASCSIM_FORM(nd_dma_dci, (), ascsim::abi::invalidate_box_cache())

#endif
