// Shipped overruns of UB and GM. Each is named by its operator and its fix in ops-nn.
// chips: 950
#include "bench.h"

__aicore__ inline int64_t at_most(int64_t count, int64_t limit) { return count < limit ? count : limit; }
__aicore__ inline int64_t round_up(int64_t count, int64_t step) { return (count + step - 1) / step * step; }

// Keeps one partial sum for each tile, in a scratch with fewer slots than there are tiles.
// chips: 910b
KERNEL(foreach_norm_65def5e308) {
  constexpr int32_t kSlots = 8;
  const auto partials = buffer(kSlots);
  const auto work = buffer(kCount);
  for (int32_t tile = 0, used = 0; tile < kSlots + 2; ++tile, ++used) {
    if (fixed() && used == kSlots) {
      ReduceSum(partials, partials, work, kSlots);
      used = 1;
    }
    WholeReduceSum(partials[used], a, kCount, 1, 1, 1, 8);  // expect: error out-of-bounds "another buffer"
    PipeBarrier<PIPE_V>();
  }
}

// Sizes its rows by the output's padding, and works on them with a wider one.
// chips: 910b
KERNEL(ctc_loss_v3_5a40b76b51) {
  constexpr int32_t kStates = 21;
  const int64_t working = round_up(kStates, kCount);
  const auto alpha = buffer(fixed() ? working : round_up(kStates, 8));
  buffer(kCount);
  Adds(alpha, a, 1.0F, working);  // expect: error out-of-bounds "another buffer"
}

// Loads gamma with the length that it is padded to in UB.
// arguments: x=float[21]:ramp
KERNEL(rms_norm_quant_v2_88776dc040) {
  copy_in(a, x, fixed() ? 21 : round_up(21, 8));  // expect: error out-of-bounds "12 bytes past the end of `x`"
}

// Each core loads its columns of all rows with the width of a full share.
// options: --blocks 2
// arguments: x=float[3,27]:ramp
KERNEL(scatter_update_7f2bc5e2d0) {
  constexpr int64_t kColumns = 27;
  constexpr int64_t kShare = 16;
  const int64_t first = GetBlockIdx() * kShare;
  const int64_t width = fixed() ? at_most(kShare, kColumns - first) : kShare;
  const DataCopyExtParams rows(3, width * sizeof(float), (kColumns - width) * sizeof(float), 0, 0);
  DataCopyPad(a, x[first], rows, {});  // expect: error out-of-bounds "20 bytes past the end of `x`"
}

// Refills a cache of indices with a full window, from a bag near the end.
// arguments: z=int32[100]:ramp
KERNEL(embedding_bag_1e622ecb80) {
  const auto cache = buffer<int32_t>(kCount);
  for (const int64_t bag : {0, 70}) {
    copy_in(cache, z[bag], fixed() ? at_most(kCount, 100 - bag) : kCount);  // expect: error out-of-bounds "`z`"
    PipeBarrier<PIPE_MTE2>();
  }
}

// Takes the end of its rows for the last of them.
// options: --blocks 2
// arguments: z=int32[20]:ramp
KERNEL(index_648dd5a5be) {
  const int64_t first = GetBlockIdx() * 10;
  const int64_t last = fixed() ? first + 9 : first + 10;
  copy_in(buffer<int32_t>(16), z[first], last - first + 1);  // expect: error out-of-bounds "4 bytes past the end"
}

// The guard for idle cores lets one core too many through.
// options: --blocks 4
// arguments: x=float[2,64]:ramp y=float[2,64]
KERNEL(inplace_index_fill_84893b2f70) {
  constexpr int64_t kUsedCores = 2;
  if (fixed() ? GetBlockIdx() >= kUsedCores : GetBlockIdx() > kUsedCores) return;
  copy_in(a, x[GetBlockIdx() * kCount], kCount);  // expect: error out-of-bounds "`x`"
  sync<HardEvent::MTE2_MTE3>();
  copy_out(y[GetBlockIdx() * kCount], a, kCount);  // expect: error out-of-bounds "`y`"
}

// The last tile stores as many scales as a full one.
// chips: 910b
// arguments: y=float[24]
KERNEL(dynamic_quant_b3aeb54fe7) {
  for (int64_t row = 0; row < 24; row += 16) {
    DataCopy(y[row], a, fixed() ? at_most(16, 24 - row) : 16);  // expect: error out-of-bounds "32 bytes past the end"
  }
}

// Clears an output of less than a block with DataCopy.
// chips: 910b
// arguments: y=float[3]
KERNEL(quant_batch_matmul_v3_c8188a9672) {
  Duplicate(a, 0.0F, 8);
  sync<HardEvent::V_MTE3>();
  fixed() ? copy_out(y, a, 3) : DataCopy(y, a, 8);  // expect: error out-of-bounds "20 bytes past the end"
}

// Checks an index for being negative or the padding, but not for being too large.
// arguments: y=float[4,64]:fill:0 z=int32[4]:values:1,-1,0,6
KERNEL(embedding_dense_grad_v2_a1cc187b98) {
  constexpr int32_t kPadding = 0;
  SetAtomicAdd<float>();
  for (int32_t i = 0; i < 4; ++i) {
    const int32_t row = z.GetValue(i);
    if (row < 0 || row == kPadding || (fixed() && row >= 4)) continue;
    copy_out(y[row * kCount], a, kCount);  // expect: error out-of-bounds "`y`"
  }
  SetAtomicNone();
}

// Loads one update for each true entry of the mask, though there are fewer updates.
// chips: 910b
// arguments: x=float[3]:ramp z=int32[8]:values:1,0,1,1,0,1,1,0
KERNEL(masked_scatter_249e697290) {
  int64_t chosen = 0;
  for (int32_t i = 0; i < 8; ++i) chosen += z.GetValue(i);
  copy_in(a, x, fixed() ? at_most(chosen, 3) : chosen);  // expect: error out-of-bounds "8 bytes past the end of `x`"
}
