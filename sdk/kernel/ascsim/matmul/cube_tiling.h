// How a matrix product is cut up: among cores, into the blocks that L1 holds, and into those of one Mmad.
#pragma once

#include <cstdint>

// Each is an int32_t. Stored tiling data has them in this order.
// clang-format off
#define ASCSIM_EACH_CUBE_TILING_FIELD(X) \
  X(usedCoreNum) X(M) X(N) X(Ka) X(Kb) X(singleCoreM) X(singleCoreN) X(singleCoreK) X(baseM) X(baseN) X(baseK) \
  X(depthA1) X(depthB1) X(stepM) X(stepN) X(isBias) X(transLength) X(iterateOrder) \
  X(shareMode) X(shareL1Size) X(shareL0CSize) X(shareUbSize) X(batchM) X(batchN) X(singleBatchM) X(singleBatchN) \
  X(stepKa) X(stepKb) X(depthAL1CacheUB) X(depthBL1CacheUB) X(dbL0A) X(dbL0B) X(dbL0C) \
  X(ALayoutInfoB) X(ALayoutInfoS) X(ALayoutInfoN) X(ALayoutInfoG) X(ALayoutInfoD) \
  X(BLayoutInfoB) X(BLayoutInfoS) X(BLayoutInfoN) X(BLayoutInfoG) X(BLayoutInfoD) \
  X(CLayoutInfoB) X(CLayoutInfoS1) X(CLayoutInfoN) X(CLayoutInfoG) X(CLayoutInfoS2) X(BatchNum) X(mxTypePara)
// clang-format on

// Every kernel gets this header, also one that has a macro for its own M or N.
#pragma push_macro("M")
#pragma push_macro("N")
#undef M
#undef N

namespace AscendC::tiling {

struct TCubeTiling {
#define ASCSIM_CUBE_TILING_FIELD(name) int32_t name = 0;
  ASCSIM_EACH_CUBE_TILING_FIELD(ASCSIM_CUBE_TILING_FIELD)
#undef ASCSIM_CUBE_TILING_FIELD
};

}  // namespace AscendC::tiling

#pragma pop_macro("M")
#pragma pop_macro("N")

using AscendC::tiling::TCubeTiling;  // NOLINT(misc-unused-using-decls): kernels use the global name
