// What the vendor's CPU build gives each source of a unit suite before its tiling header, which counts on them.
#pragma once

#include <cassert>
#include <cstdint>
#include <cstring>

#include "ascsim/ascendc/number_types.h"
#include "securec.h"

using float_t = float;  // <cmath> would cost each kernel more than this

// The vendor builds suites with g++, for which this is a warning.
#pragma clang diagnostic ignored "-Wc++11-narrowing"
