// Shipped races between the scalar unit and another pipe. Each is named by its operator and its fix in ops-nn.
// chips: 950
// arguments: z=int32[64]:ramp
#include "bench.h"

// Clears a tile, then adds into it by scalar. The only flag is for the inputs.
KERNEL(max_pool_grad_with_argmax_v3_366a307b35_v_s) {
  const auto sums = buffer(kCount);
  const auto argmax = buffer<int32_t>(8);
  Duplicate(sums, 0.0F, kCount);  // first
  DataCopy(a, x, 8);
  DataCopy(argmax, z, 8);
  sync<HardEvent::MTE2_S>();
  if (fixed()) sync<HardEvent::V_S>();
  for (int32_t i = 0; i < 8; ++i) {
    const int32_t at = argmax.GetValue(i);
    const float sum = sums.GetValue(at);  // expect: error pipe-race RAW V_S "may write"
    sums.SetValue(at, sum + a.GetValue(i));
  }
  sync<HardEvent::S_MTE3>();
  DataCopy(y, sums, 8);  // expect: error pipe-race RAW V_MTE3
}

// Narrows the sums in place straight after the scalar loop.
KERNEL(max_pool_grad_with_argmax_v3_366a307b35_s_v) {
  for (int32_t i = 0; i < 8; ++i) a.SetValue(i, a.GetValue(i) + b.GetValue(i));  // first
  if (fixed()) sync<HardEvent::S_V>();
  Cast(a.ReinterpretCast<half>(), a, RoundMode::CAST_RINT, kCount);  // expect: error pipe-race RAW S_V
  sync<HardEvent::V_MTE3>();
  DataCopy(y, a, kCount / 2);  // expect: error pipe-race RAW S_MTE3
}

// Counts the bits of a comparison through operator(). The EnQue is of another tensor.
KERNEL(embedding_dense_grad_v2_5ae876f3e2) {
  auto queue = queue_of<OutQueue>(1);
  const auto other = queue.AllocTensor<float>();
  const auto mask = buffer<uint8_t>(32);
  Compare(mask, a, b, CMPMODE::GT, kCount);  // first
  queue.EnQue(other);
  if (fixed()) sync<HardEvent::V_S>();
  loaded = ScalarGetCountOfValue<1>(mask.ReinterpretCast<uint64_t>()(0));  // expect: error pipe-race RAW V_S
  queue.FreeTensor(queue.DeQue<float>());
}

// Stores a sentinel just past the sorted indices, within their last block.
KERNEL(scatter_add_28f5388abd) {
  constexpr int32_t kIndices = 13;
  const auto indices = buffer<int32_t>(kCount);
  const auto sorted = buffer<int32_t>(kCount);
  copy_in(indices, z, kIndices);
  sync<HardEvent::MTE2_V>();
  Sort(sorted, buffer<uint32_t>(kCount), indices, kIndices);  // first
  if (fixed()) sync<HardEvent::V_S>();
  sorted.SetValue(kIndices, -1);  // expect: error pipe-race WAW V_S
}

// Reads indices by scalar, relying on the queue that brought them.
KERNEL(scatter_add_a4dff71598) {
  auto queue = queue_of<InQueue>(1);
  const auto indices = queue.AllocTensor<int32_t>();
  DataCopy(indices, z, 8);  // first
  pass(queue, indices);
  if (fixed()) sync<HardEvent::MTE2_S>();
  SetAtomicAdd<float>();
  for (int32_t i = 0; i < 8; ++i) {
    const int32_t row = indices.GetValue(i);  // expect: error pipe-race RAW MTE2_S
    DataCopy(y[row * 8], a, 8);
  }
  SetAtomicNone();
  queue.FreeTensor(indices);
}

// The flags are right, but the second row's result lies in a line that was cached for the first.
KERNEL(top_k_top_p_sample_v2_2802f56143) {
  for (int32_t row = 0; row < 2; ++row) {
    if (fixed()) DataCacheCleanAndInvalid<float, CacheLine::ENTIRE_DATA_CACHE>(y);
    DataCopy(y[row * 8], a, 8);  // first
    sync<HardEvent::MTE3_S>();
    loaded += y.GetValue(row * 8);  // expect: error stale-cache RAW DataCacheCleanAndInvalid
  }
}
