#include "kernels/common/host.h"

#include "kernels/max_pool_grad_with_argmax_v3/tiling.h"
#include "kernels/operators.h"

namespace port {
namespace {

struct Axis {
  int64_t window;  // dilation included
  int64_t stride;
  int64_t pad;

  int64_t pooled(int64_t length, bool ceil_mode) const {
    const int64_t travel = length + 2 * pad - window + (ceil_mode ? stride - 1 : 0);
    const int64_t count = travel < 0 ? 0 : travel / stride + 1;
    // The last window must start inside the image or its leading padding.
    return ceil_mode && (count - 1) * stride >= length + pad ? count - 1 : count;
  }
};

void cut_into_tiles(const Call& call, int64_t planes, MaxPoolGradTiling& tiling, Plan& plan) {
  const int64_t room = call.platform().ub_bytes / 4 / bytes_of(DType::Float);
  const int64_t plane = tiling.height * tiling.width;
  plan.strategy = call.strategy().value_or(plane <= room ? "planes" : tiling.width <= room ? "rows" : "row_part");
  if (plan.strategy == "planes") {
    require(plane <= room, "a plane of {} elements does not fit in a tile of {}", plane, room);
    tiling.segment = planes * plane;
    tiling.tile = smaller(room / plane, ceil_div(planes, call.platform().cores)) * plane;
  } else if (plan.strategy == "rows") {
    require(tiling.width <= room, "a row of {} elements does not fit in a tile of {}", tiling.width, room);
    tiling.segment = plane;
    tiling.tile = smaller(room / tiling.width, tiling.height) * tiling.width;
  } else {
    tiling.segment = tiling.width;
    tiling.tile = smaller(room, tiling.width);
  }
  tiling.tiles = planes * plane / tiling.segment * ceil_div(tiling.segment, tiling.tile);
  tiling.tiles_per_core = ceil_div(tiling.tiles, call.platform().cores);
  plan.blocks = ceil_div(tiling.tiles, tiling.tiles_per_core);
}

Plan plan_launch(const Call& call) {
  const Input& x = floating_input(call, "x");
  require_rank(x, "x", 4);
  require(call.text("data_format", "NCHW") == "NCHW", "only the `data_format` NCHW is ported");
  const Shape ksize = bounded_list(call.integers("ksize"), "ksize", 2, 1);
  const Shape strides = bounded_list(call.integers("strides"), "strides", 2, 1);
  const Shape pads = bounded_list(call.integers("pads"), "pads", 2, 0);
  const Shape dilation = bounded_list(call.integers("dilation", {1, 1}), "dilation", 2, 1);
  const bool ceil_mode = call.boolean("ceil_mode", false);
  const DType index = index_dtype(call.integer("dtype", 3), "dtype");

  const Axis rows{(ksize[0] - 1) * dilation[0] + 1, strides[0], pads[0]};
  const Axis columns{(ksize[1] - 1) * dilation[1] + 1, strides[1], pads[1]};
  const Shape pooled{x.shape[0], x.shape[1], rows.pooled(x.shape[2], ceil_mode), columns.pooled(x.shape[3], ceil_mode)};
  matching_input(call, "grad", x.dtype, pooled);
  matching_input(call, "argmax", index, pooled);

  Plan plan;
  plan.source = "max_pool_grad_with_argmax_v3/kernel.cpp";
  plan.entry = "max_pool_grad_with_argmax_v3";
  plan.defines = {define_type("DTYPE_X", x.dtype), define_type("DTYPE_ARGMAX", index)};
  plan.outputs = {{"y", x.dtype, x.shape}};
  plan.arguments = {"grad", "argmax", "y", kTiling};
  plan.blocks = 0;
  if (x.elements() == 0) return plan;

  MaxPoolGradTiling tiling{};
  tiling.height = x.shape[2];
  tiling.width = x.shape[3];
  tiling.pooled_height = pooled[2];
  tiling.pooled_width = pooled[3];
  tiling.window_height = rows.window;
  tiling.stride_height = rows.stride;
  tiling.pad_top = rows.pad;
  // Two tiles take half of UB, and two batches the rest.
  tiling.batch = call.platform().ub_bytes / 4 / (bytes_of(x.dtype) + bytes_of(index)) / kBlockBytes * kBlockBytes;
  cut_into_tiles(call, x.shape[0] * x.shape[1], tiling, plan);
  plan.set_tiling(tiling);
  return plan;
}

}  // namespace
}  // namespace port

ascsim::op::Operator ascsim::kernels::max_pool_grad_with_argmax_v3() {
  return {"max_pool_grad_with_argmax_v3", "950", {"950", "910b"}, {"planes", "rows", "row_part"}, &port::plan_launch};
}
