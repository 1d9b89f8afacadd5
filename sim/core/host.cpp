#include "sim/core/host.h"

#include <pthread.h>
#include <unistd.h>
#include <unwind.h>

#include <atomic>
#include <boost/container/static_vector.hpp>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <mutex>
#include <stdexcept>

#include "sim/core/core.h"
#include "sim/core/host_threads.h"
#include "sim/core/signals.h"
#include "sim/memory/memory_limits.h"

namespace ascsim {
namespace {

constexpr int64_t kBasicBlocksBetweenChecks = 1 << 16;
constexpr int kNoStop = -1;
constexpr uintptr_t kLargestStack = uintptr_t{1} << 28;

// These belong to the process and not to a device, since signal handlers and fork handlers use them while there is
// none.
std::atomic<HostRun*> active_host = nullptr;
std::atomic<int> requested_stop{kNoStop};
std::mutex device_mutex;
std::atomic<void (*)()> host_starter = nullptr;

// What the calling thread is doing.
constinit thread_local bool in_simulator = false;
constinit thread_local bool is_main_thread = false;
constinit thread_local int lock_depth = 0;

HostRun& host_or_throw(const std::string& message) {
  if (active_host == nullptr) const HostLock starts_one;
  if (!in_host_code()) throw std::logic_error(message);
  return *active_host;
}

void lock_device() {
  if (lock_depth == 0) device_mutex.lock();
  ++lock_depth;
}

void unlock_device() {
  if (--lock_depth == 0) device_mutex.unlock();
}

// The program's own business, as a death test expects.
[[noreturn]] void abort_program(const std::string& message) {
  std::fprintf(stderr, "%s\n", message.c_str());
  std::signal(SIGABRT, SIG_DFL);
  std::abort();
}

void on_interruption(const Interruption& at) {
  HostRun* const host = active_host;
  if (host == nullptr || in_simulator || lock_depth > 0) return;
  running.turn_ends_at = 0;
  // Anywhere else the thread may hold a lock of the C library, so it is left to the hook of its next basic block.
  if (!at.is_blocked && !host->device().images.contains(at.address)) return;
  if (is_main_thread) return check_host_stop(at.frame, at.address);
  end_this_thread();
}

void on_thread_signal(int /*signal*/, siginfo_t* /*info*/, void* context) {
  const int saved_errno = errno;
  on_interruption(interruption_in(context));
  errno = saved_errno;
}

[[noreturn]] void on_terminate() {
  if (!in_host_code() || !std::current_exception()) std::abort();
  const HostLock lock;
  active_host.load()->report_uncaught(__builtin_frame_address(0));
  active_host.load()->leave();
}

}  // namespace

void HostRun::after_fork_in_child() {
  unlock_device();
  HostRun* const host = active_host;
  if (host == nullptr || host->is_adopted_) return;
  host->has_main_thread_ = is_main_thread;
  if (in_host_code()) return;
  // The fork is ascsim's own, and the program goes on in it.
  host->process_ = getpid();
  host->threads.begin(on_thread_signal);
}

void HostRun::follow_forks() {
  [[maybe_unused]] static const int kOnce = pthread_atfork(lock_device, unlock_device, after_fork_in_child);
}

void HostRun::adopt() {
  follow_forks();
  catch_page_faults();
  is_adopted_ = true;
  active_host = this;
}

void HostRun::activate() {
  follow_forks();
  std::set_terminate(on_terminate);
  process_ = getpid();
  in_simulator = is_main_thread = has_main_thread_ = true;
  main_must_leave_ = is_over = false;
  threads.begin(on_thread_signal);
  active_host = this;
}

bool HostRun::must_leave() const { return is_over || (is_main_thread && main_must_leave_); }
bool HostRun::is_forked() const { return !is_adopted_ && getpid() != process_; }

HostRun::~HostRun() {
  if (active_host == this) end_host_code();
}

bool HostRun::run(const std::function<void()>& code) {
  catch_signals_on_this_thread();
  if (active_host != this) activate();
  sigjmp_buf exit;
  exit_ = &exit;
  base_frame_ = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  volatile bool returned = false;
  main_runs_host_code = true;
  if (sigsetjmp(exit, 1) == 0 && !must_leave()) {
    in_simulator = false;
    if (requested_stop != kNoStop) threads.keep_interrupting_main();
    try {
      code();
      returned = true;
    } catch (...) {
      lock_device();
      report_uncaught(nullptr);
      unlock_device();
    }
  }
  in_simulator = true;
  main_runs_host_code = false;
  threads.stop_interrupting_main();
  exit_ = nullptr;
  return !main_must_leave_.exchange(false) && !is_over && returned;
}

void HostRun::leave() {
  if (running.core != nullptr) {
    running.core->die({Code::Crash, Severity::Error, "the kernel called exit()", running.core->position()});
  }
  if (!in_host_code()) throw std::logic_error("no host code is running");
  if (is_adopted_) events.on_stop();
  if (in_forked_program() && events.before_forked_exit) events.before_forked_exit();
  if (in_forked_program() || !has_main_thread_) _exit(EXIT_FAILURE);
  if (!is_main_thread) main_must_leave_ = true;
  while (lock_depth > 0) unlock_device();
  if (is_main_thread) siglongjmp(*exit_, 1);
  if (main_runs_host_code) threads.keep_interrupting_main();
  wait_to_be_ended();
}

FaultAccess HostRun::position(const void* frame, uintptr_t address) const {
  const auto innermost = reinterpret_cast<uintptr_t>(frame);
  const uintptr_t base = is_main_thread ? base_frame_ : top_of_this_stack();
  // Library code may use the frame pointer for anything.
  const uintptr_t depth = base - innermost < kLargestStack ? base - innermost : 0;
  return {
      {.site = device_.sites.capture(frame, {innermost, depth}, address), .api = kHostCode}, std::nullopt, "is here"};
}

SiteId HostRun::calling_site() const {
  constexpr size_t kMostFrames = 48;
  struct Walk {
    uintptr_t base;
    boost::container::static_vector<uintptr_t, kMostFrames> addresses{};
  } walk{is_main_thread ? base_frame_ : 0};
  const auto visit = [](_Unwind_Context* context, void* data) {
    auto& [base, addresses] = *static_cast<Walk*>(data);
    int was_interrupted = 0;
    const uintptr_t address = _Unwind_GetIPInfo(context, &was_interrupted);
    const uintptr_t frame = _Unwind_GetCFA(context);
    const bool is_ascsims = frame > base && frame - base < kLargestStack;
    if (address == 0 || is_ascsims || addresses.size() == kMostFrames) return _URC_END_OF_STACK;
    addresses.push_back(was_interrupted != 0 ? address : address - 1);
    return _URC_NO_REASON;
  };
  _Unwind_Backtrace(visit, &walk);
  return device_.sites.intern({walk.addresses.data(), walk.addresses.size()});
}

void HostRun::report(Fault fault) {
  fault.first = {{.site = calling_site(), .api = kHostCode}, std::nullopt, "is here"};
  report_(fault);
}

void HostRun::report_uncaught(const void* frame) {
  std::string message = "uncaught exception in host code";
  try {
    throw;
  } catch (const std::bad_alloc& error) {
    release_memory_reserve();
    stop_ = Stop{Stop::Reason::Limit, message_of(error), {}};
    if (in_forked_program()) leave();
    is_over = true;
    return;
  } catch (const std::exception& error) {
    message += std::string(": ") + error.what();
  } catch (...) {
    message += ", of an unknown type";
  }
  if (in_forked_program()) abort_program(message);
  is_over = true;
  report_({Code::Crash, Severity::Error, message, frame != nullptr ? position(frame, 0) : FaultAccess{}});
}

void HostRun::fail(Code code, const std::string& message, const void* frame, uintptr_t address) {
  if (in_forked_program()) abort_program(message);
  const HostLock lock;
  is_over = true;
  report_({code, Severity::Error, message + " (in host code)", position(frame, address)});
  leave();
}

void HostRun::stop_at(Stop stop, const void* frame, uintptr_t address) {
  const HostLock lock;
  is_over = !is_adopted_;
  stop.positions = {position(frame, address)};
  if (is_adopted_) stop.positions.front().issue.site = calling_site();
  stop_ = std::move(stop);
  leave();
}

void HostRun::end() {
  // A signal cuts a sleep short, so a program may come to its end before it has noticed the stop.
  std::optional<Stop> late = take_requested_stop();
  if (!stop_) stop_ = std::move(late);
}

HostLock::HostLock() {
  lock_device();
  if (void (*const start)() = host_starter; start != nullptr && active_host == nullptr && lock_depth == 1) start();
  HostRun* const host = active_host;
  if (lock_depth == 1 && host != nullptr && !in_simulator && host->must_leave()) host->leave();
}

HostLock::~HostLock() {
  if (HostRun* const host = active_host; host != nullptr && lock_depth == 1) {
    if (host->events.before_unlock) host->events.before_unlock();
    host->device().gm.close_opened();
  }
  unlock_device();
}

void start_host_on_demand(void (*start)()) { host_starter = start; }

bool in_adopted_process() {
  const HostRun* const host = active_host;
  return host != nullptr ? host->is_adopted() : host_starter != nullptr;
}

bool in_host_code() { return active_host != nullptr && !in_simulator; }
bool in_programs_code() { return in_host_code() && lock_depth == 0; }
bool on_main_host_thread() { return is_main_thread; }

size_t count_host_threads() {
  const HostRun* const host = active_host;
  return (host != nullptr ? host->threads.others() : HostThreads().others()).size();
}

bool in_forked_program() {
  const HostRun* const host = active_host;
  return host != nullptr && host->is_forked();
}

void fail_in_host(Code code, const std::string& message, const void* frame, uintptr_t address) {
  if (in_adopted_process()) {
    std::fprintf(stderr, "%s\n", message.c_str());
    std::abort();
  }
  host_or_throw(message).fail(code, message, frame, address);
}

void stop_host(Stop::Reason reason, const std::string& message, const void* frame) {
  host_or_throw(message).stop_at({reason, message, {}}, frame, 0);
}

void report_in_host(Fault fault) {
  HostRun& host = host_or_throw(fault.message);
  const HostLock lock;
  host.report(std::move(fault));
}

SiteId host_site() { return in_host_code() ? active_host.load()->calling_site() : kNoSite; }

void check_host_stop(const void* frame, uintptr_t address) {
  running.turn_ends_at = running.basic_blocks + kBasicBlocksBetweenChecks;
  HostRun* const host = active_host;
  if (host == nullptr || host->is_adopted() || in_simulator) return;
  if (requested_stop == kNoStop && !host->must_leave()) return;
  // First, so that a launch on another thread gets the stop.
  const HostLock lock;
  if (std::optional<Stop> stop = take_requested_stop()) host->stop_at(std::move(*stop), frame, address);
}

void note_host_copy(const void* to, const void* from, size_t bytes) {
  const HostRun* const host = active_host;
  if (host == nullptr || in_simulator) return;
  const GlobalMemory& gm = host->device().gm;
  if (!gm.owns(reinterpret_cast<uintptr_t>(from)) || gm.owns(reinterpret_cast<uintptr_t>(to))) return;
  const HostLock lock;
  if (host->events.copy_to_host) host->events.copy_to_host(from, bytes);
}

PageFault on_page_fault(uintptr_t address, AccessKind kind) {
  const HostRun* const host = active_host;
  if (host == nullptr || !host->events.page_fault) return PageFault::Crash;
  return host->events.page_fault(address, kind, in_programs_code());
}

void on_step_made() {
  const HostLock lock;
  if (const HostRun* const host = active_host; host != nullptr && host->events.after_step) host->events.after_step();
}

void abandon_host_code() {
  HostRun& host = host_or_throw("no host code is running");
  host.is_over = true;
  host.leave();
}

bool end_host_code() {
  HostRun* const host = active_host;
  if (host == nullptr) return false;
  host->is_over = true;
  lock_device();
  host->end();
  unlock_device();
  const bool had_threads = host->threads.end();
  host->device().gm.open_all();
  active_host = nullptr;
  return had_threads;
}

void request_stop(Stop::Reason reason) {
  requested_stop = static_cast<int>(reason);
  const HostRun* const host = active_host;
  if (host != nullptr && host->main_runs_host_code) host->threads.keep_interrupting_main();
}

std::optional<Stop> take_requested_stop() {
  if (requested_stop.load(std::memory_order_relaxed) == kNoStop) return std::nullopt;
  const auto reason = static_cast<Stop::Reason>(requested_stop.exchange(kNoStop));
  return Stop{reason, reason == Stop::Reason::Timeout ? "the time limit was reached" : "the run was interrupted", {}};
}

SimulatorScope::SimulatorScope()
    : was_in_simulator_(std::exchange(in_simulator, true)),
      borrows_signals_(active_host != nullptr && in_adopted_process()) {
  borrows_signals_ ? borrow_signals() : catch_signals_on_this_thread();
}

SimulatorScope::~SimulatorScope() {
  if (borrows_signals_) return_signals();
  in_simulator = was_in_simulator_;
}

}  // namespace ascsim
