#pragma once

#include <algorithm>
#include <exception>
#include <functional>
#include <span>

#include "sim/chip/timing_profile.h"
#include "sim/core/fiber.h"
#include "sim/events/cores.h"
#include "sim/timing/tokens.h"
#include "sim/timing/transfers.h"

namespace ascsim::timing {

// A rate that all cores share, served first come, first served.
class Bandwidth {
 public:
  explicit Bandwidth(double bytes_per_cycle = 1, double memory_cycles = 1)
      : cycles_per_byte_(1 / bytes_per_cycle), forgets_per_cycle_(1 / memory_cycles) {}

  // When the bytes will have passed. Calls must come in order of `now`.
  Cycle reserve(Cycle now, uint64_t bytes) {
    if (bytes == 0) return now;
    const double idle = std::max(0.0, static_cast<double>(now) - free_at_);
    const double busy = static_cast<double>(bytes) * cycles_per_byte_;
    free_at_ += idle + busy;
    load_ -= load_ * std::min(1.0, idle * forgets_per_cycle_);
    load_ += (1 - load_) * std::min(1.0, busy * forgets_per_cycle_);
    const auto whole = static_cast<Cycle>(free_at_);
    return static_cast<double>(whole) < free_at_ ? whole + 1 : whole;
  }

  // The share of recent time in which it was busy.
  double load() const { return load_; }

 private:
  double cycles_per_byte_;
  double forgets_per_cycle_;
  double free_at_ = 0;
  double load_ = 0;
};

// What the units of all cores share while a launch runs.
struct Launch {
  const TimingProfile* profile = nullptr;
  Placement placement;
  std::span<TimelineObserver* const> observers;
  bool tells_of_issues = false;
  TokenTable tokens;
  Transfers* transfers = nullptr;
  Bandwidth l2;
  Bandwidth hbm;

  uint64_t origin = 0;         // SystemC's time at cycle 0; it never goes back, and one tick is one cycle
  uint64_t held_steps = 0;     // announced as held, and not run yet
  std::exception_ptr failure;  // kept out of SystemC's kernel, which would not survive it

  // Called once time has reached `next_progress`.
  std::function<void(Cycle)> report_progress;
  Cycle next_progress = 0;
  std::function<size_t()> longest_backlog;

  Fiber* fiber = nullptr;  // that SystemC runs on
  bool has_all_steps = false;
  uint32_t round = 0;

  // Suspends SystemC where it stands until one more round has been announced. False if there will be none.
  bool await_round() {
    if (has_all_steps) return false;
    ++round;
    fiber->suspend();
    if (failure) std::rethrow_exception(failure);
    return true;
  }
};

}  // namespace ascsim::timing
