#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <fstream>
#include <iostream>
#include <map>
#include <system_error>

#include "base/input_error.h"
#include "base/process.h"
#include "base/stop_signals.h"
#include "base/text.h"
#include "compile/cache.h"
#include "driver/commands.h"
#include "library/exec_record.h"
#include "library/exec_summary.h"

namespace ascsim::tool {
namespace {

std::atomic<pid_t> executed_child = 0;

// As a shell would give it.
int status_of_command(const ExecCommand& command, const std::filesystem::path& folder, const ReportFiles& files) {
  constexpr int kSignalBase = 128;
  Command child{.program = command.words.front(),
                .arguments = {command.words.begin() + 1, command.words.end()},
                .environment = {{kExecVariable, folder}}};
  if (files.takes_standard_output()) child.descriptors[STDOUT_FILENO] = STDERR_FILENO;
  if (const Chip* chip = command.settings.device.chip) child.environment["ASCSIM_CHIP"] = chip->own_name();
  // ascsim ignores these, and the command would inherit that.
  for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, [](int /*signal*/) {});
  catch_interrupts([] {
    if (executed_child > 0) kill(executed_child, SIGTERM);
  });
  try {
    executed_child = start_program(child);
  } catch (const std::system_error& error) {
    throw InputError(fmt::format("cannot run {}: {}", child.program, error.code().message()));
  }
  const int status = wait_for(executed_child);
  executed_child = 0;
  return WIFEXITED(status) ? WEXITSTATUS(status) : kSignalBase + WTERMSIG(status);
}

void print_summary(const ExecSummary& summary, const ReportFiles& files) {
  std::ostream& out = files.console();
  TextOptions text = files.text_options();
  text.verdict = false;
  std::map<std::string, uint64_t> skipped;
  for (const RunReport& report : summary.reports) {
    if (report.skipped.empty()) {
      write_text(out, report, text);
    } else {
      ++skipped[report.skipped];
    }
  }
  for (const Extent& extent : summary.extents) write_extent(out, extent, false, "launch");
  for (const auto& [reason, tests] : skipped)
    out << counted(tests, "test") << " skipped: " << printable(reason) << '\n';
  for (const RunReport& report : summary.reports) {
    if (report.skipped.empty()) out << verdict_line_of(report, text);
  }
  out.flush();
}

}  // namespace

int execute(const ExecCommand& command) {
  if (command.words.empty()) throw InputError("expected a command after --, as in `ascsim exec -- ctest`");
  const OutputGuard guard(command.given.files);
  Gate gate(command.settings.gate);
  ReportFiles files(command.reports);
  const Cache scratch;
  ProcessSettings settings = command.settings;
  settings.exec_folder = std::filesystem::absolute(scratch.scratch());
  write_exec_settings(settings);
  if (!std::ofstream(log_in(settings.exec_folder)))
    throw InputError("cannot write in " + settings.exec_folder.string());

  const int status = status_of_command(command, settings.exec_folder, files);
  const ExecSummary summary = summarise_exec(settings, fmt::to_string(fmt::join(command.words, " ")), status, gate);
  print_summary(summary, files);
  files.write(SuiteReport{summary.reports, summary.extents});
  gate.save_baselines();
  return static_cast<int>(verdict_of(summary.reports));
}

}  // namespace ascsim::tool
