#include "driver/host/host.h"

#include <unistd.h>

#include <cstdio>
#include <stdexcept>
#include <utility>

#include "driver/host/host_state.h"

namespace ascsim::driver {
namespace {

HostState* current_state = nullptr;

bool run_guarded(HostState& state, const std::function<void()>& code) {
  const bool returned = state.device.run_host(code);
  std::fflush(nullptr);
  if (state.driver_failure) std::rethrow_exception(std::exchange(state.driver_failure, nullptr));
  return returned;
}

// A handler may add handlers.
void run_exit_handlers(HostState& state) {
  while (!state.exit_handlers.empty()) {
    const HostState::ExitHandler handler = state.exit_handlers.back();
    state.exit_handlers.pop_back();
    handler.run(handler.argument);
  }
}

}  // namespace

HostState& host_state() {
  if (current_state == nullptr) throw std::logic_error("a host library was called while no program runs");
  return *current_state;
}

Host::Host(Device& device, KernelBinary& binary, Launcher launcher)
    : state_(new HostState{device, binary, std::move(launcher)}) {
  if (current_state != nullptr) throw std::logic_error("only one Host may exist at a time");
  current_state = state_.get();
}

Host::~Host() { current_state = nullptr; }

void Host::poison_device_memory() { state_->poisons_device_memory = true; }

void Host::tell_tests(std::function<std::vector<TestMessage>()> messages_of_launch) {
  state_->messages_of_launch = std::move(messages_of_launch);
}

bool Host::load() {
  HostState& state = *state_;
  if (state.is_constructed) return *state.is_constructed;
  state.is_constructed = run_guarded(state, [&] {
    try {
      state.binary.load();
    } catch (const std::runtime_error&) {
      state.driver_failure = std::current_exception();
    }
  });
  // After a constructor that did not return, this finds the mapped binary for the report, and runs nothing again.
  state.binary.load();
  state.device.add_image(state.binary.address());
  return *state.is_constructed;
}

std::optional<int> Host::run_main(std::vector<std::string> arguments) {
  HostState& state = *state_;
  std::vector<char*> argv;
  argv.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) argv.push_back(argument.data());
  argv.push_back(nullptr);

  if (load()) {
    const KernelBinary::Main main = state.binary.main();
    run_guarded(state, [&] { state.exit_status = main(static_cast<int>(arguments.size()), argv.data(), environ); });
  }
  const std::optional<int> status = std::exchange(state.exit_status, std::nullopt);
  if (!status) return std::nullopt;
  return run_guarded(state, [&] { run_exit_handlers(state); }) ? status : state.exit_status;
}

}  // namespace ascsim::driver

// A kernel binary is linked to call these in place of the C library, so that ending a program does not end ascsim.
extern "C" {

[[noreturn]] void __wrap_exit(int status) {
  ascsim::driver::HostState& state = ascsim::driver::host_state();
  if (!state.is_launching) state.exit_status = status;
  state.device.leave_host();
}

[[noreturn]] void __wrap__exit(int status) {
  ascsim::driver::host_state().exit_handlers.clear();
  __wrap_exit(status);
}

[[noreturn]] void __wrap__Exit(int status) { __wrap__exit(status); }

int __wrap___cxa_atexit(void (*run)(void*), void* argument, void* /*binary*/) {
  ascsim::driver::host_state().exit_handlers.push_back({run, argument});
  return 0;
}

}  // extern "C"
