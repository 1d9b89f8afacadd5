#include <spdlog/spdlog.h>

#include <algorithm>
#include <iostream>

#include "base/text.h"
#include "driver/commands.h"
#include "driver/progress.h"
#include "operators/selection.h"
#include "rerun/advice/advise.h"
#include "rerun/fix/fixer.h"
#include "run/suite/suite_runner.h"

namespace ascsim::tool {
namespace {

void spare_inputs(const OutputGuard& guard, std::span<const SuiteCase> cases, const RunOptions& options) {
  if (!guard.replaces_files()) return;
  for (const SuiteCase& given : cases) {
    guard.spare(std::filesystem::path(given.input));
    const std::optional<Case> planned = given.plan_if_readable();
    if (!planned) continue;
    guard.spare(*planned);
    SourceTexts sources;
    try {
      sources = Simulator(*planned, options).sources();
    } catch (const InputError&) {
      continue;  // the case says why in its turn
    }
    guard.spare(sources);
  }
}

// Pools the cases, and prints the advice. Gives its patch, if that is the one to write.
std::optional<std::string> advise_on(SuiteRunner& runner, const TestCommand& command, const Gate& gate,
                                     const ReportFiles& files, const FixOutput& fix) {
  const auto was_stopped = [](const RunReport& report) {
    return report.stop && report.stop->reason == Stop::Reason::Interrupted;
  };
  if (std::ranges::any_of(runner.reports(), was_stopped)) return std::nullopt;
  const auto [advice, patch] =
      advisor::advise_suite(runner.cases(), runner.reports(), command.options, gate, {command.jobs, fix.is_wanted()});
  write_advice(files.console(), advice.notes(), advice.total, files.text_options());
  return patch;
}

}  // namespace

int execute(const TestCommand& command) {
  CaseSelection selection(command.paths, command.options, command.request);
  command.given.require_applicable([&](const InputKinds& kinds) { return selection.has_input_of(kinds); });
  selection.keep_picked({command.filters, command.shard});
  if (command.list) {
    for (const std::string& name : selection.names()) std::cout << name << '\n';
    for (const RunReport& gap : selection.gaps) std::cerr << "ascsim: error: " << gap.unchecked.front() << '\n';
    return static_cast<int>(verdict_of(selection.gaps));
  }
  require_program_order(command.witness, command.options);
  spare_inputs(OutputGuard(command.given.files), selection.cases, command.options);
  Gate gate(command.gate);
  stop_device_on_interrupt();
  ReportFiles files(command.reports);
  FixOutput fix(command.fix, files);
  Progress progress(files, selection.names().size() + command.request.explored_cases * selection.operators.size());
  spdlog::info("running {} at once", counted(command.jobs, "case"));
  if (fix.is_wanted()) progress.hold_details();
  const auto simulate = [&](const Simulator& simulator, const SuiteCase& given, Purpose purpose) {
    WitnessOptions witness = command.witness;
    witness.wanted = witness.wanted && purpose != Purpose::Trial;
    return run_with_witnesses(simulator, witness, given);
  };
  const auto show = [&](const RunReport& report, const std::string& output) { progress.add(report, output); };
  SuiteRunner runner(command.options, command.jobs, gate, {simulate, show});
  runner.run(selection.cases);
  std::vector<Extent> extents;
  for (const OperatorSuite& suite : selection.operators) {
    if (auto extent = suite.run(runner, command.gate.mismatch_folder)) extents.push_back(std::move(*extent));
  }
  runner.finish(std::move(selection.gaps));

  const std::span<RunReport> reports = runner.reports();
  progress.erase_counter();
  std::optional<std::string> patch = command.advise ? advise_on(runner, command, gate, files, fix) : std::nullopt;
  if (fix.is_wanted() && !patch) patch = fix_suite(runner.cases(), reports, command.options, command.jobs);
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
