// Makes the launches and findings of a program's forked processes count in its verdict.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "report/report.h"
#include "run/acl/report_channel.h"

namespace ascsim::tool {

class Session;

class ForkedReports {
 public:
  // After each launch, finding or stop, in any process. A forked one sends what is new since the last call.
  void pass_on(Session& session, std::span<const LaunchReport> launches, const std::set<std::string>& unchecked,
               const std::optional<Stop>& stop);

 private:
  size_t known_launches_ = 0;
  std::vector<uint64_t> known_counts_;  // of each finding
};

// Adds what one launch or one call of the host libraries has brought.
void add_report_of_process(RunReport part, RunReport& report);

// Their launches come after those of the first process.
void add_forked_reports(const ReportChannel::News& news, RunReport& report);

}  // namespace ascsim::tool
