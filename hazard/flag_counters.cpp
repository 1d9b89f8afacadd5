#include "hazard/flag_counters.h"

#include <fmt/core.h>

namespace ascsim::hazard {

void FlagCounters::begin_launch(const LaunchInfo& launch) {
  placement_ = launch.placement();
  blocks_.clear();
}

void FlagCounters::on_sync(const SyncStep& step) {
  const BlockId own = step.issue.block;
  const BlockId launch_block = placement_.launch_block_of(own);
  const bool sets = step.signals != kNoToken;
  const auto count_with = [&](BlockId other) {
    const Channel channel{sets ? own : other, sets ? other : own, step.mode,
                          static_cast<uint8_t>(step.id % kCrossCoreIds)};
    Counter& counter = blocks_[launch_block].counters[channel];
    sets ? add_set(counter, step) : add_wait(counter, step);
  };
  if (!placement_.is_cube_block(own)) return count_with(placement_.cube_block(launch_block));
  for (uint32_t sub_block = 0; sub_block < placement_.mix.vector; ++sub_block) {
    if (step.mode == kModeOfBlock || sub_block == step.id / kCrossCoreIds)
      count_with(placement_.vector_block(launch_block, sub_block));
  }
}

// Set k + 15 needs wait k before it.
void FlagCounters::add_set(Counter& counter, const SyncStep& step) {
  counter.last_set = step.issue;
  if (++counter.sets <= kMostCrossCoreCount) return;
  const uint64_t needed = counter.sets - kMostCrossCoreCount;
  if (counter.waits < needed) return counter.early_sets.push_back({step.issue, ordering_.stamp_of_sync(step.issue)});
  const Call& wait = counter.last_waits[needed % counter.last_waits.size()];
  if (!ordering_.clock(step.issue).knows(wait.stamp))
    report_overflow(step.issue, wait.issue, step.id % kCrossCoreIds, false);
}

void FlagCounters::add_wait(Counter& counter, const SyncStep& step) {
  counter.last_waits[++counter.waits % counter.last_waits.size()] = {step.issue, ordering_.stamp_of_sync(step.issue)};
  if (counter.early_sets.empty()) return;
  const Call& set = counter.early_sets.front();
  report_overflow(set.issue, step.issue, step.id % kCrossCoreIds, ordering_.clock(step.issue).knows(set.stamp));
  counter.early_sets.pop_front();
}

void FlagCounters::report_overflow(const Issue& set, const Issue& wait, uint8_t id, bool is_certain) {
  log_.add(
      {.code = Code::FlagMisuse,
       .severity = is_certain ? Severity::Error : Severity::Warning,
       .message =
           fmt::format("{} {} cross-core flag {} more than {} times before {} waits, which overflows its counter",
                       placement_.name_of_block(set.block), is_certain ? "sets" : "may set", id, kMostCrossCoreCount,
                       placement_.name_of_block(wait.block)),
       .first = {set, std::nullopt, "sets it here"},
       .second = FaultAccess{wait, std::nullopt, "waits here"},
       .help = fmt::format("have the waiting core set a flag back, and wait for that at least once in every {} sets",
                           kMostCrossCoreCount)});
}

void FlagCounters::end_block(const Issue& last, bool completed) {
  if (!placement_.mix.is_mixed() || !completed) return;
  const BlockId launch_block = placement_.launch_block_of(last.block);
  Block& block = blocks_[launch_block];
  if (++block.completed_cores < placement_.mix.cores()) return;
  report_leftovers(block);
  blocks_.erase(launch_block);
}

void FlagCounters::report_leftovers(const Block& block) {
  for (const auto& [channel, counter] : block.counters) {
    if (counter.sets <= counter.waits) continue;
    // A cube core that means one vector core still signals both.
    if (counter.waits == 0 && placement_.mix.vector > 1 && !placement_.is_cube_block(channel.to)) {
      const auto sibling = block.counters.find({channel.from, channel.to ^ 1U, channel.mode, channel.id});
      if (sibling != block.counters.end() && sibling->second.waits > 0) continue;
    }
    log_.add({.code = Code::FlagMisuse,
              .severity = Severity::Warning,
              .message = fmt::format("cross-core flag {} is still set on {} when the kernel ends", channel.id,
                                     placement_.name_of_block(channel.to)),
              .first = {counter.last_set, std::nullopt, "last sets it here"},
              .notes = {{fmt::format(
                  "its sets number {}, and its waits {}; the rest may release waits of the next kernel early",
                  counter.sets, counter.waits)}},
              .help = "add a closing CrossCoreWaitFlag for each set that is left"});
  }
}

}  // namespace ascsim::hazard
