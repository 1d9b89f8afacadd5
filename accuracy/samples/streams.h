// What the samples that stream tiles through buffers at fixed addresses share.
#pragma once

#include "kernel_operator.h"

namespace accuracy {

// A core's share of `total` items. The first cores take one more where that does not divide.
struct Share {
  uint32_t first;
  uint32_t count;
};

__aicore__ inline Share share_of(uint32_t total, uint32_t index, uint32_t parts) {
  const uint32_t least = total / parts;
  const uint32_t longer = total % parts;
  return {index * least + (index < longer ? index : longer), least + (index < longer ? 1 : 0)};
}

template <class T>
__aicore__ inline AscendC::LocalTensor<T> ub_at(uint32_t address, uint32_t count) {
  return {AscendC::TPosition::VECCALC, address, count};
}

template <class T>
__aicore__ inline __ubuf__ T* pointer_to(const AscendC::LocalTensor<T>& tensor) {
  return reinterpret_cast<__ubuf__ T*>(tensor.GetPhyAddr());
}

template <class T>
__aicore__ inline AscendC::GlobalTensor<T> gm_at(__gm__ T* data, bool bypasses_l2 = false) {
  AscendC::GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(data);
  if (bypasses_l2) tensor.SetL2CacheHint(AscendC::CacheMode::CACHE_MODE_DISABLE);
  return tensor;
}

template <AscendC::HardEvent event>
__aicore__ inline void hand_over(int32_t id) {
  AscendC::SetFlag<event>(id);
  AscendC::WaitFlag<event>(id);
}

// Runs each tile through load, compute and store, which take the tile and its set of buffers: 0, or 0 and 1 in turn.
// A load waits only until its set's inputs have been used, so it overlaps the store before it.
template <class Load, class Compute, class Store>
__aicore__ inline void stream(uint32_t tiles, int32_t sets, Load load, Compute compute, Store store) {
  using AscendC::HardEvent;
  for (int32_t set = 0; set < sets; ++set) {
    AscendC::SetFlag<HardEvent::V_MTE2>(set);
    AscendC::SetFlag<HardEvent::MTE3_V>(set);
  }
  for (uint32_t tile = 0; tile < tiles; ++tile) {
    const int32_t set = tile & (sets - 1);
    AscendC::WaitFlag<HardEvent::V_MTE2>(set);
    load(tile, set);
    hand_over<HardEvent::MTE2_V>(set);
    AscendC::WaitFlag<HardEvent::MTE3_V>(set);
    compute(tile, set);
    AscendC::SetFlag<HardEvent::V_MTE2>(set);
    hand_over<HardEvent::V_MTE3>(set);
    store(tile, set);
    AscendC::SetFlag<HardEvent::MTE3_V>(set);
  }
  for (int32_t set = 0; set < sets; ++set) {
    AscendC::WaitFlag<HardEvent::V_MTE2>(set);
    AscendC::WaitFlag<HardEvent::MTE3_V>(set);
  }
}

}  // namespace accuracy
