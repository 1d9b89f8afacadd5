#pragma once

#include <atomic>
#include <csetjmp>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "sim/core/device_state.h"
#include "sim/core/host_threads.h"

namespace ascsim {

// What becomes of a load or store that page protection has stopped.
enum class PageFault : uint8_t {
  Crash,  // the memory is not the host libraries'
  Retry,
  Step,  // it is open for this one instruction
};

// What the host libraries are told while a program runs.
struct HostEvents {
  std::function<void()> before_forked_exit{};                          // a stop ends a process that the program forked
  std::function<void(const void* from, size_t bytes)> copy_to_host{};  // by memcpy, out of device memory
  // `is_programs` is false for an access that ascsim makes itself.
  std::function<PageFault(uintptr_t address, AccessKind kind, bool is_programs)> page_fault{};
  std::function<void()> after_step{};
  std::function<void()> before_unlock{};  // host code is about to go on
  std::function<void()> on_stop{};        // in an adopted process; it does not return
};

// A program's own host code while it runs, and the ways out of it other than returning. The thread that calls run() is
// the program's main thread. Any thread of the program may end it.
//
// A process that ascsim did not start is adopted instead. Its threads, crashes, forks and end are its own business.
class HostRun {
 public:
  HostRun(DeviceState& device, std::function<void(const Fault&)> report)
      : device_(device), report_(std::move(report)) {}
  ~HostRun();
  HostRun(const HostRun&) = delete;
  HostRun& operator=(const HostRun&) = delete;

  // False if the code did not return. The threads that it starts go on until end_host_code().
  bool run(const std::function<void()>& code);
  void adopt();
  [[noreturn]] void leave();
  [[noreturn]] void fail(Code code, const std::string& message, const void* frame, uintptr_t address);
  [[noreturn]] void stop_at(Stop stop, const void* frame, uintptr_t address);
  void report(Fault fault);
  // For an exception that the program did not catch. It must be the current one.
  void report_uncaught(const void* frame);
  void end();

  const std::optional<Stop>& stop() const { return stop_; }
  void forget_stop() { stop_.reset(); }
  DeviceState& device() const { return device_; }
  // By frame pointers, which is safe on a damaged stack.
  FaultAccess position(const void* frame, uintptr_t address) const;
  // By the unwind tables, which also lead through optimised code and signal handlers.
  SiteId calling_site() const;
  bool is_adopted() const { return is_adopted_; }
  bool must_leave() const;
  bool is_forked() const;

  HostEvents events;
  HostThreads threads;
  std::atomic<bool> is_over = false;  // no thread may go on
  std::atomic<bool> main_runs_host_code = false;

 private:
  void activate();
  static void follow_forks();
  static void after_fork_in_child();

  DeviceState& device_;
  std::function<void(const Fault&)> report_;
  std::optional<Stop> stop_;
  sigjmp_buf* exit_ = nullptr;
  uintptr_t base_frame_ = 0;
  std::atomic<bool> main_must_leave_ = false;  // another thread has called exit()
  pid_t process_ = 0;
  bool is_adopted_ = false;
  bool has_main_thread_ = false;  // a fork has only the thread that made it
};

// Lets one thread of a program at a time use the device. A thread whose program has ended goes no further.
class HostLock {
 public:
  HostLock();
  ~HostLock();
  HostLock(const HostLock&) = delete;
  HostLock& operator=(const HostLock&) = delete;
};

// `start` is called, under a HostLock, whenever host code needs a HostRun and there is none. It may be null.
void start_host_on_demand(void (*start)());

bool in_host_code();
// And not within a call of the host libraries.
bool in_programs_code();
bool in_adopted_process();
bool on_main_host_thread();
// Whether the program, and not ascsim, has forked this process.
bool in_forked_program();

// With no host code running, these three throw std::logic_error.
[[noreturn]] void fail_in_host(Code code, const std::string& message, const void* frame, uintptr_t address);
[[noreturn]] void stop_host(Stop::Reason reason, const std::string& message, const void* frame);
// Files the fault under the host's calling line. The program goes on.
void report_in_host(Fault fault);
// That line. The caller holds a HostLock.
SiteId host_site();

// Ends host code if a stop has been asked for, or if another thread has ended the program.
void check_host_stop(const void* frame, uintptr_t address = 0);
void note_host_copy(const void* to, const void* from, size_t bytes);
// For a signal handler.
PageFault on_page_fault(uintptr_t address, AccessKind kind);
void on_step_made();
// Ends the program for good, where HostRun::leave() lets its other threads go on while it exits.
[[noreturn]] void abandon_host_code();
// Waits for a launch that is under way, and ends the program's other threads. Says whether there were any.
bool end_host_code();

// Safe in a signal handler.
void request_stop(Stop::Reason reason);
// The stop that was asked for, if any; it is handed out once.
std::optional<Stop> take_requested_stop();

// While one lives, a crash on this thread outside kernel code is the simulator's own, not the program's.
class SimulatorScope {
 public:
  SimulatorScope();
  ~SimulatorScope();
  SimulatorScope(const SimulatorScope&) = delete;
  SimulatorScope& operator=(const SimulatorScope&) = delete;

 private:
  bool was_in_simulator_;
  bool borrows_signals_;
};

}  // namespace ascsim
