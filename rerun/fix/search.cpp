#include "rerun/fix/search.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <tuple>

#include "base/stop_signals.h"
#include "rerun/fix/harm.h"

namespace ascsim::tool {
namespace {

// A loop that goes round only twice may be double-buffered, and would need the sync inside with more data.
constexpr uint64_t kSavingThatMoves = 2;

struct OpenRace {
  size_t of_case = 0;
  const FindingReport* finding = nullptr;

  auto time() const { return std::tuple(of_case, finding->launch, finding->second.value_or(finding->first).sequence); }
};

struct NumberedRemedy {
  Choice syncs{};
  bool is_last_resort = false;
};

Choice united(Choice choice, const Choice& more) {
  choice.insert(more.begin(), more.end());
  return choice;
}

// Greedy: it takes the race that ends first and keeps the first remedy that removes it, then drops and merges syncs.
// Invariant: with `chosen_`, no case is worse than as written, but for races that a further sync may fix. Each race is
// tried once, and dropping or merging never lets one back, so the search ends.
class Search {
 public:
  Search(Trials& trials, std::span<const RunReport* const> reports, Outlines& sources)
      : trials_(trials), reports_(reports), sources_(sources), paths_(sources) {}

  Selection run() {
    for (const RunReport* report : reports_) {
      for (const FindingReport& finding : report->findings) remedies_of(finding);
    }
    trials_.prepare();
    for (size_t i = 0; i < trials_.size(); ++i) {
      hidden_.push_back(identities_in(trials_.result({}, i).report, Precision::Line));
      for (const FindingReport& shown : reports_[i]->findings) {
        for (const std::string& one : identities_behind(shown, trials_.result({}, i).report)) hidden_.back().erase(one);
      }
    }
    while (fix_next_race()) {
    }
    drop_needless();
    merge();
    return {chosen_, failures_};
  }

 private:
  const std::vector<NumberedRemedy>& remedies_of(const FindingReport& finding) {
    const auto [entry, is_new] = remedies_.try_emplace(identity_of(finding, Precision::Column));
    for (const Remedy& remedy :
         is_new ? remedies_for(finding, remedies_.size(), paths_, sources_) : std::vector<Remedy>{}) {
      NumberedRemedy& numbered = entry->second.emplace_back(NumberedRemedy{{}, remedy.is_last_resort});
      for (const PlacedSync& placed : remedy.syncs) numbered.syncs.insert(trials_.number_of(placed));
    }
    return entry->second;
  }

  std::vector<OpenRace> open_races(const Choice& choice) {
    trials_.run_all(choice);
    std::vector<OpenRace> races;
    for (size_t i = 0; i < trials_.size(); ++i) {
      for (const FindingReport& finding : trials_.result(choice, i).report.findings) {
        if (sync_for(finding) && !hidden_[i].contains(identity_of(finding, Precision::Line)))
          races.push_back({i, &finding});
      }
    }
    return races;
  }

  // The race that ends first, since a sync as late as it allows serves the most of those that follow.
  bool fix_next_race() {
    std::vector<OpenRace> races = open_races(chosen_);
    std::erase_if(races, [&](const OpenRace& race) { return tried_.contains(name_of_race(race)); });
    if (races.empty() || was_interrupted()) return false;
    for (const OpenRace& race : races) remedies_of(*race.finding);
    if (trials_.prepare()) return true;
    const OpenRace race = *std::min_element(races.begin(), races.end(),
                                            [](const OpenRace& a, const OpenRace& b) { return a.time() < b.time(); });
    tried_.insert(name_of_race(race));
    if (const std::optional<std::string> failure = try_remedies(race)) {
      failures_.emplace(identity_of(*race.finding, Precision::Line), *failure);
    }
    return true;
  }

  static std::string name_of_race(const OpenRace& race) {
    return fmt::format("{} {}", race.of_case, identity_of(*race.finding, Precision::Column));
  }

  // Those that the case reaches, in their natural order, after any that run far less often than the first.
  std::vector<NumberedRemedy> ranked_remedies(const OpenRace& race) {
    std::vector<NumberedRemedy> ranked = remedies_of(*race.finding);
    std::erase_if(ranked, [&](const NumberedRemedy& one) {
      return trials_.reached(one.syncs, race.of_case) != one.syncs || !trials_.halves_match(one.syncs, race.of_case);
    });
    if (ranked.empty()) return ranked;
    const uint64_t natural = trials_.executions(ranked.front().syncs);
    const auto cost = [&](const NumberedRemedy& one) {
      const uint64_t own = trials_.executions(one.syncs);
      return !one.is_last_resort && own * kSavingThatMoves < natural ? own : natural;
    };
    std::stable_sort(ranked.begin(), ranked.end(), [&](const auto& a, const auto& b) { return cost(a) < cost(b); });
    return ranked;
  }

  // Gives the reason if none works.
  std::optional<std::string> try_remedies(const OpenRace& race) {
    const std::string identity = identity_of(*race.finding, Precision::Column);
    std::optional<std::string> failure;
    for (const NumberedRemedy& remedy : ranked_remedies(race)) {
      const Choice choice = united(chosen_, remedy.syncs);
      const RunReport& report = trials_.result(choice, race.of_case).report;
      std::optional<std::string> fault = harm_in(choice, race.of_case);
      if (!fault && identities_in(report, Precision::Column).contains(identity)) fault = "the race remains";
      if (!fault) fault = harm_anywhere(choice);
      if (!fault) {
        for (const size_t number : remedy.syncs) races_of_.emplace(number, identity);
        chosen_ = choice;
        return std::nullopt;
      }
      const PlacedSync& placed = trials_.sync(*remedy.syncs.begin());
      if (!failure) {
        failure = fmt::format("no place for {} works: before {}:{}, {}", placed.sync.name(),
                              std::filesystem::path(placed.gap.file).filename().string(), placed.gap.line(), *fault);
      }
    }
    return failure.value_or("no statement can go between the two accesses; split the one that makes both");
  }

  std::optional<std::string> harm_in(const Choice& choice, size_t of_case) {
    return harm_done(trials_.result({}, of_case).report, trials_.result(choice, of_case).report, NewRaces::Allowed);
  }

  std::optional<std::string> harm_anywhere(const Choice& choice) {
    trials_.run_all(choice);
    for (size_t i = 0; i < trials_.size(); ++i) {
      if (std::optional<std::string> harm = harm_in(choice, i)) return harm;
    }
    return std::nullopt;
  }

  // Takes `choice` if it leaves no race that the present one does not.
  bool adopt(const Choice& choice) {
    std::set<std::string> left;
    for (const OpenRace& race : open_races(chosen_)) left.insert(name_of_race(race));
    const std::vector<OpenRace> races = open_races(choice);
    const auto is_left = [&](const OpenRace& race) { return left.contains(name_of_race(race)); };
    if (!std::all_of(races.begin(), races.end(), is_left) || harm_anywhere(choice)) return false;
    chosen_ = choice;
    return true;
  }

  // The costliest first.
  void drop_needless() {
    std::vector<size_t> numbers(chosen_.begin(), chosen_.end());
    std::stable_sort(numbers.begin(), numbers.end(),
                     [&](size_t a, size_t b) { return trials_.executions({a}) > trials_.executions({b}); });
    for (const size_t number : numbers) {
      adopt(trials_.without(chosen_, number));
    }
  }

  // One sync may stand in for several, as before an `if` whose arms each have one.
  void merge() {
    std::map<size_t, Choice> replaced_by;
    for (const auto& [number, race] : races_of_) {
      for (const NumberedRemedy& remedy : remedies_.at(race)) {
        if (!remedy.is_last_resort && remedy.syncs.size() == 1) replaced_by[*remedy.syncs.begin()].insert(number);
      }
    }
    for (auto& [number, replaced] : replaced_by) {
      std::erase_if(replaced, [&](size_t other) { return !chosen_.contains(other); });
      if (replaced.size() < 2 || trials_.executions({number}) > trials_.executions(replaced)) continue;
      Choice choice = chosen_;
      for (const size_t other : replaced) choice.erase(other);
      if (adopt(united(choice, {number}))) drop_needless();
    }
  }

  Trials& trials_;
  std::span<const RunReport* const> reports_;
  Outlines& sources_;
  PathFinder paths_;
  std::vector<std::set<std::string>> hidden_;  // in each case, the findings that are suppressed
  std::map<std::string, std::vector<NumberedRemedy>> remedies_;
  std::set<std::string> tried_;
  std::map<size_t, std::string> races_of_;  // for which each sync was chosen
  Choice chosen_;
  std::map<std::string, std::string> failures_;
};

}  // namespace

Selection choose_syncs(Trials& trials, std::span<const RunReport* const> reports, Outlines& sources) {
  return Search(trials, reports, sources).run();
}

}  // namespace ascsim::tool
