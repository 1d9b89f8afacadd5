// Host tiling that the SIMT ports share.
#pragma once

#include "kernels/common/host.h"

namespace port {

// Enough cores for a thread per item, as far as there are any.
inline int64_t cores_for(const Call& call, int64_t items, int64_t threads) {
  return smaller(call.platform().cores, ceil_div(items, threads));
}

// Threads index with 32 bits (`simt`) where the largest index allows, since that is faster, and else with 64
// (`simt_wide`). Returns whether the plan is the wide one.
inline bool choose_index_width(const Call& call, int64_t largest, Plan& plan) {
  constexpr int64_t kMostThreads = 2048;
  const bool fits = largest < INT32_MAX - call.platform().cores * kMostThreads;  // a loop oversteps its end once
  plan.strategy = call.strategy().value_or(fits ? "simt" : "simt_wide");
  const bool is_wide = plan.strategy == "simt_wide";
  require(fits || is_wide, "the index {} needs the strategy `simt_wide`", largest);
  plan.tiling_key = is_wide ? 1001 : 1000;
  return is_wide;
}

inline std::string reduction_of(const Call& call) {
  std::string reduction = call.text("reduction", "mean");
  require(reduction == "none" || reduction == "sum" || reduction == "mean",
          "`reduction` must be none, sum or mean, not `{}`", reduction);
  return reduction;
}

}  // namespace port
