#include "sim/isa/sync/venues.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "sim/core/block_list.h"
#include "sim/core/core.h"

namespace ascsim {
namespace {

SyncOp meeting_op(const Venue& venue, Pipe pipe, uint32_t id) {
  SyncOp op(SyncKind::CrossCore, pipe);
  op.step.from = op.step.to = pipe;
  op.step.id = static_cast<uint8_t>(id);
  op.step.mode = venue.mode;
  return op;
}

}  // namespace

Token Meetings::attend(TokenPool& pool, uint64_t number, const Venue& venue, bool belongs) {
  if (number < first_) return nullptr;
  const BlockId calls = venue.signallers.count + venue.waiters.value_or(venue.signallers).count;
  while (number - first_ >= open_.size()) open_.push_back({pool.make(venue.signallers.count), calls});
  Meeting& meeting = open_[number - first_];
  Token token = meeting.token;
  if (belongs) --meeting.calls_left;
  for (; !open_.empty() && open_.front().calls_left == 0; ++first_) open_.pop_front();
  return token;
}

std::optional<uint64_t> Meetings::number_of(TokenId token) const {
  const auto found =
      std::find_if(open_.begin(), open_.end(), [=](const Meeting& meeting) { return meeting.token->id == token; });
  return found == open_.end() ? std::nullopt : std::optional(first_ + (found - open_.begin()));
}

Venues& Venues::of(const ApiCall& call) {
  auto& venues = call.core().pass().shared_states.get<Venues>();
  venues.placement_ = call.core().pass().placement;
  return venues;
}

Meetings::Tally& Venues::tally(const ApiCall& call, const Venue& venue) {
  return meetings_[venue].tallies[venue.is_group() || venue.is_group_barrier() ? call.core().block() : 0];
}

void Venues::signal(const ApiCall& call, const Venue& venue, Pipe pipe, uint32_t id) {
  Meetings::Tally& own = tally(call, venue);
  own.last_signal = call.core().here(pipe);
  SyncOp op = meeting_op(venue, pipe, id);
  op.signal(meetings_[venue].attend(call.core().device().tokens, own.signals++, venue, true));
  call.core().issue(std::move(op));
}

void Venues::wait(const ApiCall& call, const Venue& venue, Pipe pipe, uint32_t id) {
  const bool belongs = !venue.is_group() || venue.waiters.value_or(venue.signallers).contains(call.core().block());
  SyncOp op = meeting_op(venue, pipe, id);
  const uint64_t number = tally(call, venue).waits++;
  if (Token token = meetings_[venue].attend(call.core().device().tokens, number, venue, belongs)) {
    op.wait_for(std::move(token));
  }
  call.core().issue(std::move(op));
  if (pipe != Pipe::S) call.core().linger();
}

void Venues::explain_stuck(const SyncStep& wait, Fault& deadlock) const {
  if (wait.kind != SyncKind::CrossCore || wait.waits.empty()) return;
  for (const auto& [venue, meetings] : meetings_) {
    const std::optional<uint64_t> number = meetings.number_of(wait.waits.front());
    if (number && venue.is_group()) explain_absence(venue, meetings, *number, deadlock);
    if (!number || venue.is_group()) continue;
    deadlock.help =
        venue.is_group_barrier()
            ? fmt::format("in each round, {} blocks must call {}, with the same workspace and sizes",
                          venue.signallers.count, venue.kind == Venue::Kind::GroupArrived ? "Arrive" : "Wait")
            : "another block must make the matching call, with the same workspace and indices";
  }
}

void Venues::explain_absence(const Venue& venue, const Meetings& meetings, uint64_t number, Fault& deadlock) const {
  if (venue.waiters && venue.signallers.first >= placement_.blocks) {
    deadlock.help = "the core that would set this flag is not in the launch: declare a mixed type that has it";
    return;
  }
  std::vector<BlockId> absent;
  for (BlockId block = venue.signallers.first; venue.signallers.contains(block); ++block) {
    const auto tally = meetings.tallies.find(block);
    if (tally == meetings.tallies.end() || tally->second.signals <= number) absent.push_back(block);
  }
  if (absent.empty()) return;
  // A wait that names no mode is taken to be for cores of its own kind, if the launch has no others.
  if (venue.kind == Venue::Kind::Flag && placement_.mix.vector == 0 && absent.size() == venue.signallers.count) {
    deadlock.help =
        "no cube core sets this flag, and the launch has no vector cores: launch a mixed type if they are to";
    return;
  }
  deadlock.notes.push_back(
      {fmt::format("{} never got here to give the matching signal", list_blocks(placement_, absent))});
  const BlockId at_once = placement_.cores / placement_.mix.cores();
  if (venue.waiters) {
    deadlock.help =
        venue.signallers.count > 1
            ? fmt::format(
                  "each wait of a cube core needs a set of flag {} from both of its vector cores, idle ones too",
                  venue.place)
            : fmt::format("each wait needs a set of flag {} of its own, in mode {}, from the other kind of core",
                          venue.place, venue.mode);
  } else if (placement_.has_waves() && placement_.launch_block_of(absent.back()) >= at_once) {
    deadlock.help =
        fmt::format("blocks beyond the {0} cores start only when earlier ones end: launch at most {0}", at_once);
  } else {
    deadlock.help = "every block must make the same calls, idle ones too: do not return before them";
  }
}

}  // namespace ascsim
