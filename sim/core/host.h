#pragma once

#include <csetjmp>
#include <functional>
#include <optional>
#include <string>

#include "sim/core/machine.h"

namespace ascsim {

// A program's own host code while it runs, and the ways out of it other than returning.
class HostRun {
 public:
  HostRun(Machine& machine, std::function<void(const Fault&)> report) : machine_(machine), report_(std::move(report)) {}

  bool run(const std::function<void()>& code);
  [[noreturn]] void leave();
  [[noreturn]] void fail(Code code, const std::string& message, const void* frame, uintptr_t address);
  [[noreturn]] void stop_at(Stop::Reason reason, const std::string& message, const void* frame);
  const std::optional<Stop>& stop() const { return stop_; }

 private:
  Party position(const void* frame, uintptr_t address) const;

  Machine& machine_;
  std::function<void(const Fault&)> report_;
  std::optional<Stop> stop_;
  sigjmp_buf* exit_ = nullptr;
  uintptr_t base_frame_ = 0;
};

bool in_host_code();
// With no host code running, these two throw std::logic_error.
[[noreturn]] void fail_in_host(Code code, const std::string& message, const void* frame, uintptr_t address);
[[noreturn]] void stop_host(Stop::Reason reason, const std::string& message, const void* frame);
// Ends host code if a stop has been asked for.
void check_host_stop(const void* frame);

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
  HostRun* interrupted_;
};

}  // namespace ascsim
