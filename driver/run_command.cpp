#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <thread>

#include "base/input_error.h"
#include "base/stop_signals.h"
#include "compile/compiler.h"
#include "driver/commands.h"
#include "operators/selection.h"
#include "rerun/advice/advise.h"
#include "rerun/fix/fixer.h"
#include "run/cases/argument_flags.h"
#include "run/cases/case_reader.h"
#include "run/suite/case_run.h"
#include "traces/page_timeline.h"

namespace ascsim::tool {
namespace {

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
  CaseRun run = run_case(std::move(given), command.options, gate, Purpose::Alone, [&](const Simulator& simulator) {
    guard.spare(simulator.sources());
    saved.emplace(command.saves, simulator.plan());
    // Before the run itself, which then has the last word on the files that a program writes.
    const size_t cpus = std::max(std::thread::hardware_concurrency(), 1U);
    if (command.advise) advice = advisor::advise({simulator}, gate, {cpus, fix.is_wanted()});
    std::optional<PrintingToStandardError> printing;
    if (reports.takes_standard_output()) printing.emplace();
    return run_with_witnesses(simulator, command.witness, named, command.program_arguments,
                              [&](Session& session) { timelines.watch(session); });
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

}  // namespace

int execute(const RunCommand& command) {
  require_program_order(command.witness, command.options);
  stop_device_on_interrupt();
  const OutputGuard guard(files_of(command));
  ReportFiles reports(command.reports);
  try {
    return simulate(command, guard, reports);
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
