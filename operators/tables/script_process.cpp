#include "operators/tables/script_process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "base/stop_signals.h"
#include "base/text.h"
#include "compile/resources.h"

namespace ascsim::tool {
namespace {

constexpr int kPythonChannel = 3;

std::string python_command() {
  const char* chosen = std::getenv("ASCSIM_PYTHON");
  return chosen != nullptr && *chosen != '\0' ? chosen : "python3";
}

Literal::Dict failed_reply(const std::string& cause) { return {{"error", {cause}}}; }

void send_whole(int channel, std::string_view text) {
  while (!text.empty()) {
    const ssize_t sent = send(channel, text.data(), text.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return;  // the missing reply tells of it
    text.remove_prefix(std::max<ssize_t>(sent, 0));
  }
}

}  // namespace

ExpectedValues replied_values(const Literal::Dict& tensor) {
  ExpectedValues values{replied<std::string>(tensor, "file"), replied<std::string>(tensor, "dtype")};
  for (const Literal& extent : replied<Literal::List>(tensor, "shape")) {
    values.shape.push_back(std::get<int64_t>(extent.value));
  }
  return values;
}

Literal::Dict ScriptProcess::ask(const Literal::Dict& request, double seconds) {
  if (owner_ != getpid()) stop();
  if (child_ == 0) {
    if (const std::string cause = start(); !cause.empty()) return failed_reply(cause);
  }
  send_whole(channel_, literal_text({request}) + "\n");
  const std::optional<std::string> line = read_line(seconds);
  if (line && !line->empty()) return std::get<Literal::Dict>(parse_literal(*line).value);
  const std::string words = last_words();
  const int status = stop();
  if (was_interrupted()) return failed_reply("it was interrupted");
  if (!line) return failed_reply(fmt::format("it did not end within {:g} seconds", seconds));
  const std::string how = WIFSIGNALED(status) ? fmt::format("crashed ({})", strsignal(WTERMSIG(status)))
                                              : fmt::format("ended with exit code {}", WEXITSTATUS(status));
  return failed_reply(fmt::format("{} {}{}{}", python_command(), how, words.empty() ? "" : ": ", words));
}

std::string ScriptProcess::start() {
  std::array<std::string, 4> words{python_command(), "-B", (resource_folder() / "python").string(), "PYTHONHASHSEED=0"};
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    return fmt::format("cannot open a channel to Python: {}", std::strerror(errno));
  }
  owner_ = getpid();
  channel_ = ends[0];
  log_ = memfd_create("python", MFD_CLOEXEC);
  const std::array<char*, 4> arguments{words[0].data(), words[1].data(), words[2].data(), nullptr};
  std::vector<char*> environment{words[3].data()};
  for (char** entry = environ; *entry != nullptr; ++entry) environment.push_back(*entry);
  environment.push_back(nullptr);
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, log_, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&files, log_, STDERR_FILENO);
  posix_spawn_file_actions_adddup2(&files, ends[1], kPythonChannel);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  // In a group of its own, so that what a script starts ends with it.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  const int error = posix_spawnp(&child_, arguments[0], &files, &attributes, arguments.data(), environment.data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  close(ends[1]);
  if (error == 0) return {};
  child_ = 0;
  stop();
  return fmt::format("cannot run {}: {}; install Python 3 with NumPy, or name it in ASCSIM_PYTHON", words[0],
                     std::strerror(error));
}

std::optional<std::string> ScriptProcess::read_line(double seconds) const {
  constexpr int kGlanceMilliseconds = 100;
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::duration<double>(seconds);
  std::string line;
  while (!line.ends_with('\n')) {
    if (was_interrupted() || std::chrono::steady_clock::now() > deadline) return std::nullopt;
    pollfd watched{.fd = channel_, .events = POLLIN, .revents = 0};
    if (poll(&watched, 1, kGlanceMilliseconds) <= 0) continue;
    std::array<char, 4096> buffer{};
    const ssize_t count = read(channel_, buffer.data(), buffer.size());
    if (count > 0) {
      line.append(buffer.data(), count);
      continue;
    }
    // The channel closes a moment before the process ends, and its status is wanted.
    siginfo_t ending{};
    if (waitid(P_PID, child_, &ending, WEXITED | WNOHANG | WNOWAIT) != 0 || ending.si_pid != 0) return "";
    poll(nullptr, 0, 1);
  }
  return line;
}

std::string ScriptProcess::last_words() const {
  std::string tail(300, '\0');
  const off_t from = std::max<off_t>(lseek(log_, 0, SEEK_END) - std::ssize(tail), 0);
  tail.resize(std::max<ssize_t>(pread(log_, tail.data(), tail.size(), from), 0));
  tail.erase(tail.find_last_not_of('\n') + 1);
  return printable(tail.substr(tail.rfind('\n') + 1));
}

int ScriptProcess::stop() {
  int status = 0;
  if (child_ != 0 && owner_ == getpid()) {
    kill(-child_, SIGKILL);
    while (waitpid(child_, &status, 0) < 0 && errno == EINTR) continue;
  }
  child_ = 0;
  for (int* descriptor : {&channel_, &log_}) {
    if (*descriptor >= 0) close(*descriptor);
    *descriptor = -1;
  }
  return status;
}

}  // namespace ascsim::tool
