// Writes chosen syncs as the user would, and checks the very text that is offered.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "rerun/fix/trials.h"

namespace ascsim::tool {

struct CheckedCase {
  RerunResult rerun{};
  OutputCheck output = OutputCheck::None;
};

struct VerifiedPatch {
  Choice syncs{};
  std::optional<Revision> revision{};        // empty if no sync is left
  std::map<size_t, Insertion> insertions{};  // the code of each sync
  std::map<size_t, CheckedCase> checked{};   // the cases that read a file which it changes
  std::map<size_t, std::string> refusals{};  // why a case lost its syncs
};

// The syncs that a failing case reaches are left out, until all cases pass.
VerifiedPatch verify_patch(Choice syncs, Trials& trials, std::span<const Simulator* const> cases, Outlines& sources,
                           size_t jobs);

}  // namespace ascsim::tool
