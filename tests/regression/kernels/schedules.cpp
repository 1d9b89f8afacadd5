// Races that give the right output in program order. regression_test.cpp runs them under other schedules too.
// arguments: y=float[64]
#include "bench.h"

KERNEL(copy_through_ub) {
  DataCopy(a, x, kCount);  // first
  if (fixed()) sync<HardEvent::MTE2_MTE3>();
  DataCopy(y, a, kCount);  // expect: error pipe-race RAW MTE2_MTE3
}

KERNEL(copy_through_scalars) {
  DataCopy(a, x, kCount);
  sync<HardEvent::MTE2_V>();
  Abs(b, a, kCount);  // first
  if (fixed()) sync<HardEvent::V_S>();
  for (int32_t i = 0; i < kCount; ++i) c.SetValue(i, b.GetValue(i));  // expect: error pipe-race RAW V_S
  sync<HardEvent::S_MTE3>();
  DataCopy(y, c, kCount);
}

// options: --blocks 2
KERNEL(copy_through_another_core) {
  const auto relay = z.ReinterpretCast<float>();
  const bool sends = GetBlockIdx() == 0;
  if (!sends && fixed()) SyncAll();
  DataCopy(a, sends ? x : relay, kCount);  // expect: error core-race RAW SyncAll
  sync<HardEvent::MTE2_MTE3>();
  DataCopy(sends ? relay : y, a, kCount);  // first
  if (sends && fixed()) SyncAll();
}
