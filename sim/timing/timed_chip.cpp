#include "sim/timing/timed_chip.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <limits>
#include <new>
#include <stdexcept>
#include <string>
#include <utility>

#include "sim/chip/chip.h"

// SystemC's library refers to this for its own main(), which no program of ours uses.
extern "C" int sc_main(int /*argc*/, char* /*argv*/[]) { return EXIT_FAILURE; }

namespace ascsim::timing {
namespace {

constexpr Cycle kProgressInterval = 1024;

// Timeline observers run on this stack too.
constexpr size_t kSystemCStackBytes = size_t{8} << 20;
constexpr size_t kSystemCGuardBytes = size_t{1} << 20;

}  // namespace

CoreModule::CoreModule(const sc_core::sc_module_name& name, Launch& launch)
    : sc_module(name), scalar_("S", launch, lag_, pipes_) {
  for (const Pipe pipe : kPipes) {
    if (pipe == Pipe::S) continue;
    const std::string pipe_name(name_of(pipe));
    owned_pipes_[pipe] = std::make_unique<PipeUnit>(pipe_name.c_str(), launch, pipe, lag_, scalar_);
  }
}

void CoreModule::reset(const PerPipe<bool>& pipes) {
  units_.assign(1, &scalar_);
  for (const Pipe pipe : kPipes) {
    pipes_[pipe] = pipes[pipe] ? owned_pipes_[pipe].get() : nullptr;
    if (pipes_[pipe] != nullptr) units_.push_back(pipes_[pipe]);
  }
  for (Unit* unit : units_) unit->reset();
}

TimedChip& TimedChip::instance() {
  // SystemC's context keeps the module, and neither is ever destroyed.
  constexpr const char* kName = "npu";
  auto* const chip = dynamic_cast<TimedChip*>(sc_core::sc_find_object(kName));
  return chip != nullptr ? *chip : *new TimedChip(kName);
}

TimedChip::TimedChip(const sc_core::sc_module_name& name)
    : sc_module(name),
      stack_(kSystemCGuardBytes + kSystemCStackBytes),
      fiber_({stack_.address() + kSystemCGuardBytes, kSystemCStackBytes}) {
  if (!stack_.commit(kSystemCGuardBytes, kSystemCStackBytes)) throw std::bad_alloc();
  launch_.fiber = &fiber_;
  while (cores_.size() < kMostCoresOfChip) {
    cores_.push_back(std::make_unique<CoreModule>(fmt::format("core{}", cores_.size()).c_str(), launch_));
  }
  launch_.report_progress = [this](Cycle now) { report_progress(now); };
  launch_.longest_backlog = [this] { return longest_backlog(); };
}

template <class Visit>
void TimedChip::for_each_unit(Visit&& visit) {
  for (CoreId id = 0; id < launch_.placement.cores; ++id) {
    for (Unit* unit : cores_[id]->units()) visit(*unit, id);
  }
}

void TimedChip::begin_launch(const LaunchInfo& info, const TimingProfile& profile, Transfers& transfers,
                             std::span<TimelineObserver* const> observers) {
  if (is_under_way_) throw std::logic_error("a launch began while another was running");
  if (info.cores > cores_.size()) {
    throw std::invalid_argument(
        fmt::format("a launch uses {} cores, and the timing model has {}", info.cores, cores_.size()));
  }
  launch_.profile = &profile;
  launch_.placement = info.placement();
  cube_pipes_ = info.mix.cube != 0 ? info.cube_kind.pipes : PerPipe<bool>{};
  launch_.observers = observers;
  launch_.tells_of_issues =
      std::any_of(observers.begin(), observers.end(), std::mem_fn(&TimelineObserver::needs_issues));
  launch_.tokens.reset();
  launch_.l2 = Bandwidth(profile.memory.l2_rate);
  launch_.hbm = Bandwidth(profile.memory.hbm_rate, profile.memory.load_memory);
  launch_.transfers = &transfers;
  launch_.origin = sc_core::sc_time_stamp().value();
  launch_.held_steps = 0;
  launch_.has_all_steps = false;
  launch_.round = 0;
  settled_ = 0;
  launch_.next_progress = observers.empty() ? std::numeric_limits<Cycle>::max() : kProgressInterval;
  for (CoreId id = 0; id < info.cores; ++id) cores_[id]->reset(info.kind_of(id).pipes);
  for (TimelineObserver* observer : observers) observer->on_timeline_begin(info, profile.clock_hz);
}

void TimedChip::consume() {
  if (!std::exchange(is_under_way_, true)) {
    for (CoreId id = 0; id < launch_.placement.cores; ++id) cores_[id]->scalar().wake();
    fiber_.start(&simulate, this);
  }
  fiber_.resume();
  if (!launch_.failure) return;
  is_under_way_ = false;
  std::rethrow_exception(std::exchange(launch_.failure, nullptr));
}

LaunchTiming TimedChip::finish() {
  launch_.has_all_steps = true;
  consume();
  is_under_way_ = false;
  return conclude();
}

// SystemC must get out of the delta cycle that it is suspended in.
void TimedChip::abandon() {
  if (!std::exchange(is_under_way_, false)) return;
  launch_.failure = std::current_exception();
  fiber_.resume();
  launch_.failure = nullptr;
}

// When all units wait, only the next round can tell whether that is the end.
void TimedChip::simulate(void* chip) {
  Launch& launch = static_cast<TimedChip*>(chip)->launch_;
  try {
    do {
      if (sc_core::sc_pending_activity()) sc_core::sc_start();
    } while (!launch.failure && launch.await_round());
  } catch (...) {
    launch.failure = std::current_exception();
  }
  launch.fiber->suspend();
}

void TimedChip::report_progress(Cycle now) {
  launch_.next_progress = now + kProgressInterval;
  Cycle settled = now;
  for_each_unit([&](Unit& unit, CoreId) { settled = std::min(settled, unit.unreported_since()); });
  // A pause sets a core's time back, but not what has been promised.
  settled_ = std::max(settled_, settled);
  for (TimelineObserver* observer : launch_.observers) observer->on_progress(settled_);
}

size_t TimedChip::longest_backlog() {
  size_t longest = 0;
  for (CoreId id = 0; id < launch_.placement.cores; ++id) {
    size_t steps = 0;
    for (const Unit* unit : cores_[id]->units()) steps += unit->backlog();
    longest = std::max(longest, steps);
  }
  return longest;
}

LaunchTiming TimedChip::conclude() {
  const TimingProfile& profile = *launch_.profile;
  const double us_per_cycle = 1e6 / profile.clock_hz;
  const Placement& placement = launch_.placement;
  LaunchTiming timing{.cycles = profile.launch.start, .cube_pipes = cube_pipes_};
  for_each_unit([&](Unit& unit, CoreId core) {
    const bool is_cube = placement.is_cube_core(core);
    timing.cycles = std::max(timing.cycles, unit.drained_at());
    (is_cube ? timing.cube_busy_us : timing.busy_us)[unit.pipe()] +=
        static_cast<double>(unit.busy_cycles()) * us_per_cycle /
        (is_cube ? placement.cube_cores() : placement.vector_cores());
  });
  timing.cycles += profile.launch.finish;
  timing.time_us = static_cast<double>(timing.cycles) * us_per_cycle;
  for_each_unit([&](Unit& unit, CoreId) { unit.report_stuck(timing.cycles); });
  for (TimelineObserver* observer : launch_.observers) observer->on_timeline_end(timing);
  return timing;
}

}  // namespace ascsim::timing
