#include "sim/core/signals.h"

#include <fmt/core.h>
#include <ucontext.h>

#include <csignal>
#include <memory>

#include "sim/core/core.h"
#include "sim/core/host.h"

namespace ascsim {
namespace {

constexpr size_t kSignalStackBytes = size_t{256} << 10;

struct Interruption {
  uintptr_t address;
  const void* frame;
};

Interruption interruption_in(const ucontext_t& context) {
#if defined(__x86_64__)
  const greg_t* registers = context.uc_mcontext.gregs;
  return {static_cast<uintptr_t>(registers[REG_RIP]), reinterpret_cast<const void*>(registers[REG_RBP])};
#elif defined(__aarch64__)
  return {context.uc_mcontext.pc, reinterpret_cast<const void*>(context.uc_mcontext.regs[29])};
#else
#error "ascsim runs on x86-64 and AArch64"
#endif
}

const char* describe(int signal, const siginfo_t& info) {
  if (signal == SIGFPE) return "integer division by zero, or one that overflows";
  if (signal == SIGABRT) return "abort() was called";
  if (signal == SIGILL || signal == SIGTRAP) return "a trap or an illegal instruction was reached";
  const auto address = reinterpret_cast<uintptr_t>(info.si_addr);
  if (running.core != nullptr && running.core->machine().stacks.contains(address)) {
    return "stack overflow, or an access far outside a local array";
  }
  return "an access through an invalid pointer";
}

void on_signal(int signal, siginfo_t* info, void* context) {
  const Interruption at = interruption_in(*static_cast<const ucontext_t*>(context));
  if (Core* core = running.core) {
    core->note_interruption(at.address, at.frame);
    core->die({Code::Crash, Severity::Error, describe(signal, *info), {core->here(Pipe::S)}});
  }
  if (in_host_code()) fail_in_host(Code::Crash, describe(signal, *info), at.frame, at.address);
  // Neither a kernel's nor a program's: a fault of ours must not pass for a verdict.
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

void catch_signals_on_this_thread() {
  // Handlers need a stack of their own to survive an overflow.
  static thread_local std::unique_ptr<std::byte[]> stack;
  if (stack) return;
  stack.reset(new std::byte[kSignalStackBytes]);
  const stack_t alternate{stack.get(), 0, kSignalStackBytes};
  sigaltstack(&alternate, nullptr);

  struct sigaction action {};
  action.sa_sigaction = &on_signal;
  // The handler never returns, so the signal must not stay blocked.
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT}) sigaction(signal, &action, nullptr);
}

}  // namespace ascsim
