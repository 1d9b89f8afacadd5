// What `ascsim test` shares with an `ascsim run` that covers several chips.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "driver/commands.h"

namespace ascsim::tool {

// Throws InputError if an output would replace a file that one of the cases reads.
void spare_inputs(const OutputGuard& guard, std::span<const SuiteCase> cases, const RunOptions& options);

// So that a witness is replayed on that chip alone, unless it is null.
WitnessOptions witnesses_on(WitnessOptions witness, const Chip* chip);

// Runs that have ended, side by side.
struct PooledRuns {
  std::span<const SuiteCase> cases;
  std::span<RunReport> reports;
  const RunOptions& options;
  size_t jobs;
};

// Judges each sync by all the runs, and prints the advice. Gives its patch, if that is the one to write.
std::optional<std::string> advise_on(const PooledRuns& runs, const Gate& gate, const ReportFiles& files,
                                     const FixOutput& fix);

}  // namespace ascsim::tool
