// One run of a case as it is written: which syncs it calls, and what edits must leave as it is.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "rerun/advice/edges.h"
#include "rerun/advice/rerun_watch.h"
#include "rerun/runner.h"
#include "run/session/simulation.h"

namespace ascsim::tool::advisor {

// All the calls of a sync that have one call stack.
struct SurveyedSync {
  struct Facts {
    SiteKey site = 0;
    SyncCall call{};
    uint64_t count = 0;
    uint32_t launch = 0;  // this and the next three are of the first call
    CoreId core = 0;
    BlockId block = 0;
    Placement placement{};
    bool among_blocks = false;  // some launch that calls it has more than one block
  };

  Facts facts{};
  std::string api{};  // as the user's code spells it
  CallStack stack{};
};

// A set and a wait that it served, two calls on one cross-core flag, or a lock and its unlock.
struct SyncPartners {
  SiteKey opens = 0;
  SiteKey closes = 0;
};

// What a run says of itself only at its very end.
struct Ending {
  int program_exit = 0;
  uint64_t wrong_elements = 0;

  friend bool operator==(const Ending&, const Ending&) = default;
};

struct Survey {
  bool finished = false;
  uint64_t cycles = 0;
  Ending ending{};
  UsedIds used_ids{};
  std::vector<LaunchValues> launches{};
  std::map<uint64_t, Tally> findings{};  // by RerunWatch::key_of
  std::vector<SurveyedSync> syncs{};     // in the order of their first calls
  std::vector<SyncPartners> partners{};
};

Ending ending_of(const RunReport& report);

// Call it in a process of its own.
Survey survey_of(const Simulator& simulator);

}  // namespace ascsim::tool::advisor
