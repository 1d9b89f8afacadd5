// The part of the C API that kernels with SIMT and register functions use. Other names of it do not compile.
#pragma once

#include "kernel_operator.h"
// After it, as they build on it.
#include "ascsim/c_api/sync.h"
#include "ascsim/features.h"

#if ASCSIM_HAS_COPY_MODES(ASCSIM_ARCH)
#include "ascsim/c_api/copies.h"
#endif
#if ASCSIM_HAS_VECTOR_REGISTERS(ASCSIM_ARCH)
#include "ascsim/c_api/registers.h"
#endif
