#include <cmath>

#include "kernels/common/cube_host.h"
#include "kernels/flash_attention/tiling.h"
#include "kernels/operators.h"

namespace port {
namespace {

using Tiling = FlashAttentionTiling;

Plan plan_launch(const Call& call) {
  const Input& query = cube_input(call, "query", 4);
  const int64_t depth = query.shape[3];
  require(depth % 16 == 0 && depth <= Tiling::kMostDepth, "a head's depth must be a multiple of 16 up to {}, not {}",
          Tiling::kMostDepth, depth);
  const int64_t keys = cube_input(call, "key", 4).shape[2];
  for (const char* name : {"key", "value"}) {
    matching_input(call, name, query.dtype, {query.shape[0], query.shape[1], keys, depth});
  }
  const auto scale = static_cast<float>(call.number("scale", 1 / std::sqrt(static_cast<double>(depth))));
  const Tiling tiling{query.shape[0] * query.shape[1], query.shape[2], keys, depth, scale};

  Plan plan;
  plan.source = "flash_attention/kernel.cpp";
  plan.entry = "flash_attention";
  plan.defines = {define_type("DTYPE_QUERY", query.dtype)};
  plan.outputs = {{"attention", query.dtype, query.shape}};
  plan.arguments = {"query", "key", "value", "attention", kWorkspace, kTiling};
  plan.strategy = "through_gm";
  plan.blocks = smaller(cube_cores(call), tiling.heads * ceil_div(tiling.queries, Tiling::kTileQueries));
  plan.workspace_bytes = plan.blocks * Tiling::kSlots * Tiling::kSlotBytes;
  plan.set_tiling(tiling);
  return plan;
}

}  // namespace
}  // namespace port

ascsim::op::Operator ascsim::kernels::flash_attention() {
  return {"flash_attention", "910b", {"910b", "950"}, {"through_gm"}, &port::plan_launch};
}
