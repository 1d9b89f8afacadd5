#pragma once

#include <optional>
#include <vector>

#include "sim/chip/chip.h"
#include "sim/core/schedules/rerun.h"
#include "sim/core/system_clock.h"
#include "sim/events/timeline.h"
#include "sim/timing/pricer.h"

namespace ascsim {

namespace timing {
class TimedChip;
}

// Turns the steps of a launch into cycles. After on_launch_begin, call consume() before each round of steps, and
// finish() after the last.
// All instances share one SystemC model, so only one launch of a process can be under way at a time.
class TimingModel final : public Observer, public SystemClock {
 public:
  // `l2_bytes` replaces the chip's, unless it is 0.
  explicit TimingModel(const Chip& chip, uint64_t l2_bytes = 0);

  void add_observer(TimelineObserver& observer) { observers_.push_back(&observer); }
  void set_delay(const Delay& delay) { delay_ = delay; }

  // Times the steps announced so far, until simulated time cannot go on without another round. It works off as much as
  // it can first, which keeps memory flat. An exception from an observer ends the launch and passes on.
  void consume();
  LaunchTiming finish();
  // In place of finish(), in the handler of an exception that has ended the launch.
  void abandon();

  void spend_on_scalar(const Issue& issue, uint64_t cycles) override;
  std::optional<Cycle> scalar_clock(CoreId core) const override;

  void on_launch_begin(const LaunchInfo& launch) override;
  void on_block_begin(CoreId core, BlockId block) override;
  void on_held(const Issue& issue, const SyncStep* sync) override;
  void on_work(const WorkStep& step) override;
  void on_scalar(const ScalarStep& step) override;
  void on_sync(const SyncStep& step) override;
  void on_cache(const CacheStep& step) override;
  void on_warps(const Issue& call, const WarpTrace& trace) override { pricer_.add_warps(call.core, trace); }
  void on_block_end(const Issue& last, bool completed) override;

 private:
  void issue_sync(const Issue& issue, const SyncStep& sync);
  void issue_from_scalar(const Issue& issue, uint32_t bookkeeping = 0);
  bool continues_call(const WorkStep& step);
  // Call before a step is timed. Holds it up if it is the one to delay, or says how much later it finishes.
  uint32_t apply_delay(const Issue& issue);

  TimingProfile profile_;
  timing::Pricer pricer_;
  timing::TimedChip& chip_;
  std::vector<TimelineObserver*> observers_;
  Placement placement_;
  std::optional<Delay> delay_;
  std::vector<uint64_t> last_call_of_threads_;  // its sequence, by core
  uint32_t launches_ = 0;
};

}  // namespace ascsim
