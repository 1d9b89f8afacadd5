// The scratch and the tiling of BatchNorm, for [B, S, H], and of GroupNorm, for [N, C, H, W].
#pragma once

#include "ascsim/high_level/host_tiling.h"

namespace ascsim::host_tiling {

inline scratch::Rows batch_rows(const ge::Shape& padded, const ge::Shape& original, uint32_t size) {
  if (size == 0) abi::unsupported("a tiling function with a type size of 0");
  return {axis(original, 0), axis(padded, 1) * axis(padded, 2), size};
}

inline AscendC::tiling::GroupNormTiling group_norm_shape(const ge::Shape& shape, uint32_t size, uint32_t groups) {
  if (size == 0 || groups == 0) abi::unsupported("GroupNorm's tiling with no groups, or a type size of 0");
  AscendC::tiling::GroupNormTiling tiling;
  tiling.n = axis(shape, 0);
  tiling.c = axis(shape, 1);
  tiling.hw = axis(shape, 2) * axis(shape, 3);
  tiling.g = groups;
  tiling.d = tiling.c / groups;
  tiling.hwAlignSize = scratch::round_up(tiling.hw, scratch::kBlock / size);
  tiling.dhwAlignSize = tiling.d * tiling.hwAlignSize;
  tiling.inputXSize = tiling.n * tiling.c * tiling.hwAlignSize;
  tiling.meanVarSize = tiling.n * groups;
  tiling.factor = 1 / static_cast<float>(tiling.d * tiling.hw);
  return tiling;
}

}  // namespace ascsim::host_tiling

namespace AscendC {

inline bool GetBatchNormMaxMinTmpSize(const TensorShape& shape, const TensorShape& original, uint32_t typeSize,
                                      bool /*isReuseSource*/, ASCSIM_MAX_MIN, bool isBasicBlock = false) {
  const ascsim::scratch::Rows x = ascsim::host_tiling::batch_rows(shape, original, typeSize);
  if (isBasicBlock && (x.columns % 64 != 0 || x.rows % 8 != 0)) return false;
  ASCSIM_ANSWER(of_batch_norm(x, isBasicBlock));
  return true;
}

template <class Tiling>
bool GetBatchNormNDTilingInfo(const TensorShape& shape, const TensorShape& original, uint32_t bytes, uint32_t typeSize,
                              bool isReuseSource, Tiling& tiling, bool isBasicBlock = false) {
  if (shape.GetDimNum() != 3 || original.GetDimNum() != 3) return false;
  const ascsim::scratch::Rows x = ascsim::host_tiling::batch_rows(shape, original, typeSize);
  uint32_t most = 0, least = 0;
  if (!GetBatchNormMaxMinTmpSize(shape, original, typeSize, isReuseSource, most, least, isBasicBlock) ||
      bytes < least || x.count() == 0 || x.columns * typeSize % ascsim::scratch::kBlock != 0) {
    return false;
  }
  AscendC::tiling::BatchNormTiling plain;
  plain.originalBLength = x.rows;
  plain.meanVarSize = x.columns;
  plain.firstDimValueBack = 1 / static_cast<float>(x.rows);
  tiling = plain;
  return true;
}

inline void GetGroupNormMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, bool isReuseSource, uint32_t groups,
                                      ASCSIM_MAX_MIN) {
  const tiling::GroupNormTiling plain = ascsim::host_tiling::group_norm_shape(shape, typeSize, groups);
  ASCSIM_ANSWER(of_layer_norm({plain.meanVarSize, plain.dhwAlignSize, typeSize}, isReuseSource));
}

template <class Tiling>
void GetGroupNormNDTilingInfo(const TensorShape& shape, uint32_t /*bytes*/, uint32_t typeSize, bool /*isReuseSource*/,
                              uint32_t groups, Tiling& tiling) {
  tiling = ascsim::host_tiling::group_norm_shape(shape, typeSize, groups);
}

}  // namespace AscendC
