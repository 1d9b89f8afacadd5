#pragma once

#include <span>

#include "report/report.h"
#include "run/cases/case.h"

namespace ascsim::tool {

// Pairs expectations with findings, one to one, and marks those findings as expected. Whatever is left over on either
// side fails the report.
void expect_exactly(RunReport& report, std::span<const ExpectedFinding> expected);

}  // namespace ascsim::tool
