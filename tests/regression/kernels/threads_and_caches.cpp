// SIMT fences, launch bounds and the 950's read caches (O47, O48, O57).
// chips: 950
#include "bench.h"

__simt_vf__ __aicore__ inline void pass_by_flag(__gm__ float* data, __gm__ int32_t* flag, bool with_fence) {
  if (threadIdx.x == 1) {
    data[0] = 5.0F;
    if (with_fence) asc_threadfence_block();
    asc_atomic_exch(flag, 77);
  } else {
    while (asc_atomic_add(flag, 0) != 77) {
    }
    data[1] = data[0];  // expect: error simt-race RAW asc_syncthreads
  }
}

KERNEL(a_flag_orders_threads_only_after_a_fence) {
  asc_vf_call<pass_by_flag>(dim3(2), pointer(y), pointer(z), fixed());
}

__simt_vf__ __aicore__ inline void last_block_adds_up(__gm__ float* parts, __gm__ int32_t* arrivals, bool with_fence) {
  parts[blockIdx.x] = 1.0F;
  if (with_fence) asc_threadfence();
  if (asc_atomic_add(arrivals, 1) == 1) parts[2] = parts[0] + parts[1];  // expect: error core-race RAW SyncAll
}

// options: --blocks 2
// arguments: z=int32[1]:fill:0
KERNEL(a_counter_orders_blocks_only_after_a_fence) {
  asc_vf_call<last_block_adds_up>(dim3(1), pointer(y), pointer(z), fixed());
}

__simt_vf__ __aicore__ inline void pass_by_plain_store(__gm__ float* data, __gm__ int32_t* flag, bool with_fence) {
  if (threadIdx.x == 0) {
    data[0] = 5.0F;
    if (with_fence) asc_threadfence_block();
    *flag = 77;
  } else {
    // expect: error simt-race RAW asc_syncthreads
    // expect[fixed]: warning simt-race RAW asc_syncthreads "polling"
    while (*(volatile __gm__ int32_t*)flag != 77) {
    }
    data[1] = data[0];  // expect: error simt-race RAW asc_syncthreads
  }
}

KERNEL(a_plain_store_is_a_flag_for_threads_after_a_fence) {
  asc_vf_call<pass_by_plain_store>(dim3(2), pointer(y), pointer(z), fixed());
}

__simt_vf__ __aicore__ inline void pass_to_block(__gm__ float* data, __gm__ int32_t* flag, bool with_fence) {
  if (blockIdx.x == 0) {
    data[0] = 5.0F;
    if (with_fence) asc_threadfence();
    *flag = 77;
  } else {
    // expect[faulty fixed]: warning core-race RAW SyncAll "polling"
    while (*(volatile __gm__ int32_t*)flag != 77) {
    }
    data[1] = data[0];  // expect: error core-race RAW SyncAll
  }
}

// options: --blocks 2
// arguments: z=int32[1]:fill:0
KERNEL(a_plain_store_is_a_flag_for_blocks_after_a_fence) {
  asc_vf_call<pass_to_block>(dim3(1), pointer(y), pointer(z), fixed());
}

__simt_vf__ __aicore__ inline void store_by_parity(__gm__ float* to) {
  to[threadIdx.x / 2] = static_cast<float>(threadIdx.x);  // expect: error simt-race WAW "thread 1"
}

KERNEL(two_threads_store_different_values) { asc_vf_call<store_by_parity>(dim3(fixed() ? 1 : 2), pointer(y)); }

__simt_vf__ __aicore__ inline void read_word(__gm__ float* from, __ubuf__ float* to, bool refreshes) {
  if (refreshes) asc_dcci_entire(from);
  to[0] = from[0];  // expect: warning stale-cache RAW "SIMT cache"
}

KERNEL(a_thread_rereads_what_a_copy_replaced) {
  asc_vf_call<read_word>(dim3(1), pointer(x), pointer(b), false);
  PipeBarrier<PIPE_ALL>();
  DataCopy(x, a, kCount);
  PipeBarrier<PIPE_ALL>();
  asc_vf_call<read_word>(dim3(1), pointer(x), pointer(b), fixed());
}

KERNEL(a_box_copy_rereads_what_a_copy_replaced) {
  const NdDmaParams<float, 1> row{{{1}, {1}, {kCount}, {0}, {0}}, 0};
  DataCopy<float, 1>(b, x, row);
  PipeBarrier<PIPE_ALL>();
  DataCopy(x, a, kCount);
  PipeBarrier<PIPE_ALL>();
  if (fixed()) NdDmaDci();
  DataCopy<float, 1>(c, x, row);  // expect: warning stale-cache RAW "NdDmaDci"
}

__simt_vf__ __aicore__ inline void store_own(__gm__ float* to) { to[threadIdx.x] = 3.0F; }

// options: --blocks 2 --strict
KERNEL(sync_all_is_trusted_to_publish_the_stores_of_threads) {
  if (GetBlockIdx() == 0) fixed() ? DataCopy(y, a, kCount) : asc_vf_call<store_own>(dim3(kCount), pointer(y));
  SyncAll();
  if (GetBlockIdx() == 1) DataCopy(a, y, kCount);  // expect: note core-race RAW "only implied"
}

__simt_vf__ __aicore__ LAUNCH_BOUND(32) inline void store_from_few(__gm__ float* to) { to[threadIdx.x] = 1.0F; }

KERNEL(more_threads_than_the_launch_bound) {
  asc_vf_call<store_from_few>(dim3(fixed() ? 32 : 64), pointer(y));  // expect: error bad-argument "bound of 32"
}

__simt_vf__ __aicore__ inline void store_far(__ubuf__ float* to) {
  to[threadIdx.x] = 1.0F;  // expect: error out-of-bounds "the threads' cache"
}

KERNEL(a_thread_writes_ub_that_no_buffer_owns) { asc_vf_call<store_far>(dim3(fixed() ? 8 : 9), pointer(buffer(8))); }

__simt_vf__ __aicore__ inline void number_cells(__ubuf__ float* cells) {
  cells[threadIdx.x] = static_cast<float>(threadIdx.x);
}

// The function's scalar load makes the SIMT call, which the schedule has put off, run in the middle of it.
// options: --schedule late
KERNEL(a_register_function_needs_the_threads_before_it) {
  asc_vf_call<number_cells>(dim3(kCount), pointer(a));
  __VEC_SCOPE__ {
    Reg::RegTensor<float> copies;
    Reg::MaskReg all = Reg::CreateMask<float>();
    Reg::Duplicate(copies, pointer(a)[7]);
    Reg::StoreAlign(pointer(b), copies, all);
  }
  sync<HardEvent::V_S>();
  ascendc_assert(b.GetValue(20) == 7.0F);
}

// The sums were given 1,024 bytes, and are indexed as 1,024 floats. Only the UB behind them hid it.
KERNEL(a_buffer_sized_in_bytes_is_indexed_in_floats) {
  const LocalTensor<float> sums = buffer(fixed() ? 1024 : 1024 / sizeof(float));
  __VEC_SCOPE__ {
    Reg::RegTensor<float> zeros;
    Reg::MaskReg all = Reg::CreateMask<float>();
    Reg::Duplicate(zeros, 0.0F);
    for (uint16_t i = 0; i < 1024 / kCount; ++i) {
      Reg::StoreAlign(pointer(sums) + i * kCount, zeros, all);  // expect: warning out-of-bounds "no buffer owns"
    }
  }
}

// In each of these, only the last of many threads is at fault.
__simt_vf__ __aicore__ inline void store_up_to(__ubuf__ float* to, uint32_t last_place) {
  to[threadIdx.x == 31 ? last_place : threadIdx.x] = 1.0F + threadIdx.x;  // expect: error simt-race WAW
}

KERNEL(last_thread_collides) { asc_vf_call<store_up_to>(dim3(32), pointer(a), fixed() ? 31U : 5U); }

__simt_vf__ __aicore__ inline void load_up_to(__gm__ float* from, __ubuf__ float* to, uint32_t last_place) {
  to[threadIdx.x] = from[threadIdx.x == 31 ? last_place : threadIdx.x];  // expect: error out-of-bounds
}

KERNEL(last_thread_overruns) { asc_vf_call<load_up_to>(dim3(32), pointer(x), pointer(a), fixed() ? 31U : 1U << 20); }

__simt_vf__ __aicore__ inline void load_own(__ubuf__ float* from, __gm__ float* to) {
  to[threadIdx.x] = from[threadIdx.x];  // expect: warning uninitialised
}

KERNEL(last_thread_loads_nothing) {
  LocalTensor<float> partial(TPosition::VECCALC, 64 * 1024, 32);
  Duplicate(partial, 1.0F, fixed() ? 32 : 31);
  asc_vf_call<load_own>(dim3(32), pointer(partial), pointer(y));
}
