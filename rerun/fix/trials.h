// Runs some cases with any choice of a growing list of syncs, and remembers what came of it.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "rerun/fix/switched_syncs.h"

namespace ascsim::tool {

// Syncs, by their numbers.
using Choice = std::set<size_t>;

class Trials {
 public:
  // `texts` has the sources of all the cases. All must outlive this.
  Trials(std::vector<const Simulator*> cases, const SourceTexts& texts, size_t jobs);

  size_t number_of(const PlacedSync& placed);
  const PlacedSync& sync(size_t number) const { return syncs_[number]; }
  // In the order in which those that share a gap must stand.
  std::vector<size_t> in_order(const Choice& choice) const;

  // The other half of a cross-core flag goes too.
  Choice without(Choice choice, size_t number) const;

  // Compiles and surveys if syncs have been numbered since the last time, and then says so: earlier results are gone.
  // The rest need this. Throws InputError.
  bool prepare();

  size_t size() const { return cases_.size(); }
  const Survey& survey(size_t of_case) const { return cases_[of_case].survey; }
  uint64_t executions(size_t number, size_t of_case) const;
  uint64_t executions(const Choice& choice) const;
  bool lacks_pipe(size_t number) const;
  // The syncs of `choice` that a case gets to.
  Choice reached(const Choice& choice, size_t of_case) const;
  // An id that is down wherever the flag may go, and if possible not among `avoided`.
  std::optional<int> free_id(size_t number, unsigned avoided = 0) const;

  // Of one half of a cross-core flag, when the syncs of `choice` are all that are added.
  int cross_core_id(size_t number, const Choice& choice) const;
  // Whether the other kind of core comes by that half's place too.
  bool is_in_shared_code(size_t number) const;
  // False for the halves of a cross-core flag that would not run equally often on each core.
  bool halves_match(const Choice& syncs, size_t of_case) const;

  const RerunResult& result(const Choice& choice, size_t of_case);
  // Only saves time: runs the cases side by side.
  void run_all(const Choice& choice);

 private:
  struct TrialCase {
    const Simulator* original = nullptr;
    std::optional<Simulator> copy{};
    Survey survey{};
    std::map<Choice, RerunResult> results{};
  };

  void compile();
  // By the kind of core that the half is meant for.
  uint64_t own_executions(size_t number, size_t of_case) const;
  void run_cases(const Choice& choice, std::span<const size_t> cases);

  std::vector<TrialCase> cases_;
  const SourceTexts& texts_;
  size_t jobs_;
  std::vector<PlacedSync> syncs_;
  size_t prepared_ = 0;
  Choice uncompilable_;
  std::optional<Revision> revision_;
};

}  // namespace ascsim::tool
