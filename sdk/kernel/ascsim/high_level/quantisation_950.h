// The 950's scaling to and from narrow types by a policy: for the tensor, or for each channel, token or group.
#pragma once

#include "ascsim/high_level/quantisation.h"

namespace ascsim::high_level {

using types::ScalePolicy;

struct ScaleShape {
  uint32_t m;
  uint32_t n;
  uint32_t groupSize = 0;
};

struct CountedScaleShape {
  uint32_t m;
  uint32_t n;
  uint32_t calCount;
  uint32_t groupSize = 0;
};

// The config comes in pieces, as that of Sort does.
template <int kDim, bool kHasOffset, class D, class S, class Scale, class Offset>
ASCSIM_INLINE void scale_by_policy(const char* api, Scaling kind, ScalePolicy policy, const D& dst, const S& src,
                                   const Scale& scale, const Offset& offset, ScaleShape shape,
                                   AscendC::RoundMode mode = {}) {
  const bool groups_rows = kDim == 0;
  const uint32_t rows[] = {0, 0, 1, groups_rows ? shape.groupSize : 1};
  const uint32_t columns[] = {0, 1, 0, groups_rows ? 1 : shape.groupSize};
  const auto index = static_cast<int>(policy);
  abi::scale_lanes(api, {kind,
                         arg(dst),
                         arg(src),
                         factor(scale),
                         factor(offset, kHasOffset),
                         {},
                         {shape.m, shape.n, shape.n},
                         rows[index],
                         columns[index],
                         static_cast<uint8_t>(mode)});
}

ASCSIM_INLINE ScaleShape counted(const CountedScaleShape& shape) {
  return {shape.n == 0 ? 0 : shape.calCount / shape.n, shape.n, shape.groupSize};
}

}  // namespace ascsim::high_level

namespace AscendC {

using QuantizePolicy = ascsim::high_level::ScalePolicy;
using DequantizePolicy = QuantizePolicy;
using AntiQuantizePolicy = QuantizePolicy;
using AscendQuantPolicy = QuantizePolicy;
using AscendDeQuantPolicy = QuantizePolicy;
using AscendAntiQuantPolicy = QuantizePolicy;

using QuantizeParams = ascsim::high_level::ScaleShape;
using DequantizeParams = QuantizeParams;
using AntiQuantizeParams = QuantizeParams;
using AscendQuantParam = ascsim::high_level::CountedScaleShape;
using AscendDeQuantParam = AscendQuantParam;
using AscendAntiQuantParam = AscendQuantParam;

struct QuantizeConfig {
  QuantizePolicy policy;
  bool hasOffset;
  RoundMode roundMode = RoundMode::CAST_RINT;
  int32_t kDim = 1;
};

struct DequantizeConfig {
  DequantizePolicy policy;
  bool hasOffset = false;
  int32_t kDim = 1;
};
using AntiQuantizeConfig = DequantizeConfig;

struct AscendDeQuantConfig {
  bool hasOffset;
  int32_t kDim = 1;
};

struct AscendAntiQuantConfig {
  bool hasOffset;
  bool isTranspose;
  int32_t kDim = 1;
};

// All leave their sharedTmpBuffer alone.
#define ASCSIM_TENSORS const LocalTensor<D>&dst, const LocalTensor<S>&src
#define ASCSIM_UNUSED_WORK const LocalTensor<uint8_t>&

template <const QuantizeConfig& config, class D, class S, class Scale, class Offset>
ASCSIM_API void Quantize(ASCSIM_TENSORS, Scale scale, Offset offset, const QuantizeParams& shape) {
  using namespace ascsim::high_level;
  ascsim::types::check_policy<config.policy, config.kDim, Scale>();
  ascsim::types::check_quantise<config.policy, config.hasOffset, D, S, Scale, Offset>();
  scale_by_policy<config.kDim, config.hasOffset>("Quantize", Scaling::Quantise, config.policy, dst, src, scale, offset,
                                                 shape, config.roundMode);
}
template <const QuantizeConfig& config, class D, class S, class Scale, class Offset>
ASCSIM_API void Quantize(ASCSIM_TENSORS, ASCSIM_UNUSED_WORK, Scale scale, Offset offset, const QuantizeParams& shape) {
  Quantize<config>(dst, src, scale, offset, shape);
}

#define ASCSIM_WIDENING_API(Name, Kind, check)                                                                      \
  template <const Name##Config& config, class D, class S, class Scale, class Offset>                                \
  ASCSIM_API void Name(ASCSIM_TENSORS, Scale scale, Offset offset, const Name##Params& shape) {                     \
    using namespace ascsim::high_level;                                                                             \
    ascsim::types::check_policy<config.policy, config.kDim, Scale>();                                               \
    ascsim::types::check<config.policy, config.hasOffset, D, S, Scale, Offset>();                                   \
    scale_by_policy<config.kDim, config.hasOffset>(#Name, Scaling::Kind, config.policy, dst, src, scale, offset,    \
                                                   shape);                                                          \
  }                                                                                                                 \
  template <const Name##Config& config, class D, class S, class Scale, class Offset>                                \
  ASCSIM_API void Name(ASCSIM_TENSORS, Scale scale, Offset offset, ASCSIM_UNUSED_WORK, const Name##Params& shape) { \
    Name<config>(dst, src, scale, offset, shape);                                                                   \
  }

ASCSIM_WIDENING_API(Dequantize, Dequantise, check_dequantise)
ASCSIM_WIDENING_API(AntiQuantize, Antiquantise, check_antiquantise)

template <class D, class S, class Scale, bool isReuseSource, const AscendQuantConfig& config,
          const AscendQuantPolicy& policy, class Offset>
ASCSIM_API void AscendQuant(ASCSIM_TENSORS, const LocalTensor<Scale>& scale, Offset offset,
                            const AscendQuantParam& shape) {
  using namespace ascsim::high_level;
  ASCSIM_TAKES("AscendQuant", S, on_both(kAllFloats))
  scale_by_policy<config.kDim, config.hasOffset>("AscendQuant", Scaling::Quantise, policy, dst, src, scale, offset,
                                                 counted(shape), config.roundMode);
}
template <class D, class S, class Scale, bool isReuseSource, const AscendQuantConfig& config,
          const AscendQuantPolicy& policy, class Offset>
ASCSIM_API void AscendQuant(ASCSIM_TENSORS, ASCSIM_UNUSED_WORK, const LocalTensor<Scale>& scale, Offset offset,
                            const AscendQuantParam& shape) {
  AscendQuant<D, S, Scale, false, config, policy>(dst, src, scale, offset, shape);
}

#define ASCSIM_COUNTED_API(Name, Kind, Config, is_transposed, check)                                      \
  template <class D, class S, class Scale, const Config& config, const QuantizePolicy& policy>            \
  ASCSIM_API void Name(ASCSIM_TENSORS, const LocalTensor<Scale>& scale, const LocalTensor<Scale>& offset, \
                       const AscendQuantParam& shape) {                                                   \
    using namespace ascsim::high_level;                                                                   \
    ascsim::types::check_policy<policy, config.kDim, LocalTensor<Scale>>();                               \
    ascsim::types::check<policy, D, S, Scale>();                                                          \
    if (is_transposed) ascsim::abi::unsupported(#Name " with both a policy and isTranspose");             \
    scale_by_policy<config.kDim, config.hasOffset>(#Name, Scaling::Kind, policy, dst, src, scale, offset, \
                                                   counted(shape));                                       \
  }                                                                                                       \
  template <class D, class S, class Scale, const Config& config, const QuantizePolicy& policy>            \
  ASCSIM_API void Name(ASCSIM_TENSORS, const LocalTensor<Scale>& scale, const LocalTensor<Scale>& offset, \
                       ASCSIM_UNUSED_WORK, const AscendQuantParam& shape) {                               \
    Name<D, S, Scale, config, policy>(dst, src, scale, offset, shape);                                    \
  }

ASCSIM_COUNTED_API(AscendDequant, Dequantise, AscendDeQuantConfig, false, check_counted_dequantise)
ASCSIM_COUNTED_API(AscendAntiQuant, Antiquantise, AscendAntiQuantConfig, config.isTranspose, check_counted_antiquantise)

#undef ASCSIM_TENSORS
#undef ASCSIM_UNUSED_WORK
#undef ASCSIM_WIDENING_API
#undef ASCSIM_COUNTED_API

}  // namespace AscendC
