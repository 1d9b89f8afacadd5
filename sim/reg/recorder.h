#pragma once

#include "sim/core/api_call.h"
#include "sim/reg/function.h"

namespace ascsim::reg {

struct OpenFunction;

using StepInputs = std::array<StepIndex, 5>;

constexpr StepInputs inputs(StepIndex first = kNoStep, StepIndex second = kNoStep, StepIndex mask = kNoStep) {
  return {first, second, kNoStep, mask, kNoStep};
}

// Does nothing unless a function is open.
void run_recorded_steps(const ApiCall& call);

// Adds the steps of one API call to the function that is open.
class Recorder {
 public:
  // Ends the block if none is.
  explicit Recorder(const ApiCall& call);

  const ApiCall& call() const { return call_; }

  // The reference lasts until the next step is added.
  Step& add(Kind kind, RegisterWork work, const StepInputs& from = inputs()) {
    const auto index = static_cast<StepIndex>(program_.shapes.size());
    RegisterStep& shape = program_.shapes.emplace_back();
    shape.work = work;
    for (size_t i = 0; i < from.size(); ++i) {
      if (from[i] != kNoStep) program_.steps[shape.inputs[i] = from[i]].last_use = index;
    }
    Step& step = program_.steps.emplace_back();
    step.kind = kind;
    step.site = site_;
    step.api = api_;
    return step;
  }
  StepIndex last() const { return static_cast<StepIndex>(program_.steps.size()) - 1; }
  RegisterStep& last_shape() { return program_.shapes.back(); }

  // A register that this function has not written is undefined.
  StepIndex read(const abi::Register& source) {
    const StepIndex maker = find(source);
    return maker != kNoStep && program_.steps[maker].kind < Kind::Store ? maker : add_undefined();
  }
  StepIndex read_mask(const abi::Register* mask) { return mask == nullptr ? kNoStep : read(*mask); }
  // kNoStep for such a register.
  StepIndex find(const abi::Register& source) const {
    const uint32_t index = source.value - first_value_;
    return index < program_.steps.size() ? static_cast<StepIndex>(index) : kNoStep;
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
  StepIndex& unstored_squeeze();

 private:
  StepIndex add_undefined();

  const ApiCall& call_;
  OpenFunction& open_;
  Program& program_;
  uint32_t first_value_;
  SiteId site_;
  const char* api_;
};

}  // namespace ascsim::reg
