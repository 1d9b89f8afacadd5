#include "sim/core/scheduler.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/core/core.h"
#include "sim/core/deadlock.h"
#include "sim/core/host.h"
#include "sim/core/schedules/reverser.h"

namespace ascsim {
namespace {

// Long enough for a core's UB to stay in the host's cache, short enough to keep the timing model's backlog small.
constexpr int64_t kQuantum = 1 << 18;
// With every core waiting or polling, this many reads of unchanged words are a hang and not a bounded retry.
constexpr uint64_t kMostFruitlessPolls = 1 << 21;

}  // namespace

std::optional<Stop> due_stop(const DeviceState& device, const Pass& pass) {
  if (pass.work <= device.options.work_limit) return take_requested_stop();
  return Stop{
      Stop::Reason::Limit,
      fmt::format("the launch reached the limit of {} units of work; if it does not loop for ever, raise --work-limit",
                  device.options.work_limit),
      {}};
}

Scheduler::Scheduler(DeviceState& device, Pass& pass)
    : device_(device),
      pass_(pass),
      placement_{pass.request.blocks,
                 static_cast<CoreId>(std::min<BlockId>(device.options.cores, pass.request.blocks))},
      dice_(pass.schedule.seed),
      unfinished_blocks_(pass.request.blocks) {
  for (CoreId id = 0; id < placement_.cores; ++id) seats_.push_back({&device.core(id), Placement::first_block_of(id)});
  if (pass.schedule.kind == Schedule::Kind::Late) std::reverse(seats_.begin(), seats_.end());
}

Scheduler::~Scheduler() {
  for (const Seat& seat : seats_) seat.core->drop_block();
}

int64_t Scheduler::next_quantum() {
  return pass_.schedule.kind == Schedule::Kind::Random ? kQuantum >> dice_() % 10 : kQuantum;
}

std::vector<Core*> Scheduler::busy_cores() const {
  std::vector<Core*> cores;
  for (const Seat& seat : seats_) {
    if (seat.core->has_block()) cores.push_back(seat.core);
  }
  std::sort(cores.begin(), cores.end(), [](const Core* a, const Core* b) { return a->block() < b->block(); });
  return cores;
}

bool Scheduler::should_stop() {
  if (pass_.stop) return true;
  if (unfinished_blocks_ == 0) return false;
  pass_.stop = due_stop(device_, pass_);
  if (!pass_.stop) return false;
  for (const Core* core : busy_cores()) pass_.stop->positions.push_back(core->position());
  return true;
}

bool Scheduler::run_round() {
  if (over_) return false;
  if (pass_.schedule.kind == Schedule::Kind::Random) {
    for (size_t i = 1; i < seats_.size(); ++i) std::swap(seats_[i], seats_[dice_() % (i + 1)]);
  }
  bool moved = false;
  bool lingered = false;
  uint64_t polls = 0;
  for (Seat& seat : seats_) {
    Core& core = *seat.core;
    if (!core.has_block()) {
      if (seat.next_block >= pass_.request.blocks) continue;
      const BlockId block = seat.next_block;
      core.begin_block(pass_, pass_.reverser != nullptr ? pass_.reverser->block_for(block, placement_) : block);
      seat.next_block = placement_.block_after(block);
    }
    const Core::Turn turn = core.take_turn(next_quantum());
    moved |= turn == Core::Turn::Moved;
    lingered |= turn == Core::Turn::Lingered;
    polls += turn == Core::Turn::Polled ? core.polls() : 0;
    if (!core.has_block()) --unfinished_blocks_;
    if (should_stop()) {
      over_ = true;
      return false;
    }
  }

  if (!moved && pass_.reverser != nullptr) moved = pass_.reverser->let_a_block_through();
  pass_.impatient = !moved && lingered;
  fruitless_polls_ = moved ? 0 : fruitless_polls_ + polls;
  const bool stuck = !moved && !lingered && (polls == 0 || fruitless_polls_ > kMostFruitlessPolls);
  if (stuck && unfinished_blocks_ > 0) report_deadlock(busy_cores());
  over_ = stuck || unfinished_blocks_ == 0;
  return !over_;
}

}  // namespace ascsim
