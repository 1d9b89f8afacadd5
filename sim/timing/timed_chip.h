#pragma once

#include <memory>
#include <span>
#include <vector>

#include "sim/memory/mapping.h"
#include "sim/timing/units.h"

namespace ascsim::timing {

class CoreModule final : public sc_core::sc_module {
 public:
  CoreModule(const sc_core::sc_module_name& name, Launch& launch);

  // Readies the units of those pipes for a launch.
  void reset(const PerPipe<bool>& pipes);
  std::span<Unit* const> units() const { return units_; }

  ScalarUnit& scalar() { return scalar_; }
  Unit& unit(Pipe pipe) { return pipe == Pipe::S ? static_cast<Unit&>(scalar_) : *pipes_[pipe]; }

 private:
  Cycle lag_ = 0;
  PerPipe<PipeUnit*> pipes_{};  // null for S, and for a pipe that the core lacks in this launch
  ScalarUnit scalar_;
  PerPipe<std::unique_ptr<PipeUnit>> owned_pipes_;
  std::vector<Unit*> units_;  // in use
};

// The SystemC model. SystemC elaborates once in a process, so there is one, with the cores of the largest chip, and
// each launch resets as many as it uses, and of their units those of the pipes that its kind of core has. It runs on a
// fiber of its own, since a unit may run out of steps in the middle of a delta cycle, and the order within that cycle
// decides who gets the shared bandwidth first.
class TimedChip final : public sc_core::sc_module {
 public:
  static TimedChip& instance();

  void begin_launch(const LaunchInfo& info, const TimingProfile& profile, Transfers& transfers,
                    std::span<TimelineObserver* const> observers);
  // As in TimingModel.
  void consume();
  LaunchTiming finish();
  void abandon();

  CoreModule& core(CoreId id) { return *cores_[id]; }
  TokenTable& tokens() { return launch_.tokens; }

 private:
  explicit TimedChip(const sc_core::sc_module_name& name);

  template <class Visit>
  void for_each_unit(Visit&& visit);
  static void simulate(void* chip);
  void report_progress(Cycle now);
  size_t longest_backlog();
  LaunchTiming conclude();

  Mapping stack_;
  Fiber fiber_;
  bool is_under_way_ = false;
  Launch launch_;
  PerPipe<bool> cube_pipes_{};
  Cycle settled_ = 0;
  std::vector<std::unique_ptr<CoreModule>> cores_;
};

}  // namespace ascsim::timing
