#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "sim/reg/program.h"

namespace ascsim::reg {

// Everything about a program that has run, except its values: two with the same signature have the same summary. It has
// a form for each step, which decoding decides, and the outcomes of one run: masks and addresses.
class Signature {
 public:
  void begin_run() {
    outcomes_.clear();
    is_complete_ = true;
  }
  void add_outcome(const Program& program, size_t index) {
    const Step& step = program.steps[index];
    if (step.kind != Kind::Lanewise ? step.kind != Kind::Route : !step.active.full()) put_outcome(program, index);
  }
  // Brings the forms up to date, and empties the program's list of decoded steps.
  void take_decoded(Program& program);
  void give_up() { is_complete_ = false; }

  // Where the forms turn out to be equal, the two share them from then on.
  bool matches(Signature& other);

 private:
  using Form = std::array<uint64_t, 10>;
  using Forms = std::vector<Form>;

  static Form form_of(const Step& step, const RegisterStep& shape);
  void put_outcome(const Program& program, size_t index);
  Forms& own_forms();

  std::shared_ptr<Forms> forms_ = std::make_shared<Forms>();
  std::vector<uint64_t> outcomes_;
  bool is_complete_ = false;
};

}  // namespace ascsim::reg
