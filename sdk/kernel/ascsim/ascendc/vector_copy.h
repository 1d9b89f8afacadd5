// Copy: a move within UB that takes a mask and strides like any vector instruction.
#pragma once

#include "ascsim/abi/copies.h"
#include "ascsim/ascendc/copy_params.h"
#include "ascsim/ascendc/tensor.h"
#include "ascsim/features.h"
#include "ascsim/type_sets.h"

namespace ascsim {

template <class T>
ASCSIM_INLINE void copy_lanes(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& src,
                              const abi::LaneSpec& lanes, const AscendC::CopyRepeatParams& strides) {
  abi::copy_lanes({dst.ref(), abi::kElementType<T>, strides.dstStride, strides.dstRepeatSize},
                  {src.ref(), abi::kElementType<T>, strides.srcStride, strides.srcRepeatSize}, lanes);
}

}  // namespace ascsim

namespace AscendC {

template <class T, bool isSetMask = true>
ASCSIM_API void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint64_t mask, uint8_t repeats,
                     const CopyRepeatParams& strides) {
  ASCSIM_RULE_IF_EXTENDED(sizeof(PrimT<T>) == 2 || sizeof(PrimT<T>) == 4,
                          "Copy takes a mask only for elements of 16 and 32 bits")
  ascsim::copy_lanes(dst, src, ascsim::abi::LaneSpec::masked(isSetMask, mask, repeats), strides);
}

template <class T, bool isSetMask = true>
ASCSIM_API void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint64_t mask[], uint8_t repeats,
                     const CopyRepeatParams& strides) {
  ASCSIM_RULE_IF_EXTENDED(sizeof(PrimT<T>) == 2 || sizeof(PrimT<T>) == 4,
                          "Copy takes a mask only for elements of 16 and 32 bits")
  ascsim::copy_lanes(dst, src, ascsim::abi::LaneSpec::masked(isSetMask, mask, repeats, sizeof(PrimT<T>)), strides);
}

// Kernels for a chip that lacks this form define their own.
#if ASCSIM_HAS_EXTENDED_VECTOR_API(ASCSIM_ARCH)
template <class T, bool isSetMask = true>
ASCSIM_API void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
  ascsim::copy_lanes(dst, src, ascsim::abi::LaneSpec::count(count), {});
}
#endif

}  // namespace AscendC
