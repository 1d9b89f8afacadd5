// BatchNorm and GroupNorm.
#pragma once

#include "ascsim/high_level/arguments.h"
#include "ascsim/high_level/tiling_structs.h"
#include "ascsim/type_sets.h"

#define ASCSIM_TENSORS                                                                                          \
  const LocalTensor<T>&dst, const LocalTensor<T>&mean, const LocalTensor<T>&variance, const LocalTensor<T>&src, \
      const LocalTensor<T>&gamma, const LocalTensor<T>&beta

namespace AscendC {

template <class T, bool isReuseSource = false, bool isBasicBlock = false>
ASCSIM_API void BatchNorm(ASCSIM_TENSORS, ascsim::high_level::Work work, PrimT<T> epsilon,
                          const tiling::BatchNormTiling& tiling) {
  ASCSIM_TAKES("BatchNorm", T, if_extended(kFloats))
  using ascsim::high_level::arg;
  const ascsim::abi::RowShape shape{tiling.originalBLength, tiling.meanVarSize, tiling.meanVarSize};
  ascsim::abi::batch_norm({arg(dst), arg(mean), arg(variance), arg(src), arg(gamma), arg(beta), work, shape, epsilon,
                           tiling.firstDimValueBack},
                          isBasicBlock);
}
template <class T, bool isReuseSource = false, bool isBasicBlock = false>
ASCSIM_API void BatchNorm(ASCSIM_TENSORS, PrimT<T> epsilon, const tiling::BatchNormTiling& tiling) {
  BatchNorm<T, isReuseSource, isBasicBlock>(dst, mean, variance, src, gamma, beta, ascsim::high_level::Work(), epsilon,
                                            tiling);
}

template <class T, bool isReuseSource = false>
ASCSIM_API void GroupNorm(ASCSIM_TENSORS, ascsim::high_level::Work work, PrimT<T> epsilon,
                          const tiling::GroupNormTiling& tiling) {
  ASCSIM_TAKES("GroupNorm", T, if_extended(kFloats))
  using ascsim::high_level::arg;
  const ascsim::abi::RowShape shape{tiling.n * tiling.c, tiling.hw, tiling.hwAlignSize};
  ascsim::abi::group_norm({arg(dst), arg(mean), arg(variance), arg(src), arg(gamma), arg(beta), work, shape, epsilon,
                           tiling.factor, tiling.c, tiling.d, isReuseSource});
}
template <class T, bool isReuseSource = false>
ASCSIM_API void GroupNorm(ASCSIM_TENSORS, PrimT<T> epsilon, const tiling::GroupNormTiling& tiling) {
  GroupNorm<T, isReuseSource>(dst, mean, variance, src, gamma, beta, ascsim::high_level::Work(), epsilon, tiling);
}

}  // namespace AscendC

#undef ASCSIM_TENSORS
