// The C API's instructions on registers.
#pragma once

#include "ascsim/ascendc/constants.h"
#include "ascsim/built_ins/registers.h"

using vector_int8_t = vector_s8;
using vector_uint8_t = vector_u8;
using vector_int16_t = vector_s16;
using vector_uint16_t = vector_u16;
using vector_int32_t = vector_s32;
using vector_uint32_t = vector_u32;
using vector_int64_t = vector_s64;
using vector_uint64_t = vector_u64;
using vector_half = vector_f16;
using vector_bfloat16_t = vector_bf16;
using vector_float = vector_f32;
using vector_hifloat8_t = vector_hif8;
using vector_fp8_e4m3fn_t = vector_f8e4m3;
using vector_fp8_e5m2_t = vector_f8e5m2;
using vector_fp8_e8m0_t = vector_f8e8m0;
using vector_int4x2_t = vector_s4x2;
using vector_fp4x2_e2m1_t = vector_f4e2m1x2;
using vector_fp4x2_e1m2_t = vector_f4e1m2x2;
using vector_load_unalign = vector_align;
using vector_store_unalign = vector_align;
using addr_reg = vector_address;
using iter_reg = vector_address;

constexpr int64_t asc_get_vf_len() { return AscendC::VECTOR_REG_WIDTH; }

#define ASCSIM_C_MASKS(bits)                                                                               \
  ASCSIM_FORM(asc_update_mask_b##bits, (uint32_t & remaining), return plt_b##bits(remaining, POST_UPDATE)) \
  ASCSIM_FORM(asc_create_mask_b##bits, (T pattern), return pset_b##bits(pattern))                          \
  ASCSIM_FORM(asc_intlv_b##bits, (T & dst0, T & dst1, const T& src0, const T& src1),                       \
              pintlv_b##bits(dst0, dst1, src0, src1))                                                      \
  ASCSIM_FORM(asc_deintlv_b##bits, (T & dst0, T & dst1, const T& src0, const T& src1),                     \
              pdintlv_b##bits(dst0, dst1, src0, src1))                                                     \
  ASCSIM_REFUSED_AS(addr_reg, asc_update_addr_reg_b##bits)                                                 \
  ASCSIM_REFUSED_AS(addr_reg, asc_create_iter_reg_b##bits)
ASCSIM_C_MASKS(8)
ASCSIM_C_MASKS(16)
ASCSIM_C_MASKS(32)
#undef ASCSIM_C_MASKS
ASCSIM_FORM(asc_get_mask_spr_b16, (), return movp_b16())
ASCSIM_FORM(asc_get_mask_spr_b32, (), return movp_b32())
ASCSIM_FORM(asc_mem_bar, (T kind), mem_bar(kind))

#define ASCSIM_C_OF_ONE(name, ...) ASCSIM_FORM(name, (T & dst, const U& src, ASCSIM_MASK), __VA_ARGS__)
#define ASCSIM_C_OF_TWO(name, ...) ASCSIM_FORM(name, (T & dst, const U& src0, const V& src1, ASCSIM_MASK), __VA_ARGS__)

#define ASCSIM_C_UNARY(built_in, name, Name) ASCSIM_C_OF_ONE(name, built_in(dst, src, mask))
#define ASCSIM_C_BINARY(built_in, name, Name) ASCSIM_C_OF_TWO(name, built_in(dst, src0, src1, mask))
#define ASCSIM_C_WITH_SCALAR(built_in, name, Name, Scalar) \
  ASCSIM_FORM(name, (T & dst, const T& src, Scalar value, ASCSIM_MASK), built_in(dst, src, value, mask))
#define ASCSIM_C_COMPARISON(is, MODE)                                                                       \
  ASCSIM_C_BINARY(vcmp_##is, asc_##is, )                                                                    \
  ASCSIM_FORM(asc_##is##_scalar, (vector_bool & dst, const T& src, typename T::ActualT value, ASCSIM_MASK), \
              vcmps_##is(dst, src, value, mask))
ASCSIM_REGISTER_UNARIES(ASCSIM_C_UNARY)
ASCSIM_REGISTER_REDUCTIONS(ASCSIM_C_UNARY)
ASCSIM_REGISTER_BINARIES(ASCSIM_C_BINARY)
ASCSIM_C_BINARY(vshl, asc_shiftleft, )
ASCSIM_C_BINARY(vshr, asc_shiftright, )
ASCSIM_REGISTER_SCALARS(ASCSIM_C_WITH_SCALAR)
ASCSIM_REGISTER_COMPARISONS(ASCSIM_C_COMPARISON)
#undef ASCSIM_C_UNARY
#undef ASCSIM_C_BINARY
#undef ASCSIM_C_WITH_SCALAR
#undef ASCSIM_C_COMPARISON

ASCSIM_C_OF_ONE(asc_ceil, vtrc(dst, src, ROUND_C, mask))
ASCSIM_C_OF_ONE(asc_floor, vtrc(dst, src, ROUND_F, mask))
ASCSIM_C_OF_ONE(asc_rint, vtrc(dst, src, ROUND_R, mask))
ASCSIM_C_OF_ONE(asc_round, vtrc(dst, src, ROUND_A, mask))
ASCSIM_C_OF_ONE(asc_trunc, vtrc(dst, src, ROUND_Z, mask))
ASCSIM_C_OF_ONE(asc_duplicate, vdup(dst, src, mask, POS_LOWEST, MODE_ZEROING))
ASCSIM_C_OF_ONE(asc_squeeze, vsqz(dst, src, mask, MODE_NO_STORED))
ASCSIM_C_OF_ONE(asc_squeeze_v2, vsqz(dst, src, mask, MODE_STORED))
ASCSIM_C_OF_ONE(asc_squeeze_with_status, vsqz(dst, src, mask, MODE_STORED))
ASCSIM_C_OF_ONE(asc_cumulative_histogram_bin0, chistv2(dst, src, mask, Bin_N0))
ASCSIM_C_OF_ONE(asc_cumulative_histogram_bin1, chistv2(dst, src, mask, Bin_N1))
ASCSIM_C_OF_ONE(asc_frequency_histogram_bin0, dhistv2(dst, src, mask, Bin_N0))
ASCSIM_C_OF_ONE(asc_frequency_histogram_bin1, dhistv2(dst, src, mask, Bin_N1))
ASCSIM_C_OF_TWO(asc_exp_sub, vexpdif(dst, src0, src1, mask, PART_EVEN))
ASCSIM_C_OF_TWO(asc_exp_sub_v2, vexpdif(dst, src0, src1, mask, PART_ODD))
#undef ASCSIM_C_OF_ONE
#undef ASCSIM_C_OF_TWO

ASCSIM_FORM(asc_copy, (T & dst, const T& src, ASCSIM_MASK), vmov(dst, src, mask, MODE_MERGING))
ASCSIM_FORM(asc_copy, (vector_bool & dst, const vector_bool& src, ASCSIM_MASK), pmov(dst, src, mask))
ASCSIM_FORM(asc_copy, (vector_bool & dst, const vector_bool& src), pmov(dst, src))
ASCSIM_FORM(asc_copy, (vector_bool & dst, const T& src, int16_t stretch), movvp(dst, src, stretch))
ASCSIM_FORM(asc_duplicate_scalar, (T & dst, typename T::ActualT value), vbr(dst, value))
ASCSIM_FORM(asc_duplicate_scalar, (T & dst, typename T::ActualT value, ASCSIM_MASK), vdup(dst, value, mask))
ASCSIM_FORM(asc_arange, (T & dst, typename T::ActualT least), vci(dst, least))
ASCSIM_FORM(asc_arange_descend, (T & dst, typename T::ActualT least), vci(dst, least, DEC_ORDER))
ASCSIM_FORM(asc_muls, (T & dst, const U& src, float value, ASCSIM_MASK), vmulscvt(dst, src, value, mask, PART_EVEN))
ASCSIM_FORM(asc_muls_v2, (T & dst, const U& src, float value, ASCSIM_MASK), vmulscvt(dst, src, value, mask, PART_ODD))
ASCSIM_FORM(asc_mull, (T & low, T& high, const T& src0, const T& src1, ASCSIM_MASK), vmull(low, high, src0, src1, mask))
ASCSIM_FORM(asc_intlv, (T & dst0, T& dst1, const T& src0, const T& src1), vintlv(dst0, dst1, src0, src1))
ASCSIM_FORM(asc_deintlv, (T & dst0, T& dst1, const T& src0, const T& src1), vdintlv(dst0, dst1, src0, src1))
ASCSIM_FORM(asc_gather, (T & dst, const T& src, const U& indices), vselr(dst, src, indices))
ASCSIM_FORM(asc_unsqueeze, (T & dst, ASCSIM_MASK), vusqz(dst, mask))
ASCSIM_FORM(asc_clear_ar_spr, (), sprclr(SPR_AR))
ASCSIM_FORM(asc_get_ar_spr, (), return get_ar())
ASCSIM_FORM(asc_get_squeeze_status, (), return get_ar())

#define ASCSIM_C_CARRIES(op)                                                                                          \
  ASCSIM_FORM(asc_##op, (vector_bool & carry, T & dst, const T& src0, const T& src1, ASCSIM_MASK),                    \
              v##op##c(carry, dst, src0, src1, mask))                                                                 \
  ASCSIM_FORM(asc_##op##c,                                                                                            \
              (vector_bool & carry, T & dst, const T& src0, const T& src1, const vector_bool& carry_in, ASCSIM_MASK), \
              v##op##cs(carry, dst, src0, src1, carry_in, mask))
ASCSIM_C_CARRIES(add)
ASCSIM_C_CARRIES(sub)
#undef ASCSIM_C_CARRIES

#define ASCSIM_C_RESIZE(name, stem, HALF)                             \
  ASCSIM_FORM(name, (T & dst, const U& src), v##stem(dst, src, HALF)) \
  ASCSIM_FORM(name, (vector_bool & dst, const vector_bool& src), p##stem(dst, src, HALF))
ASCSIM_C_RESIZE(asc_pack, pack, LOWER)
ASCSIM_C_RESIZE(asc_pack_v2, pack, HIGHER)
ASCSIM_C_RESIZE(asc_unpack_lower, unpack, LOWER)
ASCSIM_C_RESIZE(asc_unpack_upper, unpack, HIGHER)
#undef ASCSIM_C_RESIZE
