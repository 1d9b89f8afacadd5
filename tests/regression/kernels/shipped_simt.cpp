// Shipped faults of SIMT functions. Each is named by its operator and its fix in ops-nn.
// chips: 950
#include "bench.h"

__simt_vf__ __aicore__ inline void divide_indices(__ubuf__ uint32_t* constants, __gm__ int32_t* quotients) {
  const uint32_t index = threadIdx.x;
  // expect: error pipe-race RAW S_V
  quotients[index] = index / constants[index % 8];
}

// Hands eight divisors to the threads through UB.
KERNEL(max_pool_grad_with_argmax_v3_094a917ab8) {
  const auto constants = buffer<uint32_t>(8);
  for (uint32_t i = 0; i < 8; ++i) constants.SetValue(i, i + 2);  // first
  if (fixed()) DataSyncBarrier<MemDsbT::UB>();
  asc_vf_call<divide_indices>(dim3(32), pointer(constants), pointer(z));
}

// z holds a length for each of two samples, and x their rows of four labels.
__simt_vf__ __aicore__ inline void mark_last_label(__gm__ int32_t* lengths, __gm__ float* labels, __gm__ float* grad,
                                                   bool guarded) {
  const int32_t sample = threadIdx.x;
  if (guarded && lengths[sample] == 0) return;
  const auto label = static_cast<int32_t>(labels[sample * 4 + 2 * lengths[sample] - 1]);  // expect: error out-of-bounds
  if (label >= 0 && label < 8) grad[sample * 8 + label] = 1.0F;
}

// An empty target's last label lies before its row.
// arguments: x=float[2,4]:ramp y=float[2,8]:fill:0 z=int32[2]:values:0,2
KERNEL(ctc_loss_v2_grad_06393c8ef9) {
  asc_vf_call<mark_last_label>(dim3(2), pointer(z), pointer(x), pointer(y), fixed());
}
