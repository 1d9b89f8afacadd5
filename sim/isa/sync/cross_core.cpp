// The syncs between vector cores that meet in GM (O53, O55). They are primitives here, so their polling is no race.
#include <utility>

#include "ascsim/abi/sync.h"
#include "sim/core/core.h"
#include "sim/isa/sync/block_chain.h"
#include "sim/isa/sync/edited_syncs.h"
#include "sim/isa/sync/venues.h"

namespace ascsim {
namespace {

constexpr int64_t kSlotBytes = 32;

BlockId vector_blocks_of(const ApiCall& call) { return call.core().pass().placement.vector_blocks(); }

// The device counts in this slot of the workspace, and copies `scratch_bytes` of it into the scratch tensor.
void use_workspace_slot(const ApiCall& call, uintptr_t slot, abi::LocalRef scratch, int64_t scratch_bytes) {
  CoreMemory& memory = call.core().memory();
  const Place counter = call.global(slot, "the workspace", sizeof(int32_t));
  const Place copy = call.local(scratch, "the scratch tensor");
  for (const auto& [place, bytes] : {std::pair(counter, kSlotBytes), std::pair(copy, scratch_bytes)}) {
    if (memory.bounds(place.space, place.buffer).contains(place.range(bytes))) continue;
    const Access write{place.space, AccessKind::Write, place.buffer, Footprint(place.range(bytes))};
    const Trespass trespass = judge_trespass(memory, call.core().here(Pipe::S), write, false);
    if (trespass.fault) call.core().report(*trespass.fault);
    return;
  }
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

}  // namespace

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
