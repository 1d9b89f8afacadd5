#pragma once

#include <nlohmann/json_fwd.hpp>

#include "tests/regression/annotations.h"

namespace ascsim::test {

// One line for each expectation that no finding of the report meets, and for each finding that none expects.
Words differences(const AnnotatedKernel& kernel, std::vector<Expectation> expected, const nlohmann::json& findings);

nlohmann::json without_times(nlohmann::json findings);

}  // namespace ascsim::test
