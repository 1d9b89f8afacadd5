#include "driver/report_files.h"

#include <unistd.h>

#include <iostream>

#include "report/ci_reports.h"
#include "report/json_report.h"
#include "traces/html_report.h"

namespace ascsim::driver {

ReportFiles::ReportFiles(const ReportPaths& paths) {
  if (!paths.json.empty()) json_.emplace(paths.json);
  if (!paths.sarif.empty()) sarif_.emplace(paths.sarif);
  if (!paths.junit.empty()) junit_.emplace(paths.junit);
  if (!paths.html.empty()) html_.emplace(paths.html);
}

bool ReportFiles::takes_standard_output() const {
  const auto takes = [](const std::optional<traces::OutputFile>& file) { return file && file->is_standard_output(); };
  return has_yielded_ || takes(json_) || takes(sarif_) || takes(junit_) || takes(html_);
}

std::ostream& ReportFiles::console() const { return takes_standard_output() ? std::cerr : std::cout; }

int ReportFiles::console_descriptor() const { return takes_standard_output() ? STDERR_FILENO : STDOUT_FILENO; }

traces::TextOptions ReportFiles::text_options() const { return {.colour = traces::wants_colour(console_descriptor())}; }

void ReportFiles::write(const traces::RunReport& report, const traces::PageTimeline& timeline) {
  if (html_) traces::write_html(html_->stream(), report, timeline);
  if (json_) traces::write_json(json_->stream(), report);
  write_ci_reports_and_commit({&report, 1});
}

void ReportFiles::write(std::span<const traces::RunReport> suite, const std::vector<traces::Extent>& extents) {
  if (html_) traces::write_html(html_->stream(), suite, traces::verdict_of(suite));
  if (json_) traces::write_json(json_->stream(), suite, extents);
  write_ci_reports_and_commit(suite);
}

void ReportFiles::write_ci_reports_and_commit(std::span<const traces::RunReport> reports) {
  if (sarif_) traces::write_sarif(sarif_->stream(), reports);
  if (junit_) traces::write_junit(junit_->stream(), reports);
  for (std::optional<traces::OutputFile>* file : {&json_, &sarif_, &junit_, &html_}) {
    if (*file) (*file)->commit();
  }
}

}  // namespace ascsim::driver
