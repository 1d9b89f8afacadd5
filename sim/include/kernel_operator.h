// The Ascend C API, as ascsim implements it.
#pragma once

#include "ascsim/ascendc/qualifiers.h"
#include "ascsim/ascendc/queues.h"
#include "ascsim/ascendc/sync.h"
#include "ascsim/ascendc/system.h"
#include "ascsim/ascendc/tensor.h"
