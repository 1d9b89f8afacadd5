#include <spdlog/spdlog.h>

#include <algorithm>
#include <iostream>

#include "base/text.h"
#include "driver/commands.h"
#include "driver/progress.h"
#include "driver/several_runs.h"
#include "operators/selection.h"
#include "rerun/fix/fixer.h"
#include "run/suite/suite_runner.h"

namespace ascsim::tool {
namespace {

// The cases for one chip.
struct ChipSuite {
  const Chip* chip;  // null unless the command has several
  CaseSelection selection;
};

std::vector<ChipSuite> select_cases(const TestCommand& command) {
  std::vector<ChipSuite> suites;
  for (const Chip* chip : command.chips.size() > 1 ? command.chips : std::vector<const Chip*>{nullptr}) {
    suites.push_back({chip, CaseSelection(command.paths, on_chip(command.options, chip), command.request)});
  }
  command.given.require_applicable([&](const InputKinds& kinds) {
    return std::ranges::any_of(suites, [&](const ChipSuite& suite) { return suite.selection.has_input_of(kinds); });
  });
  for (ChipSuite& suite : suites) suite.selection.keep_picked({command.filters, command.shard});
  return suites;
}

int list_cases(std::span<const ChipSuite> suites) {
  std::vector<RunReport> gaps;
  for (const auto& [chip, selection] : suites) {
    for (const std::string& name : selection.names()) {
      std::cout << name << (chip != nullptr ? " on " + std::string(chip->own_name()) : "") << '\n';
    }
    gaps.insert(gaps.end(), selection.gaps.begin(), selection.gaps.end());
  }
  for (const RunReport& gap : gaps) std::cerr << "ascsim: error: " << gap.unchecked.front() << '\n';
  return static_cast<int>(verdict_of(gaps));
}

}  // namespace

int execute(const TestCommand& command) {
  const std::vector<ChipSuite> suites = select_cases(command);
  if (command.list) return list_cases(suites);
  require_program_order(command.witness, command.options);
  size_t total = 0;
  for (const auto& [chip, selection] : suites) {
    spare_inputs(OutputGuard(command.given.files), selection.cases, on_chip(command.options, chip));
    total += selection.names().size() + command.request.explored_cases * selection.operators.size();
  }
  Gate gate(command.gate);
  stop_device_on_interrupt();
  ReportFiles files(command.reports);
  FixOutput fix(command.fix, files);
  Progress progress(files, total);
  spdlog::info("running {} at once", counted(command.jobs, "case"));
  if (fix.is_wanted()) progress.hold_details();
  const auto simulate = [&](const Simulator& simulator, const SuiteCase& given, Purpose purpose) {
    WitnessOptions witness = witnesses_on(command.witness, gate.chip());
    witness.wanted = witness.wanted && purpose != Purpose::Trial;
    return run_with_witnesses(simulator, witness, given);
  };
  const auto show = [&](const RunReport& report, const std::string& output) { progress.add(report, output); };
  SuiteRunner runner(command.options, command.jobs, gate, {simulate, show});
  std::vector<Extent> extents;
  for (const auto& [chip, selection] : suites) {
    gate.begin_chip(chip);
    runner.run(selection.cases);
    for (const OperatorSuite& suite : selection.operators) {
      if (auto extent = suite.run(runner, gate.out_folder())) extents.push_back(std::move(*extent));
    }
    for (const RunReport& gap : selection.gaps) runner.record({.name = gap.name}, {gap});
  }
  gate.begin_chip(nullptr);
  runner.finish();

  const std::span<RunReport> reports = runner.reports();
  progress.erase_counter();
  std::optional<std::string> patch;
  if (command.advise) patch = advise_on({runner.cases(), reports, command.options, command.jobs}, gate, files, fix);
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
