#pragma once

#include <algorithm>
#include <cmath>
#include <exception>
#include <functional>
#include <span>

#include "sim/chip/timing_profile.h"
#include "sim/core/rounds.h"
#include "sim/timing/tokens.h"

namespace ascsim::timing {

// A rate that all cores share, served first come, first served.
class Bandwidth {
 public:
  explicit Bandwidth(double bytes_per_cycle = 1) : cycles_per_byte_(1 / bytes_per_cycle) {}

  // When the bytes will have passed. Calls must come in order of `now`.
  Cycle reserve(Cycle now, uint64_t bytes) {
    if (bytes == 0) return now;
    free_at_ = std::max(free_at_, static_cast<double>(now)) + static_cast<double>(bytes) * cycles_per_byte_;
    return static_cast<Cycle>(std::ceil(free_at_));
  }

 private:
  double cycles_per_byte_;
  double free_at_ = 0;
};

// What the units of all cores share while a launch runs.
struct Launch {
  const TimingProfile* profile = nullptr;
  BlockId blocks = 0;
  CoreId cores = 0;
  std::span<TimelineObserver* const> observers;
  TokenTable tokens;
  Bandwidth l2;
  Bandwidth hbm;

  uint64_t origin = 0;         // SystemC's time at cycle 0; it never goes back, and one tick is one cycle
  uint64_t held_steps = 0;     // announced as held, and not run yet
  std::exception_ptr failure;  // kept out of SystemC's kernel, which would not survive it

  // Called once time has reached `next_progress`.
  std::function<void(Cycle)> report_progress;
  Cycle next_progress = 0;

  RoundSource* rounds = nullptr;  // null once they are over
  uint32_t round = 0;

  // Has the cores take one more turn. False if the launch was over already.
  bool pull_round() {
    if (rounds == nullptr) return false;
    ++round;
    if (!rounds->run_round()) rounds = nullptr;
    return true;
  }
};

}  // namespace ascsim::timing
