// What the SIMT samples share.
#pragma once

#include "host.h"
#include "simt_api/asc_simt.h"

namespace accuracy {

__simt_callee__ inline uint32_t thread_in_grid() { return blockIdx.x * blockDim.x + threadIdx.x; }
__simt_callee__ inline uint32_t threads_in_grid() { return gridDim.x * blockDim.x; }

// Stands in for a random number, so that the check can work out an input again.
inline uint32_t scrambled(uint64_t index) {
  uint64_t bits = (index + 1) * 0x9E3779B97F4A7C15;
  bits = (bits ^ bits >> 31) * 0xBF58476D1CE4E5B9;
  return static_cast<uint32_t>(bits >> 32);
}

}  // namespace accuracy
