#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "sim/events/step.h"
#include "sim/reg/step.h"

namespace ascsim {
class Core;
}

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

// Runs a program on a core, and announces it as one step of V.
class Function final : WriteLog {
 public:
  struct Recycle {
    void operator()(Function* function) const;
  };
  // Functions are reused, so that a warm one allocates nothing.
  using Handle = std::unique_ptr<Function, Recycle>;
  static Handle make();

  Program program;

  // Runs the steps that have not run. More may follow, so every value is kept.
  void catch_up(Core& core, const Issue& issue) { run(core, issue, /*is_complete=*/false); }
  void finish(Core& core, const Issue& issue);

  bool changed(const Access& write, ByteRange /*range*/) const override { return changed_[&write - lines_.data()]; }

 private:
  void run(Core& core, const Issue& issue, bool is_complete);
  Value& fresh_value();
  void collect_accesses(Core& core, const Issue& issue);
  uint32_t line_of(const Step& step, AccessClass access);

  size_t steps_run_ = 0;
  std::deque<Value> values_;
  size_t values_used_ = 0;
  std::vector<Value*> free_values_;

  std::vector<ByteRange> runs_;
  std::vector<Access> lines_;
  std::vector<const char*> apis_;
  std::vector<bool> changed_;
  std::vector<ByteRange> open_runs_;  // of each line, and not yet in its footprint
  uint32_t last_line_ = 0;
};

}  // namespace ascsim::reg
