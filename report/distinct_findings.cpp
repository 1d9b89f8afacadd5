#include "report/distinct_findings.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <map>
#include <string>
#include <tuple>

namespace ascsim::tool {

std::string identity_across_cases(const FindingReport& finding) {
  std::string identity = fmt::format("{} {} {} {}", ascsim::name_of(finding.code), ascsim::name_of(finding.severity),
                                     finding.hazard ? hazard::name_of(*finding.hazard) : "", finding.expected);
  const auto add = [&](const AccessReport& access) {
    identity += fmt::format("|{} {}", ascsim::name_of(access.pipe), access.api);
    for (const CodeLine& frame : access.stack) identity += fmt::format(" {}:{}", frame.file, frame.line);
  };
  identity += without_slot(finding.buffer);
  add(finding.first);
  if (finding.second) add(*finding.second);
  // With no line, only the message tells causes apart.
  return finding.culprit().stack.empty() ? identity + finding.message : identity;
}

std::vector<DistinctFinding> distinct_findings(std::span<const RunReport> reports) {
  std::vector<DistinctFinding> distinct;
  std::map<std::pair<std::string, int>, size_t> index_of;
  for (const RunReport& report : reports) {
    // What one run tells apart stays apart.
    std::map<std::string, int> alike;
    for (const FindingReport& finding : report.findings) {
      const std::string identity = identity_across_cases(finding);
      const auto [entry, is_new] = index_of.try_emplace({identity, alike[identity]++}, distinct.size());
      if (is_new) {
        distinct.push_back({finding, {&report}});
      } else {
        distinct[entry->second].finding.count += finding.count;
        distinct[entry->second].cases.push_back(&report);
      }
    }
  }
  return distinct;
}

std::vector<DistinctFinding> ranked(std::vector<DistinctFinding> findings) {
  std::ranges::stable_sort(findings, std::greater(), [](const DistinctFinding& one) {
    const FindingReport& finding = one.finding;
    return std::tuple(finding.severity, finding.witness && finding.witness->shows_harm(), finding.fix.has_value(),
                      one.cases.size());
  });
  return findings;
}

}  // namespace ascsim::tool
