#include "sim/isa/sync/sync_all_ids.h"

#include <fmt/core.h>

#include "sim/core/core.h"

namespace ascsim {

SyncAllIds& SyncAllIds::of(const ApiCall& call) { return call.core().pass().shared_states.get<SyncAllIds>(); }

void SyncAllIds::on_set(const ApiCall& call, const Venue& venue) { ++blocks_[call.core().block()].sets[venue]; }

void SyncAllIds::on_sync_all(const ApiCall& call) {
  History& history = blocks_[call.core().block()];
  history.at_each_sync_all.push_back(history.sets);
  history.last_sync_all = call.core().site();
}

void SyncAllIds::check_wait(const ApiCall& call, const Venue& venue) {
  const History& own = blocks_[call.core().block()];
  const size_t passed = own.at_each_sync_all.size();
  if (passed == 0 || call.core().kind().is_cube == (venue.place == kToVectorCoresId)) return;
  const uint64_t waits = Venues::of(call).tally(call, venue).waits;
  // The counter rises only once every signaller has set.
  for (BlockId block = venue.signallers.first; venue.signallers.contains(block); ++block) {
    const std::vector<Sets>& earlier = blocks_[block].at_each_sync_all;
    if (earlier.size() < passed) return;
    const auto sets = earlier[passed - 1].find(venue);
    if (sets == earlier[passed - 1].end() || sets->second <= waits) return;
  }
  call.core().report(
      {.code = Code::FlagMisuse,
       .severity = Severity::Warning,
       .message = fmt::format("cross-core flag {} is set before a SyncAll and waited for after it", venue.place),
       .first = {call.core().here(Pipe::S)},
       .notes = {{"on the device this SyncAll uses the ids 11 to 13, so it may take that set and pass early",
                  own.last_sync_all}},
       .help = "use an id below 11",
       .cause = {fmt::format("cross-core flag {} is misused", venue.place)}});
}

}  // namespace ascsim
