// A run whose races each get a witness, and the replay of one.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "rerun/witness/race_schedule.h"
#include "run/session/simulation.h"
#include "run/suite/suite_case.h"

namespace ascsim::tool {

struct WitnessOptions {
  bool wanted = false;
  std::optional<RaceSchedule> replay{};
  bool each_line_late = false;
  // What a replay's command must repeat of this one.
  std::string executable = "ascsim";
  std::vector<std::string> repeated_words{};
};

// Throws InputError.
void require_program_order(const WitnessOptions& witness, const RunOptions& options);

// As Simulator::run, which is all that it does unless the options ask for more. A replay's command repeats how the case
// is `named`, and `program_arguments`.
Outcome run_with_witnesses(const Simulator& simulator, const WitnessOptions& options, const SuiteCase& named,
                           const std::vector<std::string>& program_arguments = {},
                           const std::function<void(Session&)>& attach = {});

}  // namespace ascsim::tool
