#pragma once

#include <optional>
#include <vector>

#include "sim/chip/timing_profile.h"
#include "sim/events/observer.h"
#include "sim/timing/register_schedule.h"
#include "sim/timing/scalar_cache.h"
#include "sim/timing/transfers.h"
#include "sim/timing/ub_banks.h"
#include "sim/timing/warp_schedule.h"

namespace ascsim::timing {

// Turns what a step does into cycles, by the chip's profile. It sees steps as they are announced, so all but
// transfers consult the caches in that order and not in order of time.
class Pricer {
 public:
  explicit Pricer(const TimingProfile& profile);

  Transfers& transfers() { return transfers_; }

  void begin_launch(const LaunchInfo& launch);
  void begin_block(CoreId core) { scalar_caches_[core].invalidate_all(); }

  void add_warps(CoreId core, const WarpTrace& trace) { warp_schedule_.value().run(core, trace); }
  Price price(const WorkStep& step);
  uint64_t cycles(const ScalarStep& step);
  uint64_t cycles(const CacheStep& step);
  uint64_t code_cycles(const Issue& issue) const { return profile_.scalar.cycles_of(issue.instructions); }

 private:
  Price vector_work(const WorkStep& step);
  Price transfer(const WorkStep& step, uint64_t least_cycles);
  Price results(const WorkStep& step);
  uint32_t read_latency(const Traffic& traffic) const;

  const TimingProfile& profile_;
  PerPipe<bool> ordered_pipes_{};
  L2Cache l2_;
  SharedLines shared_lines_;
  Transfers transfers_{profile_, l2_, shared_lines_};
  GroupedBanks banks_;
  std::vector<ScalarCache> scalar_caches_;
  std::optional<RegisterSchedule> register_schedule_;
  std::optional<WarpSchedule> warp_schedule_;
};

}  // namespace ascsim::timing
