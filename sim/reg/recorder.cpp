// Opening, filling and issuing a vector function.
#include "sim/reg/recorder.h"

#include "sim/core/core.h"
#include "sim/isa/sync/edited_syncs.h"

namespace ascsim::reg {

namespace {

// Roughly what a step costs the host, in basic blocks of kernel code.
constexpr int64_t kStepWork = 16;

class Call final : public Instruction {
 public:
  Call(Function::Handle function, SiteId site)
      : Instruction(Pipe::V, {CostClass::Registers}), function_(std::move(function)) {
    runs_itself = true;
    opened_at = site;
  }

  void run_itself(Core& core, const Issue& issue) override {
    Issue at_opening = issue;
    at_opening.site = opened_at;
    function_->finish(core, at_opening);
  }

 private:
  Function::Handle function_;
};

[[noreturn]] void refuse(const ApiCall& call, std::string_view why, std::string help) {
  call.core().die({.code = Code::BadArgument,
                   .message = fmt::format("{}: {}", call.name(), why),
                   .first = {call.core().here(Pipe::S)},
                   .help = std::move(help)});
}

void begin(const ApiCall& call) {
  auto& open = call.state<OpenFunction>();
  if (open.depth++ > 0) return;
  if (!call.chip().features.vector_registers)
    refuse(call, fmt::format("{} has no vector registers", call.chip().name), "");
  open.api = call.name();
  open.site = call.core().here(Pipe::V).site;
  open.function = Function::make(call.core(), open.site);
  open.unstored_squeeze = kNoStep;
  call.core().scalar().serve_function(&open);
  open.scalar_work = call.core().unstamped_instructions();
}

void end(const ApiCall& call) {
  auto& open = call.state<OpenFunction>();
  if (--open.depth > 0) return;
  call.core().scalar().serve_function(nullptr);
  const size_t steps = open.function->program.recorded;
  open.first_value += steps;
  Core::spend(kStepWork * static_cast<int64_t>(steps));
  // The function's own loops run on V.
  call.core().set_unstamped_instructions(open.scalar_work);
  call.issue(Call(std::move(open.function), open.site));
}

AccessClasses classes_of(uint8_t mem_type) {
  using enum AccessClass;
  if (mem_type < kAccessClassCount) return only(static_cast<AccessClass>(mem_type));
  return mem_type == kAccessClassCount ? only(VectorStore) | only(VectorLoad) : only(ScalarStore) | only(ScalarLoad);
}

// The kernel's code needs memory as V will find it here, so V's earlier work and the steps so far run now.
void catch_up(Core& core, Function& function, const Issue& here) {
  core.settle_pipe(Pipe::V, /*effects_too=*/false);
  if (EffectOrder* order = core.effect_order()) order->reach_pipe(Pipe::V);
  function.catch_up(core, here);
}

}  // namespace

void run_recorded_steps(const ApiCall& call) {
  auto& open = call.state<OpenFunction>();
  if (open.depth > 0) catch_up(call.core(), *open.function, call.core().here(Pipe::V));
}

void OpenFunction::take(Core& core, const ScalarAccess& access) {
  const Issue here = core.here(Pipe::V);
  catch_up(core, *function, here);
  Program& program = function->program;
  Step& step = program.add(Kind::Mark, access.writes() ? RegisterWork::Store : RegisterWork::Load, inputs());
  program.shapes.back().access = access.writes() ? AccessClass::ScalarStore : AccessClass::ScalarLoad;
  step.site = here.site;
  step.api = here.api;
  step.buffer = access.buffer;
  step.element_bytes = access.element_bytes;
  step.changed = access.writes();
  step.first_piece = program.pieces.size();
  for (int64_t at = access.bytes.begin; at < access.bytes.end; at += kBytes) {
    program.pieces.push_back({at, 0, static_cast<uint16_t>(std::min<int64_t>(access.bytes.end - at, kBytes))});
  }
  step.end_piece = program.pieces.size();
}

void Recorder::refuse_step() const {
  if (open_.depth == 0) {
    refuse(call_, "registers exist only inside a vector function",
           "put the call in a __VEC_SCOPE__ block or a __simd_vf__ function");
  }
  call_.core().stop_launch(Stop::Reason::Limit,
                           fmt::format("one vector function ran more than {} instructions; if it does not loop for "
                                       "ever, split it",
                                       kMostSteps));
}

StepIndex Recorder::add_undefined() {
  add(Kind::Undefined, RegisterWork::None);
  return last();
}

std::span<const std::byte> Recorder::bytes_now(const abi::Register& source) {
  const StepIndex maker = read(source);
  run_recorded_steps(call_);
  return open_.function->value_of(maker).bytes;
}

StepIndex Recorder::route(const Route& route, StepIndex first, StepIndex second, RegisterWork work) {
  add(Kind::Route, work, inputs(first, second)).route = &route;
  return last();
}

StepIndex Recorder::read_half(const abi::RegOperand& source, int half) {
  const StepIndex low = read(source.registers[0]);
  return route(Route::interleave(4, half), low, source.count == 2 ? read(source.registers[1]) : kNoStep);
}

StepIndex Recorder::read_half_mask(const abi::Register* mask, int half) {
  return mask == nullptr ? kNoStep : route(Route::interleave(4, half), read(*mask));
}

void Recorder::write_halves(const abi::RegOperand& dst, const std::array<StepIndex, 2>& halves) {
  for (int part = 0; part < dst.count; ++part) {
    write(dst.registers[part], route(Route::pick(4, 2, part), halves[0], halves[1]));
  }
}

}  // namespace ascsim::reg

namespace ascsim {

void abi::begin_vector_function(const char* api) { reg::begin(ApiCall(api)); }

void abi::end_vector_function() { reg::end(ApiCall(running.core->states().get<reg::OpenFunction>().api)); }

void abi::local_memory_barrier(uint8_t earlier, uint8_t later) {
  const ApiCall call("LocalMemBar");
  if (is_edited_out(call, {SyncCall::Kind::Registers})) return;
  reg::Recorder recorder(call);
  recorder.add(reg::Kind::Mark, RegisterWork::Barrier);
  recorder.last_shape().earlier = reg::classes_of(earlier);
  recorder.last_shape().later = reg::classes_of(later);
}

// Outside a function, it is a function of its own.
void abi::clear_squeeze_count() {
  const ApiCall call("ClearSpr");
  reg::begin(call);
  reg::Recorder(call).add(reg::Kind::ClearCount, RegisterWork::Mask);
  reg::end(call);
}

int64_t abi::get_squeeze_count() {
  const ApiCall call("GetSpr");
  if (call.state<reg::OpenFunction>().depth > 0) {
    reg::refuse(call, "AR cannot be read inside a vector function", "read it after the function");
  }
  Core& core = call.core();
  core.issue(SyncOp(SyncKind::ResultWait, Pipe::S));  // O66
  const Place cell = call.result(ResultRegister::SqueezeCount);
  core.flow().begin(core.here(Pipe::S));
  const UndefinedTag undefined =
      core.pass().gives_verdict() ? core.flow().worst_in(cell, sizeof(int64_t)) : kDefinedTag;
  if (undefined != kDefinedTag) {
    Fault fault = core.device().origins.describe_use(undefined, {core.here(Pipe::S)}, "is read from AR by GetSpr");
    fault.severity = Severity::Warning;
    core.report(fault);
  }
  return *cell.data<int64_t>();
}

}  // namespace ascsim
