#include "sim/core/host_threads.h"

#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <ctime>
#include <filesystem>
#include <set>
#include <string>
#include <thread>

namespace ascsim {
namespace {

constexpr std::chrono::nanoseconds kInterruptionPeriod = std::chrono::milliseconds(5);
constexpr std::chrono::seconds kLongestWaitForThreads{1};

std::set<pid_t> other_threads() {
  std::set<pid_t> threads;
  std::error_code no_proc;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/task", no_proc)) {
    threads.insert(std::stoi(entry.path().filename()));
  }
  threads.erase(gettid());
  return threads;
}

}  // namespace

int host_thread_signal() { return SIGRTMAX - 2; }

void HostThreads::begin(void (*on_signal)(int, siginfo_t*, void*)) {
  before_program_ = other_threads();
  main_ = gettid();
  struct sigaction action {};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO;
  sigaction(host_thread_signal(), &action, nullptr);

  sigevent event{};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = host_thread_signal();
  event._sigev_un._tid = main_;
  if (timer_create(CLOCK_MONOTONIC, &event, &timer_) == 0) timer_owner_ = getpid();
}

void HostThreads::set_interruption_period(long nanoseconds) const {
  const itimerspec setting{{0, nanoseconds}, {0, nanoseconds}};
  timer_settime(timer_, 0, &setting, nullptr);
}

void HostThreads::keep_interrupting_main() const {
  if (timer_owner_ != getpid()) return;
  set_interruption_period(kInterruptionPeriod.count());
  tgkill(getpid(), main_, host_thread_signal());
}

void HostThreads::stop_interrupting_main() const {
  if (timer_owner_ == getpid()) set_interruption_period(0);
}

std::set<pid_t> HostThreads::others() const {
  std::set<pid_t> threads = other_threads();
  std::erase_if(threads, [this](pid_t thread) { return before_program_.contains(thread); });
  return threads;
}

bool HostThreads::end() {
  if (timer_owner_.exchange(0) == getpid()) timer_delete(timer_);
  const auto deadline = std::chrono::steady_clock::now() + kLongestWaitForThreads;
  std::set<pid_t> threads = others();
  const bool had_threads = !threads.empty();
  for (; !threads.empty() && std::chrono::steady_clock::now() < deadline; threads = others()) {
    for (const pid_t thread : threads) tgkill(getpid(), thread, host_thread_signal());
    std::this_thread::sleep_for(kInterruptionPeriod);
  }
  return had_threads;
}

void end_this_thread() {
  for (;;) syscall(SYS_exit, 0);
}

void wait_to_be_ended() {
  sigset_t others;
  sigfillset(&others);
  sigdelset(&others, host_thread_signal());
  for (;;) sigsuspend(&others);
}

uintptr_t top_of_this_stack() {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return 0;
  void* bottom = nullptr;
  size_t size = 0;
  pthread_attr_getstack(&attributes, &bottom, &size);
  pthread_attr_destroy(&attributes);
  return reinterpret_cast<uintptr_t>(bottom) + size;
}

}  // namespace ascsim
