// Each mistake is one finding, however many lines show it, and no finding hides another.
#include "bench.h"

KERNEL(a_fill_does_not_hide_the_copy_before_it) {
  DataCopy(y, a, kCount);  // first
  sync<HardEvent::MTE3_V>();
  Duplicate(a, 0.0F, kCount);  // first
  if (fixed()) sync<HardEvent::V_MTE2>();
  // expect: error pipe-race WAW V_MTE2
  // expect: error pipe-race WAR MTE3_MTE2
  DataCopy(a, x, kCount);
}

KERNEL(a_fill_does_not_hide_the_load_before_it) {
  DataCopy(a, x, kCount);  // first
  sync<HardEvent::MTE2_V>();
  Duplicate(a, 0.0F, kCount);  // first
  if (fixed()) sync<HardEvent::V_S>();
  // expect: error pipe-race WAW V_S
  // expect: error pipe-race WAW MTE2_S
  a.SetValue(0, 1.0F);
}

KERNEL(a_harmless_race_does_not_hide_a_harmful_one) {
  DataCopy(y, a, kCount);  // first
  sync<HardEvent::MTE3_V>();
  Duplicate(a, 3.0F, kCount);  // first
  if (fixed()) sync<HardEvent::V_S>();
  // expect: warning pipe-race WAW V_S
  // expect: error pipe-race WAR MTE3_S
  a.SetValue(0, 3.0F);
}

// options: --blocks 2
KERNEL(a_store_does_not_hide_the_load_of_its_block) {
  if (GetBlockIdx() == 0) {
    DataCopy(a, y, kCount);  // first
    PipeBarrier<PIPE_ALL>();
    DataCopy(y, b, kCount);  // first
  }
  if (fixed()) SyncAll();
  // expect: error core-race WAW SyncAll
  // expect: error core-race WAR SyncAll
  if (GetBlockIdx() == 1) DataCopy(y, c, kCount);
}

KERNEL(an_update_in_place_is_one_race) {
  DataCopy(a, x, kCount);
  sync<HardEvent::MTE2_V>();
  Adds(a, a, 1.0F, kCount);  // first
  if (fixed()) sync<HardEvent::V_MTE3>();
  DataCopy(y, a, kCount);  // expect: error pipe-race RAW V_MTE3
}

// The scalar code needs the fill, and waiting for that orders the copy too.
KERNEL(an_early_update_is_one_race_with_all_before_it) {
  DataCopy(y, a, kCount);
  sync<HardEvent::MTE3_V>();
  Duplicate(a, 0.0F, kCount);  // first
  if (fixed()) sync<HardEvent::V_S>();
  const float sum = a.GetValue(0);  // expect: error pipe-race RAW V_S "before pipe MTE3 has read it"
  a.SetValue(0, sum + 1);
}

KERNEL(two_buffers_on_one_line_are_two_races) {
#pragma nounroll
  for (uint32_t round = 0; round < 2; ++round) {
    const auto tile = round == 0 ? a : b;
    Abs(tile, tile, kCount);  // first
    if (fixed()) sync<HardEvent::V_MTE3>();
    // expect: error pipe-race RAW V_MTE3
    // expect: error pipe-race RAW V_MTE3
    DataCopy(y[round * kCount], tile, kCount);
  }
}

KERNEL(two_slots_of_a_queue_are_one_race) {
  auto queue = queue_of<OutQueue>(2);
  for (uint32_t round = 0; round < 2; ++round) {
    const auto tile = queue.AllocTensor<float>();
    Abs(tile, a, kCount);                                                     // first
    DataCopy(y[round * kCount], fixed() ? pass(queue, tile) : tile, kCount);  // expect: error pipe-race RAW V_MTE3
    queue.FreeTensor(tile);
  }
}

KERNEL(one_missing_flag_shows_on_two_lines) {
  DataCopy(a, x, kCount);  // first
  if (fixed()) sync<HardEvent::MTE2_V>();
  Abs(b, a, kCount);  // expect: error pipe-race RAW MTE2_V "from the same cause"
  Abs(c, a, kCount);
}

KERNEL(one_small_buffer_shows_on_three_lines) {
  const auto tile = buffer(fixed() ? kCount : 16);  // expect: error out-of-bounds "is too small"
  buffer(kCount);
  Duplicate(tile, 1.0F, kCount);
  PipeBarrier<PIPE_V>();
  Abs(tile, tile, kCount);
  PipeBarrier<PIPE_ALL>();
  DataCopy(y, tile, kCount);
}

KERNEL(one_small_tensor_shows_on_two_lines) {
  const uint32_t last = fixed() ? 0 : 1000;
  DataCopy(a, y[last], kCount);  // expect: error out-of-bounds "from the same cause"
  PipeBarrier<PIPE_ALL>();
  DataCopy(y[last], b, kCount);
}

KERNEL(one_undefined_buffer_shows_on_two_lines) {
  const auto fresh = fixed() ? a : buffer(kCount);
  DataCopy(y, fresh, kCount);  // expect: error uninitialised "from the same cause"
  DataCopy(y[kCount], fresh, kCount);
}

KERNEL(two_undefined_buffers_are_two_findings) {
  const auto one = buffer(kCount);
  const auto other = buffer(kCount);
  DataCopy(y, one, kCount);            // expect: error uninitialised
  DataCopy(y[kCount], other, kCount);  // expect: error uninitialised
}

KERNEL(one_misaligned_view_shows_on_two_lines) {
  const auto view = a[fixed() ? 8 : 1];
  Abs(b, view, kCount);  // expect: error misaligned "from the same cause"
  Abs(c, view, kCount);
}

KERNEL(a_refused_copy_leaves_nothing_undefined) {
  const auto tile = buffer(kCount);
  // expect: error bad-argument "blockCount"
  DataCopy(tile, x, DataCopyParams(fixed() ? 1 : 5000, 8, 0, 0));
  PipeBarrier<PIPE_ALL>();
  DataCopy(y, tile, kCount);
}

KERNEL(a_tensor_freed_early_is_still_dequeued) {
  auto queue = queue_of<InQueue>(2);
  auto tile = queue.AllocTensor<float>();
  DataCopy(tile, x, kCount);
  queue.EnQue(tile);
  // expect[faulty 950]: warning queue-misuse "still in the queue"
  // expect[faulty 910b]: error queue-misuse "freed again"
  if (!fixed()) queue.FreeTensor(tile);
  tile = queue.DeQue<float>();
  Abs(b, tile, kCount);
  queue.FreeTensor(tile);
}

KERNEL(a_missing_enqueue_is_no_race) {
  auto queue = queue_of<InQueue>(2);
  for (uint32_t round = 0; round < 4; ++round) {
    auto tile = queue.AllocTensor<float>();
    DataCopy(tile, x, kCount);
    if (fixed()) queue.EnQue(tile);
    tile = queue.DeQue<float>();  // expect: error queue-misuse "nothing has been enqueued"
    Abs(b[round * kCount], tile, kCount);
    queue.FreeTensor(tile);
  }
}

KERNEL(a_missing_wait_is_one_misuse) {
  SetFlag<HardEvent::V_MTE3>(EVENT_ID0);
  if (fixed()) WaitFlag<HardEvent::V_MTE3>(EVENT_ID0);
  SetFlag<HardEvent::V_MTE3>(EVENT_ID0);  // expect: error flag-misuse "still set when the kernel ends"
  WaitFlag<HardEvent::V_MTE3>(EVENT_ID0);
}

// chips: 950
// options: --expect y=fill:3
// arguments: y=float[64]
KERNEL(a_buffer_in_reserved_ub_still_works) {
  buffer<uint8_t>((fixed() ? 244 : 245) * 1024);
  const auto last = buffer(kCount);  // expect: error out-of-bounds "the buffers need"
  Duplicate(last, 3.0F, kCount);
  PipeBarrier<PIPE_ALL>();
  DataCopy(y, last, kCount);
}

// options: --blocks 2
KERNEL(no_sync_orders_one_store_of_two_blocks) {
  Duplicate(a, GetBlockIdx() == 0 ? 1.0F : 2.0F, kCount);
  PipeBarrier<PIPE_ALL>();
  DataCopy(y[fixed() ? GetBlockIdx() * kCount : 0], a, kCount);  // expect: error core-race WAW "no sync can order"
}

// options: --blocks 2
KERNEL(padding_of_one_block_lands_on_the_next) {
  Duplicate(a, GetBlockIdx() == 0 ? 1.0F : 2.0F, kCount);
  PipeBarrier<PIPE_ALL>();
  const auto own = y[GetBlockIdx() * 6];
  fixed() ? copy_out(own, a, 6) : DataCopy(own, a, 8);  // expect: error core-race WAW "DataCopyPad"
}

// options: --blocks 80
KERNEL(no_barrier_is_offered_to_more_blocks_than_cores) {
  if (GetBlockIdx() == 0) DataCopy(y, a, kCount);
  // expect: error core-race RAW "SyncAll deadlocks"
  if (GetBlockIdx() == 1) DataCopy(a, fixed() ? x : y, kCount);
}
