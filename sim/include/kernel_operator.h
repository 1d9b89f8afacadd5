// The Ascend C API, as ascsim implements it.
#pragma once

#include "ascsim/ascendc/atomics.h"
#include "ascsim/ascendc/constants.h"
#include "ascsim/ascendc/data_copy.h"
#include "ascsim/ascendc/number_types.h"
#include "ascsim/ascendc/qualifiers.h"
#include "ascsim/ascendc/queues.h"
#include "ascsim/ascendc/repeat_params.h"
#include "ascsim/ascendc/scalar_math.h"
#include "ascsim/ascendc/sync.h"
#include "ascsim/ascendc/system.h"
#include "ascsim/ascendc/tensor.h"
#include "ascsim/ascendc/tensor_list.h"
#include "ascsim/ascendc/tiling.h"
#include "ascsim/ascendc/type_traits.h"
#include "ascsim/ascendc/unmodelled_copies.h"
