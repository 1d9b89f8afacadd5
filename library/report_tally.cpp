#include "library/report_tally.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "report/distinct_findings.h"
#include "run/session/forked_reports.h"

namespace ascsim::tool {

std::vector<size_t> ReportTally::add(RunReport part, LaunchId id) {
  if (!part.launches.empty() || launches_ == 0) {
    const bool had_auto_sync = launches_ > 0 && report_.auto_sync;
    report_.auto_sync = had_auto_sync || part.auto_sync;
    if (!had_auto_sync) report_.auto_sync_source = part.auto_sync_source;
  }
  report_.name = part.name;
  report_.chip = part.chip;
  report_.part = part.part;
  report_.werror = part.werror;
  launches_ += part.launches.size();
  for (const LaunchReport& launch : part.launches) cycles_ += launch.cycles;

  std::vector<size_t> indices;
  std::vector<FindingReport> fresh;
  for (FindingReport& finding : part.findings) {
    // An allocation that no launch has named goes by its number, which another order of tests would change.
    finding.buffer.erase(std::min(finding.buffer.find(" #"), finding.buffer.size()));
    const size_t known = report_.findings.size();
    const auto [entry, is_new] = indices_.try_emplace(identity_across_cases(finding), known + fresh.size());
    indices.push_back(entry->second);
    if (is_new) {
      fresh.push_back(std::move(finding));
    } else {
      (entry->second < known ? report_.findings[entry->second] : fresh[entry->second - known]).count += finding.count;
    }
  }
  part.findings = std::move(fresh);
  const size_t listed = report_.launches.size();
  const size_t first_fresh = report_.findings.size();
  const bool has_launch = !part.launches.empty();
  add_report_of_process(std::move(part), report_);
  if (listed >= most_launches_ && first_fresh == report_.findings.size()) report_.launches.resize(listed);
  if (id == LaunchId{}) return indices;
  if (report_.launches.size() > listed) listed_[id] = listed;
  for (size_t i = first_fresh; !has_launch && i < report_.findings.size(); ++i) {
    if (const auto launch = listed_.find(id); launch != listed_.end()) {
      report_.findings[i].launch = launch->second;
    } else {
      report_.findings[i].notes.push_back(
          {fmt::format("this is of launch {} of its process, which the report does not list", id.second + 1)});
    }
  }
  return indices;
}

RunReport ReportTally::report() const {
  RunReport report = report_;
  const uint64_t unlisted = launches_ - report.launches.size();
  if (unlisted > 0)
    report.warnings.push_back(fmt::format("the report leaves out {} later launches", with_separators(unlisted)));
  return report;
}

Verdict verdict_of_part(const RunReport& part) {
  const Verdict verdict = part.verdict();
  return verdict == Verdict::NoVerdict && !part.stop && part.unchecked.empty() ? Verdict::Passed : verdict;
}

}  // namespace ascsim::tool
