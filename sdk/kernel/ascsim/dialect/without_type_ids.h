// The kernel API, for the vendor's headers that host code includes too. There the ids are the graph engine's
// enumerators, until the source itself includes kernel_operator.h.
#pragma once

#pragma push_macro("ASCSIM_TYPE_IDS")
#undef ASCSIM_TYPE_IDS
#include "kernel_operator.h"
#pragma pop_macro("ASCSIM_TYPE_IDS")
