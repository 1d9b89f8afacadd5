// Tries sets of edits on all the cases that they touch, each case in a process of its own.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <stdexcept>
#include <tuple>
#include <vector>

#include "rerun/advice/candidates.h"
#include "rerun/advice/trial.h"

namespace ascsim::tool::advisor {

// What stands in for each of these candidates; no edge at all drops it.
using EditPlan = std::map<size_t, EdgeSet>;

struct AdviceInterrupted : std::runtime_error {
  AdviceInterrupted() : std::runtime_error("interrupted") {}
};

struct PooledRace {
  SyncEdge fix{};
  std::set<size_t> between{};  // candidates
};

struct PooledTrial {
  Trial::Verdict verdict = Trial::Verdict::Clean;  // the worst of the cases'
  int64_t saved = 0;                               // cycles, over all the cases
  std::map<size_t, uint64_t> cycles{};             // of each case that ran
  std::vector<PooledRace> races{};

  bool is_clean() const { return verdict == Trial::Verdict::Clean; }
  bool is_refused() const { return verdict == Trial::Verdict::Refused; }
};

// These throw AdviceInterrupted.

std::vector<Survey> surveys_of(std::span<const Simulator> cases, size_t at_once);

// No case is run twice with the same edits.
class Trials {
 public:
  // The spans must outlive this.
  Trials(std::span<const Simulator> cases, std::span<const Survey> surveys, std::span<const Candidate> candidates,
         size_t at_once);

  // A Whole trial runs every case that has a candidate, edited or not.
  std::vector<PooledTrial> run(std::span<const EditPlan> plans, TrialDepth depth);
  PooledTrial run(const EditPlan& plan, TrialDepth depth) { return run({&plan, 1}, depth).front(); }

  std::span<const Candidate> candidates() const { return candidates_; }
  const UsedIds& used_ids() const { return used_ids_; }
  // As written, of the cases that call it.
  uint64_t cycles_around(size_t candidate) const;
  size_t count() const { return results_.size(); }

 private:
  using Job = std::tuple<size_t, SiteEdits, TrialDepth>;

  std::vector<Job> jobs_for(const EditPlan& plan, TrialDepth depth) const;
  const Trial* result_of(const Job& job) const;
  std::vector<Job> next_jobs(const std::vector<std::vector<Job>>& by_plan) const;
  PooledTrial pool(const std::vector<Job>& jobs) const;

  std::span<const Simulator> cases_;
  std::span<const Survey> surveys_;
  std::span<const Candidate> candidates_;
  size_t at_once_;
  UsedIds used_ids_{};
  std::map<size_t, std::map<SiteKey, size_t>> candidate_at_;  // by case; never a part
  std::map<Job, Trial> results_;
};

}  // namespace ascsim::tool::advisor
