#include "sim/reg/summary.h"

#include <algorithm>
#include <cstddef>
#include <cstring>

#include "sim/core/core.h"
#include "sim/reg/ub_port.h"

namespace ascsim::reg {
namespace {

// Longer programs all share one place among the kept, which bounds the memory.
constexpr size_t kMostStepsKept = size_t{1} << 14;

bool writes_count(const Step& step) {
  return step.kind == Kind::ClearCount || (step.kind == Kind::Squeeze && step.variant != 0);
}

}  // namespace

void Signature::add(const Program& program, size_t index) {
  constexpr size_t kMostFixedWords = 17;
  const Step& step = program.steps[index];
  const RegisterStep& shape = program.shapes[index];
  const std::span<const Piece> pieces = program.pieces_of(step);
  if (step.kind == Kind::Permute || step.kind == Kind::Squeeze) give_up();
  if (!is_complete_) return;
  if (const size_t most = size_ + kMostFixedWords + 2 * pieces.size(); most > words_.size()) words_.resize(2 * most);

  uint64_t* word = &words_[size_];
  const auto put = [&](const void* from, size_t words) {
    std::memcpy(word, from, words * sizeof *word);
    word += words;
  };
  // The step's small fields, and the shape's inputs, work and classes.
  static_assert(offsetof(Step, unprepared_bytes) == 16 && offsetof(RegisterStep, first_run) == 24);
  put(&step, 2);
  put(&shape, 3);
  const bool is_partial = !step.active.full();
  *word++ = uint64_t{step.site} << 32 | pieces.size() << 1 | static_cast<uint64_t>(is_partial);
  if (is_partial) put(&step.active, ByteSet::kWords);
  if (step.kind != Kind::Lanewise) {
    for (const int64_t number : {step.offset, step.length, step.stride, int64_t{step.buffer}}) *word++ = number;
    *word++ = reinterpret_cast<uintptr_t>(step.route);
    put(shape.variables.data(), shape.variables.size());
  }
  for (const Piece& piece : pieces) {
    *word++ = piece.offset;
    *word++ = uint64_t{piece.at} << 16 | piece.size;
  }
  size_ = word - words_.data();
}

bool operator==(const Signature& a, const Signature& b) {
  return a.is_complete_ && b.is_complete_ &&
         std::equal(a.words_.data(), a.words_.data() + a.size_, b.words_.data(), b.words_.data() + b.size_);
}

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
  shapes_.swap(program.shapes);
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
  for (const Kept& kept : kept_) {
    if (kept.signature == signature) return kept.summary;
  }
  Kept& place = kept_[program.steps.size() > kMostStepsKept ? 0 : described_++ % kept_.size()];
  std::swap(place.signature, signature);
  // Each call must report its own faults.
  if (!place.summary.describe(program, port)) place.signature.give_up();
  return place.summary;
}

}  // namespace ascsim::reg
