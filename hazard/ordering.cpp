#include "hazard/ordering.h"

#include <utility>

#include "sim/events/cross_core_flags.h"

namespace ascsim::hazard {

void Ordering::begin_launch(const LaunchInfo& launch) {
  launch_ = launch;
  blocks_.resize(launch.cores);
  tokens_.clear();
  silent_.assign(launch.blocks, false);
}

void Ordering::begin_block(CoreId core, BlockId block) {
  Block& state = blocks_[core];
  state.kind = &launch_.kind_of(core);
  state.clocks.fill(Clock(block, state.kind->is_cube));
  state.last_overlap = PipeOverlap::Possible;
  state.unlikely_overlap_tick = 0;
  state.counts.fill(0);
  for (auto& steps : state.held) steps.clear();
  state.before_result = Clock(block);
  state.result_tick = state.awaited_tick = 0;
  state.awaited_sequence = state.pool_reset_sequence = 0;
  state.signalled_others = false;
  next_epoch(core);
}

void Ordering::end_block(const Issue& last) { silent_[last.block] = !blocks_[last.core].signalled_others; }

void Ordering::hold(const Issue& issue) {
  if (issue.pipe == Pipe::S) return;
  Block& block = blocks_[issue.core];
  block.held[issue.pipe].push_back(block.clocks[Pipe::S]);
  next_epoch(issue.core);
}

// O4: a step follows whatever the issue stream knew when it was issued.
Clock& Ordering::arrive(const Issue& issue) {
  Block& block = blocks_[issue.core];
  Clock& clock = block.clocks[issue.pipe];
  if (issue.pipe == Pipe::S) return clock;
  if (issue.was_held) {
    clock.join(block.held[issue.pipe].front());
    block.held[issue.pipe].pop_front();
  } else {
    clock.join(block.clocks[Pipe::S]);
  }
  return clock;
}

void Ordering::publish(const Block& block, Pipe pipe, Clock& into) {
  if (pipe == Pipe::S) {
    into[Slot::ScalarUb] = into[Slot::ScalarGm] = block.clocks[Pipe::S][Slot::Issued];
  } else {
    into[slot_of(pipe)] = block.counts[pipe];
    if (pipe == Pipe::FIX) into[Slot::FixRead] = block.counts[pipe];
  }
}

void Ordering::start(const WorkStep& step) {
  const Pipe pipe = step.issue.pipe;
  Block& block = blocks_[step.issue.core];
  Clock& clock = arrive(step.issue);
  if (block.kind->ordered_pipes[pipe]) publish(block, pipe, clock);
  if (pipe == Pipe::M) {
    const PipeOverlap last = std::exchange(block.last_overlap, step.overlap);
    if (last == PipeOverlap::None) publish(block, pipe, clock);
    if (last == PipeOverlap::Unlikely) block.unlikely_overlap_tick = block.counts[pipe];
  }
  ++block.counts[pipe];
  for (const Access& access : step.accesses) {
    if (access.space != Space::Register || !access.writes()) continue;
    block.before_result = clock;
    block.result_tick = block.counts[pipe];
  }
}

void Ordering::sync(const SyncStep& step) {
  const Issue& issue = step.issue;
  Block& block = blocks_[issue.core];
  Clock& clock = arrive(issue);
  switch (step.kind) {
    case SyncKind::Flag:
    case SyncKind::Mutex:
    case SyncKind::UnitFlag:
    case SyncKind::CrossCore:
      // It counts as an instruction, so that a clock can know that the pipe has passed it.
      if (joins_kinds(step) && issue.pipe != Pipe::S) ++block.counts[issue.pipe];
      exchange_tokens(step, clock);
      break;
    case SyncKind::Barrier:
      if (issue.pipe != Pipe::S) publish(block, issue.pipe, clock);
      break;
    case SyncKind::BarrierAll:
      for (const Pipe pipe : kPipes) {
        if (!block.kind->pipes[pipe]) continue;
        clock.join(block.clocks[pipe]);
        publish(block, pipe, clock);
      }
      break;
    case SyncKind::StoreBarrier:
      if (step.covers_ub) clock[Slot::ScalarUb] = clock[Slot::Issued];
      if (step.covers_gm) clock[Slot::ScalarGm] = clock[Slot::Issued];
      break;
    case SyncKind::ResultWait:
      clock.join(block.before_result);
      block.awaited_tick = block.result_tick;
      block.awaited_sequence = issue.sequence;
      break;
    case SyncKind::PoolReset: block.pool_reset_sequence = issue.sequence; break;
  }
  next_epoch(issue.core);
}

void Ordering::exchange_tokens(const SyncStep& step, Clock& clock) {
  const auto join_waits = [&](Clock& into) {
    for (const TokenId token : step.waits) {
      if (token < tokens_.size()) into.join(tokens_[token]);
    }
  };
  if (step.waits_hold_pipe) join_waits(clock);
  if (step.signals == kNoToken) return;

  Block& block = blocks_[step.issue.core];
  if (step.signals >= tokens_.size()) tokens_.resize(step.signals + 1);
  Clock& token = tokens_[step.signals];
  // The usual flag needs no clock in between.
  if (step.kind == SyncKind::Flag && step.waits.empty()) return publish(block, step.issue.pipe, token = clock);

  Clock signal = clock;
  if (!step.waits_hold_pipe) join_waits(signal);
  if (step.kind == SyncKind::UnitFlag && step.issue.pipe == Pipe::FIX) {
    signal[Slot::FixRead] = block.counts[Pipe::FIX];
  } else {
    publish(block, step.issue.pipe, signal);
  }
  if (step.kind != SyncKind::CrossCore) {
    token = std::move(signal);
    return;
  }
  if (step.first_signal) token = Clock();
  token.join(signal);
  block.signalled_others = true;
}

Clock Ordering::published_by(const Issue& signal) const {
  Clock published = clock(signal);
  publish(blocks_[signal.core], signal.pipe, published);
  return published;
}

Clock Ordering::clock_if_issued(const Issue& issue) const {
  const Block& block = blocks_[issue.core];
  Clock clock = block.clocks[issue.pipe];
  clock.join(block.clocks[Pipe::S]);
  if (issue.pipe != Pipe::S && block.kind->ordered_pipes[issue.pipe]) publish(block, issue.pipe, clock);
  return clock;
}

Clock Ordering::preceding(const Issue& write) const {
  Clock before = clock(write);
  if (write.pipe == Pipe::S) publish(blocks_[write.core], Pipe::S, before);
  return before;
}

void Ordering::acquire(const Issue& read, const Clock& preceding) {
  blocks_[read.core].clocks[read.pipe].join(preceding);
  next_epoch(read.core);
}

bool Ordering::pool_reset_between(const Issue& first, const Issue& second) const {
  const uint64_t reset = blocks_[second.core].pool_reset_sequence;
  return first.sequence < reset && reset < second.sequence;
}

bool Ordering::result_awaited(Tick vector_tick, const Issue& later) const {
  const Block& block = blocks_[later.core];
  return vector_tick == block.awaited_tick && block.awaited_sequence < later.sequence;
}

}  // namespace ascsim::hazard
