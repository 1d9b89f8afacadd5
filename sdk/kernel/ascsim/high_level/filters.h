// Choosing lanes: by a mask, or the largest of each row.
#pragma once

#include "ascsim/abi/high_level_data.h"
#include "ascsim/high_level/arguments.h"
#include "ascsim/high_level/configs.h"
#include "ascsim/high_level/tiling_structs.h"
#include "ascsim/type_sets.h"

namespace AscendC {

struct SelectWithBytesMaskShapeInfo {
  uint32_t firstAxis = 0;
  uint32_t srcLastAxis = 0;
  uint32_t maskLastAxis = 0;
};
using DropOutShapeInfo = SelectWithBytesMaskShapeInfo;

struct TopKInfo {
  int32_t outter = 1;
  int32_t inner = 0;
  int32_t n = 0;
};
inline constexpr TopKConfig defaultTopKConfig;

#define ASCSIM_BYTE_SELECT(Name, First, Second)                                                        \
  template <class T, class U, bool isReuseMask = true>                                                 \
  ASCSIM_API void Name(const LocalTensor<T>& dst, First src0, Second src1, const LocalTensor<U>& mask, \
                       const LocalTensor<uint8_t>& work, const SelectWithBytesMaskShapeInfo& shape) {  \
    ASCSIM_TAKES(#Name, T, if_extended(kFloats))                                                       \
    using namespace ascsim::high_level;                                                                \
    ascsim::abi::select_by_bytes(#Name, {arg(dst),                                                     \
                                         arg<T>(src0),                                                 \
                                         arg<T>(src1),                                                 \
                                         arg(mask),                                                    \
                                         Work(work),                                                   \
                                         {shape.firstAxis, shape.srcLastAxis, shape.maskLastAxis},     \
                                         isReuseMask});                                                \
  }

ASCSIM_BYTE_SELECT(Select, const LocalTensor<T>&, std::common_type_t<T>)
ASCSIM_BYTE_SELECT(Select, std::common_type_t<T>, const LocalTensor<T>&)
ASCSIM_BYTE_SELECT(SelectWithBytesMask, const LocalTensor<T>&, std::common_type_t<T>)
ASCSIM_BYTE_SELECT(SelectWithBytesMask, std::common_type_t<T>, const LocalTensor<T>&)
#undef ASCSIM_BYTE_SELECT

template <class T, bool isInitBitMode = false, uint32_t dropOutMode = 0>
ASCSIM_API void DropOut(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& mask,
                        ascsim::high_level::Work work, float keepProb, const DropOutShapeInfo& shape) {
  ASCSIM_RULE(dropOutMode <= 4, "dropOutMode is from 0 to 4")
  ASCSIM_TAKES("DropOut", T, if_extended(kAllFloats))
  using ascsim::high_level::arg;
  ascsim::abi::drop_out(arg(dst), arg(src), arg(mask), work, {shape.firstAxis, shape.srcLastAxis, shape.maskLastAxis},
                        keepProb, dropOutMode);
}
template <class T, bool isInitBitMode = false, uint32_t dropOutMode = 0>
ASCSIM_API void DropOut(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& mask,
                        float keepProb, const DropOutShapeInfo& shape) {
  DropOut<T, isInitBitMode, dropOutMode>(dst, src, mask, ascsim::high_level::Work(), keepProb, shape);
}

template <class T, bool isInitIndex = false, bool isHasfinish = false, bool isReuseSrc = false,
          TopKMode mode = TopKMode::TOPK_NORMAL, const TopKConfig& config = defaultTopKConfig>
ASCSIM_API void TopK(const LocalTensor<T>& values, const LocalTensor<int32_t>& indices, const LocalTensor<T>& src,
                     const LocalTensor<int32_t>& srcIndices, const LocalTensor<bool>& finished,
                     ascsim::high_level::Work work, int32_t k, const TopkTiling& /*tiling*/, const TopKInfo& shape,
                     bool isLargest = true) {
  ASCSIM_TAKES("TopK", T, if_extended(config.algo == TopKAlgo::RADIX_SELECT ? kNumbers : kFloats))
  ASCSIM_RULE(config.algo != TopKAlgo::RADIX_SELECT || !isHasfinish, "RADIX_SELECT takes no finished rows")
  using namespace ascsim::high_level;
  const ascsim::abi::RowShape rows{static_cast<uint32_t>(shape.outter), static_cast<uint32_t>(shape.n),
                                   static_cast<uint32_t>(shape.inner)};
  ascsim::abi::top_k({arg(values), arg(indices), arg(src), arg_if(isInitIndex, srcIndices),
                      arg_if(isHasfinish, finished), work, rows, k,
                      config.order == TopKOrder::UNSET ? isLargest : config.order == TopKOrder::LARGEST,
                      mode == TopKMode::TOPK_NSMALL, config.algo == TopKAlgo::RADIX_SELECT, isReuseSrc});
}
template <class T, bool isInitIndex = false, bool isHasfinish = false, bool isReuseSrc = false,
          TopKMode mode = TopKMode::TOPK_NORMAL, const TopKConfig& config = defaultTopKConfig>
ASCSIM_API void TopK(const LocalTensor<T>& values, const LocalTensor<int32_t>& indices, const LocalTensor<T>& src,
                     const LocalTensor<int32_t>& srcIndices, const LocalTensor<bool>& finished, int32_t k,
                     const TopkTiling& tiling, const TopKInfo& shape, bool isLargest = true) {
  TopK<T, isInitIndex, isHasfinish, isReuseSrc, mode, config>(values, indices, src, srcIndices, finished,
                                                              ascsim::high_level::Work(), k, tiling, shape, isLargest);
}

}  // namespace AscendC
