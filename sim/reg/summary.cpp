#include "sim/reg/summary.h"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "sim/core/core.h"
#include "sim/reg/ub_port.h"

namespace ascsim::reg {
namespace {

bool writes_count(const Step& step) {
  return step.kind == Kind::ClearCount || (step.kind == Kind::Squeeze && step.variant != 0);
}

}  // namespace

uint32_t Summary::line_of(const Step& step, AccessClass access) {
  const AccessKind kind = is_store(access) ? AccessKind::Write : AccessKind::Read;
  // A loop comes round to its lines in the same order.
  for (size_t tried = 0; tried < accesses_.size(); ++tried) {
    if (++last_line_ >= accesses_.size()) last_line_ = 0;
    const Access& line = accesses_[last_line_];
    if (line.site == step.site && line.buffer == step.buffer && line.kind == kind) return last_line_;
  }
  accesses_.push_back({Space::UB, kind, step.buffer, {}, step.element_bytes, {.through_pointer = true}, step.site});
  apis_.push_back(step.api);
  open_runs_.emplace_back();
  return last_line_ = accesses_.size() - 1;
}

void Summary::add_runs(const Program& program, const Step& step, RegisterStep& shape, UbPort& port) {
  const ByteRange ub = port.bounds_of(kNoBuffer);
  const ByteRange bounds = is_store(shape.access) ? ub : port.bounds_of(step.buffer);
  const auto add = [&](ByteRange wanted) {
    if (!is_store(shape.access) && !ub.contains(wanted)) {
      port.report_read_outside(step, wanted);
      is_clean_ = false;
    }
    const ByteRange run = wanted.intersection(bounds);
    if (run.empty()) return;
    runs_.push_back(run);
    ByteRange& open = open_runs_[shape.line];
    if (run.begin < open.begin || run.begin > open.end) accesses_[shape.line].bytes.add(std::exchange(open, run));
    open.end = std::max(open.end, run.end);
  };
  shape.first_run = runs_.size();
  for (const Piece& piece : program.pieces_of(step)) {
    // A load has no mask, so it faults past the end of UB whichever lanes are used.
    if (step.kind != Kind::Load || step.live.full() || piece.in_ub().end > port.whole_ub_bytes()) {
      add(piece.in_ub());
      continue;
    }
    (step.live & ByteSet::range(piece.at, piece.at + piece.size)).for_each_run([&](int begin, int end) {
      add({piece.offset + begin - piece.at, piece.offset + end - piece.at});
    });
  }
  shape.end_run = runs_.size();
}

bool Summary::describe(Program& program, UbPort& port) {
  identity_ = ++kept_on_device<Summary, uint64_t>();
  is_clean_ = true;
  runs_.clear();
  accesses_.clear();
  apis_.clear();
  open_runs_.clear();
  find_live_bytes(program);
  shapes_ = program.shapes;
  for (size_t index = 0; index < shapes_.size(); ++index) {
    RegisterStep& shape = shapes_[index];
    if (shape.access == AccessClass::None) continue;
    const Step& step = program.steps[index];
    if (!step.held_back.empty()) {
      port.report_held_back(step, "the function ends first");
      is_clean_ = false;
    }
    shape.line = line_of(step, shape.access);
    add_runs(program, step, shape, port);
  }
  for (size_t line = 0; line < accesses_.size(); ++line) accesses_[line].bytes.add(open_runs_[line]);
  // GetSpr waits for the last function that wrote AR (O66).
  if (std::any_of(program.steps.begin(), program.steps.end(), writes_count)) accesses_.push_back(port.count_write());
  return is_clean_;
}

const Summary& Summaries::of(Program& program, Signature& signature, UbPort& port) {
  for (Kept& kept : kept_) {
    if (signature.matches(kept.signature)) return kept.summary;
  }
  Kept& place = kept_[program.steps.size() > kMostStepsKept ? 0 : described_++ % kept_.size()];
  place.signature = signature;
  // Each call must report its own faults.
  if (!place.summary.describe(program, port)) place.signature.give_up();
  return place.summary;
}

}  // namespace ascsim::reg
