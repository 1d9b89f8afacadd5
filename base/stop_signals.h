// Ctrl-C and the time limit, turned into an orderly stop.
#pragma once

#include <sys/types.h>

#include <csignal>
#include <ctime>
#include <utility>
#include <vector>

namespace ascsim::tool {

// The exit code of a command that was stopped.
inline constexpr int kNoVerdictCode = 3;

// From here on, the first Ctrl-C or SIGTERM only calls `stop`, in a signal handler. A later one ends the process.
void catch_interrupts(void (*stop)() = nullptr);
bool was_interrupted();
// A signal to a whole group arrives once by itself and once passed on. Those this close together count as one.
inline constexpr double kSecondsOfOneInterrupt = 0.5;

// Raises time_limit_signal() after so many seconds, unless they are 0.
class TimeLimit {
 public:
  TimeLimit(double seconds, void (*on_timeout)(int));
  TimeLimit(const TimeLimit&) = delete;
  TimeLimit& operator=(const TimeLimit&) = delete;
  ~TimeLimit();

 private:
  timer_t timer_{};
};

// A program must not block it.
int time_limit_signal();

// Has the system kill this process if it is still here some seconds after this time limit, unless that is 0.
class KillDeadline {
 public:
  explicit KillDeadline(double time_limit);
  KillDeadline(const KillDeadline&) = delete;
  KillDeadline& operator=(const KillDeadline&) = delete;
  ~KillDeadline();
};

// Stops the clocks of the time limit and of kill_after(), for work that is not the run's own.
class PausedLimits {
 public:
  PausedLimits();
  PausedLimits(const PausedLimits&) = delete;
  PausedLimits& operator=(const PausedLimits&) = delete;
  ~PausedLimits();

 private:
  pid_t process_;
  std::vector<std::pair<timer_t, itimerspec>> left_;
};

// Has the system kill this process after so many seconds, whatever it is doing; 0 calls that off. Each call replaces
// the one before.
void kill_after(double seconds);

}  // namespace ascsim::tool
