#include "sim/reg/program.h"

namespace ascsim::reg {

Step& Program::add(Kind kind, RegisterWork work, const StepInputs& from) {
  // Copying a constant is much cheaper than building a step on the stack and copying that.
  static constexpr Step kBlankStep{};
  static constexpr RegisterStep kBlankShape{};
  if (recorded < steps.size() && steps[recorded].kind == kind && shapes[recorded].inputs == from) {
    steps[recorded] = kBlankStep;
    shapes[recorded] = kBlankShape;
  } else {
    drop_unrecorded();
    has_same_flow = false;
    steps.push_back(kBlankStep);
    shapes.push_back(kBlankShape);
  }
  decoded.push_back(static_cast<StepIndex>(recorded));
  shapes[recorded].inputs = from;
  shapes[recorded].work = work;
  steps[recorded].kind = kind;
  return steps[recorded++];
}

void Program::drop_unrecorded() {
  if (recorded == steps.size()) return;
  steps.resize(recorded);
  shapes.resize(recorded);
  has_same_flow = false;
}

}  // namespace ascsim::reg
