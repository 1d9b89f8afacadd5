// The syncs between cores (O50 to O55). The forms that meet in GM are primitives here, so their polling is no race.
#include <algorithm>
#include <deque>
#include <map>

#include "sim/core/block_list.h"
#include "sim/core/core.h"
#include "sim/isa/sync/block_chain.h"
#include "sim/isa/sync/edited_syncs.h"
#include "sim/isa/sync/flags.h"
#include "sim/isa/sync/task_type.h"

namespace ascsim {
namespace {

constexpr uint32_t kFlagIds = 16;
constexpr uint64_t kMostPendingSets = 15;
constexpr uint8_t kSyncAllId = 14;
constexpr int64_t kSlotBytes = 32;

// Who meets, and where.
struct Venue {
  enum class Kind : uint8_t { Flag, Workspace, MailboxFull, MailboxEmpty, Chain };

  Kind kind;
  uint64_t place;     // a flag's id, or an address
  BlockId first = 0;  // the blocks that signal, where they are known
  BlockId count = 1;

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads the defaulted comparison.
  friend auto operator<=>(const Venue&, const Venue&) = default;
};

// The successive meetings at one venue. The n-th wait of a block follows the n-th signal of every signaller.
class Meetings {
 public:
  // For the blocks of a group, or all together for a mailbox.
  struct Tally {
    uint64_t signals = 0;
    uint64_t waits = 0;
    Issue last_signal{};
  };

  std::map<BlockId, Tally> tallies;

  // Null for a meeting so old that all who belong to it have left.
  Token attend(TokenPool& pool, uint64_t number, BlockId signallers, bool belongs) {
    if (number < first_) return nullptr;
    while (number - first_ >= open_.size()) open_.push_back({pool.make(signallers), 2 * signallers});
    Meeting& meeting = open_[number - first_];
    Token token = meeting.token;
    if (belongs) --meeting.calls_left;
    for (; !open_.empty() && open_.front().calls_left == 0; ++first_) open_.pop_front();
    return token;
  }

  // The number of the meeting that has this token.
  std::optional<uint64_t> number_of(TokenId token) const {
    const auto found =
        std::find_if(open_.begin(), open_.end(), [=](const Meeting& meeting) { return meeting.token->id == token; });
    return found == open_.end() ? std::nullopt : std::optional(first_ + (found - open_.begin()));
  }

 private:
  struct Meeting {
    Token token;
    uint32_t calls_left;
  };

  std::deque<Meeting> open_;
  uint64_t first_ = 0;
};

Cause misuse_of_cross_core_flag(uint64_t id) { return {fmt::format("cross-core flag {} is misused", id)}; }

bool is_group(const Venue& venue) { return venue.kind == Venue::Kind::Flag || venue.kind == Venue::Kind::Workspace; }

class Venues final : public BlockState {
 public:
  static Venues& of(const ApiCall& call) {
    auto& venues = call.core().pass().shared_states.get<Venues>();
    venues.cores_ = call.core().device().options.cores;
    return venues;
  }

  Meetings::Tally& tally(const ApiCall& call, const Venue& venue) {
    return meetings_[venue].tallies[is_group(venue) ? call.core().block() : 0];
  }

  void signal(const ApiCall& call, const Venue& venue, Pipe pipe) {
    Meetings::Tally& own = tally(call, venue);
    own.last_signal = call.core().here(pipe);
    SyncOp op = make_op(venue, pipe);
    op.signal(meetings_[venue].attend(call.core().device().tokens, own.signals++, venue.count, true));
    call.core().issue(std::move(op));
  }

  void wait(const ApiCall& call, const Venue& venue, Pipe pipe) {
    const bool belongs = !is_group(venue) || call.core().block() - venue.first < venue.count;
    SyncOp op = make_op(venue, pipe);
    const uint64_t number = tally(call, venue).waits++;
    if (Token token = meetings_[venue].attend(call.core().device().tokens, number, venue.count, belongs)) {
      op.wait_for(std::move(token));
    }
    call.core().issue(std::move(op));
    if (pipe != Pipe::S) call.core().linger();
  }

  void explain_stuck(const SyncStep& wait, Fault& deadlock) const override {
    if (wait.kind != SyncKind::CrossCore || wait.waits.empty()) return;
    for (const auto& [venue, meetings] : meetings_) {
      const std::optional<uint64_t> number = meetings.number_of(wait.waits.front());
      if (number && is_group(venue)) explain_absence(venue, meetings, *number, deadlock);
      if (number && !is_group(venue))
        deadlock.help = "another block must make the matching call, with the same workspace and indices";
    }
  }

 private:
  static SyncOp make_op(const Venue& venue, Pipe pipe) {
    SyncOp op(SyncKind::CrossCore, pipe);
    op.step.from = op.step.to = pipe;
    op.step.id = venue.kind == Venue::Kind::Flag ? static_cast<uint8_t>(venue.place) : 0;
    return op;
  }

  void explain_absence(const Venue& venue, const Meetings& meetings, uint64_t number, Fault& deadlock) const {
    std::vector<BlockId> absent;
    for (BlockId block = venue.first; block < venue.first + venue.count; ++block) {
      const auto tally = meetings.tallies.find(block);
      if (tally == meetings.tallies.end() || tally->second.signals <= number) absent.push_back(block);
    }
    if (absent.empty()) return;
    deadlock.notes.push_back({fmt::format("{} never got here to give the matching signal", list_blocks(absent))});
    deadlock.help = absent.back() >= cores_
                        ? fmt::format("blocks beyond the {} cores start only when earlier ones end: launch at most {}",
                                      cores_, cores_)
                        : "every block must make the same calls, idle ones too: do not return before them";
  }

  std::map<Venue, Meetings> meetings_;
  CoreId cores_ = 0;
};

// One block's hardware flags. A wait names no mode that counts, so it goes with the block's last set.
class CrossCoreFlags final : public BlockState {
 public:
  void set(const ApiCall& call, uint32_t mode, Pipe pipe, uint32_t id) {
    const Venue& venue = *(venues_[id] = venue_for(call, mode, id));
    Venues& venues = Venues::of(call);
    venues.signal(call, venue, pipe);
    const Meetings::Tally& tally = venues.tally(call, venue);
    if (tally.signals == tally.waits + kMostPendingSets + 1) {
      call.fault(Code::FlagMisuse, Severity::Error,
                 fmt::format("cross-core flag {} is set more than {} times without a wait, which overflows its counter",
                             id, kMostPendingSets),
                 {}, misuse_of_cross_core_flag(id));
    }
  }

  void wait(const ApiCall& call, uint32_t mode, Pipe pipe, uint32_t id) {
    Venues::of(call).wait(call, venues_[id] ? *venues_[id] : venue_for(call, mode, id), pipe);
  }

  void at_kernel_exit(const ApiCall& call) override {
    for (const std::optional<Venue>& venue : venues_) {
      if (!venue) continue;
      const Meetings::Tally& tally = Venues::of(call).tally(call, *venue);
      if (tally.signals <= tally.waits) continue;
      call.core().report({.code = Code::FlagMisuse,
                          .message = fmt::format("cross-core flag {} is still set when the kernel ends", venue->place),
                          .first = {tally.last_signal, std::nullopt, "sets it here"},
                          .help = "pair every CrossCoreSetFlag with a CrossCoreWaitFlag on each core",
                          .cause = misuse_of_cross_core_flag(venue->place)});
    }
  }

 private:
  static Venue venue_for(const ApiCall& call, uint32_t mode, uint32_t id) {
    if (mode > 1) call.unsupported(fmt::format("cross-core flags in mode {}, which involve a cube core", mode));
    const auto& declared = call.state<DeclaredTaskType>();
    declared.require_its_cores(call);
    if (declared.type == abi::TaskType::VectorOnly) {
      call.core().report(
          {.code = Code::FlagMisuse,
           .severity = Severity::Warning,
           .message = fmt::format("{}: the kernel's type leaves the hardware for cross-core syncs off", call.name()),
           .first = {call.core().here(Pipe::S)},
           .notes = {{"the type is declared here", declared.site},
                     {"the vendor documents this as a fault, though some shipped kernels do it"}},
           .help = "declare it as KERNEL_TYPE_MIX_AIV_1_0",
           .cause = {"the kernel's type allows no cross-core sync", kNoBuffer, declared.site}});
    }
    if (mode == 0) return {Venue::Kind::Flag, id, 0, call.core().pass().request.blocks};
    return {Venue::Kind::Flag, id, call.core().block() & ~1U, 2};
  }

  std::array<std::optional<Venue>, kFlagIds> venues_;
};

uint32_t checked_flag_id(const ApiCall& call, uint32_t id) {
  if (id >= kFlagIds) {
    call.fault(Code::FlagMisuse, Severity::Error,
               fmt::format("cross-core flag {} does not exist, and the hardware takes it for {}", id, id % kFlagIds),
               "use an id from 0 to 15", misuse_of_cross_core_flag(id % kFlagIds));
  }
  return id % kFlagIds;
}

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
  const uintptr_t slot = workspace + (int64_t{event} * call.core().pass().request.blocks + block) * kSlotBytes;
  use_workspace_slot(call, slot, scratch, kSlotBytes);
  return slot;
}

// A chain's scratch holds a copy of every block's slot, and behind them the number of the round.
Place round_in(const ApiCall& call, uintptr_t workspace, abi::LocalRef scratch) {
  const int64_t slots = call.core().pass().request.blocks * kSlotBytes;
  use_workspace_slot(call, workspace + slots - kSlotBytes, scratch, slots);
  return call.core().memory().local(scratch) + slots;
}

}  // namespace

void pass_on_in_chain(const ApiCall& call, uintptr_t workspace) {
  Venues::of(call).signal(call, {Venue::Kind::Chain, workspace, call.core().block()}, Pipe::S);
}

void wait_in_chain(const ApiCall& call, uintptr_t workspace) {
  const BlockId block = call.core().block();
  Venues& venues = Venues::of(call);
  // The first block waits for nobody in the first round, and for the last block in later ones.
  if (block == 0 && venues.tally(call, {Venue::Kind::Chain, workspace, 0}).signals == 0) return;
  venues.wait(call, {Venue::Kind::Chain, workspace, (block == 0 ? call.core().pass().request.blocks : block) - 1},
              Pipe::S);
}

void abi::cross_core_set(uint32_t mode, PipeName pipe, uint32_t id) {
  const ApiCall call("CrossCoreSetFlag");
  const std::optional<Pipe> own = pipe_named(call, pipe);
  call.require(own && own != Pipe::S, "a vector core sets cross-core flags on PIPE_V, PIPE_MTE2 or PIPE_MTE3");
  call.state<CrossCoreFlags>().set(call, mode, own.value_or(Pipe::S), checked_flag_id(call, id));
}

void abi::cross_core_wait(uint32_t mode, PipeName pipe, uint32_t id) {
  const ApiCall call("CrossCoreWaitFlag");
  const std::optional<Pipe> own = call.chip().features.cross_core_waits_name_pipes ? pipe_named(call, pipe) : Pipe::S;
  call.require(own.has_value(), "a vector core waits for cross-core flags on one of its own pipes");
  call.state<CrossCoreFlags>().wait(call, mode, own.value_or(Pipe::S), checked_flag_id(call, id));
}

void abi::sync_all(bool vector_only, PipeName trigger, PipeName wait) {
  const ApiCall call("SyncAll");
  if (is_edited_out(call, {SyncCall::Kind::AllCores})) return;
  const auto& declared = call.state<DeclaredTaskType>();
  if (!vector_only && declared.type == TaskType::VectorWithBarrier) {
    call.fault(Code::Deadlock, Severity::Error, "it waits for cube cores, and this kernel's type launches none",
               "use SyncAll<true>");
  }
  const std::optional<Pipe> trigger_pipe = pipe_named(call, trigger);
  const std::optional<Pipe> wait_pipe = pipe_named(call, wait);
  call.require(call.chip().features.cross_core_waits_name_pipes || (!trigger_pipe && !wait_pipe),
               "SyncAllConfig exists only on the 950");
  if (trigger_pipe) {
    call.barrier(*trigger_pipe);
  } else {
    call.barrier_all();
  }
  auto& flags = call.state<CrossCoreFlags>();
  flags.set(call, 0, trigger_pipe.value_or(Pipe::MTE3), kSyncAllId);
  Venues::of(call).wait(call, {Venue::Kind::Flag, kSyncAllId, 0, call.core().pass().request.blocks},
                        wait_pipe.value_or(Pipe::S));
}

void abi::sync_all_in_workspace(uintptr_t workspace, LocalRef scratch, int32_t used_cores) {
  const ApiCall call("SyncAll");
  if (is_edited_out(call, {SyncCall::Kind::AllCores})) return;
  const BlockId blocks = call.core().pass().request.blocks;
  call.require(used_cores >= 0 && static_cast<BlockId>(used_cores) <= blocks,
               "usedCores is {}, but the launch has {} blocks", used_cores, blocks);
  const Venue venue{Venue::Kind::Workspace, workspace, 0, used_cores > 0 ? static_cast<BlockId>(used_cores) : blocks};
  const uintptr_t slot = workspace + call.core().block() * kSlotBytes;
  call.barrier_all();
  use_workspace_slot(call, slot, scratch, venue.count * kSlotBytes);
  Venues& venues = Venues::of(call);
  if (call.core().block() < venue.count) {
    if (venues.tally(call, venue).signals == 0) require_zeroed(call, slot);
    venues.signal(call, venue, Pipe::S);
  }
  venues.wait(call, venue, Pipe::S);
}

void abi::mailbox_set(uintptr_t workspace, LocalRef scratch, int32_t block, int32_t event) {
  const ApiCall call("IBSet");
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
  call.barrier_all();
  const uintptr_t slot = mailbox_address(call, workspace, scratch, block, event);
  Venues::of(call).wait(call, {Venue::Kind::MailboxFull, slot}, Pipe::S);
  Venues::of(call).signal(call, {Venue::Kind::MailboxEmpty, slot}, Pipe::S);
}

void abi::start_chain(uintptr_t workspace, LocalRef scratch) {
  const ApiCall call("InitDetermineComputeWorkspace");
  call.barrier_all();
  const int32_t first_round = 1;
  call.store(round_in(call, workspace, scratch), &first_round, sizeof first_round);
  call.barrier_all();
}

void abi::notify_next_block(uintptr_t workspace, LocalRef scratch) {
  const ApiCall call("NotifyNextBlock");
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
  call.barrier_all();
  uint32_t round = 0;
  call.load(round_in(call, workspace, scratch), &round, sizeof round);
  wait_in_chain(call, workspace);
}

}  // namespace ascsim
