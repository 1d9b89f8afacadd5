// What the headers of the APIs that move data across lanes share.
#pragma once

#include <type_traits>

#include "ascsim/abi/lanes.h"
#include "ascsim/abi/work_area.h"
#include "ascsim/ascendc/tensor.h"

namespace ascsim::cross_lane {

// `mask` is a length, or an array of bits.
template <class T, class Mask>
ASCSIM_INLINE abi::LaneSpec masked(Mask mask, int32_t repeats, bool sets_mask = true) {
  if constexpr (std::is_pointer_v<Mask>) {
    return abi::LaneSpec::masked(sets_mask, mask, repeats, sizeof(AscendC::PrimT<T>));
  } else {
    return abi::LaneSpec::masked(sets_mask, static_cast<uint64_t>(mask), repeats);
  }
}

template <class T>
ASCSIM_INLINE abi::VectorOperand operand(const AscendC::LocalTensor<T>& tensor, uint32_t block_stride = 1,
                                         uint32_t repeat_stride = 8) {
  return {tensor.ref(), abi::kElementType<T>, block_stride, repeat_stride};
}

template <class T>
ASCSIM_INLINE abi::WorkArea work_area(const AscendC::LocalTensor<T>& tensor) {
  return {true, tensor.ref(), tensor.GetLength()};
}

}  // namespace ascsim::cross_lane
