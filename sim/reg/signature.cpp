#include "sim/reg/signature.h"

#include <bit>
#include <cstring>
#include <span>

namespace ascsim::reg {

Signature::Form Signature::form_of(const Step& step, const RegisterStep& shape) {
  // A route that data decides is no part of the form, and has no outcome that could stand for it.
  const auto route = reinterpret_cast<uintptr_t>(step.kind == Kind::Route ? step.route : nullptr);
  Form form{step.site, route, static_cast<uint64_t>(step.stride), shape.variables[0], shape.variables[1]};
  // The step's small fields, and the shape's inputs, work and classes.
  static_assert(offsetof(Step, unprepared_bytes) == 16 && offsetof(RegisterStep, first_run) == 24);
  std::memcpy(&form[5], &step, offsetof(Step, unprepared_bytes));
  std::memcpy(&form[7], &shape, offsetof(RegisterStep, first_run));
  return form;
}

Signature::Forms& Signature::own_forms() {
  if (forms_.use_count() > 1) forms_ = std::make_shared<Forms>(*forms_);
  return *forms_;
}

void Signature::take_decoded(Program& program) {
  if (forms_->size() != program.steps.size()) own_forms().resize(program.steps.size());
  for (const StepIndex index : program.decoded) {
    const Form form = form_of(program.steps[index], program.shapes[index]);
    if (form != (*forms_)[index]) own_forms()[index] = form;
  }
  program.decoded.clear();
}

void Signature::put_outcome(const Program& program, size_t index) {
  const Step& step = program.steps[index];
  if (step.kind == Kind::Permute || step.kind == Kind::Squeeze) give_up();
  if (!is_complete_) return;
  const std::span<const Piece> pieces = program.pieces_of(step);
  const bool is_partial = !step.active.full();
  outcomes_.push_back(uint64_t{index} << 32 | pieces.size() << 1 | static_cast<uint64_t>(is_partial));
  if (is_partial) {
    for (const uint64_t word : std::bit_cast<std::array<uint64_t, ByteSet::kWords>>(step.active))
      outcomes_.push_back(word);
  }
  if (step.kind == Kind::Lanewise) return;
  outcomes_.push_back(step.offset);
  outcomes_.push_back(uint64_t{step.buffer} << 32 | static_cast<uint32_t>(step.length));
  for (const Piece& piece : pieces) {
    outcomes_.push_back(piece.offset);
    outcomes_.push_back(uint64_t{piece.at} << 16 | piece.size);
  }
}

bool Signature::matches(Signature& other) {
  if (!is_complete_ || !other.is_complete_ || outcomes_ != other.outcomes_) return false;
  if (forms_ != other.forms_ && *forms_ != *other.forms_) return false;
  other.forms_ = forms_;
  return true;
}

}  // namespace ascsim::reg
