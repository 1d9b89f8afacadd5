// `--fix`: one verified patch for the races of any number of cases.
#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "run/session/simulation.h"
#include "run/suite/suite_case.h"

namespace ascsim::tool {

struct CaseToFix {
  const Simulator* simulator = nullptr;  // may be null if needs_sync() holds for none of the cases
  RunReport* report = nullptr;           // as the user is shown it; gets its `mending`, and verified help
};

// Whether the run came to a verdict, and has a finding that a sync may fix.
bool needs_sync(const RunReport& report);

// Gives the patch, which is empty if nothing could be fixed. No session may exist in this process.
std::string fix_races(std::span<const CaseToFix> cases, size_t jobs);

// The same for a suite that has run. The cases that pass take part too, since the patch must hold for them.
std::string fix_suite(std::span<const SuiteCase> cases, std::span<RunReport> reports, const RunOptions& options,
                      size_t jobs);

}  // namespace ascsim::tool
