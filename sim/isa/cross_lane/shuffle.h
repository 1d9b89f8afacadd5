// Instructions that only move bytes. One list of moves gives their effect, their dataflow and, where addresses are
// data, their footprint.
#pragma once

#include <vector>

#include "sim/isa/cross_lane/cross_lane.h"

namespace ascsim::cross_lane {

struct Move {
  Place to;
  Place from;
  int64_t bytes;
};
using Moves = std::vector<Move>;

// Every source is read before any destination is written.
class Shuffle : public Step {
 public:
  using Step::Step;

 protected:
  virtual void list(Moves& moves) const = 0;
  void trace_results(Dataflow& flow) const override;
  void write_results() const override;
  static void carry_out(const Moves& all);

  // Valid until the next call, on any instruction.
  const Moves& moves() const;
  Footprint footprint_of(Place Move::*side) const;
};

template <class List>
class FixedShuffle final : public Shuffle {
 public:
  FixedShuffle(Cost at, List list) : Shuffle(at), list_(std::move(list)) {}

 private:
  void list(Moves& moves) const override { list_(moves); }

  List list_;
};

}  // namespace ascsim::cross_lane
