#include "kernels/adaptive_max_pool3d/tiling.h"
#include "kernels/common/pool_host.h"
#include "kernels/operators.h"

namespace port {
namespace {

constexpr size_t kDepthAxis = 2;

Plan plan_launch(const Call& call) {
  const Input& x = floating_input(call, "x");
  const Shape pooled = pooled_shape(call, x, kDepthAxis);
  const DType index = index_dtype(call.integer("indices_dtype", 3), "indices_dtype");
  const int64_t volume = elements_of(std::span(x.shape).subspan(kDepthAxis));
  require(volume <= INT32_MAX, "D*H*W of `x` must be under 2^31, as lanes count in int32, but it is {}", volume);

  MaxPoolTiling tiling = pool_tiling(x.shape, pooled, kDepthAxis);
  // A batch of results, and a block each for the best value so far and its place.
  tiling.piece = piece_elements(call.platform(), kPoolBatch * (bytes_of(x.dtype) + bytes_of(index)) + 2 * kBlockBytes);

  Plan plan;
  plan.source = "adaptive_max_pool3d/kernel.cpp";
  plan.entry = "adaptive_max_pool3d";
  plan.defines = {define_type("DTYPE_X", x.dtype), define_type("DTYPE_INDICES", index)};
  plan.blocks = smaller(call.platform().cores, tiling.outputs);
  plan.set_tiling(tiling);
  plan.outputs = {{"y", x.dtype, pooled}, {"indices", index, pooled}};
  plan.arguments = {"x", "y", "indices", kTiling};
  plan.strategy = "big_kernel";
  return plan;
}

}  // namespace
}  // namespace port

ascsim::op::Operator ascsim::kernels::adaptive_max_pool3d() {
  return {"adaptive_max_pool3d", "950", {"950"}, {"big_kernel"}, &port::plan_launch};
}
