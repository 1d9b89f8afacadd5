// Mailboxes, barriers in GM, polling and the scalar cache (O50 to O57).
// options: --blocks 2
#include "bench.h"

KERNEL(mailbox_orders_what_precedes_its_set) {
  const auto scratch = buffer<int32_t>(8);
  if (GetBlockIdx() == 0) {
    if (!fixed()) IBSet(z, scratch, 0, 0);
    DataCopy(y, a, kCount);  // first
    if (fixed()) IBSet(z, scratch, 0, 0);
  } else {
    IBWait(z, scratch, 0, 0);
    DataCopy(b, y, kCount);  // expect: error core-race RAW SyncAll
  }
}

KERNEL(mailbox_of_another_event) {
  const auto scratch = buffer<int32_t>(8);
  if (GetBlockIdx() == 0) IBSet(z, scratch, 0, 0);
  if (GetBlockIdx() == 1) IBWait(z, scratch, 0, fixed() ? 0 : 1);  // expect: error deadlock "IBWait"
}

// arguments: z=int32[128]:fill:0
KERNEL(group_barrier_orders_the_copies_before_its_arrival) {
  GroupBarrier<PipeMode::MTE3_MODE> barrier((GM_ADDR)z.GetPhyAddr(), 1, 1);
  for (int round = 0; round < 3; ++round) {
    if (GetBlockIdx() == 0) {
      if (!fixed()) barrier.Arrive(0);
      DataCopy(y[round * 8], a, 8);  // first
      if (fixed()) barrier.Arrive(0);
    } else {
      barrier.Wait(0);
      DataCopy(b[round * 8], y[round * 8], 8);  // expect: error core-race RAW SyncAll
    }
  }
}

// arguments: z=int32[256]:fill:0
KERNEL(group_barrier_with_an_absent_block) {
  GroupBarrier<PipeMode::MTE3_MODE> barrier((GM_ADDR)z.GetPhyAddr(), 2, 1);
  if (fixed() || GetBlockIdx() == 0) barrier.Arrive(GetBlockIdx());
  if (GetBlockIdx() == 1) barrier.Wait(0);  // expect: error deadlock "2 blocks must call Arrive"
}

// arguments: z=int32[128]:fill:0
KERNEL(group_barrier_with_too_many_blocks) {
  GroupBarrier<PipeMode::MTE3_MODE> barrier((GM_ADDR)z.GetPhyAddr(), 1, 1);
  if (!fixed() || GetBlockIdx() == 0) barrier.Arrive(0);  // expect: error bad-argument "more than the stated 1"
}

KERNEL(barrier_in_a_workspace) {
  if (GetBlockIdx() == 1) DataCopy(y, a, kCount);  // expect: error core-race WAR SyncAll
  if (fixed()) SyncAll(z, buffer<int32_t>(16));
  if (GetBlockIdx() == 0) DataCopy(b, y, kCount);  // first
}

// arguments: z=int32[16]:fill:1
KERNEL(barrier_in_a_dirty_workspace) {
  SyncAll(z, buffer<int32_t>(16));  // expect: error uninitialised "zeros"
}

// options: --cores 1
KERNEL(barrier_with_more_blocks_than_cores) {
  DataCopy(y[GetBlockIdx() * kCount], a, kCount);
  if (!fixed()) SyncAll();  // expect: error deadlock
}

// options: --cores 1
KERNEL(blocks_race_even_on_one_core) {
  Duplicate(a, static_cast<float>(GetBlockIdx()), kCount);
  sync<HardEvent::V_MTE3>();
  DataCopy(y[fixed() ? GetBlockIdx() * kCount : 0], a, kCount);  // expect: error core-race WAW
}

KERNEL(cross_core_flag_left_set) {
  CrossCoreSetFlag<0, PIPE_MTE3>(2);  // expect: error flag-misuse "still set"
  if (fixed()) CrossCoreWaitFlag(2);
}

// options: --blocks 2
KERNEL(each_block_reads_its_own_copy_of_equal_bytes) {
  const GlobalTensor<float> shared = y[fixed() ? GetBlockIdx() * kCount : 0];
  // expect: warning core-race WAW "already held"
  // expect: warning core-race WAR SyncAll "already held"
  DataCopy(shared, a, kCount);
  sync<HardEvent::MTE3_MTE2>();
  DataCopy(b, shared, kCount);  // expect: warning core-race RAW SyncAll "already held"
}

// The tile is ordered by the poll. Only the polled word is reported.
KERNEL(polling_on_gm) {
  if (GetBlockIdx() == 1) {
    DataCopy(y, a, kCount);
    sync<HardEvent::MTE3_S>();
    WriteGmByPassDCache(pointer(z), 1);  // expect: warning core-race WAR SyncAll "looks like polling"
  }
  if (fixed()) SyncAll();
  if (GetBlockIdx() == 0) {
    for (int32_t ready = 0; ready == 0;) ready = ReadGmByPassDCache(pointer(z));  // first
    DataCopy(b, y, kCount);
  }
}

KERNEL(polling_for_ever) {
  if (GetBlockIdx() == 1) return;
  for (int32_t ready = 0; ready == 0;) ready = ReadGmByPassDCache(pointer(z));  // expect: error deadlock "polls"
}

KERNEL(line_cached_before_the_barrier) {
  if (GetBlockIdx() == 1) loaded = y.GetValue(8);
  if (GetBlockIdx() == 0) DataCopy(y, a, 8);  // first
  SyncAll();
  if (fixed()) flush(y);
  if (GetBlockIdx() == 1) loaded = y.GetValue(0);  // expect: error stale-cache RAW DataCacheCleanAndInvalid
}

KERNEL(false_sharing_at_exit) {
  __gm__ int32_t* own = pointer(z) + GetBlockIdx();
  fixed() ? WriteGmByPassDCache(own, 1) : void(*own = 1);  // expect: error stale-cache WAW "64-byte"
}

KERNEL(dirty_line_is_written_back_at_exit) { y.SetValue(GetBlockIdx() * 16, 1.0F); }

// options: --cce-no-dcache-flush
KERNEL(dirty_line_is_discarded_at_exit) {
  y.SetValue(GetBlockIdx() * 16, 1.0F);  // expect: error stale-cache "is lost"
  if (fixed()) flush(y[GetBlockIdx() * 16]);
}

// The block that sets the flag has the first turn.
// arguments: z=int32[8]:fill:0
KERNEL(a_copy_polls_even_if_the_flag_comes_early) {
  const auto flag = c.ReinterpretCast<int32_t>();
  if (GetBlockIdx() == 0) {
    DataCopy(y, a, kCount);
    flag.SetValue(0, 77);
    PipeBarrier<PIPE_ALL>();
    DataCopy(z, flag, 8);
  }
  if (fixed()) SyncAll();
  if (GetBlockIdx() == 0) return;
  do {
    DataCopy(flag, z, 8);  // expect: warning core-race RAW SyncAll "polling"
    PipeBarrier<PIPE_ALL>();
  } while (flag.GetValue(0) != 77);
  DataCopy(b, y, kCount);
}

template <class T>
__aicore__ inline T fetch(const LocalTensor<T>& room, const GlobalTensor<T>& flag, uint32_t count) {
  DataCopy(room, flag, count);  // expect: warning core-race RAW SyncAll "polling"
  PipeBarrier<PIPE_ALL>();
  return room.GetValue(0);
}

// arguments: z=int32[32]:fill:0
KERNEL(a_loop_polls_even_if_its_first_read_sees_a_long_flag) {
  const auto flag = c.ReinterpretCast<int32_t>();
  if (GetBlockIdx() == 0) {
    DataCopy(y, a, kCount);
    flag.SetValue(0, 77);
    PipeBarrier<PIPE_ALL>();
    DataCopy(z, flag, 32);
  }
  if (fixed()) SyncAll();
  if (GetBlockIdx() == 0) return;
  while (true) {
    const int32_t seen = fetch(flag, z[0], 32);
    if (seen == 77) break;
  }
  DataCopy(b, y, kCount);
}

// arguments: z=int32[32]:fill:0
KERNEL(a_counted_loop_of_one_copy_is_no_poll) {
  const auto flag = c.ReinterpretCast<int32_t>();
  if (GetBlockIdx() == 0) DataCopy(z, flag, 32);
  if (fixed()) SyncAll();
  for (int64_t i = 0; i < GetBlockIdx(); ++i) {
    DataCopy(flag, z, 32);  // expect: error core-race RAW SyncAll
    PipeBarrier<PIPE_ALL>();
    if (flag.GetValue(0) == 77) break;
  }
}

// arguments: z=int32[8]:fill:0
KERNEL(a_single_copy_of_a_flag_is_no_poll) {
  const auto flag = c.ReinterpretCast<int32_t>();
  if (GetBlockIdx() == 0) DataCopy(z, flag, 8);
  if (fixed()) SyncAll();
  if (GetBlockIdx() == 0) return;
  DataCopy(flag, z, 8);  // expect: error core-race RAW SyncAll
  PipeBarrier<PIPE_ALL>();
  loaded = flag.GetValue(0);
}

// options: --auto-sync on
KERNEL(auto_sync_does_not_fix_a_pointer_store_over_a_copy) {
  if (GetBlockIdx() != 0) return;
  DataCopy(y, a, kCount);
  if (fixed()) sync<HardEvent::MTE3_S>();
  pointer(y)[0] = 5.0F;  // expect: error pipe-race WAW MTE3_S
}
