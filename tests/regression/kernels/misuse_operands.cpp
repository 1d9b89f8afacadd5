// Raw pointers, alignment, argument ranges and asserts (O58 to O60, O65, O69 to O71).
#include "bench.h"

KERNEL(ub_pointer_past_the_memory) {
  pointer(a)[fixed() ? 0 : 70000] = 1.0F;  // expect: error out-of-bounds
}

KERNEL(ub_pointer_past_the_last_buffer) {
  pointer(c)[fixed() ? 255 : 256] = 1.0F;  // expect: warning out-of-bounds "no buffer owns"
}

KERNEL(set_value_into_the_next_buffer) {
  a.SetValue(fixed() ? 255 : 256, 1.0F);  // expect: error out-of-bounds "another buffer"
}

KERNEL(gm_pointer_past_the_end) {
  pointer(y)[fixed() ? 1023 : 1024] = 1.0F;  // expect: error out-of-bounds "4 bytes past the end of `y`"
}

KERNEL(gm_pointer_before_the_start) {
  loaded = pointer(x)[fixed() ? 0 : -1];  // expect: error out-of-bounds "4 bytes before the start of `x`"
}

// arguments: x=absent
KERNEL(absent_optional_input) {
  if (!fixed() || x.GetPhyAddr() != nullptr) DataCopy(a, x, kCount);  // expect: error out-of-bounds "null pointer"
}

KERNEL(read_past_a_buffer_reaches_the_output) {
  const auto small = buffer(16);
  Duplicate(small, 1.0F, 16);
  sync<HardEvent::V_MTE3>();
  DataCopy(y, small, fixed() ? 16 : 32);  // expect: error out-of-bounds
}

KERNEL(buffers_exceed_ub) {
  buffer(fixed() ? 1024 : 64 * 1024);  // expect: error out-of-bounds "bytes of UB"
}

KERNEL(gather_through_unwritten_offsets) {
  const auto offsets = buffer<int32_t>(8);
  Duplicate(offsets, 4, fixed() ? 8 : 7);
  PipeBarrier<PIPE_V>();
  Gather(a, b, offsets.ReinterpretCast<uint32_t>(), 0, 8);  // expect: error uninitialised
}

// Fresh memory holds an offset of -1, which here leaves the buffer. The cause must not get lost behind that.
// chips: 950
KERNEL(scatter_through_unwritten_offsets) {
  const auto offsets = buffer<int32_t>(8);
  if (fixed()) Duplicate(offsets, 4, 8);
  PipeBarrier<PIPE_V>();
  // expect: error out-of-bounds
  Scatter(b, c, offsets.ReinterpretCast<uint32_t>(), 0, 1);  // expect: error uninitialised "as an offset"
}

KERNEL(vector_operand_off_a_block) {
  Abs(b, a[fixed() ? 8 : 4], kCount);  // expect: error misaligned
}

KERNEL(copy_into_ub_off_a_block) {
  copy_in(a[fixed() ? 8 : 1], x[1], 3);  // expect: error misaligned
}

KERNEL(too_many_bursts) {
  const DataCopyExtParams bursts(fixed() ? 4095 : 4096, 1, 0, 0, 0);
  DataCopyPad(buffer<uint8_t>(4096 * 32), x.ReinterpretCast<uint8_t>(), bursts, {});  // expect: error bad-argument
}

KERNEL(padding_beyond_a_block) {
  const DataCopyPadExtParams<float> padding(true, 0, fixed() ? 8 : 9, 0);
  DataCopyPad(a, x, DataCopyExtParams(1, 32, 0, 0, 0), padding);  // expect: error bad-argument
}

KERNEL(too_many_repeats) {
  WholeReduceSum(b, a, kCount, fixed() ? 255 : 256, 1, 1, 0);  // expect: error bad-argument "at most 255"
}

KERNEL(copy_drops_its_tail) {
  fixed() ? copy_in(a, x, 12) : DataCopy(a, x, 12);  // expect: warning bad-argument
}

KERNEL(count_of_zero) {
  Abs(b, a, 0);  // expect[950]: warning bad-argument
}

KERNEL(source_shifted_over_the_destination) {
  Abs(a, a[fixed() ? 0 : 8], kCount);  // expect: error operand-overlap
}

KERNEL(failed_assert) {
  ascendc_assert(fixed(), "only the fixed revision passes");  // expect: error assertion "fixed()"
}

KERNEL(trap) {
  if (!fixed()) Trap();  // expect: error assertion "Trap"
}

KERNEL(division_by_zero) {
  z.SetValue(2, z.GetValue(1) / (z.GetValue(0) + (fixed() ? 1 : 0)));  // expect: error crash
}
