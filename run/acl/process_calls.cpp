// A kernel binary is linked to call these in place of the C library, so that a program cannot end or replace the
// process that it shares with ascsim, close ascsim's files, or hide from its time limit. A binary that
// is executed has the process to itself, and gets the C library's own.
#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <pthread.h>
#include <unistd.h>

#include <chrono>
#include <climits>
#include <csignal>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <string_view>
#include <thread>
#include <vector>

#include "base/descriptors.h"
#include "base/stop_signals.h"
#include "run/acl/host_state.h"
#include "sim/core/host.h"
#include "sim/core/host_threads.h"
#include "sim/core/running.h"

namespace ascsim::tool {
namespace {

// Returns only in a forked process, which may go on to run another program.
void check_exec(const char* program) {
  if (in_adopted_process()) return;
  if (!in_forked_program()) {
    stop_host(Stop::Reason::Unsupported, fmt::format("ascsim does not follow a program through exec (of {})", program),
              __builtin_frame_address(0));
  }
  if (host_state().program_name != program && std::string_view(program) != "/proc/self/exe") return;
  host_state().forks->promise_report(
      "ascsim cannot run a program again by exec, as it asked to; for death tests, use the style `fast`");
  _exit(EXIT_FAILURE);
}

// Up to and with the null pointer.
std::vector<char*> listed_arguments(const char* first, va_list& others) {
  std::vector<char*> arguments{const_cast<char*>(first)};
  while (arguments.back() != nullptr) arguments.push_back(va_arg(others, char*));
  return arguments;
}

bool is_ascsims(int descriptor) {
  return in_host_code() && !in_adopted_process() && host_state().process->owns(descriptor);
}

sigset_t without_own_signals(sigset_t signals) {
  if (in_adopted_process()) return signals;
  sigdelset(&signals, host_thread_signal());
  sigdelset(&signals, time_limit_signal());
  return signals;
}

// By name, since libascsim.so has a `__cxa_atexit` of its own.
template <class Function>
Function* function_of_c_library(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_DEFAULT, name));
}

}  // namespace

void end_program(int status, Ending ending) {
  if (in_adopted_process() && running.core == nullptr) {
    if (ending == Ending::Exit) std::exit(status);
    if (ending == Ending::QuickExit) std::quick_exit(status);
    _exit(status);
  }
  HostState& state = host_state();
  if (!in_host_code()) state.device.leave_host();
  if (in_forked_program()) {
    run_exit_handlers(ending);
    if (ending == Ending::Exit) std::fflush(nullptr);
    _exit(status);
  }
  const HostLock lock;
  state.exit_status = status;
  state.ending = ending;
  state.device.leave_host();
}

void run_exit_handlers(Ending ending) {
  if (ending == Ending::Immediate) return;
  HostState& state = host_state();
  // A handler may add handlers.
  for (auto& handlers = ending == Ending::Exit ? state.exit_handlers : state.quick_exit_handlers; !handlers.empty();) {
    const HostState::ExitHandler handler = handlers.back();
    handlers.pop_back();
    handler.run(handler.argument);
  }
  if (ending != Ending::Exit) return;
  std::cout.flush();
  std::cerr.flush();
}

extern "C" {

[[noreturn]] void __wrap_exit(int status) { end_program(status, Ending::Exit); }
[[noreturn]] void __wrap_quick_exit(int status) { end_program(status, Ending::QuickExit); }
[[noreturn]] void __wrap__exit(int status) { end_program(status, Ending::Immediate); }
[[noreturn]] void __wrap__Exit(int status) { end_program(status, Ending::Immediate); }

int __wrap___cxa_atexit(void (*run)(void*), void* argument, void* binary) {
  if (in_adopted_process())
    return function_of_c_library<decltype(__wrap___cxa_atexit)>("__cxa_atexit")(run, argument, binary);
  const HostLock lock;
  host_state().exit_handlers.push_back({run, argument});
  return 0;
}

int __wrap___cxa_at_quick_exit(void (*run)(void*), void* binary) {
  if (in_adopted_process())
    return function_of_c_library<decltype(__wrap___cxa_at_quick_exit)>("__cxa_at_quick_exit")(run, binary);
  const HostLock lock;
  host_state().quick_exit_handlers.push_back({run, nullptr});
  return 0;
}

// A program whose main thread ends goes on until its last one does.
[[noreturn]] void __wrap_pthread_exit(void* result) {
  if (!on_main_host_thread()) pthread_exit(result);
  while (count_host_threads() > 0) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  end_program(0, Ending::Exit);
}

int __wrap_execve(const char* path, char* const* arguments, char* const* environment) {
  check_exec(path);
  return execve(path, arguments, environment);
}

int __wrap_execvpe(const char* file, char* const* arguments, char* const* environment) {
  check_exec(file);
  return execvpe(file, arguments, environment);
}

int __wrap_fexecve(int file, char* const* arguments, char* const* environment) {
  check_exec("an open file");
  return fexecve(file, arguments, environment);
}

int __wrap_execv(const char* path, char* const* arguments) { return __wrap_execve(path, arguments, environ); }
int __wrap_execvp(const char* file, char* const* arguments) { return __wrap_execvpe(file, arguments, environ); }

int __wrap_execl(const char* path, const char* first, ...) {
  va_list others;
  va_start(others, first);
  const std::vector<char*> arguments = listed_arguments(first, others);
  va_end(others);
  return __wrap_execv(path, arguments.data());
}

int __wrap_execlp(const char* file, const char* first, ...) {
  va_list others;
  va_start(others, first);
  const std::vector<char*> arguments = listed_arguments(first, others);
  va_end(others);
  return __wrap_execvp(file, arguments.data());
}

int __wrap_execle(const char* path, const char* first, ...) {
  va_list others;
  va_start(others, first);
  const std::vector<char*> arguments = listed_arguments(first, others);
  char* const* environment = va_arg(others, char* const*);
  va_end(others);
  return __wrap_execve(path, arguments.data(), environment);
}

int __wrap_close(int descriptor) { return is_ascsims(descriptor) ? 0 : close(descriptor); }

int __wrap_close_range(unsigned first, unsigned last, int flags) {
  for (const int descriptor : open_descriptors()) {
    const auto number = static_cast<unsigned>(descriptor);
    if (number < first || number > last || is_ascsims(descriptor)) continue;
    // glibc has close_range and its CLOSE_RANGE_CLOEXEC only from 2.34.
    constexpr int kOnlyAtExec = 4;
    if ((flags & kOnlyAtExec) != 0) {
      fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    } else {
      close(descriptor);
    }
  }
  return 0;
}

void __wrap_closefrom(int first) { __wrap_close_range(first, UINT_MAX, 0); }

int __wrap_pthread_sigmask(int how, const sigset_t* signals, sigset_t* before) {
  if (signals == nullptr) return pthread_sigmask(how, nullptr, before);
  const sigset_t allowed = without_own_signals(*signals);
  return pthread_sigmask(how, &allowed, before);
}

int __wrap_sigprocmask(int how, const sigset_t* signals, sigset_t* before) {
  if (signals == nullptr) return sigprocmask(how, nullptr, before);
  const sigset_t allowed = without_own_signals(*signals);
  return sigprocmask(how, &allowed, before);
}

}  // extern "C"
}  // namespace ascsim::tool
