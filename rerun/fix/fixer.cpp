#include "rerun/fix/fixer.h"

#include <algorithm>
#include <deque>
#include <tuple>

#include "base/input_error.h"
#include "base/stop_signals.h"
#include "rerun/fix/file_lines.h"
#include "rerun/fix/harm.h"
#include "rerun/fix/patch.h"
#include "rerun/fix/search.h"
#include "rerun/fix/verified_fix.h"

namespace ascsim::tool {
namespace {

// `--fix` offers nothing that it has not verified, so the hint of a race that stays gives way to the reason.
void leave_unfixed(FindingReport& finding, FixOutcome& mending, const std::string& excuse) {
  const bool is_race = sync_for(finding).has_value();
  const std::string reason = is_race ? excuse : why_no_sync_fixes(finding);
  const CallStack& stack = finding.culprit().stack;
  mending.unmended.push_back(
      {finding.code, stack.empty() ? "" : stack[0].file, stack.empty() ? 0 : stack[0].line, reason});
  if (is_race || finding.fix || finding.hazard) finding.help = "there is no patch for this: " + reason;
  finding.fix.reset();
  finding.sync.reset();
}

void give_up(RunReport& report, const std::string& reason) {
  report.mending.emplace();
  for (FindingReport& finding : report.findings) {
    if (finding.code != Code::RedundantSync) leave_unfixed(finding, *report.mending, reason);
  }
}

// Those that have races, and those that read a file which a race passes through.
std::vector<CaseToFix> concerned_among(std::span<const CaseToFix> cases) {
  std::set<std::string> files;
  for (const CaseToFix& one : cases) {
    for (const FindingReport& finding : one.report->findings) {
      if (!sync_for(finding) || one.report->stop) continue;
      for (const auto& frame : whole_stack_of(finding.first)) files.insert(frame.file);
      for (const auto& frame : whole_stack_of(finding.culprit())) files.insert(frame.file);
    }
  }
  std::vector<CaseToFix> concerned;
  std::copy_if(cases.begin(), cases.end(), std::back_inserter(concerned), [&](const CaseToFix& one) {
    return one.simulator != nullptr && !one.report->stop &&
           std::any_of(files.begin(), files.end(),
                       [&](const auto& file) { return one.simulator->sources().contains(file); });
  });
  return concerned;
}

std::vector<AddedSync> added_syncs(const Trials& trials, const Choice& syncs, size_t of_case) {
  std::vector<AddedSync> added;
  for (const size_t number : trials.in_order(trials.reached(syncs, of_case))) {
    const PlacedSync& placed = trials.sync(number);
    added.push_back({placed.sync.name(), placed.gap.file, placed.gap.line(), trials.executions(number, of_case)});
  }
  std::stable_sort(added.begin(), added.end(),
                   [](const auto& a, const auto& b) { return std::tie(a.file, a.line) < std::tie(b.file, b.line); });
  return added;
}

std::string fix_together(std::span<const CaseToFix> cases, size_t jobs) {
  SourceTexts texts;
  std::vector<const Simulator*> simulators;
  std::vector<const RunReport*> reports;
  for (const CaseToFix& one : cases) {
    texts.insert(one.simulator->sources().begin(), one.simulator->sources().end());
    simulators.push_back(one.simulator);
    reports.push_back(one.report);
  }
  Outlines sources(texts);
  Trials trials(simulators, texts, jobs);
  const Selection selection = choose_syncs(trials, reports, sources);
  const VerifiedPatch patch = verify_patch(selection.syncs, trials, simulators, sources, jobs);
  if (was_interrupted()) throw InputError("it was interrupted");

  const auto excuse_for = [&](const FindingReport& race, size_t of_case) -> std::string {
    if (trials.result({}, of_case).report.program_exit != reports[of_case]->program_exit) {
      return "the program ends differently when it is rerun, with no standard input and no way to start another "
             "program";
    }
    for (const std::string& identity : identities_behind(race, trials.result({}, of_case).report)) {
      if (selection.failures.contains(identity)) return selection.failures.at(identity);
    }
    return patch.refusals.contains(of_case) ? patch.refusals.at(of_case) : "it did not recur when the case was rerun";
  };
  std::string diff = patch.revision ? patch.revision->diff() : "";
  for (size_t i = 0; i < cases.size(); ++i) {
    RunReport& report = *cases[i].report;
    FixOutcome& mending = report.mending.emplace();
    const auto checked = patch.checked.find(i);
    const bool is_patched = checked != patch.checked.end();
    const bool has_syncs = is_patched && !trials.reached(patch.syncs, i).empty();
    for (FindingReport& finding : report.findings) {
      if (finding.code == Code::RedundantSync) continue;
      if (!has_syncs || identities_behind(finding, trials.result({}, i).report).empty() ||
          !identities_behind(finding, checked->second.rerun.report).empty()) {
        leave_unfixed(finding, mending, excuse_for(finding, i));
        continue;
      }
      ++mending.mended;
      finding.fix = verified_fix(finding, i, patch, trials);
    }
    if (!is_patched) continue;
    mending.patch = diff;
    mending.folder = patch.revision->root();
    mending.syncs = added_syncs(trials, patch.syncs, i);
    mending.output = checked->second.output;
    for (const LaunchReport& launch : report.launches) mending.cycles_before += launch.cycles;
    mending.cycles_after = checked->second.rerun.cycles();
  }
  return diff;
}

std::string fix_by_file_lines(std::span<const CaseToFix> cases, size_t jobs) {
  const std::vector<CaseToFix> concerned = concerned_among(cases);
  std::string patch;
  std::string reason = "its source is not at hand";
  try {
    if (!concerned.empty()) patch = fix_together(concerned, jobs);
  } catch (const std::runtime_error& error) {
    reason = "no sync could be tried: " + *harm_done({}, {.input_error = error.what()}, NewRaces::Refused);
  }
  for (const CaseToFix& one : cases) {
    if (one.report->mending) continue;
    give_up(*one.report, one.report->stop ? "the run did not come to its end, so no patch can be verified" : reason);
  }
  return patch;
}

}  // namespace

bool needs_sync(const RunReport& report) {
  const auto is_race = [](const FindingReport& finding) { return sync_for(finding).has_value(); };
  return !report.stop && std::any_of(report.findings.begin(), report.findings.end(), is_race);
}

std::string fix_races(std::span<const CaseToFix> cases, size_t jobs) {
  std::deque<RunReport> reports;
  std::vector<CaseToFix> copies;
  for (const auto& [simulator, shown] : cases) {
    reports.push_back(simulator != nullptr && needs_sync(*shown) ? with_file_lines(*shown, *simulator) : *shown);
    copies.push_back({simulator, &reports.back()});
  }
  std::string patch = fix_by_file_lines(copies, jobs);
  for (size_t i = 0; i < cases.size(); ++i) {
    RunReport& shown = *cases[i].report;
    shown.mending = reports[i].mending;
    for (size_t at = 0; at < shown.findings.size(); ++at) {
      shown.findings[at].fix = reports[i].findings[at].fix;
      shown.findings[at].help = reports[i].findings[at].help;
    }
  }
  return patch;
}

std::string fix_suite(std::span<const SuiteCase> cases, std::span<RunReport> reports, const RunOptions& options,
                      size_t jobs) {
  const bool has_races = std::any_of(reports.begin(), reports.end(), needs_sync);
  std::deque<Simulator> simulators;
  std::vector<CaseToFix> all;
  for (size_t i = 0; i < cases.size(); ++i) {
    all.push_back({nullptr, &reports[i]});
    if (!has_races || reports[i].launches.empty() || was_interrupted()) continue;
    all.back().simulator = &simulators.emplace_back(cases[i].plan(), on_chip(options, cases[i].chip));
  }
  return fix_races(all, jobs);
}

}  // namespace ascsim::tool
