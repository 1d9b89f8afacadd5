#include <numeric>

#include "kernels/adaptive_avg_pool3d/tiling.h"
#include "kernels/common/pool_host.h"
#include "kernels/common/threads_host.h"
#include "kernels/operators.h"

namespace port {
namespace {

constexpr int64_t kSmallestBigWindow = 128;
constexpr int64_t kSpareBytes = 4096;  // holds the running sum

// A window starts at most `output - gcd` parts in `output` past a whole element.
int64_t longest_window(const PoolAxis& axis) {
  return ceil_div(axis.input + axis.output - std::gcd(axis.input, axis.output), axis.output);
}

// The threads multiply an output coordinate by an input length.
int64_t largest_index(const Input& x, const PoolTiling& pool) {
  int64_t largest = larger(x.elements(), pool.outputs);
  for (const PoolAxis& axis : {pool.depth, pool.height, pool.width}) {
    largest = larger(largest, (axis.input + 1) * axis.output);
  }
  return largest;
}

Plan plan_launch(const Call& call) {
  const Input& x = floating_input(call, "x");
  const std::string format = call.text("data_format", "NDHWC");
  require(format == "NCDHW" || format == "NDHWC", "`data_format` must be NCDHW or NDHWC, not {}", format);
  const bool channels_last = format == "NDHWC";
  const size_t depth_axis = channels_last ? 1 : 2;
  const Shape pooled = pooled_shape(call, x, depth_axis);

  AvgPoolTiling tiling{pool_tiling(x.shape, pooled, depth_axis), channels_last ? x.shape[4] : 1};
  PoolTiling& pool = tiling.pool;
  const int64_t window = longest_window(pool.depth) * longest_window(pool.height) * longest_window(pool.width);

  Plan plan;
  plan.strategy = call.strategy().value_or(!channels_last && window >= kSmallestBigWindow ? "big_kernel" : "simt");
  if (plan.strategy == "big_kernel") {
    require(!channels_last, "`big_kernel` takes only the `data_format` NCDHW");
    pool.piece = piece_elements(call.platform(), kPoolBatch * bytes_of(x.dtype) + kSpareBytes);
    plan.tiling_key = kAvgPoolBigKernel;
    plan.blocks = smaller(call.platform().cores, pool.outputs);
  } else {
    choose_index_width(call, largest_index(x, pool), plan);
    plan.blocks = cores_for(call, pool.outputs, kAvgPoolThreads);
  }
  plan.source = "adaptive_avg_pool3d/kernel.cpp";
  plan.entry = "adaptive_avg_pool3d";
  plan.defines = {define_type("DTYPE_X", x.dtype)};
  plan.set_tiling(tiling);
  plan.outputs = {{"y", x.dtype, pooled}};
  plan.arguments = {"x", "y", kTiling};
  return plan;
}

}  // namespace
}  // namespace port

ascsim::op::Operator ascsim::kernels::adaptive_avg_pool3d() {
  return {"adaptive_avg_pool3d", "950", {"950"}, {"big_kernel", "simt", "simt_wide"}, &port::plan_launch};
}
