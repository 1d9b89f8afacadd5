// Reaches the threads of a host program wherever they are, even in a call that never returns.
#pragma once

#include <sys/types.h>

#include <atomic>
#include <csignal>
#include <cstddef>
#include <cstdint>
#include <ctime>
#include <set>

namespace ascsim {

// The signal that does so. A program must not block it.
int host_thread_signal();

class HostThreads {
 public:
  // On the main thread, before the program starts. `on_signal` runs on the interrupted thread.
  void begin(void (*on_signal)(int, siginfo_t*, void*));

  // Now, and then every few milliseconds. Both are safe in a signal handler, and do nothing unless a program runs.
  void keep_interrupting_main() const;
  void stop_interrupting_main() const;

  // The threads that the program has started and that still run, without the calling one.
  std::set<pid_t> others() const;
  // Interrupts them until each has called end_this_thread(), for a second at most. Says whether there were any.
  bool end();

 private:
  void set_interruption_period(long nanoseconds) const;

  std::set<pid_t> before_program_;
  pid_t main_ = 0;
  timer_t timer_{};
  std::atomic<pid_t> timer_owner_ = 0;  // in a fork, the id names no timer or another one
};

// Of the program that is running.
size_t count_host_threads();

// Nothing is unwound, and no destructor runs.
[[noreturn]] void end_this_thread();
[[noreturn]] void wait_to_be_ended();

uintptr_t top_of_this_stack();

}  // namespace ascsim
