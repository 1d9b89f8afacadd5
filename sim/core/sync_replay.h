#pragma once

#include <map>
#include <vector>

#include "sim/events/observer.h"

namespace ascsim {

// The compiler's syncs do not depend on the schedule. This notes what a policy inserts in program order, and then
// inserts the same in a pass that has no checker to ask.
class SyncReplay final : public SyncPolicy {
 public:
  SyncReplay(SyncPolicy& policy, BlockId blocks) : policy_(&policy), questions_(blocks) {}

  void rewind() {
    policy_ = nullptr;
    questions_.assign(questions_.size(), {});
  }

  void before_work(const Issue& issue, std::span<const Access> accesses, std::vector<SyncEdge>& edges) override {
    if (policy_ != nullptr) policy_->before_work(issue, accesses, edges);
    note_or_repeat(issue, edges);
  }

  void before_scalar(const Issue& issue, const ScalarAccess& access, std::vector<SyncEdge>& edges) override {
    // How often a core polls does depend on the schedule, so loads from GM take no number of their own.
    const bool may_be_poll =
        (access.space == Space::GM || access.space == Space::SSBuffer) && access.kind != AccessKind::Write;
    if (policy_ != nullptr) policy_->before_scalar(issue, access, edges);
    note_or_repeat(issue, edges, may_be_poll ? issue.site : kNoSite);
  }

 private:
  struct Questions {
    uint64_t count = 0;
    uint64_t last_sequence = 0;
  };

  void note_or_repeat(const Issue& issue, std::vector<SyncEdge>& edges, SiteId poll = kNoSite) {
    // A vector function asks again, under its own sequence number, once it knows what it touches.
    Questions& asked = questions_[issue.block];
    if (poll == kNoSite && std::exchange(asked.last_sequence, issue.sequence) != issue.sequence) ++asked.count;
    const auto key = std::make_tuple(issue.block, asked.count, poll);
    if (policy_ == nullptr) {
      if (const auto noted = inserted_.find(key); noted != inserted_.end()) edges = noted->second;
    } else if (!edges.empty()) {
      inserted_[key].insert(inserted_[key].end(), edges.begin(), edges.end());
    }
  }

  SyncPolicy* policy_;
  std::vector<Questions> questions_;
  std::map<std::tuple<BlockId, uint64_t, SiteId>, std::vector<SyncEdge>> inserted_;
};

}  // namespace ascsim
