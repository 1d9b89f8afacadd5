#pragma once

#include <map>
#include <set>
#include <vector>

#include "sim/core/schedules/rerun.h"
#include "sim/events/observer.h"

namespace ascsim {

// Watches a launch, and then names reversals that put off each site that touched memory, in every way that applies to
// it.
class EveryReversal final : public Observer {
 public:
  std::vector<Reversal> reversals() const;
  // The allocations that took floating-point atomic adds, whose sums do depend on the order.
  const std::set<BufferId>& summed_in_any_order() const { return summed_; }

  void on_launch_begin(const LaunchInfo& launch) override;
  void on_work(const WorkStep& step) override;
  void on_scalar(const ScalarStep& step) override { note(step.issue.site, step.access); }

 private:
  template <class Bytes>
  void note(SiteId step, const BasicAccess<Bytes>& access);

  BlockId blocks_ = 1;
  // Ids rise in the order in which sites are first met, so a site's neighbour is a likely rival.
  std::map<Reversal::Scope, std::set<SiteId>> sites_;
  std::set<BufferId> summed_;
};

}  // namespace ascsim
