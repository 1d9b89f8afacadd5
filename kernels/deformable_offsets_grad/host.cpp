#include "kernels/deformable_offsets/host.h"

#include "kernels/operators.h"

namespace port {
namespace {

Plan plan_launch(const Call& call) {
  Plan plan;
  const DeformableTiling tiling = plan_deformable(call, plan);
  const Input& x = call.input("x");
  const Input& offsets = call.input("offsets");
  matching_input(call, "grad", x.dtype, sampled_shape(tiling));

  plan.source = "deformable_offsets_grad/kernel.cpp";
  plan.entry = "deformable_offsets_grad";
  plan.outputs = {{"grad_x", x.dtype, x.shape}, {"grad_offsets", x.dtype, offsets.shape}};
  plan.arguments = {"grad", "x", "offsets", "grad_x", "grad_offsets", kTiling};
  plan.blocks = cores_for(call, offsets.elements() / 3, kDeformableThreads);
  return plan;
}

}  // namespace
}  // namespace port

ascsim::op::Operator ascsim::kernels::deformable_offsets_grad() {
  return {"deformable_offsets_grad", "950", {"950"}, {"simt", "simt_wide"}, &port::plan_launch};
}
