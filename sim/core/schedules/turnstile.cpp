#include "sim/core/schedules/turnstile.h"

#include <algorithm>

namespace ascsim {

bool Turnstile::stops(uint32_t who, SiteId site, bool is_contested) {
  const bool has_passed = passing_.erase(who) != 0;
  if (is_contested && site == reversal_.early.issue.site) return queue(Queue::Early).insert(who).second;
  if (is_contested && site == reversal_.late.issue.site) return queue(Queue::Late).insert(who).second;
  return has_passed && queue(Queue::Passed).insert(who).second;
}

bool Turnstile::holds(uint32_t who) const {
  return std::any_of(queues_.begin(), queues_.end(), [who](const auto& waiting) { return waiting.contains(who); });
}

std::optional<uint32_t> Turnstile::let_through(Queue last) {
  const bool one_site = reversal_.early.issue.site == reversal_.late.issue.site;
  for (const Queue which : {Queue::Early, Queue::Late, Queue::Passed}) {
    std::set<uint32_t>& waiting = queue(which);
    if (which > last || waiting.empty()) continue;
    const bool from_top = highest_first_ && which != Queue::Passed && (one_site || reversal_.sweeping);
    const uint32_t who = from_top ? *waiting.rbegin() : *waiting.begin();
    waiting.erase(who);
    if (which != Queue::Passed && !reversal_.sweeping) passing_.insert(who);
    if (which == Queue::Early && !queue(one_site ? Queue::Early : Queue::Late).empty()) ++reversed_;
    return who;
  }
  return std::nullopt;
}

}  // namespace ascsim
