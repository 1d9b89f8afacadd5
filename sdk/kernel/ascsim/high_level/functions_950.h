// The functions of each lane that only the 950 has. Their configs come first, and choose nothing.
#pragma once

#include "ascsim/high_level/functions.h"
#include "ascsim/type_sets.h"

namespace ascsim::high_level {

struct ReuseConfig {
  bool isReuseSource;
};

struct ScalarIndexConfig {
  bool isReuseSource;
  int8_t scalarTensorIndex;  // which source stands for its first element, where both are tensors
};

template <abi::Function kFunction, class T, class... Sources>
ASCSIM_INLINE void apply_plainly(uint32_t count, const AscendC::LocalTensor<T>& dst, const Sources&... sources) {
  apply<kFunction>(Work(), count, false, false, dst, sources...);
}

template <class Value>
struct ElementOf {
  using Type = Value;
};
template <class T>
struct ElementOf<AscendC::LocalTensor<T>> {
  using Type = T;
};

template <class T, class A, class B>
ASCSIM_INLINE void apply_with_scalar(abi::Function function, int scalar_index, uint32_t count,
                                     const AscendC::LocalTensor<T>& dst, const A& src0, const B& src1) {
  constexpr bool kBoth = operands::kIsTensor<A> && operands::kIsTensor<B>;
  using Element = typename ElementOf<std::conditional_t<operands::kIsTensor<A>, A, B>>::Type;
  const abi::Argument first = operands::either<Element>(src0, kBoth && scalar_index == 0);
  const abi::Argument second = operands::either<Element>(src1, kBoth && scalar_index != 0);
  abi::apply_function(function, {arg(dst), {first, second}, {}, count, false, false});
}

}  // namespace ascsim::high_level

#define ASCSIM_APPLY(Name, ...) ascsim::high_level::apply_plainly<ascsim::abi::Function::Name>(__VA_ARGS__)

#define ASCSIM_CONFIG(Name, NAME)                       \
  using Name##Config = ascsim::high_level::ReuseConfig; \
  inline constexpr Name##Config DEFAULT_##NAME##_CONFIG{false};

#define ASCSIM_FUNCTION_OF_ONE(Name, NAME)                                                     \
  ASCSIM_CONFIG(Name, NAME)                                                                    \
  template <const Name##Config& config = DEFAULT_##NAME##_CONFIG, class T, class U = T>        \
  ASCSIM_API void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, uint32_t count) { \
    ASCSIM_TAKES(#Name, U, compiled(ascsim::abi::Function::Name))                              \
    ASCSIM_APPLY(Name, count, dst, src);                                                       \
  }

// These take a sharedTmpBuffer too, and leave it alone.
#define ASCSIM_FUNCTION_WITH_WORK(Name, NAME)                                                             \
  ASCSIM_FUNCTION_OF_ONE(Name, NAME)                                                                      \
  template <const Name##Config& config = DEFAULT_##NAME##_CONFIG, class T, class U = T>                   \
  ASCSIM_API void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, const LocalTensor<uint8_t>&, \
                       uint32_t count) {                                                                  \
    ASCSIM_TAKES(#Name, U, compiled(ascsim::abi::Function::Name))                                         \
    ASCSIM_APPLY(Name, count, dst, src);                                                                  \
  }

#define ASCSIM_FUNCTION_OF_TWO(Name, NAME)                                                                \
  ASCSIM_CONFIG(Name, NAME)                                                                               \
  template <const Name##Config& config = DEFAULT_##NAME##_CONFIG, class T, class U = T>                   \
  ASCSIM_API void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1, \
                       uint32_t count) {                                                                  \
    ASCSIM_TAKES(#Name, U, compiled(ascsim::abi::Function::Name))                                         \
    ASCSIM_APPLY(Name, count, dst, src0, src1);                                                           \
  }

#define ASCSIM_FUNCTION_WITH_SCALAR(Name, NAME)                                                                    \
  using Name##Config = ascsim::high_level::ScalarIndexConfig;                                                      \
  inline constexpr Name##Config DEFAULT_##NAME##_CONFIG{false, 1};                                                 \
  template <const Name##Config& config = DEFAULT_##NAME##_CONFIG, class T, class U, class S>                       \
  ASCSIM_API void Name(const LocalTensor<T>& dst, U src0, S src1, uint32_t count) {                                \
    ascsim::high_level::apply_with_scalar(ascsim::abi::Function::Name, config.scalarTensorIndex, count, dst, src0, \
                                          src1);                                                                   \
  }

namespace AscendC {

ASCSIM_FUNCTION_OF_ONE(BitwiseNot, BITWISE_NOT)
ASCSIM_FUNCTION_OF_ONE(LogicalNot, LOGICAL_NOT)
ASCSIM_FUNCTION_WITH_WORK(IsInf, IS_INF)
ASCSIM_FUNCTION_WITH_WORK(IsNan, IS_NAN)
ASCSIM_FUNCTION_WITH_WORK(Rint, RINT)
ASCSIM_FUNCTION_OF_TWO(BitwiseAnd, BITWISE_AND)
ASCSIM_FUNCTION_OF_TWO(BitwiseOr, BITWISE_OR)
ASCSIM_FUNCTION_OF_TWO(BitwiseXor, BITWISE_XOR)
ASCSIM_FUNCTION_OF_TWO(LogicalAnd, LOGICAL_AND)
ASCSIM_FUNCTION_OF_TWO(LogicalOr, LOGICAL_OR)
ASCSIM_FUNCTION_OF_TWO(LogicalXor, LOGICAL_XOR)
ASCSIM_FUNCTION_WITH_SCALAR(LogicalAnds, LOGICAL_ANDS)
ASCSIM_FUNCTION_WITH_SCALAR(LogicalOrs, LOGICAL_ORS)

template <class T, class U>
ASCSIM_API void IsFinite(const LocalTensor<U>& dst, const LocalTensor<T>& src, uint32_t count) {
  ASCSIM_TAKES("IsFinite", T, if_extended(kAllFloats))
  ASCSIM_APPLY(IsFinite, count, dst, src);
}

ASCSIM_CONFIG(Clamp, CLAMP)
template <const ClampConfig& config = DEFAULT_CLAMP_CONFIG, class T, class U, class S>
ASCSIM_API void Clamp(const LocalTensor<T>& dst, const LocalTensor<T>& src, U min, S max, uint32_t count) {
  ASCSIM_RULE((ascsim::operands::kIsTensor<U> || std::is_same_v<U, T>)&&(ascsim::operands::kIsTensor<S> ||
                                                                         std::is_same_v<S, T>),
              "the limits of Clamp must have the tensor's element type")
  ASCSIM_APPLY(Clamp, count, dst, src, min, max);
}

ASCSIM_CONFIG(Fma, FMA)
template <const FmaConfig& config = DEFAULT_FMA_CONFIG, class T>
ASCSIM_API void Fma(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
                    const LocalTensor<T>& src2, uint32_t count) {
  ASCSIM_APPLY(Fma, count, dst, src0, src1, src2);
}
template <const FmaConfig& config = DEFAULT_FMA_CONFIG, class T>
ASCSIM_API void Fma(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
                    const LocalTensor<T>& src2, const LocalTensor<uint8_t>& /*work*/, uint32_t count) {
  ASCSIM_APPLY(Fma, count, dst, src0, src1, src2);
}

ASCSIM_CONFIG(SinCos, SINCOS)
template <const SinCosConfig& config = DEFAULT_SINCOS_CONFIG, class T>
ASCSIM_API void SinCos(const LocalTensor<T>& sines, const LocalTensor<T>& cosines, const LocalTensor<T>& src,
                       ascsim::high_level::Work work, uint32_t count) {
  ascsim::high_level::apply<ascsim::abi::Function::SinOfPair>(work, count, false, false, sines, src);
  ASCSIM_APPLY(CosOfPair, count, cosines, src);
}
template <const SinCosConfig& config = DEFAULT_SINCOS_CONFIG, class T>
ASCSIM_API void SinCos(const LocalTensor<T>& sines, const LocalTensor<T>& cosines, const LocalTensor<T>& src,
                       uint32_t count) {
  SinCos(sines, cosines, src, ascsim::high_level::Work(), count);
}

template <class T, class U, class S, class V>
ASCSIM_API void Where(const LocalTensor<T>& dst, U src0, S src1, const LocalTensor<V>& condition, uint32_t count) {
  ASCSIM_RULE((ascsim::operands::kIsTensor<U> || std::is_same_v<U, T>)&&(ascsim::operands::kIsTensor<S> ||
                                                                         std::is_same_v<S, T>),
              "a scalar of Where must have the tensor's element type")
  ASCSIM_RULE(is_in<V>(kBool), "the condition of Where is a tensor of bool")
  using ascsim::high_level::arg;
  ascsim::abi::select_where({arg(dst), arg<T>(src1), arg<T>(src0), arg(condition), {}, {1, count, count}, false});
}

}  // namespace AscendC

#undef ASCSIM_APPLY
#undef ASCSIM_CONFIG
#undef ASCSIM_FUNCTION_OF_ONE
#undef ASCSIM_FUNCTION_WITH_WORK
#undef ASCSIM_FUNCTION_OF_TWO
#undef ASCSIM_FUNCTION_WITH_SCALAR
