#include "rerun/fix/harm.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "rerun/fix/remedies.h"
#include "rerun/runner.h"

namespace ascsim::tool {
namespace {

size_t finished_launches(const RunReport& report) {
  return std::count_if(report.launches.begin(), report.launches.end(),
                       [](const LaunchReport& launch) { return launch.completed; });
}

// The compiler's first error, without its place in the copy.
std::string first_complaint(const std::string& error) {
  constexpr std::string_view kMark = "error: ";
  const size_t mark = error.find(kMark);
  if (mark == std::string::npos) return error.substr(0, error.find('\n'));
  const size_t begin = mark + kMark.size();
  return "the source does not compile: " + error.substr(begin, error.find('\n', begin) - begin);
}

// Whether `shown` has that stack, for an access or for a note.
bool names_lines(const FindingReport& shown, const CallStack& stack) {
  const auto is_same = [&](const CallStack& other) {
    return std::equal(stack.begin(), stack.end(), other.begin(), other.end(),
                      [](const auto& a, const auto& b) { return a.file == b.file && a.line == b.line; });
  };
  return is_same(shown.first.stack) || (shown.second && is_same(shown.second->stack)) ||
         std::any_of(shown.notes.begin(), shown.notes.end(), [&](const auto& note) { return is_same(note.stack); });
}

bool is_listed_under(const FindingReport& shown, const FindingReport& race) {
  return race.second && race.code == shown.code && sync_for(race) && sync_for(race) == sync_for(shown) &&
         names_lines(shown, race.first.stack) && names_lines(shown, race.second->stack);
}

}  // namespace

std::string identity_of(const FindingReport& finding, Precision precision) {
  std::string identity = fmt::format("{} {}", name_of(finding.code), finding.hazard ? name_of(*finding.hazard) : "");
  const auto add = [&](const AccessReport& access) {
    identity += fmt::format("|{} {}", name_of(access.pipe), access.api);
    for (const CodeLine& frame : precision == Precision::Column ? whole_stack_of(access) : access.stack) {
      identity += fmt::format(" {}:{}:{}", frame.file, frame.line, precision == Precision::Column ? frame.column : 0);
    }
  };
  add(finding.first);
  if (finding.second) add(*finding.second);
  return identity;
}

std::set<std::string> identities_in(const RunReport& report, Precision precision) {
  std::set<std::string> identities;
  for (const FindingReport& finding : report.findings) identities.insert(identity_of(finding, precision));
  return identities;
}

std::set<std::string> identities_behind(const FindingReport& shown, const RunReport& rerun) {
  const std::string own = identity_of(shown, Precision::Line);
  std::set<std::string> identities;
  for (const FindingReport& finding : rerun.findings) {
    std::string identity = identity_of(finding, Precision::Line);
    if (identity == own || is_listed_under(shown, finding)) identities.insert(std::move(identity));
  }
  return identities;
}

bool has_wrong_result(const RunReport& report) {
  return report.program_exit != 0 ||
         std::any_of(report.outputs.begin(), report.outputs.end(), [](const auto& output) { return !output.passes(); });
}

std::optional<std::string> harm_done(const RunReport& before, const RunReport& after, NewRaces races) {
  if (!after.input_error.empty()) return first_complaint(after.input_error);
  if (after.stop) return "the run stops: " + after.stop->message;
  // How often a finding occurs does not count.
  std::map<std::string, Tally> known;
  for (const FindingReport& finding : before.findings) {
    Severity& worst = known[identity_of(finding, Precision::Line)].severity;
    worst = std::max(worst, finding.severity);
  }
  for (const FindingReport& finding : after.findings) {
    if (!is_worse(known, identity_of(finding, Precision::Line), {finding.severity})) continue;
    if (races == NewRaces::Allowed && sync_for(finding)) continue;
    return fmt::format("there is a new {}: {}", name_of(finding.code), finding.message);
  }
  if (finished_launches(after) < finished_launches(before)) return "a launch no longer finishes";
  if (has_wrong_result(after) && !has_wrong_result(before)) return "the output becomes wrong";
  return std::nullopt;
}

}  // namespace ascsim::tool
