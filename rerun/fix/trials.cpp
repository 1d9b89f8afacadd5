#include "rerun/fix/trials.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <numeric>

#include "base/input_error.h"

namespace ascsim::tool {

Trials::Trials(std::vector<const Simulator*> cases, const SourceTexts& texts, size_t jobs)
    : cases_(cases.size()), texts_(texts), jobs_(jobs) {
  for (size_t i = 0; i < cases.size(); ++i) cases_[i].original = cases[i];
}

size_t Trials::number_of(const PlacedSync& placed) {
  const size_t number = std::find(syncs_.begin(), syncs_.end(), placed) - syncs_.begin();
  if (number == syncs_.size()) syncs_.push_back(placed);
  return number;
}

std::vector<size_t> Trials::in_order(const Choice& choice) const {
  std::vector<size_t> numbers(choice.begin(), choice.end());
  std::stable_sort(numbers.begin(), numbers.end(), [&](size_t a, size_t b) { return syncs_[a].turn < syncs_[b].turn; });
  return numbers;
}

Choice Trials::without(Choice choice, size_t number) const {
  const std::optional<size_t> pair = syncs_[number].pair;
  std::erase_if(choice, [&](size_t other) { return other == number || (pair && syncs_[other].pair == pair); });
  return choice;
}

// A place that the outline has misjudged is left out, so that it cannot break the others.
void Trials::compile() {
  for (size_t known = SIZE_MAX; known != uncompilable_.size();) {
    known = uncompilable_.size();
    Choice all;
    for (size_t number = 0; number < syncs_.size(); ++number) {
      if (!uncompilable_.contains(number)) all.insert(number);
    }
    spdlog::info("compiling a copy with {} syncs to try", all.size());
    std::vector<Insertion> insertions;
    for (const size_t number : in_order(all))
      insertions.push_back({syncs_[number].gap, switched_code(syncs_[number], number)});
    revision_.emplace(texts_, edits_for(insertions));
    try {
      for (TrialCase& one : cases_) one.copy = one.original->with_edits(revision_->texts());
    } catch (const InputError& error) {
      uncompilable_.merge(switches_named_in(error.what()));
      if (known == uncompilable_.size()) throw;
    }
  }
}

bool Trials::prepare() {
  if (revision_ && prepared_ == syncs_.size()) return false;
  compile();
  prepared_ = syncs_.size();
  std::vector<Rerun> reruns;
  reruns.reserve(cases_.size());
  for (const TrialCase& one : cases_) reruns.push_back(surveying_rerun(*one.copy));
  std::vector<RerunResult> results = rerun_all(reruns, jobs_);
  for (size_t i = 0; i < size(); ++i) {
    cases_[i].survey = survey_of(results[i]);
    revision_->map_back(results[i].report);
    cases_[i].results.clear();
    cases_[i].results.emplace(Choice{}, std::move(results[i]));
  }
  return true;
}

uint64_t Trials::executions(size_t number, size_t of_case) const {
  const auto& places = survey(of_case).places;
  const auto place = places.find(number);
  return place != places.end() ? place->second.executions : 0;
}

uint64_t Trials::executions(const Choice& choice) const {
  uint64_t sum = 0;
  for (const size_t number : choice) {
    for (size_t i = 0; i < size(); ++i) sum += executions(number, i);
  }
  return sum;
}

bool Trials::lacks_pipe(size_t number) const {
  return std::any_of(cases_.begin(), cases_.end(), [&](const TrialCase& one) {
    const auto place = one.survey.places.find(number);
    return place != one.survey.places.end() && place->second.lacks_pipe;
  });
}

Choice Trials::reached(const Choice& choice, size_t of_case) const {
  Choice own = choice;
  std::erase_if(own, [&](size_t number) { return executions(number, of_case) == 0; });
  return own;
}

std::optional<int> Trials::free_id(size_t number, unsigned avoided) const {
  Survey::Ids ids;
  for (size_t i = 0; i < size(); ++i) {
    const auto own = survey(i).ids.find(syncs_[number].sync.name());
    if (own == survey(i).ids.end() || executions(number, i) == 0) continue;
    ids.used |= own->second.used;
    ids.held |= own->second.held;
  }
  for (const unsigned taken : {ids.used | avoided, ids.held | avoided, ids.held}) {
    for (int rank = 0; rank < kUsableEventIds; ++rank) {
      // A TPipe gives out the low ids first.
      const int id = lacks_pipe(number) ? rank : kUsableEventIds - 1 - rank;
      if ((taken >> id & 1U) == 0) return id;
    }
  }
  return std::nullopt;
}

int Trials::cross_core_id(size_t number, const Choice& choice) const {
  // SyncAll takes those above.
  constexpr int kHighestId = 10;
  const PlacedSync& placed = syncs_[number];
  if (!placed.pair) return placed.sync.wait_id;
  std::set<size_t> earlier_pairs;
  for (const size_t other : choice) {
    if (syncs_[other].pair && syncs_[other].pair < placed.pair) earlier_pairs.insert(*syncs_[other].pair);
  }
  uint32_t used = 0;
  for (const TrialCase& one : cases_) used |= one.survey.cross_core_ids;
  size_t skipped = 0;
  for (int id = kHighestId; id > 0; --id) {
    if ((used >> id & 1U) == 0 && skipped++ == earlier_pairs.size()) return id;
  }
  return 0;  // if it collides, a rerun shows that
}

uint64_t Trials::own_executions(size_t number, size_t of_case) const {
  const auto place = survey(of_case).places.find(number);
  if (place == survey(of_case).places.end()) return 0;
  const uint64_t on_cube_cores = place->second.on_cube_cores;
  return runs_on_cube_core(syncs_[number].sync) ? on_cube_cores : place->second.executions - on_cube_cores;
}

bool Trials::is_in_shared_code(size_t number) const {
  for (size_t i = 0; i < size(); ++i) {
    if (own_executions(number, i) != executions(number, i)) return true;
  }
  return false;
}

bool Trials::halves_match(const Choice& syncs, size_t of_case) const {
  uint64_t on_cube = 0;
  uint64_t on_vector = 0;
  for (const size_t number : syncs) {
    if (!syncs_[number].pair) continue;
    (runs_on_cube_core(syncs_[number].sync) ? on_cube : on_vector) = own_executions(number, of_case);
  }
  return on_vector == on_cube || on_vector == 2 * on_cube;
}

void Trials::run_cases(const Choice& choice, std::span<const size_t> cases) {
  Switches switches;
  for (const size_t number : choice) {
    switches[number] =
        is_cross_core_flag(syncs_[number].sync) ? cross_core_id(number, choice) : free_id(number).value_or(kFetchedId);
  }
  std::vector<size_t> due;
  std::vector<Rerun> reruns;
  for (const size_t i : cases) {
    if (cases_[i].results.contains(reached(choice, i))) continue;
    due.push_back(i);
    reruns.push_back(rerun_with(*cases_[i].copy, switches));
  }
  if (due.empty()) return;
  std::vector<RerunResult> results = rerun_all(reruns, jobs_);
  for (size_t i = 0; i < due.size(); ++i) {
    revision_->map_back(results[i].report);
    spdlog::info("with {} syncs: {}", choice.size(), summary_of(results[i].report));
    cases_[due[i]].results.emplace(reached(choice, due[i]), std::move(results[i]));
  }
}

const RerunResult& Trials::result(const Choice& choice, size_t of_case) {
  run_cases(choice, {&of_case, 1});
  return cases_[of_case].results.at(reached(choice, of_case));
}

void Trials::run_all(const Choice& choice) {
  std::vector<size_t> all(size());
  std::iota(all.begin(), all.end(), 0);
  run_cases(choice, all);
}

}  // namespace ascsim::tool
