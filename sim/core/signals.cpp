#include "sim/core/signals.h"

#include <ucontext.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <memory>
#include <new>

#include "sim/core/core.h"
#include "sim/core/host.h"
#include "sim/memory/memory_limits.h"

namespace ascsim {
namespace {

constexpr size_t kSignalStackBytes = size_t{256} << 10;

// Kept from the heap until memory runs out, so that the run can still be reported.
constexpr size_t kMemoryReserveBytes = size_t{16} << 20;
std::atomic<void*> memory_reserve = nullptr;

const char* describe(int signal, const siginfo_t& info) {
  if (signal == SIGFPE) return "integer division by zero, or one that overflows";
  if (signal == SIGABRT) return "abort() was called";
  if (signal == SIGILL || signal == SIGTRAP) return "a trap or an illegal instruction was reached";
  const auto address = reinterpret_cast<uintptr_t>(info.si_addr);
  if (running.core != nullptr && running.core->device().stacks.contains(address)) {
    return "stack overflow, or an access far outside a local array";
  }
  return "an access through an invalid pointer";
}

void on_signal(int signal, siginfo_t* info, void* context) {
  const Interruption at = interruption_in(context);
  if (Core* core = running.core) {
    core->note_interruption(at.address, at.frame);
    core->die({Code::Crash, Severity::Error, describe(signal, *info), {core->here(Pipe::S)}});
  }
  if (in_host_code() && !in_forked_program()) fail_in_host(Code::Crash, describe(signal, *info), at.frame, at.address);
  // A fault of ours must not pass for a verdict, and a forked process dies as its parent expects.
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

// No exception can leave a kernel's stack.
void on_allocation_failure() {
  if (!in_host_code() && release_memory_reserve() && running.core != nullptr) {
    running.core->stop_launch(Stop::Reason::Limit, out_of_memory_message());
  }
  throw std::bad_alloc();
}

}  // namespace

Interruption interruption_in(const void* context) {
  const mcontext_t& cpu = static_cast<const ucontext_t*>(context)->uc_mcontext;
#if defined(__x86_64__)
  return {static_cast<uintptr_t>(cpu.gregs[REG_RIP]), reinterpret_cast<const void*>(cpu.gregs[REG_RBP]),
          cpu.gregs[REG_RAX] == -EINTR};
#elif defined(__aarch64__)
  return {cpu.pc, reinterpret_cast<const void*>(cpu.regs[29]), static_cast<int64_t>(cpu.regs[0]) == -EINTR};
#else
#error "ascsim runs on x86-64 and AArch64"
#endif
}

bool release_memory_reserve() {
  void* const reserve = memory_reserve.exchange(nullptr);
  const bool had_one = reserve != nullptr;
  std::free(reserve);
  return had_one;
}

void catch_signals_on_this_thread() {
  if (memory_reserve == nullptr) memory_reserve = std::malloc(kMemoryReserveBytes);
  std::set_new_handler(on_allocation_failure);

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
