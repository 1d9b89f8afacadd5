#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <deque>
#include <iomanip>
#include <iostream>
#include <set>
#include <sstream>

#include "driver/cases/case_reader.h"
#include "driver/cli/advising.h"
#include "driver/cli/commands.h"
#include "driver/mend/mender.h"
#include "driver/run/prepare.h"
#include "driver/run/stop_signals.h"
#include "driver/suite/expectations.h"
#include "driver/suite/process_pool.h"
#include "kernels/operators.h"
#include "traces/json_report.h"
#include "traces/text.h"

namespace ascsim::driver {
namespace {

namespace fs = std::filesystem;
using traces::RunReport;
using traces::Verdict;

// Past these, a case that has not stopped by itself is killed.
constexpr double kCompileSeconds = 600;
constexpr double kGraceSeconds = 5;

std::string key_of(const traces::UnusedSuppression& suppression) {
  return traces::printable(fmt::format("{}:{}: {}", suppression.file, suppression.line, suppression.text));
}

// Runs in the case's own process. Gives the suppressions that it used, one a line, an empty line, and its report.
std::string run_case(const fs::path& path, const TestCommand& command, const Gate& gate) {
  const RunOptions& options = command.options;
  catch_interrupts();
  kill_after(options.timeout > 0 ? kCompileSeconds : 0);
  std::ostringstream result;
  Outcome outcome;
  try {
    Simulator simulator(read_any_input(path), options, kernels::operators());
    simulator.excuse(gate.excuse_for(simulator));
    kill_after(options.timeout > 0 ? options.timeout + kGraceSeconds : 0);
    outcome = run_with_witnesses(simulator, command.witness, path);
    kill_after(0);
    for (const traces::UnusedSuppression& used : gate.review(simulator, outcome)) result << key_of(used) << '\n';
    if (const auto& expected = simulator.plan().findings) expect_exactly(outcome.report, *expected);
  } catch (const std::exception& error) {
    outcome.report = {.input_error = error.what()};
  }
  result << '\n';
  traces::write_json(result, outcome.report);
  return result.str();
}

RunReport interrupted_report() { return {.stop = {{Stop::Reason::Interrupted, "the suite was interrupted"}}}; }

bool is_skipped(const RunReport& report) {
  return report.verdict() == Verdict::NoVerdict && report.stop->reason == Stop::Reason::Interrupted;
}

RunReport report_of_death(const ProcessEnd& end, double timeout) {
  if (!WIFSIGNALED(end.status)) {
    return {.failures = {fmt::format("its process exited with status {} and left no report", WEXITSTATUS(end.status))}};
  }
  if (WTERMSIG(end.status) == SIGKILL && timeout > 0 && end.seconds >= timeout) {
    return {.stop = {{Stop::Reason::Timeout, "it did not stop at the time limit, and was killed"}}};
  }
  return {.failures = {fmt::format("its process died: {}", strsignal(WTERMSIG(end.status)))}};
}

// One line for each case in a log. On a terminal, a counter stands in for the lines of cases that pass.
class Progress {
 public:
  Progress(const ReportFiles& files, size_t total)
      : out_(files.console()),
        text_(files.text_options()),
        on_terminal_(isatty(files.console_descriptor()) != 0),
        total_(total) {
    show_counter("");
  }

  void add(const RunReport& report, const std::string& output) {
    if (is_skipped(report)) return;
    const bool passed = report.verdict() == Verdict::Passed;
    ++(passed ? passed_ : failed_);
    erase_counter();
    if (!passed || !on_terminal_ || !report.findings.empty()) {
      out_ << fmt::format("{} {} ({:.1f} s): {}\n", passed ? "PASS" : "FAIL", traces::printable(report.name),
                          report.seconds.value_or(0), traces::printable(traces::summary_of(report)));
    }
    const auto has_witness = [](const traces::FindingReport& finding) { return finding.witness.has_value(); };
    if (!passed || std::any_of(report.findings.begin(), report.findings.end(), has_witness))
      show_details(report, output);
    show_counter(report.name);
  }

  void finish(std::span<const RunReport> reports) {
    erase_counter();
    uint64_t suppressed = 0;
    for (const RunReport& report : reports) {
      suppressed += report.suppressed;
      for (const auto& unused : report.unused_suppressions) out_ << "unused suppression: " << key_of(unused) << '\n';
    }
    if (suppressed > 0) out_ << traces::counted(suppressed, "finding") << " suppressed\n";
    const size_t skipped = total_ - passed_ - failed_;
    out_ << fmt::format("{} passed, {} failed{}\n", passed_, failed_,
                        skipped > 0 ? fmt::format(", {} skipped", skipped) : "");
  }

  void erase_counter() {
    if (on_terminal_) out_ << "\r\x1b[K";
  }

 private:
  void show_details(RunReport report, const std::string& output) {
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

  void show_counter(const std::string& latest) {
    if (on_terminal_) {
      out_ << fmt::format("[{}/{}] {} failed  {}", passed_ + failed_, total_, failed_,
                          traces::printable(fs::path(latest).filename().string()));
    }
    out_.flush();
  }

  std::ostream& out_;
  traces::TextOptions text_;
  bool on_terminal_;
  size_t total_;
  size_t passed_ = 0;
  size_t failed_ = 0;
};

RunReport report_of(const ProcessEnd& end, double timeout, std::set<std::string>& used_suppressions) {
  if (end.result.empty()) return end.interrupted ? interrupted_report() : report_of_death(end, timeout);
  std::istringstream in(end.result);
  for (std::string key; std::getline(in, key) && !key.empty();) used_suppressions.insert(key);
  RunReport report = traces::read_json(in);
  // An interrupted compiler looks like a compile error.
  return end.interrupted && report.verdict() == Verdict::BadInput ? interrupted_report() : report;
}

// A suppression is unused only if no case used it, and is then listed once.
void keep_truly_unused(std::vector<RunReport>& reports, std::set<std::string> settled) {
  for (RunReport& report : reports) {
    std::erase_if(report.unused_suppressions,
                  [&](const traces::UnusedSuppression& entry) { return !settled.insert(key_of(entry)).second; });
  }
}

Verdict verdict_of(std::span<const RunReport> reports) {
  for (const Verdict verdict : {Verdict::BadInput, Verdict::Failed, Verdict::NoVerdict}) {
    const auto has_it = [&](const RunReport& report) { return report.verdict() == verdict; };
    if (std::any_of(reports.begin(), reports.end(), has_it)) return verdict;
  }
  return Verdict::Passed;
}

// The cases that pass take part too, since the patch must hold for them.
void mend_suite(std::span<const fs::path> cases, const TestCommand& command, std::span<RunReport> reports,
                FixOutput& fix) {
  const bool has_races = std::any_of(reports.begin(), reports.end(), needs_sync);
  std::deque<Simulator> simulators;
  std::vector<CaseToMend> all;
  for (size_t i = 0; i < cases.size(); ++i) {
    all.push_back({nullptr, &reports[i]});
    if (!has_races || reports[i].launches.empty() || was_interrupted()) continue;
    all.back().simulator = &simulators.emplace_back(read_any_input(cases[i]), command.options, kernels::operators());
    fix.spare(simulators.back().sources());
  }
  fix.write(mend(all, command.jobs), reports);
}

}  // namespace

int execute(const TestCommand& command) {
  const std::vector<fs::path> cases = share_of(find_cases(command.paths, command.filters), command.shard);
  if (command.list) {
    for (const fs::path& path : cases) std::cout << case_name(path) << '\n';
    return 0;
  }
  require_program_order(command.witness, command.options);
  Gate gate(command.gate);
  catch_interrupts();
  ReportFiles files(command.reports);
  FixOutput fix(command.fix, files);
  Progress progress(files, cases.size());
  std::vector<RunReport> reports(cases.size(), interrupted_report());
  for (size_t i = 0; i < cases.size(); ++i) reports[i].name = case_name(cases[i]);

  std::set<std::string> used_suppressions;
  const auto job = [&](size_t i) { return run_case(cases[i], command, gate); };
  run_in_processes(cases.size(), command.jobs, job, [&](size_t i, const ProcessEnd& end) {
    reports[i] = report_of(end, command.options.timeout, used_suppressions);
    reports[i].name = case_name(cases[i]);
    reports[i].seconds = end.seconds;
    gate.judge(reports[i]);
    progress.add(reports[i], end.output);
  });

  keep_truly_unused(reports, std::move(used_suppressions));
  progress.erase_counter();
  const auto advice_patch = command.advise ? advise_suite(command, cases, gate, files, fix, reports) : std::nullopt;
  progress.finish(reports);
  if (advice_patch) fix.write(*advice_patch, reports);
  if (fix.is_wanted() && !advice_patch) mend_suite(cases, command, reports, fix);
  files.write(reports);
  gate.save_baselines();
  return static_cast<int>(verdict_of(reports));
}

}  // namespace ascsim::driver
