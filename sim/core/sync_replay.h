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
    questions_.assign(questions_.size(), 0);
  }

  void before_work(const Issue& issue, std::span<const Access> accesses, std::vector<SyncEdge>& edges) override {
    if (policy_ != nullptr) policy_->before_work(issue, accesses, edges);
    note_or_repeat(issue.block, edges);
  }

  void before_scalar(const Issue& issue, const ScalarAccess& access, std::vector<SyncEdge>& edges) override {
    // How often a core polls does depend on the schedule, so loads from GM take no number of their own.
    const bool may_be_poll = access.space == Space::GM && access.kind != AccessKind::Write;
    if (policy_ != nullptr) policy_->before_scalar(issue, access, edges);
    note_or_repeat(issue.block, edges, may_be_poll ? issue.site : kNoSite);
  }

 private:
  void note_or_repeat(BlockId block, std::vector<SyncEdge>& edges, SiteId poll = kNoSite) {
    const auto key = std::make_tuple(block, poll == kNoSite ? ++questions_[block] : questions_[block], poll);
    if (policy_ == nullptr) {
      if (const auto noted = inserted_.find(key); noted != inserted_.end()) edges = noted->second;
    } else if (!edges.empty()) {
      inserted_[key].insert(inserted_[key].end(), edges.begin(), edges.end());
    }
  }

  SyncPolicy* policy_;
  std::vector<uint64_t> questions_;
  std::map<std::tuple<BlockId, uint64_t, SiteId>, std::vector<SyncEdge>> inserted_;
};

}  // namespace ascsim
