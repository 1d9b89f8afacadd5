#include "sim/reg/function.h"

#include "sim/core/core.h"
#include "sim/core/schedules/reverser.h"
#include "sim/reg/lanes.h"
#include "sim/reg/step_order.h"
#include "sim/reg/ub_port.h"

namespace ascsim::reg {
namespace {

void run_step(Step& step, const RegisterStep& shape, const Inputs& in, UbPort& port, Program& program,
              const Origins& origins) {
  switch (step.kind) {
    case Kind::Undefined: return port.leave_undefined(step, *step.value, kBytes, Undefined::Register);
    case Kind::Pattern: return run_pattern(step, *step.value);
    case Kind::Lanewise: return run_lanewise(step, in, *step.value, origins);
    case Kind::Route: return run_route(*step.route, in, *step.value);
    case Kind::Permute: step.route = &program.routes.emplace_back(run_permute(step, in, *step.value)); return;
    case Kind::Squeeze:
      step.route = &program.routes.emplace_back(run_squeeze(step, in, *step.value));
      if (step.variant != 0) port.add_to_count(step, *in[kMask]);
      return;
    case Kind::CountActive: return run_count_active(step, in, *step.value);
    case Kind::BitsToMask: return run_bits_to_mask(step, *in[kFirst], *step.value);
    case Kind::MaskToBits: return run_mask_to_bits(step, *in[kFirst], *step.value);
    case Kind::Reduce: return run_reduce(step, in, *step.value, origins);
    case Kind::Histogram: return run_histogram(step, in, *step.value, origins);
    case Kind::Load: return port.load(step, in, *step.value);
    case Kind::Store: return port.store(step, shape, in);
    case Kind::ClearCount: return port.clear_count();
    case Kind::Mark: return;
  }
}

}  // namespace

Function::Handle Function::make() {
  auto& idle = kept_on_device<Function, Pool>();
  if (idle.empty()) idle.push_back(std::make_unique<Function>());
  Handle function(idle.back().release());
  idle.pop_back();
  function->pool_ = &idle;
  return function;
}

void Function::Recycle::operator()(Function* function) const {
  function->program.steps.clear();
  function->program.shapes.clear();
  function->program.pieces.clear();
  function->program.routes.clear();
  function->changing_steps_.clear();
  function->steps_run_ = 0;
  function->values_used_ = 0;
  function->free_values_.clear();
  function->pool_->emplace_back(function);
}

Value& Function::fresh_value() {
  Value* value = nullptr;
  if (free_values_.empty()) {
    if (values_used_ == values_.size()) values_.emplace_back();
    value = &values_[values_used_++];
  } else {
    value = free_values_.back();
    free_values_.pop_back();
  }
  value->undefined = {};
  value->knows_truth = false;
  value->all_on_from_width = kNoWidth;
  return *value;
}

void Function::run(Core& core, const Issue& issue, bool is_complete) {
  UbPort port(core, issue, program);
  const auto first = static_cast<StepIndex>(steps_run_);
  std::vector<StepIndex> reversed;
  if (Reverser* reverser = core.pass().reverser;
      reverser != nullptr && reverser->reverses(Reversal::Scope::Registers)) {
    reversed = reversed_order(program, first, *reverser);
    // Out of order, a value's last use in the program need not be its last.
    is_complete = false;
  }
  if (steps_run_ == 0) signature_.clear();
  for (; steps_run_ < program.steps.size(); ++steps_run_) {
    const size_t index = reversed.empty() ? steps_run_ : reversed[steps_run_ - first];
    Step& step = program.steps[index];
    const RegisterStep& shape = program.shapes[index];
    Inputs in{};
    for (size_t i = 0; i < in.size(); ++i) {
      if (shape.inputs[i] != kNoStep) in[i] = program.steps[shape.inputs[i]].value;
    }
    if (step.kind < Kind::Store) step.value = &fresh_value();
    run_step(step, shape, in, port, program, core.device().origins);
    signature_.add(program, index);
    if (step.changed) changing_steps_.push_back(static_cast<StepIndex>(index));
    if (!is_complete) continue;
    const auto release_if_spent = [&](Step& maker) {
      if (maker.last_use > static_cast<StepIndex>(steps_run_) || maker.value == nullptr) return;
      free_values_.push_back(std::exchange(maker.value, nullptr));
    };
    for (const StepIndex input : shape.inputs) {
      if (input != kNoStep) release_if_spent(program.steps[input]);
    }
    release_if_spent(step);
  }
}

void Function::finish(Core& core, const Issue& issue) {
  run(core, issue, /*is_complete=*/true);
  if (!core.pass().gives_verdict()) signature_.give_up();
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
