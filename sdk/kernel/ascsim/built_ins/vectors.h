// The 910b's vector instructions, as the compiler's built-ins.
#pragma once

#include "ascsim/built_ins/vector_forms.h"

#define ASCSIM_UNARY(name, Api)                                   \
  ASCSIM_VECTOR_FORM(name, (T * dst, T * src, ASCSIM_ONE_SOURCE), \
                     each_lane(Elementwise::Api, dst, src, {}, {ASCSIM_OF_ONE}))
ASCSIM_UNARY(vabs, Abs)
ASCSIM_UNARY(vexp, Exp)
ASCSIM_UNARY(vln, Ln)
ASCSIM_UNARY(vnot, Not)
ASCSIM_UNARY(vrec, Reciprocal)
ASCSIM_UNARY(vrelu, Relu)
ASCSIM_UNARY(vrsqrt, Rsqrt)
ASCSIM_UNARY(vsqrt, Sqrt)
#undef ASCSIM_UNARY

// The two flags chose other units for the strides on older chips.
#define ASCSIM_STRIDE_MODES bool repeat_mode = false, bool size_mode = false
#define ASCSIM_PLAIN_STRIDES \
  if (repeat_mode || size_mode) ascsim::abi::unsupported("a vector built-in with repeatStrideMode or strideSizeMode")

#define ASCSIM_BINARY(name, Api, Source)                                                                              \
  ASCSIM_VECTOR_FORM(name, (T * dst, Source * src, Source * src1, ASCSIM_TWO_SOURCES, ASCSIM_STRIDE_MODES),           \
                     ASCSIM_PLAIN_STRIDES;                                                                            \
                     each_lane(Elementwise::Api, dst, src, source(src1, {src1_block, src1_repeat}), {ASCSIM_OF_TWO})) \
  ASCSIM_FORM(name, (T*, Source*, Source*, uint64_t),                                                                 \
              ascsim::abi::unsupported("a vector built-in with its strides packed into one word"))
ASCSIM_BINARY(vadd, Add, T)
ASCSIM_BINARY(vaddrelu, AddRelu, T)
ASCSIM_BINARY(vand, And, T)
ASCSIM_BINARY(vdiv, Div, T)
ASCSIM_BINARY(vmadd, FusedMulAdd, T)
ASCSIM_BINARY(vmaddrelu, MulAddRelu, T)
ASCSIM_BINARY(vmax, Max, T)
ASCSIM_BINARY(vmin, Min, T)
ASCSIM_BINARY(vmla, MulAddDst, U)
ASCSIM_BINARY(vmul, Mul, T)
ASCSIM_BINARY(vor, Or, T)
ASCSIM_BINARY(vsub, Sub, T)
ASCSIM_BINARY(vsubrelu, SubRelu, T)
#undef ASCSIM_BINARY

#define ASCSIM_WITH_SCALAR(name, Api, Source)                                                                   \
  ASCSIM_VECTOR_FORM(                                                                                           \
      name, (T * dst, Source * src, ascsim::forms::Same<Source> value, ASCSIM_ONE_SOURCE, ASCSIM_STRIDE_MODES), \
      ASCSIM_PLAIN_STRIDES;                                                                                     \
      each_lane(Elementwise::Api, dst, src, scalar(value), {ASCSIM_OF_ONE}))
ASCSIM_WITH_SCALAR(vadds, Adds, T)
ASCSIM_WITH_SCALAR(vaxpy, Axpy, U)
ASCSIM_WITH_SCALAR(vlrelu, LeakyRelu, T)
ASCSIM_WITH_SCALAR(vmaxs, Maxs, T)
ASCSIM_WITH_SCALAR(vmins, Mins, T)
ASCSIM_WITH_SCALAR(vmuls, Muls, T)
#undef ASCSIM_WITH_SCALAR
#undef ASCSIM_STRIDE_MODES
#undef ASCSIM_PLAIN_STRIDES

ASCSIM_VECTOR_FORM(vshl, (T * dst, T* src, uint32_t distance, ASCSIM_ONE_SOURCE),
                   each_lane(Elementwise::ShiftLeft, dst, src, scalar(static_cast<T>(distance)), {ASCSIM_OF_ONE}))
ASCSIM_VECTOR_FORM(vshr, (T * dst, T* src, int32_t distance, ASCSIM_ONE_SOURCE, bool rounds = false),
                   each_lane(Elementwise::ShiftRight, dst, src, scalar(static_cast<T>(distance)), {ASCSIM_OF_ONE},
                             rounds))
ASCSIM_VECTOR_FORM(vector_dup, (T * dst, ascsim::forms::Same<T> value, ASCSIM_ONE_SOURCE),
                   const Walk walk(ASCSIM_OF_ONE);
                   ascsim::abi::elementwise(Elementwise::Duplicate, walk.lanes, vector(dst, walk.dst), scalar(value),
                                            {}, {}))
ASCSIM_VECTOR_FORM(vcopy, (T * dst, T* src, ASCSIM_ONE_SOURCE), const Walk walk(ASCSIM_OF_ONE);
                   ascsim::abi::copy_lanes(vector(dst, walk.dst), vector(src, walk.src), walk.lanes))

#define ASCSIM_FUSED(name, Api, To, From)                                                                        \
  ASCSIM_VECTOR_FORM(name, (To * dst, From * src, From * src1, ASCSIM_TWO_SOURCES, bool to_second_half = false), \
                     if (to_second_half)                                                                         \
                         ascsim::abi::unsupported("a fused conversion into the second half of a block");         \
                     fuse(Fused::Api, dst, src, src1, {ASCSIM_OF_TWO}))
ASCSIM_FUSED(vaddreluconv_f162s8, AddReluCast, int8_t, half)
ASCSIM_FUSED(vaddreluconv_f322f16, AddReluCast, half, float)
ASCSIM_FUSED(vaddreluconv_s162s8, AddReluCast, int8_t, int16_t)
ASCSIM_FUSED(vsubreluconv_f162s8, SubReluCast, int8_t, half)
ASCSIM_FUSED(vsubreluconv_f322f16, SubReluCast, half, float)
ASCSIM_FUSED(vsubreluconv_s162s8, SubReluCast, int8_t, int16_t)
ASCSIM_FUSED(vmulconv_f162s8, MulCast, int8_t, half)
ASCSIM_FUSED(vmulconv_f162u8, MulCast, uint8_t, half)
#undef ASCSIM_FUSED
ASCSIM_REFUSED(vaddreluconv_vdeqs162b8)
ASCSIM_REFUSED(vsubreluconv_vdeqs162b8)

// Each row of conversions gives its name as a built-in and in the C API. The macro takes both, a rounding and the
// types.
#define ASCSIM_ROUNDINGS(X, name, c_name, To, From) \
  X(name##r, c_name##_rn, CAST_RINT, To, From)      \
  X(name##a, c_name##_rna, CAST_ROUND, To, From)    \
  X(name##f, c_name##_rd, CAST_FLOOR, To, From)     \
  X(name##c, c_name##_ru, CAST_CEIL, To, From)      \
  X(name##z, c_name##_rz, CAST_TRUNC, To, From)
#define ASCSIM_ANY_ROUNDING(X, name, c_name, To, From) \
  X(name, c_name, CAST_NONE, To, From) ASCSIM_ROUNDINGS(X, name, c_name, To, From)
#define ASCSIM_CONVERSIONS(X)                                                  \
  X(vconv_bf162f32, asc_bfloat162float, CAST_NONE, float, bfloat16_t)          \
  X(vconv_deq, asc_deq_int322half, CAST_NONE, half, int32_t)                   \
  X(vconv_f162f32, asc_half2float, CAST_NONE, float, half)                     \
  X(vconv_f322f16o, asc_float2half_ro, CAST_ODD, half, float)                  \
  X(vconv_s162f32, asc_int162float, CAST_NONE, float, int16_t)                 \
  X(vconv_s322s16, asc_int322int16, CAST_NONE, int16_t, int32_t)               \
  X(vconv_s322s64, asc_int322int64, CAST_NONE, int64_t, int32_t)               \
  X(vconv_s42f16, asc_int42half, CAST_NONE, half, void)                        \
  X(vconv_s642s32, asc_int642int32, CAST_NONE, int32_t, int64_t)               \
  X(vconv_s82f16, asc_int82half, CAST_NONE, half, int8_t)                      \
  X(vconv_u82f16, asc_uint82half, CAST_NONE, half, uint8_t)                    \
  ASCSIM_ANY_ROUNDING(X, vconv_f162s4, asc_half2int4, void, half)              \
  ASCSIM_ANY_ROUNDING(X, vconv_f162s8, asc_half2int8, int8_t, half)            \
  ASCSIM_ANY_ROUNDING(X, vconv_f162u8, asc_half2uint8, uint8_t, half)          \
  ASCSIM_ANY_ROUNDING(X, vconv_f322f16, asc_float2half, half, float)           \
  ASCSIM_ANY_ROUNDING(X, vconv_s162f16, asc_int162half, half, int16_t)         \
  ASCSIM_ANY_ROUNDING(X, vconv_s322f32, asc_int322float, float, int32_t)       \
  ASCSIM_ROUNDINGS(X, vconv_bf162s32, asc_bfloat162int32, int32_t, bfloat16_t) \
  ASCSIM_ROUNDINGS(X, vconv_f162s16, asc_half2int16, int16_t, half)            \
  ASCSIM_ROUNDINGS(X, vconv_f162s32, asc_half2int32, int32_t, half)            \
  ASCSIM_ROUNDINGS(X, vconv_f322bf16, asc_float2bfloat16, bfloat16_t, float)   \
  ASCSIM_ROUNDINGS(X, vconv_f322f32, asc_float2float, float, float)            \
  ASCSIM_ROUNDINGS(X, vconv_f322s16, asc_float2int16, int16_t, float)          \
  ASCSIM_ROUNDINGS(X, vconv_f322s32, asc_float2int32, int32_t, float)          \
  ASCSIM_ROUNDINGS(X, vconv_f322s64, asc_float2int64, int64_t, float)          \
  ASCSIM_ROUNDINGS(X, vconv_s642f32, asc_int642float, float, int64_t)

#define ASCSIM_CONVERSION(name, c_name, MODE, To, From)        \
  ASCSIM_FORM(name, (To * dst, From * src, ASCSIM_ONE_SOURCE), \
              ascsim::vector_forms::convert(AscendC::RoundMode::MODE, dst, src, {ASCSIM_OF_ONE}))
ASCSIM_CONVERSIONS(ASCSIM_CONVERSION)
#undef ASCSIM_CONVERSION

#define ASCSIM_DEQUANTISING(name, from_table, to_second_half)           \
  ASCSIM_VECTOR_FORM(name, (T * dst, int16_t * src, ASCSIM_ONE_SOURCE), \
                     dequantise(dst, src, {ASCSIM_OF_ONE}, from_table, to_second_half))
ASCSIM_DEQUANTISING(vconv_deqs162b8l, false, false)
ASCSIM_DEQUANTISING(vconv_deqs162b8h, false, true)
ASCSIM_DEQUANTISING(vconv_vdeqs162b8l, true, false)
ASCSIM_DEQUANTISING(vconv_vdeqs162b8h, true, true)
#undef ASCSIM_DEQUANTISING

ASCSIM_FORM(
    set_deqscale, (T value),
    if constexpr (std::is_integral_v<T>) {
      ascsim::abi::setup_registers().dequantisation = value;
      ascsim::abi::setup_registers().has_dequantisation = true;
      ascsim::abi::set_dequantisation_factors(value);
      ascsim::abi::set_dequantisation_scale(half::from_bits(static_cast<uint16_t>(value)));
    } else { ascsim::abi::set_dequantisation_scale(static_cast<half>(value)); })

// Into the compare mask register, into bits in UB, and the same against a scalar.
#define ASCSIM_COMPARISON(suffix, Is)                                                                                 \
  ASCSIM_VECTOR_FORM(vcmp_##suffix, (T * src, T * src1, ASCSIM_TWO_SOURCES),                                          \
                     compare(Relation::Is, nullptr, src, compared(src1, {src1_block, src1_repeat}), {ASCSIM_OF_TWO})) \
  ASCSIM_VECTOR_FORM(vcmpv_##suffix, (uint8_t * dst, T * src, T * src1, ASCSIM_TWO_SOURCES),                          \
                     const auto bits = in_ub(dst);                                                                    \
                     compare(Relation::Is, &bits, src, compared(src1, {src1_block, src1_repeat}), {ASCSIM_OF_TWO}))   \
  ASCSIM_VECTOR_FORM(                                                                                                 \
      vcmpvs_##suffix, (uint8_t * dst, T * src, ascsim::forms::Same<T> value, ASCSIM_ONE_SOURCE),                     \
      const auto bits = in_ub(dst);                                                                                   \
      compare(Relation::Is, &bits, src,                                                                               \
              {ascsim::abi::VectorOrScalar::Kind::Immediate, scalar(value).operand, scalar(value).bits},              \
              {ASCSIM_OF_ONE}))
ASCSIM_COMPARISON(eq, Equal)
ASCSIM_COMPARISON(ne, NotEqual)
ASCSIM_COMPARISON(lt, Less)
ASCSIM_COMPARISON(le, LessOrEqual)
ASCSIM_COMPARISON(gt, Greater)
ASCSIM_COMPARISON(ge, GreaterOrEqual)
#undef ASCSIM_COMPARISON

ASCSIM_VECTOR_FORM(vsel, (T * dst, T* src, U* src1, ASCSIM_TWO_SOURCES, uint8_t mode = 0),
                   choose(dst, src, src1, {ASCSIM_OF_TWO}, mode))
ASCSIM_FORM(get_cmpmask, (void* dst), ascsim::abi::get_compare_mask(ascsim::forms::in_ub(dst)))
ASCSIM_FORM(set_cmpmask, (const void* src), ascsim::abi::set_compare_mask(ascsim::forms::in_ub(src)))

#define ASCSIM_REDUCTION(name, Each, Into)                     \
  ASCSIM_VECTOR_FORM(name, (T * dst, T * src, ASCSIM_REDUCED), \
                     reduce(Group::Each, Fold::Into, dst, src, ASCSIM_OF_REDUCED))
ASCSIM_REDUCTION(vcgadd, Block, Sum)
ASCSIM_REDUCTION(vcgmax, Block, Max)
ASCSIM_REDUCTION(vcgmin, Block, Min)
ASCSIM_REDUCTION(vcpadd, Pair, Sum)
#undef ASCSIM_REDUCTION
ASCSIM_VECTOR_FORM(vcadd, (T * dst, T* src, ASCSIM_REDUCED, bool accumulates = false),
                   if (accumulates) ascsim::abi::unsupported("vcadd into the accumulator");
                   reduce(Group::Repeat, Fold::Sum, dst, src, ASCSIM_OF_REDUCED))
ASCSIM_VECTOR_FORM(vcmax, (T * dst, T* src, ASCSIM_REDUCED, Order_t order = VALUE_INDEX),
                   reduce(Group::Repeat, Fold::Max, dst, src, ASCSIM_OF_REDUCED, order))
ASCSIM_VECTOR_FORM(vcmin, (T * dst, T* src, ASCSIM_REDUCED, Order_t order = VALUE_INDEX),
                   reduce(Group::Repeat, Fold::Min, dst, src, ASCSIM_OF_REDUCED, order))
ASCSIM_FORM(get_acc_val, (), int64_t bits = 0; ascsim::abi::read_accumulator("", &bits, sizeof(float)); return bits)
ASCSIM_FORM(get_max_min_cnt, (), return static_cast<int64_t>(ascsim::abi::read_extreme("")))

ASCSIM_VECTOR_FORM(vbrcb, (T * dst, T* src, uint16_t dst_block, uint16_t dst_repeat, uint8_t repeats),
                   const KeptMask kept;
                   ascsim::abi::broadcast_to_blocks(vector(dst, {dst_block, dst_repeat}), in_ub(src), repeats);
                   kept.restore())
ASCSIM_VECTOR_FORM(vgather, (T * dst, uint32_t* offsets, uint32_t table, uint16_t dst_repeat, uint8_t repeats),
                   ascsim::abi::gather({vector(dst, {1, dst_repeat}), at_short_address(table), 0, in_ub(offsets),
                                        ascsim::abi::LaneSpec::masked(false, uint64_t{0}, repeats)}))
ASCSIM_VECTOR_FORM(
    vgatherb, (T * dst, uint32_t* offsets, uint32_t table, uint16_t dst_repeat, uint8_t dst_block, uint8_t repeats),
    const KeptMask kept;
    ascsim::abi::gather_blocks(vector(dst, {dst_block, dst_repeat}), at_short_address(table), in_ub(offsets), repeats);
    kept.restore())
// Pattern 0 takes its bits from `bits`.
ASCSIM_VECTOR_FORM(vreducev2,
                   (T * dst, T* src, const void* bits, uint16_t repeats, uint8_t src_block, uint8_t pattern,
                    uint16_t src_repeat, uint8_t bits_repeat),
                   const KeptMask kept;
                   const auto given = in_ub(bits);
                   ascsim::abi::gather_masked({in_ub(dst), vector(src, {src_block, src_repeat}),
                                               pattern == 0 ? &given : nullptr, bits_repeat, pattern, kept.mask.counts,
                                               static_cast<uint32_t>(kept.mask.low), repeats});
                   kept.restore())
ASCSIM_REFUSED(vreduce)
