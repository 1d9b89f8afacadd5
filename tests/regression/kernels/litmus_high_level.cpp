// The syncs and the scratch that high-level calls hide (O40).
#include "bench.h"

// chips: 910b
KERNEL(H01) {
  Duplicate(a, 1.0F, kCount);  // first
  if (fixed()) PipeBarrier<PIPE_V>();
  Tanh(b, a, kCount);  // expect: error same-pipe-race RAW PipeBarrier<PIPE_V>
}

// Sigmoid opens and ends with a barrier, and a second source is first read behind one.
KERNEL(H02) {
  Duplicate(a, 1.0F, kCount);
  Sigmoid(b, a, kCount);
  Abs(c, b, kCount);
  ReGlu(b[kCount], a, c, kCount);
}

// chips: 910b
KERNEL(H03) {
  Acos(b, a, kCount);  // first
  if (fixed()) PipeBarrier<PIPE_V>();
  Abs(c, b, kCount);  // expect: error same-pipe-race RAW PipeBarrier<PIPE_V>
}

// chips: 910b
KERNEL(H04) {
  DataCopy(y, c, kCount);  // first
  if (fixed()) sync<HardEvent::MTE3_V>();
  Erf(b, a, c.ReinterpretCast<uint8_t>(), kCount);  // expect: error pipe-race WAR MTE3_V
}

// 950 keeps the temporaries in registers.
// chips: 950
KERNEL(H05) {
  DataCopy(y, c, kCount);
  Erf(b, a, c.ReinterpretCast<uint8_t>(), kCount);
}

// chips: 910b
KERNEL(H06) {
  const auto work = fixed() ? b : c;
  Tanh(a, a, work.ReinterpretCast<uint8_t>(), kCount);
  sync<HardEvent::V_S>();
  loaded = c.GetValue(0);  // expect: warning uninitialised
}
