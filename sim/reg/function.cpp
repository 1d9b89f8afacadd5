#include "sim/reg/function.h"

#include <algorithm>

#include "sim/reg/lanes.h"
#include "sim/reg/step_order.h"
#include "sim/reg/ub_port.h"
#include "sim/witness/turning.h"

namespace ascsim::reg {
namespace {

std::vector<std::unique_ptr<Function>>& idle_functions() {
  // Never destroyed: a static device may hand its functions back at any time during exit.
  static auto* idle = new std::vector<std::unique_ptr<Function>>;
  return *idle;
}

bool writes_count(const Step& step) {
  return step.kind == Kind::ClearCount || (step.kind == Kind::Squeeze && step.variant != 0);
}

void run_step(Step& step, const RegisterStep& shape, const Inputs& in, UbPort& port, Program& program,
              const Origins& origins) {
  switch (step.kind) {
    case Kind::Undefined: return port.leave_undefined(step, *step.value, kBytes, Unset::Register);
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
  auto& idle = idle_functions();
  if (idle.empty()) return Handle(new Function);
  Handle function(idle.back().release());
  idle.pop_back();
  return function;
}

void Function::Recycle::operator()(Function* function) const {
  function->program.steps.clear();
  function->program.shapes.clear();
  function->program.pieces.clear();
  function->program.routes.clear();
  function->steps_run_ = 0;
  function->values_used_ = 0;
  function->free_values_.clear();
  idle_functions().emplace_back(function);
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
  value->unset = {};
  value->knows_truth = false;
  return *value;
}

void Function::run(Core& core, const Issue& issue, bool is_complete) {
  UbPort port(core, issue, program);
  const auto first = static_cast<StepIndex>(steps_run_);
  std::vector<StepIndex> turned;
  if (Turning* turning = core.pass().turning; turning != nullptr && turning->turns(Reversal::Scope::Registers)) {
    turned = turned_order(program, first, *turning);
    // Out of order, a value's last use in the program need not be its last.
    is_complete = false;
  }
  for (; steps_run_ < program.steps.size(); ++steps_run_) {
    const size_t index = turned.empty() ? steps_run_ : turned[steps_run_ - first];
    Step& step = program.steps[index];
    const RegisterStep& shape = program.shapes[index];
    Inputs in{};
    for (size_t i = 0; i < in.size(); ++i) {
      if (shape.inputs[i] != kNoStep) in[i] = program.steps[shape.inputs[i]].value;
    }
    if (step.kind < Kind::Store) step.value = &fresh_value();
    run_step(step, shape, in, port, program, core.machine().origins);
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

uint32_t Function::line_of(const Step& step, AccessClass access) {
  const AccessKind kind = is_store(access) ? AccessKind::Write : AccessKind::Read;
  // A loop comes round to its lines in the same order.
  for (size_t tried = 0; tried < lines_.size(); ++tried) {
    if (++last_line_ >= lines_.size()) last_line_ = 0;
    const Access& line = lines_[last_line_];
    if (line.site == step.site && line.buffer == step.buffer && line.kind == kind) return last_line_;
  }
  lines_.push_back({Space::UB, kind, step.buffer, {}, step.element_bytes, {.through_pointer = true}, step.site});
  apis_.push_back(step.api);
  changed_.push_back(false);
  open_runs_.emplace_back();
  return last_line_ = lines_.size() - 1;
}

void Function::collect_accesses(Core& core, const Issue& issue) {
  UbPort port(core, issue, program);
  const ByteRange ub{0, core.memory().ub_bytes()};
  for (size_t index = 0; index < program.steps.size(); ++index) {
    RegisterStep& shape = program.shapes[index];
    if (shape.access == AccessClass::None) continue;
    const Step& step = program.steps[index];
    if (!step.held_back.empty()) port.report_held_back(step, "the function ends first");
    shape.line = line_of(step, shape.access);
    if (step.changed) changed_[shape.line] = true;
    const ByteRange bounds = is_store(shape.access) ? ub : core.memory().bounds(Space::UB, step.buffer);
    const auto add = [&](ByteRange wanted) {
      if (!is_store(shape.access) && !ub.contains(wanted)) port.report_read_outside(step, wanted);
      const ByteRange run = wanted.intersection(bounds);
      if (run.empty()) return;
      runs_.push_back(run);
      ByteRange& open = open_runs_[shape.line];
      if (run.begin < open.begin || run.begin > open.end) lines_[shape.line].bytes.add(std::exchange(open, run));
      open.end = std::max(open.end, run.end);
    };
    shape.first_run = runs_.size();
    for (const Piece& piece : program.pieces_of(step)) {
      if (step.kind != Kind::Load || step.live.full()) {
        add(piece.in_ub());
        continue;
      }
      (step.live & ByteSet::range(piece.at, piece.at + piece.size)).for_each_run([&](int begin, int end) {
        add({piece.offset + begin - piece.at, piece.offset + end - piece.at});
      });
    }
    shape.end_run = runs_.size();
  }
  for (size_t line = 0; line < lines_.size(); ++line) lines_[line].bytes.add(open_runs_[line]);
}

void Function::finish(Core& core, const Issue& issue) {
  run(core, issue, /*is_complete=*/true);
  find_live_bytes(program);
  runs_.clear();
  lines_.clear();
  apis_.clear();
  changed_.clear();
  open_runs_.clear();
  collect_accesses(core, issue);
  const size_t ub_lines = lines_.size();
  // GetSpr waits for the last function that wrote AR (O66).
  if (std::any_of(program.steps.begin(), program.steps.end(), writes_count)) {
    lines_.push_back(UbPort::count_write(core.memory()));
    changed_.push_back(true);
  }
  const RegisterTrace trace{program.shapes, runs_, std::span(lines_).first(ub_lines), apis_};
  core.announce(&Observer::on_registers, issue, trace);
  core.announce_own_work(issue, {.kind = CostClass::Registers, .registers = &trace}, lines_, *this);
}

}  // namespace ascsim::reg
