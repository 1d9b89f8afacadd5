// The scalar unit and auto-sync (O18 to O32).
// options: --strict
#include "bench.h"

KERNEL(L25) {
  a.SetValue(0, 1.0F);
  loaded = a.GetValue(0);
  a.SetValue(0, 2.0F);
}

KERNEL(L26) {
  Duplicate(a, 1.0F, kCount);  // first
  if (fixed()) sync<HardEvent::V_S>();
  loaded = a.GetValue(3);  // expect: error pipe-race RAW V_S
}

KERNEL(L27) {
  Duplicate(a, 1.0F, kCount);
  SetFlag<HardEvent::V_S>(EVENT_ID0);
  WaitFlag<HardEvent::V_S>(EVENT_ID0);
  loaded = a.GetValue(3);
}

KERNEL(L28) {
  Duplicate(a, 1.0F, kCount);
  sync<HardEvent::V_S>();
  DataCopy(y, a, kCount);
}

KERNEL(L29) {
  DataCopy(y, a, kCount);  // first
  if (fixed()) sync<HardEvent::MTE3_S>();
  a.SetValue(0, 1.0F);  // expect: error pipe-race WAR MTE3_S
}

KERNEL(L30) {
  Duplicate(a, 1.0F, kCount);
  sync<HardEvent::V_S>();
  loaded = a.GetValue(0);
  a.SetValue(0, loaded + 1);  // first
  if (fixed()) sync<HardEvent::S_V>();
  Abs(b, a, kCount);  // expect: error pipe-race RAW S_V
}

KERNEL(L31) {
  Duplicate(a, 1.0F, kCount);
  sync<HardEvent::V_S>();
  a.SetValue(0, a.GetValue(0) + 1);
  sync<HardEvent::S_V>();
  Abs(b, a, kCount);
}

KERNEL(L32) {
  a.SetValue(0, 1.0F);  // first
  sync<HardEvent::S_MTE3>();
  if (fixed()) sync<HardEvent::S_V>();
  Abs(b, a, kCount);  // expect: error pipe-race RAW S_V
}

KERNEL(L33) {
  a.SetValue(0, 1.0F);  // first
  sync<HardEvent::V_MTE3>();
  if (fixed()) sync<HardEvent::S_MTE3>();
  DataCopy(y, a, kCount);  // expect: error pipe-race RAW S_MTE3
}

KERNEL(L34) {
  a.SetValue(0, 1.0F);
  sync<HardEvent::S_V>();
  sync<HardEvent::V_MTE3>();
  DataCopy(y, a, kCount);
}

KERNEL(L35) {
  a.SetValue(0, 1.0F);
  DataSyncBarrier<MemDsbT::UB>();
  Abs(b, a, kCount);
}

KERNEL(L36) {
  Duplicate(a, 1.0F, kCount);  // first
  DataSyncBarrier<MemDsbT::UB>();
  if (fixed()) sync<HardEvent::V_S>();
  loaded = a.GetValue(0);  // expect: error pipe-race RAW V_S
}

KERNEL(L37) {
  DataCopy(a, x, kCount);
  sync<HardEvent::MTE2_S>();
  loaded = a.GetValue(0);  // first
  if (fixed()) sync<HardEvent::S_MTE2>();
  DataCopy(a, x[kCount], kCount);  // expect: note pipe-race WAR S_MTE2
}

KERNEL(L38) {
  Duplicate(a, 1.0F, kCount);
  sync<HardEvent::V_S>();
  Duplicate(b, a.GetValue(0), kCount);
}

// options: --auto-sync on
KERNEL(L39) {
  Duplicate(a, 1.0F, kCount);  // first
  if (fixed()) sync<HardEvent::V_S>();
  loaded = a.GetValue(0);     // expect: note pipe-race RAW V_S
  a.SetValue(0, loaded + 1);  // first
  if (fixed()) sync<HardEvent::S_V>();
  Abs(b, a, kCount);  // expect: note pipe-race RAW S_V
}

// chips: 910b
// options: --auto-sync on
KERNEL(L40) {
  Duplicate(a, 1.0F, kCount);  // first
  if (fixed()) PipeBarrier<PIPE_V>();
  Abs(b, a, kCount);  // expect: note same-pipe-race RAW PipeBarrier<PIPE_V>
}

// options: --auto-sync on
KERNEL(L41) {
  Duplicate(a, 1.0F, kCount);  // first
  if (fixed()) sync<HardEvent::V_S>();
  loaded = a.GetValue(0);  // expect: note pipe-race RAW V_S
  DataCopy(y, a, kCount);
}

// options: --auto-sync on
KERNEL(L42) {
  Duplicate(a, 1.0F, kCount);  // first
  if (fixed()) sync<HardEvent::V_MTE3>();
  DataCopy(y, a, kCount);  // expect: error pipe-race RAW V_MTE3
}

// options: --auto-sync on
KERNEL(L43) {
  DataCopy(y, a, kCount);  // first
  if (fixed()) PipeBarrier<PIPE_MTE3>();
  DataCopy(y, b, kCount);  // expect: error same-pipe-race WAW PipeBarrier<PIPE_MTE3>
}

// options: --auto-sync on
KERNEL(L44) {
  Duplicate(a, 1.0F, kCount);  // first
  if (fixed()) sync<HardEvent::V_S>();
  loaded = pointer(a)[0];  // expect: warning pipe-race RAW V_S
}

// chips: 910b
// options: --auto-sync on
KERNEL(auto_sync_sees_address_lists) {
  uint64_t from[16];
  uint64_t to[16];
  for (int32_t row = 0; row < 16; ++row) {
    from[row] = a[8 * row].GetPhyAddr();
    to[row] = b[8 * row].GetPhyAddr();
  }
  Duplicate(a, 1.0F, 2 * kCount);  // first
  if (fixed()) PipeBarrier<PIPE_V>();
  TransDataTo5HD<half>(to, from, {false, false, 1, 0, 0});  // expect: note same-pipe-race RAW PipeBarrier<PIPE_V>
}

KERNEL(L88) {
  copy_in(a, x, 5);  // first
  if (fixed()) sync<HardEvent::MTE2_S>();
  a.SetValue(6, 1.0F);  // expect: error pipe-race WAW MTE2_S
}

KERNEL(L89) {
  copy_in(a, x, 5);
  a.SetValue(8, 1.0F);
}

KERNEL(L103) {
  const auto fresh = buffer(16);
  Duplicate(fresh, 0.0F, 16);  // first
  if (fixed()) sync<HardEvent::V_S>();
  loaded = fresh.GetValue(0);  // expect: error pipe-race RAW V_S
}
