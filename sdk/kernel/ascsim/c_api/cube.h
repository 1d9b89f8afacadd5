// The C API's calls of the cube unit that both chips have. The others are in cube_910b.h and cube_950.h.
#pragma once

#include "ascsim/c_api/types.h"
#include "ascsim/cube/built_ins.h"
#include "ascsim/cube/loads.h"
#include "ascsim/cube/products.h"
#include "ascsim/cube/results.h"

// A call, and its twin that waits for all pipes afterwards.
#define ASCSIM_CUBE_CALL(name, parameters, ...)   \
  ASCSIM_CUBE_FORM(name, parameters, __VA_ARGS__) \
  ASCSIM_CUBE_FORM(name##_sync, parameters, { __VA_ARGS__; } abi::pipe_barrier(abi::PipeName::All))
#define ASCSIM_CUBE_SETTER(name, parameters, which, ...) \
  ASCSIM_CUBE_FORM(name, parameters, set_register("", Register::which, __VA_ARGS__))

#define ASCSIM_BURST_PARAMETERS uint16_t bursts, uint16_t length, uint16_t src_gap, uint16_t dst_gap
#define ASCSIM_BURSTS \
  { bursts, length, src_gap, dst_gap }

// The flag after `unit_flag` pads k on 910b, and on 950 keeps a single row from being a vector. The upper half of C's
// address is that of the bias.
#define ASCSIM_PRODUCT_PARAMETERS T *c, const U *a, const V *b, uint16_t m, uint16_t k, uint16_t n
#define ASCSIM_PRODUCT(kind, factors, flag) \
  multiply_at(Product::Kind::kind, c, factors, m, n, k, unit_flag, flag, from_bias, from_zero)
#define ASCSIM_FACTORS path(Location::L0A, a, Location::L0B, b)

ASCSIM_ON_DEMAND(cube_helpers)
namespace ascsim::cube_helpers {

template <class T>
ASCSIM_INLINE void multiply_at(Product::Kind kind, const T* c, const Ends& factors, uint16_t m, uint16_t n, uint16_t k,
                               uint8_t unit_flag, bool flag, bool from_bias, bool from_zero) {
  Operand result = operand(Location::L0C, c);
  Operand bias = implied_bias(from_bias);
  bias.at.address = result.at.address >> 32;
  result.at.address &= UINT32_MAX;
  constexpr bool kIsExtended = ASCSIM_HAS_EXTENDED_CUBE_API(ASCSIM_ARCH);
  multiply({"", kind, result, factors.dst, factors.src, bias, m, n, k, unit_flag, from_zero, flag && !kIsExtended,
            flag && kIsExtended});
}

template <class T>
ASCSIM_INLINE Ends to_bias_table(uint64_t dst, const T* src, bool widens) {
  Ends ends = path(Location::BT, reinterpret_cast<const T*>(dst), Location::L1, src);
  if (widens) ends.src.type = abi::ElementType::Half;
  if (widens) ends.dst.type = abi::ElementType::Float;
  return ends;
}

// The value, not the pointer, gives the size of an element.
template <class T>
ASCSIM_INLINE void fill_with(Location to, const void* dst, T value, asc_fill_value_config shape) {
  fill("", operand(to, static_cast<const T*>(dst)),
       {static_cast<uint32_t>(shape.repeat), static_cast<uint32_t>(shape.blk_num), static_cast<uint32_t>(shape.dst_gap),
        abi::bits_from(value)});
}

ASCSIM_INLINE uint64_t image_word(const asc_l13d_fmatrix_config& image) {
  return image.config >> 32 << 32 | uint64_t{image.l1_height} << 16 | image.l1_width;
}

}  // namespace ascsim::cube_helpers

ASCSIM_CUBE_CALL(asc_mmad, (ASCSIM_PRODUCT_PARAMETERS, uint8_t unit_flag, bool flag, bool from_bias, bool from_zero),
                 ASCSIM_PRODUCT(Dense, ASCSIM_FACTORS, flag))
ASCSIM_CUBE_FORM(asc_enable_hf32, (), set_mode("", ControlBit::Hf32, true))
ASCSIM_CUBE_FORM(asc_set_fp32_mode, (), set_mode("", ControlBit::Hf32, false))
ASCSIM_CUBE_FORM(asc_enable_hf32_trans, (uint32_t to_zero), set_mode("", ControlBit::Hf32TiesToZero, to_zero != 0))
ASCSIM_CUBE_FORM(asc_set_mmad_direction_m, (), set_mode("", ControlBit::RowsFirst, false))
ASCSIM_CUBE_FORM(asc_set_mmad_direction_n, (), set_mode("", ControlBit::RowsFirst, true))

ASCSIM_CUBE_CALL(asc_copy_l12bt, (uint64_t dst, const T* src, uint16_t widens, ASCSIM_BURST_PARAMETERS),
                 copy(to_bias_table(dst, src, widens != 0), ASCSIM_BURSTS))
ASCSIM_CUBE_CALL(asc_copy_l12bt, (uint64_t dst, const T* src, uint32_t bytes),
                 copy_bytes(to_bias_table(dst, src, false), bytes))
ASCSIM_CUBE_CALL(asc_copy_l12fb, (void* dst, const void* src, ASCSIM_BURST_PARAMETERS),
                 copy(path(Location::FB, dst, Location::L1, src), ASCSIM_BURSTS,
                      ASCSIM_HAS_EXTENDED_CUBE_API(ASCSIM_ARCH) ? 64 : 128))
ASCSIM_CUBE_CALL(asc_copy_l12fb, (void* dst, const void* src, uint32_t bytes),
                 copy_bytes(path(Location::FB, dst, Location::L1, src), bytes))
ASCSIM_CUBE_CALL(asc_copy_l12gm, (void* dst, const void* src, ASCSIM_BURST_PARAMETERS),
                 copy(path(Location::GM, dst, Location::L1, src), ASCSIM_BURSTS))

ASCSIM_CUBE_CALL(asc_fill_l1, (void* dst, T value, const asc_fill_value_config& shape),
                 fill_with(Location::L1, dst, value, shape))
ASCSIM_CUBE_CALL(asc_fill_l0a, (void* dst, T value, const asc_fill_value_config& shape),
                 fill_with(Location::L0A, dst, value, shape))
ASCSIM_CUBE_CALL(asc_fill_l0b, (void* dst, T value, const asc_fill_value_config& shape),
                 fill_with(Location::L0B, dst, value, shape))

#define ASCSIM_IMAGE_CALL(name, to)                                                                                    \
  ASCSIM_CUBE_CALL(                                                                                                    \
      name,                                                                                                            \
      (T * dst, const T* src, uint16_t k_count, uint16_t m_count, uint16_t k_first, uint16_t m_first,                  \
       uint8_t stride_w, uint8_t stride_h, uint8_t filter_w, uint8_t filter_h, uint8_t dilation_w, uint8_t dilation_h, \
       bool is_wide, bool is_tall, bool transposes, bool of_right_image, uint16_t channels),                           \
      load_image(path(to, dst, Location::L1, src),                                                                     \
                 {k_count, m_count, k_first, m_first, stride_w, stride_h, filter_w + 256U * is_wide,                   \
                  filter_h + 256U * is_tall, dilation_w, dilation_h, channels, transposes, of_right_image}))
ASCSIM_IMAGE_CALL(asc_copy_l12l0a, Location::L0A)
ASCSIM_IMAGE_CALL(asc_copy_l12l0b, Location::L0B)
#undef ASCSIM_IMAGE_CALL

ASCSIM_CUBE_SETTER(asc_set_l13d_fmatrix, (const asc_l13d_fmatrix_config& image), LeftImage, image_word(image))
ASCSIM_CUBE_SETTER(asc_set_l13d_fmatrix_b, (const asc_l13d_fmatrix_config& image), RightImage, image_word(image))
ASCSIM_CUBE_SETTER(asc_set_l13d_rpt, (const asc_load3d_v2_config& repeat), ImageRepeat, repeat.config)
ASCSIM_CUBE_SETTER(asc_set_l13d_padding, (T value), ImagePadding, ascsim::abi::bits_from(value))
ASCSIM_CUBE_SETTER(asc_set_l13d_size, (uint64_t bytes), ImageBoundary, bytes)

ASCSIM_CUBE_SETTER(asc_set_l0c_copy_prequant, (uint64_t scale), ResultScale, scale)
ASCSIM_CUBE_SETTER(asc_set_l0c_copy_params, (uint16_t count, uint16_t src_stride, uint16_t dst_stride), ResultMatrices,
                   matrices_register(count, src_stride, dst_stride))
ASCSIM_CUBE_SETTER(asc_set_l0c2gm_nz2nd, (uint64_t count, uint64_t src_stride, uint64_t dst_stride), ResultMatrices,
                   matrices_register(count, src_stride, dst_stride))
// The addresses count in 64 and in 128 bytes.
ASCSIM_CUBE_FORM(asc_set_l0c2gm_config, (uint64_t relu, uint64_t scales, bool clears_unit_flags), {
  set_register("", Register::ReluAddress, relu * 64);
  set_register("", Register::ScaleAddress, scales * 128);
  if (clears_unit_flags) clear_unit_flags("");
})
ASCSIM_CUBE_FORM(asc_get_l0c2gm_relu, (), return get_register("", Register::ReluAddress) / 64 % 256)
ASCSIM_CUBE_FORM(asc_get_l0c2gm_prequant, (), return get_register("", Register::ScaleAddress) / 128 % 256)

ASCSIM_REFUSED(asc_get_l0c2gm_unitflag)
ASCSIM_REFUSED(asc_set_l0c2gm_lrelu_alpha)
ASCSIM_REFUSED(asc_copy_l12l0c)
ASCSIM_REFUSED(asc_copy_l12l0c_sync)
ASCSIM_REFUSED(asc_load_image_to_cbuf)
ASCSIM_REFUSED(asc_load_image_to_cbuf_sync)
