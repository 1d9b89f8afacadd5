// `--explore`: new cases of an operator, steered towards what has not run yet. Those that fail are shrunk and saved.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "base/deadline.h"
#include "operators/cases/operator_under_test.h"
#include "operators/explore/extent_tally.h"
#include "run/suite/suite_case.h"

namespace ascsim::tool {

struct Exploration {
  std::vector<SystemCase> seeds{};
  bool finds_seeds = false;       // for an operator that has no case
  std::filesystem::path table{};  // gets the cases that fail
  Deadline deadline{};            // for starting a new case
};

// Runs as many cases as the request asks for, unless it runs out of time or of new ones that the operator takes. The
// same seed gives the same cases, however many run at once. If none ran, there is no pass.
void explore(const std::shared_ptr<OperatorUnderTest>& tested, Exploration exploration, CaseRunner& runner,
             ExtentTally& tally);

}  // namespace ascsim::tool
