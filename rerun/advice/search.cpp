#include "rerun/advice/search.h"

#include <algorithm>
#include <optional>
#include <utility>

namespace ascsim::tool::advisor {
namespace {

using CandidateList = std::vector<size_t>;

// Any edit shifts how the cores meet at the memory, so a loss of less than this share is no reason to keep a sync.
constexpr double kTolerableLoss = 0.005;

EditPlan dropping(EditPlan plan, std::span<const size_t> candidates) {
  for (const size_t candidate : candidates) plan[candidate] = 0;
  return plan;
}

bool passes(const PooledTrial& trial, TrialDepth depth) {
  return depth == TrialDepth::AllRaces ? !trial.is_refused() : trial.is_clean();
}

// Invariant: between the steps of run(), `plan_` is empty or has passed a trial: no case has a new finding or other
// values. Only narrow_wide_syncs() breaks that for a while. It lets races in, and then adds an edge or restores a sync
// in each round until they are gone; there are finitely many of both, so it ends.
class PlanSearch {
 public:
  explicit PlanSearch(Trials& trials) : trials_(trials) {}

  // Wide syncs go first, or the narrow ones that they make needless would be advised in their place.
  EditPlan run() {
    narrow_wide_syncs();
    drop_narrow_syncs();
    if (keep_those_that_cost_nothing()) {
      drop_needless_edges();
      drop_narrow_syncs();
    }
    // Sparing only some callers of a helper takes more than deleting a line, so it has to pay.
    drop_dearest_first(those_that([&](const Candidate& candidate) {
                         return candidate.part_of && !plan_.contains(*candidate.part_of);
                       }),
                       kTolerableLoss);
    return plan_;
  }

 private:
  // Of those that the plan leaves alone.
  template <class Test>
  CandidateList those_that(const Test& test) const {
    CandidateList list;
    for (size_t i = 0; i < trials_.candidates().size(); ++i) {
      if (!plan_.contains(i) && test(trials_.candidates()[i])) list.push_back(i);
    }
    return list;
  }

  // Those that can each go by itself and then gain at least this share of the cycles, the dearest first.
  CandidateList ranked(const CandidateList& candidates, TrialDepth depth, double least_gain) {
    std::vector<EditPlan> plans{plan_};
    for (const size_t candidate : candidates) plans.push_back(dropping(plan_, {&candidate, 1}));
    const std::vector<PooledTrial> results = trials_.run(plans, depth);
    std::vector<std::pair<int64_t, size_t>> by_loss;
    for (size_t i = 0; i < candidates.size(); ++i) {
      const int64_t gain = results[i + 1].saved - results[0].saved;
      const double least = least_gain * static_cast<double>(trials_.cycles_around(candidates[i]));
      if (passes(results[i + 1], depth) && static_cast<double>(gain) >= least)
        by_loss.emplace_back(-gain, candidates[i]);
    }
    std::sort(by_loss.begin(), by_loss.end());
    CandidateList list;
    for (const auto& entry : by_loss) list.push_back(entry.second);
    return list;
  }

  // As if one by one, in their order. Halving saves runs, since most can go together.
  void drop_all_that_can_go(std::span<const size_t> candidates, TrialDepth depth) {
    if (candidates.empty()) return;
    EditPlan plan = dropping(plan_, candidates);
    if (passes(trials_.run(plan, depth), depth)) {
      plan_ = std::move(plan);
    } else if (candidates.size() > 1) {
      drop_all_that_can_go(candidates.first(candidates.size() / 2), depth);
      drop_all_that_can_go(candidates.subspan(candidates.size() / 2), depth);
    }
  }

  void drop_dearest_first(const CandidateList& candidates, double least_gain) {
    drop_all_that_can_go(ranked(candidates, TrialDepth::FirstFinding, least_gain), TrialDepth::FirstFinding);
  }

  void drop_narrow_syncs() {
    const auto is_narrow = [](const Candidate& candidate) { return !candidate.part_of && !candidate.is_wide(); };
    drop_dearest_first(those_that(is_narrow), -kTolerableLoss);
  }

  // All go at once, and each race that follows gets a sync where that costs least. Narrowing them one at a time would
  // leave the last to order everything, wherever it happens to stand.
  void narrow_wide_syncs() {
    const CandidateList wide = those_that([](const Candidate& candidate) { return candidate.is_wide(); });
    const bool all_can_go = !trials_.run(dropping({}, wide), TrialDepth::AllRaces).is_refused();
    drop_all_that_can_go(all_can_go ? wide : ranked(wide, TrialDepth::AllRaces, -1), TrialDepth::AllRaces);
    while (fix_some_races()) {
    }
    drop_needless_edges();
  }

  // Where the race's sync can yet go.
  CandidateList places_for(const PooledRace& race) const {
    CandidateList places(race.between.begin(), race.between.end());
    std::erase_if(places, [&](size_t place) { return (plan_.at(place) & set_of(race.fix)) != 0; });
    return places;
  }

  // Returns false once there is none.
  bool fix_some_races() {
    const PooledTrial trial = trials_.run(plan_, TrialDepth::AllRaces);
    if (trial.is_clean() || plan_.empty()) return false;
    if (trial.is_refused()) {
      plan_.erase(std::prev(plan_.end()));
      return true;
    }
    EditPlan forced = plan_;
    for (const PooledRace& race : trial.races) {
      if (const CandidateList places = places_for(race); places.size() == 1) forced[places[0]] |= set_of(race.fix);
    }
    if (forced != plan_ && !trials_.run(forced, TrialDepth::AllRaces).is_refused()) {
      plan_ = std::move(forced);
    } else {
      fix(*std::min_element(trial.races.begin(), trial.races.end(), [](const PooledRace& a, const PooledRace& b) {
        return a.between.size() < b.between.size();
      }));
    }
    return true;
  }

  void fix(const PooledRace& race) {
    std::vector<EditPlan> plans;
    for (const size_t place : places_for(race)) plans.emplace_back(plan_)[place] |= set_of(race.fix);
    const std::vector<PooledTrial> results = trials_.run(plans, TrialDepth::AllRaces);
    std::optional<size_t> best;
    const auto merit = [&](size_t i) { return std::pair(results[i].saved, -std::ssize(results[i].races)); };
    for (size_t i = 0; i < plans.size(); ++i) {
      if (!results[i].is_refused() && (!best || merit(i) > merit(*best))) best = i;
    }
    if (best) {
      plan_ = std::move(plans[*best]);
    } else {  // no flag will do, so a wide sync stays
      plan_.erase(race.between.empty() ? plan_.rbegin()->first : *race.between.begin());
    }
  }

  // Later edges may imply earlier ones.
  void drop_needless_edges() {
    for (auto& [candidate, edges] : plan_) {
      for (const SyncEdge edge : edges_in(edges)) {
        edges ^= set_of(edge);
        if (!trials_.run(plan_, TrialDepth::FirstFinding).is_clean()) edges ^= set_of(edge);
      }
    }
  }

  // Returns whether any wide sync is no slower than its flags.
  bool keep_those_that_cost_nothing() {
    bool kept = false;
    for (const auto& [candidate, edges] : EditPlan(plan_)) {
      if (edges == 0) continue;
      std::vector<EditPlan> plans{plan_, plan_};
      plans[1].erase(candidate);
      const std::vector<PooledTrial> results = trials_.run(plans, TrialDepth::FirstFinding);
      if (!results[1].is_clean() || results[1].saved < results[0].saved) continue;
      plan_.erase(candidate);
      kept = true;
    }
    return kept;
  }

  Trials& trials_;
  EditPlan plan_;
};

}  // namespace

EditPlan leanest_plan(Trials& trials) { return PlanSearch(trials).run(); }

}  // namespace ascsim::tool::advisor
