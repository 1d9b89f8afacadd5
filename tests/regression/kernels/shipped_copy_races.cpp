// Shipped races between V and the copies. Each is named by its operator and its fix in ops-nn.
// chips: 950
#include "bench.h"

// Copies out straight from an input queue, whose reverse edge waits for V only.
KERNEL(scatter_add_74d43ef3ac) {
  auto queue = queue_of<InQueue>(2);
  SetAtomicAdd<float>();
  for (int32_t tile = 0; tile < 3; ++tile) {
    const auto updates = queue.AllocTensor<float>();
    if (fixed()) sync<HardEvent::MTE3_MTE2>();
    DataCopy(updates, x[tile * kCount], kCount);  // expect: error pipe-race WAR MTE3_MTE2
    pass(queue, updates);
    sync<HardEvent::V_MTE3>();
    DataCopy(y[tile * kCount], updates, kCount);  // first
    queue.FreeTensor(updates);
  }
  SetAtomicNone();
}

// Copies a tile out, takes its magnitude in place, and copies it out again.
KERNEL(scatter_nd_a0bc12f0ac) {
  auto queue = queue_of<OutQueue>(1);
  const auto tile = queue.AllocTensor<float>();
  Adds(tile, a, -1.0F, kCount);
  DataCopy(x, pass(queue, tile), kCount);
  sync<HardEvent::MTE3_V>();
  Abs(tile, tile, kCount);  // first
  if (fixed()) sync<HardEvent::V_MTE3>();
  SetAtomicMax<float>();
  for (int32_t row = 0; row < 2; ++row) DataCopy(y, tile[row * 32], 32);  // expect: error pipe-race RAW V_MTE3
  SetAtomicNone();
  queue.FreeTensor(tile);
}

// Scales and stores row by row, with a flag pair for the wrong pipes.
KERNEL(inplace_index_add_4647f0718e) {
  auto queue = queue_of<OutQueue>(1);
  const auto rows = queue.AllocTensor<float>();
  Abs(rows, a, kCount);
  pass(queue, rows);
  for (int32_t start = 0; start < kCount; start += 16) {
    Muls(rows[start], rows[start], 3.0F, 16);  // first
    fixed() ? sync<HardEvent::V_MTE3>() : sync<HardEvent::S_MTE2>();
    DataCopy(y[start], rows[start], 16);  // expect: error pipe-race RAW V_MTE3
  }
  queue.FreeTensor(rows);
}

// Scales a tile after its DeQue.
KERNEL(inplace_index_add_36faeabd0f) {
  auto queue = queue_of<OutQueue>(1);
  const auto tile = queue.AllocTensor<float>();
  Abs(tile, a, kCount);
  pass(queue, tile);
  Muls(tile, tile, 0.5F, kCount);  // first
  if (fixed()) sync<HardEvent::V_MTE3>();
  DataCopy(y, tile, kCount);  // expect: error pipe-race RAW V_MTE3
  queue.FreeTensor(tile);
}

// Updates an input tensor in place, and takes a barrier on V to hold back the copy.
KERNEL(inplace_apply_momentum_260136131a) {
  auto in_queue = queue_of<InQueue>(1);
  auto out_queue = queue_of<OutQueue>(1);
  const auto weights = in_queue.AllocTensor<float>();
  DataCopy(weights, x, kCount);
  pass(in_queue, weights);
  const auto result = fixed() ? out_queue.AllocTensor<float>() : weights;
  Sub(result, weights, a, kCount);  // first
  PipeBarrier<PIPE_V>();
  if (fixed()) pass(out_queue, result);
  DataCopy(y, result, kCount);  // expect: error pipe-race RAW V_MTE3
  if (fixed()) out_queue.FreeTensor(result);
  in_queue.FreeTensor(weights);
}

// Stores one zero through a TBuf.
KERNEL(embedding_bag_0076da1663) {
  const auto zero = buffer<int32_t>(8);
  Duplicate(zero, 0, 1);  // first
  if (fixed()) sync<HardEvent::V_MTE3>();
  copy_out(z, zero, 1);  // expect: error pipe-race RAW V_MTE3
}

// The full barrier comes only after the copy.
// chips: 910b
KERNEL(gru_b173461e85) {
  const auto narrow = buffer<half>(2 * kCount);
  for (int32_t start = 0; start < 2 * kCount; start += kCount) {
    Cast(narrow[start], a[start], RoundMode::CAST_RINT, kCount);  // first
  }
  fixed() ? PipeBarrier<PIPE_ALL>() : PipeBarrier<PIPE_V>();
  DataCopy(y.ReinterpretCast<half>(), narrow, 2 * kCount);  // expect: error pipe-race RAW V_MTE3
  PipeBarrier<PIPE_ALL>();
}

// Reuses a tile for a second output, after two syncs that do not hold back V.
KERNEL(swiglu_group_quant_bd0f726cb7) {
  DataCopy(y, a, kCount);  // first
  sync<HardEvent::MTE3_MTE2>();
  PipeBarrier<PIPE_MTE3>();
  if (fixed()) sync<HardEvent::MTE3_V>();
  Muls(a, a, 4.0F, kCount);  // expect: error pipe-race WAR MTE3_V
  Cast(b.ReinterpretCast<half>(), a, RoundMode::CAST_RINT, kCount);
}

// The fill comes before the wait, and so escapes the chain from MTE3 through MTE2 to V.
// chips: 910b
KERNEL(top_k_top_p_sample_v2_6c452ea7b2) {
  for (int32_t start = 0; start < 2 * kCount; start += kCount) {
    DataCopy(a, x[start], kCount);
    SetFlag<HardEvent::MTE2_V>(EVENT_ID0);
    // expect: warning same-pipe-race WAW PipeBarrier<PIPE_V>
    Duplicate(b, 170.0F, kCount);  // expect: error pipe-race WAR MTE3_V
    WaitFlag<HardEvent::MTE2_V>(EVENT_ID0);
    PipeBarrier<PIPE_V>();
    Sub(b, a, b, kCount);  // first
    sync<HardEvent::V_MTE3>();
    DataCopy(y[start], b, kCount);  // first
    sync<HardEvent::MTE3_MTE2>();
    if (fixed()) sync<HardEvent::MTE3_V>();
  }
}

// Two fills of GM with different values share one hidden scratch.
KERNEL(inplace_index_add_13a343de69) {
  InitGlobalMemory(y, kCount, 0.0F);  // first
  if (fixed()) sync<HardEvent::MTE3_V>();
  InitGlobalMemory(z, kCount, -1);  // expect: error pipe-race WAR MTE3_V
}

// Clears a whole input buffer for the sake of its padding, then loads into it.
KERNEL(adaptive_avg_pool3d_grad_720451f936) {
  auto queue = queue_of<InQueue>(1);
  const auto grad = queue.AllocTensor<float>();
  Duplicate(grad, 0.0F, kCount);  // first
  if (fixed()) sync<HardEvent::V_MTE2>();
  copy_in(grad, x, 40);  // expect: error pipe-race WAW V_MTE2
  Abs(b, pass(queue, grad), kCount);
  queue.FreeTensor(grad);
}

// Clears an output from a TBuf, behind a barrier on V alone.
// chips: 910b
KERNEL(rms_norm_7dde03174c) {
  const auto zeros = buffer(kCount);
  Duplicate(zeros, 0.0F, kCount);  // first
  fixed() ? PipeBarrier<PIPE_ALL>() : PipeBarrier<PIPE_V>();
  DataCopy(y, zeros, kCount);  // expect: error pipe-race RAW V_MTE3
}
