// The Ascend C API, as ascsim implements it. It has no guard, since ascsim/dialect/without_type_ids.h may come first.

#include "ascsim/ascendc/atomics.h"
#include "ascsim/ascendc/cast.h"
#include "ascsim/ascendc/constants.h"
#include "ascsim/ascendc/data_copy.h"
#include "ascsim/ascendc/debug_print.h"
#include "ascsim/ascendc/dequantise.h"
#include "ascsim/ascendc/elementwise.h"
#include "ascsim/ascendc/fused.h"
#include "ascsim/ascendc/gather.h"
#include "ascsim/ascendc/group_barrier.h"
#include "ascsim/ascendc/internal_helpers.h"
#include "ascsim/ascendc/layout.h"
#include "ascsim/ascendc/number_types.h"
#include "ascsim/ascendc/profiling.h"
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
#include "ascsim/ascendc/tensor_operators.h"
#include "ascsim/ascendc/tensor_trait.h"
#include "ascsim/ascendc/tiling.h"
#include "ascsim/ascendc/type_traits.h"
#include "ascsim/ascendc/unmodelled_calls.h"
#include "ascsim/ascendc/unmodelled_copies.h"
#include "ascsim/ascendc/unmodelled_resources.h"
#include "ascsim/ascendc/vector_copy.h"
#include "ascsim/built_ins/all.h"
#include "ascsim/cube/built_ins.h"
#include "ascsim/cube/copies.h"
#include "ascsim/cube/loads.h"
#include "ascsim/cube/older_names.h"
#include "ascsim/cube/products.h"
#include "ascsim/cube/results.h"
#include "ascsim/dialect/borrowed.h"
#include "ascsim/high_level/all.h"
#include "ascsim/matmul/cube_tiling.h"

// An operator's build defines the ids as macros. Programs have them as enumerators.
#if defined(ASCSIM_TYPE_IDS)
#include "ascsim/dialect/type_ids.h"
#elif defined(__CCE__) && !defined(DT_FLOAT)
#include "ascsim/dialect/type_enumerators.h"
#endif

#include "ascsim/features.h"

// Kernels for a chip that lacks these may use their names for their own ends.
#if ASCSIM_HAS_EXTENDED_VECTOR_API(ASCSIM_ARCH)
#include "ascsim/ascendc/complex.h"
#endif
#if ASCSIM_HAS_EXTENDED_CUBE_API(ASCSIM_ARCH)
#include "ascsim/cube/bit_modes.h"
#endif
#if ASCSIM_HAS_VECTOR_REGISTERS(ASCSIM_ARCH)
#include "ascsim/ascendc/complex_arithmetic.h"
#include "ascsim/reg/across_lanes.h"
#include "ascsim/reg/function.h"
#include "ascsim/reg/intrinsics.h"
#include "ascsim/reg/transfers.h"
#endif
#if ASCSIM_HAS_SIMT(ASCSIM_ARCH)
#include "ascsim/built_ins/atomics.h"
#include "ascsim/simt/fp8.h"
#include "ascsim/simt/half_math.h"
#include "ascsim/simt/math.h"
#include "ascsim/simt/math_constants.h"
#include "ascsim/simt/memory.h"
#include "ascsim/simt/threads.h"
#include "ascsim/simt/warp.h"
#endif
