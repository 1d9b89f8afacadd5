#pragma once

#include <cstddef>
#include <vector>

#include "hazard/race.h"

namespace ascsim::hazard {

// The recent syncs of each core. No verdict depends on them: they only explain why a race was left unordered.
class SyncTrail {
 public:
  struct Sync {
    Issue issue;
    SyncKind kind = SyncKind::Flag;
    Pipe from = Pipe::S;
    Pipe to = Pipe::S;
    uint8_t id = 0;
    bool by_queue = false;
    bool signals = false;
    TokenId token = kNoToken;  // that it signals, or else the first that it waits for
    uint64_t arrival = 0;
  };

  void begin_launch(CoreId cores) { cores_.assign(cores, {}); }

  void add(const SyncStep& step) {
    if (step.by_auto_sync) return;
    Core& core = cores_[step.issue.core];
    const bool signals = step.signals != kNoToken;
    const TokenId token = signals || step.waits.empty() ? step.signals : step.waits.front();
    Ring& ring = step.kind == SyncKind::CrossCore ? core.cross_core : core.local;
    ring.add({step.issue, step.kind, step.from, step.to, step.id, step.by_queue, signals, token, ++arrivals_});
  }

  // What is missing, then the syncs that might be mistaken for it.
  std::vector<Remark> explain(const Race& race) const;

 private:
  class Ring {
   public:
    void add(const Sync& sync) {
      if (syncs_.size() < kCapacity) return syncs_.push_back(sync);
      syncs_[oldest_] = sync;
      oldest_ = (oldest_ + 1) % kCapacity;
    }
    // The last issued first.
    std::vector<Sync> of_block(BlockId block) const;

   private:
    static constexpr size_t kCapacity = 64;
    std::vector<Sync> syncs_;
    size_t oldest_ = 0;
  };
  struct Core {
    Ring local;
    Ring cross_core;
  };

  std::vector<Remark> explain_within_block(const Record& first, const Record& second) const;
  std::vector<Remark> explain_across_blocks(const Record& past, const Record& current) const;

  std::vector<Core> cores_;
  uint64_t arrivals_ = 0;
};

}  // namespace ascsim::hazard
