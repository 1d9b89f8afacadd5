#pragma once

#include <array>
#include <deque>
#include <span>
#include <vector>

#include "sim/reg/step.h"

namespace ascsim::reg {

using StepInputs = std::array<StepIndex, 5>;

// One vector function as it was executed: loops unrolled, arguments captured, and a new value for every result. A call
// is recorded over an earlier one, most of whose steps it can keep.
struct Program {
  std::vector<Step> steps;
  std::vector<RegisterStep> shapes;  // of each step: its inputs, and what observers see of it
  std::vector<Piece> pieces;
  std::deque<Route> routes;  // those that data decided

  size_t recorded = 0;             // any further steps are the earlier call's
  std::vector<StepIndex> decoded;  // the steps that were not kept
  bool has_same_flow = false;      // each step has the kind and the inputs that it had when values were last bound

  // A blank step.
  Step& add(Kind kind, RegisterWork work, const StepInputs& from);
  void drop_unrecorded();

  std::span<const Piece> pieces_of(const Step& step) const {
    return std::span(pieces).subspan(step.first_piece, step.end_piece - step.first_piece);
  }
};

// Marks the bytes of each value that can reach a store or AR (O45).
void find_live_bytes(Program& program);

}  // namespace ascsim::reg
