#pragma once

#include <deque>
#include <span>
#include <vector>

#include "sim/reg/step.h"

namespace ascsim::reg {

// One vector function as it was executed: loops unrolled, arguments captured, and a new value for every result.
struct Program {
  std::vector<Step> steps;
  std::vector<RegisterStep> shapes;  // of each step: its inputs, and what observers see of it
  std::vector<Piece> pieces;
  std::deque<Route> routes;  // those that data decided

  std::span<const Piece> pieces_of(const Step& step) const {
    return std::span(pieces).subspan(step.first_piece, step.end_piece - step.first_piece);
  }
};

// Marks the bytes of each value that can reach a store or AR (O45).
void find_live_bytes(Program& program);

}  // namespace ascsim::reg
