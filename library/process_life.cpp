#include "library/process_life.h"

#include <dlfcn.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <new>
#include <utility>
#include <vector>

#include "base/input_error.h"
#include "base/logging.h"
#include "sim/core/host.h"
#include "sim/memory/memory_limits.h"

// A program's destructors and threads may use the device until its very end, so the library destroys none of its static
// objects. exports.map keeps this to the library itself.
extern "C" int ascsim_keep_static(void (*)(void*), void*, void*) asm("__cxa_atexit");
extern "C" int ascsim_keep_static(void (* /*destroy*/)(void*), void* /*object*/, void* /*image*/) { return 0; }

namespace ascsim::tool {
namespace {

using VerdictBits = std::atomic<unsigned>;

struct ProcessLife {
  std::atomic<ProcessSession*> session = nullptr;
  std::atomic<const Chip*> preferred_chip = nullptr;
  pid_t first_process = 0;
  bool is_linked = false;                  // and not loaded later, as by Python
  VerdictBits* verdicts_of_all = nullptr;  // in memory that forks share
  pid_t judged_process = 0;
  unsigned own_verdicts = 0;
};
constinit ProcessLife life;

auto& exit_actions() {
  static std::vector<std::pair<pid_t, std::function<void()>>> actions;
  return actions;
}

// A call of the C interface that is starting the session, and wants to hear why that failed.
struct Starter {
  const Chip* compiled_for;
  std::exception_ptr failure{};
};
constinit thread_local Starter* starter = nullptr;

// Beside the bits of the verdicts.
constexpr unsigned kLaunchedBit = 1U << 8;

unsigned bit_of(Verdict verdict) { return 1U << static_cast<unsigned>(verdict); }

Verdict verdict_for_exit() {
  unsigned bits = life.judged_process == getpid() ? life.own_verdicts : 0;
  if (life.first_process == getpid() && life.verdicts_of_all != nullptr) bits |= *life.verdicts_of_all;
  for (const Verdict verdict : {Verdict::BadInput, Verdict::Failed, Verdict::NoVerdict}) {
    if ((bits & bit_of(verdict)) != 0) return verdict;
  }
  return Verdict::Passed;
}

[[noreturn]] void fail_to_start(Verdict verdict, const std::string& message) {
  std::fprintf(stderr, "ascsim: error: %s\n", message.c_str());
  note_verdict_for_exit(verdict);
  exit_at_once();
}

void start_session() {
  const auto start = [](const Chip* compiled_for) {
    log_to_standard_error();
    if (compiled_for == nullptr) compiled_for = chip_of_registered_units();
    life.session = new ProcessSession(compiled_for != nullptr ? compiled_for : life.preferred_chip.load());
  };
  try {
    start(starter != nullptr ? starter->compiled_for : nullptr);
  } catch (const std::bad_alloc& error) {
    if (starter == nullptr) fail_to_start(Verdict::NoVerdict, message_of(error));
    starter->failure = std::current_exception();
  } catch (const std::exception& error) {
    if (starter == nullptr) fail_to_start(Verdict::BadInput, error.what());
    starter->failure = std::current_exception();
  }
}

// A program that fails by itself keeps its own status, unless a launch that was stopped may be why.
int status_in_place_of(int status) {
  const Verdict verdict = verdict_for_exit();
  const bool has_failed = static_cast<unsigned char>(status) != 0;
  return verdict == Verdict::Passed || (has_failed && verdict == Verdict::Failed) ? status : static_cast<int>(verdict);
}

void on_process_exit(int status, void* /*nothing*/) {
  if (ProcessSession* session = life.session) {
    const HostLock lock;
    const bool has_launched = life.verdicts_of_all == nullptr || (*life.verdicts_of_all & kLaunchedBit) != 0;
    session->finish(status == 0 && !has_launched && life.is_linked && life.first_process == getpid());
    for (const auto& [process, action] : exit_actions()) {
      if (process == getpid()) action();
    }
  }
  // The GNU C library goes on with the remaining handlers, and ends with the later status.
  if (const int wanted = status_in_place_of(status); wanted != status) std::exit(wanted);
}

// It runs before the constructors of whatever links the library, so its exit handler runs after their destructors.
[[gnu::constructor]] void on_library_load() {
  life.first_process = getpid();
  // What dlopen loads joins the program's own scope only after its constructors have run.
  life.is_linked = dlsym(dlopen(nullptr, RTLD_LAZY), "ascsim_launch") != nullptr;
  void* shared = mmap(nullptr, sizeof(VerdictBits), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared != MAP_FAILED) life.verdicts_of_all = new (shared) VerdictBits(0);
  start_host_on_demand(start_session);
  on_exit(on_process_exit, nullptr);
  std::at_quick_exit([] {
    if (verdict_for_exit() != Verdict::Passed) exit_at_once();
  });
}

}  // namespace

void with_process_session(const Chip* compiled_for, const std::function<void(ProcessSession&)>& work) {
  Starter own{compiled_for};
  starter = &own;
  const HostLock lock;
  starter = nullptr;
  if (own.failure) std::rethrow_exception(own.failure);
  if (life.session == nullptr) throw InputError("the C library serves a program that is executed, not `ascsim run`");
  work(*life.session);
}

bool has_process_session() { return life.session != nullptr; }

void prefer_chip(const Chip& compiled_for) { life.preferred_chip = &compiled_for; }

void note_verdict_for_exit(Verdict verdict) {
  if (std::exchange(life.judged_process, getpid()) != getpid()) life.own_verdicts = 0;
  life.own_verdicts |= bit_of(verdict);
  if (life.verdicts_of_all != nullptr) *life.verdicts_of_all |= bit_of(verdict);
}

void note_launch_for_exit() {
  if (life.verdicts_of_all != nullptr) *life.verdicts_of_all |= kLaunchedBit;
}

void exit_at_once() {
  std::fflush(nullptr);
  _exit(static_cast<int>(verdict_for_exit()));
}

void before_exit(std::function<void()> action) {
  with_process_session(nullptr, [&](ProcessSession& /*session*/) { exit_actions().emplace_back(getpid(), action); });
}

}  // namespace ascsim::tool

// These run no handler. A program that links the library finds ours before those of the C library.
extern "C" void _exit(int status) {  // NOLINT(bugprone-reserved-identifier)
  for (;;) syscall(SYS_exit_group, ascsim::tool::status_in_place_of(status));
}
extern "C" void _Exit(int status) noexcept { _exit(status); }  // NOLINT(bugprone-reserved-identifier)
