#pragma once

#include <algorithm>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

#include "sim/chip/thread_profile.h"
#include "sim/events/step.h"
#include "sim/timing/l2_cache.h"
#include "sim/timing/thread_cache.h"
#include "sim/timing/timed_step.h"

namespace ascsim::timing {

// Times SIMT calls. Each warp takes its steps in order; while it waits, the others use the schedulers and the port.
class WarpSchedule {
 public:
  WarpSchedule(const ThreadProfile& profile, L2Cache& l2) : profile_(profile), l2_(l2) {}

  void begin_launch(CoreId cores);
  void run(CoreId core, const WarpTrace& trace);
  // Of all that the core's warps have run since it was last asked.
  Price take_price(CoreId core);

 private:
  // Times count from the start of the call.
  struct Call {
    ThreadCache cache;
    std::unordered_map<uint64_t, double> atomics_done;  // by line
    bool is_first = true;
    double now = 0;
    double port_free = 0;
    double write_path_free = 0;
    double stores_done = 0;

    double unpriced = 0;
    double since_launch = 0;
    Traffic traffic;
  };

  struct Warp {
    const WarpStep* next;
    const WarpStep* end;
    double* scheduler_free;
    double loads_done = 0;
    double stores_done = 0;
  };

  // What all cores have asked of one line so far.
  struct AtomicQueue {
    double cycles = 0;
    uint64_t lanes = 0;  // of those that were not posted
  };

  void run_warps();
  // Each returns when the warp could start another step.
  double take_step(Warp& warp, const WarpStep& step, double now);
  double compute(Warp& warp, const WorkCounts& counts, double now) const;
  double access_ub(Warp& warp, const WarpStep& step, double now);
  double load(Warp& warp, const WarpStep& step, double now);
  double store(Warp& warp, const WarpStep& step, double now);
  double update(Warp& warp, const WarpStep& step, double now);

  double send(const WarpStep& step, double now);
  double queue_atomics(const WarpLine& line, bool posted, double now);
  double ask_l2(const WarpLine& line, bool writes);
  double hold_port(double now, double cycles) { return call_->port_free = std::max(call_->port_free, now) + cycles; }
  double pass_port(const WarpStep& gm_access, double now);
  std::span<const WarpLine> lines_of(const WarpStep& step) const { return {&trace_->lines[step.first], step.count}; }

  const ThreadProfile& profile_;
  L2Cache& l2_;
  std::vector<Call> calls_;  // by core
  std::unordered_map<uint64_t, AtomicQueue> atomic_queues_;
  uint32_t contended_lines_ = 0;

  Call* call_ = nullptr;
  const WarpTrace* trace_ = nullptr;
  std::vector<Warp> warps_;
  std::vector<double> schedulers_free_;
  std::vector<std::pair<double, uint32_t>> waiting_;  // a heap of warps, the earliest first
};

}  // namespace ascsim::timing
