#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "sim/core/schedules/call_sites.h"
#include "sim/core/schedules/rerun.h"
#include "sim/core/schedules/stale_line.h"
#include "sim/core/schedules/turnstile.h"
#include "sim/events/cores.h"

namespace ascsim {

class CoreMemory;

// A Reversal while a pass carries it out. The parts of the machine that order accesses ask here what is wanted.
class Reverser {
 public:
  // After `patience` units of work nobody is made to wait any more, since others may be spinning on them.
  Reverser(const Reversal& reversal, const CallSites& calls, GlobalMemory& gm, uint64_t patience);

  const Reversal& reversal() const { return reversal_; }
  bool reverses(Reversal::Scope scope) const { return reversal_.scope == scope; }
  void count_reversed(uint64_t times = 1) { reversed_ += times; }
  // Returns how often the race went the wrong way.
  uint64_t end_launch();

  // What an earlier kernel might have left: the same for a block in every pass.
  static void leave_stale_data(CoreMemory& memory, BlockId block);

  // For steps that can be put off: those of pipes, and those of register functions.
  // A block that waits holds up all its pipes, so where that is not enough its late effects are put off as well.
  bool puts_off_effects() const {
    return reverses(Reversal::Scope::Pipes) || (reverses(Reversal::Scope::Cores) && !reversal_.contested);
  }
  bool is_late(SiteId site) const { return late_.contains(site); }
  bool is_early(SiteId site) const { return early_.contains(site); }
  // The sites whose earlier steps a step of this one must not overtake.
  std::span<const SiteId> kept_before(SiteId site) const;

  // For blocks and threads, which must wait where they stand.
  bool is_contested(Space space, BufferId buffer, ByteRange bytes) const;
  // `work` is that of the pass so far.
  bool has_patience(uint64_t work) const { return work < patience_; }
  // Call before a step reaches memory. True if its block has joined the turnstile, and must wait while it is held.
  bool stops(const Issue& issue, const ScalarAccess& access, uint64_t work);
  bool stops(const Issue& issue, std::span<const Access> accesses, uint64_t work);
  bool holds(BlockId block, uint64_t work) const { return blocks_.holds(block) && has_patience(work); }
  // For a round in which no core moved. False if none was waiting.
  bool let_a_block_through();
  // The block to run in place of this one: two that share a core can only change places.
  BlockId block_for(BlockId block, Placement placement);

 private:
  bool is_between_cores(Space space) const;
  bool stops_at_gm(const Issue& issue, bool writes, bool touches, uint64_t work);

  const Reversal& reversal_;
  uint64_t patience_;
  std::set<SiteId> late_;
  std::set<SiteId> early_;
  std::map<SiteId, std::vector<SiteId>> kept_before_;
  Turnstile blocks_;
  StaleLine stale_line_;
  uint64_t reversed_ = 0;
};

}  // namespace ascsim
