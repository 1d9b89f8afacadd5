// Small Ascend C helpers that the ports share.
#pragma once

#include "arithmetic.h"
#include "kernel_operator.h"

// The host defines the element type for each build of a kernel.
#ifndef DTYPE_X
#define DTYPE_X float
#endif

namespace port {

using namespace AscendC;

template <class T>
inline constexpr bool kIsFloat = IsSameType<T, float>::value;

// Makes the event's second pipe wait for all that its first has been given.
template <HardEvent event>
__aicore__ inline void sync() {
  const TEventID id = GetTPipePtr()->FetchEventID(event);
  SetFlag<event>(id);
  WaitFlag<event>(id);
}

template <class T>
__aicore__ inline GlobalTensor<T> tensor_at(GM_ADDR address) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(address));
  return tensor;
}

// In GM, `gap` elements lie between rows. In UB, each row starts on a block.
template <class T>
__aicore__ inline void copy_in(const LocalTensor<T>& to, const GlobalTensor<T>& from, int64_t columns, int64_t rows = 1,
                               int64_t gap = 0) {
  DataCopyExtParams bursts{static_cast<uint16_t>(rows), static_cast<uint32_t>(columns * sizeof(T)), 0, 0, 0};
  bursts.srcStride = gap * sizeof(T);
  DataCopyPad(to, from, bursts, DataCopyPadExtParams<T>{false, 0, 0, 0});
}

template <class T>
__aicore__ inline void copy_out(const GlobalTensor<T>& to, const LocalTensor<T>& from, int64_t columns,
                                int64_t rows = 1, int64_t gap = 0) {
  DataCopyExtParams bursts{static_cast<uint16_t>(rows), static_cast<uint32_t>(columns * sizeof(T)), 0, 0, 0};
  bursts.dstStride = gap * sizeof(T);
  DataCopyPad(to, from, bursts);
}

// Loads through a queue. The tensor is ready for the vector pipe, and the caller frees it.
template <class T, class Queue>
__aicore__ inline LocalTensor<T> load(Queue& queue, const GlobalTensor<T>& from, int64_t columns, int64_t rows = 1,
                                      int64_t gap = 0) {
  const LocalTensor<T> tensor = queue.template AllocTensor<T>();
  copy_in(tensor, from, columns, rows, gap);
  queue.EnQue(tensor);
  return queue.template DeQue<T>();
}

// Stores what the vector pipe left in a tensor of this queue, and frees it.
template <class T, class Queue>
__aicore__ inline void store(Queue& queue, const GlobalTensor<T>& to, LocalTensor<T> tensor, int64_t columns,
                             int64_t rows = 1, int64_t gap = 0) {
  queue.EnQue(tensor);
  tensor = queue.template DeQue<T>();
  copy_out(to, tensor, columns, rows, gap);
  queue.FreeTensor(tensor);
}

template <class T>
__aicore__ inline float to_float(T value) {
  if constexpr (IsSameType<T, bfloat16_t>::value) return ToFloat(value);
  return static_cast<float>(value);
}

}  // namespace port
