// `--explore`: new cases of an operator, steered towards what has not run yet. Those that fail are shrunk and saved.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "operators/cases/operator_under_test.h"
#include "operators/explore/extent_tally.h"
#include "run/suite/suite_case.h"

namespace ascsim::tool {

// Runs as many cases as the request asks for, unless it runs out of new ones that the operator takes. The same seed
// gives the same cases, however many run at once. `table` gets those that fail. If none ran, there is no pass.
void explore(const std::shared_ptr<OperatorUnderTest>& tested, std::vector<SystemCase> seeds,
             const std::filesystem::path& table, CaseRunner& runner, ExtentTally& tally);

}  // namespace ascsim::tool
