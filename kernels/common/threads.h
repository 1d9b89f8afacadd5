// Helpers that the SIMT ports share.
#pragma once

#include "kernel.h"
#include "simt_api/asc_simt.h"

namespace port {

template <class T>
__aicore__ inline __gm__ T* pointer_to(GM_ADDR address) {
  return reinterpret_cast<__gm__ T*>(address);
}

template <class T>
__aicore__ inline __ubuf__ T* pointer_to(const LocalTensor<T>& tensor) {
  return reinterpret_cast<__ubuf__ T*>(tensor.GetPhyAddr());
}

// The threads of all cores share a loop: for (i = first_item(); i < count; i += all_threads()).
__simt_callee__ inline int32_t first_item() { return blockIdx.x * blockDim.x + threadIdx.x; }
__simt_callee__ inline int32_t all_threads() { return gridDim.x * blockDim.x; }

// Each core fills its share of a tensor. Call SyncAll before any core uses it.
template <class T>
__aicore__ inline void fill_share(GM_ADDR tensor, int64_t count, T value) {
  const int64_t share = padded(ceil_div(count, GetBlockNum()), sizeof(T));
  const int64_t start = GetBlockIdx() * share;
  if (start < count) InitOutput(tensor_at<T>(tensor)[start], smaller(share, count - start), value);
}

}  // namespace port
