#include "kernels/ctc_loss_v2/host.h"

#include <algorithm>

#include "kernels/operators.h"

namespace port {
namespace {

// Their starts must fit in UB beside the threads' cache.
constexpr int64_t kMostConcatenatedTargets = 24576;

// Returns the longest target's length.
int64_t check_items(const Call& call, const Input& targets, const CtcTiling& t) {
  const Input& frames = matching_input(call, "input_lengths", targets.dtype, {t.batch});
  const Input& lengths = matching_input(call, "target_lengths", targets.dtype, {t.batch});
  int64_t longest = 0;
  int64_t start = 0;
  for (int64_t item = 0; item < t.batch; ++item) {
    require(frames.integer_at(item) >= 0 && frames.integer_at(item) <= t.frames,
            "`input_lengths[{}]` must be from 0 to {}, not {}", item, t.frames, frames.integer_at(item));
    const int64_t length = lengths.integer_at(item);
    const int64_t room = t.is_concatenated != 0 ? targets.elements() - start : t.target_width;
    require(length >= 0 && length <= room, "`target_lengths[{}]` is {}, but `targets` has room for 0 to {} labels",
            item, length, room);
    for (int64_t i = 0; i < length; ++i) {
      const int64_t label = targets.integer_at(start + i);
      require(label >= 0 && label < t.classes, "label {} of item {} is {}, but there are {} classes", i, item, label,
              t.classes);
    }
    start += t.is_concatenated != 0 ? length : t.target_width;
    longest = larger(longest, length);
  }
  return longest;
}

Plan plan_launch(const Call& call) {
  Plan plan;
  const CtcTiling t = plan_ctc(call, plan);
  const DType dtype = call.input("log_probs").dtype;
  plan.source = "ctc_loss_v2/kernel.cpp";
  plan.entry = "ctc_loss_v2";
  plan.outputs = {{"neg_log_likelihood", dtype, {t.batch}}, {"log_alpha", dtype, {t.batch, t.frames, t.states}}};
  plan.arguments = {"log_probs",          "targets",   "input_lengths", "target_lengths",
                    "neg_log_likelihood", "log_alpha", kWorkspace,      kTiling};
  if (dtype != DType::Float) plan.workspace_bytes = t.batch * t.frames * t.states * bytes_of(DType::Float);
  return plan;
}

}  // namespace

CtcTiling plan_ctc(const Call& call, Plan& plan) {
  const Input& log_probs = floating_input(call, "log_probs");
  require_rank(log_probs, "log_probs", 3);
  const Input& targets = index_input(call, "targets");
  reduction_of(call);  // the framework applies it

  CtcTiling t{};
  t.frames = log_probs.shape[0];
  t.batch = log_probs.shape[1];
  t.classes = log_probs.shape[2];
  t.blank = call.integer("blank", 0);
  require(t.blank >= 0 && t.blank < t.classes, "`blank` is {}, but there are {} classes", t.blank, t.classes);
  t.zero_infinity = call.boolean("zero_infinity", false) ? 1 : 0;
  if (targets.shape.size() == 1) {
    require(t.batch <= kMostConcatenatedTargets, "at most {} targets can be concatenated, not {}: pad them",
            kMostConcatenatedTargets, t.batch);
    t.is_concatenated = 1;
  } else {
    require(targets.shape.size() == 2 && targets.shape[0] == t.batch,
            "`targets` must have one axis, or the shape [{}, width], not {}", t.batch, to_string(targets.shape));
    t.target_width = targets.shape[1];
  }
  t.states = 2 * check_items(call, targets, t) + 1;

  const int64_t largest = std::max({log_probs.elements(), t.batch * t.frames * t.states, t.batch, t.states});
  const int64_t threads = choose_index_width(call, largest, plan) ? kCtcThreads<int64_t> : kCtcThreads<int32_t>;
  t.block_states = smaller(t.states, threads);
  t.block_items = std::clamp<int64_t>(ceil_div(t.batch, call.platform().cores), 1, threads / t.block_states);
  plan.blocks = cores_for(call, t.batch, t.block_items);
  plan.defines = {define_type("DTYPE_X", log_probs.dtype), define_type("DTYPE_TARGETS", targets.dtype)};
  plan.set_tiling(t);
  return t;
}

}  // namespace port

ascsim::op::Operator ascsim::kernels::ctc_loss_v2() {
  return {"ctc_loss_v2", "950", {"950"}, {"simt", "simt_wide"}, &port::plan_launch};
}
