#include "rerun/advice/advise.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "rerun/advice/note.h"
#include "rerun/advice/search.h"
#include "rerun/fix/fixer.h"

namespace ascsim::tool::advisor {
namespace {

class Advisor {
 public:
  Advisor(std::span<const Simulator> cases, const Gate& gate, AdviceOptions options)
      : cases_(cases),
        options_(options),
        surveys_(surveys_of(cases, options.at_once)),
        candidates_(find_candidates(gate)),
        trials_(cases, surveys_, candidates_, options.at_once) {
    advice_.cases.resize(cases.size());
  }

  Advice run() {
    EditPlan plan = leanest_plan(trials_);
    const std::vector<PooledTrial> alone = each_alone(plan);
    // This comes last, so that what a program saves is what it saves as written.
    PooledTrial together = trials_.run(plan, TrialDepth::Whole);
    if (!together.is_clean() && !plan.empty()) {
      remark_on_all("the advice failed its final check, so none is given");
      plan.clear();
      trials_.run(plan, TrialDepth::Whole);
    }
    if (plan.empty()) together = {};
    add_notes(plan, alone);
    count_syncs(plan);
    for (size_t i = 0; i < cases_.size(); ++i) summarise(i, together);
    if (options_.wants_patch) advice_.patch = patch_for(advice_.notes(), cases_, surveys_, sources_, options_.at_once);
    advice_.total.reruns = cases_.size() + trials_.count();
    for (CaseAdvice& one : advice_.cases) one.summary.reruns = advice_.total.reruns;
    return std::move(advice_);
  }

 private:
  std::vector<Candidate> find_candidates(const Gate& gate) {
    std::vector<std::vector<Suppression>> suppressions;
    for (const Simulator& simulator : cases_) {
      sources_.add(simulator.sources());
      suppressions.push_back(gate.suppressions_of(simulator));
    }
    return candidates_in(surveys_, sources_, [&](const SyncUse& use) {
      return is_suppressed({.code = Code::RedundantSync, .first = {.stack = use.sync->stack}},
                           suppressions[use.case_index]);
    });
  }

  // What each edit saves in the source as it is written.
  std::vector<PooledTrial> each_alone(const EditPlan& plan) {
    std::vector<EditPlan> plans;
    for (const auto& edit : plan) plans.push_back({edit});
    return trials_.run(plans, TrialDepth::AllRaces);
  }

  void add_notes(const EditPlan& plan, const std::vector<PooledTrial>& alone) {
    auto trial = alone.begin();
    for (const auto& [index, edges] : plan) {
      const Candidate& candidate = candidates_[index];
      const int64_t saved = trial->is_refused() ? 0 : trial->saved;
      ++trial;
      advice_.cases[candidate.uses.front().case_index].notes.push_back(
          note_on(candidate, edges, saved, trials_.used_ids(), sources_));
    }
    for (CaseAdvice& one : advice_.cases) {
      std::stable_sort(one.notes.begin(), one.notes.end(),
                       [](const auto& a, const auto& b) { return a.advice->cycles_saved > b.advice->cycles_saved; });
    }
  }

  void count_syncs(const EditPlan& plan) {
    std::set<size_t> advised;
    for (const auto& edit : plan) advised.insert(candidates_[edit.first].part_of.value_or(edit.first));
    for (size_t index = 0; index < candidates_.size() && !candidates_[index].part_of; ++index) {
      std::set<AdviceSummary*> summaries{&advice_.total};
      for (const SyncUse& use : candidates_[index].uses) summaries.insert(&advice_.cases[use.case_index].summary);
      for (AdviceSummary* summary : summaries) {
        ++summary->syncs;
        summary->advised += advised.count(index);
      }
    }
  }

  void summarise(size_t index, const PooledTrial& together) {
    const Survey& survey = surveys_[index];
    if (!survey.finished) return remark_on(index, "it does not run to its end, so no sync that it reaches is judged");
    AdviceSummary& summary = advice_.cases[index].summary;
    summary.cycles = survey.cycles;
    summary.cycles_after = together.cycles.contains(index) ? together.cycles.at(index) : survey.cycles;
    advice_.total.cycles += summary.cycles;
    advice_.total.cycles_after += summary.cycles_after;
    const auto faults = std::count_if(survey.findings.begin(), survey.findings.end(),
                                      [](const auto& finding) { return finding.second.severity > Severity::Note; });
    if (faults == 0 || summary.advised == 0) return;
    remark_on(index, fmt::format("it has {} as written; the advice adds to none and fixes none, so fix the "
                                 "kernel first and ask again",
                                 counted(faults, "finding")));
  }

  void remark_on(size_t index, const std::string& text) {
    advice_.cases[index].summary.remarks.push_back(text);
    advice_.total.remarks.push_back(fmt::format("{}: {}", cases_[index].plan().name, text));
  }

  void remark_on_all(const std::string& text) {
    for (CaseAdvice& one : advice_.cases) one.summary.remarks.push_back(text);
    advice_.total.remarks.push_back(text);
  }

  std::span<const Simulator> cases_;
  AdviceOptions options_;
  SyncSources sources_;
  std::vector<Survey> surveys_;
  std::vector<Candidate> candidates_;
  Trials trials_;
  Advice advice_;
};

}  // namespace

void CaseAdvice::add_to(RunReport& report) const {
  report.findings.insert(report.findings.end(), notes.begin(), notes.end());
  report.advice = summary;
  uint64_t cycles = 0;
  for (const LaunchReport& launch : report.launches) cycles += launch.cycles;
  if (summary.advised == 0 || cycles == summary.cycles) return;
  report.advice->remarks.push_back(
      fmt::format("the reruns may have taken other paths than this run, which took {}; they read no standard input",
                  counted(cycles, "cycle")));
}

std::vector<FindingReport> Advice::notes() const {
  std::vector<FindingReport> all;
  for (const CaseAdvice& one : cases) all.insert(all.end(), one.notes.begin(), one.notes.end());
  return all;
}

std::optional<std::string> Advice::deliver(std::span<RunReport* const> reports, bool wants_patch) {
  const auto has_race = [](const RunReport* report) { return needs_sync(*report); };
  const bool gives_patch = wants_patch && std::none_of(reports.begin(), reports.end(), has_race);
  if (gives_patch && !patch.remark.empty()) {
    total.remarks.push_back(patch.remark);
    for (CaseAdvice& one : cases) one.summary.remarks.push_back(patch.remark);
  }
  for (size_t i = 0; i < reports.size(); ++i) cases[i].add_to(*reports[i]);
  return gives_patch ? std::optional(patch.diff) : std::nullopt;
}

Advice advise(std::vector<Simulator> cases, const Gate& gate, AdviceOptions options) {
  for (Simulator& simulator : cases) simulator.make_strict();
  try {
    return Advisor(cases, gate, options).run();
  } catch (const AdviceInterrupted&) {
    const AdviceSummary none{.remarks = {"the search was interrupted"}};
    return {std::vector<CaseAdvice>(cases.size(), {none}), none};
  }
}

SuiteAdvice advise_suite(std::span<const SuiteCase> cases, std::span<RunReport> reports, const RunOptions& run_options,
                         const Gate& gate, AdviceOptions options) {
  std::vector<Simulator> simulators;
  std::vector<RunReport*> pooled;
  std::vector<std::string> left_out;
  for (size_t i = 0; i < cases.size(); ++i) {
    if (reports[i].launches.empty()) {
      left_out.push_back(reports[i].label() + ": it reported no launch, so the syncs that it needs are not known");
      continue;
    }
    simulators.emplace_back(cases[i].plan(), on_chip(run_options, cases[i].chip));
    pooled.push_back(&reports[i]);
  }
  Advice advice = advise(std::move(simulators), gate, options);
  advice.total.remarks.insert(advice.total.remarks.end(), left_out.begin(), left_out.end());
  std::optional<std::string> patch = advice.deliver(pooled, options.wants_patch);
  return {std::move(advice), std::move(patch)};
}

}  // namespace ascsim::tool::advisor
