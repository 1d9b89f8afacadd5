// Launching a kernel from a unit test. This defines no debug macro: kernels drop syncs under some of them.
#pragma once

// Tests lean on the vendor's header to bring these.
#include <unistd.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <string>
#include <vector>

#include "ascsim/dialect/without_type_ids.h"
#include "ascsim/rewritten.h"

enum class KernelMode { MIX_MODE = 0, AIC_MODE, AIV_MODE, MIX_AIC_1_1 };

namespace AscendC {

inline void* GmAlloc(size_t size) { return ascsim::abi::allocate_host_mapped(size); }
inline void GmFree(void* data) { ascsim::abi::free_host_mapped(data); }

// MIX_MODE leaves the cores to the kernel's type.
inline void SetKernelMode(KernelMode mode) {
  ascsim::abi::set_kernel_mode(static_cast<int>(mode));
#if defined(ASCENDC_CPU_DEBUG)
  ascsim::launches_vector_cores_only = mode == KernelMode::AIV_MODE;
#endif
}

}  // namespace AscendC

namespace ascsim::rewritten {

template <class Kernel, class... Argument>
void debug_run(const char* call, Kernel kernel, int64_t blocks, Argument... arguments) {
  Launcher<Kernel>(call, kernel).configure_debug_run(blocks)(arguments...);
}

}  // namespace ascsim::rewritten

// All arguments are taken as one, since a template instance or a lambda may hold commas.
#define ICPU_RUN_KF(...) ::ascsim::rewritten::debug_run(#__VA_ARGS__, __VA_ARGS__)
#define ICPU_SET_TILING_KEY(key) ::ascsim::abi::set_tiling_key(key)
