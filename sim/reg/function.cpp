#include "sim/reg/function.h"

#include <algorithm>
#include <utility>

#include "sim/core/core.h"
#include "sim/core/schedules/reverser.h"
#include "sim/reg/lanes.h"
#include "sim/reg/step_order.h"
#include "sim/reg/ub_port.h"

namespace ascsim::reg {
namespace {

constexpr size_t kMostIdle = 32;

void run_step(Step& step, const RegisterStep& shape, const Inputs& in, Value* out, UbPort& port, Program& program,
              const Origins& origins) {
  switch (step.kind) {
    case Kind::Undefined: return port.leave_undefined(step, *out, kBytes, Undefined::Register);
    case Kind::Pattern: return run_pattern(step, *out);
    case Kind::Lanewise: return run_lanewise(step, in, *out, origins);
    case Kind::Route: return run_route(*step.route, in, *out);
    case Kind::Permute: step.route = &program.routes.emplace_back(run_permute(step, in, *out)); return;
    case Kind::Squeeze:
      step.route = &program.routes.emplace_back(run_squeeze(step, in, *out));
      if (step.variant != 0) port.add_to_count(step, *in[kMask]);
      return;
    case Kind::CountActive: return run_count_active(step, in, *out);
    case Kind::BitsToMask: return run_bits_to_mask(step, *in[kFirst], *out);
    case Kind::MaskToBits: return run_mask_to_bits(step, *in[kFirst], *out);
    case Kind::Reduce: return run_reduce(step, in, *out, origins);
    case Kind::Histogram: return run_histogram(step, in, *out, origins);
    case Kind::Load: return port.load(step, in, *out);
    case Kind::Store: return port.store(step, shape, in);
    case Kind::ClearCount: return port.clear_count();
    case Kind::Mark: return;
  }
}

}  // namespace

Function::Handle Function::make(Core& core, SiteId site) {
  auto& idle = kept_on_device<Function, Pool>();
  auto chosen = std::ranges::find(idle, site, [](const auto& function) { return function->site_; });
  // Only one long program at a time takes memory.
  if (chosen == idle.end()) {
    chosen = std::ranges::find_if(
        idle, [](const auto& function) { return function->program.steps.capacity() > kMostStepsKept; });
  }
  if (chosen == idle.end())
    chosen = idle.size() < kMostIdle ? idle.insert(idle.end(), std::make_unique<Function>()) : idle.begin();
  Handle function(chosen->release());
  idle.erase(chosen);
  function->pool_ = &idle;
  function->site_ = site;
  if (!core.device().options.takes_fast_paths) function->program.drop_unrecorded();
  return function;
}

void Function::Recycle::operator()(Function* function) const {
  Program& program = function->program;
  program.recorded = 0;
  // Of a call that never ran to its end, the signature has not seen these steps.
  if (!program.decoded.empty()) program.drop_unrecorded();
  program.decoded.clear();
  program.pieces.clear();
  program.routes.clear();
  function->changing_steps_.clear();
  function->steps_run_ = 0;
  function->pool_->emplace_back(function);
}

Value* Function::free_value() {
  if (free_values_.empty()) {
    if (values_used_ == values_.size()) values_.emplace_back();
    return &values_[values_used_++];
  }
  Value* const value = free_values_.back();
  free_values_.pop_back();
  return value;
}

// For the steps that have not run.
void Function::bind_values(bool reuses_values) {
  const auto first = static_cast<StepIndex>(steps_run_);
  const auto end = static_cast<StepIndex>(program.steps.size());
  if (first == 0) {
    values_used_ = 0;
    free_values_.clear();
  }
  last_uses_.resize(end);
  for (StepIndex index = first; index < end; ++index) {
    last_uses_[index] = index;
    for (const StepIndex input : program.shapes[index].inputs) {
      if (input != kNoStep) last_uses_[input] = index;
    }
  }
  bindings_.resize(end);
  for (StepIndex index = first; index < end; ++index) {
    const StepInputs& inputs = program.shapes[index].inputs;
    Binding& binding = bindings_[index];
    for (size_t i = 0; i < inputs.size(); ++i)
      binding.in[i] = inputs[i] == kNoStep ? nullptr : bindings_[inputs[i]].out;
    binding.out = program.steps[index].kind < Kind::Store ? free_value() : nullptr;
    if (!reuses_values) continue;
    const auto release_if_spent = [&](StepIndex maker) {
      if (maker == kNoStep || last_uses_[maker] != index || bindings_[maker].out == nullptr) return;
      last_uses_[maker] = kNoStep;
      free_values_.push_back(bindings_[maker].out);
    };
    for (const StepIndex input : inputs) release_if_spent(input);
    release_if_spent(index);
  }
}

void Function::run(Core& core, const Issue& issue, bool is_complete) {
  program.drop_unrecorded();
  UbPort port(core, issue, program);
  const auto first = static_cast<StepIndex>(steps_run_);
  std::vector<StepIndex> reversed;
  if (Reverser* reverser = core.pass().reverser;
      reverser != nullptr && reverser->reverses(Reversal::Scope::Registers)) {
    reversed = reversed_order(program, first, *reverser);
    // Out of order, a value's last use in the program need not be its last.
    is_complete = false;
  }
  const bool runs_whole = is_complete && first == 0;
  if (!runs_whole || !program.has_same_flow) bind_values(is_complete);
  program.has_same_flow = runs_whole;
  if (first == 0) signature_.begin_run();
  const Origins& origins = core.device().origins;
  for (const size_t end = program.steps.size(); steps_run_ < end; ++steps_run_) {
    const size_t index = reversed.empty() ? steps_run_ : reversed[steps_run_ - first];
    Step& step = program.steps[index];
    const auto& [in, out] = bindings_[index];
    if (out != nullptr) {
      out->undefined = {};
      out->knows_truth = false;
      out->all_on_from_width = kNoWidth;
    }
    run_step(step, program.shapes[index], in, out, port, program, origins);
    signature_.add_outcome(program, index);
    if (step.changed) changing_steps_.push_back(static_cast<StepIndex>(index));
  }
}

void Function::finish(Core& core, const Issue& issue) {
  run(core, issue, /*is_complete=*/true);
  signature_.take_decoded(program);
  if (!core.pass().gives_verdict() || !core.device().options.takes_fast_paths) signature_.give_up();
  UbPort port(core, issue, program);
  const Summary& summary = core.pass().shared_states.get<Summaries>().of(program, signature_, port);
  const RegisterTrace trace = summary.trace();
  first_access_ = summary.accesses().data();
  changed_.assign(trace.lines.size(), false);
  changed_.resize(summary.accesses().size(), true);
  for (const StepIndex step : changing_steps_) changed_[trace.steps[step].line] = true;
  core.announce(&Observer::on_registers, issue, trace);
  core.announce_own_work(issue, {.kind = CostClass::Registers, .registers = &trace}, summary.accesses(), *this);
}

}  // namespace ascsim::reg
