// The part of the C API that kernels with SIMT and register functions use. Other names of it do not compile.
#pragma once

#include "kernel_operator.h"
// After it, as they build on it.
#include "ascsim/c_api/sync.h"

#if !defined(__NPU_ARCH__) || __NPU_ARCH__ != 2201
#include "ascsim/c_api/copies.h"
#include "ascsim/c_api/registers.h"
#endif
