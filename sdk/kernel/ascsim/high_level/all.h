// The high-level API, but for Matmul.
#pragma once

#include "ascsim/features.h"
#include "ascsim/high_level/channel_normalisation.h"
#include "ascsim/high_level/filters.h"
#include "ascsim/high_level/functions.h"
#include "ascsim/high_level/layouts.h"
#include "ascsim/high_level/normalisation.h"
#include "ascsim/high_level/quantisation.h"
#include "ascsim/high_level/softmax.h"
#include "ascsim/high_level/sums.h"

// Kernels for the 910b may use the 950's names for their own ends.
#if ASCSIM_HAS_EXTENDED_VECTOR_API(ASCSIM_ARCH)
#include "ascsim/high_level/functions_950.h"
#include "ascsim/high_level/philox.h"
#include "ascsim/high_level/quantisation_950.h"
#endif
