// The reports that `run` and `test` both write.
#pragma once

#include <filesystem>
#include <iosfwd>
#include <optional>
#include <span>

#include "base/output_file.h"
#include "report/report.h"
#include "report/suite_report.h"
#include "report/text_report.h"
#include "traces/page_timeline.h"

namespace ascsim::tool {

// An empty path asks for nothing.
struct ReportPaths {
  std::filesystem::path json;
  std::filesystem::path sarif;
  std::filesystem::path junit;
  std::filesystem::path html;
  std::filesystem::path lcov;
};

class ReportFiles {
 public:
  // Opens the files, so that one that cannot be written is refused before any run.
  explicit ReportFiles(const ReportPaths& paths);

  // Leaves standard output to something other than these reports.
  void yield_standard_output() { has_yielded_ = true; }
  bool takes_standard_output() const;
  // Where text for people goes: standard output, unless a report takes that.
  std::ostream& console() const;
  int console_descriptor() const;
  TextOptions text_options() const;

  void write(const RunReport& report, const PageTimeline& timeline = {});
  void write(const SuiteReport& suite);

 private:
  void write_ci_reports_and_commit(std::span<const RunReport> reports);

  std::optional<OutputFile> json_;
  std::optional<OutputFile> sarif_;
  std::optional<OutputFile> junit_;
  std::optional<OutputFile> html_;
  std::optional<OutputFile> lcov_;
  bool has_yielded_ = false;
};

}  // namespace ascsim::tool
