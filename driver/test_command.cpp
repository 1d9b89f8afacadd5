#include <spdlog/spdlog.h>

#include <algorithm>
#include <iostream>
#include <set>

#include "base/text.h"
#include "driver/commands.h"
#include "driver/progress.h"
#include "driver/several_runs.h"
#include "operators/selection.h"
#include "operators/sweep/sweep.h"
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
  // Exploration starts from all of an operator's cases, and an operator is resumed as a whole.
  const bool keeps_operators_whole = command.request.explored_cases > 0 || !command.resume_folder.empty();
  for (ChipSuite& suite : suites) {
    if (command.given.values.contains("--changed")) suite.selection.keep_changed(command.git_range);
    suite.selection.keep_picked({command.filters, command.shard}, keeps_operators_whole);
  }
  return suites;
}

std::optional<FinishedOperators> finished_operators(const TestCommand& command) {
  if (command.resume_folder.empty()) return std::nullopt;
  const std::set<std::string> changes_no_report{"PATH",      "--jobs", "--shard", "--changed", "--budget", "--resume",
                                                "--verbose", "--json", "--sarif", "--junit",   "--html",   "--lcov"};
  std::vector<std::string> settings;
  for (const auto& [option, values] : command.given.values) {
    if (changes_no_report.contains(option)) continue;
    settings.push_back(option);
    settings.insert(settings.end(), values.begin(), values.end());
  }
  const CompileOptions& compile = command.options.compile;
  std::vector<std::filesystem::path> inputs(compile.includes.begin(), compile.includes.end());
  inputs.insert(inputs.end(), compile.forced_includes.begin(), compile.forced_includes.end());
  for (const NamedFile& file : command.given.files) {
    if (file.use == FileUse::Input && file.option != "PATH") inputs.push_back(file.path);
  }
  for (const std::filesystem::path& path : command.paths) {
    if (!std::filesystem::is_directory(path)) inputs.push_back(path);
  }
  return FinishedOperators(command.resume_folder, std::move(settings), std::move(inputs), compile.opbase);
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
  size_t operators = 0;
  for (const auto& [chip, selection] : suites) {
    spare_inputs(OutputGuard(command.given.files), selection.cases, on_chip(command.options, chip));
    total += selection.names().size() + command.request.explored_cases * selection.operators.size();
    operators += selection.operators.size();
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
  Sweep sweep(runner, operators, command.budget, finished_operators(command));
  for (const auto& [chip, selection] : suites) {
    gate.begin_chip(chip);
    runner.run(selection.cases);
    for (const OperatorSuite& suite : selection.operators) sweep.run(suite, gate.out_folder());
    for (const RunReport& gap : selection.gaps) runner.record({.name = gap.name}, {gap});
  }
  gate.begin_chip(nullptr);
  runner.finish();

  const std::span<RunReport> reports = runner.reports();
  progress.erase_counter();
  std::optional<std::string> patch;
  if (command.advise) patch = advise_on({runner.cases(), reports, command.options, command.jobs}, gate, files, fix);
  if (fix.is_wanted() && !patch) patch = fix_suite(runner.cases(), reports, command.options, command.jobs);
  for (const Extent& extent : sweep.extents()) {
    write_extent(files.console(), extent, command.request.explored_cases > 0);
  }
  progress.finish(reports);
  if (patch) fix.write(*patch, reports);
  files.write(SuiteReport{{reports.begin(), reports.end()}, sweep.extents(), command.shard});
  gate.save_baselines();
  return static_cast<int>(verdict_of(reports));
}

}  // namespace ascsim::tool
