#include "driver/report_files.h"

#include <unistd.h>

#include <iostream>

#include "library/exec_record.h"
#include "report/ci_reports.h"
#include "report/json_report.h"
#include "traces/html_report.h"

namespace ascsim::tool {

ReportFiles::ReportFiles(const ReportPaths& paths) {
  if (!paths.json.empty()) json_.emplace(paths.json);
  if (!paths.sarif.empty()) sarif_.emplace(paths.sarif);
  if (!paths.junit.empty()) junit_.emplace(paths.junit);
  if (!paths.html.empty()) html_.emplace(paths.html);
  if (!paths.lcov.empty()) lcov_.emplace(paths.lcov);
}

bool ReportFiles::takes_standard_output() const {
  const auto takes = [](const std::optional<OutputFile>& file) { return file && file->is_standard_output(); };
  return has_yielded_ || takes(json_) || takes(sarif_) || takes(junit_) || takes(html_) || takes(lcov_);
}

std::ostream& ReportFiles::console() const { return takes_standard_output() ? std::cerr : std::cout; }

int ReportFiles::console_descriptor() const { return takes_standard_output() ? STDERR_FILENO : STDOUT_FILENO; }

TextOptions ReportFiles::text_options() const { return {.colour = wants_colour(console_descriptor())}; }

void ReportFiles::write(const RunReport& report, const PageTimeline& timeline) {
  if (html_) write_html(html_->stream(), report, timeline);
  if (json_) write_json(json_->stream(), report);
  write_ci_reports_and_commit({&report, 1});
}

void ReportFiles::write(const SuiteReport& suite) {
  if (html_) write_html(html_->stream(), suite);
  if (json_) write_json(json_->stream(), suite);
  if (lcov_) write_lcov(lcov_->stream(), suite.extents);
  write_ci_reports_and_commit(suite.cases);
}

void ReportFiles::write_ci_reports_and_commit(std::span<const RunReport> reports) {
  pass_to_exec(reports);
  if (sarif_) write_sarif(sarif_->stream(), reports);
  if (junit_) write_junit(junit_->stream(), reports);
  for (std::optional<OutputFile>* file : {&json_, &sarif_, &junit_, &html_, &lcov_}) {
    if (*file) (*file)->commit();
  }
}

}  // namespace ascsim::tool
