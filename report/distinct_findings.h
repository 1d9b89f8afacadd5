#pragma once

#include <span>
#include <string>
#include <vector>

#include "report/report.h"

namespace ascsim::tool {

// One finding of a suite, however many cases have it.
struct DistinctFinding {
  FindingReport finding;                // as the first case has it, with the count of all
  std::vector<const RunReport*> cases;  // never empty
};

// Findings of different cases are one if their code, severity, buffer and lines are, whatever their addresses and
// sizes.
std::string identity_across_cases(const FindingReport& finding);

// In the order in which they first occur.
std::vector<DistinctFinding> distinct_findings(std::span<const RunReport> reports);

// The likeliest bugs first: by severity, then those that a witness shows to do harm, then those that have a fix, then
// by the number of cases.
std::vector<DistinctFinding> ranked(std::vector<DistinctFinding> findings);

}  // namespace ascsim::tool
