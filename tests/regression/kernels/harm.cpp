// A broken rule is a warning while it touches nothing in use, and an error once it does.
#include "bench.h"

// The bytes behind the bench's last buffer.
constexpr uint32_t kUnowned = 3 * 4 * kCount;

KERNEL(stray_write_read_through_a_pointer) {
  // expect: error out-of-bounds "they are read here"
  // expect[fixed]: warning out-of-bounds
  Duplicate(c, 1.0F, 5 * kCount);
  PipeBarrier<PIPE_ALL>();
  y.SetValue(0, pointer(a)[fixed() ? 0 : kUnowned]);  // expect: warning out-of-bounds "outside its buffer"
}

KERNEL(stray_write_read_through_its_own_tensor) {
  const auto last = buffer(8);  // expect: error out-of-bounds "is too small"
  Duplicate(last, 1.0F, 16);
  PipeBarrier<PIPE_ALL>();
  y.SetValue(0, last.GetValue(8));
}

KERNEL(stray_write_read_through_a_later_buffer) {
  // expect: error out-of-bounds "they are read here"
  // expect[fixed]: warning out-of-bounds
  Duplicate(c, 1.0F, 5 * kCount);
  PipeBarrier<PIPE_ALL>();
  const auto later = buffer(kCount);
  if (fixed()) Duplicate(later, 2.0F, kCount);
  PipeBarrier<PIPE_ALL>();
  DataCopy(y, later, kCount);
}

KERNEL(the_stack_buffer_is_no_stray_place) {
  LocalTensor<float> stack;
  PopStackBuffer<float, TPosition::LCM>(stack);
  pointer(stack)[0] = 1.0F;
  y.SetValue(0, pointer(stack)[0]);
}

// arguments: y=float[12]
KERNEL(dropped_tail_of_an_output) {
  fixed() ? copy_out(y, a, 12) : DataCopy(y, a, 12);  // expect: error bad-argument "ends up in `y`"
}

KERNEL(dropped_tail_of_a_load) {
  const auto tile = buffer(16);
  // expect: error bad-argument "they are used here"
  // expect[fixed]: warning bad-argument
  DataCopy(tile, x, 12);
  PipeBarrier<PIPE_ALL>();
  copy_out(y, tile, fixed() ? 8 : 12);
}

// arguments: y=float[16]
KERNEL(padding_over_a_result) {
  const auto block = buffer(8);
  Duplicate(block, 1.0F, 2);
  DataCopy(y[2], a, 8);
  PipeBarrier<PIPE_ALL>();
  fixed() ? copy_out(y, block, 2) : DataCopy(y, block, 8);  // expect: error uninitialised "over results"
}
