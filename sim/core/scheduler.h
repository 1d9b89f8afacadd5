#pragma once

#include <random>
#include <vector>

#include "sim/core/device_state.h"

namespace ascsim {

// The stop that a limit or a request now calls for, without the cores' positions.
std::optional<Stop> due_stop(const DeviceState& device, const Pass& pass);

// Gives the cores their turns, in an order that timing cannot touch, until the pass ends, sticks or is stopped.
class Scheduler {
 public:
  Scheduler(DeviceState& device, Pass& pass);
  ~Scheduler();
  Scheduler(const Scheduler&) = delete;
  Scheduler& operator=(const Scheduler&) = delete;

  // Gives every core one turn; their steps reach the observers. False once the launch is over, for whatever reason.
  bool run_round();

  Placement placement() const { return placement_; }
  bool completed() const { return unfinished_blocks_ == 0 && !pass_.lost_a_block; }

 private:
  bool begin_next_block(const Core& core);
  int64_t next_quantum();
  bool should_stop();
  std::vector<Core*> busy_cores() const;

  DeviceState& device_;
  Pass& pass_;
  Placement placement_;
  std::vector<Core*> seats_;          // in the order of their turns
  std::vector<BlockId> next_blocks_;  // by core
  std::minstd_rand dice_;
  BlockId unfinished_blocks_;
  uint64_t fruitless_polls_ = 0;
  bool over_ = false;
};

}  // namespace ascsim
