// SIMT calls and their threads (O46, O47, O67).
// chips: 950
// options: --strict
#include "bench.h"

__simt_vf__ __aicore__ inline void read_first(__ubuf__ float* from, __gm__ float* to) {
  to[0] = from[0];  // expect: error pipe-race RAW S_V
}

KERNEL(L71) {
  a.SetValue(0, 1.0F);  // first
  if (fixed()) sync<HardEvent::S_V>();
  asc_vf_call<read_first>(dim3(1), pointer(a), pointer(y));
}

KERNEL(L71_with_a_store_barrier) {
  a.SetValue(0, 1.0F);
  DataSyncBarrier<MemDsbT::UB>();
  asc_vf_call<read_first>(dim3(1), pointer(a), pointer(y));
}

__simt_vf__ __aicore__ inline void write_own(__gm__ float* to) {
  to[threadIdx.x] = 1.0F;  // first
}

KERNEL(L73) {
  asc_vf_call<write_own>(dim3(1), pointer(y));
  if (fixed()) sync<HardEvent::V_MTE2>();
  DataCopy(a, y, kCount);  // expect: error pipe-race RAW V_MTE2
}

__simt_vf__ __aicore__ inline void hand_over(__ubuf__ float* shared, __gm__ float* to, bool with_barrier) {
  if (threadIdx.x == 0) shared[0] = 1.0F;  // first
  with_barrier ? asc_syncthreads() : asc_threadfence();
  if (threadIdx.x == 1) to[0] = shared[0];  // expect: error simt-race RAW asc_syncthreads
}

KERNEL(L74) { asc_vf_call<hand_over>(dim3(2), pointer(a), pointer(y), fixed()); }

KERNEL(L75) { asc_vf_call<hand_over>(dim3(2), pointer(a), pointer(y), true); }

__simt_vf__ __aicore__ inline void count_threads(__gm__ int32_t* counter) { asc_atomic_add(counter, 1); }

KERNEL(L76) { asc_vf_call<count_threads>(dim3(2), pointer(z)); }

__simt_vf__ __aicore__ inline void skip_the_barrier(__ubuf__ float* shared, __gm__ float* to) {
  if (threadIdx.x == 0) return;
  if (threadIdx.x == 1) shared[0] = 1.0F;
  asc_syncthreads();  // expect: warning deadlock "has returned"
  if (threadIdx.x == 2) to[0] = shared[0];
}

KERNEL(L95) { asc_vf_call<skip_the_barrier>(dim3(3), pointer(a), pointer(y)); }

__simt_vf__ __aicore__ inline void raise_flag(__gm__ float* flag, uint32_t writers) {
  if (threadIdx.x < writers) flag[0] = 1.0F;  // expect: note simt-race WAW "store from one thread"
}

KERNEL(L101) { asc_vf_call<raise_flag>(dim3(64), pointer(y), fixed() ? 1U : 64U); }
