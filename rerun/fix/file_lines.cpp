#include "rerun/fix/file_lines.h"

#include <algorithm>
#include <tuple>

#include "rerun/rerun.h"

namespace ascsim::tool {
namespace {

// Runs are deterministic, so the steps of a finding name it whatever its lines are called.
auto steps_of(const FindingReport& finding) {
  const AccessReport& first = finding.first;
  const AccessReport& second = finding.second ? *finding.second : first;
  return std::tuple(finding.code, finding.hazard, finding.launch, first.block, first.sequence, first.thread,
                    second.block, second.sequence, second.thread);
}

}  // namespace

RunReport with_file_lines(RunReport report, const Simulator& simulator) {
  const Revision unmarked(simulator.sources(), {});
  if (unmarked.texts().empty() || report.findings.empty()) return report;
  std::vector<FindingReport> twins = rerun({&simulator, &unmarked}).report.findings;
  for (FindingReport& finding : report.findings) {
    const auto twin = std::find_if(twins.begin(), twins.end(),
                                   [&](const auto& other) { return steps_of(other) == steps_of(finding); });
    if (twin == twins.end()) continue;
    finding.first = twin->first;
    finding.second = twin->second;
    twins.erase(twin);
  }
  return report;
}

}  // namespace ascsim::tool
