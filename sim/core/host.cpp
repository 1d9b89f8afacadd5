#include "sim/core/host.h"

#include <atomic>
#include <stdexcept>

#include "sim/core/core.h"
#include "sim/core/signals.h"

namespace ascsim {
namespace {

constexpr int64_t kBasicBlocksBetweenChecks = 1 << 16;
constexpr int kNoStop = -1;

constinit thread_local HostRun* current_host = nullptr;
std::atomic<int> requested_stop{kNoStop};

HostRun& host_or_throw(const std::string& message) {
  if (current_host == nullptr) throw std::logic_error(message);
  return *current_host;
}

}  // namespace

bool HostRun::run(const std::function<void()>& code) {
  catch_signals_on_this_thread();
  sigjmp_buf exit;
  sigjmp_buf* const outer_exit = std::exchange(exit_, &exit);
  const uintptr_t outer_frame = std::exchange(base_frame_, reinterpret_cast<uintptr_t>(__builtin_frame_address(0)));
  HostRun* const outer_host = std::exchange(current_host, this);
  volatile bool returned = false;
  if (sigsetjmp(exit, 0) == 0) {
    try {
      code();
      returned = true;
    } catch (const std::exception& error) {
      report_({Code::Crash, Severity::Error, std::string("uncaught exception in host code: ") + error.what()});
    } catch (...) {
      report_({Code::Crash, Severity::Error, "uncaught exception in host code"});
    }
  }
  current_host = outer_host;
  exit_ = outer_exit;
  base_frame_ = outer_frame;
  return returned;
}

void HostRun::leave() {
  if (running.core != nullptr) {
    running.core->die({Code::Crash, Severity::Error, "the kernel called exit()", running.core->position()});
  }
  if (exit_ == nullptr) throw std::logic_error("no host code is running");
  siglongjmp(*exit_, 1);
}

Party HostRun::position(const void* frame, uintptr_t address) const {
  constexpr uintptr_t kLargestStack = uintptr_t{1} << 28;
  const auto innermost = reinterpret_cast<uintptr_t>(frame);
  // Library code may use the frame pointer for anything.
  const uintptr_t depth = base_frame_ - innermost < kLargestStack ? base_frame_ - innermost : 0;
  return {{.site = machine_.sites.capture(frame, {innermost, depth}, address), .api = "host code"},
          std::nullopt,
          "is here"};
}

void HostRun::fail(Code code, const std::string& message, const void* frame, uintptr_t address) {
  report_({code, Severity::Error, message + " (in host code)", position(frame, address)});
  leave();
}

void HostRun::stop_at(Stop::Reason reason, const std::string& message, const void* frame) {
  stop_ = Stop{reason, message, {position(frame, 0)}};
  leave();
}

bool in_host_code() { return current_host != nullptr; }

void fail_in_host(Code code, const std::string& message, const void* frame, uintptr_t address) {
  host_or_throw(message).fail(code, message, frame, address);
}

void stop_host(Stop::Reason reason, const std::string& message, const void* frame) {
  host_or_throw(message).stop_at(reason, message, frame);
}

void check_host_stop(const void* frame) {
  running.turn_ends_at = running.basic_blocks + kBasicBlocksBetweenChecks;
  if (!in_host_code()) return;
  if (const std::optional<Stop> stop = take_requested_stop()) stop_host(stop->reason, stop->message, frame);
}

void request_stop(Stop::Reason reason) { requested_stop = static_cast<int>(reason); }

std::optional<Stop> take_requested_stop() {
  if (requested_stop.load(std::memory_order_relaxed) == kNoStop) return std::nullopt;
  const auto reason = static_cast<Stop::Reason>(requested_stop.exchange(kNoStop));
  return Stop{reason, reason == Stop::Reason::Timeout ? "the time limit was reached" : "the run was interrupted", {}};
}

SimulatorScope::SimulatorScope() : interrupted_(std::exchange(current_host, nullptr)) {
  catch_signals_on_this_thread();
}
SimulatorScope::~SimulatorScope() { current_host = interrupted_; }

}  // namespace ascsim
