// The host side of the high-level API: how much scratch each call needs, and the tiling that it takes.
#pragma once

#include <iostream>  // programs count on the vendor's header for it

#include "ascsim/high_level/channel_normalisation_tiling.h"
#include "ascsim/high_level/data_tiling.h"
#include "ascsim/high_level/function_sizes.h"
#include "ascsim/high_level/normalisation_tiling.h"
#include "ascsim/high_level/softmax_tiling.h"
#include "ascsim/matmul_tiling/tilers.h"
#include "tiling/platform/platform_ascendc.h"

// A program has these from the kernel API, with other types.
#if defined(ASCSIM_OPERATOR_HOST)
namespace AscendC {
inline constexpr uint32_t BLOCK_CUBE = 16;
inline constexpr uint32_t ONE_BLK_SIZE = 32;
inline constexpr int32_t CUBE_MAX_SIZE = 256;
}  // namespace AscendC
namespace matmul_tiling {
using half = double;  // the vendor's, so tilings that take its size count 8 bytes
}  // namespace matmul_tiling
#endif

using AscendC::tiling::DeepNormTiling;  // NOLINT(misc-unused-using-decls): programs use the global name
