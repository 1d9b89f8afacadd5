// Shipped faults of cores, flags and queues. Each is named by its operator and its fix in ops-nn.
// chips: 950
#include "bench.h"

// Each core clears its 12 rows with whole blocks, which spill into the next core's rows, and then adds to them.
// The clears still overlap after the fix, but with equal bytes.
// chips: 910b
// options: --blocks 2
KERNEL(rms_norm_850838e1c5) {
  const auto own = y[GetBlockIdx() * 12];
  const auto scratch = buffer<int32_t>(16);
  Duplicate(b, 0.0F, 16);
  sync<HardEvent::V_MTE3>();
  // expect[faulty fixed]: warning core-race WAW
  DataCopy(own, b, 16);  // first
  fixed() ? SyncAll(z, scratch) : PipeBarrier<PIPE_MTE3>();
  SetAtomicAdd<float>();
  copy_out(own, a, 12);  // expect: error core-race WAW SyncAll
  SetAtomicNone();
}

// Each core owns one float for each group, but clears them at an offset that leaves out the number of groups.
// options: --blocks 2
KERNEL(grouped_quant_max_ddaf689f44) {
  constexpr int32_t kGroups = 4;
  // expect: error core-race WAW SyncAll
  // expect: warning core-race WAW
  copy_out(y[GetBlockIdx() * (fixed() ? kGroups : 1)], b, kGroups);  // first
  PipeBarrier<PIPE_MTE3>();
  copy_out(y[GetBlockIdx() * kGroups], a, kGroups);  // first
}

// Idle cores return before the barrier.
// options: --blocks 4
KERNEL(swiglu_group_quant_grad_8636fb4ddf_sync_all) {
  const bool has_work = GetBlockIdx() < 2;
  if (!has_work && !fixed()) return;
  if (has_work) DataCopy(y[GetBlockIdx() * kCount], a, kCount);
  SyncAll();  // expect: error deadlock
}

// Later tiles wait for two flags, and the end of a tile sets one.
KERNEL(fused_mul_apply_momentum_7df93a44a1) {
  constexpr int32_t kTiles = 2;
  for (int32_t tile = 0; tile < kTiles; ++tile) {
    if (tile > 0) {
      WaitFlag<HardEvent::MTE3_MTE2>(EVENT_ID0);
      WaitFlag<HardEvent::V_MTE2>(EVENT_ID0);  // expect: error deadlock "never set V_MTE2 0"
    }
    DataCopy(a, x[tile * kCount], kCount);
    sync<HardEvent::MTE2_V>();
    Muls(b, a, 0.9F, kCount);
    sync<HardEvent::V_MTE3>();
    DataCopy(y[tile * kCount], b, kCount);
    if (tile + 1 == kTiles) break;
    SetFlag<HardEvent::MTE3_MTE2>(EVENT_ID0);
    if (fixed()) SetFlag<HardEvent::V_MTE2>(EVENT_ID0);
  }
}

// Calls SyncAll in a kernel whose type has no hardware for it.
// options: --blocks 2
KERNEL(embedding_dense_grad_v2_1c68777ab2) {
  KERNEL_TASK_TYPE_DEFAULT(fixed() ? KERNEL_TYPE_MIX_AIV_1_0 : KERNEL_TYPE_AIV_ONLY);
  SyncAll();  // expect: warning flag-misuse "KERNEL_TYPE_MIX_AIV_1_0"
}

// Shared code writes to a scratch that this mode never gave a buffer.
KERNEL(embedding_bag_2b10b6c427) {
  TBuf<TPosition::VECCALC> scratch;
  if (fixed()) pipe.InitBuffer(scratch, kCount * sizeof(float));
  Duplicate(scratch.Get<float>(), 0.0F, kCount);  // expect: error queue-misuse "InitBuffer"
}
