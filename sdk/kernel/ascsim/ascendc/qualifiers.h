// The words that the device compiler adds to C++. `ascsim cc` includes this before anything else.
#pragma once

#if defined(ASCSIM_REWRITE)
// Markers for the source rewrite, which removes them.
#define __global__ __ascsim_global__
#define __aicore__ __ascsim_aicore__
#define __host_aicore__ __ascsim_host_aicore__
#define __gm__ __ascsim_gm__
#define __simd_callee__ __ascsim_simd_callee__
#define __simt_vf__ __ascsim_simt_vf__
#define __simt_callee__ __ascsim_simt_callee__
#define __ubuf__ __ascsim_ubuf__
#define __cbuf__ __ascsim_cbuf__
#define __ca__ __ascsim_ca__
#define __cb__ __ascsim_cb__
#define __cc__ __ascsim_cc__
#define __biasbuf__ __ascsim_biasbuf__
#define __fbuf__ __ascsim_fbuf__
#define __local_mem__ __ascsim_local_mem__
#define __tiling_data_ptr__ __ascsim_tiling_data_ptr__
#define ASCSIM_STATEMENT_END __ascsim_statement_end__
#define __simd_vf__ __ascsim_simd_vf__
#define __launch_bounds__ __ascsim_launch_bounds__
#define __vector__ __ascsim_vector__
#define __cube__ __ascsim_mix__(1, 0)
#define __mix__(cube, vector) __ascsim_mix__(cube, vector)
#define __kfc_workspace__ __ascsim_kfc_workspace__
#define ASCSIM_TASK_TYPE(...) __ascsim_task_type__(__VA_ARGS__)
#define ASCSIM_ON_CUBE __ascsim_on_cube__
#else
#define __global__
#define __aicore__
#define __host_aicore__
#define __gm__
#define __simd_callee__
#define __simt_vf__
#define __simt_callee__
#define __ubuf__
#define __cbuf__
#define __ca__
#define __cb__
#define __cc__
#define __biasbuf__
#define __fbuf__
#define __local_mem__
#define __tiling_data_ptr__
#define ASCSIM_STATEMENT_END
#define __simd_vf__
#define __launch_bounds__(...)
#define __vector__
#define __cube__
#define __mix__(cube, vector)
#define __kfc_workspace__
#define ASCSIM_TASK_TYPE(...)
#define ASCSIM_ON_CUBE false
#endif

#define __host__
#define __ssbuf__
#define __callee__ __host_aicore__
#define __schedmode__(mode)
#define __no_simd_vf_fusion__
#define LAUNCH_BOUND(threads) __launch_bounds__(threads)
#define __forceinline__ inline
#define __sync_alias__
#define __sync_noalias__
#define __check_sync_alias__
#define __maxnreg__(registers)
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __in_pipe__(...)
#define __out_pipe__(...)
#define __inout_pipe__(...)

#ifndef GM_ADDR
#define GM_ADDR __gm__ unsigned char*
#endif

#ifndef likely
#define likely(condition) __builtin_expect(!!(condition), 1)
#endif
#ifndef unlikely
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#endif

#if defined(__DAV_CUBE__)
#define SPLIT_CORE_CUBE
#elif defined(__DAV_VEC__)
#define SPLIT_CORE_VEC
#endif

// Each follows an `if` that has no parentheses.
#define ASCEND_IS_AIV constexpr(!ASCSIM_ON_CUBE)
#define ASCEND_IS_AIC constexpr(ASCSIM_ON_CUBE)
#define ASCEND_IS_NOT_AIV ASCEND_IS_AIC
#define ASCEND_IS_NOT_AIC ASCEND_IS_AIV

// All cores share one loaded binary, so the simulator swaps this section whenever another core takes its turn.
#define __BLOCK_LOCAL__ __attribute__((section("ascsim_block_local")))

#if defined(ASCSIM_REWRITE)
extern "C" {
extern char __start_ascsim_block_local[] __attribute__((weak, visibility("hidden")));
extern char __stop_ascsim_block_local[] __attribute__((weak, visibility("hidden")));
__attribute__((weak, visibility("default"))) char* ascsim_block_local_bounds[2] = {__start_ascsim_block_local,
                                                                                   __stop_ascsim_block_local};
}
#endif
