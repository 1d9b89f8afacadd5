#include "kernels/ctc_loss_v2/host.h"

#include "kernels/operators.h"

namespace port {
namespace {

Plan plan_launch(const Call& call) {
  Plan plan;
  const CtcTiling t = plan_ctc(call, plan);
  const Input& log_probs = call.input("log_probs");
  matching_input(call, "grad_out", log_probs.dtype, {t.batch});
  matching_input(call, "neg_log_likelihood", log_probs.dtype, {t.batch});
  const Input& log_alpha = matching_input(call, "log_alpha", log_probs.dtype, {t.batch, t.frames, t.states});

  plan.source = "ctc_loss_v2_grad/kernel.cpp";
  plan.entry = "ctc_loss_v2_grad";
  plan.outputs = {{"grad", log_probs.dtype, log_probs.shape}};
  plan.arguments = {"grad_out",           "log_probs", "targets", "input_lengths", "target_lengths",
                    "neg_log_likelihood", "log_alpha", "grad",    kWorkspace,      kTiling};
  plan.workspace_bytes = (log_alpha.elements() + log_probs.elements()) * bytes_of(DType::Float);
  // As many cores as the busiest phase can use.
  plan.blocks = t.frames == 0 ? 0 : larger(plan.blocks, cores_for(call, log_probs.elements(), kCtcThreads<int64_t>));
  return plan;
}

}  // namespace
}  // namespace port

ascsim::op::Operator ascsim::kernels::ctc_loss_v2_grad() {
  return {"ctc_loss_v2_grad", "950", {"950"}, {"simt", "simt_wide"}, &port::plan_launch};
}
