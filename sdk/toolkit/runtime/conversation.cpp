// Reads the request, and sees to it that the driver gets a reply however the program ends.
#include <execinfo.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstring>
#include <exception>

#include "ascsim/host_platform.h"
#include "ascsim/toolkit/archive.h"
#include "runtime.h"

namespace ascsim::toolkit {
namespace {

constexpr rlim_t kMostMemory = rlim_t{8} << 30;

std::string cause_of(int signal) {
  switch (signal) {
    case SIGFPE: return "it divided by zero";
    case SIGSEGV:
    case SIGBUS: return "it used a bad address";
    case SIGABRT: return "it aborted";
    case SIGXCPU: return "it was still running after " + std::to_string(kMostProcessorSeconds) + " s";
    default: return strsignal(signal);
  }
}

// Not safe in a handler, but the program is lost anyway, and the driver copes with a missing reply.
void on_signal(int signal) {
  alarm(kMostProcessorSeconds);
  reply().stack = current_stack(3, true);
  finish(Reply::Outcome::Crashed, cause_of(signal));
}

void on_termination() {
  reply().stack = current_stack(2);
  try {
    if (const std::exception_ptr thrown = std::current_exception()) std::rethrow_exception(thrown);
  } catch (const std::exception& error) {
    finish(Reply::Outcome::Crashed, std::string("it threw an exception: ") + error.what());
  } catch (...) {
    finish(Reply::Outcome::Crashed, "it threw an exception");
  }
  finish(Reply::Outcome::Crashed, cause_of(SIGABRT));
}

// Before the operator's statics.
__attribute__((constructor(101))) void guard_program() {
  reply().stage = "start-up code";
  // The first call loads a library, which a broken heap would not survive.
  void* frame = nullptr;
  backtrace(&frame, 1);

  static char spare_stack[256 << 10];
  stack_t stack{};
  stack.ss_sp = spare_stack;
  stack.ss_size = sizeof spare_stack;
  sigaltstack(&stack, nullptr);
  struct sigaction action {};
  action.sa_handler = on_signal;
  action.sa_flags = SA_ONSTACK | SA_RESETHAND;
  for (const int signal : {SIGFPE, SIGSEGV, SIGBUS, SIGILL, SIGTRAP, SIGABRT, SIGXCPU}) {
    sigaction(signal, &action, nullptr);
  }
  std::set_terminate(on_termination);

  const rlimit seconds{kMostProcessorSeconds, kMostProcessorSeconds + 2};
  const rlimit memory{kMostMemory, kMostMemory};
  setrlimit(RLIMIT_CPU, &seconds);
  setrlimit(RLIMIT_AS, &memory);
}

Request read_request() {
  std::string bytes;
  char piece[4096];
  for (ssize_t count = 0; (count = read(STDIN_FILENO, piece, sizeof piece)) > 0;) bytes.append(piece, count);
  return unpacked<Request>(bytes);
}

}  // namespace

const Request& request() {
  static const Request request = read_request();
  return request;
}

Reply& reply() {
  static Reply reply;
  return reply;
}

std::vector<uint64_t> current_stack(int frames_to_skip, bool is_fault) {
  void* frames[64];
  const int count = backtrace(frames, std::size(frames));
  std::vector<uint64_t> stack;
  for (int i = frames_to_skip; i < count; ++i) {
    stack.push_back(reinterpret_cast<uintptr_t>(frames[i]) - (is_fault && stack.empty() ? 0 : 1));
  }
  return stack;
}

void finish(Reply::Outcome outcome, const std::string& cause) {
  reply().outcome = outcome;
  reply().cause = cause;
  reply().logged = take_logged_errors();
  const std::string bytes = packed(reply());
  std::fflush(nullptr);
  _exit(write(kReplyDescriptor, bytes.data(), bytes.size()) == static_cast<ssize_t>(bytes.size()) ? 0 : 1);
}

}  // namespace ascsim::toolkit

namespace ascsim::abi {

Platform platform() {
  const toolkit::Request& request = toolkit::request();
  return {request.vector_cores, request.ub_bytes, request.high_level_uses_registers, request.npu_arch};
}

PlatformPart platform_part() {
  const toolkit::PartMessage& part = toolkit::request().part;
  return {part.name.c_str(), part.series.c_str(), part.clock_mhz, part.l2_bytes, part.memory_bytes};
}

void unsupported(const char* what) {
  toolkit::reply().stack = toolkit::current_stack(2);
  toolkit::finish(toolkit::Reply::Outcome::Unsupported, what);
}

}  // namespace ascsim::abi
