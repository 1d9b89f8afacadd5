// The C API's conversions of registers. A name is a pair of types, a rounding, `_sat` to saturate, and `_v2` to `_v4`
// for the place of the narrower lanes.
#pragma once

#include "ascsim/c_api/registers.h"

#define ASCSIM_CAST(name, To, From, ROUNDING, SATURATION, PART)                                                 \
  ASCSIM_FORM(                                                                                                  \
      name, (vector_##To & dst, const vector_##From& src, ASCSIM_MASK), using namespace ascsim::register_forms; \
      convert(dst, src, mask, {Reg::RegLayout::PART, Reg::SatMode::SATURATION, Zeroing::value, RoundMode::ROUNDING}))

#define ASCSIM_PARTS_1(name, ...) ASCSIM_CAST(name, __VA_ARGS__, UNKNOWN)
#define ASCSIM_PARTS_2(name, ...) ASCSIM_CAST(name, __VA_ARGS__, ZERO) ASCSIM_CAST(name##_v2, __VA_ARGS__, ONE)
#define ASCSIM_PARTS_4(name, ...) \
  ASCSIM_PARTS_2(name, __VA_ARGS__) ASCSIM_CAST(name##_v3, __VA_ARGS__, TWO) ASCSIM_CAST(name##_v4, __VA_ARGS__, THREE)

#define ASCSIM_FITS(name, parts, ...) ASCSIM_PARTS_##parts(name, __VA_ARGS__, UNKNOWN)
#define ASCSIM_CLAMPS(name, parts, ...) \
  ASCSIM_PARTS_##parts(name, __VA_ARGS__, NO_SAT) ASCSIM_PARTS_##parts(name##_sat, __VA_ARGS__, SAT)

#define ASCSIM_EXACT(name, RANGE, ...) ASCSIM_##RANGE(name, __VA_ARGS__, UNKNOWN)
#define ASCSIM_NEAREST(name, RANGE, ...) ASCSIM_##RANGE(name##_rn, __VA_ARGS__, CAST_RINT)
#define ASCSIM_HYBRID(name, RANGE, ...) \
  ASCSIM_##RANGE(name##_rna, __VA_ARGS__, CAST_ROUND) ASCSIM_##RANGE(name##_rh, __VA_ARGS__, CAST_HYBRID)
#define ASCSIM_ROUNDED(name, RANGE, ...)                                                                 \
  ASCSIM_NEAREST(name, RANGE, __VA_ARGS__)                                                               \
  ASCSIM_##RANGE(name##_rna, __VA_ARGS__, CAST_ROUND) ASCSIM_##RANGE(name##_rd, __VA_ARGS__, CAST_FLOOR) \
      ASCSIM_##RANGE(name##_ru, __VA_ARGS__, CAST_CEIL) ASCSIM_##RANGE(name##_rz, __VA_ARGS__, CAST_TRUNC)
#define ASCSIM_ROUNDED_OR_ODD(name, RANGE, ...) \
  ASCSIM_ROUNDED(name, RANGE, __VA_ARGS__) ASCSIM_##RANGE(name##_ro, __VA_ARGS__, CAST_ODD)

// The roundings, whether it can saturate, the number of places, and the types of the result and the source.
ASCSIM_ROUNDED(asc_bfloat162e1m2x2, FITS, 4, fp4x2_e1m2_t, bfloat16_t)
ASCSIM_ROUNDED(asc_bfloat162e2m1x2, FITS, 4, fp4x2_e2m1_t, bfloat16_t)
ASCSIM_EXACT(asc_bfloat162float, FITS, 2, float, bfloat16_t)
ASCSIM_ROUNDED(asc_bfloat162half, CLAMPS, 1, half, bfloat16_t)
ASCSIM_ROUNDED(asc_bfloat162int32, CLAMPS, 2, int32_t, bfloat16_t)
ASCSIM_EXACT(asc_e1m2x22bfloat16, FITS, 4, bfloat16_t, fp4x2_e1m2_t)
ASCSIM_EXACT(asc_e2m1x22bfloat16, FITS, 4, bfloat16_t, fp4x2_e2m1_t)
ASCSIM_EXACT(asc_e4m32float, FITS, 4, float, fp8_e4m3fn_t)
ASCSIM_EXACT(asc_e5m22float, FITS, 4, float, fp8_e5m2_t)
ASCSIM_ROUNDED(asc_float2bfloat16, CLAMPS, 2, bfloat16_t, float)
ASCSIM_NEAREST(asc_float2e4m3, CLAMPS, 4, fp8_e4m3fn_t, float)
ASCSIM_NEAREST(asc_float2e5m2, CLAMPS, 4, fp8_e5m2_t, float)
ASCSIM_ROUNDED_OR_ODD(asc_float2half, CLAMPS, 2, half, float)
ASCSIM_HYBRID(asc_float2hif8, CLAMPS, 4, hifloat8_t, float)
ASCSIM_ROUNDED(asc_float2int16, CLAMPS, 2, int16_t, float)
ASCSIM_ROUNDED(asc_float2int32, CLAMPS, 1, int32_t, float)
ASCSIM_ROUNDED(asc_float2int64, CLAMPS, 2, int64_t, float)
ASCSIM_ROUNDED(asc_half2bfloat16, FITS, 1, bfloat16_t, half)
ASCSIM_EXACT(asc_half2float, FITS, 2, float, half)
ASCSIM_HYBRID(asc_half2hif8, CLAMPS, 2, hifloat8_t, half)
ASCSIM_ROUNDED(asc_half2int16, CLAMPS, 1, int16_t, half)
ASCSIM_ROUNDED(asc_half2int32, FITS, 2, int32_t, half)
ASCSIM_ROUNDED(asc_half2int4x2, CLAMPS, 4, int4x2_t, half)
ASCSIM_ROUNDED(asc_half2int8, CLAMPS, 2, int8_t, half)
ASCSIM_ROUNDED(asc_half2uint8, CLAMPS, 2, uint8_t, half)
ASCSIM_EXACT(asc_hif82float, FITS, 4, float, hifloat8_t)
ASCSIM_EXACT(asc_hif82half, FITS, 2, half, hifloat8_t)
ASCSIM_EXACT(asc_int162float, FITS, 2, float, int16_t)
ASCSIM_ROUNDED(asc_int162half, FITS, 1, half, int16_t)
ASCSIM_EXACT(asc_int162int32, FITS, 2, int32_t, int16_t)
ASCSIM_EXACT(asc_int162uint32, FITS, 2, uint32_t, int16_t)
ASCSIM_EXACT(asc_int162uint8, CLAMPS, 2, uint8_t, int16_t)
ASCSIM_ROUNDED(asc_int322float, FITS, 1, float, int32_t)
ASCSIM_EXACT(asc_int322int16, CLAMPS, 2, int16_t, int32_t)
ASCSIM_EXACT(asc_int322int64, FITS, 2, int64_t, int32_t)
ASCSIM_EXACT(asc_int322uint16, CLAMPS, 2, uint16_t, int32_t)
ASCSIM_EXACT(asc_int322uint8, CLAMPS, 4, uint8_t, int32_t)
ASCSIM_EXACT(asc_int4x22bfloat16, FITS, 4, bfloat16_t, int4x2_t)
ASCSIM_EXACT(asc_int4x22half, FITS, 4, half, int4x2_t)
ASCSIM_EXACT(asc_int4x22int16, FITS, 4, int16_t, int4x2_t)
ASCSIM_ROUNDED(asc_int642float, FITS, 2, float, int64_t)
ASCSIM_EXACT(asc_int642int32, CLAMPS, 2, int32_t, int64_t)
ASCSIM_EXACT(asc_int82half, FITS, 2, half, int8_t)
ASCSIM_EXACT(asc_int82int16, FITS, 2, int16_t, int8_t)
ASCSIM_EXACT(asc_int82int32, FITS, 4, int32_t, int8_t)
ASCSIM_EXACT(asc_uint162uint32, FITS, 2, uint32_t, uint16_t)
ASCSIM_EXACT(asc_uint162uint8, CLAMPS, 2, uint8_t, uint16_t)
ASCSIM_EXACT(asc_uint322int16, CLAMPS, 2, int16_t, uint32_t)
ASCSIM_EXACT(asc_uint322uint16, CLAMPS, 2, uint16_t, uint32_t)
ASCSIM_EXACT(asc_uint322uint8, CLAMPS, 4, uint8_t, uint32_t)
ASCSIM_EXACT(asc_uint82half, FITS, 2, half, uint8_t)
ASCSIM_EXACT(asc_uint82uint16, FITS, 2, uint16_t, uint8_t)
ASCSIM_EXACT(asc_uint82uint32, FITS, 4, uint32_t, uint8_t)

#undef ASCSIM_CAST
#undef ASCSIM_PARTS_1
#undef ASCSIM_PARTS_2
#undef ASCSIM_PARTS_4
#undef ASCSIM_FITS
#undef ASCSIM_CLAMPS
#undef ASCSIM_EXACT
#undef ASCSIM_NEAREST
#undef ASCSIM_HYBRID
#undef ASCSIM_ROUNDED
#undef ASCSIM_ROUNDED_OR_ODD
