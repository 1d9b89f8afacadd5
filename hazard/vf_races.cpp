#include "hazard/vf_races.h"

#include <fmt/core.h>

namespace ascsim::hazard {
namespace {

bool is_scalar(AccessClass access) { return access >= AccessClass::ScalarStore; }

}  // namespace

// A line is taken to use one register, and so is no rival of itself.
bool VfRaces::find_rivals() {
  const std::span<const Access> accesses = trace_->lines;
  if (lines_.size() < accesses.size()) lines_.resize(accesses.size());
  bool any = false;
  for (uint32_t line = 0; line < accesses.size(); ++line) {
    std::vector<uint32_t>& rivals = lines_[line].rivals;
    rivals.clear();
    const ByteRange hull = accesses[line].bytes.hull();
    for (uint32_t other = 0; other < accesses.size(); ++other) {
      const bool one_writes = accesses[line].writes() || accesses[other].writes();
      if (other != line && one_writes && hull.overlaps(accesses[other].bytes.hull())) rivals.push_back(other);
    }
    if (!rivals.empty()) lines_[line].last_step.reset(hull.size(), 0);
    any = any || !rivals.empty();
  }
  return any;
}

void VfRaces::on_registers(const Issue& call, const RegisterTrace& trace) {
  call_ = &call;
  trace_ = &trace;
  uint64_t& clean = clean_identities_[trace.identity % clean_identities_.size()];
  if (trace.identity != 0 && clean == trace.identity) return;
  found_race_ = false;
  if (find_rivals()) check_accesses();
  if (!found_race_) clean = trace.identity;
}

void VfRaces::check_accesses() {
  const RegisterTrace& trace = *trace_;
  order_.begin(trace.steps);
  for (StepIndex index = 0; index < std::ssize(trace.steps); ++index) {
    const RegisterStep& step = trace.steps[index];
    if (step.access == AccessClass::None || lines_[step.line].rivals.empty()) continue;
    const int64_t base = trace.lines[step.line].bytes.hull().begin;
    for (const ByteRange run : trace.runs.subspan(step.first_run, step.end_run - step.first_run)) {
      check(index, run);
      lines_[step.line].last_step.assign({run.begin - base, run.end - base}, index + 1);
    }
  }
}

void VfRaces::check(StepIndex index, ByteRange run) {
  const RegisterStep& step = trace_->steps[index];
  for (const uint32_t rival : lines_[step.line].rivals) {
    const ByteRange hull = trace_->lines[rival].bytes.hull();
    const ByteRange common = run.intersection(hull);
    if (common.empty()) continue;
    const ByteRange relative{common.begin - hull.begin, common.end - hull.begin};
    lines_[rival].last_step.for_each(relative, [&](ByteRange bytes, TagMap::Tag tag) {
      const StepIndex earlier = static_cast<StepIndex>(tag) - 1;
      if (earlier == kNoStep || (is_scalar(step.access) && is_scalar(trace_->steps[earlier].access))) return;
      if (!order_.precedes(earlier, index)) report(earlier, index, {bytes.begin + hull.begin, bytes.end + hull.begin});
    });
  }
}

void VfRaces::report(StepIndex earlier, StepIndex later, ByteRange bytes) {
  found_race_ = true;
  const RegisterStep& past = trace_->steps[earlier];
  const RegisterStep& current = trace_->steps[later];
  const Hazard hazard = !is_store(past.access) ? Hazard::WAR : is_store(current.access) ? Hazard::WAW : Hazard::RAW;
  const Access& first = trace_->lines[past.line];
  const Access& second = trace_->lines[current.line];
  const FindingLog::Key key{Code::VfRace, hazard, first.site, second.site, first.buffer, second.buffer};
  const bool follows_scalar_load = past.access == AccessClass::ScalarLoad;
  const Severity severity = follows_scalar_load                ? Severity::Note
                            : hazard == Hazard::RAW && !fused_ ? Severity::Error
                                                               : Severity::Warning;
  log_.add(key, severity, [&] {
    const auto access = [&](const RegisterStep& step) {
      const Access& line = trace_->lines[step.line];
      FaultAccess side{*call_,
                       ScalarAccess{line.space, line.kind, line.buffer, bytes, line.element_bytes, line.traits}};
      side.issue.site = line.site;
      side.issue.api = trace_->apis[step.line];
      return side;
    };
    Finding finding;
    finding.message = fmt::format("{} may {} UB before {} in the same vector function has {} it",
                                  trace_->apis[current.line], is_store(current.access) ? "write" : "read",
                                  trace_->apis[past.line], is_store(past.access) ? "written" : "read");
    finding.first = access(past);
    finding.second = access(current);
    finding.memory = Space::UB;
    finding.conflict = bytes;
    finding.notes.push_back({"no LocalMemBar, shared register or chain of results orders the two"});
    if (follows_scalar_load) {
      finding.notes.push_back({"this is safe if the store depends on the value loaded, which ascsim cannot see"});
    } else if (hazard != Hazard::RAW) {
      finding.notes.push_back(
          {"this is a warning because the manual asks for a barrier here, but many shipped "
           "kernels have none"});
    } else if (fused_) {
      finding.notes.push_back({"this is a warning because the compiler may add the barrier when it fuses functions"});
    }
    const Sync& barrier =
        finding.fix.emplace(Sync{Sync::Kind::LocalMemBar, Pipe::V, Pipe::V, past.access, current.access});
    finding.help = fmt::format("put {}<MemType::{}, MemType::{}>() between the two", barrier.name(),
                               mem_type_of(barrier.earlier), mem_type_of(barrier.later));
    return finding;
  });
}

}  // namespace ascsim::hazard
