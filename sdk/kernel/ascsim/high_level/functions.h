// Mathematical functions and activations of each lane. The macros stamp signatures only;
// sim/isa/high_level/function_table.cpp describes each call.
#pragma once

#include "ascsim/ascendc/precision.h"
#include "ascsim/high_level/arguments.h"
#include "ascsim/high_level/configs.h"
#include "ascsim/high_level/function_types.h"
#include "ascsim/type_sets.h"

namespace ascsim::high_level {

// The config of a call that names no algorithm.
struct NoChoice {
  int algo = 0;
};
inline constexpr NoChoice kNoChoice;

template <abi::Function kFunction, class T, class... Sources>
ASCSIM_INLINE void apply(const Work& work, uint32_t count, bool reuses_source, bool precisely,
                         const AscendC::LocalTensor<T>& dst, const Sources&... sources) {
  // A dst of bool says nothing of the sources.
  ASCSIM_TAKES("this function", T, (std::is_same_v<T, bool> ? on_both(kBool) : compiled(kFunction)))
  abi::apply_function(kFunction, {arg(dst), {arg<T>(sources)...}, work, count, reuses_source, precisely});
}

template <class T, class Config>
constexpr bool suits(const Config& config) {
  if constexpr (std::is_same_v<Config, AscendC::FmodConfig>) {
    return config.algo == AscendC::FmodAlgo::NORMAL || (std::is_same_v<T, float> && config.iterationNum >= 1 &&
                                                        config.iterationNum <= AscendC::FMOD_ITERATION_NUM_MAX);
  }
  return true;
}

}  // namespace ascsim::high_level

#define ASCSIM_APPLY(Name, ...) ascsim::high_level::apply<ascsim::abi::Function::Name>(__VA_ARGS__)
#define ASCSIM_WORK ascsim::high_level::Work
#define ASCSIM_COUNT ascsim::high_level::Count

// clang 14 crashes on a `config` that is a static member, unless it is reduced to a type's constant where it is named.
#define ASCSIM_PRECISELY std::bool_constant<static_cast<bool>(config.algo)>::value
#define ASCSIM_SUITS                                                           \
  ASCSIM_RULE(std::bool_constant<ascsim::high_level::suits<T>(config)>::value, \
              "ITERATION_COMPENSATION takes floats, and 1 to 11 iterations")
#define ASCSIM_CONFIGURED \
  template <class T, bool isReuseSource = false, const auto& config = ascsim::high_level::kNoChoice>

// Kernels take the addresses of these, so the plain counts are spelt as the vendor spells them.
#define ASCSIM_FUNCTION_OF_ONE(Name)                                                                             \
  ASCSIM_CONFIGURED ASCSIM_API void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                   \
                                         const LocalTensor<uint8_t>& work, uint32_t count) {                     \
    ASCSIM_APPLY(Name, work, count, isReuseSource, ASCSIM_PRECISELY, dst, src);                                  \
  }                                                                                                              \
  ASCSIM_CONFIGURED ASCSIM_API void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) { \
    ASCSIM_APPLY(Name, ASCSIM_WORK(), count, isReuseSource, ASCSIM_PRECISELY, dst, src);                         \
  }                                                                                                              \
  ASCSIM_CONFIGURED ASCSIM_API void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                   \
                                         ASCSIM_WORK work = ASCSIM_WORK()) {                                     \
    ASCSIM_APPLY(Name, work, src.GetSize(), isReuseSource, ASCSIM_PRECISELY, dst, src);                          \
  }

#define ASCSIM_FUNCTION_OF_TWO(Name, First, Second)                                                              \
  ASCSIM_CONFIGURED ASCSIM_API void Name(const LocalTensor<T>& dst, First src0, Second src1, ASCSIM_WORK work,   \
                                         ASCSIM_COUNT count = {}) {                                              \
    ASCSIM_SUITS                                                                                                 \
    ASCSIM_APPLY(Name, work, count.of(src0, src1), isReuseSource, ASCSIM_PRECISELY, dst, src0, src1);            \
  }                                                                                                              \
  ASCSIM_CONFIGURED ASCSIM_API void Name(const LocalTensor<T>& dst, First src0, Second src1, uint32_t count) {   \
    ASCSIM_SUITS                                                                                                 \
    ASCSIM_APPLY(Name, ASCSIM_WORK(), count, isReuseSource, ASCSIM_PRECISELY, dst, src0, src1);                  \
  }                                                                                                              \
  ASCSIM_CONFIGURED ASCSIM_API void Name(const LocalTensor<T>& dst, First src0, Second src1) {                   \
    ASCSIM_SUITS                                                                                                 \
    ASCSIM_APPLY(Name, ASCSIM_WORK(), ASCSIM_COUNT().of(src0, src1), isReuseSource, ASCSIM_PRECISELY, dst, src0, \
                 src1);                                                                                          \
  }

#define ASCSIM_GELU(Name)                                                                                        \
  template <class T, bool highPrecision = false, bool highPerformance = false>                                   \
  ASCSIM_API void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, ASCSIM_WORK work, uint32_t count) { \
    ASCSIM_APPLY(Name, work, count, false, false, dst, src);                                                     \
  }                                                                                                              \
  template <class T, bool highPrecision = false, bool highPerformance = false>                                   \
  ASCSIM_API void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {                   \
    Name(dst, src, ASCSIM_WORK(), count);                                                                        \
  }

#define ASCSIM_ONE_SIDED_CLAMP(Name)                                                                      \
  template <class T, bool isReuseSource = false>                                                          \
  ASCSIM_API void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, ASCSIM_WORK work,            \
                       std::common_type_t<T> limit, uint32_t count) {                                     \
    ASCSIM_APPLY(Name, work, count, false, false, dst, src, limit);                                       \
  }                                                                                                       \
  template <class T, bool isReuseSource = false>                                                          \
  ASCSIM_API void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, std::common_type_t<T> limit, \
                       uint32_t count) {                                                                  \
    Name(dst, src, ASCSIM_WORK(), limit, count);                                                          \
  }

namespace AscendC {

ASCSIM_FUNCTION_OF_ONE(Acos)
ASCSIM_FUNCTION_OF_ONE(Acosh)
ASCSIM_FUNCTION_OF_ONE(Asin)
ASCSIM_FUNCTION_OF_ONE(Asinh)
ASCSIM_FUNCTION_OF_ONE(Atan)
ASCSIM_FUNCTION_OF_ONE(Atanh)
ASCSIM_FUNCTION_OF_ONE(Cos)
ASCSIM_FUNCTION_OF_ONE(Cosh)
ASCSIM_FUNCTION_OF_ONE(Sin)
ASCSIM_FUNCTION_OF_ONE(Sinh)
ASCSIM_FUNCTION_OF_ONE(Tan)
ASCSIM_FUNCTION_OF_ONE(Tanh)
ASCSIM_FUNCTION_OF_ONE(Erf)
ASCSIM_FUNCTION_OF_ONE(Erfc)
ASCSIM_FUNCTION_OF_ONE(Lgamma)
ASCSIM_FUNCTION_OF_ONE(Digamma)
ASCSIM_FUNCTION_OF_ONE(Log)
ASCSIM_FUNCTION_OF_ONE(Log2)
ASCSIM_FUNCTION_OF_ONE(Log10)
ASCSIM_FUNCTION_OF_ONE(Ceil)
ASCSIM_FUNCTION_OF_ONE(Floor)
ASCSIM_FUNCTION_OF_ONE(Round)
ASCSIM_FUNCTION_OF_ONE(Trunc)
ASCSIM_FUNCTION_OF_ONE(Frac)
ASCSIM_FUNCTION_OF_ONE(Sign)
ASCSIM_FUNCTION_OF_ONE(Sigmoid)
ASCSIM_FUNCTION_OF_ONE(Silu)

ASCSIM_FUNCTION_OF_TWO(Fmod, const LocalTensor<T>&, const LocalTensor<T>&)
ASCSIM_FUNCTION_OF_TWO(Hypot, const LocalTensor<T>&, const LocalTensor<T>&)
ASCSIM_FUNCTION_OF_TWO(Xor, const LocalTensor<T>&, const LocalTensor<T>&)
ASCSIM_FUNCTION_OF_TWO(GeGLU, const LocalTensor<T>&, const LocalTensor<T>&)
ASCSIM_FUNCTION_OF_TWO(ReGlu, const LocalTensor<T>&, const LocalTensor<T>&)
ASCSIM_FUNCTION_OF_TWO(Power, const LocalTensor<T>&, const LocalTensor<T>&)
ASCSIM_FUNCTION_OF_TWO(Power, const LocalTensor<T>&, std::common_type_t<T>)
ASCSIM_FUNCTION_OF_TWO(Power, std::common_type_t<T>, const LocalTensor<T>&)

ASCSIM_GELU(Gelu)
ASCSIM_GELU(FasterGelu)
ASCSIM_GELU(FasterGeluV2)

ASCSIM_ONE_SIDED_CLAMP(ClampMax)
ASCSIM_ONE_SIDED_CLAMP(ClampMin)

template <class T, uint8_t taylorExpandLevel, bool isReuseSource = false>
ASCSIM_API void Exp(const LocalTensor<T>& dst, const LocalTensor<T>& src, ASCSIM_WORK work, uint32_t count) {
  ASCSIM_APPLY(Exp, work, count, isReuseSource, taylorExpandLevel > 0, dst, src, static_cast<float>(taylorExpandLevel));
}
template <class T, uint8_t taylorExpandLevel, bool isReuseSource = false>
ASCSIM_API void Exp(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
  Exp<T, taylorExpandLevel, isReuseSource>(dst, src, ASCSIM_WORK(), count);
}

template <class T, class U, bool isReuseSource = false>
ASCSIM_API void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, std::common_type_t<U> scalar,
                     const LocalTensor<uint8_t>& work, uint32_t count) {
  ASCSIM_APPLY(Axpy, work, count, false, false, dst, src, scalar, dst);
}

template <class T, bool isReuseSource = false>
ASCSIM_API void Swish(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count,
                      std::common_type_t<T> beta) {
  ASCSIM_APPLY(Swish, ASCSIM_WORK(), count, false, false, dst, src, beta);
}

template <class T, bool isReuseSource = false>
ASCSIM_API void SwiGLU(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, float beta,
                       ASCSIM_WORK work, ASCSIM_COUNT count = {}) {
  ASCSIM_TAKES("SwiGLU", T, if_extended(kFloats))
  using ascsim::high_level::arg;
  ascsim::abi::apply_function(ascsim::abi::Function::SwiGLU,
                              {arg(dst), {arg(src0), arg(src1), arg(beta)}, work, count.of(src0, src1), false, false});
}
template <class T, bool isReuseSource = false>
ASCSIM_API void SwiGLU(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, float beta,
                       ASCSIM_COUNT count = {}) {
  SwiGLU(dst, src0, src1, beta, ASCSIM_WORK(), count);
}

}  // namespace AscendC

#undef ASCSIM_APPLY
#undef ASCSIM_WORK
#undef ASCSIM_COUNT
#undef ASCSIM_PRECISELY
#undef ASCSIM_SUITS
#undef ASCSIM_CONFIGURED
#undef ASCSIM_FUNCTION_OF_ONE
#undef ASCSIM_FUNCTION_OF_TWO
#undef ASCSIM_GELU
#undef ASCSIM_ONE_SIDED_CLAMP
