// Misuse of event ids, mutexes, queues and pools (O9 to O11, O34 to O39).
#include "bench.h"

KERNEL(event_id_above_seven) {
  SetFlag<HardEvent::MTE2_V>(fixed() ? 0 : 8);  // expect: error flag-misuse "takes it for 0"
  WaitFlag<HardEvent::MTE2_V>(EVENT_ID0);
}

KERNEL(reserved_event_id_without_auto_sync) {
  SetFlag<HardEvent::V_S>(EVENT_ID7);
  WaitFlag<HardEvent::V_S>(EVENT_ID7);
}

// options: --auto-sync on
KERNEL(reserved_event_id_with_auto_sync) {
  const event_t id = fixed() ? EVENT_ID5 : EVENT_ID7;
  SetFlag<HardEvent::V_S>(id);  // expect: warning flag-misuse "may collide"
  WaitFlag<HardEvent::V_S>(id);
}

KERNEL(event_ids_run_out) {
  for (int32_t tile = 0; tile < 9; ++tile) {
    const TEventID id = GetTPipePtr()->AllocEventID<HardEvent::V_MTE3>();  // expect: error flag-misuse "all 8 ids"
    if (fixed()) GetTPipePtr()->ReleaseEventID<HardEvent::V_MTE3>(id);
  }
}

KERNEL(two_fetches_give_one_id) {
  const TEventID ping =
      fixed() ? GetTPipePtr()->AllocEventID<HardEvent::MTE3_V>() : GetTPipePtr()->FetchEventID(HardEvent::MTE3_V);
  const TEventID pong = GetTPipePtr()->FetchEventID(HardEvent::MTE3_V);
  SetFlag<HardEvent::MTE3_V>(ping);  // first
  SetFlag<HardEvent::MTE3_V>(pong);  // expect: error flag-misuse "set again"
  WaitFlag<HardEvent::MTE3_V>(ping);
  WaitFlag<HardEvent::MTE3_V>(pong);
}

// chips: 950
KERNEL(mutex_locked_twice) {
  Mutex::Lock<PIPE_V>(3);  // first
  if (fixed()) Mutex::Unlock<PIPE_V>(3);
  Mutex::Lock<PIPE_V>(3);  // expect: error flag-misuse "locked again"
  Mutex::Unlock<PIPE_V>(3);
}

// chips: 950
KERNEL(mutex_unlocked_first) {
  if (fixed()) Mutex::Lock<PIPE_V>(3);
  Mutex::Unlock<PIPE_V>(3);  // expect: error flag-misuse "not locked"
}

// chips: 950
KERNEL(mutex_changes_pipe) {
  Mutex::Lock<PIPE_MTE2>(3);                                         // first
  fixed() ? Mutex::Unlock<PIPE_MTE2>(3) : Mutex::Unlock<PIPE_V>(3);  // expect: error flag-misuse "unlocked on pipe V"
}

// chips: 950
KERNEL(mutex_reserved) {
  const MutexID id = fixed() ? 27 : 28;
  Mutex::Lock<PIPE_V>(id);  // expect: error flag-misuse "reserved"
  Mutex::Unlock<PIPE_V>(id);
}

KERNEL(queue_has_no_free_buffer) {
  auto queue = queue_of<InQueue>(fixed() ? 2 : 1);
  const auto ping = queue.AllocTensor<float>();
  const auto pong = queue.AllocTensor<float>();  // expect: error queue-misuse "spin here for ever"
  queue.FreeTensor(ping);
  queue.FreeTensor(pong);
}

KERNEL(queue_is_empty) {
  auto queue = queue_of<InQueue>(1);
  const auto tile = queue.AllocTensor<float>();
  if (fixed()) queue.EnQue(tile);
  queue.DeQue<float>();  // expect: error queue-misuse "nothing has been enqueued"
  queue.FreeTensor(tile);
}

KERNEL(queue_is_too_shallow) {
  auto queue = queue_of<InQueue>(2);
  queue.EnQue(queue.AllocTensor<float>());
  if (fixed()) queue.FreeTensor(queue.DeQue<float>());
  queue.EnQue(queue.AllocTensor<float>());  // expect: error queue-misuse "depth of 1"
  while (queue.HasTensorInQue()) queue.FreeTensor(queue.DeQue<float>());
}

KERNEL(tensor_freed_to_another_queue) {
  auto own = queue_of<InQueue>(1);
  auto other = queue_of<InQueue>(1);
  const auto tile = own.AllocTensor<float>();
  (fixed() ? own : other).FreeTensor(tile);  // expect: error queue-misuse "does not come from this queue"
}

KERNEL(copy_outlives_a_pipe_reset) {
  DataCopy(y, a, kCount);  // first
  if (fixed()) sync<HardEvent::MTE3_MTE2>();
  pipe.Reset();
  DataCopy(buffer(kCount), x, kCount);  // expect: error pipe-race WAR MTE3_MTE2
}

KERNEL(copy_outlives_a_pool_reset) {
  TBufPool<TPosition::VECCALC> pool;
  pipe.InitBufPool(pool, kCount * sizeof(float));
  for (int32_t stage = 0; stage < 2; ++stage) {
    TBuf<TPosition::VECCALC> slot;
    pool.InitBuffer(slot, kCount * sizeof(float));
    DataCopy(slot.Get<float>(), x[stage * kCount], kCount);  // expect: warning pipe-race WAR MTE3_MTE2
    sync<HardEvent::MTE2_MTE3>();
    DataCopy(y[stage * kCount], slot.Get<float>(), kCount);  // first
    fixed() ? sync<HardEvent::MTE3_MTE2>() : PipeBarrier<PIPE_MTE2>();
    pool.Reset();
  }
}

KERNEL(a_pool_holds_as_many_buffers_as_it_declares) {
  TBufPool<TPosition::VECCALC, 2> pool;
  InQueue queue;
  pipe.InitBufPool(pool, 1024);
  pool.InitBuffer(queue, 2, 256);
  pool.Reset();
  pool.InitBuffer(queue, fixed() ? 2 : 3, 256);  // expect: error queue-misuse "handles for 2 buffers"
}

// chips: 910b
// options: --strict
KERNEL(a_read_in_order_follows_a_long_write) {
  const auto work = buffer(16 * kCount);
  Duplicate(work, 1.0F, 16 * kCount);  // first
  if (fixed()) PipeBarrier<PIPE_V>();
  Adds(work, work, 1.0F, 16 * kCount);  // expect: note same-pipe-race RAW PipeBarrier<PIPE_V> "16 repeats"
}

// chips: 910b
KERNEL(fifteen_repeats_are_not_long) {
  const auto work = buffer(16 * kCount);
  const int32_t count = (fixed() ? 16 : 15) * kCount;
  Duplicate(work, 1.0F, count);
  Adds(work, work, 1.0F, count);  // expect: error same-pipe-race RAW PipeBarrier<PIPE_V>
}

// chips: 910b
KERNEL(a_read_of_the_end_may_overtake_a_long_write) {
  const auto work = buffer(32 * kCount);
  Duplicate(work, 1.0F, 32 * kCount);
  if (fixed()) PipeBarrier<PIPE_V>();
  Abs(a, work[31 * kCount], kCount);  // expect: error same-pipe-race RAW PipeBarrier<PIPE_V>
}

// chips: 910b
KERNEL(a_read_in_another_order_may_overtake_a_long_write) {
  const auto work = buffer(16 * kCount);
  const auto result = buffer(16 * kCount);
  Duplicate(work, 1.0F, 16 * kCount);
  // expect: error same-pipe-race RAW PipeBarrier<PIPE_V>
  Abs(result, work, kCount, 16, fixed() ? UnaryRepeatParams(1, 1, 8, 8) : UnaryRepeatParams(1, 16, 8, 1));
}
