#pragma once

#include <map>
#include <set>

#include "sim/events/observer.h"

namespace ascsim {

// Findings name the lines inside vector functions, and pipes know only the calls. This notes which calls ran which.
class CallSites final : public Observer {
 public:
  // The site itself, and the vector functions that ran it.
  std::set<SiteId> steps_at(SiteId site) const {
    const auto known = calls_.find(site);
    std::set<SiteId> steps = known == calls_.end() ? std::set<SiteId>{} : known->second;
    steps.insert(site);
    return steps;
  }

  void on_work(const WorkStep& step) override {
    for (const Access& access : step.accesses) {
      if (access.site != kNoSite) calls_[access.site].insert(step.issue.site);
    }
  }

 private:
  std::map<SiteId, std::set<SiteId>> calls_;
};

}  // namespace ascsim
