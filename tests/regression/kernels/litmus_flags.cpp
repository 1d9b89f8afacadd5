// Flags and barriers among V, MTE2 and MTE3 (O3 to O17).
// options: --strict
#include "bench.h"

KERNEL(L01) {
  DataCopy(a, x, kCount);  // first
  if (fixed()) sync<HardEvent::MTE2_V>();
  Abs(b, a, kCount);  // expect: error pipe-race RAW MTE2_V
}

KERNEL(L02) {
  DataCopy(a, x, kCount);
  sync<HardEvent::MTE2_V>();
  Abs(b, a, kCount);
}

KERNEL(L03) {
  DataCopy(a, x, kCount);  // first
  sync<HardEvent::V_MTE2>();
  if (fixed()) sync<HardEvent::MTE2_V>();
  Abs(b, a, kCount);  // expect: error pipe-race RAW MTE2_V "opposite direction"
}

KERNEL(L04) {
  if (!fixed()) SetFlag<HardEvent::MTE2_V>(EVENT_ID0);
  DataCopy(a, x, kCount);  // first
  if (fixed()) SetFlag<HardEvent::MTE2_V>(EVENT_ID0);
  WaitFlag<HardEvent::MTE2_V>(EVENT_ID0);
  Abs(b, a, kCount);  // expect: error pipe-race RAW MTE2_V "it belongs after the write"
}

KERNEL(L05) {
  DataCopy(a, x, 8);
  Abs(b, a[8], 8);
}

KERNEL(L06) {
  Abs(b, a, kCount);  // first
  if (fixed()) sync<HardEvent::V_MTE2>();
  DataCopy(a, x, kCount);  // expect: error pipe-race WAR V_MTE2
}

KERNEL(L07) {
  DataCopy(y, a, kCount);  // first
  if (fixed()) sync<HardEvent::MTE3_MTE2>();
  DataCopy(b, y, kCount);  // expect: error pipe-race RAW MTE3_MTE2
}

KERNEL(L08) {
  DataCopy(a, x, kCount);
  sync<HardEvent::MTE2_V>();
  sync<HardEvent::V_MTE3>();
  DataCopy(y, a, kCount);
}

KERNEL(L09) {
  DataCopy(a, x, kCount);  // first
  sync<HardEvent::V_MTE3>();
  sync<HardEvent::MTE2_V>();
  if (fixed()) sync<HardEvent::MTE2_MTE3>();
  DataCopy(y, a, kCount);  // expect: error pipe-race RAW MTE2_MTE3
}

KERNEL(L10) {
  const event_t other = fixed() ? EVENT_ID1 : EVENT_ID0;
  SetFlag<HardEvent::MTE2_V>(EVENT_ID0);  // first
  SetFlag<HardEvent::MTE2_V>(other);      // expect: error flag-misuse "take a second id"
  WaitFlag<HardEvent::MTE2_V>(EVENT_ID0);
  WaitFlag<HardEvent::MTE2_V>(other);
}

KERNEL(L11) {
  SetFlag<HardEvent::MTE2_V>(EVENT_ID0);
  SetFlag<HardEvent::MTE2_S>(EVENT_ID0);
  WaitFlag<HardEvent::MTE2_V>(EVENT_ID0);
  WaitFlag<HardEvent::MTE2_S>(EVENT_ID0);
  sync<HardEvent::MTE2_V>();
}

KERNEL(L12) {
  if (fixed()) SetFlag<HardEvent::V_S>(EVENT_ID0);
  WaitFlag<HardEvent::V_S>(EVENT_ID0);  // expect: error deadlock "SetFlag<HardEvent::V_S>(0) of its own before it"
  if (!fixed()) SetFlag<HardEvent::V_S>(EVENT_ID0);
}

KERNEL(L13) {
  Duplicate(a, 1.0F, kCount);
  SetFlag<HardEvent::V_MTE3>(EVENT_ID0);  // expect: error flag-misuse "V_MTE3 0 is still set"
  if (fixed()) WaitFlag<HardEvent::V_MTE3>(EVENT_ID0);
}

KERNEL(L14) {
  WaitFlag<HardEvent::MTE2_V>(EVENT_ID0);  // first
  DataCopy(a, x, kCount);
  SetFlag<HardEvent::MTE2_V>(EVENT_ID0);  // expect: warning flag-misuse "waited for before it is set"
  Abs(b, a, kCount);
}

// chips: 910b
KERNEL(L15) {
  Duplicate(a, 1.0F, kCount);  // first
  if (fixed()) PipeBarrier<PIPE_V>();
  Abs(b, a, kCount);  // expect: error same-pipe-race RAW PipeBarrier<PIPE_V>
}

// chips: 950
KERNEL(L16) {
  Duplicate(a, 1.0F, kCount);
  Abs(b, a, kCount);
}

// chips: 910b
KERNEL(L17) {
  Duplicate(a, 1.0F, kCount);
  PipeBarrier<PIPE_V>();
  Abs(b, a, kCount);
}

// chips: 910b
KERNEL(L18) {
  Abs(b, a, kCount);  // first
  if (fixed()) PipeBarrier<PIPE_V>();
  Duplicate(a, 1.0F, kCount);  // expect: warning same-pipe-race WAR PipeBarrier<PIPE_V>
}

// chips: 910b
KERNEL(L19) {
  Duplicate(a, 1.0F, kCount);  // first
  sync<HardEvent::V_MTE3>();
  if (fixed()) PipeBarrier<PIPE_V>();
  Abs(b, a, kCount);  // expect: error same-pipe-race RAW PipeBarrier<PIPE_V>
}

// chips: 910b
KERNEL(L20) {
  Duplicate(a, 1.0F, kCount);
  sync<HardEvent::V_MTE2>();
  sync<HardEvent::MTE2_V>();
  Abs(b, a, kCount);
}

KERNEL(L21) {
  DataCopy(a, x, kCount);  // first
  if (fixed()) PipeBarrier<PIPE_MTE2>();
  DataCopy(a, x[kCount], kCount);  // expect: error same-pipe-race WAW PipeBarrier<PIPE_MTE2>
}

KERNEL(L22) {
  DataCopy(y, a, 16);
  PipeBarrier<PIPE_MTE3>();
  DataCopy(y[8], b, 16);
}

KERNEL(L23) {
  DataCopy(a, x, kCount);  // first
  PipeBarrier<PIPE_MTE2>();
  if (fixed()) sync<HardEvent::MTE2_V>();
  Abs(b, a, kCount);  // expect: error pipe-race RAW MTE2_V "with no other pipe"
}

KERNEL(L24) {
  a.SetValue(0, 1.0F);
  DataCopy(b, x, kCount);
  PipeBarrier<PIPE_ALL>();
  Add(c, a, b, kCount);
}
