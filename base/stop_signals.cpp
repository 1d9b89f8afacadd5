#include "base/stop_signals.h"

#include <unistd.h>

#include <atomic>
#include <chrono>
#include <cmath>
#include <system_error>

namespace ascsim::tool {
namespace {

constexpr double kSecondsPastTimeLimit = 5;

std::atomic<double> interrupted_at = 0;
std::atomic<void (*)()> stop_work = nullptr;

void on_interrupt(int /*signal*/) {
  const double now = std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
  if (was_interrupted() && now - interrupted_at > kSecondsOfOneInterrupt) {
    _exit(kNoVerdictCode);
  }
  if (was_interrupted()) return;
  interrupted_at = now;
  if (void (*const stop)() = stop_work) stop();
}

void handle(int signal, void (*handler)(int)) {
  struct sigaction action {};
  action.sa_handler = handler;
  action.sa_flags = SA_ONSTACK | SA_RESTART;
  // What the handler raises must find the interrupted code, and not the handler.
  sigfillset(&action.sa_mask);
  sigaction(signal, &action, nullptr);
}

// Those of this process: a forked child inherits none.
std::vector<timer_t>& live_timers() {
  static std::vector<timer_t> timers;
  static pid_t owner = getpid();
  if (std::exchange(owner, getpid()) != getpid()) timers.clear();
  return timers;
}

timer_t timer_for(int signal) {
  sigevent event{};
  event.sigev_notify = SIGEV_SIGNAL;
  event.sigev_signo = signal;
  timer_t timer{};
  if (timer_create(CLOCK_MONOTONIC, &event, &timer) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot set the time limit");
  }
  live_timers().push_back(timer);
  return timer;
}

void arm(timer_t timer, double seconds) {
  constexpr int64_t kNanoseconds = 1'000'000'000;
  const auto delay = static_cast<int64_t>(std::ceil(seconds * kNanoseconds));
  const itimerspec setting{{}, {delay / kNanoseconds, delay % kNanoseconds}};
  timer_settime(timer, 0, &setting, nullptr);
}

}  // namespace

void catch_interrupts(void (*stop)()) {
  stop_work = stop;
  handle(SIGINT, on_interrupt);
  handle(SIGTERM, on_interrupt);
}

bool was_interrupted() { return interrupted_at != 0; }

// Programs use SIGALRM themselves.
int time_limit_signal() { return SIGRTMAX - 1; }

TimeLimit::TimeLimit(double seconds, void (*on_timeout)(int)) : timer_(timer_for(time_limit_signal())) {
  handle(time_limit_signal(), on_timeout);
  arm(timer_, seconds);
}

TimeLimit::~TimeLimit() {
  if (std::erase(live_timers(), timer_) != 0) timer_delete(timer_);
}

KillDeadline::KillDeadline(double time_limit) { kill_after(time_limit > 0 ? time_limit + kSecondsPastTimeLimit : 0); }
KillDeadline::~KillDeadline() { kill_after(0); }

PausedLimits::PausedLimits() : process_(getpid()) {
  constexpr itimerspec kDisarmed{};
  for (timer_t timer : live_timers()) timer_settime(timer, 0, &kDisarmed, &left_.emplace_back(timer, kDisarmed).second);
}

PausedLimits::~PausedLimits() {
  // In a fork, the same ids name other timers.
  if (getpid() != process_) return;
  for (const auto& [timer, left] : left_) timer_settime(timer, 0, &left, nullptr);
}

void kill_after(double seconds) {
  static timer_t timer{};
  static pid_t owner = 0;
  if (std::exchange(owner, getpid()) != getpid()) timer = timer_for(SIGKILL);
  arm(timer, seconds);
}

}  // namespace ascsim::tool
