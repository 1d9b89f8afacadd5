// The 950's choices of algorithm. All give the same accurate result here, and differ only in flushing subnormals.
#pragma once

namespace AscendC {

enum class ExpAlgo { INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE };
enum class LnAlgo { INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE };
enum class ReciprocalAlgo { INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE };
enum class DivAlgo {
  INTRINSIC,
  DIFF_COMPENSATION,
  PRECISION_1ULP_FTZ_TRUE,
  PRECISION_0ULP_FTZ_TRUE,
  PRECISION_0ULP_FTZ_FALSE,
  PRECISION_1ULP_FTZ_FALSE
};
enum class SqrtAlgo {
  INTRINSIC,
  FAST_INVERSE,
  PRECISION_1ULP_FTZ_TRUE,
  PRECISION_0ULP_FTZ_FALSE,
  PRECISION_1ULP_FTZ_FALSE
};
enum class RsqrtAlgo {
  INTRINSIC,
  FAST_INVERSE,
  PRECISION_1ULP_FTZ_TRUE,
  PRECISION_0ULP_FTZ_FALSE,
  PRECISION_1ULP_FTZ_FALSE
};
enum class PowerAlgo { INTRINSIC, DOUBLE_FLOAT_TECH };

}  // namespace AscendC

namespace ascsim {

template <class Algo>
struct AlgorithmConfig {
  Algo algo = Algo::INTRINSIC;
};

// For the calls that have no choice.
struct NoConfig {};
inline constexpr NoConfig kNoConfig;

constexpr bool keeps_subnormals(NoConfig /*config*/) { return true; }
template <class Algo>
constexpr bool keeps_subnormals(AlgorithmConfig<Algo> config) {
  return config.algo == Algo::PRECISION_1ULP_FTZ_FALSE;
}
constexpr bool keeps_subnormals(AlgorithmConfig<AscendC::DivAlgo> config) {
  return config.algo >= AscendC::DivAlgo::PRECISION_0ULP_FTZ_FALSE;
}
constexpr bool keeps_subnormals(AlgorithmConfig<AscendC::SqrtAlgo> config) {
  return config.algo != AscendC::SqrtAlgo::INTRINSIC && config.algo != AscendC::SqrtAlgo::PRECISION_1ULP_FTZ_TRUE;
}
constexpr bool keeps_subnormals(AlgorithmConfig<AscendC::RsqrtAlgo> config) {
  return config.algo != AscendC::RsqrtAlgo::INTRINSIC && config.algo != AscendC::RsqrtAlgo::PRECISION_1ULP_FTZ_TRUE;
}

template <class Config>
constexpr bool refuses_halves(Config /*config*/) {
  return false;
}
constexpr bool refuses_halves(AlgorithmConfig<AscendC::DivAlgo> config) {
  using Algo = AscendC::DivAlgo;
  return config.algo == Algo::DIFF_COMPENSATION || config.algo == Algo::PRECISION_0ULP_FTZ_TRUE ||
         config.algo == Algo::PRECISION_0ULP_FTZ_FALSE;
}
constexpr bool refuses_halves(AlgorithmConfig<AscendC::SqrtAlgo> config) {
  return config.algo == AscendC::SqrtAlgo::FAST_INVERSE || config.algo == AscendC::SqrtAlgo::PRECISION_0ULP_FTZ_FALSE;
}

}  // namespace ascsim

namespace AscendC {

using ExpConfig = ascsim::AlgorithmConfig<ExpAlgo>;
using LnConfig = ascsim::AlgorithmConfig<LnAlgo>;
using ReciprocalConfig = ascsim::AlgorithmConfig<ReciprocalAlgo>;
using DivConfig = ascsim::AlgorithmConfig<DivAlgo>;
using SqrtConfig = ascsim::AlgorithmConfig<SqrtAlgo>;
using RsqrtConfig = ascsim::AlgorithmConfig<RsqrtAlgo>;
using PowerConfig = ascsim::AlgorithmConfig<PowerAlgo>;

inline constexpr ExpConfig DEFAULT_EXP_CONFIG;
inline constexpr LnConfig DEFAULT_LN_CONFIG;
inline constexpr ReciprocalConfig DEFAULT_RECIPROCAL_CONFIG;
inline constexpr DivConfig DEFAULT_DIV_CONFIG;
inline constexpr SqrtConfig DEFAULT_SQRT_CONFIG;
inline constexpr RsqrtConfig DEFAULT_RSQRT_CONFIG;
inline constexpr PowerConfig defaultPowerConfig;

}  // namespace AscendC
