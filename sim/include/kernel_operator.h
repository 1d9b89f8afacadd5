// The Ascend C API, as ascsim implements it.
#pragma once

#include "ascsim/ascendc/atomics.h"
#include "ascsim/ascendc/cast.h"
#include "ascsim/ascendc/constants.h"
#include "ascsim/ascendc/data_copy.h"
#include "ascsim/ascendc/debug_print.h"
#include "ascsim/ascendc/dequantise.h"
#include "ascsim/ascendc/elementwise.h"
#include "ascsim/ascendc/gather.h"
#include "ascsim/ascendc/internal_helpers.h"
#include "ascsim/ascendc/layout.h"
#include "ascsim/ascendc/number_types.h"
#include "ascsim/ascendc/qualifiers.h"
#include "ascsim/ascendc/queues.h"
#include "ascsim/ascendc/rearrange.h"
#include "ascsim/ascendc/reduce.h"
#include "ascsim/ascendc/repeat_params.h"
#include "ascsim/ascendc/scalar_casts.h"
#include "ascsim/ascendc/scalar_intrinsics.h"
#include "ascsim/ascendc/scalar_math.h"
#include "ascsim/ascendc/select.h"
#include "ascsim/ascendc/slice_copy.h"
#include "ascsim/ascendc/sort.h"
#include "ascsim/ascendc/sync.h"
#include "ascsim/ascendc/system.h"
#include "ascsim/ascendc/tensor.h"
#include "ascsim/ascendc/tensor_list.h"
#include "ascsim/ascendc/tiling.h"
#include "ascsim/ascendc/type_traits.h"
#include "ascsim/ascendc/unmodelled_copies.h"
#include "ascsim/ascendc/unmodelled_resources.h"
#include "ascsim/ascendc/vector_copy.h"
#include "ascsim/high_level/all.h"

// An operator's build defines the ids as macros. Programs have them as enumerators of the host's headers.
#if defined(ASCSIM_TYPE_IDS)
#include "ascsim/dialect/type_ids.h"
#endif

// What only the 950 has. Kernels for the 910b may use these names for their own ends.
#if !defined(__NPU_ARCH__) || __NPU_ARCH__ != 2201
#include "ascsim/reg/across_lanes.h"
#include "ascsim/reg/function.h"
#include "ascsim/reg/intrinsics.h"
#include "ascsim/reg/transfers.h"
#include "ascsim/simt/fp8.h"
#include "ascsim/simt/half_math.h"
#include "ascsim/simt/math.h"
#include "ascsim/simt/math_constants.h"
#include "ascsim/simt/memory.h"
#include "ascsim/simt/threads.h"
#include "ascsim/simt/warp.h"
#endif
