// A SIMT thread's conversions to and from pairs of 8-bit floats.
#pragma once

#include "ascsim/simt/casts.h"

using hifloat8x2_t = ascsim::Vector2<hifloat8_t>;
using float8_e4m3x2_t = ascsim::Vector2<fp8_e4m3fn_t>;
using float8_e5m2x2_t = ascsim::Vector2<fp8_e5m2_t>;
using __asc_fp8x2_storage_t = unsigned short;

enum __asc_fp8_interpretation_t { __ASC_E4M3, __ASC_E5M2 };
enum __asc_saturation_t { __ASC_NOSAT, __ASC_SATFINITE };

// Dependent on a template parameter, a body costs nothing until it is called.
#define ASCSIM_PAIR_CAST(name, From, To, rounding, saturates)                        \
  template <class T = To>                                                            \
  ascsim::Vector2<T> name(From pair) {                                               \
    return ascsim::thread_cast<T>(pair, ascsim::abi::Rounding::rounding, saturates); \
  }
#define ASCSIM_HIFLOAT8_CASTS(From)                                               \
  ASCSIM_PAIR_CAST(__##From##2hif82_rna, From, hifloat8_t, NearestAway, false)    \
  ASCSIM_PAIR_CAST(__##From##2hif82_rna_sat, From, hifloat8_t, NearestAway, true) \
  ASCSIM_PAIR_CAST(__##From##2hif82_rh, From, hifloat8_t, Hybrid, false)          \
  ASCSIM_PAIR_CAST(__##From##2hif82_rh_sat, From, hifloat8_t, Hybrid, true)       \
  ASCSIM_PAIR_CAST(__hif822##From, hifloat8x2_t, decltype(From::x), NearestEven, false)
ASCSIM_HIFLOAT8_CASTS(float2)
ASCSIM_HIFLOAT8_CASTS(half2)
ASCSIM_PAIR_CAST(__e4m3x22float2, float8_e4m3x2_t, float, NearestEven, false)
ASCSIM_PAIR_CAST(__e5m2x22float2, float8_e5m2x2_t, float, NearestEven, false)
#undef ASCSIM_HIFLOAT8_CASTS
#undef ASCSIM_PAIR_CAST

ASCSIM_BUILT_IN __asc_fp8x2_storage_t __asc_cvt_float2_to_fp8x2(float2 pair, __asc_saturation_t saturation,
                                                                __asc_fp8_interpretation_t format) {
  using namespace ascsim::abi;
  const auto narrow = [=](float value) {
    return convert_in_thread(ElementType::Float, format == __ASC_E4M3 ? ElementType::Fp8E4m3 : ElementType::Fp8E5m2,
                             Rounding::NearestEven, saturation == __ASC_SATFINITE, __float_as_uint(value));
  };
  return static_cast<__asc_fp8x2_storage_t>(narrow(pair.x) | narrow(pair.y) << 8);
}
