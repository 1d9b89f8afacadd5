// Starting SIMT threads, who each one is, and their barriers, in both spellings.
#pragma once

#include <type_traits>

#include "ascsim/abi/core.h"
#include "ascsim/abi/simt.h"
#include "ascsim/ascendc/qualifiers.h"

using dim3 = ascsim::abi::Dim3;
namespace cce {
using dim3 = ::dim3;
}  // namespace cce

// Variables, not macros: kernels declare their own under these names.
inline const dim3& threadIdx = ascsim::abi::running_thread.thread_index;
inline const dim3& blockDim = ascsim::abi::running_thread.block_shape;
inline const dim3& blockIdx = ascsim::abi::running_thread.block_index;
inline const dim3& gridDim = ascsim::abi::running_thread.grid_shape;
inline constexpr int32_t warpSize = ascsim::abi::kWarpSize;

namespace ascsim {

template <auto function, class... Args>
ASCSIM_API void call_vector_threads(const char* api, dim3 threads, Args... arguments) {
  call_threads(api, threads, dim3(abi::running_core.block_count), [=] { function(arguments...); });
}

template <int32_t axis>
ASCSIM_API uint32_t along(const dim3& triple) {
  static_assert(axis >= 0 && axis < 3, "a block of threads has three axes");
  return axis == 0 ? triple.x : axis == 1 ? triple.y : triple.z;
}

}  // namespace ascsim

template <auto function, class... Args>
ASCSIM_INLINE void asc_vf_call(dim3 threads, Args... arguments) {
  ascsim::call_vector_threads<function>("asc_vf_call", threads, arguments...);
}

ASCSIM_API void asc_syncthreads() { ascsim::abi::thread_barrier("asc_syncthreads"); }
ASCSIM_API void __syncthreads() { ascsim::abi::thread_barrier("__syncthreads"); }
ASCSIM_API void asc_threadfence() { ascsim::abi::thread_fence("asc_threadfence", true); }
ASCSIM_API void __threadfence() { ascsim::abi::thread_fence("__threadfence", true); }
ASCSIM_API void asc_threadfence_block() { ascsim::abi::thread_fence("asc_threadfence_block", false); }

namespace AscendC::Simt {

using Dim3 = dim3;

template <auto function, class... Args>
ASCSIM_INLINE void VF_CALL(Dim3 threads, Args... arguments) {
  ascsim::call_vector_threads<function>("VF_CALL", threads, arguments...);
}

template <int32_t axis = 0>
uint32_t GetThreadIdx() {
  return ascsim::along<axis>(threadIdx);
}
template <int32_t axis = 0>
uint32_t GetThreadNum() {
  return ascsim::along<axis>(blockDim);
}
ASCSIM_API uint32_t GetBlockIdx() { return ascsim::abi::running_core.block_index; }
ASCSIM_API uint32_t GetBlockNum() { return ascsim::abi::running_core.block_count; }
constexpr int32_t GetWarpSize() { return warpSize; }

ASCSIM_API void ThreadBarrier() { ascsim::abi::thread_barrier("ThreadBarrier"); }
ASCSIM_API void ThreadFence() { ascsim::abi::thread_fence("ThreadFence", true); }

// The division that GetUintDivMagicAndShift prepares.
template <class T>
constexpr T UintDiv(T dividend, T magic, T shift) {
  static_assert(std::is_same_v<T, uint32_t> || std::is_same_v<T, uint64_t>, "the type must be uint32_t or uint64_t");
  __extension__ using Wide = unsigned __int128;
  return static_cast<T>(static_cast<T>(Wide{dividend} * magic >> 8 * sizeof(T)) + dividend) >> shift;
}

}  // namespace AscendC::Simt
