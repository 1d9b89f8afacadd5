#include "driver/cli/progress.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <map>
#include <ostream>
#include <sstream>

#include "driver/suite/baselines.h"
#include "traces/text.h"

namespace ascsim::driver {

using traces::RunReport;

std::string text_of(const traces::UnusedSuppression& suppression) {
  return traces::printable(fmt::format("{}:{}: {}", suppression.file, suppression.line, suppression.text));
}

Progress::Progress(const ReportFiles& files, size_t total)
    : out_(files.console()),
      text_(files.text_options()),
      on_terminal_(isatty(files.console_descriptor()) != 0),
      total_(total) {
  show_counter("");
}

void Progress::add(const RunReport& report, const std::string& output) {
  const bool passed = report.verdict() == traces::Verdict::Passed;
  const bool skipped = !report.skipped.empty();
  if (!passed && !skipped && report.stop && report.stop->reason == Stop::Reason::Interrupted &&
      report.verdict() == traces::Verdict::NoVerdict) {
    return;
  }
  ++(passed ? passed_ : skipped ? skipped_ : failed_);
  erase_counter();
  const std::string name = traces::printable(report.name);
  const std::string summary = traces::printable(traces::summary_of(report));
  if (skipped) {
    out_ << fmt::format("SKIP {}: {}\n", name, summary);
  } else if (!passed || !on_terminal_ || !report.findings.empty()) {
    out_ << fmt::format("{} {} ({:.1f} s): {}\n", passed ? "PASS" : "FAIL", name, report.seconds.value_or(0), summary);
  }
  const auto has_witness = [](const traces::FindingReport& finding) { return finding.witness.has_value(); };
  const bool has_details =
      (!passed && !skipped) || std::any_of(report.findings.begin(), report.findings.end(), has_witness);
  if (has_details && !repeats_earlier_case(report)) show_details(report, output);
  show_counter(report.name);
}

// An operator's cases share one kernel, so one race would otherwise be shown for each.
bool Progress::repeats_earlier_case(const RunReport& report) {
  if (!report.call || report.findings.empty()) return false;
  const size_t known = shown_findings_.size();
  for (const traces::FindingReport& finding : report.findings) shown_findings_.insert(fingerprint_of(finding));
  const auto passes = [](const traces::OutputReport& output) { return output.passes(); };
  if (shown_findings_.size() > known || report.stop) return false;
  if (!std::all_of(report.outputs.begin(), report.outputs.end(), passes)) return false;
  out_ << "  its findings are shown above\n";
  return true;
}

void Progress::finish(std::span<const RunReport> reports) {
  erase_counter();
  uint64_t suppressed = 0;
  std::map<std::string, uint64_t> unchecked;
  for (const RunReport& report : reports) {
    suppressed += report.suppressed;
    for (const auto& unused : report.unused_suppressions) out_ << "unused suppression: " << text_of(unused) << '\n';
    if (report.call && !report.call->unchecked.empty()) ++unchecked[report.call->unchecked];
  }
  for (const auto& [reason, cases] : unchecked) {
    out_ << fmt::format("values were not checked in {}: {}\n", traces::counted(cases, "case"),
                        traces::printable(reason));
  }
  if (suppressed > 0) out_ << traces::counted(suppressed, "finding") << " suppressed\n";
  const size_t skipped = reports.size() - passed_ - failed_;
  out_ << fmt::format("{} passed, {} failed{}\n", passed_, failed_,
                      skipped > 0 ? fmt::format(", {} skipped", skipped) : "");
}

void Progress::erase_counter() {
  if (on_terminal_) out_ << "\r\x1b[K";
}

void Progress::show_details(RunReport report, const std::string& output) {
  report.unused_suppressions.clear();  // another case may yet use them
  std::istringstream lines(output);
  for (std::string line; std::getline(lines, line);) out_ << "  | " << traces::printable(line) << '\n';
  if (report.input_error.empty()) {
    traces::write_text(out_, report, text_);
  } else if (const size_t more = report.input_error.find('\n'); more != std::string::npos) {
    out_ << report.input_error.substr(more + 1) << '\n';
  }
  out_ << '\n';
}

void Progress::show_counter(const std::string& latest) {
  if (on_terminal_) {
    out_ << fmt::format("[{}/{}] {} failed  {}", passed_ + failed_ + skipped_, total_, failed_,
                        traces::printable(std::filesystem::path(latest).filename().string()));
  }
  out_.flush();
}

}  // namespace ascsim::driver
