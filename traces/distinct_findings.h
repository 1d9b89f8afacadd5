#pragma once

#include <span>
#include <vector>

#include "traces/report.h"

namespace ascsim::traces {

// One finding of a suite, however many cases have it.
struct DistinctFinding {
  FindingReport finding;                // as the first case has it, with the count of all
  std::vector<const RunReport*> cases;  // never empty
};

// In the order in which they first occur. Findings of different cases are one if their code, severity, buffer and lines
// are, whatever their addresses and sizes.
std::vector<DistinctFinding> distinct_findings(std::span<const RunReport> reports);

}  // namespace ascsim::traces
