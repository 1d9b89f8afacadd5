#include "report/wording.h"

#include <fmt/core.h>

#include <array>

#include "base/text.h"

namespace ascsim::tool {
namespace {

std::string range_of(const TouchedBytes& access) {
  if (access.memory == Space::Register) return "the result register";
  return fmt::format("{} [{:#x}, {:#x})", name_of(access.memory), access.bytes.begin, access.bytes.end);
}

std::string place_of(const TouchedBytes& access) {
  return access.buffer.empty() ? range_of(access) : fmt::format("{} of `{}`", range_of(access), access.buffer);
}

std::string_view verb_of(AccessKind kind) {
  constexpr std::array<std::string_view, 3> kVerbs{"reads", "writes", "atomically updates"};
  return kVerbs.at(static_cast<size_t>(kind));
}

std::string timing_note(const FindingReport& finding) {
  if (!finding.hazard || !finding.second || !finding.first.cycles || !finding.second->cycles) return {};
  // Both accesses are then within one step, and have its cycles.
  if (finding.code == Code::VfRace || finding.code == Code::SimtRace) return {};
  const uint64_t done = finding.first.cycles->end;
  const uint64_t begun = finding.second->cycles->begin;
  const std::string_view access = finding.hazard == hazard::Hazard::RAW ? "read" : "write";
  if (begun < done) {
    return fmt::format("the {} came {} early in this run; lucky timing would be reported too", access,
                       counted(done - begun, "cycle"));
  }
  return fmt::format("the {} came in time in this run, with {} to spare, but nothing guarantees that", access,
                     counted(begun - done, "cycle"));
}

std::string line_name(const std::string& file, int line, const FindingReport& finding) {
  const CallStack& shown = finding.culprit().stack;
  return !shown.empty() && shown.front().file == file ? fmt::format("line {}", line) : fmt::format("{}:{}", file, line);
}

// Whether the fix is a sync of this kind, between the pipes of the two accesses.
bool is_fixed_by(const FindingReport& finding, hazard::Sync::Kind kind) {
  return finding.fix->sync ==
         hazard::Sync{kind, finding.first.pipe, finding.second.value_or(finding.first).pipe}.name();
}

bool is_cross_core(const FixReport& fix) { return fix.sync.starts_with("CrossCore"); }

std::string way_of(const FindingReport& finding) {
  const FixReport& fix = *finding.fix;
  if (is_cross_core(fix) && fix.edits.empty()) return "with this, as often on one side as on the other";
  if (fix.file.empty() && is_fixed_by(finding, hazard::Sync::Kind::SyncAll)) {
    return "between the two accesses, with a SyncAll that every core reaches: one that some skip deadlocks";
  }
  if (fix.file.empty() && is_fixed_by(finding, hazard::Sync::Kind::SyncThreads))
    return "between the two accesses, where every thread reaches it";
  if (fix.file.empty()) return "between the two accesses";
  const std::string place = line_name(fix.file, fix.line, finding);
  if (fix.exact) return "by inserting this before " + place;
  if (!fix.edits.empty()) return "by making this change";
  return fmt::format("by inserting this before the access in {}, once that has a line to itself within braces", place);
}

}  // namespace

std::string target_of(const TouchedBytes& access) {
  return access.elements.empty() ? place_of(access) : fmt::format("`{}`", access.elements);
}

std::string action_of(const AccessReport& access) {
  if (access.api == kHostCode) return access.role;
  if (!access.role.empty()) return fmt::format("{} {}", name_of(access.pipe), access.role);
  if (!access.touched)
    return fmt::format("{} runs {} here", name_of(access.pipe), access.api.empty() ? "code" : access.api);
  return fmt::format("{} {} {} here", name_of(access.pipe), verb_of(access.touched->kind), target_of(*access.touched));
}

std::string name_of_core(const AccessReport& access) {
  return access.core_name.value_or(fmt::format("core {}", access.core));
}

std::string detail_of(const AccessReport& access) {
  if (access.api == kHostCode) return "the host is here";
  std::string detail(name_of(access.pipe));
  if (access.touched) {
    detail += fmt::format(" {} {}", verb_of(access.touched->kind), place_of(*access.touched));
  } else if (!access.role.empty()) {
    detail += fmt::format(" {},", access.role);
  }
  detail += " on " + name_of_core(access);
  const BlockId block = access.block_index.value_or(access.block);
  if (!name_of_core(access).ends_with(fmt::format(" {}", block))) detail += fmt::format(" in block {}", block);
  if (access.cycles) {
    const auto [begin, end] = *access.cycles;
    detail += access.pipe == Pipe::S || end <= begin + 1 ? fmt::format(" at cycle {}", begin)
                                                         : fmt::format(" during cycles {} to {}", begin, end);
  }
  return access.api.empty() ? detail : fmt::format("{} ({})", detail, access.api);
}

std::vector<NoteReport> notes_of(const FindingReport& finding) {
  std::vector<NoteReport> notes = finding.notes;
  if (std::string timing = timing_note(finding); !timing.empty()) notes.push_back({std::move(timing)});
  if (finding.code == Code::CoreRace && finding.fix && finding.second && finding.first.stack == finding.second->stack) {
    notes.push_back(
        {"both blocks make the same call, so a barrier can only separate different turns of a loop; "
         "otherwise give each block bytes of its own"});
  }
  if (finding.count > 1) notes.push_back({fmt::format("this happened {}", counted(finding.count, "time"))});
  if (finding.auto_sync_would_mend) {
    notes.push_back({"the device compiler's auto-sync would fix this; if your build has it, pass `--auto-sync on`"});
  }
  if (finding.expected) notes.push_back({"the case expects this finding"});
  return notes;
}

std::string advice_of(const FindingReport& finding) {
  const FixReport& fix = *finding.fix;
  std::string goal = fmt::format("add {}", fix.sync);
  if (finding.second && is_fixed_by(finding, hazard::Sync::Kind::Flag)) {
    goal = fmt::format("make {} wait for {}", name_of(finding.second->pipe), name_of(finding.first.pipe));
  } else if (is_fixed_by(finding, hazard::Sync::Kind::Barrier)) {
    goal = fmt::format("make {} finish its earlier work", name_of(finding.first.pipe));
  } else if (is_fixed_by(finding, hazard::Sync::Kind::SyncAll)) {
    goal = "make all cores meet";
  } else if (is_cross_core(fix)) {
    goal = "make one core wait for the other";
  }
  const std::string_view status = fix.verified ? "verified" : "unverified; `--fix` finds and verifies a patch";
  return fmt::format("{} {} ({})", goal, way_of(finding), status);
}

std::vector<std::string> lines_of_fix(const FindingReport& finding) {
  std::vector<std::string> lines;
  const auto add_code = [&](const std::vector<std::string>& code) {
    for (const std::string& line : code) lines.push_back('+' + line);
  };
  if (finding.fix->exact || finding.fix->edits.empty()) {
    add_code(finding.fix->code);
    return lines;
  }
  for (const LineEdit& edit : finding.fix->edits) {
    lines.push_back(fmt::format("{} {}{}:", edit.last_line < edit.line ? "before" : "in place of",
                                line_name(edit.file, edit.line, finding),
                                edit.last_line > edit.line ? fmt::format(" to {}", edit.last_line) : ""));
    add_code(edit.code);
  }
  return lines;
}

std::string outcome_of(const OutputReport& output) {
  const std::string standard = output.standard.empty() ? "" : fmt::format(", standard `{}`", output.standard);
  const std::string terms = fmt::format("{}{}, rtol {:g}, atol {:g}, largest error {:.3g}", output.dtype, standard,
                                        output.rtol, output.atol, output.max_abs_error);
  const std::string elements = counted(output.elements, "element");
  const std::string mismatches = with_separators(output.mismatches);
  std::string outcome = fmt::format("{} of {} wrong", mismatches, elements);
  if (output.mismatches == 0) {
    outcome = elements + " as expected";
  } else if (output.passes()) {
    outcome = fmt::format("{} as expected but for {}, which the standard allows", elements, mismatches);
  } else if (output.allowed_mismatches > 0) {
    outcome += fmt::format(", and {} may be", with_separators(output.allowed_mismatches));
  }
  return fmt::format("output `{}`: {} ({})", output.name, output.fault.empty() ? outcome : output.fault, terms);
}

std::string outcome_of(const OutputReport& output, const ElementMismatch& element) {
  std::string index;
  for (const int64_t part : element.index) index += fmt::format("{}{}", index.empty() ? "" : ", ", part);
  return fmt::format("{}[{}] is {}, expected {}", output.name, index, element.actual, element.expected);
}

std::string setting_of(const RunReport& report) {
  const bool was_set = !report.auto_sync_source.empty() && report.auto_sync_source != kDefaultSource;
  return fmt::format("chip {}, auto-sync {}{}", report.chip_or_part(), report.auto_sync ? "on" : "off",
                     was_set ? ", from " + report.auto_sync_source : "");
}

}  // namespace ascsim::tool
