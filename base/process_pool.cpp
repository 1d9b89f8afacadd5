#include "base/process_pool.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <map>
#include <utility>

#include "base/process.h"
#include "base/stop_signals.h"

namespace ascsim::tool {
namespace {

using Clock = std::chrono::steady_clock;

constexpr off_t kOutputKept = 8 << 10;

const Fork* fork_of_job = nullptr;  // in the process of a job

struct Child {
  Clock::time_point start = Clock::now();
  MemoryFile output;
  Fork fork{"a case"};
};

class Pool {
 public:
  Pool() {
    sigemptyset(&awaited_);
    for (const int signal : {SIGCHLD, SIGINT, SIGTERM, SIGHUP}) sigaddset(&awaited_, signal);
    std::signal(SIGCHLD, SIG_DFL);  // a caller that ignores it would have the children reaped unseen
    sigprocmask(SIG_BLOCK, &awaited_, &usual_);
  }
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  ~Pool() {
    signal_all(SIGKILL);
    sigprocmask(SIG_SETMASK, &usual_, nullptr);
  }

  size_t running() const { return children_.size(); }
  bool interrupted() const { return interrupted_; }

  void start(size_t index, const std::function<std::string(size_t)>& job) {
    std::fflush(nullptr);
    const Child& child = children_[index];
    // A group of its own takes in the compiler too. Both sides set it, since either may run first.
    setpgid(child.fork.child(), 0);
    if (child.fork.is_child()) be_child(child, [&] { return job(index); });
  }

  void await(const std::function<void(size_t, const ProcessEnd&)>& on_end) {
    constexpr timespec kPatience{5, 0};
    const int signal = sigtimedwait(&awaited_, nullptr, interrupted_ ? &kPatience : nullptr);
    if (signal < 0 && errno == EAGAIN) signal_all(SIGKILL);
    if (signal > 0 && signal != SIGCHLD) interrupt();
    for (auto entry = children_.begin(); entry != children_.end();) {
      const Child& child = entry->second;
      int status = 0;
      if (waitpid(child.fork.child(), &status, WNOHANG) == 0) {
        ++entry;
        continue;
      }
      kill(-child.fork.child(), SIGKILL);  // whatever it left running
      const ProcessEnd end{status == 0 ? child.fork.answer() : "", child.output.tail(kOutputKept), status,
                           std::chrono::duration<double>(Clock::now() - child.start).count(), interrupted_};
      const size_t index = entry->first;
      entry = children_.erase(entry);
      on_end(index, end);
    }
  }

 private:
  void interrupt() {
    if (!std::exchange(interrupted_, true)) {
      interrupted_at_ = Clock::now();
      signal_all(SIGTERM);
    } else if (Clock::now() - interrupted_at_ > std::chrono::duration<double>(kSecondsOfOneInterrupt)) {
      signal_all(SIGKILL);
    }
  }

  [[noreturn]] void be_child(const Child& child, const std::function<std::string()>& job) const noexcept {
    sigprocmask(SIG_SETMASK, &usual_, nullptr);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(child.output.descriptor(), STDOUT_FILENO);
    dup2(child.output.descriptor(), STDERR_FILENO);
    fork_of_job = &child.fork;
    end_job(job());
  }

  void signal_all(int signal) const {
    for (const auto& entry : children_) kill(-entry.second.fork.child(), signal);
  }

  sigset_t awaited_{};
  sigset_t usual_{};
  std::map<size_t, Child> children_;
  bool interrupted_ = false;
  Clock::time_point interrupted_at_;
};

}  // namespace

void end_job(const std::string& result) {
  std::fflush(stdout);
  fork_of_job->set_answer(result);
  _exit(0);
}

void run_in_processes(size_t count, size_t at_once, const std::function<std::string(size_t)>& job,
                      const std::function<void(size_t, const ProcessEnd&)>& on_end) {
  if (was_interrupted()) return;
  bool interrupted = false;
  {
    Pool pool;
    for (size_t next = 0; (next < count && !pool.interrupted()) || pool.running() > 0;) {
      while (next < count && pool.running() < at_once && !pool.interrupted()) pool.start(next++, job);
      pool.await(on_end);
    }
    interrupted = pool.interrupted();
  }
  // The pool took a signal that was meant for the whole command.
  if (interrupted && !was_interrupted()) std::raise(SIGINT);
}

}  // namespace ascsim::tool
