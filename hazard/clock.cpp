#include "hazard/clock.h"

#include <atomic>
#include <utility>
#include <vector>

namespace ascsim::hazard {

// The ticks of the blocks that a clock has heard of, sorted by block.
class Clock::Peers {
 public:
  struct Entry {
    BlockId block;
    Ticks ticks;
  };

  explicit Peers(std::vector<Entry> entries) : entries_(std::move(entries)) {}

  const Ticks* find(BlockId block) const {
    if (block < entries_.size() && entries_[block].block == block) return &entries_[block].ticks;
    const auto at = std::partition_point(entries_.begin(), entries_.end(),
                                         [block](const Entry& entry) { return entry.block < block; });
    return at != entries_.end() && at->block == block ? &at->ticks : nullptr;
  }

  bool covers(const Peers& other) const {
    uint64_t& remembered = covered_[other.serial_ % covered_.size()];
    if (remembered == other.serial_) return true;
    for (const Entry& entry : other.entries_) {
      const Ticks* ticks = find(entry.block);
      if (ticks == nullptr) return false;
      Ticks raised = *ticks;
      raise(raised, entry.ticks);
      if (raised != *ticks) return false;
    }
    remembered = other.serial_;
    return true;
  }

  std::vector<Entry> merged_with(const Peers& other) const {
    std::vector<Entry> merged;
    merged.reserve(entries_.size() + other.entries_.size());
    auto mine = entries_.begin();
    for (Entry theirs : other.entries_) {
      while (mine != entries_.end() && mine->block < theirs.block) merged.push_back(*mine++);
      if (mine != entries_.end() && mine->block == theirs.block) raise(theirs.ticks, (mine++)->ticks);
      merged.push_back(theirs);
    }
    merged.insert(merged.end(), mine, entries_.end());
    return merged;
  }

 private:
  static inline std::atomic<uint64_t> serials_{0};

  std::vector<Entry> entries_;
  uint64_t serial_ = ++serials_;
  // A pipe that knows more than the issue stream joins the same smaller set at every step.
  mutable std::array<uint64_t, 4> covered_{};
};

Tick Clock::tick_of_peer(BlockId block, Slot slot) const {
  const Ticks* ticks = peers_ ? peers_->find(block) : nullptr;
  return ticks != nullptr ? (*ticks)[static_cast<size_t>(slot)] : 0;
}

void Clock::join_foreign(const Clock& other) {
  join_peers(other.peers_);
  if (other.block_ != kNoBlock) {
    join_peers(std::make_shared<const Peers>(std::vector<Peers::Entry>{{other.block_, other.own_}}));
  }
  // A block can learn of its own work from others.
  if (const Ticks* echo = peers_ ? peers_->find(block_) : nullptr) raise(own_, *echo);
}

void Clock::join_peers(const std::shared_ptr<const Peers>& others) {
  if (!others || (peers_ && peers_->covers(*others))) return;
  peers_ = !peers_ || others->covers(*peers_) ? others : std::make_shared<const Peers>(peers_->merged_with(*others));
}

}  // namespace ascsim::hazard
