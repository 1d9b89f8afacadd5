#include "sim/core/signals.h"

#include <ucontext.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <new>
#include <utility>

#include "sim/core/core.h"
#include "sim/core/host.h"
#include "sim/memory/memory_limits.h"

namespace ascsim {
namespace {

constexpr size_t kSignalStackBytes = size_t{256} << 10;

// Kept from the heap until memory runs out, so that the run can still be reported.
constexpr size_t kMemoryReserveBytes = size_t{16} << 20;
std::atomic<void*> memory_reserve = nullptr;

constexpr std::array kFatalSignals{SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};

// What an adopted process had before ours.
struct ProgramsHandlers {
  struct sigaction page_faults {};
  struct sigaction traps {};
  std::array<struct sigaction, NSIG> during_launch{};
  stack_t stack{};
  std::new_handler allocation_failure = nullptr;
};
ProgramsHandlers programs_handlers;

#if defined(__x86_64__)
constexpr greg_t kTrapFlag = 0x100;
constexpr bool kCanStep = true;

AccessKind kind_of_fault(const ucontext_t& context) {
  constexpr greg_t kWriteBit = 2;
  return (context.uc_mcontext.gregs[REG_ERR] & kWriteBit) != 0 ? AccessKind::Write : AccessKind::Read;
}

void begin_step(ucontext_t& context) { context.uc_mcontext.gregs[REG_EFL] |= kTrapFlag; }

bool end_step(ucontext_t& context) {
  greg_t& flags = context.uc_mcontext.gregs[REG_EFL];
  return (std::exchange(flags, flags & ~kTrapFlag) & kTrapFlag) != 0;
}
#else
constexpr bool kCanStep = false;

// The syndrome register is in one of the records behind the general ones.
AccessKind kind_of_fault(const ucontext_t& context) {
  constexpr uint32_t kSyndromeMagic = 0x45535201;
  constexpr uint64_t kWriteBit = 1 << 6;
  struct Record {
    uint32_t magic;
    uint32_t size;
    uint64_t syndrome;
  } record{};
  const auto& records = context.uc_mcontext.__reserved;
  for (size_t at = 0; at + sizeof record <= sizeof records; at += record.size) {
    std::memcpy(&record, records + at, sizeof record);
    if (record.magic == kSyndromeMagic && (record.syndrome & kWriteBit) != 0) return AccessKind::Write;
    if (record.size == 0) break;
  }
  return AccessKind::Read;
}

void begin_step(ucontext_t& /*context*/) {}
bool end_step(ucontext_t& /*context*/) { return false; }
#endif

// Whether it came from the host libraries' page protection, and the code can go on.
bool answer_page_fault(int signal, const siginfo_t& info, ucontext_t& context) {
  const int saved_errno = errno;
  PageFault answer = PageFault::Crash;
  if (signal == SIGTRAP && end_step(context)) {
    on_step_made();
    answer = PageFault::Retry;
  } else if (signal == SIGSEGV && info.si_code == SEGV_ACCERR) {
    answer = on_page_fault(reinterpret_cast<uintptr_t>(info.si_addr), kind_of_fault(context));
  }
  if (answer == PageFault::Step) begin_step(context);
  errno = saved_errno;
  return answer != PageFault::Crash;
}

void pass_signal_to(const struct sigaction& action, int signal, siginfo_t* info, void* context) {
  const bool is_function = action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN;
  if (!is_function || (action.sa_flags & SA_RESETHAND) != 0) std::signal(signal, SIG_DFL);
  if (!is_function) {
    std::raise(signal);
  } else if ((action.sa_flags & SA_SIGINFO) != 0) {
    action.sa_sigaction(signal, info, context);
  } else {
    action.sa_handler(signal);
  }
}

void on_programs_page_fault(int signal, siginfo_t* info, void* context) {
  if (answer_page_fault(signal, *info, *static_cast<ucontext_t*>(context))) return;
  pass_signal_to(signal == SIGTRAP ? programs_handlers.traps : programs_handlers.page_faults, signal, info, context);
}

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
  if (answer_page_fault(signal, *info, *static_cast<ucontext_t*>(context))) return;
  const Interruption at = interruption_in(context);
  if (Core* core = running.core) {
    // Code that has no hooks may be the first to use a view.
    UbArena& ub = core->device().ub_arena;
    if (signal == SIGSEGV && ub.is_in_closed_view(reinterpret_cast<uintptr_t>(info->si_addr)) && ub.open_views())
      return;
    core->note_interruption(at.address, at.frame);
    core->die({Code::Crash, Severity::Error, describe(signal, *info), {core->here(Pipe::S)}});
  }
  if (in_host_code() && in_adopted_process())
    return pass_signal_to(programs_handlers.during_launch.at(signal), signal, info, context);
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

std::new_handler catch_allocation_failures() {
  if (memory_reserve == nullptr) memory_reserve = std::malloc(kMemoryReserveBytes);
  return std::set_new_handler(on_allocation_failure);
}

// Handlers need a stack of their own to survive an overflow.
void use_signal_stack(std::byte* stack, stack_t* before) {
  const stack_t alternate{stack, 0, kSignalStackBytes};
  sigaltstack(&alternate, before);
}

// The handler may never return, so the signal must not stay blocked.
void handle_signal(int signal, void (*handler)(int, siginfo_t*, void*), int flags, struct sigaction* before) {
  struct sigaction action {};
  action.sa_sigaction = handler;
  action.sa_flags = SA_SIGINFO | SA_NODEFER | flags;
  sigaction(signal, &action, before);
}

bool is_handled_by(int signal, void (*handler)(int, siginfo_t*, void*)) {
  struct sigaction now {};
  sigaction(signal, nullptr, &now);
  return now.sa_sigaction == handler;
}

bool reaches_host_libraries(int signal) {
  return is_handled_by(signal, on_signal) || is_handled_by(signal, on_programs_page_fault);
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
  catch_allocation_failures();
  static thread_local std::unique_ptr<std::byte[]> stack;
  if (stack) return;
  stack.reset(new std::byte[kSignalStackBytes]);
  use_signal_stack(stack.get(), nullptr);
  for (const int signal : kFatalSignals) handle_signal(signal, on_signal, SA_ONSTACK, nullptr);
}

void borrow_signals() {
  programs_handlers.allocation_failure = catch_allocation_failures();
  // Launches take turns, and a thread's own would be gone by the time that its destructors launch.
  static auto* const stack = new std::byte[kSignalStackBytes];
  use_signal_stack(stack, &programs_handlers.stack);
  for (const int signal : kFatalSignals) {
    handle_signal(signal, on_signal, SA_ONSTACK, &programs_handlers.during_launch.at(signal));
  }
}

void return_signals() {
  for (const int signal : kFatalSignals) {
    // Another thread may have set a new one meanwhile.
    if (is_handled_by(signal, on_signal)) sigaction(signal, &programs_handlers.during_launch.at(signal), nullptr);
  }
  sigaltstack(&programs_handlers.stack, nullptr);
  std::set_new_handler(programs_handlers.allocation_failure);
}

// Not on the program's own signal stack, which may be too small for writing a finding.
void catch_page_faults() {
  handle_signal(SIGSEGV, on_programs_page_fault, 0, &programs_handlers.page_faults);
  if (kCanStep) handle_signal(SIGTRAP, on_programs_page_fault, 0, &programs_handlers.traps);
}

bool catches_page_faults() { return reaches_host_libraries(SIGSEGV); }
bool can_step_over_page_faults() { return kCanStep && reaches_host_libraries(SIGTRAP); }

}  // namespace ascsim
