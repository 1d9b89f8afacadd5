// Sums, means and products along an axis, running sums, and progressions.
#pragma once

#include "ascsim/ascendc/reduce.h"
#include "ascsim/high_level/arguments.h"
#include "ascsim/type_sets.h"

namespace ascsim::types {

// Of the folds that take a pattern.
constexpr Accepted types_of(abi::RowFold fold) {
  if (fold == abi::RowFold::ReduceMean) return {kFloats, kOnlyFloat};
  return on_both(fold == abi::RowFold::ReduceProd ? kOnlyFloat : kOnlyFloat | Types{ElementType::Uint8});
}

}  // namespace ascsim::types

namespace AscendC {

struct SumParams {
  uint32_t outter = 1;
  uint32_t inner = 0;
  uint32_t n = 0;
};
using MeanParams = SumParams;

enum class CumSumAlgorithm { CUMSUM_ALGORITHM_LINEBYLINE, CUMSUM_ALGORITHM_SKLANSKY };

struct CumSumConfig {
  bool isLastAxis = true;
  bool isReuseSource = false;
  bool outputLastRow = false;
  CumSumAlgorithm algorithm{};
};
inline constexpr CumSumConfig defaultCumSumConfig{true, false, true};

struct CumSumInfo {
  uint32_t outter = 0;
  uint32_t inner = 0;
};

#define ASCSIM_DATA const LocalTensor<T>&
#define ASCSIM_WORK ascsim::high_level::Work

template <class T, int32_t reduceDim = -1, bool isReuseSource = false, bool isBasicBlock = false>
ASCSIM_API void Sum(ASCSIM_DATA dst, ASCSIM_DATA src, ASCSIM_WORK work, const SumParams& shape) {
  ASCSIM_TAKES("Sum", T, if_extended(kFloats))
  using ascsim::high_level::arg;
  ascsim::abi::fold_matrix({ascsim::abi::RowFold::Sum, arg(dst), arg(src), work, {shape.outter, shape.n, shape.inner}});
}
template <class T, int32_t reduceDim = -1, bool isReuseSource = false, bool isBasicBlock = false>
ASCSIM_API void Sum(ASCSIM_DATA dst, ASCSIM_DATA src, const SumParams& shape) {
  Sum(dst, src, ASCSIM_WORK(), shape);
}

template <class T, class Accumulator = T, bool isReuseSource = false, bool isBasicBlock = false, int32_t reduceDim = -1>
ASCSIM_API void Mean(ASCSIM_DATA dst, ASCSIM_DATA src, ASCSIM_WORK work, const MeanParams& shape) {
  ASCSIM_TAKES("Mean", T, if_extended(kFloats))
  using ascsim::abi::RowFold;
  using ascsim::high_level::arg;
  ascsim::abi::fold_matrix({sizeof(Accumulator) > sizeof(T) ? RowFold::MeanInFloat : RowFold::Mean,
                            arg(dst),
                            arg(src),
                            work,
                            {shape.outter, shape.n, shape.inner}});
}
template <class T, class Accumulator = T, bool isReuseSource = false, bool isBasicBlock = false, int32_t reduceDim = -1>
ASCSIM_API void Mean(ASCSIM_DATA dst, ASCSIM_DATA src, const MeanParams& shape) {
  Mean<T, Accumulator>(dst, src, ASCSIM_WORK(), shape);
}

#define ASCSIM_AXIS_API(Name)                                                                                     \
  template <class T, class pattern, bool isReuseSource = false>                                                   \
  ASCSIM_API void Name(ASCSIM_DATA dst, ASCSIM_DATA src, ASCSIM_WORK work, const uint32_t shape[], bool padded) { \
    ASCSIM_TAKES(#Name, T, types_of(ascsim::abi::RowFold::Name))                                                  \
    using ascsim::high_level::arg;                                                                                \
    constexpr bool kAlongRows = std::is_same_v<pattern, Pattern::Reduce::AR>;                                     \
    static_assert(kAlongRows || std::is_same_v<pattern, Pattern::Reduce::RA>, "the pattern is AR or RA");         \
    ascsim::abi::fold_matrix({ascsim::abi::RowFold::Name,                                                         \
                              arg(dst),                                                                           \
                              arg(src),                                                                           \
                              work,                                                                               \
                              {shape[0], shape[1], padded ? 0 : shape[1]},                                        \
                              kAlongRows,                                                                         \
                              isReuseSource});                                                                    \
  }                                                                                                               \
  template <class T, class pattern, bool isReuseSource = false>                                                   \
  ASCSIM_API void Name(ASCSIM_DATA dst, ASCSIM_DATA src, const uint32_t shape[], bool padded) {                   \
    Name<T, pattern, isReuseSource>(dst, src, ASCSIM_WORK(), shape, padded);                                      \
  }

ASCSIM_AXIS_API(ReduceMean)
ASCSIM_AXIS_API(ReduceProd)
ASCSIM_AXIS_API(ReduceAny)
ASCSIM_AXIS_API(ReduceAll)

template <class T, bool isReuseSource = false>
ASCSIM_API void ReduceXorSum(ASCSIM_DATA dst, ASCSIM_DATA src0, ASCSIM_DATA src1, ASCSIM_WORK work, uint32_t count) {
  ASCSIM_TAKES("ReduceXorSum", T, on_both({ElementType::Int16}))
  using ascsim::high_level::arg;
  ascsim::abi::sum_of_xors({arg(dst), {arg(src0), arg(src1)}, work, count, isReuseSource, false});
}
template <class T, bool isReuseSource = false>
ASCSIM_API void ReduceXorSum(ASCSIM_DATA dst, ASCSIM_DATA src0, ASCSIM_DATA src1, uint32_t count) {
  ReduceXorSum<T, isReuseSource>(dst, src0, src1, ASCSIM_WORK(), count);
}

template <class T, const CumSumConfig& config = defaultCumSumConfig>
ASCSIM_API void CumSum(ASCSIM_DATA dst, ASCSIM_DATA lastRow, ASCSIM_DATA src, ASCSIM_WORK work,
                       const CumSumInfo& shape) {
  ASCSIM_TAKES("CumSum", T, if_extended(kFloats))
  using namespace ascsim::high_level;
  ascsim::abi::cumulative_sum(arg(dst), arg_if(config.outputLastRow, lastRow), arg(src), work,
                              {shape.outter, shape.inner, shape.inner}, config.isLastAxis);
}
template <class T, const CumSumConfig& config = defaultCumSumConfig>
ASCSIM_API void CumSum(ASCSIM_DATA dst, ASCSIM_DATA lastRow, ASCSIM_DATA src, const CumSumInfo& shape) {
  CumSum<T, config>(dst, lastRow, src, ASCSIM_WORK(), shape);
}

#define ASCSIM_PROGRESSION_API(Name)                                                                              \
  template <class T>                                                                                              \
  ASCSIM_API void Name(ASCSIM_DATA dst, std::common_type_t<T> first, std::common_type_t<T> step, int32_t count) { \
    ASCSIM_TAKES(#Name, T, if_extended(kSigned16And32 | Types{ElementType::Int64}))                               \
    ascsim::abi::arange(#Name, ascsim::high_level::arg(dst), ascsim::abi::bits_from(first),                       \
                        ascsim::abi::bits_from(step), count);                                                     \
  }

ASCSIM_PROGRESSION_API(Arange)
ASCSIM_PROGRESSION_API(ArithProgression)

#undef ASCSIM_AXIS_API
#undef ASCSIM_PROGRESSION_API
#undef ASCSIM_DATA
#undef ASCSIM_WORK

}  // namespace AscendC
