#include "sim/core/scheduler.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/container/static_vector.hpp>
#include <utility>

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
      placement_(device.placement_of(pass.request)),
      dice_(pass.schedule.seed),
      unfinished_blocks_(placement_.blocks) {
  pass.placement = placement_;
  for (CoreId id = 0; id < placement_.cores; ++id) {
    seats_.emplace_back(&device.core(placement_, id))->take_seat(placement_, id);
    next_blocks_.push_back(placement_.first_block_of(id));
  }
  if (pass.schedule.kind == Schedule::Kind::Late) std::reverse(seats_.begin(), seats_.end());
}

Scheduler::~Scheduler() {
  for (Core* core : seats_) core->drop_block();
}

// The cores of one block share memories, so they begin it together, once all have ended the one before.
bool Scheduler::begin_next_block(const Core& core) {
  if (next_blocks_[core.id()] >= placement_.blocks) return false;
  boost::container::static_vector<CoreId, 3> team{core.id()};
  if (placement_.mix.is_mixed()) {
    team = {placement_.owner_of(core.id(), Space::L1), placement_.owner_of(core.id(), Space::FirstUB)};
    if (placement_.mix.vector > 1) team.push_back(placement_.owner_of(core.id(), Space::SecondUB));
  }
  if (std::any_of(team.begin(), team.end(), [&](CoreId id) { return device_.core(placement_, id).has_block(); }))
    return false;
  for (const CoreId id : team) {
    const BlockId block = std::exchange(next_blocks_[id], placement_.block_after(next_blocks_[id]));
    device_.core(placement_, id)
        .begin_block(pass_, pass_.reverser != nullptr ? pass_.reverser->block_for(block, placement_) : block);
  }
  return true;
}

int64_t Scheduler::next_quantum() {
  return pass_.schedule.kind == Schedule::Kind::Random ? kQuantum >> dice_() % 10 : kQuantum;
}

std::vector<Core*> Scheduler::busy_cores() const {
  std::vector<Core*> cores;
  for (Core* core : seats_) {
    if (core->has_block()) cores.push_back(core);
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
  for (Core* seat : seats_) {
    Core& core = *seat;
    if (!core.has_block() && !begin_next_block(core)) continue;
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
