#include "driver/progress.h"

#include <fmt/core.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include <algorithm>
#include <map>
#include <ostream>
#include <sstream>

#include "base/text.h"
#include "report/distinct_findings.h"
#include "run/suite/suppressions.h"

namespace ascsim::tool {

Progress::Progress(const ReportFiles& files, size_t total)
    : out_(files.console()),
      text_(files.text_options()),
      on_terminal_(isatty(files.console_descriptor()) != 0),
      total_(total) {
  show_counter("");
}

void Progress::add(const RunReport& report, const std::string& output) {
  const bool passed = report.verdict() == Verdict::Passed;
  const bool skipped = !report.skipped.empty();
  if (!passed && !skipped && report.stop && report.stop->reason == Stop::Reason::Interrupted &&
      report.verdict() == Verdict::NoVerdict) {
    return;
  }
  ++(passed ? passed_ : skipped ? skipped_ : failed_);
  erase_counter();
  const std::string name = printable(report.label());
  const std::string summary = printable(with_relative_paths(summary_of(report)));
  if (skipped) {
    out_ << fmt::format("SKIP {}: {}\n", name, summary);
  } else if (!passed || !on_terminal_ || !report.findings.empty()) {
    out_ << fmt::format("{} {} ({:.1f} s): {}\n", passed ? "PASS" : "FAIL", name, report.seconds.value_or(0), summary);
  }
  const auto has_witness = [](const FindingReport& finding) { return finding.witness.has_value(); };
  const bool has_details =
      (!passed && !skipped) || std::any_of(report.findings.begin(), report.findings.end(), has_witness);
  if (has_details && holds_details_) held_outputs_[report.label()] = output;
  if (has_details && !holds_details_) show_details(report, output);
  // Cases tend to share their warnings.
  for (const std::string& warning : report.warnings) {
    if (has_details || !shown_warnings_.insert(warning).second) continue;
    spdlog::warn("{}: {}", name, printable(with_relative_paths(warning)));
  }
  show_counter(report.label());
}

// Cases often share a kernel, so one race would otherwise be shown for each.
size_t Progress::drop_findings_shown_before(RunReport& report) {
  const std::set<std::string> before = shown_findings_;
  return std::erase_if(report.findings, [&](const FindingReport& finding) {
    std::string key = identity_across_cases(finding);
    if (finding.witness) key += tool::name_of(finding.witness->outcome);
    shown_findings_.insert(key);
    return before.contains(key);
  });
}

void Progress::finish(std::span<const RunReport> reports) {
  erase_counter();
  uint64_t suppressed = 0;
  std::map<std::string, uint64_t> unchecked;
  std::map<std::string, uint64_t> auto_synced;
  for (const RunReport& report : reports) {
    if (const auto held = held_outputs_.find(report.label()); held != held_outputs_.end()) {
      out_ << printable(report.label()) << ":\n";
      show_details(report, held->second);
    }
    suppressed += report.suppressed;
    if (report.auto_sync) ++auto_synced[report.auto_sync_source];
    for (const auto& unused : report.unused_suppressions) out_ << "unused suppression: " << text_of(unused) << '\n';
    if (report.call && !report.call->unchecked.empty()) ++unchecked[report.call->unchecked];
  }
  for (const auto& [reason, cases] : unchecked) {
    out_ << fmt::format("values were not checked in {}: {}\n", counted(cases, "case"), printable(reason));
  }
  for (const auto& [source, cases] : auto_synced) {
    out_ << fmt::format("auto-sync was on in {}, from {}\n", counted(cases, "case"),
                        printable(with_relative_paths(source)));
  }
  if (suppressed > 0) out_ << counted(suppressed, "finding") << " suppressed\n";
  const size_t skipped = reports.size() - passed_ - failed_;
  out_ << fmt::format("{} passed, {} failed{}\n", passed_, failed_,
                      skipped > 0 ? fmt::format(", {} skipped", skipped) : "");
}

void Progress::erase_counter() {
  if (on_terminal_) out_ << "\r\x1b[K";
}

void Progress::show_details(RunReport report, const std::string& output) {
  report.unused_suppressions.clear();  // another case may yet use them
  TextOptions text = text_;
  const size_t repeats = drop_findings_shown_before(report);
  text.verdict = repeats == 0;  // it would not count them
  const auto passes = [](const OutputReport& result) { return result.passes(); };
  const bool has_more = !report.findings.empty() || report.stop || !report.failures.empty() ||
                        !report.unchecked.empty() || !std::all_of(report.outputs.begin(), report.outputs.end(), passes);
  if (repeats > 0) {
    out_ << (report.findings.empty() ? "  its findings are shown above\n"
                                     : fmt::format("  {} shown above\n", counted(repeats, "finding")));
    if (!has_more) return;
  }
  std::istringstream lines(output);
  for (std::string line; std::getline(lines, line);) out_ << "  | " << printable(line) << '\n';
  if (report.input_error.empty()) {
    write_text(out_, report, text);
  } else if (const size_t more = report.input_error.find('\n'); more != std::string::npos) {
    out_ << with_relative_paths(report.input_error.substr(more + 1)) << '\n';
  }
  out_ << '\n';
}

void Progress::show_counter(const std::string& latest) {
  if (on_terminal_) {
    out_ << fmt::format("[{}/{}] {} failed  {}", passed_ + failed_ + skipped_, total_, failed_,
                        printable(std::filesystem::path(latest).filename().string()));
  }
  out_.flush();
}

}  // namespace ascsim::tool
