#include "kernels/deformable_offsets/host.h"

#include <algorithm>

#include "kernels/operators.h"

namespace port {
namespace {

Shape spatial_list(const Shape& values, const std::string& name) {
  bounded_list(values, name, 4, 1);
  require(values[0] == 1 && values[3] == 1, "`{}` must be [1, H, W, 1], not {}", name, to_string(values));
  return {values[1], values[2]};
}

Plan plan_launch(const Call& call) {
  Plan plan;
  const DeformableTiling t = plan_deformable(call, plan);
  plan.source = "deformable_offsets/kernel.cpp";
  plan.entry = "deformable_offsets";
  plan.outputs = {{"y", call.input("x").dtype, sampled_shape(t)}};
  plan.arguments = {"x", "offsets", "y", kTiling};
  plan.blocks = cores_for(call, t.batch * t.rows.positions * t.columns.positions * t.channels, kDeformableThreads);
  return plan;
}

}  // namespace

DeformableTiling plan_deformable(const Call& call, Plan& plan) {
  const Input& x = floating_input(call, "x");
  require_rank(x, "x", 4);
  require(call.text("data_format", "NHWC") == "NHWC", "`data_format` must be NHWC");
  require(call.boolean("modulated", true), "`modulated` must be true");
  const Shape ksize = bounded_list(call.integers("ksize"), "ksize", 2, 1);
  const Shape pads = bounded_list(call.integers("pads"), "pads", 4, 0);
  const Shape strides = spatial_list(call.integers("strides"), "strides");
  const Shape dilations = spatial_list(call.integers("dilations", {1, 1, 1, 1}), "dilations");
  const int64_t groups = call.integer("deformable_groups", 1);
  require(groups >= 1 && groups <= INT32_MAX && x.shape[3] % groups == 0,
          "`deformable_groups` must divide the {} channels, but is {}", x.shape[3], groups);

  int64_t longest = 0;
  const auto axis = [&](size_t i) {
    const int64_t extent = x.shape[1 + i] + pads[2 * i] + pads[2 * i + 1];
    const int64_t window = (ksize[i] - 1) * dilations[i] + 1;
    require(window <= extent, "a window of {} does not fit in the padded image's {}", window, extent);
    longest = larger(longest, extent);
    return DeformableAxis{x.shape[1 + i], (extent - window) / strides[i] + 1, ksize[i], strides[i], dilations[i],
                          pads[2 * i]};
  };
  const DeformableTiling t{x.shape[0], x.shape[3], groups, axis(0), axis(1)};
  require(ksize[0] * ksize[1] <= INT32_MAX / groups, "`ksize` {} has too many taps", to_string(ksize));
  const Input& offsets = matching_input(
      call, "offsets", x.dtype, {t.batch, t.rows.positions, t.columns.positions, 3 * groups * ksize[0] * ksize[1]});

  choose_index_width(call, std::max({longest, x.elements(), offsets.elements(), elements_of(sampled_shape(t))}), plan);
  plan.defines = {define_type("DTYPE_X", x.dtype)};
  plan.set_tiling(t);
  return t;
}

}  // namespace port

ascsim::op::Operator ascsim::kernels::deformable_offsets() {
  return {"deformable_offsets", "950", {"950"}, {"simt", "simt_wide"}, &port::plan_launch};
}
