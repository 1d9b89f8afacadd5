#include "hazard/handovers.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/events/cross_core_flags.h"

namespace ascsim::hazard {
namespace {

constexpr size_t kRecentSteps = 256;
// A set that comes after more than this many others is for some later work.
constexpr int kMostSetsBetween = 4;
// SyncAll has the ids above.
constexpr uint8_t kHighestUserFlag = 10;

}  // namespace

void Handovers::begin_launch(const LaunchInfo& launch) {
  placement_ = launch.placement();
  cores_.resize(is_watching() ? launch.cores : 0);
  requests_.begin_launch(placement_);
  races_.clear();
  used_ids_ = 0;
}

void Handovers::begin_block(CoreId core) {
  if (is_watching())
    cores_[core] = {boost::circular_buffer<Write>(kRecentSteps), boost::circular_buffer<Set>(kRecentSteps)};
}

void Handovers::on_work(const WorkStep& step) {
  const Issue& issue = step.issue;
  for (const Access& access : step.accesses) {
    const bool leaves_core = access.space == Space::GM || placement_.owner_of(issue.core, access.space) != issue.core;
    if (!access.writes() || !leaves_core) continue;
    cores_[issue.core].writes.push_back(
        {with_bytes(access, access.bytes.hull()), {issue.block, slot_of(issue.pipe), ordering_.tick(issue)}});
  }
}

void Handovers::on_sync(const SyncStep& step) {
  requests_.on_sync(step);
  if (step.kind != SyncKind::CrossCore || step.mode == kNoMode) return;
  used_ids_ |= 1U << step.id % kCrossCoreIds;
  if (!joins_kinds(step) || step.signals == kNoToken) return;
  const Set set{step.issue, step.mode, step.id, ordering_.published_by(step.issue)};
  for (OpenRace& race : races_) consider(race, set);
  cores_[step.issue.core].sets.push_back(set);
}

bool Handovers::are_partners(const Issue& one, const Issue& other) const {
  return placement_.is_cube_block(one.block) != placement_.is_cube_block(other.block) &&
         placement_.launch_block_of(one.block) == placement_.launch_block_of(other.block);
}

// A reader is meant to follow the write, unless it has waited for an earlier one: then this write refills the bytes.
std::optional<bool> Handovers::past_goes_first(const Race& race) const {
  if (placement_.is_cube_block(race.past.issue.block) == placement_.is_cube_block(race.current.issue.block))
    return std::nullopt;
  if (const auto advice = requests_.advise(race)) return advice->server_goes_first == race.past.on_cube;
  if (race.past.writes() && race.current.writes()) return race.past.on_cube;
  const Record& write = race.past.writes() ? race.past : race.current;
  const Record& read = race.past.writes() ? race.current : race.past;
  const Clock& reader = ordering_.clock(read.issue);
  const auto& earlier = cores_[write.issue.core].writes;
  const bool refills = std::any_of(earlier.begin(), earlier.end(), [&](const Write& other) {
    const bool same_memory = other.access.space == write.access.space &&
                             (write.access.space != Space::GM || other.access.buffer == write.access.buffer);
    return same_memory && other.access.bytes.overlaps(race.bytes) && reader.knows(other.stamp);
  });
  return race.past.writes() != refills;
}

void Handovers::consider(OpenRace& race, const Set& set) const {
  const Issue& access = race.first.issue;
  if (race.covering || set.issue.block != access.block || set.issue.sequence < access.sequence) return;
  const bool goes_elsewhere = set.mode == kModeOfOnePair && race.first.on_cube &&
                              set.id / kCrossCoreIds != placement_.sub_block_of(race.second.block);
  if (goes_elsewhere || ++race.sets_seen > kMostSetsBetween) return;
  if (set.published.knows(race.first.stamp())) race.covering = set;
}

void Handovers::fix_later(const FindingLog::Key& key, const Race& race) {
  OpenRace& open = races_.emplace_back(OpenRace{key, race.first(), race.second().issue});
  for (const Set& set : cores_[open.first.issue.core].sets) consider(open, set);
}

Sync Handovers::fix_of(const OpenRace& race) const {
  Sync fix{.kind = Sync::Kind::CrossCoreSetFlag,
           .from = race.first.issue.pipe,
           .to = race.second.pipe,
           .mode = kModeOfBlock,
           .set_by_cube = race.first.on_cube};
  if (!race.covering) {
    if (fix.from == Pipe::S) fix.from = race.first.on_cube ? Pipe::FIX : Pipe::MTE3;
    fix.set_id = kHighestUserFlag;
    while (fix.set_id > 0 && (used_ids_ >> fix.set_id & 1) != 0) --fix.set_id;
    fix.wait_id = fix.set_id;
    return fix;
  }
  fix.kind = Sync::Kind::CrossCoreWaitFlag;
  fix.from = race.covering->issue.pipe;
  fix.mode = race.covering->mode;
  fix.set_id = race.covering->id;
  fix.wait_id = fix.set_id % kCrossCoreIds;
  if (fix.mode == kModeOfOnePair) fix.wait_id += kCrossCoreIds * placement_.sub_block_of(race.first.issue.block);
  return fix;
}

void Handovers::end_launch() {
  for (const OpenRace& race : races_) {
    Finding* finding = log_.find(race.key);
    if (finding == nullptr || finding->first.issue.block != race.first.issue.block ||
        finding->first.issue.sequence != race.first.issue.sequence)
      continue;
    finding->fix = fix_of(race);
    if (race.covering) {
      finding->notes.push_back(
          {fmt::format("this set covers the {}, but pipe {} of {} does not wait for it in time", noun_of(race.first),
                       name_of(race.second.pipe), placement_.name_of_block(race.second.block)),
           race.covering->issue.site});
    }
  }
  races_.clear();
}

}  // namespace ascsim::hazard
