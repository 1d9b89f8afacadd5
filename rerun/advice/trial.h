// One run of a case with some of its syncs replaced, judged against its survey.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "rerun/advice/survey.h"

namespace ascsim::tool::advisor {

// What stands in for the syncs of these sites; no edge at all drops them.
using SiteEdits = std::map<SiteKey, EdgeSet>;

enum class TrialDepth : uint8_t {
  FirstFinding,  // ends at the first new finding, or with the last launch
  AllRaces,      // goes on past races that a flag or a barrier would fix
  Whole,         // also compares the outputs with the case's, and lets a program end
};

// The first occurrence of a race within one block that the source as written does not have.
struct NewRace {
  SyncEdge fix{};
  std::vector<SiteKey> between{};  // the replaced syncs that lie between its two accesses
};

struct Trial {
  enum class Verdict : uint8_t { Clean, Races, Refused };

  Verdict verdict = Verdict::Refused;
  uint64_t cycles = 0;
  std::vector<NewRace> races{};
};

// Call it in a job of run_jobs(), which it may end early.
Trial trial_of(const Simulator& simulator, const Survey& survey, const SiteEdits& edits, const UsedIds& used_ids,
               TrialDepth depth);

}  // namespace ascsim::tool::advisor
