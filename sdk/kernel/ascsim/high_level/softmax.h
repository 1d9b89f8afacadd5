// SoftMax, its logarithmic and flash forms, and its gradient.
#pragma once

#include "ascsim/high_level/arguments.h"
#include "ascsim/high_level/tiling_structs.h"
#include "ascsim/type_sets.h"

namespace AscendC {

enum class SoftmaxMode { SOFTMAX_NORMAL, SOFTMAX_OUTPUT_WITHOUT_BRC };

struct SoftmaxConfig {
  constexpr SoftmaxConfig(bool checks_tiling, uint32_t rows = 0, uint32_t columns = 0, SoftmaxMode output = {})
      : isCheckTiling(checks_tiling), oriSrcM(rows), oriSrcK(columns), mode(output) {}

  bool isCheckTiling;
  uint32_t oriSrcM;
  uint32_t oriSrcK;
  SoftmaxMode mode;
};
inline constexpr SoftmaxConfig SOFTMAX_DEFAULT_CFG{true};

struct SoftMaxShapeInfo {
  uint32_t srcM = 0;
  uint32_t srcK = 0;
  uint32_t oriSrcM = 0;
  uint32_t oriSrcK = 0;
};

struct SoftMaxParams {
  uint32_t srcM = 0;
  uint32_t srcK = 0;
  uint32_t oriSrcM = 0;
  uint32_t oriSrcK = 0;
  uint32_t loopCnt = 1;
  uint32_t splitMeanCnt = 8;
  float alpha = 0.9375F;
};

}  // namespace AscendC

namespace ascsim::high_level {

using Softmax = abi::SoftmaxCall::Form;

// A call that gives no shape takes that of its source, whose leading axes together are the rows.
template <class T, class Shape>
ASCSIM_INLINE AscendC::SoftMaxShapeInfo shape_of(const AscendC::LocalTensor<T>& src, const Shape& shape, bool is_nz) {
  if (is_nz) abi::unsupported("a softmax of the cube unit's NZ format");
  if (shape.srcM != 0 && shape.srcK != 0) return {shape.srcM, shape.srcK, shape.oriSrcM, shape.oriSrcK};
  const AscendC::ShapeInfo own = src.GetShapeInfo();
  if (own.shapeDim == 0 || own.originalShapeDim == 0) return {};
  AscendC::SoftMaxShapeInfo rows{1, own.shape[own.shapeDim - 1], 1, own.originalShape[own.originalShapeDim - 1]};
  for (int axis = 0; axis + 1 < own.shapeDim; ++axis) rows.srcM *= own.shape[axis];
  for (int axis = 0; axis + 1 < own.originalShapeDim; ++axis) rows.oriSrcM *= own.originalShape[axis];
  return rows;
}

template <class T>
ASCSIM_INLINE abi::SoftmaxCall softmax_call(Softmax form, const AscendC::LocalTensor<T>& dst,
                                            const AscendC::LocalTensor<T>& src, const Work& work,
                                            const AscendC::SoftMaxShapeInfo& shape, abi::RowStatistics out = {},
                                            abi::RowStatistics in = {}, abi::Argument rescale = {}) {
  ASCSIM_TAKES("a softmax", T, if_extended(kFloats))
  return {form, arg(dst), arg(src), work, {shape.oriSrcM, shape.oriSrcK, shape.srcK}, shape.srcM, out, in, rescale};
}

template <class T>
ASCSIM_INLINE void softmax_gradient(const char* api, const AscendC::LocalTensor<T>& dst,
                                    const AscendC::LocalTensor<T>& gradient, const AscendC::LocalTensor<T>& src,
                                    const Work& work, const AscendC::SoftMaxShapeInfo& shape, bool sums_only) {
  ASCSIM_TAKES("a softmax", T, if_extended(kFloats))
  abi::softmax_gradient(
      api,
      {arg(dst), arg(gradient), arg(src), work, {shape.oriSrcM, shape.oriSrcK, shape.srcK}, shape.srcM, sums_only});
}

}  // namespace ascsim::high_level

// Kernels may name the element type; both it and that of the statistics follow from the arguments anyway.
#define ASCSIM_OPTIONS                                                                \
  bool isReuseSource = false, bool isBasicBlock = false, bool isDataFormatNZ = false, \
       const SoftmaxConfig &config = SOFTMAX_DEFAULT_CFG
#define ASCSIM_SAME_OPTIONS isReuseSource, isBasicBlock, isDataFormatNZ, config
#define ASCSIM_DATA const LocalTensor<T>&
#define ASCSIM_STATISTIC const LocalTensor<S>&
#define ASCSIM_SHAPE [[maybe_unused]] const SoftMaxTiling &tiling, const SoftMaxShapeInfo &shape = {}
#define ASCSIM_WORK ascsim::high_level::Work

namespace AscendC {

template <class Named = void, ASCSIM_OPTIONS, class T, class S>
ASCSIM_API void SoftMax(ASCSIM_DATA dst, ASCSIM_STATISTIC sum, ASCSIM_STATISTIC max, ASCSIM_DATA src, ASCSIM_WORK work,
                        ASCSIM_SHAPE) {
  using namespace ascsim::high_level;
  ascsim::abi::softmax(
      softmax_call(Softmax::Plain, dst, src, work, shape_of(src, shape, isDataFormatNZ), {arg(sum), arg(max)}));
}
template <class Named = void, ASCSIM_OPTIONS, class T, class S>
ASCSIM_API void SoftMax(ASCSIM_DATA dst, ASCSIM_STATISTIC sum, ASCSIM_STATISTIC max, ASCSIM_DATA src, ASCSIM_SHAPE) {
  SoftMax<T, ASCSIM_SAME_OPTIONS>(dst, sum, max, src, ASCSIM_WORK(), tiling, shape);
}

template <class T, bool isReuseSource = false, bool isBasicBlock = false,
          const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>
ASCSIM_API void SoftMax(ASCSIM_DATA dst, ASCSIM_DATA src, ASCSIM_WORK work, ASCSIM_SHAPE) {
  using namespace ascsim::high_level;
  ascsim::abi::SoftmaxCall call = softmax_call(Softmax::Plain, dst, src, work, shape_of(src, shape, false));
  call.reuses_source = isReuseSource;
  ascsim::abi::softmax(call);
}
template <class T, bool isReuseSource = false, bool isBasicBlock = false,
          const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>
ASCSIM_API void SoftMax(ASCSIM_DATA dst, ASCSIM_DATA src, ASCSIM_SHAPE) {
  SoftMax<T, isReuseSource>(dst, src, ASCSIM_WORK(), tiling, shape);
}

template <class T, bool isReuseSource = false, bool isDataFormatNZ = false>
ASCSIM_API void LogSoftMax(ASCSIM_DATA dst, ASCSIM_DATA sum, ASCSIM_DATA max, ASCSIM_DATA src,
                           const LocalTensor<uint8_t>& work, const LogSoftMaxTiling& /*tiling*/,
                           const SoftMaxShapeInfo& shape = {}) {
  using namespace ascsim::high_level;
  ascsim::abi::softmax(
      softmax_call(Softmax::Log, dst, src, work, shape_of(src, shape, isDataFormatNZ), {arg(sum), arg(max)}));
}

template <class Named = void, ASCSIM_OPTIONS, class T, class S>
ASCSIM_API void SimpleSoftMax(ASCSIM_DATA dst, ASCSIM_STATISTIC sum, ASCSIM_STATISTIC max, ASCSIM_DATA src,
                              ASCSIM_WORK work, ASCSIM_SHAPE) {
  using namespace ascsim::high_level;
  ascsim::abi::softmax(
      softmax_call(Softmax::Simple, dst, src, work, shape_of(src, shape, isDataFormatNZ), {}, {arg(sum), arg(max)}));
}
template <class Named = void, ASCSIM_OPTIONS, class T, class S>
ASCSIM_API void SimpleSoftMax(ASCSIM_DATA dst, ASCSIM_STATISTIC sum, ASCSIM_STATISTIC max, ASCSIM_DATA src,
                              ASCSIM_SHAPE) {
  SimpleSoftMax<T, ASCSIM_SAME_OPTIONS>(dst, sum, max, src, ASCSIM_WORK(), tiling, shape);
}

template <class Named = void, bool isReuseSource = false, bool isBasicBlock = false, class T, class S>
ASCSIM_API void SoftmaxFlash(ASCSIM_DATA dst, ASCSIM_STATISTIC sum, ASCSIM_STATISTIC max, ASCSIM_DATA src,
                             ASCSIM_DATA expMax, ASCSIM_STATISTIC inSum, ASCSIM_STATISTIC inMax, ASCSIM_WORK work,
                             const SoftMaxTiling& /*tiling*/, bool isUpdate = false,
                             const SoftMaxShapeInfo& shape = {}) {
  using namespace ascsim::high_level;
  ascsim::abi::softmax(softmax_call(Softmax::Flash, dst, src, work, shape_of(src, shape, false), {arg(sum), arg(max)},
                                    {arg_if(isUpdate, inSum), arg_if(isUpdate, inMax)}, arg_if(isUpdate, expMax)));
}
template <class Named = void, bool isReuseSource = false, bool isBasicBlock = false, class T, class S>
ASCSIM_API void SoftmaxFlash(ASCSIM_DATA dst, ASCSIM_STATISTIC sum, ASCSIM_STATISTIC max, ASCSIM_DATA src,
                             ASCSIM_DATA expMax, ASCSIM_STATISTIC inSum, ASCSIM_STATISTIC inMax,
                             const SoftMaxTiling& tiling, bool isUpdate = false, const SoftMaxShapeInfo& shape = {}) {
  SoftmaxFlash(dst, sum, max, src, expMax, inSum, inMax, ASCSIM_WORK(), tiling, isUpdate, shape);
}

// `ownMax` is the maximum of these columns alone.
template <class Named = void, bool isUpdate = false, ASCSIM_OPTIONS, class T, class S>
ASCSIM_API void SoftmaxFlashV2(ASCSIM_DATA dst, ASCSIM_STATISTIC ownMax, ASCSIM_STATISTIC sum, ASCSIM_STATISTIC max,
                               ASCSIM_DATA src, ASCSIM_DATA expMax, ASCSIM_STATISTIC inSum, ASCSIM_STATISTIC inMax,
                               ASCSIM_WORK work, ASCSIM_SHAPE) {
  using namespace ascsim::high_level;
  ascsim::abi::SoftmaxCall call =
      softmax_call(Softmax::FlashV2, dst, src, work, shape_of(src, shape, isDataFormatNZ), {arg(sum), arg(max)},
                   {arg_if(isUpdate, inSum), arg_if(isUpdate, inMax)}, arg_if(isUpdate, expMax));
  call.own_max = arg_if(isUpdate && &ownMax != &max, ownMax);
  call.is_basic_block = isBasicBlock;
  call.packs_statistics = config.mode == SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC;
  ascsim::abi::softmax(call);
}
template <class Named = void, bool isUpdate = false, ASCSIM_OPTIONS, class T, class S>
ASCSIM_API void SoftmaxFlashV2(ASCSIM_DATA dst, ASCSIM_STATISTIC ownMax, ASCSIM_STATISTIC sum, ASCSIM_STATISTIC max,
                               ASCSIM_DATA src, ASCSIM_DATA expMax, ASCSIM_STATISTIC inSum, ASCSIM_STATISTIC inMax,
                               ASCSIM_SHAPE) {
  SoftmaxFlashV2<T, isUpdate, ASCSIM_SAME_OPTIONS>(dst, ownMax, sum, max, src, expMax, inSum, inMax, ASCSIM_WORK(),
                                                   tiling, shape);
}
template <class Named = void, bool isUpdate = false, ASCSIM_OPTIONS, class T, class S>
ASCSIM_API void SoftmaxFlashV2(ASCSIM_DATA dst, ASCSIM_STATISTIC sum, ASCSIM_STATISTIC max, ASCSIM_DATA src,
                               ASCSIM_DATA expMax, ASCSIM_STATISTIC inSum, ASCSIM_STATISTIC inMax, ASCSIM_WORK work,
                               ASCSIM_SHAPE) {
  SoftmaxFlashV2<T, isUpdate, ASCSIM_SAME_OPTIONS>(dst, max, sum, max, src, expMax, inSum, inMax, work, tiling, shape);
}
template <class Named = void, bool isUpdate = false, ASCSIM_OPTIONS, class T, class S>
ASCSIM_API void SoftmaxFlashV2(ASCSIM_DATA dst, ASCSIM_STATISTIC sum, ASCSIM_STATISTIC max, ASCSIM_DATA src,
                               ASCSIM_DATA expMax, ASCSIM_STATISTIC inSum, ASCSIM_STATISTIC inMax, ASCSIM_SHAPE) {
  SoftmaxFlashV2<T, isUpdate, ASCSIM_SAME_OPTIONS>(dst, max, sum, max, src, expMax, inSum, inMax, tiling, shape);
}

template <class T, class S, bool isUpdate = false, ASCSIM_OPTIONS>
ASCSIM_API void SoftmaxFlashV3(ASCSIM_DATA dst, ASCSIM_STATISTIC mean, ASCSIM_STATISTIC sum, ASCSIM_STATISTIC max,
                               ASCSIM_DATA src, ASCSIM_DATA expMax, ASCSIM_STATISTIC inMean, ASCSIM_STATISTIC inSum,
                               ASCSIM_STATISTIC inMax, ASCSIM_WORK work, const SoftMaxTiling& /*tiling*/,
                               const SoftMaxParams& params) {
  using namespace ascsim::high_level;
  ascsim::abi::SoftmaxCall call = softmax_call(
      Softmax::FlashV3, dst, src, work, shape_of(src, params, isDataFormatNZ), {arg(sum), arg(max), arg(mean)},
      {arg_if(isUpdate, inSum), arg_if(isUpdate, inMax), arg_if(isUpdate, inMean)}, arg_if(isUpdate, expMax));
  call.round = params.loopCnt;
  call.pieces = params.splitMeanCnt;
  call.alpha = params.alpha;
  ascsim::abi::softmax(call);
}
template <class T, class S, bool isUpdate = false, ASCSIM_OPTIONS>
ASCSIM_API void SoftmaxFlashV3(ASCSIM_DATA dst, ASCSIM_STATISTIC mean, ASCSIM_STATISTIC sum, ASCSIM_STATISTIC max,
                               ASCSIM_DATA src, ASCSIM_DATA expMax, ASCSIM_STATISTIC inMean, ASCSIM_STATISTIC inSum,
                               ASCSIM_STATISTIC inMax, const SoftMaxTiling& tiling, const SoftMaxParams& params) {
  SoftmaxFlashV3<T, S, isUpdate, ASCSIM_SAME_OPTIONS>(dst, mean, sum, max, src, expMax, inMean, inSum, inMax,
                                                      ASCSIM_WORK(), tiling, params);
}

template <class T, bool isReuseSource = false, bool isDataFormatNZ = false>
ASCSIM_API void SoftmaxGrad(ASCSIM_DATA dst, ASCSIM_DATA gradient, ASCSIM_DATA src, ASCSIM_WORK work,
                            const SoftMaxTiling& /*tiling*/, bool isFront = false, const SoftMaxShapeInfo& shape = {}) {
  using namespace ascsim::high_level;
  softmax_gradient("SoftmaxGrad", dst, gradient, src, work, shape_of(src, shape, isDataFormatNZ), isFront);
}
template <class T, bool isReuseSource = false, bool isDataFormatNZ = false>
ASCSIM_API void SoftmaxGrad(ASCSIM_DATA dst, ASCSIM_DATA gradient, ASCSIM_DATA src, const SoftMaxTiling& tiling,
                            bool isFront = false, const SoftMaxShapeInfo& shape = {}) {
  SoftmaxGrad<T, isReuseSource, isDataFormatNZ>(dst, gradient, src, ASCSIM_WORK(), tiling, isFront, shape);
}

template <class T, bool isBasicBlock = false, bool isDataFormatNZ = false>
ASCSIM_API void SoftmaxGradFront(ASCSIM_DATA dst, ASCSIM_DATA gradient, ASCSIM_DATA src, ASCSIM_WORK work,
                                 ASCSIM_SHAPE) {
  using namespace ascsim::high_level;
  softmax_gradient("SoftmaxGradFront", dst, gradient, src, work, shape_of(src, shape, isDataFormatNZ), true);
}
template <class T, bool isBasicBlock = false, bool isDataFormatNZ = false>
ASCSIM_API void SoftmaxGradFront(ASCSIM_DATA dst, ASCSIM_DATA gradient, ASCSIM_DATA src, ASCSIM_SHAPE) {
  SoftmaxGradFront<T, isBasicBlock, isDataFormatNZ>(dst, gradient, src, ASCSIM_WORK(), tiling, shape);
}

template <class T, class S, bool isDataFormatNZ = false, uint8_t stepSizeMode = 0>
ASCSIM_API bool AdjustSoftMaxRes(ASCSIM_DATA result, ASCSIM_STATISTIC max, uint32_t from, std::common_type_t<T> to,
                                 const SoftMaxShapeInfo& shape) {
  using namespace ascsim::high_level;
  const SoftMaxShapeInfo whole = shape_of(result, shape, isDataFormatNZ);
  return ascsim::abi::adjust_softmax(arg(result), arg(max), from, ascsim::abi::bits_from(to),
                                     {whole.srcM, whole.srcK, whole.srcK}, stepSizeMode != 0);
}

// The form that kernels call. It fills the fields that give the shape, as no call here reads the plan of rounds.
constexpr SoftMaxTiling SoftMaxFlashV2TilingFunc(const SoftMaxShapeInfo& shape, uint32_t /*typeSize*/,
                                                 uint32_t statisticSize, uint32_t /*workBytes*/,
                                                 bool /*isUpdate*/ = false, bool /*isBasicBlock*/ = false,
                                                 bool /*isDataFormatNZ*/ = false, bool /*isFlashOutputBrc*/ = false) {
  const uint32_t per_block = 32 / statisticSize;
  return {shape.srcM, shape.srcK, shape.srcM * shape.srcK, shape.srcM, per_block, shape.srcM * per_block};
}

}  // namespace AscendC

#undef ASCSIM_OPTIONS
#undef ASCSIM_SAME_OPTIONS
#undef ASCSIM_DATA
#undef ASCSIM_STATISTIC
#undef ASCSIM_SHAPE
#undef ASCSIM_WORK
