#include "sim/timing/timing_model.h"

#include <utility>

#include "sim/timing/timed_chip.h"

namespace ascsim {
namespace {

SyncLabel label_of(const SyncStep& step) {
  return {.kind = step.kind,
          .from = step.from,
          .to = step.to,
          .id = step.id,
          .waits = !step.waits.empty(),
          .signals = step.signals != kNoToken,
          .mode = step.mode};
}

// A held step has no tokens yet, but only a barrier is held by anything else.
SyncLabel held_label_of(const SyncStep& step) {
  SyncLabel label = label_of(step);
  const bool waits_for_flag =
      (step.kind == SyncKind::Flag || step.kind == SyncKind::UnitFlag) && step.issue.pipe == step.to;
  label.waits = label.waits || waits_for_flag || step.kind == SyncKind::Mutex || step.kind == SyncKind::CrossCore;
  return label;
}

}  // namespace

TimingModel::TimingModel(const Chip& chip, uint64_t l2_bytes)
    : profile_(*chip.timing), pricer_(profile_), chip_(timing::TimedChip::instance()) {
  if (l2_bytes != 0) profile_.memory.l2_bytes = static_cast<int64_t>(l2_bytes);
}

void TimingModel::consume() { chip_.consume(); }
LaunchTiming TimingModel::finish() { return chip_.finish(); }
void TimingModel::abandon() { chip_.abandon(); }

void TimingModel::spend_on_scalar(const Issue& issue, uint64_t cycles) {
  chip_.core(issue.core).scalar().add_scalar_work(issue, cycles, false);
}

std::optional<Cycle> TimingModel::scalar_clock(CoreId core) const { return chip_.core(core).scalar().clock_if_idle(); }

void TimingModel::on_launch_begin(const LaunchInfo& launch) {
  chip_.begin_launch(launch, profile_, pricer_.transfers(), observers_);
  pricer_.begin_launch(launch);
  placement_ = launch.placement();
  last_call_of_threads_.resize(launch.cores);
  ++launches_;
}

void TimingModel::on_block_begin(CoreId core, BlockId block) {
  pricer_.begin_block(core);
  last_call_of_threads_[core] = 0;
  if (block != placement_.first_block_of(core) || profile_.launch.set_up == 0) return;
  chip_.core(core).scalar().add_apart({.core = core, .block = block, .api = "set-up"}, {profile_.launch.set_up});
}

void TimingModel::on_held(const Issue& issue, const SyncStep* sync) {
  Issue held = issue;
  held.was_held = true;
  sync != nullptr ? issue_sync(held, *sync) : issue_from_scalar(held);
  timing::Unit& unit = chip_.core(issue.core).unit(issue.pipe);
  timing::TimedStep& place = unit.hold(issue, sync != nullptr ? SpanKind::Sync : SpanKind::Work);
  if (sync != nullptr) place.sync = held_label_of(*sync);
}

void TimingModel::on_work(const WorkStep& step) {
  const uint32_t lateness = delay_ ? apply_delay(step.issue) : 0;
  if (continues_call(step)) {
    chip_.core(step.issue.core).scalar().add_issue(step.issue, 0);
  } else if (!step.issue.was_held) {
    issue_from_scalar(step.issue);
  }
  timing::TimedStep& timed = chip_.core(step.issue.core).unit(step.issue.pipe).accept(step.issue, SpanKind::Work);
  timed.price = pricer_.price(step);
  timed.price.latency += lateness;
}

void TimingModel::on_sync(const SyncStep& step) {
  if (!step.issue.was_held) issue_sync(step.issue, step);
  timing::TimedStep& timed = chip_.core(step.issue.core).unit(step.issue.pipe).accept(step.issue, SpanKind::Sync);
  timed.sync = label_of(step);
  chip_.tokens().bind(step, timed);
}

void TimingModel::on_scalar(const ScalarStep& step) {
  const uint32_t lateness = delay_ ? apply_delay(step.issue) : 0;
  const uint64_t cycles = pricer_.code_cycles(step.issue) + pricer_.cycles(step);
  if (lateness != 0) return chip_.core(step.issue.core).scalar().add_apart(step.issue, {cycles, lateness});
  chip_.core(step.issue.core).scalar().add_scalar_work(step.issue, cycles, true);
}

void TimingModel::on_cache(const CacheStep& step) {
  const uint64_t cycles = pricer_.code_cycles(step.issue) + pricer_.cycles(step);
  chip_.core(step.issue.core).scalar().add_scalar_work(step.issue, cycles, true);
}

void TimingModel::on_block_end(const Issue& last, bool /*completed*/) {
  timing::CoreModule& core = chip_.core(last.core);
  for (timing::Unit* unit : core.units()) unit->abandon_held();
  const Issue end{.core = last.core, .block = last.block, .sequence = last.sequence, .site = last.site, .api = "end"};
  core.scalar().add_scalar_work(end, pricer_.code_cycles(last), false);
  core.scalar().accept(end, SpanKind::BlockEnd);
}

// Atomics and fences divide a SIMT call into steps, but S issues it only once.
bool TimingModel::continues_call(const WorkStep& step) {
  if (step.cost.kind != CostClass::Threads) return false;
  return std::exchange(last_call_of_threads_[step.issue.core], step.issue.sequence) == step.issue.sequence;
}

uint32_t TimingModel::apply_delay(const Issue& issue) {
  if (delay_->launch + 1 != launches_ || delay_->block != issue.block || delay_->sequence != issue.sequence) return 0;
  const Delay delay = *std::exchange(delay_, std::nullopt);
  if (delay.in_flight || issue.was_held) return delay.cycles;
  const Issue stall{.core = issue.core, .pipe = issue.pipe, .block = issue.block, .site = issue.site, .api = "delay"};
  timing::CoreModule& core = chip_.core(issue.core);
  if (issue.pipe == Pipe::S) {
    core.scalar().add_apart(stall, {delay.cycles});
  } else {
    issue_from_scalar(stall);
    core.unit(issue.pipe).accept(stall, SpanKind::Work).price.cycles = delay.cycles;
  }
  return 0;
}

// A unit flag is a field of the instruction beside it, so S has nothing to issue.
void TimingModel::issue_sync(const Issue& issue, const SyncStep& sync) {
  if (sync.kind != SyncKind::UnitFlag)
    return issue_from_scalar(issue, sync.by_queue ? uint32_t{profile_.scalar.queue_call} : 0);
  chip_.core(issue.core).scalar().add_issue(issue, pricer_.code_cycles(issue));
}

// What S spends on a step where it stands in the program: the code before it and, unless it runs on S, its issue.
void TimingModel::issue_from_scalar(const Issue& issue, uint32_t bookkeeping) {
  timing::ScalarUnit& scalar = chip_.core(issue.core).scalar();
  const uint64_t code = pricer_.code_cycles(issue) + bookkeeping;
  if (issue.pipe == Pipe::S) return scalar.add_scalar_work(issue, code, false);
  scalar.add_issue(issue, code + profile_.scalar.issue);
}

}  // namespace ascsim
