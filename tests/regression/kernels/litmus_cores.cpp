// Across cores, atomic copies and the scalar cache (O49 to O56).
// options: --strict
#include "bench.h"

// options: --blocks 2
KERNEL(L77) {
  if (GetBlockIdx() == 0) DataCopy(y, a, kCount);  // first
  if (fixed()) SyncAll();
  if (GetBlockIdx() == 1) DataCopy(b, y, kCount);  // expect: error core-race RAW SyncAll
}

// options: --blocks 2
KERNEL(L78) {
  if (GetBlockIdx() == 0) DataCopy(y, a, kCount);
  SyncAll();
  if (GetBlockIdx() == 1) DataCopy(b, y, kCount);
}

// options: --blocks 2
KERNEL(L79) {
  if (GetBlockIdx() == 0) DataCopy(y, a, kCount);  // first
  fixed() ? CrossCoreSetFlag<0, PIPE_MTE3>(1) : CrossCoreSetFlag<0, PIPE_V>(1);
  CrossCoreWaitFlag<0, PIPE_S>(1);
  // expect: error core-race RAW SyncAll "this set publishes only what pipe V has done"
  if (GetBlockIdx() == 1) DataCopy(b, y, kCount);
}

// chips: 910b
// options: --blocks 2
KERNEL(L80) {
  if (GetBlockIdx() == 0) DataCopy(y, a, kCount);
  CrossCoreSetFlag<0, PIPE_MTE3>(1);
  CrossCoreWaitFlag<0, PIPE_V>(1);
  if (GetBlockIdx() == 1) DataCopy(b, y, kCount);
}

// chips: 950
// options: --blocks 2
KERNEL(L81) {
  if (GetBlockIdx() == 0) DataCopy(y, a, kCount);  // first
  CrossCoreSetFlag<0, PIPE_MTE3>(1);
  fixed() ? CrossCoreWaitFlag<0, PIPE_MTE2>(1) : CrossCoreWaitFlag<0, PIPE_V>(1);
  // expect: error core-race RAW SyncAll "this wait holds up pipe V only"
  if (GetBlockIdx() == 1) DataCopy(b, y, kCount);
}

// options: --blocks 2
KERNEL(L82) {
  SetAtomicAdd<int32_t>();
  DataCopy(z, a.ReinterpretCast<int32_t>(), kCount);
  SetAtomicNone();
}

KERNEL(L83) {
  DataCopy(y, a, kCount);  // first
  if (fixed()) PipeBarrier<PIPE_MTE3>();
  SetAtomicAdd<float>();
  DataCopy(y, b, kCount);  // expect: error same-pipe-race WAW PipeBarrier<PIPE_MTE3>
  SetAtomicNone();
}

// options: --blocks 2
KERNEL(L84) {
  if (GetBlockIdx() == 0) y.SetValue(0, 1.0F);  // first
  if (fixed()) flush(y);
  SyncAll();
  if (GetBlockIdx() == 1) DataCopy(b, y, kCount);  // expect: error stale-cache RAW DataCacheCleanAndInvalid
}

// options: --blocks 2
KERNEL(L85) {
  if (GetBlockIdx() == 0) {
    y.SetValue(0, 1.0F);
    flush(y);
  }
  SyncAll();
  if (GetBlockIdx() == 1) loaded = y.GetValue(0);
}

// options: --blocks 2
KERNEL(L86) {
  const auto own = y[GetBlockIdx() * (fixed() ? 16 : 1)];
  own.SetValue(0, 1.0F);  // expect: error stale-cache WAW "64-byte"
  flush(own);
}

// options: --blocks 2
KERNEL(L87) { copy_out(y[GetBlockIdx()], a, 1); }

KERNEL(L96) {
  SetAtomicAdd<float>();
  DataCopy(y, a, kCount);  // first
  if (fixed()) PipeBarrier<PIPE_MTE3>();
  DataCopy(y, b, kCount);  // expect: note same-pipe-race WAW PipeBarrier<PIPE_MTE3>
  SetAtomicNone();
}
