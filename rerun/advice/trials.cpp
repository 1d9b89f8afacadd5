#include "rerun/advice/trials.h"

#include <algorithm>

#include "base/stop_signals.h"
#include "rerun/advice/messages.h"

namespace ascsim::tool::advisor {
namespace {

// A job that fails gives a survey that is not finished, or a trial that is refused.
template <class Result>
std::vector<Result> results_of_jobs(size_t count, size_t at_once, const std::function<Result(size_t)>& job) {
  std::vector<Result> results;
  for (auto& result : run_jobs(count, at_once, job)) results.push_back(std::move(result).value_or(Result{}));
  if (was_interrupted()) throw AdviceInterrupted();
  return results;
}

}  // namespace

std::vector<Survey> surveys_of(std::span<const Simulator> cases, size_t at_once) {
  return results_of_jobs<Survey>(cases.size(), at_once, [&](size_t index) { return survey_of(cases[index]); });
}

Trials::Trials(std::span<const Simulator> cases, std::span<const Survey> surveys, std::span<const Candidate> candidates,
               size_t at_once)
    : cases_(cases), surveys_(surveys), candidates_(candidates), at_once_(at_once) {
  for (const Survey& survey : surveys) {
    for (size_t edge = 0; edge < kEdgeCount; ++edge) used_ids_.at(edge) |= survey.used_ids.at(edge);
  }
  for (size_t i = 0; i < candidates.size(); ++i) {
    for (const SyncUse& use : candidates[i].uses) candidate_at_[use.case_index].try_emplace(use.sync->facts.site, i);
  }
}

uint64_t Trials::cycles_around(size_t candidate) const {
  uint64_t cycles = 0;
  for (const Job& job : jobs_for({{candidate, 0}}, TrialDepth::FirstFinding))
    cycles += surveys_[std::get<0>(job)].cycles;
  return cycles;
}

std::vector<Trials::Job> Trials::jobs_for(const EditPlan& plan, TrialDepth depth) const {
  std::map<size_t, SiteEdits> by_case;
  if (depth == TrialDepth::Whole) {
    for (const auto& entry : candidate_at_) by_case.try_emplace(entry.first);
  }
  for (const auto& [candidate, edges] : plan) {
    for (const SyncUse& use : candidates_[candidate].uses) by_case[use.case_index][use.sync->facts.site] = edges;
  }
  std::vector<Job> jobs;
  jobs.reserve(by_case.size());
  for (auto& [case_index, edits] : by_case) jobs.emplace_back(case_index, std::move(edits), depth);
  return jobs;
}

const Trial* Trials::result_of(const Job& job) const {
  if (const auto same = results_.find(job); same != results_.end()) return &same->second;
  if (std::get<TrialDepth>(job) != TrialDepth::FirstFinding) return nullptr;
  const auto deeper = results_.find({std::get<0>(job), std::get<SiteEdits>(job), TrialDepth::AllRaces});
  return deeper != results_.end() ? &deeper->second : nullptr;
}

// A few jobs of each plan at a time, since one case that refuses a plan spares the others.
std::vector<Trials::Job> Trials::next_jobs(const std::vector<std::vector<Job>>& by_plan) const {
  std::set<Job> next;
  for (const std::vector<Job>& jobs : by_plan) {
    if (pool(jobs).is_refused()) continue;
    size_t share = (at_once_ + by_plan.size() - 1) / by_plan.size();
    for (const Job& job : jobs) {
      if (share == 0 || result_of(job) != nullptr) continue;
      next.insert(job);
      --share;
    }
  }
  return {next.begin(), next.end()};
}

// Of the jobs that have run.
PooledTrial Trials::pool(const std::vector<Job>& jobs) const {
  PooledTrial pooled;
  for (const Job& job : jobs) {
    const Trial* trial = result_of(job);
    if (trial == nullptr) continue;
    const size_t case_index = std::get<0>(job);
    pooled.verdict = std::max(pooled.verdict, trial->verdict);
    pooled.saved += static_cast<int64_t>(surveys_[case_index].cycles) - static_cast<int64_t>(trial->cycles);
    pooled.cycles[case_index] = trial->cycles;
    for (const NewRace& race : trial->races) {
      pooled.races.push_back({race.fix});
      for (const SiteKey site : race.between) pooled.races.back().between.insert(candidate_at_.at(case_index).at(site));
    }
  }
  return pooled;
}

std::vector<PooledTrial> Trials::run(std::span<const EditPlan> plans, TrialDepth depth) {
  std::vector<std::vector<Job>> by_plan;
  for (const EditPlan& plan : plans) by_plan.push_back(jobs_for(plan, depth));
  for (std::vector<Job> jobs = next_jobs(by_plan); !jobs.empty(); jobs = next_jobs(by_plan)) {
    const std::vector<Trial> trials = results_of_jobs<Trial>(jobs.size(), at_once_, [&](size_t index) {
      const size_t case_index = std::get<0>(jobs[index]);
      return trial_of(cases_[case_index], surveys_[case_index], std::get<SiteEdits>(jobs[index]), used_ids_, depth);
    });
    for (size_t i = 0; i < jobs.size(); ++i) results_[jobs[i]] = trials[i];
  }
  std::vector<PooledTrial> pooled;
  pooled.reserve(by_plan.size());
  for (const std::vector<Job>& jobs : by_plan) pooled.push_back(pool(jobs));
  return pooled;
}

}  // namespace ascsim::tool::advisor
