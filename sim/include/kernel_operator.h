// The Ascend C API, as ascsim implements it.
#pragma once

#include "ascsim/ascendc/atomics.h"
#include "ascsim/ascendc/cast.h"
#include "ascsim/ascendc/constants.h"
#include "ascsim/ascendc/data_copy.h"
#include "ascsim/ascendc/debug_print.h"
#include "ascsim/ascendc/elementwise.h"
#include "ascsim/ascendc/gather.h"
#include "ascsim/ascendc/internal_helpers.h"
#include "ascsim/ascendc/number_types.h"
#include "ascsim/ascendc/qualifiers.h"
#include "ascsim/ascendc/queues.h"
#include "ascsim/ascendc/rearrange.h"
#include "ascsim/ascendc/reduce.h"
#include "ascsim/ascendc/repeat_params.h"
#include "ascsim/ascendc/scalar_casts.h"
#include "ascsim/ascendc/scalar_math.h"
#include "ascsim/ascendc/select.h"
#include "ascsim/ascendc/sort.h"
#include "ascsim/ascendc/sync.h"
#include "ascsim/ascendc/system.h"
#include "ascsim/ascendc/tensor.h"
#include "ascsim/ascendc/tensor_list.h"
#include "ascsim/ascendc/tiling.h"
#include "ascsim/ascendc/type_traits.h"
#include "ascsim/ascendc/unmodelled_copies.h"
#include "ascsim/ascendc/vector_copy.h"

// What only the 950 has. Kernels for the 910b may use these names for their own ends.
#if !defined(__NPU_ARCH__) || __NPU_ARCH__ != 2201
#include "ascsim/simt/half_math.h"
#include "ascsim/simt/math.h"
#include "ascsim/simt/math_constants.h"
#include "ascsim/simt/memory.h"
#include "ascsim/simt/threads.h"
#include "ascsim/simt/warp.h"
#endif
