#pragma once

#include <algorithm>
#include <deque>
#include <vector>

#include "hazard/clock.h"
#include "sim/events/observer.h"

namespace ascsim::hazard {

// The happens-before relation of one launch (O7), as a clock for each pipe of each running block. The clock of S is
// that of the issue stream.
//
// The invariant: a clock knows a stamp exactly if the kernel's syncs guarantee that the stamped step has finished
// before the pipe's next one starts. Clocks only grow. A step joins the issue stream's clock as it was at the step's
// issue, a wait joins its tokens' clocks, and a pipe's own count enters a clock only where a signal or a barrier
// publishes it.
class Ordering {
 public:
  void begin_launch(const LaunchInfo& launch);
  void begin_block(CoreId core, BlockId block);
  void end_block(const Issue& last);

  void hold(const Issue& issue);
  void sync(const SyncStep& step);
  // Numbers an instruction. Until its pipe's next step, clock() and tick() are its own.
  void start(const WorkStep& step);

  const Clock& clock(const Issue& issue) const { return blocks_[issue.core].clocks[issue.pipe]; }
  Tick tick(const Issue& issue) const {
    return issue.pipe == Pipe::S ? epoch(issue.core) : blocks_[issue.core].counts[issue.pipe];
  }
  bool is_cube(CoreId core) const { return blocks_[core].kind->is_cube; }
  Tick epoch(CoreId core) const { return blocks_[core].clocks[Pipe::S][Slot::Issued]; }
  // Sets the scalar accesses to come apart from those made so far.
  void next_epoch(CoreId core) { ++blocks_[core].clocks[Pipe::S][Slot::Issued]; }

  bool all_pipes_know(CoreId core, Stamp stamp) const {
    const PerPipe<Clock>& clocks = blocks_[core].clocks;
    if (clocks[Pipe::S].knows(stamp)) return true;
    const auto knows = [&](Pipe pipe) { return !blocks_[core].kind->pipes[pipe] || clocks[pipe].knows(stamp); };
    return (stamp.slot == Slot::ScalarUb || stamp.slot == Slot::ScalarGm) &&
           std::all_of(kPipes.begin() + 1, kPipes.end(), knows);
  }

  // Just after a sync between a cube core and a vector core: the stamp that stands for it, and what its signal carries.
  Stamp stamp_of_sync(const Issue& sync) const {
    return {sync.block, sync.pipe == Pipe::S ? Slot::Issued : slot_of(sync.pipe), tick(sync)};
  }
  Clock published_by(const Issue& signal) const;

  // What an instruction issued now would know; it may know more if its pipe is blocked.
  Clock clock_if_issued(const Issue& issue) const;
  bool is_blocked(CoreId core, Pipe pipe) const { return !blocks_[core].held[pipe].empty(); }

  // The two ends of an edge that polling makes: what precedes a write, and the read that sees it.
  Clock preceding(const Issue& write) const;
  void acquire(const Issue& read, const Clock& preceding);

  // The block has ended without signalling any other, so no access will ever be ordered after its own.
  bool ended_in_silence(BlockId block) const { return silent_[block]; }
  // Whether a `TBufPool::Reset` lies between two steps of a block. The vendor calls switching pools safe, yet it
  // makes no edge from MTE3 to MTE2 (O39), so a race across one is only a warning.
  bool pool_reset_between(const Issue& first, const Issue& second) const;
  // Whether `later` follows a wait for the count of that vector instruction (O66).
  bool result_awaited(Tick vector_tick, const Issue& later) const;
  // Whether an Mmad that is probably large enough to finish first lies from the first of two up to the second (O74).
  bool overlap_is_unlikely(CoreId core, Tick first_tick) const {
    return first_tick <= blocks_[core].unlikely_overlap_tick;
  }

 private:
  struct Block {
    const CoreKind* kind = nullptr;
    PerPipe<Clock> clocks;
    PerPipe<Tick> counts{};
    PerPipe<std::deque<Clock>> held;  // the issue stream's clock at each held step
    Clock before_result;              // of the last vector instruction that wrote a result register
    Tick result_tick = 0;
    Tick awaited_tick = 0;
    uint64_t awaited_sequence = 0;
    uint64_t pool_reset_sequence = 0;
    PipeOverlap last_overlap = PipeOverlap::Possible;  // of the last instruction of M
    Tick unlikely_overlap_tick = 0;
    bool signalled_others = false;
  };

  Clock& arrive(const Issue& issue);
  void exchange_tokens(const SyncStep& step, Clock& clock);
  static void publish(const Block& block, Pipe pipe, Clock& into);

  LaunchInfo launch_;
  std::vector<Block> blocks_;  // by core
  std::vector<Clock> tokens_;
  std::vector<bool> silent_;
};

}  // namespace ascsim::hazard
