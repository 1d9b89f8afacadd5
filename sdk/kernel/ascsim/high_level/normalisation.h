// LayerNorm and its relatives, its gradients, and Welford's running moments.
#pragma once

#include "ascsim/high_level/arguments.h"
#include "ascsim/high_level/configs.h"
#include "ascsim/high_level/tiling_structs.h"
#include "ascsim/type_sets.h"

namespace AscendC {

struct LayerNormConfig {
  bool isNoBeta = false;
  bool isNoGamma = false;
  bool isOnlyOutput = false;
  bool isOutputRstd = true;
};
constexpr LayerNormConfig GetLayerNormNormalConfig() { return {}; }
inline constexpr LayerNormConfig LNCFG_NORM;

struct NormalizeConfig {
  ReducePattern reducePattern = ReducePattern::AR;
  int32_t aLength = -1;
  bool isNoBeta = false;
  bool isNoGamma = false;
  bool isOnlyOutput = false;
};
constexpr NormalizeConfig GetNormalizeConfig(bool isNoBeta, bool isNoGamma) {
  return {ReducePattern::AR, -1, isNoBeta, isNoGamma};
}
inline constexpr NormalizeConfig NLCFG_NORM = GetNormalizeConfig(false, false);
inline constexpr NormalizeConfig NLCFG_NOBETA = GetNormalizeConfig(true, false);
inline constexpr NormalizeConfig NLCFG_NOGAMMA = GetNormalizeConfig(false, true);
inline constexpr NormalizeConfig NLCFG_NOOPT = GetNormalizeConfig(true, true);

struct LayerNormPara {
  uint32_t aLength;
  uint32_t rLength;
  uint32_t rLengthWithPadding;
};
using NormalizePara = LayerNormPara;

struct LayerNormGradShapeInfo {
  DataFormat dataFormat = DataFormat::ND;
};

struct WelfordUpdateConfig {
  bool isInplace = false;
};
inline constexpr WelfordUpdateConfig WFUPDATE_DEFAULT_CFG;

struct WelfordUpdateParam {
  uint32_t rnLength;
  uint32_t abLength;
  uint32_t abComputeLength;
  float nRec;
};

struct WelfordFinalizeConfig {
  bool isCorrection = false;
};
inline constexpr WelfordFinalizeConfig WFFINALIZE_DEFAULT_CFG;

struct WelfordFinalizePara {
  uint32_t rnLength;
  uint32_t abLength;
  uint32_t headCount;
  uint32_t headCountLength;
  uint32_t tailCount;
  uint32_t tailCountLength;
  float abRec;
  float rRec;
  float rRecWithCorrection = 0;
};

}  // namespace AscendC

namespace ascsim::high_level {

using Normalisation = abi::NormalisationCall::Form;

template <class Tiling>
ASCSIM_INLINE abi::RowShape rows_of(const Tiling& tiling) {
  return {tiling.bLength * tiling.sLength, tiling.originalHLength, tiling.hLength};
}

ASCSIM_INLINE void finalize(abi::Moments out, abi::Moments in, abi::Argument counts, const Work& work,
                            const AscendC::WelfordFinalizePara& para, bool corrects) {
  abi::welford_finalize({out,
                         in,
                         counts,
                         work,
                         para.rnLength,
                         para.abLength,
                         {para.headCount, para.headCountLength},
                         {para.tailCount, para.tailCountLength},
                         para.abRec,
                         para.rRec,
                         corrects ? para.rRecWithCorrection : para.rRec});
}

}  // namespace ascsim::high_level

#define ASCSIM_DATA const LocalTensor<T>&
#define ASCSIM_WEIGHTS const LocalTensor<U>&
#define ASCSIM_FLOATS const LocalTensor<float>&
#define ASCSIM_SCALAR std::common_type_t<T>
#define ASCSIM_WORK ascsim::high_level::Work

namespace AscendC {

template <class T, bool isReuseSource = false>
ASCSIM_API void LayerNorm(ASCSIM_DATA dst, ASCSIM_DATA mean, ASCSIM_DATA variance, ASCSIM_DATA src, ASCSIM_DATA gamma,
                          ASCSIM_DATA beta, ASCSIM_WORK work, ASCSIM_SCALAR epsilon, const LayerNormTiling& tiling) {
  ASCSIM_TAKES("LayerNorm", T, if_extended(kFloats))
  using namespace ascsim::high_level;
  ascsim::abi::normalise({Normalisation::LayerNorm,
                          arg(dst),
                          arg(src),
                          arg(gamma),
                          arg(beta),
                          work,
                          rows_of(tiling),
                          epsilon,
                          tiling.lastDimValueBack,
                          arg(mean),
                          arg(variance),
                          {},
                          isReuseSource});
}
template <class T, bool isReuseSource = false>
ASCSIM_API void LayerNorm(ASCSIM_DATA dst, ASCSIM_DATA mean, ASCSIM_DATA variance, ASCSIM_DATA src, ASCSIM_DATA gamma,
                          ASCSIM_DATA beta, ASCSIM_SCALAR epsilon, const LayerNormTiling& tiling) {
  LayerNorm<T, isReuseSource>(dst, mean, variance, src, gamma, beta, ASCSIM_WORK(), epsilon, tiling);
}

// `spread` gets the reciprocal of the standard deviation, or the variance.
template <class U, class T, bool isReuseSource = false, const LayerNormConfig& config = LNCFG_NORM>
ASCSIM_API void LayerNorm(ASCSIM_DATA dst, ASCSIM_FLOATS mean, ASCSIM_FLOATS spread, ASCSIM_DATA src,
                          ASCSIM_WEIGHTS gamma, ASCSIM_WEIGHTS beta, float epsilon, ASCSIM_WORK work,
                          const LayerNormPara& para, const LayerNormSeparateTiling& tiling) {
  ASCSIM_TAKES("LayerNorm", T, (Accepted{kFloats, kAllFloats}))
  using namespace ascsim::high_level;
  static_assert(!config.isOnlyOutput, "LayerNorm does not take isOnlyOutput");
  // The tiling of 950 holds the reciprocal as two factors, and that of 910b as one.
  const float reciprocal = tiling.k2Rec != 0 ? tiling.k2Rec * tiling.k2RRec : tiling.rValueBack;
  ascsim::abi::normalise({Normalisation::SeparateLayerNorm,
                          arg(dst),
                          arg(src),
                          arg_if(!config.isNoGamma, gamma),
                          arg_if(!config.isNoBeta, beta),
                          work,
                          {para.aLength, tiling.rLength, para.rLengthWithPadding},
                          epsilon,
                          reciprocal,
                          arg(mean),
                          arg_if(!config.isOutputRstd, spread),
                          arg_if(config.isOutputRstd, spread)});
}
template <class U, class T, bool isReuseSource = false, const LayerNormConfig& config = LNCFG_NORM>
ASCSIM_API void LayerNorm(ASCSIM_DATA dst, ASCSIM_FLOATS mean, ASCSIM_FLOATS spread, ASCSIM_DATA src,
                          ASCSIM_WEIGHTS gamma, ASCSIM_WEIGHTS beta, float epsilon, const LayerNormPara& para,
                          const LayerNormSeparateTiling& tiling) {
  LayerNorm<U, T, isReuseSource, config>(dst, mean, spread, src, gamma, beta, epsilon, ASCSIM_WORK(), para, tiling);
}

template <class U, class T, bool isReuseSource = false, const NormalizeConfig& config = NLCFG_NORM>
ASCSIM_API void Normalize(ASCSIM_DATA dst, ASCSIM_FLOATS rstd, ASCSIM_FLOATS mean, ASCSIM_FLOATS variance,
                          ASCSIM_DATA src, ASCSIM_WEIGHTS gamma, ASCSIM_WEIGHTS beta, ASCSIM_WORK work, float epsilon,
                          const NormalizePara& para) {
  ASCSIM_TAKES("Normalize", T, (Accepted{kFloats, kAllFloats}))
  using namespace ascsim::high_level;
  static_assert(config.reducePattern == ReducePattern::AR, "Normalize takes only the pattern AR");
  ascsim::abi::normalise({Normalisation::Normalize,
                          arg(dst),
                          arg(src),
                          arg_if(!config.isNoGamma, gamma),
                          arg_if(!config.isNoBeta, beta),
                          work,
                          {para.aLength, para.rLength, para.rLengthWithPadding},
                          epsilon,
                          0,
                          arg(mean),
                          arg(variance),
                          arg(rstd)});
}
template <class U, class T, bool isReuseSource = false, const NormalizeConfig& config = NLCFG_NORM>
ASCSIM_API void Normalize(ASCSIM_DATA dst, ASCSIM_FLOATS rstd, ASCSIM_FLOATS mean, ASCSIM_FLOATS variance,
                          ASCSIM_DATA src, ASCSIM_WEIGHTS gamma, ASCSIM_WEIGHTS beta, float epsilon,
                          const NormalizePara& para) {
  Normalize<U, T, isReuseSource, config>(dst, rstd, mean, variance, src, gamma, beta, ASCSIM_WORK(), epsilon, para);
}

template <class T, bool isBasicBlock = false>
ASCSIM_API void RmsNorm(ASCSIM_DATA dst, ASCSIM_DATA src, ASCSIM_DATA gamma, ASCSIM_WORK work, ASCSIM_SCALAR epsilon,
                        const RmsNormTiling& tiling) {
  ASCSIM_TAKES("RmsNorm", T, if_extended(kFloats))
  using namespace ascsim::high_level;
  ascsim::abi::normalise({Normalisation::RmsNorm,
                          arg(dst),
                          arg(src),
                          arg(gamma),
                          {},
                          work,
                          rows_of(tiling),
                          epsilon,
                          tiling.reciprocalOfHLength});
}
template <class T, bool isBasicBlock = false>
ASCSIM_API void RmsNorm(ASCSIM_DATA dst, ASCSIM_DATA src, ASCSIM_DATA gamma, ASCSIM_SCALAR epsilon,
                        const RmsNormTiling& tiling) {
  RmsNorm(dst, src, gamma, ASCSIM_WORK(), epsilon, tiling);
}

// The vendor calls the third operand rstd, but both chips leave the variance there.
template <class T, bool isReuseSrc = false, bool isBasicBlock = false>
ASCSIM_API void DeepNorm(ASCSIM_DATA dst, ASCSIM_DATA mean, ASCSIM_DATA variance, ASCSIM_DATA src, ASCSIM_DATA residual,
                         ASCSIM_DATA beta, ASCSIM_DATA gamma, ASCSIM_WORK work, ASCSIM_SCALAR alpha,
                         ASCSIM_SCALAR epsilon, const tiling::DeepNormTiling& tiling) {
  ASCSIM_TAKES("DeepNorm", T, if_extended(kFloats))
  using namespace ascsim::high_level;
  ascsim::abi::normalise({Normalisation::DeepNorm,
                          arg(dst),
                          arg(src),
                          arg(gamma),
                          arg(beta),
                          work,
                          rows_of(tiling),
                          epsilon,
                          tiling.lastDimValueBack,
                          arg(mean),
                          arg(variance),
                          {},
                          isReuseSrc,
                          arg(residual),
                          alpha});
}
template <class T, bool isReuseSrc = false, bool isBasicBlock = false>
ASCSIM_API void DeepNorm(ASCSIM_DATA dst, ASCSIM_DATA mean, ASCSIM_DATA variance, ASCSIM_DATA src, ASCSIM_DATA residual,
                         ASCSIM_DATA beta, ASCSIM_DATA gamma, ASCSIM_SCALAR alpha, ASCSIM_SCALAR epsilon,
                         const tiling::DeepNormTiling& tiling) {
  DeepNorm<T, isReuseSrc>(dst, mean, variance, src, residual, beta, gamma, ASCSIM_WORK(), alpha, epsilon, tiling);
}

template <class T, bool isReuseSource = false>
ASCSIM_API void LayerNormGrad(ASCSIM_DATA dx, ASCSIM_DATA normalised, ASCSIM_DATA dy, ASCSIM_DATA x,
                              ASCSIM_DATA variance, ASCSIM_DATA mean, ASCSIM_DATA gamma, ASCSIM_WORK work,
                              ASCSIM_SCALAR epsilon, const LayerNormGradTiling& tiling,
                              const LayerNormGradShapeInfo& format = {}) {
  ASCSIM_TAKES("LayerNormGrad", T, if_extended(kFloats))
  using namespace ascsim::high_level;
  if (format.dataFormat != DataFormat::ND) ascsim::abi::unsupported("LayerNormGrad of a format other than ND");
  ascsim::abi::layer_norm_gradient({arg(dx), arg(normalised), arg(dy), arg(x), arg(variance), arg(mean), arg(gamma),
                                    work, rows_of(tiling), epsilon, isReuseSource});
}
template <class T, bool isReuseSource = false>
ASCSIM_API void LayerNormGrad(ASCSIM_DATA dx, ASCSIM_DATA normalised, ASCSIM_DATA dy, ASCSIM_DATA x,
                              ASCSIM_DATA variance, ASCSIM_DATA mean, ASCSIM_DATA gamma, ASCSIM_SCALAR epsilon,
                              const LayerNormGradTiling& tiling, const LayerNormGradShapeInfo& format = {}) {
  LayerNormGrad<T, isReuseSource>(dx, normalised, dy, x, variance, mean, gamma, ASCSIM_WORK(), epsilon, tiling, format);
}

template <class T, bool isReuseSource = false>
ASCSIM_API void LayerNormGradBeta(ASCSIM_DATA dgamma, ASCSIM_DATA dbeta, ASCSIM_DATA normalised, ASCSIM_DATA dy,
                                  ASCSIM_WORK work, const LayerNormGradBetaTiling& tiling) {
  ASCSIM_TAKES("LayerNormGradBeta", T, if_extended(kFloats))
  using namespace ascsim::high_level;
  ascsim::abi::layer_norm_parameter_gradients(arg(dgamma), arg(dbeta), arg(normalised), arg(dy), work, rows_of(tiling),
                                              isReuseSource);
}
template <class T, bool isReuseSource = false>
ASCSIM_API void LayerNormGradBeta(ASCSIM_DATA dgamma, ASCSIM_DATA dbeta, ASCSIM_DATA normalised, ASCSIM_DATA dy,
                                  const LayerNormGradBetaTiling& tiling) {
  LayerNormGradBeta<T, isReuseSource>(dgamma, dbeta, normalised, dy, ASCSIM_WORK(), tiling);
}

template <class T, class U, bool isReuseSource = false, const WelfordUpdateConfig& config = WFUPDATE_DEFAULT_CFG>
ASCSIM_API void WelfordUpdate(ASCSIM_WEIGHTS mean, ASCSIM_WEIGHTS squares, ASCSIM_WEIGHTS inMean,
                              ASCSIM_WEIGHTS inSquares, ASCSIM_DATA src, ASCSIM_WORK work,
                              const WelfordUpdateParam& para) {
  ASCSIM_TAKES("WelfordUpdate", T, (Accepted{kFloats, kAllFloats}))
  using namespace ascsim::high_level;
  ascsim::abi::welford_update({{arg(mean), arg(squares)},
                               {arg(inMean), arg(inSquares)},
                               arg(src),
                               work,
                               para.abLength,
                               para.abComputeLength,
                               para.nRec,
                               config.isInplace,
                               isReuseSource});
}
template <class T, class U, bool isReuseSource = false, const WelfordUpdateConfig& config = WFUPDATE_DEFAULT_CFG>
ASCSIM_API void WelfordUpdate(ASCSIM_WEIGHTS mean, ASCSIM_WEIGHTS squares, ASCSIM_WEIGHTS inMean,
                              ASCSIM_WEIGHTS inSquares, ASCSIM_DATA src, const WelfordUpdateParam& para) {
  WelfordUpdate<T, U, isReuseSource, config>(mean, squares, inMean, inSquares, src, ASCSIM_WORK(), para);
}

template <bool isReuseSource = false, const WelfordFinalizeConfig& config = WFFINALIZE_DEFAULT_CFG>
ASCSIM_API void WelfordFinalize(ASCSIM_FLOATS mean, ASCSIM_FLOATS variance, ASCSIM_FLOATS inMean,
                                ASCSIM_FLOATS inSquares, ASCSIM_WORK work, const WelfordFinalizePara& para) {
  using namespace ascsim::high_level;
  finalize({arg(mean), arg(variance)}, {arg(inMean), arg(inSquares)}, {}, work, para, config.isCorrection);
}
template <bool isReuseSource = false, const WelfordFinalizeConfig& config = WFFINALIZE_DEFAULT_CFG>
ASCSIM_API void WelfordFinalize(ASCSIM_FLOATS mean, ASCSIM_FLOATS variance, ASCSIM_FLOATS inMean,
                                ASCSIM_FLOATS inSquares, const WelfordFinalizePara& para) {
  WelfordFinalize<isReuseSource, config>(mean, variance, inMean, inSquares, ASCSIM_WORK(), para);
}
template <bool isReuseSource = false, const WelfordFinalizeConfig& config = WFFINALIZE_DEFAULT_CFG>
ASCSIM_API void WelfordFinalize(ASCSIM_FLOATS mean, ASCSIM_FLOATS variance, ASCSIM_FLOATS inMean,
                                ASCSIM_FLOATS inSquares, const LocalTensor<int32_t>& counts, ASCSIM_WORK work,
                                const WelfordFinalizePara& para) {
  using namespace ascsim::high_level;
  finalize({arg(mean), arg(variance)}, {arg(inMean), arg(inSquares)}, arg(counts), work, para, config.isCorrection);
}
template <bool isReuseSource = false, const WelfordFinalizeConfig& config = WFFINALIZE_DEFAULT_CFG>
ASCSIM_API void WelfordFinalize(ASCSIM_FLOATS mean, ASCSIM_FLOATS variance, ASCSIM_FLOATS inMean,
                                ASCSIM_FLOATS inSquares, const LocalTensor<int32_t>& counts,
                                const WelfordFinalizePara& para) {
  WelfordFinalize<isReuseSource, config>(mean, variance, inMean, inSquares, counts, ASCSIM_WORK(), para);
}

}  // namespace AscendC

#undef ASCSIM_DATA
#undef ASCSIM_WEIGHTS
#undef ASCSIM_FLOATS
#undef ASCSIM_SCALAR
#undef ASCSIM_WORK
