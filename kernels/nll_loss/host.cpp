#include "kernels/nll_loss/host.h"

#include "kernels/operators.h"

namespace port {
namespace {

constexpr int64_t kLeastMixSamples = 524288;

enum TilingKey : uint64_t { kLosses, kSumWithThreads, kSumInRegisters, kEmpty };

int64_t label_at(const Input& target, int64_t sample) {
  return target.dtype == DType::Uint8 ? target.at<uint8_t>(sample) : target.integer_at(sample);
}

void choose_strategy(const Call& call, const Input& x, const NllTiling& t, Plan& plan) {
  const bool reduces = t.reduction != Reduction::None;
  const bool is_empty = reduces && x.elements() == 0;
  const bool can_mix = reduces && x.shape.size() == 2 && !is_empty;
  plan.strategy = call.strategy().value_or(is_empty                                   ? "empty"
                                           : can_mix && t.samples >= kLeastMixSamples ? "mix"
                                                                                      : "simt");
  if (plan.strategy == "empty") {
    require(is_empty, "the strategy `empty` needs a reduction and an empty `x`");
    plan.tiling_key = kEmpty;
    plan.blocks = 1;
  } else if (plan.strategy == "mix") {
    require(can_mix, "the strategy `mix` needs a reduction and an `x` of two axes that is not empty");
    plan.tiling_key = kSumInRegisters;
    const int64_t groups = ceil_div(t.samples, kNllGroup);
    plan.blocks = ceil_div(groups, ceil_div(groups, call.platform().cores));
  } else {
    plan.tiling_key = reduces ? kSumWithThreads : kLosses;
    plan.blocks = larger(reduces ? 1 : 0, cores_for(call, t.samples, kNllThreads));
  }
}

Plan plan_launch(const Call& call) {
  Plan plan;
  NllTiling t = plan_nll(call, plan);
  const Input& x = call.input("x");
  const Input& target = call.input("target");
  // As in PyTorch, the mean of a lone sample that is ignored is 0, not NaN.
  if (x.shape.size() == 1 && t.reduction == Reduction::Mean && label_at(target, 0) == t.ignore_index) {
    t.reduction = Reduction::Sum;
  }
  const bool reduces = t.reduction != Reduction::None;
  choose_strategy(call, x, t, plan);
  plan.source = "nll_loss/kernel.cpp";
  plan.entry = "nll_loss";
  plan.outputs = {{"y", x.dtype, reduces ? Shape{1} : target.shape}, {"total_weight", x.dtype, {1}, reduces}};
  plan.arguments = {"x", "target", "weight", "y", "total_weight", kWorkspace, kTiling};
  plan.workspace_bytes = 2 * plan.blocks * bytes_of(DType::Float);
  plan.set_tiling(t);
  return plan;
}

}  // namespace

NllTiling plan_nll(const Call& call, Plan& plan) {
  const Input& x = floating_input(call, "x");
  const size_t rank = x.shape.size();
  require(rank == 1 || rank == 2 || rank == 4, "`x` must have 1, 2 or 4 axes, but its shape is {}", to_string(x.shape));
  const Input& target = call.input("target");
  require(target.dtype == DType::Int32 || target.dtype == DType::Int64 || target.dtype == DType::Uint8,
          "`target` must be int32, int64 or uint8, not {}", name_of(target.dtype));
  Shape samples = rank == 1 ? Shape{1, x.shape[0]} : x.shape;
  const int64_t classes = samples[1];
  samples.erase(samples.begin() + 1);
  matching_input(call, "target", target.dtype, samples);
  if (call.optional_input("weight") != nullptr) matching_input(call, "weight", x.dtype, {classes});

  const std::string reduction = reduction_of(call);
  const NllTiling t{target.elements(), classes, rank == 4 ? x.shape[2] * x.shape[3] : 1,
                    call.integer("ignore_index", -100),
                    reduction == "none"  ? Reduction::None
                    : reduction == "sum" ? Reduction::Sum
                                         : Reduction::Mean};
  for (int64_t sample = 0; sample < t.samples; ++sample) {
    const int64_t label = label_at(target, sample);
    require(label == t.ignore_index || (label >= 0 && label < classes),
            "`target[{}]` is {}, which is neither one of the {} classes nor `ignore_index`", sample, label, classes);
  }
  plan.defines = {define_type("DTYPE_X", x.dtype), define_type("DTYPE_TARGET", target.dtype)};
  return t;
}

}  // namespace port

ascsim::op::Operator ascsim::kernels::nll_loss() {
  return {"nll_loss", "950", {"950"}, {"simt", "mix", "empty"}, &port::plan_launch};
}
