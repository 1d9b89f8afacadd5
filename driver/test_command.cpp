#include <spdlog/spdlog.h>

#include <algorithm>
#include <deque>
#include <iostream>

#include "base/stop_signals.h"
#include "base/text.h"
#include "compile/checkout/unit_suite.h"
#include "driver/advising.h"
#include "driver/commands.h"
#include "kernels/operators.h"
#include "operators/operator_suite.h"
#include "rerun/fix/mender.h"
#include "run/cases/case_reader.h"
#include "run/session/prepare.h"
#include "run/suite/suite_runner.h"

namespace ascsim::tool {
namespace {

namespace fs = std::filesystem;

// What this process is to run.
struct Selection {
  std::vector<SuiteCase> cases;
  std::vector<OperatorSuite> operators;
  std::vector<RunReport> gaps;  // each for a part of the request that leaves nothing to run

  std::vector<std::string> names() const {
    std::vector<std::string> all;
    for (const SuiteCase& given : cases) all.push_back(given.name);
    for (const OperatorSuite& suite : operators) {
      for (std::string& name : suite.case_names()) all.push_back(std::move(name));
    }
    return all;
  }
};

// A case that cannot be read says so in its turn, and the others still run.
std::optional<Case> if_readable(const std::function<Case()>& read) {
  try {
    return read();
  } catch (const InputError&) {
    return std::nullopt;
  }
}

Selection selection_of(const TestCommand& command) {
  Selection selection;
  std::vector<fs::path> others;
  for (const fs::path& path : command.paths) {
    std::vector<OperatorSuite> operators = OperatorSuite::all_at(path, command.options, command.request);
    if (operators.empty() || (fs::is_directory(path) && !command.request.names_cases())) others.push_back(path);
    if (operators.empty() && fs::is_directory(path) && !is_unit_suite(path) && case_files_under(path).empty()) {
      selection.gaps.push_back(
          {.name = case_name(path), .unchecked = {"there is no case.json or *.case.json under " + path.string()}});
    }
    std::move(operators.begin(), operators.end(), std::back_inserter(selection.operators));
  }
  const std::vector<fs::path> files = find_cases(others);
  command.given.require_applicable([&](const InputKinds& kinds) {
    const auto is_among = [&](InputKind kind) { return std::count(kinds.begin(), kinds.end(), kind) > 0; };
    if (!selection.operators.empty() && is_among(InputKind::OperatorFolder)) return true;
    return std::any_of(files.begin(), files.end(), [&](const fs::path& file) {
      const std::optional<Case> given = if_readable([&] { return read_any_input(file); });
      return given ? is_among(kind_of(*given)) : kinds.size() > 1;
    });
  });
  CasePicker picker(command.filters, command.shard);
  for (const fs::path& file : files) {
    if (!picker.takes(case_name(file))) continue;
    selection.cases.push_back(
        {.name = case_name(file), .plan = [file] { return read_any_input(file); }, .input = file});
  }
  for (OperatorSuite& suite : selection.operators) suite.keep_picked(picker);
  if (std::string lack = picker.lack_of_match(); !lack.empty()) {
    selection.gaps.push_back({.name = "the suite", .unchecked = {std::move(lack)}});
  }
  return selection;
}

void spare_inputs(const OutputGuard& guard, std::span<const SuiteCase> cases) {
  if (!guard.replaces_files()) return;
  for (const SuiteCase& given : cases) {
    guard.spare(fs::path(given.input));
    if (const std::optional<Case> planned = if_readable(given.plan)) guard.spare(*planned);
  }
}

// What the suite as a whole left unchecked, beside what its cases did.
void record_gaps(const Selection& selection, SuiteRunner& runner) {
  std::vector<RunReport> gaps = selection.gaps;
  const std::span<const RunReport> reports = runner.reports();
  const auto is_skipped = [](const RunReport& report) { return !report.skipped.empty(); };
  if (gaps.empty() && !reports.empty() && std::all_of(reports.begin(), reports.end(), is_skipped)) {
    gaps.push_back({.name = "the suite", .unchecked = {"every case was skipped, so nothing was checked"}});
  }
  // Exploration leaves no report for the cases that it did not come to.
  if (runner.is_interrupted() && verdict_of(reports) == Verdict::Passed) {
    gaps.push_back({.name = "the suite", .stop = {{Stop::Reason::Interrupted, "the suite was interrupted"}}});
  }
  for (RunReport& gap : gaps) runner.record({.name = gap.name}, {std::move(gap)});
}

// The cases that pass take part too, since the patch must hold for them.
std::string mend_suite(std::span<const SuiteCase> cases, const TestCommand& command, std::span<RunReport> reports) {
  const bool has_races = std::any_of(reports.begin(), reports.end(), needs_sync);
  std::deque<Simulator> simulators;
  std::vector<CaseToMend> all;
  for (size_t i = 0; i < cases.size(); ++i) {
    all.push_back({nullptr, &reports[i]});
    if (!has_races || reports[i].launches.empty() || was_interrupted()) continue;
    all.back().simulator = &simulators.emplace_back(cases[i].plan(), command.options, kernels::operators());
  }
  return mend(all, command.jobs);
}

}  // namespace

int execute(const TestCommand& command) {
  Selection selection = selection_of(command);
  if (command.list) {
    for (const std::string& name : selection.names()) std::cout << name << '\n';
    for (const RunReport& gap : selection.gaps) std::cerr << "ascsim: error: " << gap.unchecked.front() << '\n';
    return static_cast<int>(verdict_of(selection.gaps));
  }
  require_program_order(command.witness, command.options);
  spare_inputs(OutputGuard(command.given.files), selection.cases);
  Gate gate(command.gate);
  stop_device_on_interrupt();
  ReportFiles files(command.reports);
  FixOutput fix(command.fix, files);
  Progress progress(files, selection.names().size() + command.request.explored_cases * selection.operators.size());
  spdlog::info("running {} at once", counted(command.jobs, "case"));
  if (fix.is_wanted()) progress.hold_details();
  SuiteRunner runner(command, gate, progress);
  runner.run(selection.cases);
  std::vector<Extent> extents;
  for (const OperatorSuite& suite : selection.operators) {
    if (auto extent = suite.run(runner, command.gate.mismatch_folder)) extents.push_back(std::move(*extent));
  }

  if (std::string lack = gate.lack_of_cycles(runner.reports()); !lack.empty()) {
    selection.gaps.push_back({.name = "the suite", .unchecked = {std::move(lack)}});
  }
  record_gaps(selection, runner);
  runner.keep_truly_unused_suppressions();
  const std::span<RunReport> reports = runner.reports();
  progress.erase_counter();
  std::optional<std::string> patch =
      command.advise ? advise_suite(command, runner.cases(), gate, files, fix, reports) : std::nullopt;
  if (fix.is_wanted() && !patch) patch = mend_suite(runner.cases(), command, reports);
  for (const Extent& extent : extents) {
    write_extent(files.console(), extent, command.request.explored_cases > 0);
  }
  progress.finish(reports);
  if (patch) fix.write(*patch, reports);
  files.write(reports, extents);
  gate.save_baselines();
  return static_cast<int>(verdict_of(reports));
}

}  // namespace ascsim::tool
