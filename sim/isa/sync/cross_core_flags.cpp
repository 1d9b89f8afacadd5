// The hardware's flags between cores, and the SyncAll that is made of them (O50 to O53, O81 to O87).
#include <fmt/core.h>

#include <array>
#include <optional>

#include "ascsim/abi/sync.h"
#include "sim/core/core.h"
#include "sim/events/cross_core_flags.h"
#include "sim/isa/sync/edited_syncs.h"
#include "sim/isa/sync/flags.h"
#include "sim/isa/sync/matmul_requests.h"
#include "sim/isa/sync/sync_all_ids.h"
#include "sim/isa/sync/task_type.h"
#include "sim/isa/sync/venues.h"

namespace ascsim {
namespace {

constexpr uint8_t kAllCoresId = 13;
constexpr uint8_t kSyncAllId = 14;

Cause misuse_of_cross_core_flag(uint64_t id) { return {fmt::format("cross-core flag {} is misused", id)}; }

// Mode 0 or 1, which join cores of the caller's own kind.
Venue venue_of_peers(const Core& core, uint32_t mode, uint32_t id) {
  const Placement& placement = core.pass().placement;
  BlockRange peers{0, placement.vector_blocks()};
  if (core.kind().is_cube) peers = {placement.cube_block(0), placement.launch_blocks()};
  if (mode == kModeOfSiblings)
    peers = placement.mix.cube != 0 && placement.mix.vector < 2 ? BlockRange{core.block(), 1}
                                                                : BlockRange{core.block() & ~1U, 2};
  return {Venue::Kind::Flag, id, peers, std::nullopt, static_cast<uint8_t>(mode)};
}

// Mode 2 or 4, which join the cube core of a block to its vector cores. A side that the launch lacks lies beyond it.
Venue venue_across_kinds(const Core& core, uint32_t mode, uint32_t id, bool sets) {
  const Placement& placement = core.pass().placement;
  const BlockId launch_block = placement.launch_block_of(core.block());
  const BlockRange nobody{placement.blocks, 1};
  const BlockRange cube = placement.mix.cube != 0 ? BlockRange{placement.cube_block(launch_block), 1} : nobody;
  BlockRange vectors{placement.vector_block(launch_block, 0), placement.mix.vector};
  if (mode == kModeOfOnePair) {
    const uint32_t sub_block = core.kind().is_cube ? id / kCrossCoreIds : placement.sub_block_of(core.block());
    vectors = sub_block < vectors.count ? BlockRange{vectors.first + sub_block, 1} : nobody;
  }
  if (vectors.count == 0) vectors = nobody;
  const bool from_cube = core.kind().is_cube == sets;
  return {Venue::Kind::Flag, id % kCrossCoreIds, from_cube ? cube : vectors, from_cube ? vectors : cube,
          static_cast<uint8_t>(mode)};
}

void require_sync_hardware(const ApiCall& call) {
  const auto& declared = call.state<DeclaredTaskType>();
  declared.require_its_cores(call);
  const CoreMix mix = call.core().pass().placement.mix;
  const bool is_cube_only = declared.type == abi::TaskType::CubeOnly && mix.vector == 0;
  if (!is_cube_only && (declared.type != abi::TaskType::VectorOnly || mix.cube != 0)) return;
  call.core().report(
      {.code = Code::FlagMisuse,
       .severity = Severity::Warning,
       .message = fmt::format("{}: the kernel's type leaves the hardware for cross-core syncs off", call.name()),
       .first = {call.core().here(Pipe::S)},
       .notes = {{"the type is declared here", declared.site},
                 {"the vendor documents this as a fault, though some shipped kernels do it"}},
       .help = fmt::format("declare it as KERNEL_TYPE_MIX_{}_1_0", is_cube_only ? "AIC" : "AIV"),
       .cause = {"the kernel's type allows no cross-core sync", kNoBuffer, declared.site}});
}

// One block's hardware flags. The counters of modes 2 and 4 are judged by order, and so by the checker (O83, O84).
class CrossCoreFlags final : public BlockState {
 public:
  void set(const ApiCall& call, uint32_t mode, Pipe pipe, uint32_t id) {
    require_sync_hardware(call);
    Venues& venues = Venues::of(call);
    if (mode >= kModeOfBlock) {
      const Venue venue = venue_across_kinds(call.core(), mode, id, /*sets=*/true);
      if (SyncAllIds::includes(venue.place)) SyncAllIds::of(call).on_set(call, venue);
      if (venue.waiters->first < call.core().pass().placement.blocks) return venues.signal(call, venue, pipe, id);
      return call.fault(Code::FlagMisuse, Severity::Warning,
                        fmt::format("the core that flag {} goes to in mode {} is not in the launch", id, mode),
                        "declare a mixed type that has it", misuse_of_cross_core_flag(id));
    }
    const Venue& venue = *(last_sets_[id] = venue_of_peers(call.core(), mode, id));
    if (SyncAllIds::includes(id)) SyncAllIds::of(call).on_set(call, venue);
    venues.signal(call, venue, pipe, id);
    const Meetings::Tally& tally = venues.tally(call, venue);
    if (tally.signals == tally.waits + kMostCrossCoreCount + 1) {
      call.fault(Code::FlagMisuse, Severity::Error,
                 fmt::format("cross-core flag {} is set more than {} times without a wait, which overflows its counter",
                             id, kMostCrossCoreCount),
                 {}, misuse_of_cross_core_flag(id));
    }
  }

  void wait(const ApiCall& call, uint32_t mode, Pipe pipe, uint32_t id) {
    const Venue venue = venue_of_wait(call, mode, pipe, id);
    if (SyncAllIds::includes(venue.place)) SyncAllIds::of(call).check_wait(call, venue);
    Venues::of(call).wait(call, venue, pipe, id);
  }

  void at_kernel_exit(const ApiCall& call) override {
    for (const std::optional<Venue>& venue : last_sets_) {
      if (!venue || !is_unanswered(call, *venue)) continue;
      call.core().report({.code = Code::FlagMisuse,
                          .message = fmt::format("cross-core flag {} is still set when the kernel ends", venue->place),
                          .first = {Venues::of(call).tally(call, *venue).last_signal, std::nullopt, "sets it here"},
                          .help = "pair every CrossCoreSetFlag with a CrossCoreWaitFlag on each core",
                          .cause = misuse_of_cross_core_flag(venue->place)});
    }
  }

 private:
  static bool is_unanswered(const ApiCall& call, const Venue& venue) {
    const Meetings::Tally& tally = Venues::of(call).tally(call, venue);
    return tally.signals > tally.waits;
  }

  // Modes 0 to 2 share their counters, so a wait's mode picks nothing (O81). It goes with the block's own set if one is
  // unanswered, and otherwise with the other kind of core.
  Venue venue_of_wait(const ApiCall& call, uint32_t mode, Pipe pipe, uint32_t id) {
    const Core& core = call.core();
    if (mode == kModeOfOnePair) return venue_across_kinds(core, mode, id, /*sets=*/false);
    const std::optional<Venue>& last = last_sets_[id];
    if (last && is_unanswered(call, *last)) return *last;
    const bool may_precede_own_set = mode == kModeOfSiblings && pipe != Pipe::S;
    if (core.pass().placement.mix.is_mixed() && !may_precede_own_set)
      return venue_across_kinds(core, kModeOfBlock, id, /*sets=*/false);
    if (last) return *last;
    require_sync_hardware(call);
    return mode == kModeOfBlock ? venue_across_kinds(core, mode, id, /*sets=*/false) : venue_of_peers(core, mode, id);
  }

  std::array<std::optional<Venue>, kCrossCoreIds> last_sets_;  // in mode 0 or 1
};

bool is_valid_mode(const ApiCall& call, uint32_t mode) {
  const bool has_pairs = call.chip().features.cross_core_waits_name_pipes;
  return call.require(mode <= kModeOfBlock || (mode == kModeOfOnePair && has_pairs), "the mode is {}, and must be {}",
                      mode, has_pairs ? "0, 1, 2 or 4" : "0, 1 or 2");
}

uint32_t checked_flag_id(const ApiCall& call, uint32_t mode, uint32_t id) {
  const uint32_t ids = mode == kModeOfOnePair && call.core().kind().is_cube ? 2 * kCrossCoreIds : kCrossCoreIds;
  if (id >= ids) {
    call.fault(Code::FlagMisuse, Severity::Error,
               fmt::format("cross-core flag {} does not exist, and the hardware takes it for {}", id, id % ids),
               fmt::format("use an id from 0 to {}", ids - 1), misuse_of_cross_core_flag(id % ids));
  }
  if (mode != kModeOfOnePair) check_flag_is_not_matmuls(call, id % ids);
  return id % ids;
}

bool is_flag_edited_out(const ApiCall& call, SyncCall::Kind kind, uint32_t mode, Pipe pipe, uint32_t id) {
  return is_edited_out(call, {kind, pipe, pipe, static_cast<uint8_t>(id), static_cast<uint8_t>(mode)});
}

void sync_both_kinds(const ApiCall& call) {
  const Venue everyone{
      Venue::Kind::Flag, kAllCoresId, {0, call.core().pass().placement.blocks}, std::nullopt, kModeOfAll};
  SyncAllIds::of(call).on_sync_all(call);
  call.barrier_all();
  Venues::of(call).signal(call, everyone, call.core().kind().is_cube ? Pipe::FIX : Pipe::MTE3, kAllCoresId);
  Venues::of(call).wait(call, everyone, Pipe::S, kAllCoresId);
}

}  // namespace

void abi::cross_core_set(uint32_t mode, PipeName pipe, uint32_t id) {
  const ApiCall call("CrossCoreSetFlag");
  const std::optional<Pipe> own = pipe_named(call, pipe);
  if ((!own && pipe != PipeName::All) || !is_valid_mode(call, mode)) return;
  const bool is_cube = call.core().kind().is_cube;
  if (!call.require(!is_cube || mode != kModeOfSiblings,
                    "mode 1 joins the vector cores of a block, and this is a cube core"))
    return;
  call.require(own && (own != Pipe::S || mode == kModeOfOnePair), "a {} core sets cross-core flags on {}",
               call.core().kind().name,
               is_cube ? "PIPE_M, PIPE_MTE1, PIPE_MTE2 or PIPE_FIX" : "PIPE_V, PIPE_MTE2 or PIPE_MTE3");
  if (is_flag_edited_out(call, SyncCall::Kind::CrossCoreSet, mode, own.value_or(Pipe::S), id)) return;
  call.state<CrossCoreFlags>().set(call, mode, own.value_or(Pipe::S), checked_flag_id(call, mode, id));
}

void abi::cross_core_wait(uint32_t mode, PipeName pipe, uint32_t id) {
  const ApiCall call("CrossCoreWaitFlag");
  const std::optional<Pipe> own = call.chip().features.cross_core_waits_name_pipes ? pipe_named(call, pipe) : Pipe::S;
  if ((!own && pipe != PipeName::All) || !is_valid_mode(call, mode)) return;
  call.require(own.has_value(), "a {} core waits for cross-core flags on one of its own pipes",
               call.core().kind().name);
  if (is_flag_edited_out(call, SyncCall::Kind::CrossCoreWait, mode, own.value_or(Pipe::S), id)) return;
  call.state<CrossCoreFlags>().wait(call, mode, own.value_or(Pipe::S), checked_flag_id(call, mode, id));
}

void abi::sync_all(bool vector_only, PipeName trigger, PipeName wait) {
  const ApiCall call("SyncAll");
  if (is_edited_out(call, {SyncCall::Kind::AllCores})) return;
  const CoreMix mix = call.core().pass().placement.mix;
  if (!vector_only && mix.is_mixed()) return sync_both_kinds(call);
  if (!vector_only && (mix.cube != 0 || call.state<DeclaredTaskType>().type == TaskType::VectorWithBarrier)) {
    call.fault(
        Code::Deadlock, Severity::Error,
        fmt::format("it waits for {} cores, and this kernel's type launches none", mix.cube != 0 ? "vector" : "cube"),
        mix.cube != 0 ? "use CrossCoreSetFlag and CrossCoreWaitFlag in mode 0" : "use SyncAll<true>");
  }
  // It is a flag of MTE3, so the cube cores of 910b meet among themselves, and those of 950 pass it by.
  if (!call.core().kind().pipes[Pipe::MTE3]) return;
  const std::optional<Pipe> trigger_pipe = pipe_named(call, trigger);
  const std::optional<Pipe> wait_pipe = pipe_named(call, wait);
  call.require(call.chip().features.cross_core_waits_name_pipes || (!trigger_pipe && !wait_pipe),
               "SyncAllConfig exists only on the 950");
  if (trigger_pipe) {
    call.barrier(*trigger_pipe);
  } else {
    call.barrier_all();
  }
  call.state<CrossCoreFlags>().set(call, kModeOfAll, trigger_pipe.value_or(Pipe::MTE3), kSyncAllId);
  Venues::of(call).wait(call, venue_of_peers(call.core(), kModeOfAll, kSyncAllId), wait_pipe.value_or(Pipe::S),
                        kSyncAllId);
}

}  // namespace ascsim
