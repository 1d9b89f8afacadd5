// The C API.
#pragma once

#include "kernel_operator.h"
// After it, as they build on it.
#include "ascsim/c_api/copies.h"
#include "ascsim/c_api/rearrange.h"
#include "ascsim/c_api/scalar.h"
#include "ascsim/c_api/sync.h"
#include "ascsim/features.h"

#if ASCSIM_HAS_EXTENDED_CUBE_API(ASCSIM_ARCH)
#include "ascsim/c_api/cube_950.h"
#else
#include "ascsim/c_api/cube_910b.h"
#endif
#if ASCSIM_HAS_VECTOR_REGISTERS(ASCSIM_ARCH)
#include "ascsim/c_api/register_casts.h"
#include "ascsim/c_api/register_transfers.h"
#include "ascsim/c_api/registers.h"
#else
#include "ascsim/c_api/vectors.h"
#endif
