#include "kernels/nll_loss/host.h"

#include "kernels/operators.h"

namespace port {
namespace {

// A core is worth starting for this many elements to clear.
constexpr int64_t kFillShare = 16384;

Plan plan_launch(const Call& call) {
  Plan plan;
  const NllTiling t = plan_nll(call, plan);
  const Input& x = call.input("x");
  call.input("weight");  // not optional here
  matching_input(call, "y_grad", x.dtype, t.reduction == Reduction::None ? call.input("target").shape : Shape{1});
  matching_input(call, "total_weight", x.dtype, {1});

  plan.source = "nll_loss_grad/kernel.cpp";
  plan.entry = "nll_loss_grad";
  plan.strategy = "simt";
  plan.outputs = {{"x_grad", x.dtype, x.shape}};
  plan.arguments = {"y_grad", "target", "weight", "total_weight", "x_grad", kTiling};
  plan.blocks = larger(cores_for(call, t.samples, kNllGradThreads), cores_for(call, x.elements(), kFillShare));
  plan.set_tiling(t);
  return plan;
}

}  // namespace
}  // namespace port

ascsim::op::Operator ascsim::kernels::nll_loss_grad() {
  return {"nll_loss_grad", "950", {"950"}, {"simt"}, &port::plan_launch};
}
