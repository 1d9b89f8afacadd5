#include "tests/support/command_line.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/process.h"

namespace ascsim::test {
namespace {

constexpr const char* kReportFile = ".report.json";

}  // namespace

std::vector<std::string> CommandResult::codes() const {
  std::vector<std::string> codes;
  for (const nlohmann::json& finding : report.at("findings")) codes.push_back(finding.at("code"));
  return codes;
}

std::ostream& operator<<(std::ostream& out, const CommandResult& result) {
  return out << "exit code " << result.exit_code << "\n--- standard output\n"
             << result.out << "--- standard error\n"
             << result.err;
}

Workspace::Workspace() : Workspace(ASCSIM_EXECUTABLE) {}

CommandResult Workspace::shell(const std::string& script) const {
  return finish(spawn("/bin/sh", {"-c", "ascsim=$0\n" + script, executable_}));
}

pid_t Workspace::start(const Words& words) const { return spawn(executable_.c_str(), words); }

pid_t Workspace::spawn(const char* program, const Words& words) const {
  const auto opened = [&](const char* name) {
    return open((path() / name).c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
  };
  const tool::Command command{.program = program,
                              .arguments = words,
                              .descriptors = {{STDOUT_FILENO, opened(".out")}, {STDERR_FILENO, opened(".err")}},
                              .environment = {{"ASCSIM_CACHE_DIR", ASCSIM_TEST_CACHE}},
                              .folder = path()};
  const pid_t process = tool::start_program(command);
  for (const auto& [theirs, ours] : command.descriptors) close(ours);
  return process;
}

CommandResult Workspace::finish(pid_t process) const {
  const int status = tool::wait_for(process);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), read(".out"), read(".err"), nullptr};
}

CommandResult Workspace::with_report(const std::string& command, Words words) const {
  std::filesystem::remove(path() / kReportFile);
  words.insert(words.begin(), {command, "--json", kReportFile});
  CommandResult result = ascsim(words);
  if (has(kReportFile)) result.report = nlohmann::json::parse(read(kReportFile));
  return result;
}

}  // namespace ascsim::test
