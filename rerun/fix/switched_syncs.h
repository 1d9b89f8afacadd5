// Syncs that a run turns on by number, so that one compile serves every choice of them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "rerun/fix/remedies.h"
#include "rerun/rerun.h"

namespace ascsim::tool {

// For each sync that is on, the id that a flag is to use.
using Switches = std::map<size_t, int>;
inline constexpr int kFetchedId = 8;

CodeLines switched_code(const PlacedSync& placed, size_t number);
// The syncs whose code the compiler's messages quote.
std::set<size_t> switches_named_in(const std::string& diagnostics);

// What a run shows of the places of the syncs, and of the kernel's own flags.
struct Survey {
  struct Place {
    uint64_t executions = 0;
    uint64_t on_cube_cores = 0;  // of those
    bool lacks_pipe = false;     // it was reached before any TPipe was made
  };
  // One bit for each id.
  struct Ids {
    unsigned used = 0;
    unsigned held = 0;  // other steps came between a set and its wait
  };

  std::map<size_t, Place> places{};
  std::map<std::string, Ids> ids{};  // by event
  uint32_t cross_core_ids = 0;
  bool has_atomics = false;
};

// A run of a copy that has switched code in it.
Rerun rerun_with(const Simulator& copy, Switches switches);
// The same with all of them off. survey_of() reads its result.
Rerun surveying_rerun(const Simulator& copy);
Survey survey_of(const RerunResult& result);

}  // namespace ascsim::tool
