#include "sim/core/executor.h"

#include <algorithm>
#include <cstring>

#include "sim/memory/overruns.h"

namespace ascsim {

using Outcome = Trespass::Outcome;

void Executor::run(Instruction& instruction, const Issue& issue, bool tracked) {
  trespasses_ = false;
  outcome_ = Outcome::Allowed;
  protected_.clear();
  admit(instruction, issue, 0);
  if (outcome_ < Outcome::PartlyInside) {
    const bool was_allowed = outcome_ == Outcome::Allowed;
    const size_t known = instruction.accesses.size();
    instruction.locate();
    admit(instruction, issue, known);
    // An index that nothing wrote is the likely cause of the stray access, so it is reported too (O69).
    if (tracked && was_allowed && outcome_ != Outcome::Allowed) {
      flow_.begin(issue);
      instruction.trace(flow_);
    }
  }
  if (!tracked) return execute(instruction);
  if (!instruction.overruns.empty()) report_overruns(instruction, issue);

  flow_.begin(issue);
  if (trespasses_) {
    for (Access& access : instruction.accesses) clip(access);
  }
  // What a faulty instruction leaves counts as defined, so that its one fault is not reported over and over.
  if (outcome_ == Outcome::Allowed &&
      (trespasses_ || instruction.leaves_undefined_bytes || reads_undefined(instruction))) {
    instruction.trace(flow_);
  }
  for (const Access& access : instruction.accesses) {
    if (access.space == Space::GM && access.writes() && !access.bytes.empty())
      memory_.gm().note_write(access.buffer, access.bytes);
  }
  keep_overwritten(instruction);
  execute(instruction);
  flow_.finish({instruction.accesses.data(), instruction.accesses.size()}, instruction.moves_whole_blocks);
}

void Executor::admit(Instruction& instruction, const Issue& issue, size_t first_access) {
  for (size_t i = first_access; i < instruction.accesses.size(); ++i) {
    const Access& access = instruction.accesses[i];
    if (access.bytes.empty() || is_within_bounds(memory_, access.space, access.buffer, access.bytes.hull(),
                                                 access.writes() && access.traits.through_pointer)) {
      continue;
    }
    const Trespass trespass = judge_trespass(memory_, issue, access, instruction.moves_whole_blocks);
    if (trespass.fault) report_(*trespass.fault);
    trespasses_ = true;
    outcome_ = std::max(outcome_, trespass.outcome);
    if (trespass.outcome == Outcome::PartlyInside) allocation_ = memory_.extent(access.space, access.buffer);
    if (!trespass.protected_bytes.empty()) protected_space_ = access.space;
    protected_.insert(protected_.end(), trespass.protected_bytes.begin(), trespass.protected_bytes.end());
  }
}

// What is read there is undefined, which the trace finds.
void Executor::report_overruns(const Instruction& instruction, const Issue& issue) {
  trespasses_ = true;
  for (const auto& [index, from] : instruction.overruns) {
    const Access& access = instruction.accesses[index];
    const ScalarAccess hull{access.space,        access.kind,          access.buffer,
                            access.bytes.hull(), access.element_bytes, access.traits};
    if (!access.writes() || !memory_.bounds(hull.space, hull.buffer).contains(hull.bytes)) continue;
    if (const std::optional<Fault> fault = judge_overrun(memory_, issue, from, hull)) report_(*fault);
  }
}

void Executor::clip(Access& access) const {
  const bool strays_freely = access.writes() && outcome_ == Outcome::Allowed;
  access.bytes = access.bytes.clipped_to(strays_freely ? memory_.extent(access.space, access.buffer)
                                                       : memory_.bounds(access.space, access.buffer));
}

bool Executor::reads_undefined(const Instruction& instruction) {
  bool defined = true;
  for (const Access& access : instruction.accesses) {
    if (access.kind == AccessKind::Write || access.bytes.empty()) continue;
    const TagMap& undefined = memory_.undefined(access.space, access.buffer);
    access.bytes.for_each([&](ByteRange run) { defined = defined && undefined.is_all(run, kDefinedTag); });
  }
  return !defined;
}

void Executor::keep_overwritten(const Instruction& instruction) {
  overwritten_.clear();
  int64_t kept = 0;
  for (const Access& access : instruction.accesses) {
    if (!access.writes() || access.bytes.empty()) continue;
    const TagMap& undefined = memory_.undefined(access.space, access.buffer);
    const std::byte* base = memory_.base(access.space, access.buffer);
    const auto keep = [&](ByteRange run, UndefinedTag tag) {
      overwritten_.push_back({&access, run, tag == kDefinedTag ? kept : -1});
      if (tag != kDefinedTag) return;
      if (kept + run.size() > std::ssize(kept_bytes_)) kept_bytes_.resize(2 * (kept + run.size()));
      std::memcpy(kept_bytes_.data() + kept, base + run.begin, run.size());
      kept += run.size();
    };
    access.bytes.for_each([&](ByteRange written) {
      undefined.is_all(written, kDefinedTag) ? keep(written, kDefinedTag) : undefined.for_each(written, keep);
    });
  }
}

void Executor::execute(const Instruction& instruction) {
  if (outcome_ == Outcome::Allowed) return instruction.execute();
  if (outcome_ == Outcome::Refused) return;
  std::byte* memory = memory_.base(protected_space_, kNoBuffer);
  const std::vector<std::byte> before(
      memory, memory + (protected_.empty() ? 0 : memory_.extent(protected_space_, kNoBuffer).end));
  if (outcome_ == Outcome::PartlyInside) {
    instruction.execute_within(allocation_);
  } else {
    instruction.execute();
  }
  for (const ByteRange run : protected_) std::memcpy(memory + run.begin, before.data() + run.begin, run.size());
}

bool Executor::changed(const Access& write, ByteRange range) const {
  if (outcome_ != Outcome::Allowed) return true;
  return std::any_of(overwritten_.begin(), overwritten_.end(), [&](const Overwritten& old) {
    const ByteRange common = old.bytes.intersection(range);
    if (old.write != &write || common.empty()) return false;
    if (old.kept_at < 0) return true;
    const std::byte* was = kept_bytes_.data() + old.kept_at + (common.begin - old.bytes.begin);
    if (std::memcmp(was, memory_.base(write.space, write.buffer) + common.begin, common.size()) != 0) return true;
    return !memory_.undefined(write.space, write.buffer).is_all(common, kDefinedTag);
  });
}

}  // namespace ascsim
