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

namespace ascsim {

class Core;
class CoreMemory;
struct Pass;

// A Reversal while a pass carries it out. The parts of the machine that order accesses ask here what is wanted.
class Turning {
 public:
  // After `patience` units of work nobody is made to wait any more, since others may be spinning on them.
  Turning(const Reversal& reversal, const CallSites& calls, GlobalMemory& gm, uint64_t patience);

  const Reversal& reversal() const { return reversal_; }
  bool turns(Reversal::Scope scope) const { return reversal_.scope == scope; }
  void count_turned(uint64_t times = 1) { turned_ += times; }
  // Returns how often the race went the wrong way.
  uint64_t end_launch();

  // What an earlier kernel might have left: the same for a block in every pass.
  static void leave_stale_data(CoreMemory& memory, BlockId block);

  // For steps that can be put off: those of pipes, and those of register functions.
  // A block that waits holds up all its pipes, so where that is not enough its late effects are put off as well.
  bool puts_off_effects() const {
    return turns(Reversal::Scope::Pipes) || (turns(Reversal::Scope::Cores) && !reversal_.contested);
  }
  bool is_late(SiteId site) const { return late_.contains(site); }
  bool is_early(SiteId site) const { return early_.contains(site); }
  // The sites whose earlier steps a step of this one must not overtake.
  std::span<const SiteId> kept_before(SiteId site) const;

  // For blocks and threads, which must wait where they stand.
  bool is_contested(Space space, BufferId buffer, ByteRange bytes) const;
  bool has_patience(const Pass& pass) const;
  void before_access(Core& core, const Issue& issue, const ScalarAccess& access);
  void before_effect(Core& core, const Issue& issue, std::span<const Access> accesses);
  // For a round in which no core moved. False if none was waiting.
  bool let_a_block_through();
  // The block to run in place of this one: two that share a core can only change places.
  BlockId block_for(BlockId block, CoreId cores);

 private:
  void before_gm(Core& core, const Issue& issue, bool writes, bool touches);

  const Reversal& reversal_;
  uint64_t patience_;
  std::set<SiteId> late_;
  std::set<SiteId> early_;
  std::map<SiteId, std::vector<SiteId>> kept_before_;
  Turnstile blocks_;
  StaleLine stale_line_;
  uint64_t turned_ = 0;
};

}  // namespace ascsim
