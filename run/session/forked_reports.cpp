#include "run/session/forked_reports.h"

#include <algorithm>
#include <utility>

#include "base/message.h"
#include "report/json_report.h"
#include "report/resolve.h"
#include "run/session/session.h"
#include "sim/core/host.h"

namespace ascsim::tool {
namespace {

template <class Texts>
void add_new_texts(const Texts& texts, std::vector<std::string>& all) {
  for (const std::string& text : texts) {
    if (std::find(all.begin(), all.end(), text) == all.end()) all.push_back(text);
  }
}

}  // namespace

void ForkedReports::pass_on(Session& session, std::span<const LaunchReport> launches,
                            const std::set<std::string>& unchecked, const std::optional<Stop>& stop) {
  const bool is_forked = in_forked_program();
  // A static constructor may launch before the sources are known.
  if (is_forked && !session.has_sources()) return;
  RunReport news;
  const std::vector<hazard::Finding>& findings = session.checker().findings();
  known_counts_.resize(findings.size());
  for (size_t i = 0; i < findings.size(); ++i) {
    const uint64_t more = findings[i].count - std::exchange(known_counts_[i], findings[i].count);
    if (more > 0 && is_forked) news.findings.emplace_back(session.resolved(findings[i])).count = more;
  }
  const auto new_launches = launches.subspan(std::exchange(known_launches_, launches.size()));
  if (!is_forked) return;
  news.launches.assign(new_launches.begin(), new_launches.end());
  news.unchecked.assign(unchecked.begin(), unchecked.end());
  if (stop) news.stop = resolve(*stop, session.sources(), session.device().buffers());
  session.host().forks().send_report(encode_message(news));
}

void add_report_of_process(RunReport part, RunReport& report) {
  report.launches.insert(report.launches.end(), part.launches.begin(), part.launches.end());
  for (FindingReport& finding : part.findings) {
    finding.launch = static_cast<uint32_t>(std::max<size_t>(report.launches.size(), 1) - 1);
    report.findings.push_back(std::move(finding));
  }
  // A part with no launch has no cause of its own to add.
  if (!part.launches.empty()) add_new_texts(part.unchecked, report.unchecked);
  add_new_texts(part.warnings, report.warnings);
  add_new_texts(part.failures, report.failures);
  report.suppressed += part.suppressed;
  report.baselined += part.baselined;
  if (!report.stop) report.stop = std::move(part.stop);
  if (report.input_error.empty()) report.input_error = std::move(part.input_error);
}

void add_forked_reports(const ReportChannel::News& news, RunReport& report) {
  bool was_cut_short = !news.unchecked.empty();
  for (const std::string& text : news.reports) {
    auto part = decode_message<RunReport>(text);
    was_cut_short = was_cut_short || part.stop;
    add_report_of_process(std::move(part), report);
  }
  // A stop ends the first process without waiting for the others.
  if (!report.stop) add_new_texts(news.unchecked, report.unchecked);
  // The status then only tells of that process's end, which is no fault of a kernel.
  if (was_cut_short) report.program_exit = 0;
}

}  // namespace ascsim::tool
