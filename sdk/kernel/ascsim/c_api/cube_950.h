// The C API's calls of the cube unit, as 950 has them.
#pragma once

#include "ascsim/c_api/cube.h"

ASCSIM_ON_DEMAND(cube_helpers)
namespace ascsim::cube_helpers {

// Modes from 4 on take no room in L2.
ASCSIM_INLINE Ends cached(Ends ends, uint8_t l2_mode) {
  Operand& in_gm = ends.dst.location == Location::GM ? ends.dst : ends.src;
  if (in_gm.location == Location::GM && l2_mode >= 4) in_gm.at.buffer = abi::kBypassesL2;
  return ends;
}

ASCSIM_INLINE Ends to_sub_block(Ends ends, bool sub_block) {
  ends.dst.sub_block = sub_block;
  return ends;
}

ASCSIM_INLINE void to_nz_by_register(const Ends& ends, ToNz shape) {
  const uint64_t layout = get_register("", Register::NzLayout);
  shape.matrices = forms::bit_field(layout, 0, 16);
  shape.row_stride = forms::bit_field(layout, 16, 16);
  shape.block_stride = forms::bit_field(layout, 32, 16);
  shape.dst_matrix_bytes = static_cast<int64_t>(layout >> 48) * 32;
  to_nz(ends, shape);
}

}  // namespace ascsim::cube_helpers

ASCSIM_CUBE_CALL(asc_mmad_mx,
                 (ASCSIM_PRODUCT_PARAMETERS, uint8_t unit_flag, bool never_a_vector, bool from_bias, bool from_zero),
                 ASCSIM_PRODUCT(Scaled, ASCSIM_FACTORS, never_a_vector))
ASCSIM_CUBE_FORM(asc_enable_hif8, (), set_mode("", ControlBit::Hifloat8, true))
ASCSIM_CUBE_FORM(asc_enable_fp8, (), set_mode("", ControlBit::Hifloat8, false))

// Its length and its strides count in 32 bytes.
ASCSIM_CUBE_CALL(asc_copy_gm2l1,
                 (void* dst, const void* src, uint32_t bursts, uint32_t length, uint8_t padding_mode,
                  uint64_t src_stride, uint32_t dst_stride),
                 {
                   if (padding_mode != 0) ascsim::abi::unsupported("asc_copy_gm2l1 with a padding mode");
                   copy(path(Location::L1, dst, Location::GM, src),
                        {bursts, length, static_cast<int64_t>(src_stride) - length, int64_t{dst_stride} - length});
                 })
ASCSIM_CUBE_CALL(asc_copy_gm2l1_align,
                 (T * dst, const T* src, uint32_t bursts, uint32_t bytes, uint8_t left, uint8_t right,
                  bool pads_with_constant, uint8_t l2_mode, uint64_t src_stride, uint32_t dst_stride),
                 {
                   if (!pads_with_constant && (left + right > 0 || bytes % 32 != 0)) {
                     ascsim::abi::unsupported("asc_copy_gm2l1_align that pads with the first element");
                   }
                   copy_padded(cached(path(Location::L1, dst, Location::GM, src), l2_mode),
                               {bursts, bytes, static_cast<int64_t>(src_stride), dst_stride},
                               {bursts > 1 && dst_stride == bytes, false, left, right}, true);
                 })
ASCSIM_CUBE_SETTER(asc_set_gm2l1_pad, (uint32_t value), CopyPadding, value)
ASCSIM_CUBE_FORM(asc_set_gm2l1_loop_size, (uint64_t inner, uint64_t outer), {
  set_register("", Register::InnerLoopCount, inner);
  set_register("", Register::OuterLoopCount, outer);
})
ASCSIM_CUBE_FORM(asc_set_gm2l1_loop1_stride, (uint64_t src_stride, uint64_t dst_stride), {
  set_register("", Register::InnerLoopSrcStride, src_stride);
  set_register("", Register::InnerLoopDstStride, dst_stride);
})
ASCSIM_CUBE_FORM(asc_set_gm2l1_loop2_stride, (uint64_t src_stride, uint64_t dst_stride), {
  set_register("", Register::OuterLoopSrcStride, src_stride);
  set_register("", Register::OuterLoopDstStride, dst_stride);
})

ASCSIM_CUBE_SETTER(asc_set_gm2l1_nz_para, (uint64_t layout), NzLayout, layout)
#define ASCSIM_TO_NZ_CALL(name, by_columns)                                                         \
  ASCSIM_CUBE_CALL(                                                                                 \
      name,                                                                                         \
      (T * dst, const T* src, int64_t line_bytes, uint8_t l2_mode, uint16_t rows, uint32_t columns, \
       int64_t matrix_bytes, bool small_c0),                                                        \
      to_nz_by_register(cached(path(Location::L1, dst, Location::GM, src), l2_mode),                \
                        {0, rows, columns, matrix_bytes, line_bytes, 0, 0, 0, by_columns, small_c0 && columns <= 4}))
ASCSIM_TO_NZ_CALL(asc_copy_gm2l1_nd2nz, false)
ASCSIM_TO_NZ_CALL(asc_copy_gm2l1_dn2nz, true)
#undef ASCSIM_TO_NZ_CALL

// No call of the C API sets the stride of its source.
ASCSIM_CUBE_CALL(asc_copy_gm2l1, (T*, const T*, uint32_t, uint32_t, uint16_t, uint16_t, uint16_t, uint8_t, uint8_t),
                 ascsim::abi::unsupported("asc_copy_gm2l1 of a window of fractals"))

#define ASCSIM_L0_CALLS(name, to)                                                       \
  ASCSIM_CUBE_CALL(name, (T * dst, const T* src, ASCSIM_WINDOW_PARAMETERS),             \
                   load_window(path(to, dst, Location::L1, src), ASCSIM_WINDOW(false))) \
  ASCSIM_CUBE_CALL(name##_transpose, (T * dst, const T* src, ASCSIM_WINDOW_PARAMETERS), \
                   load_window(path(to, dst, Location::L1, src), ASCSIM_WINDOW(true)))  \
  ASCSIM_CUBE_CALL(name##_mx, (uint64_t dst, const T* src, ASCSIM_WINDOW_PARAMETERS),   \
                   load_scales_at(to, dst, src, ASCSIM_WINDOW(false)))
ASCSIM_L0_CALLS(asc_copy_l12l0a, Location::L0A)
ASCSIM_L0_CALLS(asc_copy_l12l0b, Location::L0B)
#undef ASCSIM_L0_CALLS
ASCSIM_CUBE_CALL(asc_copy_l12l0b_trans,
                 (T * dst, const T* src, uint16_t first, uint8_t count, uint16_t src_stride, uint16_t dst_gap,
                  uint16_t dst_fractal_gap, uint16_t src_fractal_gap),
                 load_squares(path(Location::L0B, dst, Location::L1, src),
                              {first, count, src_stride, dst_gap, dst_fractal_gap, src_fractal_gap, true}))

ASCSIM_CUBE_CALL(asc_copy_l12ub, (void* dst, const void* src, bool sub_block, ASCSIM_BURST_PARAMETERS),
                 copy(to_sub_block(path(Location::UB, dst, Location::L1, src), sub_block), ASCSIM_BURSTS))
ASCSIM_CUBE_CALL(asc_copy_ub2l1, (void* dst, const void* src, ASCSIM_BURST_PARAMETERS),
                 copy(path(Location::L1, dst, Location::UB, src), ASCSIM_BURSTS))
ASCSIM_CUBE_CALL(asc_copy_ub2l1, (void* dst, const void* src, uint32_t bytes),
                 copy_bytes(path(Location::L1, dst, Location::UB, src), bytes))

ASCSIM_CUBE_SETTER(asc_set_l0c2gm_channel_para, (uint64_t word), ResultRowStride, word >> 48)
#define ASCSIM_RESULT_CALL(name, ends, halves, ...)                                                                    \
  ASCSIM_CUBE_CALL(                                                                                                    \
      name,                                                                                                            \
      (T * dst, const U* src, uint16_t columns, uint16_t rows, uint32_t dst_stride, uint16_t src_stride, __VA_ARGS__,  \
       uint8_t clips, uint8_t unit_flag, uint64_t mode, uint8_t relu, bool splits_channels, bool is_nd,                \
       uint64_t later_mode, uint8_t later_relu, bool clips_later, uint8_t elementwise, bool dequantises, bool pads_c0, \
       bool broadcasts, bool is_dn),                                                                                   \
      {                                                                                                                \
        if (clips || later_mode || later_relu || clips_later || elementwise || dequantises || pads_c0 || broadcasts) { \
          ascsim::abi::unsupported("clipping, broadcasts and later stages on the way out of L0C");                     \
        }                                                                                                              \
        copy_result(ends, {is_dn   ? Layout::Dn                                                                        \
                           : is_nd ? Layout::Nd                                                                        \
                                   : Layout::Nz,                                                                       \
                           columns, rows, src_stride, dst_stride, static_cast<Quantisation>(mode), relu, unit_flag,    \
                           splits_channels, halves});                                                                  \
      })
ASCSIM_RESULT_CALL(asc_copy_l0c2gm, cached(path(Location::GM, dst, Location::L0C, src), l2_mode), 0, uint8_t l2_mode)
ASCSIM_RESULT_CALL(asc_copy_l0c2l1, path(Location::L1, dst, Location::L0C, src), 0, uint8_t /*l2_mode*/)
ASCSIM_RESULT_CALL(asc_copy_l0c2ub, to_sub_block(path(Location::UB, dst, Location::L0C, src), sub_block), both,
                   uint8_t both, bool sub_block)
#undef ASCSIM_RESULT_CALL

#define ASCSIM_BOTH_TAKE_TYPED_POINTERS(name) ASCSIM_TAKES_TYPED_POINTERS(name) ASCSIM_TAKES_TYPED_POINTERS(name##_sync)
ASCSIM_BOTH_TAKE_TYPED_POINTERS(asc_copy_gm2l1)
ASCSIM_BOTH_TAKE_TYPED_POINTERS(asc_copy_gm2l1_align)
ASCSIM_BOTH_TAKE_TYPED_POINTERS(asc_copy_gm2l1_nd2nz)
ASCSIM_BOTH_TAKE_TYPED_POINTERS(asc_copy_gm2l1_dn2nz)
ASCSIM_BOTH_TAKE_TYPED_POINTERS(asc_copy_l12l0a)
ASCSIM_BOTH_TAKE_TYPED_POINTERS(asc_copy_l12l0b)
ASCSIM_BOTH_TAKE_TYPED_POINTERS(asc_copy_l12l0a_transpose)
ASCSIM_BOTH_TAKE_TYPED_POINTERS(asc_copy_l12l0b_transpose)
ASCSIM_BOTH_TAKE_TYPED_POINTERS(asc_copy_l12l0b_trans)
ASCSIM_BOTH_TAKE_TYPED_POINTERS(asc_copy_l12ub)
ASCSIM_BOTH_TAKE_TYPED_POINTERS(asc_copy_ub2l1)
ASCSIM_BOTH_TAKE_TYPED_POINTERS(asc_copy_l12fb)
ASCSIM_BOTH_TAKE_TYPED_POINTERS(asc_copy_l12gm)
ASCSIM_BOTH_TAKE_TYPED_POINTERS(asc_fill_l1)
ASCSIM_BOTH_TAKE_TYPED_POINTERS(asc_fill_l0a)
ASCSIM_BOTH_TAKE_TYPED_POINTERS(asc_fill_l0b)
#undef ASCSIM_BOTH_TAKE_TYPED_POINTERS
