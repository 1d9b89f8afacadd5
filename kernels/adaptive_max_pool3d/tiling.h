#pragma once

#include "../common/pool_tiling.h"

// The big kernel is the only strategy, and needs nothing of its own.
using MaxPoolTiling = PoolTiling;
