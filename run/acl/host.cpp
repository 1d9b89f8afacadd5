#include "run/acl/host.h"

#include <pthread.h>
#include <stdio_ext.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <stdexcept>
#include <utility>

#include "run/acl/host_state.h"
#include "sim/core/host.h"
#include "sim/core/signals.h"

namespace ascsim::tool {
namespace {

constexpr int kSecondsForForksToEnd = 2;

std::atomic<HostState*> current_state = nullptr;

bool run_guarded(HostState& state, const std::function<void()>& code) {
  const bool returned = state.device.run_host(code);
  if (state.driver_failure) std::rethrow_exception(std::exchange(state.driver_failure, nullptr));
  return returned;
}

void detach_forked_program() {
  if (current_state != nullptr && in_host_code()) host_state().process->detach();
}

HostEvents events_for(const HostState& state) {
  return {.before_forked_exit = state.tell_parent,
          .copy_to_host = check_memcpy_to_host,
          .page_fault = answer_page_fault,
          .after_step = end_pinned_loans,
          .before_unlock = protect_pinned_pages};
}

void begin_program(HostState& state) {
  [[maybe_unused]] static const int kOnce = pthread_atfork(nullptr, nullptr, detach_forked_program);
  catch_signals_on_this_thread();
  state.forks.emplace();
  state.process.emplace();
  state.device.set_host_events(events_for(state));
}

// A thread that was ended while it waited for input still holds the lock of its stream.
void flush_without_locks() {
  for (std::FILE* file : {stdin, stdout, stderr}) __fsetlocking(file, FSETLOCKING_BYCALLER);
  fcloseall();
}

}  // namespace

HostState* running_host() { return current_state; }

HostState& host_state() {
  if (current_state == nullptr) const HostLock starts_one;
  if (current_state == nullptr) throw std::logic_error("a host library was called while no program runs");
  return *current_state;
}

Host::Host(Device& device, KernelBinary& binary, Launcher launcher, std::function<void()> tell_parent)
    : state_(new HostState{device, &binary, std::move(launcher), std::move(tell_parent)}) {
  if (current_state != nullptr) throw std::logic_error("only one Host may exist at a time");
  start_host_on_demand(nullptr);
  state_->code.add(binary);
  current_state = state_.get();
}

Host::Host(Device& device, Launcher launcher, std::function<void()> tell_parent, std::function<void()> on_stop)
    : state_(new HostState{device, nullptr, std::move(launcher), std::move(tell_parent)}) {
  if (current_state != nullptr) throw std::logic_error("only one Host may exist at a time");
  HostEvents events = events_for(*state_);
  events.on_stop = std::move(on_stop);
  device.set_host_events(std::move(events));
  current_state = state_.get();
  device.adopt_host();
}

Host::~Host() {
  end();
  current_state = nullptr;
}

LoadedCode& Host::code() { return state_->code; }
bool Host::has_tests() const { return state_->fail_test != nullptr; }

void Host::report_races_to(std::function<void(const hazard::Finding&)> listener) {
  state_->report_race = std::move(listener);
}

void Host::tell_tests(std::function<std::vector<TestMessage>()> messages_of_launch) {
  state_->messages_of_launch = std::move(messages_of_launch);
}

bool Host::load() {
  HostState& state = *state_;
  if (state.is_constructed) return *state.is_constructed;
  begin_program(state);
  state.is_constructed = run_guarded(state, [&] {
    try {
      state.program->load();
    } catch (const std::runtime_error&) {
      state.driver_failure = std::current_exception();
    }
  });
  // After a constructor that did not return, this finds the mapped binary for the report, and runs nothing again.
  state.program->load();
  state.code.image_of(state.program->address());
  state.process->pause();
  return *state.is_constructed;
}

std::optional<int> Host::run_main(std::vector<std::string> arguments) {
  HostState& state = *state_;
  state.program_name = arguments.at(0);
  std::vector<char*> argv;
  argv.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) argv.push_back(argument.data());
  argv.push_back(nullptr);

  if (load()) {
    const KernelBinary::Main main = state.program->main();
    state.process->resume();
    run_guarded(state,
                [&] { end_program(main(static_cast<int>(arguments.size()), argv.data(), environ), Ending::Exit); });
  }
  std::optional<int> status = std::exchange(state.exit_status, std::nullopt);
  if (status && !run_guarded(state, [ending = state.ending] { run_exit_handlers(ending); })) status = state.exit_status;
  state.has_exited = status.has_value();
  end();
  return state.device.host_stop() ? std::nullopt : status;
}

void Host::end() {
  HostState& state = *state_;
  if (!state.process) return;
  // Only a static constructor of a bare kernel can lead a forked process here.
  if (in_forked_program()) _exit(0);
  if (end_host_code()) {
    flush_without_locks();
  } else {
    std::fflush(nullptr);
  }
  state.device.set_host_events({});
  unprotect_pinned_pages();
  state.process.reset();
  state.news_of_forks = state.forks->collect(state.has_exited ? kSecondsForForksToEnd : 0);
}

void Host::excuse_unwritten_bytes() {
  for (GlobalMemory::Allocation* allocation : state_->latest_arguments) excuse_unwritten(*allocation);
}

const ReportChannel& Host::forks() const { return state_->forks.value(); }
const ReportChannel::News& Host::news_of_forks() const { return state_->news_of_forks; }
const std::string& Host::unwritten_argument() const { return state_->unwritten_argument; }

bool Host::has_prepared_a_launch() const { return state_->allocations_made > 0 && state_->code.has_had_kernels(); }

const std::vector<std::string>& Host::unchecked() const { return state_->unchecked; }

}  // namespace ascsim::tool
