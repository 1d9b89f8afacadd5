// Chooses the syncs that fix the races of some cases.
#pragma once

#include <map>
#include <span>
#include <string>

#include "rerun/fix/trials.h"

namespace ascsim::tool {

struct Selection {
  Choice syncs{};
  std::map<std::string, std::string> failures{};  // why a race stays, by its identity to the line
};

// `reports` has, for each case of `trials`, the findings that the user was shown: others are left alone.
// Throws InputError if the trials cannot be compiled.
Selection choose_syncs(Trials& trials, std::span<const RunReport* const> reports, Outlines& sources);

}  // namespace ascsim::tool
