// The device compiler's built-ins for vector cores, but for the atomics, which come with SIMT.
#pragma once

#include "ascsim/built_ins/copies.h"
#include "ascsim/built_ins/rearrange.h"
#include "ascsim/built_ins/scalar.h"
#include "ascsim/features.h"

#if ASCSIM_HAS_VECTOR_REGISTERS(ASCSIM_ARCH)
#include "ascsim/built_ins/register_transfers.h"
#else
#include "ascsim/built_ins/vectors.h"
#endif
