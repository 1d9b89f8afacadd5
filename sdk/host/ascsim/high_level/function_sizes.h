// The scratch of the functions of lanes, and of sums. A function's factor is the number of its temporaries.
#pragma once

#include "ascsim/high_level/host_tiling.h"

namespace AscendC {

#define ASCSIM_PLATFORM const platform_ascendc::PlatformAscendC&

#define ASCSIM_SIZES_OF(Name, ...)                                                                                     \
  inline void Get##Name##MaxMinTmpSize(__VA_ARGS__ const TensorShape& shape, uint32_t typeSize, bool isReuseSource,    \
                                       ASCSIM_MAX_MIN) {                                                               \
    ASCSIM_ANSWER(of_function(ascsim::abi::Function::Name, count_of(shape), typeSize, isReuseSource, in_registers())); \
  }

#define ASCSIM_FACTOR_OF(Name, ...)                                                                             \
  inline void Get##Name##TmpBufferFactorSize(__VA_ARGS__ uint32_t typeSize, ASCSIM_FACTORS) {                   \
    maxLiveNodeCount =                                                                                          \
        ascsim::scratch::factor_of(ascsim::abi::Function::Name, typeSize, ascsim::host_tiling::in_registers()); \
    extraBuffer = 0;                                                                                            \
  }

#define ASCSIM_BOTH(Name) ASCSIM_SIZES_OF(Name, ) ASCSIM_FACTOR_OF(Name, )
#define ASCSIM_BOTH_BY_PLATFORM(Name) ASCSIM_SIZES_OF(Name, ASCSIM_PLATFORM, ) ASCSIM_FACTOR_OF(Name, ASCSIM_PLATFORM, )

// clang-format off
ASCSIM_BOTH(Acos) ASCSIM_BOTH(Acosh) ASCSIM_BOTH(Asin) ASCSIM_BOTH(Asinh) ASCSIM_BOTH(Atan) ASCSIM_BOTH(Atanh)
ASCSIM_BOTH(Cos) ASCSIM_BOTH(Cosh) ASCSIM_BOTH(Sin) ASCSIM_BOTH(Sinh) ASCSIM_BOTH(Tan) ASCSIM_BOTH(Tanh)
ASCSIM_BOTH(Erf) ASCSIM_BOTH(Erfc) ASCSIM_BOTH(Lgamma) ASCSIM_BOTH(Digamma) ASCSIM_BOTH(Log) ASCSIM_BOTH(Log2)
ASCSIM_BOTH(Log10) ASCSIM_BOTH(Hypot) ASCSIM_BOTH(Fmod) ASCSIM_BOTH(Axpy) ASCSIM_BOTH(Ceil) ASCSIM_BOTH(Floor)
ASCSIM_BOTH(Trunc) ASCSIM_BOTH(Frac) ASCSIM_BOTH(Sign) ASCSIM_BOTH(Clamp) ASCSIM_BOTH(Xor) ASCSIM_BOTH(GeGLU)
ASCSIM_SIZES_OF(Sigmoid, ) ASCSIM_SIZES_OF(ReGlu, ) ASCSIM_FACTOR_OF(Exp, ) ASCSIM_FACTOR_OF(SwiGLU, )

ASCSIM_BOTH_BY_PLATFORM(Round) ASCSIM_BOTH_BY_PLATFORM(Rint) ASCSIM_BOTH_BY_PLATFORM(Fma)
ASCSIM_BOTH_BY_PLATFORM(IsInf) ASCSIM_BOTH_BY_PLATFORM(IsNan)
ASCSIM_BOTH_BY_PLATFORM(BitwiseAnd) ASCSIM_BOTH_BY_PLATFORM(BitwiseOr) ASCSIM_BOTH_BY_PLATFORM(BitwiseXor)
ASCSIM_BOTH_BY_PLATFORM(BitwiseNot) ASCSIM_BOTH_BY_PLATFORM(LogicalAnd) ASCSIM_BOTH_BY_PLATFORM(LogicalAnds)
ASCSIM_BOTH_BY_PLATFORM(LogicalOr) ASCSIM_BOTH_BY_PLATFORM(LogicalOrs) ASCSIM_BOTH_BY_PLATFORM(LogicalXor)
ASCSIM_BOTH_BY_PLATFORM(LogicalNot)
    // clang-format on

    inline bool GetExpMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, bool isReuseSource, ASCSIM_MAX_MIN) {
  ASCSIM_ANSWER(of_function(ascsim::abi::Function::Exp, count_of(shape), typeSize, isReuseSource, in_registers()));
  return true;
}

inline void GetSwiGLUMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, ASCSIM_MAX_MIN, bool isReuseSource) {
  ASCSIM_ANSWER(of_function(ascsim::abi::Function::SwiGLU, count_of(shape), typeSize, isReuseSource, in_registers()));
}

inline void GetGeluMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, ASCSIM_MAX_MIN) {
  ASCSIM_ANSWER(of_function(ascsim::abi::Function::Gelu, count_of(shape), typeSize, false, in_registers()));
}
inline uint32_t GetGeluMaxTmpSize(const TensorShape& shape, uint32_t typeSize) {
  return ascsim::scratch::of_function(ascsim::abi::Function::Gelu, ascsim::host_tiling::count_of(shape), typeSize,
                                      false, false)
      .most;
}
inline uint32_t GetGeluMinTmpSize(const TensorShape& /*shape*/, uint32_t typeSize) {
  return ascsim::scratch::of_function(ascsim::abi::Function::Gelu, 0, typeSize, false, false).least;
}

// These calls need none.
inline void GetSiluTmpSize(const TensorShape&, uint32_t, bool, ASCSIM_MAX_MIN) { maxValue = minValue = 0; }
inline void GetSwishTmpSize(const TensorShape&, uint32_t, bool, ASCSIM_MAX_MIN) { maxValue = minValue = 0; }
inline void GetArangeMaxMinTmpSize(ASCSIM_MAX_MIN) { maxValue = minValue = 0; }
inline void GetArithProgressionMaxMinTmpSize(ASCSIM_MAX_MIN) { maxValue = minValue = 0; }
inline void GetWhereMaxMinTmpSize(ASCSIM_PLATFORM, const TensorShape&, uint32_t, bool, ASCSIM_MAX_MIN) {
  maxValue = minValue = 0;
}
inline void GetWhereTmpBufferFactorSize(ASCSIM_PLATFORM, uint32_t, ASCSIM_FACTORS) {
  maxLiveNodeCount = extraBuffer = 0;
}

#define ASCSIM_ANGLE_API(Name, Choice, reduces_angle)                                                      \
  inline void Get##Name##MaxMinTmpSize(Choice, const TensorShape& shape, uint32_t, bool, ASCSIM_MAX_MIN) { \
    ASCSIM_ANSWER((reduces_angle) ? of_angle_reduction(count_of(shape)) : Sizes{});                        \
  }                                                                                                        \
  inline void Get##Name##TmpBufferFactorSize(Choice, uint32_t typeSize, ASCSIM_FACTORS) {                  \
    const bool of_floats = typeSize == sizeof(float);                                                      \
    maxLiveNodeCount = !(reduces_angle) ? 0 : of_floats ? 2 : 4;                                           \
    extraBuffer = (reduces_angle) && of_floats ? ascsim::scratch::kBlock : 0;                              \
  }

ASCSIM_ANGLE_API(Sin, const SinConfig& config, config.algo == SinAlgo::RADIAN_REDUCTION)
ASCSIM_ANGLE_API(Cos, const CosConfig& config, config.algo == CosAlgo::RADIAN_REDUCTION)
ASCSIM_ANGLE_API(SinCos, ASCSIM_PLATFORM, true)

// The shape {1} stands for a scalar.
inline void GetPowerMaxMinTmpSize(const TensorShape& base, const TensorShape& exponent, bool typeIsInt,
                                  uint32_t typeSize, bool /*isReuseSource*/, ASCSIM_MAX_MIN) {
  const auto is_tensor = [](const TensorShape& shape) { return shape.GetDimNum() != 1 || shape.GetDim(0) != 1; };
  ASCSIM_ANSWER(of_power(count_of(is_tensor(base) ? base : exponent), is_tensor(base) && is_tensor(exponent), typeIsInt,
                         typeSize, in_registers()));
}
inline void GetPowerTmpBufferFactorSize(bool baseIsTensor, bool expIsTensor, bool typeIsInt, uint32_t typeSize,
                                        ASCSIM_FACTORS) {
  const bool in_registers = ascsim::host_tiling::in_registers();
  maxLiveNodeCount =
      ascsim::scratch::temporaries_of_power(baseIsTensor && expIsTensor, typeIsInt, typeSize, in_registers);
  extraBuffer = in_registers || typeIsInt ? 0 : ascsim::scratch::kRepeat;
}

inline void GetSumMaxMinTmpSize(uint32_t n, uint32_t typeSize, bool /*isReuseSource*/, ASCSIM_MAX_MIN) {
  ASCSIM_ANSWER(of_sum(n, typeSize));
}
inline void GetMeanMaxMinTmpSize(uint32_t n, uint32_t typeSize, uint32_t sumSize, bool /*isReuseSource*/,
                                 ASCSIM_MAX_MIN) {
  ASCSIM_ANSWER(of_mean(n, typeSize, sumSize));
}
inline void GetMeanTmpBufferFactorSize(uint32_t /*typeSize*/, ASCSIM_FACTORS) {
  maxLiveNodeCount = 1;
  extraBuffer = 0;
}
inline void GetReduceXorSumMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, bool isReuseSource,
                                         ASCSIM_MAX_MIN) {
  ASCSIM_ANSWER(of_xor_sum(count_of(shape), typeSize, isReuseSource));
}
inline void GetCumSumMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, bool isLastAxis, bool /*isReuseSource*/,
                                   ASCSIM_MAX_MIN) {
  ASCSIM_ANSWER(of_cumulative_sum(rows_of(shape, typeSize), isLastAxis));
}

// The vendor counts sums in floats, and takes each type but float, half and int32_t for a byte.
#define ASCSIM_AXIS_API(Name, of_rows, in_floats)                                                                     \
  inline void Get##Name##MaxMinTmpSize(const TensorShape& shape, TensorDataType type, ReducePattern pattern,          \
                                       bool /*isSrcInnerPad*/, bool isReuseSource, ASCSIM_MAX_MIN) {                  \
    const uint32_t size = (in_floats) || type == ge::DT_FLOAT || type == ge::DT_INT32 ? 4                             \
                          : type == ge::DT_FLOAT16                                    ? 2                             \
                                                                                      : 1;                                                               \
    ASCSIM_ANSWER((pattern == ReducePattern::AR ? (of_rows) : of_column_folds)(rows_of(shape, size), isReuseSource)); \
  }

ASCSIM_AXIS_API(ReduceSum, of_row_sums, true)
ASCSIM_AXIS_API(ReduceMean, of_row_sums, true)
ASCSIM_AXIS_API(ReduceProd, of_row_products, false)
ASCSIM_AXIS_API(ReduceMax, of_row_extremes, false)
ASCSIM_AXIS_API(ReduceMin, of_row_extremes, false)
ASCSIM_AXIS_API(ReduceAny, of_row_truths, false)
ASCSIM_AXIS_API(ReduceAll, of_row_truths, false)

#undef ASCSIM_PLATFORM
#undef ASCSIM_SIZES_OF
#undef ASCSIM_FACTOR_OF
#undef ASCSIM_BOTH
#undef ASCSIM_BOTH_BY_PLATFORM
#undef ASCSIM_ANGLE_API
#undef ASCSIM_AXIS_API

}  // namespace AscendC
