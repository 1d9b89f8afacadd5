// The syncs between vector cores that meet in GM (O53, O55). They are primitives here, so their polling is no race.
#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "ascsim/abi/group_barrier.h"
#include "ascsim/abi/sync.h"
#include "sim/core/core.h"
#include "sim/isa/sync/block_chain.h"
#include "sim/isa/sync/edited_syncs.h"
#include "sim/isa/sync/venues.h"

namespace ascsim {
namespace {

constexpr int64_t kSlotBytes = 32;

BlockId vector_blocks_of(const ApiCall& call) { return call.core().pass().placement.vector_blocks(); }

// Whether the device can write so many bytes there.
bool check_room(const ApiCall& call, const Place& place, int64_t bytes) {
  CoreMemory& memory = call.core().memory();
  if (memory.bounds(place.space, place.buffer).contains(place.range(bytes))) return true;
  const Access write{place.space, AccessKind::Write, place.buffer, Footprint(place.range(bytes))};
  const Trespass trespass = judge_trespass(memory, call.core().here(Pipe::S), write, false);
  if (trespass.fault) call.core().report(*trespass.fault);
  return false;
}

// The device counts in this slot of the workspace, and copies `scratch_bytes` of it into the scratch tensor.
void use_workspace_slot(const ApiCall& call, uintptr_t slot, abi::LocalRef scratch, int64_t scratch_bytes) {
  CoreMemory& memory = call.core().memory();
  const Place counter = call.global(slot, "the workspace", sizeof(int32_t));
  const Place copy = call.local(scratch, "the scratch tensor");
  if (!check_room(call, counter, kSlotBytes) || !check_room(call, copy, scratch_bytes)) return;
  if (!call.core().pass().gives_verdict()) return;
  const UndefinedTag left =
      call.core().device().origins.tag_for({Undefined::Scratch, Origin::Call::of(call.core().here(Pipe::S))});
  memory.undefined(Space::UB, copy.buffer).assign(copy.range(scratch_bytes), left);
}

void require_zeroed(const ApiCall& call, uintptr_t slot) {
  const Place counter = call.core().memory().global(slot);
  if (!call.core().pass().gives_verdict() ||
      !call.core().memory().extent(Space::GM, counter.buffer).contains(counter.range(kSlotBytes)))
    return;
  if (*counter.data<int32_t>() != 0) {
    call.fault(Code::Uninitialised, Severity::Error, "the workspace does not start out as zeros",
               "clear it on the host, or on every core before the first call");
  }
}

uintptr_t mailbox_address(const ApiCall& call, uintptr_t workspace, abi::LocalRef scratch, int32_t block,
                          int32_t event) {
  const uintptr_t slot = workspace + (int64_t{event} * vector_blocks_of(call) + block) * kSlotBytes;
  use_workspace_slot(call, slot, scratch, kSlotBytes);
  return slot;
}

// A chain's scratch holds a copy of every block's slot, and behind them the number of the round.
Place round_in(const ApiCall& call, uintptr_t workspace, abi::LocalRef scratch) {
  const int64_t slots = vector_blocks_of(call) * kSlotBytes;
  use_workspace_slot(call, workspace + slots - kSlotBytes, scratch, slots);
  return call.core().memory().local(scratch) + slots;
}

struct GroupMembers final : BlockState {
  std::map<Venue, std::set<BlockId>> signallers;
};

Venue venue_of_groups(Venue::Kind kind, const abi::BarrierGroups& groups) {
  const BlockRange arrivers{0, groups.arrivers};
  const BlockRange waiters{0, groups.waiters};
  return kind == Venue::Kind::GroupArrived ? Venue{kind, groups.workspace, arrivers, waiters}
                                           : Venue{kind, groups.workspace, waiters, arrivers};
}

// `own` is where the calling block signals. False if the call is refused.
bool join_group(const ApiCall& call, const abi::BarrierGroups& groups, const Venue& own, uint32_t index) {
  if (call.core().kind().is_cube) return false;
  const BlockId blocks = vector_blocks_of(call);
  const BlockId larger = std::max(groups.arrivers, groups.waiters);
  const BlockId size = own.signallers.count;
  if (!call.require(std::min(groups.arrivers, groups.waiters) > 0 && larger <= blocks,
                    "the groups have {} and {} blocks, outside 1 to {}", groups.arrivers, groups.waiters, blocks) ||
      !call.require(index < size, "the index is {}, but the group has {} blocks", index, size)) {
    return false;
  }
  std::set<BlockId>& members = call.core().pass().shared_states.get<GroupMembers>().signallers[own];
  if (members.contains(call.core().block())) return true;
  if (!call.require(members.size() < size, "more than the stated {} blocks make this call", size)) return false;
  members.insert(call.core().block());
  const Place counters = call.global(groups.workspace, "the workspace", abi::kGroupSlotBytes);
  if (check_room(call, counters, int64_t{larger} * abi::kGroupSlotBytes))
    require_zeroed(call, groups.workspace + uintptr_t{index} * abi::kGroupSlotBytes);
  return true;
}

}  // namespace

// The device signals with a copy, so only the work of MTE3 and S is behind it.
void abi::arrive_at_group_barrier(const BarrierGroups& groups, uint32_t index) {
  const ApiCall call("Arrive");
  const Venue arrived = venue_of_groups(Venue::Kind::GroupArrived, groups);
  if (!join_group(call, groups, arrived, index)) return;
  Venues& venues = Venues::of(call);
  if (venues.tally(call, arrived).signals > 0)
    venues.wait(call, venue_of_groups(Venue::Kind::GroupLeft, groups), Pipe::S);
  venues.signal(call, arrived, Pipe::MTE3);
}

void abi::wait_at_group_barrier(const BarrierGroups& groups, uint32_t index) {
  const ApiCall call("Wait");
  const Venue left = venue_of_groups(Venue::Kind::GroupLeft, groups);
  if (!join_group(call, groups, left, index)) return;
  Venues::of(call).wait(call, venue_of_groups(Venue::Kind::GroupArrived, groups), Pipe::S);
  Venues::of(call).signal(call, left, Pipe::MTE3);
}

void pass_on_in_chain(const ApiCall& call, uintptr_t workspace) {
  Venues::of(call).signal(call, {Venue::Kind::Chain, workspace, {call.core().block()}}, Pipe::S);
}

void wait_in_chain(const ApiCall& call, uintptr_t workspace) {
  const BlockId block = call.core().block();
  Venues& venues = Venues::of(call);
  // The first block waits for nobody in the first round, and for the last block in later ones.
  if (block == 0 && venues.tally(call, {Venue::Kind::Chain, workspace, {0}}).signals == 0) return;
  venues.wait(call, {Venue::Kind::Chain, workspace, {(block == 0 ? vector_blocks_of(call) : block) - 1}}, Pipe::S);
}

void abi::sync_all_in_workspace(uintptr_t workspace, LocalRef scratch, int32_t used_cores) {
  const ApiCall call("SyncAll");
  if (call.core().kind().is_cube) return;
  if (is_edited_out(call, {SyncCall::Kind::AllCores})) return;
  const BlockId blocks = vector_blocks_of(call);
  call.require(used_cores >= 0 && static_cast<BlockId>(used_cores) <= blocks,
               "usedCores is {}, but the launch has {} blocks", used_cores, blocks);
  const Venue venue{Venue::Kind::Workspace, workspace, {0, used_cores > 0 ? static_cast<BlockId>(used_cores) : blocks}};
  const uintptr_t slot = workspace + call.core().block() * kSlotBytes;
  call.barrier_all();
  use_workspace_slot(call, slot, scratch, venue.signallers.count * kSlotBytes);
  Venues& venues = Venues::of(call);
  if (call.core().block() < venue.signallers.count) {
    if (venues.tally(call, venue).signals == 0) require_zeroed(call, slot);
    venues.signal(call, venue, Pipe::S);
  }
  venues.wait(call, venue, Pipe::S);
}

void abi::mailbox_set(uintptr_t workspace, LocalRef scratch, int32_t block, int32_t event) {
  const ApiCall call("IBSet");
  if (call.core().kind().is_cube) return;
  call.barrier_all();
  const uintptr_t slot = mailbox_address(call, workspace, scratch, block, event);
  const Venue full{Venue::Kind::MailboxFull, slot};
  Venues& venues = Venues::of(call);
  if (venues.tally(call, full).signals == 0) {
    require_zeroed(call, slot);
  } else {
    venues.wait(call, {Venue::Kind::MailboxEmpty, slot}, Pipe::S);
  }
  venues.signal(call, full, Pipe::S);
}

void abi::mailbox_wait(uintptr_t workspace, LocalRef scratch, int32_t block, int32_t event) {
  const ApiCall call("IBWait");
  if (call.core().kind().is_cube) return;
  call.barrier_all();
  const uintptr_t slot = mailbox_address(call, workspace, scratch, block, event);
  Venues::of(call).wait(call, {Venue::Kind::MailboxFull, slot}, Pipe::S);
  Venues::of(call).signal(call, {Venue::Kind::MailboxEmpty, slot}, Pipe::S);
}

void abi::start_chain(uintptr_t workspace, LocalRef scratch) {
  const ApiCall call("InitDetermineComputeWorkspace");
  if (call.core().kind().is_cube) return;
  call.barrier_all();
  const int32_t first_round = 1;
  call.store(round_in(call, workspace, scratch), &first_round, sizeof first_round);
  call.barrier_all();
}

void abi::notify_next_block(uintptr_t workspace, LocalRef scratch) {
  const ApiCall call("NotifyNextBlock");
  if (call.core().kind().is_cube) return;
  call.barrier_all();
  const Place at = round_in(call, workspace, scratch);
  uint32_t round = 0;
  call.load(at, &round, sizeof round);
  ++round;
  call.store(at, &round, sizeof round);
  pass_on_in_chain(call, workspace);
}

void abi::wait_for_previous_block(uintptr_t workspace, LocalRef scratch) {
  const ApiCall call("WaitPreBlock");
  if (call.core().kind().is_cube) return;
  call.barrier_all();
  uint32_t round = 0;
  call.load(round_in(call, workspace, scratch), &round, sizeof round);
  wait_in_chain(call, workspace);
}

}  // namespace ascsim
