#include "sim/core/schedules/every_reversal.h"

#include <iterator>

namespace ascsim {

void EveryReversal::on_launch_begin(const LaunchInfo& launch) {
  blocks_ = launch.blocks;
  sites_.clear();
  summed_.clear();
}

void EveryReversal::on_work(const WorkStep& step) {
  for (const Access& access : step.accesses) note(step.issue.site, access);
}

template <class Bytes>
void EveryReversal::note(SiteId step, const BasicAccess<Bytes>& access) {
  const SiteId site = access.site != kNoSite ? access.site : step;
  sites_[Reversal::Scope::Pipes].insert(step);
  if (access.site != kNoSite) {
    sites_[access.traits.by_threads ? Reversal::Scope::Threads : Reversal::Scope::Registers].insert(site);
  }
  if (access.space == Space::GM && blocks_ > 1) sites_[Reversal::Scope::Cores].insert(site);
  if (access.traits.float_add) summed_.insert(access.buffer);
}

std::vector<Reversal> EveryReversal::reversals() const {
  std::vector<Reversal> all;
  for (const auto& [scope, sites] : sites_) {
    for (auto site = sites.begin(); site != sites.end(); ++site) {
      const SiteId next = std::next(site) == sites.end() ? *sites.begin() : *std::next(site);
      const FaultAccess late{.issue = {.site = *site}, .thread = 0};
      FaultAccess early{.issue = {.block = blocks_ - 1, .site = next}, .thread = 1};
      all.push_back({scope, late, early});
      if (scope == Reversal::Scope::Registers) continue;
      early.issue.site = *site;
      all.push_back({.scope = scope, .late = late, .early = early, .sweeping = true});
    }
  }
  return all;
}

}  // namespace ascsim
