// Operand overlap, uninitialised data and bounds (O62, O68 to O71).
// options: --strict
#include "bench.h"

KERNEL(L97) { Cast(a, a[kCount].ReinterpretCast<half>(), RoundMode::CAST_NONE, 2 * kCount); }

KERNEL(L98) {
  const auto halves = a[fixed() ? kCount : 0].ReinterpretCast<half>();
  Cast(a, halves, RoundMode::CAST_NONE, 2 * kCount);  // expect: error operand-overlap
}

// arguments: y=float[16]
KERNEL(L104) {
  const auto partial = buffer(kCount);
  DataCopy(partial, x, 16);
  sync<HardEvent::MTE2_V>();
  Abs(b, partial, kCount);
  sync<HardEvent::V_MTE3>();
  DataCopy(y, b, 16);
}

// arguments: y=float[1]
KERNEL(L105) {
  const auto partial = buffer(kCount);
  DataCopy(partial, x, 16);
  sync<HardEvent::MTE2_V>();
  WholeReduceSum(b, partial, fixed() ? 16 : kCount, 1, 1, 1, 8);  // first
  sync<HardEvent::V_MTE3>();
  copy_out(y, b, 1);  // expect: error uninitialised
}

// arguments: y=float[16]
KERNEL(L106) {
  DataCopy(y, buffer(16), 16);
  PipeBarrier<PIPE_MTE3>();
  DataCopy(y, b, 16);
}

// arguments: y=float[8]:fill:0
KERNEL(L107) {
  const auto block = buffer(8);
  Duplicate(block, 1.0F, 1);
  sync<HardEvent::V_MTE3>();
  fixed() ? copy_out(y, block, 1) : DataCopy(y, block, 8);  // expect: warning uninitialised "DataCopyPad"
}

// arguments: y=float[16]
KERNEL(L108) {
  auto queue = queue_of<OutQueue>(1);
  auto out = queue.AllocTensor<float>();
  Duplicate(out, 1.0F, 16);
  queue.FreeTensor(out);
  out = queue.AllocTensor<float>();
  PipeBarrier<PIPE_V>();
  if (fixed()) Duplicate(out, 2.0F, 16);
  DataCopy(y, pass(queue, out), 16);  // expect: warning uninitialised "stale"
  queue.FreeTensor(out);
}

// Freeing a queue's only buffer and allocating it again keeps its contents. After a new tile, the old ones are stale.
KERNEL(contents_of_an_only_buffer_are_kept_until_a_write) {
  auto queue = queue_of<InQueue>(1);
  auto in = queue.AllocTensor<float>();
  Duplicate(in, 1.0F, 16);
  queue.FreeTensor(in);
  in = queue.AllocTensor<float>();
  PipeBarrier<PIPE_ALL>();
  if (!fixed()) DataCopy(in, x, 8);
  PipeBarrier<PIPE_ALL>();
  Abs(a, in, 16);
  sync<HardEvent::V_MTE3>();
  DataCopy(y, a, 16);  // expect: warning uninitialised "stale"
  queue.FreeTensor(in);
}

KERNEL(L109) {
  const auto fresh = buffer(16);
  if (fixed()) fresh.SetValue(0, 1.0F);
  loaded = fresh.GetValue(0);  // expect: warning uninitialised
}

KERNEL(L110) {
  const auto small = buffer(fixed() ? 24 : 16);
  buffer(16);
  Duplicate(small, 1.0F, 24);  // expect: error out-of-bounds "enlarge the buffer"
}

KERNEL(L111) {
  const auto small = buffer(fixed() ? 24 : 16);
  Duplicate(small, 1.0F, 24);  // expect: warning out-of-bounds "enlarge the buffer"
}

KERNEL(L112) {
  const auto small = buffer(16);
  const auto next = buffer(16);
  DataCopy(next, x, 16);
  Abs(c, small, 32);
}

// arguments: x=float[5]:ramp
KERNEL(L113) {
  copy_in(a, x, fixed() ? 5 : 8);  // expect: error out-of-bounds "12 bytes past the end"
}

// arguments: x=float[5]:ramp
KERNEL(L114) {
  fixed() ? copy_in(a, x, 5) : DataCopy(a, x, 8);  // expect: warning out-of-bounds "DataCopyPad"
}

// arguments: y=float[5]
KERNEL(L115) {
  fixed() ? copy_out(y, a, 5) : DataCopy(y, a, 8);  // expect: error out-of-bounds "DataCopyPad"
}
