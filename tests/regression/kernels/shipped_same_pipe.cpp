// Shipped faults within one pipe or one instruction. Each is named by its operator and its fix in ops-nn.
// chips: 950
#include "bench.h"

// Double-buffered atomic adds to a repeated row. Only the order of summation varies, hence --strict.
// options: --strict
// arguments: z=int32[2]:values:2,2
KERNEL(scatter_nd_db10de6585) {
  auto queue = queue_of<TQueBind<TPosition::VECIN, TPosition::VECOUT, 1>>(2);
  SetAtomicAdd<float>();
  for (int32_t i = 0; i < 2; ++i) {
    const auto update = queue.AllocTensor<float>();
    DataCopy(update, x[i * kCount], kCount);
    // expect: note same-pipe-race WAW PipeBarrier<PIPE_MTE3>
    DataCopy(y[z.GetValue(i) * kCount], pass(queue, update), kCount);
    if (fixed()) PipeBarrier<PIPE_MTE3>();
    queue.FreeTensor(update);
  }
  SetAtomicNone();
}

// One small atomic add for each corner of a sample, and two samples share a pixel.
// chips: 910b
// options: --strict
// arguments: z=int32[8]:values:0,1,4,5,5,6,9,10
KERNEL(multi_scale_deformable_attention_grad_a03d78c10d) {
  SetAtomicAdd<float>();
  for (int32_t corner = 0; corner < 8; ++corner) {
    DataCopy(y[z.GetValue(corner) * 8], a[corner * 8], 8);  // expect: note same-pipe-race WAW PipeBarrier<PIPE_MTE3>
    if (fixed()) PipeBarrier<PIPE_MTE3>();
  }
  SetAtomicNone();
}

// Adds each gradient to all cells of its window, and neighbouring windows overlap.
// chips: 910b
// options: --strict
KERNEL(adaptive_avg_pool3d_grad_40738f6520) {
  SetAtomicAdd<float>();
  for (int32_t window = 0; window < 2; ++window) {
    for (int32_t cell = 2 * window; cell < 2 * window + 3; ++cell) {
      DataCopy(y[cell * 8], a[window * 8], 8);  // expect: note same-pipe-race WAW PipeBarrier<PIPE_MTE3>
    }
    if (fixed()) PipeBarrier<PIPE_MTE3>();
  }
  SetAtomicNone();
}

__aicore__ inline void keep_larger(const LocalTensor<half>& best, const LocalTensor<half>& next) {
  Max(best, best, next, 256);  // first
  if (fixed()) PipeBarrier<PIPE_V>();
}

// A helper ends by writing the running maximum, and its caller transposes that at once.
// chips: 910b
KERNEL(max_pool3d_with_argmax_v2_0f9312a553) {
  const auto best = b.ReinterpretCast<half>();
  keep_larger(best, a.ReinterpretCast<half>());
  Transpose(c.ReinterpretCast<half>(), best);  // expect: error same-pipe-race RAW PipeBarrier<PIPE_V>
}

// Widens halves at the address that they were loaded to.
KERNEL(apply_adam_v2_7df93a44a1) {
  const auto staged = (fixed() ? b : a).ReinterpretCast<half>();
  DataCopy(staged, x.ReinterpretCast<half>(), 3 * kCount);
  sync<HardEvent::MTE2_V>();
  Cast(a, staged, RoundMode::CAST_NONE, 3 * kCount);  // expect: error operand-overlap
}

// Widens from one view of a queue's buffer to another. The fix loads behind the floats.
KERNEL(swiglu_group_quant_grad_8636fb4ddf_cast) {
  constexpr int32_t kRow = 2 * kCount;
  InQueue queue;
  pipe.InitBuffer(queue, 1, kRow * (sizeof(float) + sizeof(bfloat16_t)));
  const auto whole = queue.AllocTensor<bfloat16_t>();
  const auto narrow = whole[fixed() ? 2 * kRow : 0];
  DataCopy(narrow, x.ReinterpretCast<bfloat16_t>(), kRow);
  pass(queue, whole);
  Cast(whole.ReinterpretCast<float>(), narrow, RoundMode::CAST_NONE, kRow);  // expect: error operand-overlap
  queue.FreeTensor(whole);
}

// Interleaves two rows onto themselves. The shipped fix uses registers; separate destinations do as well.
KERNEL(swiglu_mx_quant_with_dual_axis_cb4499dd74) {
  Interleave(fixed() ? c : a, fixed() ? c[kCount] : b, a, b, kCount);  // expect: error operand-overlap
}
