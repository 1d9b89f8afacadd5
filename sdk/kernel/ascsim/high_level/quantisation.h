// Scaling to and from narrow types, in the forms that both chips have.
#pragma once

#include "ascsim/abi/high_level_data.h"
#include "ascsim/high_level/arguments.h"
#include "ascsim/high_level/quantisation_rules.h"

namespace AscendC {

struct AscendQuantConfig {
  constexpr AscendQuantConfig(uint32_t count, uint32_t offsets, uint32_t scales, uint32_t work_size,
                              bool has_offset = false, int32_t axis = 1, RoundMode mode = RoundMode::CAST_RINT)
      : calcCount(count),
        offsetCount(offsets),
        scaleCount(scales),
        workLocalSize(work_size),
        hasOffset(has_offset),
        kDim(axis),
        roundMode(mode) {}
  constexpr AscendQuantConfig(bool has_offset, int32_t axis = 1, RoundMode mode = RoundMode::CAST_RINT)
      : AscendQuantConfig(0, 0, 0, 0, has_offset, axis, mode) {}

  // If none that a call needs is 0, they take the place of its arguments.
  uint32_t calcCount;
  uint32_t offsetCount;
  uint32_t scaleCount;
  uint32_t workLocalSize;
  bool hasOffset;
  int32_t kDim;
  RoundMode roundMode;
};
inline constexpr AscendQuantConfig ASCEND_QUANT_DEFAULT_CFG{false};

enum class DeQuantMode : uint8_t { DEQUANT_WITH_SINGLE_ROW, DEQUANT_WITH_MULTI_ROW };

struct DequantParams {
  uint32_t m;
  uint32_t n;
  uint32_t calCount;
};

struct AntiQuantShapeInfo {
  uint32_t offsetHeight = 0;
  uint32_t offsetWidth = 0;
  uint32_t scaleHeight = 0;
  uint32_t scaleWidth = 0;
};

}  // namespace AscendC

namespace ascsim::high_level {

using Scaling = abi::ScalingCall::Kind;

// A scalar keeps its own type.
template <class Value>
ASCSIM_INLINE abi::Argument factor(const Value& value, bool is_used = true) {
  return is_used ? arg<std::conditional_t<operands::kIsTensor<Value>, float, Value>>(value) : abi::Argument{};
}

template <class D, class S>
ASCSIM_INLINE void quantise(const AscendC::LocalTensor<D>& dst, const S& src, abi::Argument scale, abi::Argument offset,
                            const Work& work, uint32_t columns, uint32_t count) {
  ASCSIM_TAKES("AscendQuant", typename S::PrimType, if_extended(kAllFloats))
  constexpr abi::ElementType kTo = abi::kElementType<D>;
  constexpr bool kInHalves = kTo == abi::ElementType::Int8 || kTo == abi::ElementType::Hifloat8;
  abi::scale_lanes("AscendQuant", {kInHalves ? Scaling::QuantiseInHalves : Scaling::Quantise,
                                   arg(dst),
                                   arg(src),
                                   scale,
                                   offset,
                                   work,
                                   {columns == 0 ? 0 : count / columns, columns, columns},
                                   0,
                                   1});
}

// The source has k rows or, transposed, k columns; the scales cut that axis into equal groups.
template <bool kTransposed, class D, class S, class Scale>
ASCSIM_INLINE void antiquantise(const D& dst, const S& src, abi::Argument offset, const Scale& scale, const Work& work,
                                uint32_t k, const AscendC::AntiQuantShapeInfo& shape) {
  ASCSIM_TAKES("the dst of AscendAntiQuant", typename D::PrimType, if_extended(kOnlyHalf | kBfloat16))
  const uint32_t n = k == 0 ? 0 : src.GetSize() / k;
  uint32_t groups = kTransposed ? shape.scaleWidth : shape.scaleHeight;
  if constexpr (operands::kIsTensor<Scale>) {
    if (groups == 0) groups = scale.GetShapeInfo().shape[kTransposed ? 1 : 0];
    if (groups == 0 && n > 0) groups = scale.GetSize() / n;
  }
  const uint32_t group = groups == 0 ? 0 : (k + groups - 1) / groups;
  abi::scale_lanes("AscendAntiQuant", {Scaling::Antiquantise, arg(dst), arg(src), factor(scale), offset, work,
                                       kTransposed ? abi::RowShape{n, k, k} : abi::RowShape{k, n, n},
                                       kTransposed ? 1 : group, kTransposed ? group : 1});
}

}  // namespace ascsim::high_level

#define ASCSIM_TENSORS const LocalTensor<D>&dst, const LocalTensor<S>&src
#define ASCSIM_WORK ascsim::high_level::Work
#define ASCSIM_COUNT ascsim::high_level::Count

// Kernels name the source's type, or both types; they follow from the arguments anyway.
#define ASCSIM_QUANT_TEMPLATE                               \
  template <class Named = void, bool isReuseSource = false, \
            const AscendQuantConfig& config = ASCEND_QUANT_DEFAULT_CFG, class D, class S>

namespace AscendC {

ASCSIM_QUANT_TEMPLATE
ASCSIM_API void AscendQuant(ASCSIM_TENSORS, ASCSIM_WORK work, float scale, float offset, ASCSIM_COUNT count = {}) {
  using namespace ascsim::high_level;
  if constexpr (config.calcCount != 0) {
    count = config.calcCount;
    ascsim::abi::limit_work("AscendQuant", work, config.workLocalSize);
  }
  quantise(dst, src, arg(scale), arg(offset), work, count.of(src, src), count.of(src, src));
}
ASCSIM_QUANT_TEMPLATE
ASCSIM_API void AscendQuant(ASCSIM_TENSORS, ASCSIM_WORK work, const LocalTensor<S>& scale, std::common_type_t<S> offset,
                            ASCSIM_COUNT scales = {}, ASCSIM_COUNT count = {}) {
  using namespace ascsim::high_level;
  if constexpr (config.calcCount != 0 && config.scaleCount != 0) {
    scales = config.scaleCount;
    count = config.calcCount;
    ascsim::abi::limit_work("AscendQuant", work, config.workLocalSize);
  }
  quantise(dst, src, arg(scale), factor(offset), work, scales.of(scale, scale), count.of(src, src));
}
ASCSIM_QUANT_TEMPLATE
ASCSIM_API void AscendQuant(ASCSIM_TENSORS, ASCSIM_WORK work, const LocalTensor<S>& scale, const LocalTensor<S>& offset,
                            ASCSIM_COUNT scales = {}, ASCSIM_COUNT /*offsets*/ = {}, ASCSIM_COUNT count = {}) {
  using namespace ascsim::high_level;
  if constexpr (config.calcCount != 0 && config.scaleCount != 0 && config.offsetCount != 0) {
    scales = config.scaleCount;
    count = config.calcCount;
    ascsim::abi::limit_work("AscendQuant", work, config.workLocalSize);
  }
  quantise(dst, src, arg(scale), arg(offset), work, scales.of(scale, scale), count.of(src, src));
}
ASCSIM_QUANT_TEMPLATE
ASCSIM_API void AscendQuant(ASCSIM_TENSORS, float scale, float offset, ASCSIM_COUNT count = {}) {
  AscendQuant<Named, isReuseSource, config>(dst, src, ASCSIM_WORK(), scale, offset, count);
}
template <class Named = void, bool isReuseSource = false, const AscendQuantConfig& config = ASCEND_QUANT_DEFAULT_CFG,
          class D, class S, class... Rest>
ASCSIM_API void AscendQuant(ASCSIM_TENSORS, const LocalTensor<S>& scale, Rest... rest) {
  AscendQuant<Named, isReuseSource, config>(dst, src, ASCSIM_WORK(), scale, rest...);
}
template <class D, class S, bool isReuseSource = false, class... Rest>
ASCSIM_API void AscendQuant(const LocalTensor<std::common_type_t<D>>& dst, const LocalTensor<S>& src, Rest... rest) {
  AscendQuant(dst, src, rest...);
}

#define ASCSIM_DEQUANT_TEMPLATE template <class D, class Scale, DeQuantMode mode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW>

// Each takes its scales as a tensor, or as one value.
#define ASCSIM_DEQUANT(Scales)                                                                                         \
  ASCSIM_DEQUANT_TEMPLATE                                                                                              \
  ASCSIM_API void AscendDequant(const LocalTensor<D>& dst, const LocalTensor<int32_t>& src, Scales scale,              \
                                ASCSIM_WORK work, DequantParams shape) {                                               \
    using namespace ascsim::high_level;                                                                                \
    ASCSIM_RULE(                                                                                                       \
        (ascsim::operands::kIsTensor<std::decay_t<Scales>> ? kDequantisesChannels<D, Scale> : kDequantises<D, Scale>), \
        "AscendDequant has no such pair of dst and scale")                                                             \
    const uint32_t count = shape.calCount;                                                                             \
    if (mode == DeQuantMode::DEQUANT_WITH_SINGLE_ROW && shape.m == 1 && count > 0 && count * sizeof(D) % 32 == 0 &&    \
        shape.n % count == 0) {                                                                                        \
      shape = {shape.n / count, count, count};                                                                         \
    }                                                                                                                  \
    ascsim::abi::scale_lanes(                                                                                          \
        "AscendDequant",                                                                                               \
        {Scaling::Dequantise, arg(dst), arg(src), factor(scale), {}, work, {shape.m, count, shape.n}, 0, 1});          \
  }                                                                                                                    \
  ASCSIM_DEQUANT_TEMPLATE                                                                                              \
  ASCSIM_API void AscendDequant(const LocalTensor<D>& dst, const LocalTensor<int32_t>& src, Scales scale,              \
                                DequantParams shape) {                                                                 \
    AscendDequant<D, Scale, mode>(dst, src, scale, ASCSIM_WORK(), shape);                                              \
  }

ASCSIM_DEQUANT(const LocalTensor<Scale>&)
ASCSIM_DEQUANT(Scale)

// Rows are as long as the scales, and the count may end within one.
ASCSIM_DEQUANT_TEMPLATE
ASCSIM_API void AscendDequant(const LocalTensor<D>& dst, const LocalTensor<int32_t>& src,
                              const LocalTensor<Scale>& scale, ASCSIM_WORK work, ASCSIM_COUNT count = {}) {
  constexpr DeQuantMode kAsGiven = DeQuantMode::DEQUANT_WITH_MULTI_ROW;
  const uint32_t n = scale.GetSize();
  const uint32_t rows = n == 0 ? 0 : count.of(src, src) / n;
  AscendDequant<D, Scale, kAsGiven>(dst, src, scale, work, DequantParams{rows, n, n});
  AscendDequant<D, Scale, kAsGiven>(dst[rows * n], src[rows * n], scale, work,
                                    DequantParams{1, n, count.of(src, src) - rows * n});
}
ASCSIM_DEQUANT_TEMPLATE
ASCSIM_API void AscendDequant(const LocalTensor<D>& dst, const LocalTensor<int32_t>& src,
                              const LocalTensor<Scale>& scale, ASCSIM_COUNT count = {}) {
  AscendDequant(dst, src, scale, ASCSIM_WORK(), count);
}

template <class S, class D, bool isTranspose, class Factor>
ASCSIM_API void AscendAntiQuant(ASCSIM_TENSORS, Factor offset, Factor scale, ASCSIM_WORK work, uint32_t k,
                                const AntiQuantShapeInfo& shape = {}) {
  ascsim::high_level::antiquantise<isTranspose>(dst, src, ascsim::high_level::factor(offset), scale, work, k, shape);
}
template <class S, class D, bool isTranspose, class Factor>
ASCSIM_API void AscendAntiQuant(ASCSIM_TENSORS, Factor offset, Factor scale, uint32_t k,
                                const AntiQuantShapeInfo& shape = {}) {
  AscendAntiQuant<S, D, isTranspose>(dst, src, offset, scale, ASCSIM_WORK(), k, shape);
}
template <class S, class D, bool isTranspose, class Factor>
ASCSIM_API void AscendAntiQuant(ASCSIM_TENSORS, Factor scale, ASCSIM_WORK work, uint32_t k,
                                const AntiQuantShapeInfo& shape = {}) {
  ascsim::high_level::antiquantise<isTranspose>(dst, src, {}, scale, work, k, shape);
}
template <class S, class D, bool isTranspose, class Scale>
ASCSIM_API void AscendAntiQuant(ASCSIM_TENSORS, const LocalTensor<Scale>& scale, uint32_t k,
                                const AntiQuantShapeInfo& shape = {}) {
  ascsim::high_level::antiquantise<isTranspose>(dst, src, {}, scale, ASCSIM_WORK(), k, shape);
}

}  // namespace AscendC

#undef ASCSIM_TENSORS
#undef ASCSIM_WORK
#undef ASCSIM_COUNT
#undef ASCSIM_QUANT_TEMPLATE
#undef ASCSIM_DEQUANT_TEMPLATE
#undef ASCSIM_DEQUANT
