// There are three processes. The first is the one that the user started, and only waits. The second, the guardian, has
// a session of its own, so that it outlives a signal to the whole group; it inherits every orphan. The third works.
#include "base/supervisor.h"

#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <new>
#include <optional>
#include <sstream>
#include <string>
#include <utility>

#include "base/stop_signals.h"

namespace ascsim::tool {
namespace {

// How long the worker has to stop and write its reports, once it has been told to.
constexpr unsigned kSecondsToObey = 10;
// Has the guardian kill the worker.
constexpr int kGiveUp = SIGUSR1;

// In memory that the three share.
struct WorkerEnd {
  std::optional<int> code;    // that the command returned
  std::optional<int> status;  // as waitpid() gives it
};

pid_t parent_of(const std::filesystem::path& process) {
  std::stringstream stat;
  stat << std::ifstream(process / "stat").rdbuf();
  // The name before these fields may hold anything.
  std::istringstream fields(stat.str().substr(stat.str().rfind(')') + 1));
  char state = 0;
  pid_t parent = 0;
  fields >> state >> parent;
  return parent;
}

// Each round makes children of the grandchildren.
void kill_descendants() {
  for (pid_t ended = 0; (ended = waitpid(-1, nullptr, WNOHANG)) >= 0;) {
    if (ended > 0) continue;
    bool killed_any = false;
    std::error_code no_proc;
    for (const auto& entry : std::filesystem::directory_iterator("/proc", no_proc)) {
      const pid_t process = std::atoi(entry.path().filename().c_str());
      if (process > 0 && parent_of(entry.path()) == getpid() && kill(process, SIGKILL) == 0) killed_any = true;
    }
    if (!killed_any) return;
    waitpid(-1, nullptr, 0);
  }
}

[[noreturn]] void guard(pid_t worker, pid_t first, sigset_t awaited, WorkerEnd& end) {
  sigaddset(&awaited, kGiveUp);
  sigprocmask(SIG_BLOCK, &awaited, nullptr);
  setsid();
  prctl(PR_SET_PDEATHSIG, kGiveUp);
  if (getppid() != first) kill(worker, SIGKILL);
  while (!end.status) {
    const int signal = sigwaitinfo(&awaited, nullptr);
    if (signal > 0 && signal != SIGCHLD) kill(worker, signal == kGiveUp ? SIGKILL : signal);
    int status = 0;
    for (pid_t ended = 0; (ended = waitpid(-1, &status, WNOHANG)) > 0;) {
      if (ended == worker) end.status = status;
    }
  }
  kill_descendants();
  _exit(0);
}

std::string cause_of_end(std::optional<int> status) {
  if (status && WIFEXITED(*status)) {
    return fmt::format("the program ended ascsim's process with status {}, in a way that ascsim cannot follow",
                       WEXITSTATUS(*status));
  }
  if (status && WTERMSIG(*status) != SIGKILL) return fmt::format("the run died: {}", strsignal(WTERMSIG(*status)));
  return "the run was killed: from outside, for lack of memory, or because it did not stop at its time limit";
}

int await_guardian(pid_t guardian, sigset_t awaited, const WorkerEnd& end) {
  sigaddset(&awaited, SIGALRM);
  sigprocmask(SIG_BLOCK, &awaited, nullptr);
  bool was_told_to_stop = false;
  while (waitpid(guardian, nullptr, WNOHANG) == 0) {
    siginfo_t info{};
    const int signal = sigwaitinfo(&awaited, &info);
    if (signal <= 0 || signal == SIGCHLD) continue;
    // What the terminal sends reaches the worker by itself.
    if (signal == SIGALRM || info.si_code != SI_KERNEL) kill(guardian, signal == SIGALRM ? kGiveUp : signal);
    if (!std::exchange(was_told_to_stop, true) && info.si_code != SI_KERNEL) alarm(kSecondsToObey);
  }
  if (end.code) return *end.code;
  const std::string cause = was_told_to_stop ? "interrupted" : cause_of_end(end.status);
  std::fprintf(stderr, "ascsim: error: no verdict: %s\n", cause.c_str());
  return kNoVerdictCode;
}

}  // namespace

bool is_being_debugged() {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word;) {
    if (word == "TracerPid:") return status >> word && word != "0";
  }
  return false;
}

int supervise(const std::function<int()>& command) {
  void* const shared = mmap(nullptr, sizeof(WorkerEnd), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED || is_being_debugged()) return command();
  WorkerEnd& end = *new (shared) WorkerEnd;

  std::signal(SIGCHLD, SIG_DFL);  // a caller that ignores it would have the children reaped unseen
  sigset_t awaited;
  sigset_t usual;
  sigemptyset(&awaited);
  for (const int signal : {SIGCHLD, SIGINT, SIGTERM}) sigaddset(&awaited, signal);
  sigprocmask(SIG_BLOCK, &awaited, &usual);
  const auto work = [&] {
    sigprocmask(SIG_SETMASK, &usual, nullptr);
    return *(end.code = command());
  };

  const pid_t first = getpid();
  const pid_t guardian = fork();
  if (guardian < 0) return work();
  if (guardian > 0) return await_guardian(guardian, awaited, end);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  const pid_t worker = fork();
  if (worker > 0) guard(worker, first, awaited, end);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  return work();
}

}  // namespace ascsim::tool
