// The host's planners for Matmul: on one core, on many, and for batches.
#pragma once

#include <cstdint>

#include "ascsim/matmul/cube_tiling.h"
#include "ascsim/matmul_tiling/tiler_base.h"
#include "ascsim/matmul_tiling/types.h"
#include "tiling/platform/platform_ascendc.h"

namespace matmul_tiling {

class MatmulApiTiling : public MatmulApiTilingBase {
 public:
  using MatmulApiTilingBase::MatmulApiTilingBase;

  bool EnableL1BankConflictOptimise() const { return can_use_both_banks(); }
};

class MultiCoreMatmulTiling : public MatmulApiTilingBase {
 public:
  using MatmulApiTilingBase::MatmulApiTilingBase;

  // More cores than the chip has cube cores are vector cores, of which a block has two.
  int32_t SetDim(int32_t cores) {
    const platform_ascendc::PlatformAscendC chip;
    if (cores <= 0) return refuse("SetDim needs at least one core");
    request_.cores = ascsim::cube_plan::lesser(cores, chip.GetCoreNumAiv());
    request_.cores_come_in_pairs = request_.cores > chip.GetCoreNumAic();
    return 0;
  }
  virtual int32_t SetSingleShape(int32_t m = -1, int32_t n = -1, int32_t k = -1) {
    request_.m.share.fixed = m;
    request_.n.share.fixed = n;
    request_.k.share.fixed = k;
    return 0;
  }
  virtual int32_t SetSingleRange(int32_t most_m = -1, int32_t most_n = -1, int32_t most_k = -1, int32_t least_m = -1,
                                 int32_t least_n = -1, int32_t least_k = -1) {
    request_.m.share = {request_.m.share.fixed, least_m, most_m};
    request_.n.share = {request_.n.share.fixed, least_n, most_n};
    request_.k.share = {request_.k.share.fixed, least_k, most_k};
    return 0;
  }
  int32_t SetAlignSplit(int32_t m, int32_t n, int32_t k) {
    request_.m.share_alignment = m;
    request_.n.share_alignment = n;
    request_.k.share_alignment = k;
    return 0;
  }
  void EnableMultiCoreSplitK(bool may_split) { request_.may_split_k = may_split; }
  void SetSplitK(bool may_split) { EnableMultiCoreSplitK(may_split); }

  // These answer for the last plan, and return -1 if there is none.
  int32_t GetSingleShape(int32_t& m, int32_t& n, int32_t& k) const {
    if (plan_.cores == 0) return refuse("GetSingleShape comes before any plan");
    m = static_cast<int32_t>(plan_.share.m);
    n = static_cast<int32_t>(plan_.share.n);
    k = static_cast<int32_t>(plan_.share.k);
    return 0;
  }
  int32_t GetCoreNum(int32_t& cores, int32_t& along_m, int32_t& along_n) const {
    if (plan_.cores == 0) return refuse("GetCoreNum comes before any plan");
    cores = static_cast<int32_t>(plan_.cores);
    along_m = static_cast<int32_t>(plan_.count.m);
    along_n = static_cast<int32_t>(plan_.count.n);
    return 0;
  }
  bool EnableL1BankConflictOptimise() const { return can_use_both_banks(); }
};

// Plans one core's batches.
class BatchMatmulTiling : public MatmulApiTilingBase {
 public:
  using MatmulApiTilingBase::MatmulApiTilingBase;

  int32_t GetCoreNum(int32_t& cores, int32_t& along_m, int32_t& along_n, int32_t& along_batch_m,
                     int32_t& along_batch_n) const {
    if (plan_.cores == 0) return refuse("GetCoreNum comes before any plan");
    cores = along_m = along_n = along_batch_m = along_batch_n = 1;
    return 0;
  }
};

}  // namespace matmul_tiling

// What a plan takes of each memory.
#define ASCSIM_BUFFER_SIZES(name)                                                                                   \
  inline int32_t name(const optiling::TCubeTiling& tiling, matmul_tiling::SysTilingTempBufSize& sizes) {            \
    sizes = {tiling.get_shareUbSize(), tiling.get_shareL1Size(), tiling.get_shareL0CSize()};                        \
    return 0;                                                                                                       \
  }                                                                                                                 \
  inline int32_t name##V2(const AscendC::tiling::TCubeTiling& tiling, matmul_tiling::SysTilingTempBufSize& sizes) { \
    sizes = {tiling.shareUbSize, tiling.shareL1Size, tiling.shareL0CSize};                                          \
    return 0;                                                                                                       \
  }
ASCSIM_BUFFER_SIZES(MatmulGetTmpBufSize)
ASCSIM_BUFFER_SIZES(MultiCoreMatmulGetTmpBufSize)
ASCSIM_BUFFER_SIZES(BatchMatmulGetTmpBufSize)
#undef ASCSIM_BUFFER_SIZES
