// A cube core and its vector cores (O80 to O87).
#include "cube_bench.h"

template <pipe_t pipe>
__aicore__ inline void give(uint16_t id, int times = 1) {
  for (int time = 0; time < times; ++time) CrossCoreSetFlag<2, pipe>(id);
}

__aicore__ inline void take(uint16_t id, int times = 1) {
  for (int time = 0; time < times; ++time) CrossCoreWaitFlag(id);
}

__aicore__ inline bool is_first() { return GetSubBlockIdx() == 0; }

#define CORES __mix__(1, 2)

// The fixed revision is L135.
KERNEL(L134) {
  if ASCEND_IS_AIC {
    compute();
    store(y);  // first
    fixed() ? give<PIPE_FIX>(1) : give<PIPE_M>(1);
  } else {
    take(1);
    DataCopy(a, y, kCount);  // expect: error core-race RAW CrossCoreSetFlag "publishes only what pipe M"
  }
}

KERNEL(wait_is_late) {
  if ASCEND_IS_AIC {
    compute();
    store(y);  // first
    give<PIPE_FIX>(1);
  } else {
    if (fixed()) take(1);
    DataCopy(a, y, kCount);  // expect: error core-race RAW CrossCoreWaitFlag "this set covers the write"
    if (!fixed()) take(1);
  }
}

// The fixed revision is L137.
KERNEL(L136) {
  if ASCEND_IS_AIC {
    compute();
    store(y);
    give<PIPE_FIX>(1);
    sync<HardEvent::FIX_M>();
    compute(8);
    if (fixed()) take(2);
    store(y);  // expect: error core-race WAR CrossCoreSetFlag "of AIC 0"
  } else {
    take(1);
    DataCopy(a, y, kCount);  // first
    if (fixed()) give<PIPE_MTE2>(2);
  }
}

// The fixed revision is L139.
KERNEL(L138) {
  if ASCEND_IS_AIC {
    take(1);  // expect: error deadlock "AIV 1 never got here"
    fetch(y);
  } else {
    Duplicate(a, 1.0F, kCount);
    sync<HardEvent::V_MTE3>();
    if (is_first()) DataCopy(y, a, kCount);
    give<PIPE_MTE3>(1, fixed() ? 1 : is_first() ? 2 : 0);
  }
}

KERNEL(L142) {
  if ASCEND_IS_AIC {
    give<PIPE_FIX>(1, 2);  // expect: warning flag-misuse "still set on AIV 0"
  } else {
    take(1, fixed() ? 2 : 1);
  }
}

KERNEL(L143) {
  if ASCEND_IS_AIC {
    compute();
    store(y);
    give<PIPE_FIX>(1);
  } else if (is_first()) {
    take(1);
    DataCopy(a, y, kCount);
  }
}

// Only the vector cores give the tensor its buffer, the first of UB. Its values must arrive all the same.
// chips: 950
KERNEL(cube_core_writes_tensor_with_no_buffer) {
#if __NPU_ARCH__ == 3510
  LocalTensor<float> result;
  if ASCEND_IS_AIC {
    if (fixed()) result = a;
    compute();
    store(result);  // expect: warning uninitialised "UB address 0"
    CrossCoreSetFlag<4, PIPE_FIX>(1);
  } else if (is_first()) {
    result = a;
    CrossCoreWaitFlag<4, PIPE_S>(1);
    ascendc_assert(result.GetValue(kTile - 1) == 16.0F);
  }
#endif
}

KERNEL(flag_spans_sync_all) {
  const uint16_t id = fixed() ? 10 : 13;
  if ASCEND_IS_AIC {
    give<PIPE_FIX>(id);
  }
  SyncAll<false>();
  if ASCEND_IS_AIV {
    take(id);  // expect: warning flag-misuse "ids 11 to 13"
  }
}

KERNEL(ids_of_sync_all_are_free_between_calls) {
  for (int round = 0; round < 3; ++round) {
    if ASCEND_IS_AIC {
      give<PIPE_FIX>(13);
      take(12);
    } else {
      take(13);
      give<PIPE_MTE3>(12);
    }
    SyncAll<false>();
  }
}

// The fixed revision is L145.
// chips: 950
KERNEL(L144) {
#if __NPU_ARCH__ == 3510
  if ASCEND_IS_AIC {
    compute();
    store(a);  // first
    CrossCoreSetFlag<4, PIPE_FIX>(1);
  } else if (is_first()) {
    fixed() ? CrossCoreWaitFlag<4, PIPE_V>(1) : CrossCoreWaitFlag<4, PIPE_MTE3>(1);
    Abs(b, a, kCount);  // expect: error core-race RAW CrossCoreWaitFlag "may read UB"
    sync<HardEvent::V_MTE3>();
    DataCopy(y, a, kCount);
  }
#endif
}

// The fixed revision is L147.
// chips: 950
KERNEL(L146) {
#if __NPU_ARCH__ == 3510
  // The cube core has filled L1.
  SyncAll<false>();
  if ASCEND_IS_AIC {
    CrossCoreWaitFlag<4, PIPE_MTE1>(fixed() ? 17 : 1);
    load(la);  // expect: error core-race RAW CrossCoreWaitFlag "before pipe MTE3 of AIV 1"
    CrossCoreWaitFlag<4, PIPE_MTE1>(fixed() ? 1 : 17);
  } else {
    Duplicate(a, 2.0F, kCount);
    sync<HardEvent::V_MTE3>();
    if (!is_first()) DataCopy(l1.ReinterpretCast<float>(), a, kCount);  // first
    CrossCoreSetFlag<4, PIPE_MTE3>(1);
  }
#endif
}

// In these two the set is on the wrong pipe, and program order still gives the right output.
KERNEL(result_through_gm) {
  if ASCEND_IS_AIC {
    compute();
    store(x);  // first
    fixed() ? give<PIPE_FIX>(1) : give<PIPE_M>(1);
  } else if (is_first()) {
    take(1);
    DataCopy(a, x, kCount);  // expect: error core-race RAW CrossCoreSetFlag
    sync<HardEvent::MTE2_MTE3>();
    DataCopy(y, a, kCount);
  }
}

// chips: 950
KERNEL(result_through_ub) {
#if __NPU_ARCH__ == 3510
  if ASCEND_IS_AIC {
    compute();
    store(a);  // first
    fixed() ? give<PIPE_FIX>(1) : give<PIPE_M>(1);
  } else if (is_first()) {
    take(1);
    DataCopy(y, a, kCount);  // expect: error core-race RAW CrossCoreSetFlag
  }
#endif
}

// The fixed revision is L149.
// options: --blocks 1
KERNEL(L148) {
  if ASCEND_IS_AIC {
    compute();
    store(y);  // first
    if (fixed()) SyncAll<false>();
  } else {
    fixed() ? SyncAll<false>() : SyncAll();
    DataCopy(a, y, kCount);  // expect: error core-race RAW CrossCoreSetFlag
  }
}

// options: --blocks 3
KERNEL(another_blocks_result) {
  if ASCEND_IS_AIC {
    compute();
    store(y[GetBlockIdx() * kTile]);  // first
    fixed() ? SyncAll<false>() : give<PIPE_FIX>(1);
  } else {
    fixed() ? SyncAll<false>() : take(1);
    DataCopy(a, y[(GetBlockIdx() / 2 + 1) % 3 * kTile], kCount);  // expect: error core-race RAW SyncAll
  }
}

// chips: 950
KERNEL(through_ssbuffer) {
#if __NPU_ARCH__ == 3510
  __ssbuf__ int32_t* message = reinterpret_cast<__ssbuf__ int32_t*>(GetSsbufBaseAddr());
  if ASCEND_IS_AIC {
    if (fixed()) CrossCoreWaitFlag<4, PIPE_S>(1);
    z.SetValue(0, *message);  // expect: error core-race RAW CrossCoreWaitFlag "SSBuffer"
    if (!fixed()) CrossCoreWaitFlag<4, PIPE_S>(1);
  } else if (is_first()) {
    *message = 5;  // first
    CrossCoreSetFlag<4, PIPE_S>(1);
  }
#endif
}

// chips: 950
KERNEL(polls_ssbuffer) {
#if __NPU_ARCH__ == 3510
  volatile __ssbuf__ int32_t* words = reinterpret_cast<volatile __ssbuf__ int32_t*>(GetSsbufBaseAddr());
  if ASCEND_IS_AIC {
    words[0] = 0;
  }
  SyncAll<false>();
  if ASCEND_IS_AIC {
    compute();
    store(y);
    sync<HardEvent::FIX_S>();
    words[0] = 1;  // first
    if (fixed()) CrossCoreSetFlag<4, PIPE_S>(1);
  } else if (is_first()) {
    if (fixed()) CrossCoreWaitFlag<4, PIPE_S>(1);
    // expect: warning core-race RAW CrossCoreSetFlag "polling"
    while (words[0] == 0) {
    }
    DataCopy(a, y, kCount);
  }
#endif
}

#undef CORES
#define CORES __mix__(1, 1)

// The fixed revision is L141.
KERNEL(L140) {
  if ASCEND_IS_AIC {
    give<PIPE_FIX>(1, 15);
    if (fixed()) take(2);
    give<PIPE_FIX>(1);
  } else {
    take(1, 15);  // expect: warning flag-misuse "may set cross-core flag 1 more than 15 times"
    if (fixed()) give<PIPE_MTE2>(2);
    take(1);
  }
}

KERNEL(counter_must_overflow) {
  if ASCEND_IS_AIC {
    give<PIPE_FIX>(1, fixed() ? 15 : 16);
    give<PIPE_FIX>(2);
  } else {
    take(2);
    take(1, fixed() ? 15 : 16);  // expect: error flag-misuse "AIC 0 sets cross-core flag 1 more than 15 times"
  }
}

// Each block starts with counters at zero, and on cores that an earlier block has used.
// options: --blocks 5 --cores 4
KERNEL(built_ins_in_waves) {
  if ASCEND_IS_AIC {
    ffts_cross_core_sync(PIPE_FIX, GetffstMsg(2, 7));
    WaitEvent(3);
  } else {
    wait_flag_dev(7);
    NotifyEvent<PIPE_MTE3>(3);
  }
}
