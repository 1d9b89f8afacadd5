// The C API's names for the plainest register instructions. Reports name the `Reg` call that each stands for.
#pragma once

#include "ascsim/ascendc/constants.h"
#include "ascsim/reg/intrinsics.h"
#include "ascsim/reg/transfers.h"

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

constexpr int64_t asc_get_vf_len() { return AscendC::VECTOR_REG_WIDTH; }

#define ASCSIM_C_MASKS(bits)                                               \
  ASCSIM_INLINE vector_bool asc_update_mask_b##bits(uint32_t& remaining) { \
    return plt_b##bits(remaining, POST_UPDATE);                            \
  }                                                                        \
  template <class Pattern>                                                 \
  ASCSIM_INLINE vector_bool asc_create_mask_b##bits(Pattern pattern) {     \
    return pset_b##bits(pattern);                                          \
  }
ASCSIM_C_MASKS(8)
ASCSIM_C_MASKS(16)
ASCSIM_C_MASKS(32)
#undef ASCSIM_C_MASKS

// The operands are those of the `Reg` call, but may be temporaries.
#define ASCSIM_C_NAME(name, ...)                                                                      \
  template <class... Operands>                                                                        \
  ASCSIM_INLINE auto name(Operands&&... operands)->decltype(AscendC::Reg::__VA_ARGS__(operands...)) { \
    AscendC::Reg::__VA_ARGS__(operands...);                                                           \
  }
#define ASCSIM_C_COMPARISON(name, MODE)                                           \
  ASCSIM_C_NAME(name, Compare<AscendC::Reg::DefaultType, AscendC::CMPMODE::MODE>) \
  ASCSIM_C_NAME(name##_scalar, Compares<AscendC::Reg::DefaultType, AscendC::CMPMODE::MODE>)

ASCSIM_C_NAME(asc_add, Add)
ASCSIM_C_NAME(asc_sub, Sub)
ASCSIM_C_NAME(asc_mul, Mul)
ASCSIM_C_NAME(asc_div, Div)
ASCSIM_C_NAME(asc_max, Max)
ASCSIM_C_NAME(asc_min, Min)
ASCSIM_C_NAME(asc_add_scalar, Adds)
ASCSIM_C_NAME(asc_mul_scalar, Muls)
ASCSIM_C_NAME(asc_max_scalar, Maxs)
ASCSIM_C_NAME(asc_min_scalar, Mins)
ASCSIM_C_NAME(asc_axpy, Axpy)
ASCSIM_C_NAME(asc_abs, Abs)
ASCSIM_C_NAME(asc_neg, Neg)
ASCSIM_C_NAME(asc_relu, Relu)
ASCSIM_C_NAME(asc_leakyrelu, LeakyRelu)
ASCSIM_C_NAME(asc_exp, Exp)
ASCSIM_C_NAME(asc_ln, Ln)
ASCSIM_C_NAME(asc_sqrt, Sqrt)
ASCSIM_C_NAME(asc_and, And)
ASCSIM_C_NAME(asc_or, Or)
ASCSIM_C_NAME(asc_xor, Xor)
ASCSIM_C_NAME(asc_not, Not)
ASCSIM_C_NAME(asc_select, Select)
ASCSIM_C_NAME(asc_duplicate, Duplicate)
ASCSIM_C_NAME(asc_duplicate_scalar, Duplicate)
ASCSIM_C_NAME(asc_arange, Arange)
ASCSIM_C_NAME(asc_reduce_sum, ReduceSum)
ASCSIM_C_NAME(asc_reduce_max, ReduceMax)
ASCSIM_C_NAME(asc_reduce_min, ReduceMin)
ASCSIM_C_COMPARISON(asc_eq, EQ)
ASCSIM_C_COMPARISON(asc_ne, NE)
ASCSIM_C_COMPARISON(asc_lt, LT)
ASCSIM_C_COMPARISON(asc_le, LE)
ASCSIM_C_COMPARISON(asc_gt, GT)
ASCSIM_C_COMPARISON(asc_ge, GE)

#undef ASCSIM_C_COMPARISON
#undef ASCSIM_C_NAME

template <class T>
ASCSIM_INLINE void asc_loadalign(AscendC::Reg::RegTensor<T>& dst, const T* from) {
  AscendC::Reg::LoadAlign(dst, from);
}
template <class T>
ASCSIM_INLINE void asc_storealign(T* to, AscendC::Reg::RegTensor<T>& src, vector_bool mask) {
  AscendC::Reg::StoreAlign(to, src, mask);
}
