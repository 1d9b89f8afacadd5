#include "tests/support/command_line.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <system_error>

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
  setenv("ASCSIM_CACHE_DIR", ASCSIM_TEST_CACHE, 1);
  std::vector<char*> arguments{const_cast<char*>(program)};
  for (const std::string& word : words) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addchdir_np(&actions, path().c_str());
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, ".out", O_WRONLY | O_CREAT | O_TRUNC, 0600);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, ".err", O_WRONLY | O_CREAT | O_TRUNC, 0600);
  pid_t process = 0;
  const int error = posix_spawn(&process, program, &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), program);
  return process;
}

CommandResult Workspace::finish(pid_t process) const {
  int status = 0;
  waitpid(process, &status, 0);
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
