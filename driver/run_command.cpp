#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <exception>
#include <iostream>
#include <set>
#include <thread>

#include "base/input_error.h"
#include "base/stop_signals.h"
#include "base/text.h"
#include "compile/compiler.h"
#include "driver/commands.h"
#include "driver/several_runs.h"
#include "operators/selection.h"
#include "report/launch_progress.h"
#include "rerun/advice/advise.h"
#include "rerun/fix/fixer.h"
#include "run/cases/argument_flags.h"
#include "run/cases/case_reader.h"
#include "run/suite/case_run.h"
#include "run/suite/suite_runner.h"
#include "traces/page_timeline.h"

namespace ascsim::tool {
namespace {

constexpr std::chrono::seconds kProgressInterval{5};

// Keeps what kernels and programs print out of a report on standard output.
class PrintingToStandardError {
 public:
  PrintingToStandardError() : saved_(dup(STDOUT_FILENO)) { redirect(STDERR_FILENO); }
  PrintingToStandardError(const PrintingToStandardError&) = delete;
  PrintingToStandardError& operator=(const PrintingToStandardError&) = delete;
  ~PrintingToStandardError() {
    redirect(saved_);
    close(saved_);
  }

 private:
  static void redirect(int descriptor) {
    std::fflush(stdout);
    dup2(descriptor, STDOUT_FILENO);
  }

  int saved_;
};

Case with_launch_flags(Case given, const RunCommand& command) {
  command.given.require_applicable(kind_of(given));
  if (!given.arguments.empty() && !command.arguments.empty()) {
    throw InputError(given.origin + ": the case has arguments, so --arg does not apply");
  }
  if (!command.entry.empty()) given.entry = command.entry;
  if (command.blocks) given.blocks = command.blocks;
  if (command.tiling_key) given.tiling_key = *command.tiling_key;
  if (!command.program_arguments.empty()) given.program_arguments = command.program_arguments;
  for (const std::string& flag : command.arguments) add_argument_flag(flag, given);
  for (const std::string& flag : command.expects) add_expect_flag(flag, given);
  set_tolerances(command.rtol, command.atol, given);
  return given;
}

// With the files whose names are only implied, or are a part of an option's value.
std::vector<NamedFile> files_of(const RunCommand& command) {
  std::vector<NamedFile> files = command.given.files;
  for (const std::string& flag : command.saves) {
    files.push_back({"--save", split_named_file("--save", flag).second, FileUse::Data});
  }
  for (const auto* flags : {&command.request.flags.inputs, &command.request.flags.outputs}) {
    for (const std::string& flag : *flags) files.push_back({"", flag.substr(flag.find('=') + 1), FileUse::Input});
  }
  if (!command.traces.vcd.empty() && command.traces.vcd != "-") {
    files.push_back({"--vcd", gtkwave_save_path(command.traces.vcd), FileUse::Output});
  }
  if (!command.traces.profile.empty()) {
    for (const auto& table : profile_paths(command.traces.profile)) {
      files.push_back({"--profile", table, FileUse::Data});
    }
  }
  return files;
}

// The tensors that --save asks for.
class SavedTensors {
 public:
  SavedTensors(const std::vector<std::string>& flags, const Case& plan) {
    for (const std::string& flag : flags) {
      const auto [name, file] = split_named_file("--save", flag);
      if (plan.tensor_named(name) == nullptr) {
        throw InputError(fmt::format("--save {}: no tensor among the arguments is named `{}`", flag, name));
      }
      const OutputFile can_be_written(file);
      files_.emplace_back(name, file);
    }
  }

  // A launch that did not finish leaves nothing worth keeping.
  void write(const Outcome& outcome) const {
    if (!outcome.arguments) return;
    for (const auto& [name, file] : files_) save(outcome.arguments->read(name), file);
  }

 private:
  std::vector<std::pair<std::string, std::string>> files_;
};

// The outputs that watch a run as it happens.
class Timelines {
 public:
  explicit Timelines(const RunCommand& command)
      : request_(command.traces), advises_(command.advise), has_page_(!command.reports.html.empty()) {}

  void watch(Session& session) {
    files_.emplace(request_, session.sources());
    for (TimelineObserver* observer : files_->observers()) session.device().add_timeline_observer(*observer);
    for (hazard::FindingListener* listener : files_->listeners()) session.checker().add_listener(*listener);
    if (has_page_ || advises_ || !request_.profile.empty()) session.follow_critical_path();
    if (!has_page_) return;
    session.device().add_observer(recorder_);
    session.device().add_timeline_observer(recorder_);
  }

  // Takes from the session what the page needs, so that the session can go.
  void finish(Session& session, const RunReport& report) {
    if (has_page_) page_ = timeline_of(report, recorder_, session.sources(), session.device().buffers());
  }

  void commit(const RunReport& report) { files_->commit(report.critical_paths); }
  const PageTimeline& page() const { return page_; }

 private:
  TraceRequest request_;
  bool advises_;
  bool has_page_;
  std::optional<TraceFiles> files_;
  RunRecorder recorder_;
  PageTimeline page_;
};

// Nothing for an error that is the input's fault.
std::optional<StopReport> stop_for(const std::exception& error) {
  // Ctrl-C reaches the compiler too, which then looks like a compile error.
  if (was_interrupted()) return {{Stop::Reason::Interrupted, "interrupted"}};
  if (dynamic_cast<const UnsupportedSource*>(&error) != nullptr) return {{Stop::Reason::Unsupported, error.what()}};
  if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr) return {{Stop::Reason::Limit, "out of memory"}};
  return std::nullopt;
}

int simulate(const RunCommand& command, const OutputGuard& guard, ReportFiles& reports) {
  Gate gate(command.gate);
  FixOutput fix(command.fix, reports);
  Timelines timelines(command);
  const SuiteCase named = case_at(NamedInput(command.input), command.case_name, command.options, command.request);
  Case given = with_launch_flags(named.plan(), command);
  guard.spare(given);
  std::optional<SavedTensors> saved;
  std::optional<advisor::Advice> advice;
  std::optional<LaunchProgress> progress;
  CaseRun run = run_case(std::move(given), command.options, gate, Purpose::Alone, [&](const Simulator& simulator) {
    guard.spare(simulator.sources());
    saved.emplace(command.saves, simulator.plan());
    // Before the run itself, which then has the last word on the files that a program writes.
    const size_t cpus = std::max(std::thread::hardware_concurrency(), 1U);
    if (command.advise) advice = advisor::advise({simulator}, gate, {cpus, fix.is_wanted()});
    std::optional<PrintingToStandardError> printing;
    if (reports.takes_standard_output()) printing.emplace();
    return run_with_witnesses(simulator, command.witness, named, command.program_arguments, [&](Session& session) {
      timelines.watch(session);
      if (isatty(STDERR_FILENO) != 0) session.device().add_observer(progress.emplace(std::cerr, kProgressInterval));
    });
  });

  Outcome& outcome = run.outcome;
  const auto advice_patch = advice ? advice->deliver(std::array{&outcome.report}, fix.is_wanted()) : std::nullopt;
  std::fflush(stdout);
  if (outcome.session) timelines.finish(*outcome.session, outcome.report);
  const auto write_traces = [&] {
    if (outcome.session) timelines.commit(outcome.report);
    saved->write(outcome);
    gate.save_baselines();
  };
  // Every report gives the help of the verified patch, and so waits for the search, which needs the session gone.
  std::string patch;
  if (fix.is_wanted()) {
    write_traces();
    outcome.session.reset();
    const CaseToFix only{run.simulator.get(), &outcome.report};
    patch = advice_patch ? *advice_patch : fix_races({&only, 1}, 1);
  }
  TextOptions text = reports.text_options();
  text.critical_paths = command.advise || !command.traces.profile.empty();
  write_text(reports.console(), outcome.report, text);
  reports.console().flush();
  if (fix.is_wanted()) fix.write(patch, {&outcome.report, 1});
  reports.write(outcome.report, timelines.page());
  if (!fix.is_wanted()) write_traces();
  return static_cast<int>(outcome.report.verdict());
}

void require_no_output_of_one_run(const RunCommand& command) {
  const std::pair<const char*, bool> options[] = {{"--vcd", !command.traces.vcd.empty()},
                                                  {"--perfetto", !command.traces.perfetto.empty()},
                                                  {"--profile", !command.traces.profile.empty()},
                                                  {"--save", !command.saves.empty()},
                                                  {"--schedule race:", command.witness.replay.has_value()}};
  for (const auto& [name, is_given] : options) {
    if (is_given) throw InputError(fmt::format("{} is about one run, so it takes one --chip", name));
  }
}

// A chip that the input does not suit gets a report that says so, and the others still run.
SuiteCase case_on(const Chip* chip, const RunCommand& command) {
  const NamedInput input(command.input);
  SuiteCase named{.name = case_name(command.input), .input = command.input};
  std::optional<Case> given;
  try {
    named = case_at(input, command.case_name, on_chip(command.options, chip), command.request);
    given = named.plan();
  } catch (const std::runtime_error&) {
    named.plan = [error = std::current_exception()]() -> Case { std::rethrow_exception(error); };
  }
  // The first plan owns the files that an operator's case reads.
  if (given) named.plan = [flagged = with_launch_flags(*given, command), owner = named.plan] { return flagged; };
  named.chip = chip;
  return named;
}

RunReport report_on(const SuiteCase& named, const RunCommand& command, Gate& gate, std::set<std::string>& used) {
  try {
    CaseRun run = run_case(named.plan(), on_chip(command.options, named.chip), gate, Purpose::Alone,
                           [&](const Simulator& simulator) {
                             return run_with_witnesses(simulator, witnesses_on(command.witness, named.chip), named,
                                                       command.program_arguments);
                           });
    used.merge(run.used_suppressions);
    return std::move(run.outcome.report);
  } catch (const std::runtime_error& error) {
    const std::optional<StopReport> stop = stop_for(error);
    return {.name = named.name, .stop = stop, .input_error = stop ? "" : error.what()};
  }
}

// One chip after another. The report files are those of a suite.
int simulate_on_each_chip(const RunCommand& command, const OutputGuard& guard, ReportFiles& files) {
  require_no_output_of_one_run(command);
  Gate gate(command.gate);
  FixOutput fix(command.fix, files);
  std::vector<SuiteCase> cases;
  cases.reserve(command.chips.size());
  for (const Chip* chip : command.chips) cases.push_back(case_on(chip, command));
  spare_inputs(guard, cases, command.options);

  std::vector<RunReport> reports;
  std::set<std::string> used_suppressions;
  for (const SuiteCase& named : cases) {
    std::optional<PrintingToStandardError> printing;
    if (files.takes_standard_output()) printing.emplace();
    gate.begin_chip(named.chip);
    reports.push_back(was_interrupted()
                          ? RunReport{.name = named.name, .stop = {{Stop::Reason::Interrupted, "interrupted"}}}
                          : report_on(named, command, gate, used_suppressions));
    gate.label(reports.back());
    std::fflush(stdout);
  }
  keep_suppressions_unused_by_all(reports, used_suppressions);
  gate.save_baselines();

  const PooledRuns runs{cases, reports, command.options, std::max(std::thread::hardware_concurrency(), 1U)};
  std::optional<std::string> patch = command.advise ? advise_on(runs, gate, files, fix) : std::nullopt;
  if (fix.is_wanted() && !patch) patch = fix_suite(cases, reports, command.options, runs.jobs);
  for (RunReport report : reports) {
    // The advice has been printed once, for all of them.
    std::erase_if(report.findings, [](const FindingReport& finding) { return finding.advice.has_value(); });
    report.advice.reset();
    files.console() << printable(report.label()) << ":\n";
    write_text(files.console(), report, files.text_options());
  }
  files.console().flush();
  if (patch) fix.write(*patch, reports);
  files.write(SuiteReport{reports});
  return static_cast<int>(verdict_of(reports));
}

}  // namespace

int execute(const RunCommand& command) {
  require_program_order(command.witness, command.options);
  stop_device_on_interrupt();
  const OutputGuard guard(files_of(command));
  ReportFiles reports(command.reports);
  try {
    return command.chips.size() > 1 ? simulate_on_each_chip(command, guard, reports)
                                    : simulate(command, guard, reports);
  } catch (const std::exception& error) {
    const std::optional<StopReport> stop = stop_for(error);
    if (!stop) throw;
    const RunReport report{.name = case_name(command.input), .stop = stop};
    write_text(reports.console(), report, reports.text_options());
    reports.write(report);
    return static_cast<int>(report.verdict());
  }
}

}  // namespace ascsim::tool
