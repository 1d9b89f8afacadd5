#include <algorithm>
#include <deque>
#include <iostream>

#include "driver/cases/case_reader.h"
#include "driver/cli/advising.h"
#include "driver/cli/commands.h"
#include "driver/cli/suite_runner.h"
#include "driver/mend/mender.h"
#include "driver/operator_test/operator_suite.h"
#include "driver/run/prepare.h"
#include "driver/run/stop_signals.h"
#include "kernels/operators.h"

namespace ascsim::driver {
namespace {

namespace fs = std::filesystem;
using traces::RunReport;
using traces::Verdict;

// What this process is to run.
struct Selection {
  std::vector<SuiteCase> cases;
  std::vector<OperatorSuite> operators;

  std::vector<std::string> names() const {
    std::vector<std::string> all;
    for (const SuiteCase& given : cases) all.push_back(given.name);
    for (const OperatorSuite& suite : operators) {
      for (std::string& name : suite.case_names()) all.push_back(std::move(name));
    }
    return all;
  }
};

Selection selection_of(const TestCommand& command) {
  Selection selection;
  std::vector<fs::path> others;
  for (const fs::path& path : command.paths) {
    std::vector<OperatorSuite> operators = OperatorSuite::all_at(path, command.options, command.request);
    if (operators.empty()) others.push_back(path);
    std::move(operators.begin(), operators.end(), std::back_inserter(selection.operators));
  }
  const std::vector<fs::path> files = find_cases(others);
  if (selection.operators.empty() && (command.request.names_cases() || command.request.explored_cases > 0)) {
    throw InputError(
        "--explore, --cases, --input, --attr and --output need an operator's folder, with op_host and op_kernel");
  }
  CasePicker picker(command.filters, command.shard);
  for (const fs::path& file : files) {
    if (!picker.takes(case_name(file))) continue;
    selection.cases.push_back(
        {.name = case_name(file), .plan = [file] { return read_any_input(file); }, .input = file});
  }
  for (OperatorSuite& suite : selection.operators) suite.keep_picked(picker);
  picker.require_a_match();
  return selection;
}

// Skipped cases decide it only if there are no others.
Verdict verdict_of(std::span<const RunReport> reports) {
  const auto is_skipped = [](const RunReport& report) { return !report.skipped.empty(); };
  for (const Verdict verdict : {Verdict::BadInput, Verdict::Failed, Verdict::NoVerdict}) {
    const auto has_it = [&](const RunReport& report) { return !is_skipped(report) && report.verdict() == verdict; };
    if (std::any_of(reports.begin(), reports.end(), has_it)) return verdict;
  }
  return !reports.empty() && std::all_of(reports.begin(), reports.end(), is_skipped) ? Verdict::NoVerdict
                                                                                     : Verdict::Passed;
}

// The cases that pass take part too, since the patch must hold for them.
void mend_suite(std::span<const SuiteCase> cases, const TestCommand& command, std::span<RunReport> reports,
                FixOutput& fix) {
  const bool has_races = std::any_of(reports.begin(), reports.end(), needs_sync);
  std::deque<Simulator> simulators;
  std::vector<CaseToMend> all;
  for (size_t i = 0; i < cases.size(); ++i) {
    all.push_back({nullptr, &reports[i]});
    if (!has_races || reports[i].launches.empty() || was_interrupted()) continue;
    all.back().simulator = &simulators.emplace_back(cases[i].plan(), command.options, kernels::operators());
    fix.spare(simulators.back().sources());
  }
  fix.write(mend(all, command.jobs), reports);
}

}  // namespace

int execute(const TestCommand& command) {
  const Selection selection = selection_of(command);
  if (command.list) {
    for (const std::string& name : selection.names()) std::cout << name << '\n';
    return 0;
  }
  require_program_order(command.witness, command.options);
  Gate gate(command.gate);
  catch_interrupts();
  ReportFiles files(command.reports);
  FixOutput fix(command.fix, files);
  Progress progress(files, selection.names().size() + command.request.explored_cases * selection.operators.size());
  SuiteRunner runner(command, gate, progress);
  runner.run(selection.cases);
  std::vector<traces::Extent> extents;
  for (const OperatorSuite& suite : selection.operators) {
    if (auto extent = suite.run(runner, command.gate.mismatch_folder)) extents.push_back(std::move(*extent));
  }

  runner.keep_truly_unused_suppressions();
  const std::span<RunReport> reports = runner.reports();
  progress.erase_counter();
  const auto advice_patch =
      command.advise ? advise_suite(command, runner.cases(), gate, files, fix, reports) : std::nullopt;
  for (const traces::Extent& extent : extents) {
    traces::write_extent(files.console(), extent, command.request.explored_cases > 0);
  }
  progress.finish(reports);
  if (advice_patch) fix.write(*advice_patch, reports);
  if (fix.is_wanted() && !advice_patch) mend_suite(runner.cases(), command, reports, fix);
  files.write(reports, extents);
  gate.save_baselines();
  const Verdict verdict = verdict_of(reports);
  // Exploration leaves no report for the cases that it did not come to.
  return static_cast<int>(verdict == Verdict::Passed && runner.is_interrupted() ? Verdict::NoVerdict : verdict);
}

}  // namespace ascsim::driver
