// Makes a failing case smaller for as long as it fails in the same way.
#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>

#include "operators/cases/operator_under_test.h"
#include "run/suite/suite_case.h"

namespace ascsim::tool {

// Nothing if the operator refuses the case. Gives the case its outputs.
std::optional<Tiling> tiling_if_taken(OperatorUnderTest& tested, SystemCase& call);

// The smallest case that was found to have all of `kept`, which may be `call` itself.
SystemCase shrunk(const std::shared_ptr<OperatorUnderTest>& tested, SystemCase call, const Faults& kept,
                  CaseRunner& runner);

}  // namespace ascsim::tool
