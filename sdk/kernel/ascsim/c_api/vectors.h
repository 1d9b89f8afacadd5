// The C API's vector calls on 910b. Each is a built-in: with its strides, with a count, or followed by a sync.
#pragma once

#include "ascsim/built_ins/scalar.h"
#include "ascsim/built_ins/vectors.h"
#include "ascsim/c_api/types.h"

ASCSIM_ON_DEMAND(counted_forms)
namespace ascsim::counted_forms {
// The blocks that a repeat of T takes up, beside an operand of U.
template <class T, class U>
constexpr uint8_t dense() {
  constexpr uint32_t kOwn = abi::bits_of(abi::kElementType<vector_forms::Lane<T>>);
  constexpr uint32_t kOther = abi::bits_of(abi::kElementType<vector_forms::Lane<U>>);
  return kOwn < kOther ? 8 * kOwn / kOther : 8;
}

template <class T>
ASCSIM_INLINE T negated(T value) {
  if constexpr (std::is_integral_v<T>) return static_cast<T>(0U - static_cast<uint32_t>(value));
  return static_cast<T>(0 - static_cast<float>(value));
}

}  // namespace ascsim::counted_forms

// As on the device, the count stays in the mask register, where a later call with strides takes it for bits.
#define ASCSIM_COUNTED(name, operands, ...)                                                                    \
  ASCSIM_FORM_WITH_SYNC(name, (ASCSIM_UNPARENTHESISED operands, uint32_t count),                               \
                        using namespace ascsim::counted_forms;                                                 \
                        ascsim::abi::set_mask_mode(true); ascsim::abi::set_vector_mask(0, count); __VA_ARGS__; \
                        ascsim::abi::set_mask_mode(false))

#define ASCSIM_C_UNARY(name, built_in, To, From)                                                  \
  ASCSIM_FORM(name, (To * dst, From * src, ASCSIM_ONE_SOURCE), built_in(dst, src, ASCSIM_OF_ONE)) \
  ASCSIM_COUNTED(name, (To * dst, From * src), built_in(dst, src, 1, 1, 1, dense<To, From>(), dense<From, To>()))
ASCSIM_C_UNARY(asc_abs, vabs, T, T)
ASCSIM_C_UNARY(asc_copy, vcopy, T, T)
ASCSIM_C_UNARY(asc_exp, vexp, T, T)
ASCSIM_C_UNARY(asc_log, vln, T, T)
ASCSIM_C_UNARY(asc_not, vnot, T, T)
ASCSIM_C_UNARY(asc_rcp, vrec, T, T)
ASCSIM_C_UNARY(asc_relu, vrelu, T, T)
ASCSIM_C_UNARY(asc_rsqrt, vrsqrt, T, T)
ASCSIM_C_UNARY(asc_sqrt, vsqrt, T, T)
#define ASCSIM_C_CONVERSION(built_in, name, MODE, To, From) ASCSIM_C_UNARY(name, built_in, To, From)
ASCSIM_CONVERSIONS(ASCSIM_C_CONVERSION)
#undef ASCSIM_C_CONVERSION
#undef ASCSIM_C_UNARY

#define ASCSIM_C_DEQUANTISING(name, built_in)                                                       \
  ASCSIM_FORM(name, (T * dst, int16_t * src, ASCSIM_ONE_SOURCE), built_in(dst, src, ASCSIM_OF_ONE)) \
  ASCSIM_COUNTED(name, (T * dst, int16_t * src), built_in(dst, src, 1, 1, 1, 8, 8))
ASCSIM_C_DEQUANTISING(asc_deq_int162b8_l, vconv_deqs162b8l)
ASCSIM_C_DEQUANTISING(asc_deq_int162b8_h, vconv_deqs162b8h)
ASCSIM_C_DEQUANTISING(asc_vdeq_int162b8_l, vconv_vdeqs162b8l)
ASCSIM_C_DEQUANTISING(asc_vdeq_int162b8_h, vconv_vdeqs162b8h)
#undef ASCSIM_C_DEQUANTISING

ASCSIM_FORM(asc_set_deq_scale, (half scale), set_deqscale(scale))
ASCSIM_FORM(asc_set_deq_scale, (float scale, int16_t offset, bool is_signed),
            set_deqscale(ascsim::abi::dequantisation_factors(scale, offset, is_signed)))
ASCSIM_FORM(
    asc_set_deq_scale, (uint64_t * table, const float* scales, const int16_t* offsets, const bool* are_signed),
    const ascsim::abi::LocalRef start = ascsim::forms::in_ub(table);
    for (int i = 0; i < ASC_VDEQ_SIZE; ++i) {
      const uint64_t word = ascsim::abi::dequantisation_factors(scales[i], offsets[i], are_signed[i]);
      ascsim::abi::store_local("", {start.address + i * sizeof word, start.buffer}, &word, sizeof word);
    } set_deqscale(start.address / 32))

#define ASCSIM_C_BINARY(name, built_in, To, From)                                                                     \
  ASCSIM_FORM(name, (To * dst, From * src, From * src1, ASCSIM_TWO_SOURCES), built_in(dst, src, src1, ASCSIM_OF_TWO)) \
  ASCSIM_COUNTED(name, (To * dst, From * src, From * src1),                                                           \
                 built_in(dst, src, src1, 1, 1, 1, 1, dense<To, From>(), dense<From, To>(), dense<From, To>()))
ASCSIM_C_BINARY(asc_add, vadd, T, T)
ASCSIM_C_BINARY(asc_add_relu, vaddrelu, T, T)
ASCSIM_C_BINARY(asc_add_relu, vaddreluconv_f162s8, int8_t, half)
ASCSIM_C_BINARY(asc_add_relu, vaddreluconv_f322f16, half, float)
ASCSIM_C_BINARY(asc_add_relu, vaddreluconv_s162s8, int8_t, int16_t)
ASCSIM_C_BINARY(asc_and, vand, T, T)
ASCSIM_C_BINARY(asc_div, vdiv, T, T)
ASCSIM_C_BINARY(asc_fma, vmla, T, U)
ASCSIM_C_BINARY(asc_max, vmax, T, T)
ASCSIM_C_BINARY(asc_min, vmin, T, T)
ASCSIM_C_BINARY(asc_mul, vmul, T, T)
ASCSIM_C_BINARY(asc_mul_add, vmadd, T, T)
ASCSIM_C_BINARY(asc_mul_add_relu, vmaddrelu, T, T)
ASCSIM_C_BINARY(asc_mul_cast_half2int8, vmulconv_f162s8, int8_t, half)
ASCSIM_C_BINARY(asc_mul_cast_half2uint8, vmulconv_f162u8, uint8_t, half)
ASCSIM_C_BINARY(asc_or, vor, T, T)
ASCSIM_C_BINARY(asc_select, vsel, T, T)
ASCSIM_C_BINARY(asc_sub, vsub, T, T)
ASCSIM_C_BINARY(asc_sub_relu, vsubrelu, T, T)
ASCSIM_C_BINARY(asc_sub_relu, vsubreluconv_f162s8, int8_t, half)
ASCSIM_C_BINARY(asc_sub_relu, vsubreluconv_f322f16, half, float)
ASCSIM_C_BINARY(asc_sub_relu, vsubreluconv_s162s8, int8_t, int16_t)
#undef ASCSIM_C_BINARY

// `scalar` is what the built-in gets for `value`, and the rest follows its strides.
#define ASCSIM_C_WITH_SCALAR(name, built_in, From, Value, scalar, ...)     \
  ASCSIM_FORM(name, (T * dst, From * src, Value value, ASCSIM_ONE_SOURCE), \
              built_in(dst, src, scalar, ASCSIM_OF_ONE __VA_ARGS__))       \
  ASCSIM_COUNTED(name, (T * dst, From * src, Value value),                 \
                 built_in(dst, src, scalar, 1, 1, 1, dense<T, From>(), dense<From, T>() __VA_ARGS__))
ASCSIM_C_WITH_SCALAR(asc_add_scalar, vadds, T, ascsim::forms::Same<T>, value, )
ASCSIM_C_WITH_SCALAR(asc_axpy, vaxpy, U, ascsim::forms::Same<U>, value, )
ASCSIM_C_WITH_SCALAR(asc_leakyrelu, vlrelu, T, ascsim::forms::Same<T>, value, )
ASCSIM_C_WITH_SCALAR(asc_max_scalar, vmaxs, T, ascsim::forms::Same<T>, value, )
ASCSIM_C_WITH_SCALAR(asc_min_scalar, vmins, T, ascsim::forms::Same<T>, value, )
ASCSIM_C_WITH_SCALAR(asc_mul_scalar, vmuls, T, ascsim::forms::Same<T>, value, )
ASCSIM_C_WITH_SCALAR(asc_sub_scalar, vadds, T, ascsim::forms::Same<T>, ascsim::counted_forms::negated(value), )
ASCSIM_C_WITH_SCALAR(asc_shiftleft, vshl, T, uint32_t, value, )
ASCSIM_C_WITH_SCALAR(asc_shiftright, vshr, T, int32_t, value, )
ASCSIM_C_WITH_SCALAR(asc_shiftright_round, vshr, T, int32_t, value, , true)
#undef ASCSIM_C_WITH_SCALAR

ASCSIM_FORM(asc_duplicate,
            (T * dst, ascsim::forms::Same<T> value, uint8_t repeats, uint16_t dst_block, uint16_t dst_repeat),
            vector_dup(dst, value, repeats, dst_block, 1, dst_repeat, 0))
ASCSIM_COUNTED(asc_duplicate, (T * dst, ascsim::forms::Same<T> value), vector_dup(dst, value, 1, 1, 1, 8, 0))

#define ASCSIM_C_COMPARISON(is)                                                                                       \
  ASCSIM_FORM_WITH_SYNC(asc_##is, (T * src, T * src1, ASCSIM_TWO_SOURCES), vcmp_##is(src, src1, ASCSIM_OF_TWO))       \
  ASCSIM_FORM_WITH_SYNC(asc_##is, (uint8_t * dst, T * src, T * src1, ASCSIM_TWO_SOURCES),                             \
                        vcmpv_##is(dst, src, src1, ASCSIM_OF_TWO))                                                    \
  ASCSIM_FORM_WITH_SYNC(asc_##is##_scalar, (uint8_t * dst, T * src, ascsim::forms::Same<T> value, ASCSIM_ONE_SOURCE), \
                        vcmpvs_##is(dst, src, value, ASCSIM_OF_ONE))
ASCSIM_C_COMPARISON(eq)
ASCSIM_C_COMPARISON(ne)
ASCSIM_C_COMPARISON(lt)
ASCSIM_C_COMPARISON(le)
ASCSIM_C_COMPARISON(gt)
ASCSIM_C_COMPARISON(ge)
#undef ASCSIM_C_COMPARISON

#define ASCSIM_C_REDUCTION(name, built_in, ...)                                                            \
  ASCSIM_FORM(name, (T * dst, T * src, ASCSIM_REDUCED), built_in(dst, src, ASCSIM_OF_REDUCED __VA_ARGS__)) \
  ASCSIM_COUNTED(name, (T * dst, T * src), built_in(dst, src, 1, 1, 1, 8 __VA_ARGS__))
#define ASCSIM_C_EXTREMES(which)                                                                                    \
  ASCSIM_C_REDUCTION(asc_datablock_reduce_##which, vcg##which, )                                                    \
  ASCSIM_C_REDUCTION(asc_repeat_reduce_##which##_value_index, vc##which, , VALUE_INDEX)                             \
  ASCSIM_C_REDUCTION(asc_repeat_reduce_##which##_index_value, vc##which, , INDEX_VALUE)                             \
  ASCSIM_C_REDUCTION(asc_repeat_reduce_##which##_only_value, vc##which, , ONLY_VALUE)                               \
  ASCSIM_C_REDUCTION(asc_repeat_reduce_##which##_only_index, vc##which, , ONLY_INDEX)                               \
  ASCSIM_FORM(asc_get_reduce_##which##_cnt, (T & value, uint32_t & index), const uint64_t bits = get_max_min_cnt(); \
              __builtin_memcpy(static_cast<void*>(&value), &bits, sizeof value); index = bits >> 32)
ASCSIM_C_EXTREMES(max)
ASCSIM_C_EXTREMES(min)
ASCSIM_C_REDUCTION(asc_datablock_reduce_sum, vcgadd, )
ASCSIM_C_REDUCTION(asc_pair_reduce_sum, vcpadd, )
ASCSIM_C_REDUCTION(asc_repeat_reduce_sum, vcadd, )
#undef ASCSIM_C_EXTREMES
#undef ASCSIM_C_REDUCTION

ASCSIM_FORM_WITH_SYNC(asc_brcb, (T * dst, T* src, uint16_t dst_block, uint16_t dst_repeat, uint8_t repeats),
                      vbrcb(dst, src, dst_block, dst_repeat, repeats))
ASCSIM_FORM(asc_gather, (T * dst, T* src, uint32_t* offsets, uint16_t dst_repeat, uint8_t repeats),
            vgather(dst, offsets, ascsim::forms::address_of(src), dst_repeat, repeats))
ASCSIM_COUNTED(asc_gather, (T * dst, T* src, uint32_t* offsets),
               vgather(dst, offsets, ascsim::forms::address_of(src), 8, 1))
ASCSIM_FORM_WITH_SYNC(asc_gather_datablock,
                      (T * dst, T* src, uint32_t* offsets, uint16_t dst_repeat, uint8_t dst_block, uint8_t repeats),
                      vgatherb(dst, offsets, ascsim::forms::address_of(src), dst_repeat, dst_block, repeats))
ASCSIM_FORM(asc_reduce,
            (T * dst, T* src, T* bits, uint16_t repeats, uint8_t src_block, uint8_t pattern, uint16_t src_repeat,
             uint8_t bits_repeat),
            vreducev2(dst, src, bits, repeats, src_block, pattern, src_repeat, bits_repeat))
ASCSIM_COUNTED(asc_reduce, (T * dst, T* src, T* bits), vreducev2(dst, src, bits, 1, 1, 0, 8, 8))
ASCSIM_REFUSED(asc_squeeze)
#undef ASCSIM_COUNTED

ASCSIM_FORM(asc_set_mask_count, (), ascsim::abi::set_mask_mode(true))
ASCSIM_FORM(asc_set_mask_norm, (), ascsim::abi::set_mask_mode(false))
ASCSIM_FORM(asc_set_vector_mask, (uint64_t high, uint64_t low), ascsim::abi::set_vector_mask(high, low))
ASCSIM_FORM(asc_get_cmp_mask, (void* dst), get_cmpmask(dst))
ASCSIM_FORM(asc_set_cmp_mask, (const void* src), set_cmpmask(src))
ASCSIM_FORM(asc_get_acc_val, (), return get_acc_val())
ASCSIM_FORM(asc_get_rsvd_count, (), return get_rsvd_cnt())
