#include "operators/reference/script_process.h"

#include <fmt/core.h>
#include <poll.h>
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
#include <nlohmann/json.hpp>
#include <system_error>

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

Json failed_reply(const std::string& cause) { return {{"error", cause}}; }

void send_whole(int channel, std::string_view text) {
  while (!text.empty()) {
    const ssize_t sent = send(channel, text.data(), text.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return;  // the missing reply tells of it
    text.remove_prefix(std::max<ssize_t>(sent, 0));
  }
}

}  // namespace

Json ScriptProcess::ask(const Json& request, double seconds) {
  if (owner_ != getpid()) stop();
  if (child_ == 0) {
    if (const std::string cause = start(request.value("has_network", false)); !cause.empty())
      return failed_reply(cause);
  }
  send_whole(channel_, request.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n");
  const std::optional<std::string> line = read_line(seconds);
  if (line && !line->empty()) return Json::parse(*line, nullptr, /*allow_exceptions=*/false);
  const std::string words = last_words();
  const int status = stop();
  if (was_interrupted()) return failed_reply("it was interrupted");
  if (!line) return failed_reply(fmt::format("it did not end within {:g} seconds", seconds));
  const std::string how = WIFSIGNALED(status) ? fmt::format("crashed ({})", strsignal(WTERMSIG(status)))
                                              : fmt::format("ended with exit code {}", WEXITSTATUS(status));
  return failed_reply(fmt::format("{} {}{}{}", python_command(), how, words.empty() ? "" : ": ", words));
}

std::string ScriptProcess::start(bool has_network) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    return fmt::format("cannot open a channel to Python: {}", std::strerror(errno));
  }
  owner_ = getpid();
  channel_ = ends[0];
  std::string cause;
  try {
    const MemoryFile no_input;
    const int log = log_.emplace().descriptor();
    // In a group of its own, so that what a script starts ends with it.
    child_ = start_program({.program = python_command(),
                            .arguments = {"-B", resource_folder() / "python"},
                            .descriptors = {{STDIN_FILENO, no_input.descriptor()},
                                            {STDOUT_FILENO, log},
                                            {STDERR_FILENO, log},
                                            {kPythonChannel, ends[1]}},
                            .environment = {{"PYTHONHASHSEED", "0"}},
                            .has_own_group = true,
                            .is_offline = !has_network});
  } catch (const std::system_error& error) {
    stop();
    cause = fmt::format("cannot run {}: {}; install Python 3 with NumPy, or name it in ASCSIM_PYTHON", python_command(),
                        error.code().message());
  }
  close(ends[1]);
  return cause;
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
  std::string tail = log_ ? log_->tail(300) : "";
  tail.erase(tail.find_last_not_of('\n') + 1);
  return printable(tail.substr(tail.rfind('\n') + 1));
}

int ScriptProcess::stop() {
  int status = 0;
  if (child_ != 0 && owner_ == getpid()) {
    kill(-child_, SIGKILL);
    status = wait_for(child_);
  }
  child_ = 0;
  if (channel_ >= 0) close(channel_);
  channel_ = -1;
  log_.reset();
  return status;
}

}  // namespace ascsim::tool
