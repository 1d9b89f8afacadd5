// Lets clangd read Ascend C. It reads the source as CUDA, which has the same syntax for launches, and in which any
// function may here call any other. No compile includes this.
#pragma once

#if defined(__CUDA__)
// CUDA has declared parts of these for one side only.
#include <exception>
#include <new>
#define __syncthreads __ascsim_syncthreads

#pragma clang force_cuda_host_device begin
#endif

#include "ascsim/ascendc/qualifiers.h"
#include "ascsim/rewritten.h"

#if defined(__CUDA__)
#undef __global__
#define __global__ __attribute__((global))

struct AscsimLaunchValue {
  template <class T>
  AscsimLaunchValue(const T& value);
};
// A launch calls one of these, according to the version of clang.
int cudaConfigureCall(AscsimLaunchValue, AscsimLaunchValue = 0, AscsimLaunchValue = 0, AscsimLaunchValue = 0);
int __cudaPushCallConfiguration(AscsimLaunchValue, AscsimLaunchValue = 0, AscsimLaunchValue = 0, AscsimLaunchValue = 0);
#endif

#if __NPU_ARCH__ == 3510
#include "ascsim/simt/built_ins.h"
#endif
