#include "sim/core/host_threads.h"

#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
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

void (*interruption_handler)(const Interruption&) = nullptr;
std::set<pid_t> threads_before_program;
pid_t main_thread = 0;
timer_t interruption_timer{};
std::atomic<pid_t> timer_owner = 0;  // in a fork, the id names no timer or another one

std::set<pid_t> other_threads() {
  std::set<pid_t> threads;
  std::error_code no_proc;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/task", no_proc)) {
    threads.insert(std::stoi(entry.path().filename()));
  }
  threads.erase(gettid());
  return threads;
}

std::set<pid_t> program_threads() {
  std::set<pid_t> threads = other_threads();
  std::erase_if(threads, [](pid_t thread) { return threads_before_program.contains(thread); });
  return threads;
}

void on_thread_signal(int /*signal*/, siginfo_t* /*info*/, void* context) {
  const int saved_errno = errno;
  interruption_handler(interruption_in(context));
  errno = saved_errno;
}

void set_interruption_period(long nanoseconds) {
  const itimerspec setting{{0, nanoseconds}, {0, nanoseconds}};
  timer_settime(interruption_timer, 0, &setting, nullptr);
}

}  // namespace

int host_thread_signal() { return SIGRTMAX - 2; }

void begin_host_threads(void (*on_interruption)(const Interruption&)) {
  interruption_handler = on_interruption;
  threads_before_program = other_threads();
  main_thread = gettid();
  struct sigaction action {};
  action.sa_sigaction = &on_thread_signal;
  action.sa_flags = SA_SIGINFO;
  sigaction(host_thread_signal(), &action, nullptr);

  sigevent event{};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = host_thread_signal();
  event._sigev_un._tid = main_thread;
  if (timer_create(CLOCK_MONOTONIC, &event, &interruption_timer) == 0) timer_owner = getpid();
}

void keep_interrupting_main_thread() {
  if (timer_owner != getpid()) return;
  set_interruption_period(kInterruptionPeriod.count());
  tgkill(getpid(), main_thread, host_thread_signal());
}

void stop_interrupting_main_thread() {
  if (timer_owner == getpid()) set_interruption_period(0);
}

size_t count_host_threads() { return program_threads().size(); }

bool end_host_threads() {
  if (timer_owner.exchange(0) == getpid()) timer_delete(interruption_timer);
  const auto deadline = std::chrono::steady_clock::now() + kLongestWaitForThreads;
  std::set<pid_t> threads = program_threads();
  const bool had_threads = !threads.empty();
  for (; !threads.empty() && std::chrono::steady_clock::now() < deadline; threads = program_threads()) {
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
