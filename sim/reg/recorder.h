#pragma once

#include "sim/core/api_call.h"
#include "sim/core/core.h"
#include "sim/reg/function.h"

namespace ascsim::reg {

struct OpenFunction final : BlockState, FunctionSink {
  Function::Handle function;  // null unless one is open
  int depth = 0;
  const char* api = "";
  SiteId site = kNoSite;
  uint32_t first_value = 1;  // handles below it are from earlier functions
  StepIndex unstored_squeeze = kNoStep;
  int64_t scalar_work = 0;

  void take(Core& core, const ScalarAccess& access) override;
};

constexpr StepInputs inputs(StepIndex first = kNoStep, StepIndex second = kNoStep, StepIndex mask = kNoStep) {
  return {first, second, kNoStep, mask, kNoStep};
}

// Does nothing unless a function is open.
void run_recorded_steps(const ApiCall& call);

// Adds the steps of one API call to the function that is open.
class Recorder {
 public:
  // Ends the block if none is.
  explicit Recorder(const ApiCall& call)
      : call_(call),
        open_(call.core().states().get<OpenFunction>()),
        program_(open_program()),
        first_value_(open_.first_value) {}

  const ApiCall& call() const { return call_; }

  // The reference lasts until the next step is added.
  Step& add(Kind kind, RegisterWork work, const StepInputs& from = inputs()) {
    Step& step = program_.add(kind, work, from);
    step.site = call_.core().site();
    step.api = call_.core().api();
    return step;
  }
  StepIndex last() const { return static_cast<StepIndex>(program_.recorded) - 1; }
  RegisterStep& last_shape() { return program_.shapes[last()]; }

  // The earlier call's next step, if it came from the same request at the same site, with these registers as its inputs
  // and this variable. It then counts as added.
  Step* keep(Request request, const std::array<const abi::Register*, 5>& registers, uint64_t variable = 0) {
    const size_t next = program_.recorded;
    if (next == program_.steps.size()) return nullptr;
    Step& step = program_.steps[next];
    const RegisterStep& shape = program_.shapes[next];
    bool is_same = step.request == request && step.site == call_.core().site() && step.api == call_.core().api() &&
                   shape.variables[0] == variable;
#pragma GCC unroll 5
    for (size_t i = 0; i < registers.size(); ++i) {
      const StepIndex input = shape.inputs[i];
      is_same &=
          registers[i] == nullptr ? input == kNoStep : input != kNoStep && registers[i]->value == first_value_ + input;
    }
    if (!is_same) return nullptr;
    ++program_.recorded;
    return &step;
  }
  // Lets a later call keep the step that was added last.
  void allow_keeping(Request request) { program_.steps[last()].request = request; }

  // A register that this function has not written is undefined.
  StepIndex read(const abi::Register& source) {
    const StepIndex maker = find(source);
    return maker != kNoStep && program_.steps[maker].kind < Kind::Store ? maker : add_undefined();
  }
  StepIndex read_mask(const abi::Register* mask) { return mask == nullptr ? kNoStep : read(*mask); }
  // kNoStep for such a register.
  StepIndex find(const abi::Register& source) const {
    const uint32_t index = source.value - first_value_;
    return index < program_.recorded ? static_cast<StepIndex>(index) : kNoStep;
  }
  void write(abi::Register& dst, StepIndex value) const { dst.value = first_value_ + value; }
  // Runs the steps so far, to show what a register holds.
  std::span<const std::byte> bytes_now(const abi::Register& source);

  StepIndex route(const Route& route, StepIndex first, StepIndex second = kNoStep,
                  RegisterWork work = RegisterWork::None);
  // One half of 64 lanes, each widened to 64 bits: from a pair of registers, or from 32-bit lanes or their mask.
  StepIndex read_half(const abi::RegOperand& source, int half);
  StepIndex read_half_mask(const abi::Register* mask, int half);
  void write_halves(const abi::RegOperand& dst, const std::array<StepIndex, 2>& halves);

  // The last Squeeze that counted into AR and that no store has taken.
  StepIndex& unstored_squeeze() { return open_.unstored_squeeze; }

 private:
  static constexpr size_t kMostSteps = size_t{1} << 21;

  Program& open_program() const {
    if (open_.depth == 0 || open_.function->program.recorded >= kMostSteps) [[unlikely]]
      refuse_step();
    return open_.function->program;
  }
  [[noreturn]] void refuse_step() const;
  StepIndex add_undefined();

  const ApiCall& call_;
  OpenFunction& open_;
  Program& program_;
  uint32_t first_value_;
};

}  // namespace ascsim::reg
