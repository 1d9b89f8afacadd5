#include "hazard/race_reporter.h"

#include <fmt/core.h>

#include <algorithm>
#include <string>

namespace ascsim::hazard {
namespace {

std::string_view reason_for(Leniency leniency) {
  switch (leniency) {
    case Leniency::None: break;
    case Leniency::Polling:
      return "this looks like polling, so what preceded the write is taken to precede what follows the read that "
             "sees it; SyncAll, IBSet and the cross-core flags promise that, and polling does not";
    case Leniency::SameBytes: return "in this run the write stored what the bytes already held; other data may differ";
    case Leniency::FarApart:
      return "the two are more than 16 instructions of the pipe apart, so an overlap is unlikely, though nothing "
             "rules it out";
    case Leniency::VectorOverwrite:
      return "a vector write is unlikely to overtake an earlier vector instruction, though nothing rules it out";
    case Leniency::RoundedMmad:
      return "an Mmad of ten fractals or more needs no barrier after it, but this one has that many only if m and n "
             "are rounded up to 16";
    case Leniency::LoadOverTail:
      return "this load overwrites only the end of the earlier one; the vendor's examples do that with no barrier, to "
             "drop the padding of a transposing load, while its operators put one between the two";
    case Leniency::ResultRegister: return "reading a result register is not documented to wait for pipe V";
    case Leniency::ResultWait:
      return "the scalar unit has waited for this instruction's count, but its last store may still be under way";
    case Leniency::PoolReset:
      return "a TBufPool::Reset lies between the two; it is documented as safe, but it does not order these pipes";
    case Leniency::HiddenFromAutoSync:
      return "auto-sync is taken to insert the sync, but it may not see an access through a raw pointer or through "
             "a second buffer over the same bytes";
    case Leniency::ScalarLoad:
      return "a scalar load whose value has been used has finished, so this matters only while the value is unused";
    case Leniency::RepeatedFill: return "the fill repeats the value that an earlier fill left there";
    case Leniency::SummationOrder:
      return "atomic adds do not corrupt each other, but a floating-point sum depends on their order";
    case Leniency::AutoSynced: return "auto-sync inserts this sync; the source does not have it";
    case Leniency::LongWrite:
      return "the write has 16 repeats or more and is read in the same order, which works on devices, though the "
             "vendor does not promise it";
    case Leniency::ThreadStore:
      return "a cross-core sync orders the two, but it is only implied to publish the stores of SIMT threads";
  }
  return {};
}

std::string message_for(const Race& race, const Placement& placement) {
  const Issue& first = race.first().issue;
  const Issue& second = race.second().issue;
  std::string earlier = fmt::format("pipe {}", name_of(first.pipe));
  std::string later = fmt::format("pipe {}", name_of(second.pipe));
  if (race.crosses_blocks()) {
    earlier += " of " + placement.name_of_block(first.block);
    later += " of " + placement.name_of_block(second.block);
  } else if (first.pipe == second.pipe) {
    earlier = "its own earlier instruction";
  }
  const Space space = race.current.access.space;
  const std::string_view memory = space == Space::Register ? "a result register" : name_of(space);
  switch (race.hazard()) {
    case Hazard::RAW: return fmt::format("{} may read {} before {} has written it", later, memory, earlier);
    case Hazard::WAR: return fmt::format("{} may overwrite {} before {} has read it", later, memory, earlier);
    case Hazard::WAW: break;
  }
  return fmt::format("{} may write {} before {} has written the same bytes", later, memory, earlier);
}

Sync fix_for(const Race& race) {
  if (race.crosses_blocks())
    return {.kind = Sync::Kind::SyncAll, .set_by_cube = race.past.on_cube || race.current.on_cube};
  const Pipe from = race.first().issue.pipe;
  const Pipe to = race.second().issue.pipe;
  return {from == to ? Sync::Kind::Barrier : Sync::Kind::Flag, from, to};
}

bool is_fixed(Leniency leniency) {
  return leniency == Leniency::AutoSynced || leniency == Leniency::HiddenFromAutoSync;
}

bool same_accesses(const Race& one, const Race& other) {
  return one.past.issue.site == other.past.issue.site && one.past.issue.pipe == other.past.issue.pipe &&
         one.code() == other.code() && one.past_is_first() == other.past_is_first();
}

bool continues(const Race& race, const Race& next) {
  return race.bytes.end == next.bytes.begin && race.leniency == next.leniency &&
         race.past.issue.block == next.past.issue.block && race.past.tick == next.past.tick &&
         race.current.access.buffer == next.current.access.buffer && race.hazard() == next.hazard();
}

}  // namespace

void RaceReporter::add(const Race& race) {
  const auto known = std::find_if(races_.begin(), races_.end(), [&](const Race& other) {
    return same_accesses(other, race) && share_buffers(other, race);
  });
  if (known == races_.end()) {
    races_.push_back(race);
  } else if (severity_of(race.leniency) > severity_of(known->leniency)) {
    *known = race;
  } else if (continues(*known, race)) {
    known->bytes.end = race.bytes.end;
  }
}

bool RaceReporter::share_buffers(const Race& one, const Race& other) {
  const auto is_same = [&](const Record& a, const Record& b) {
    return log_.representative_of(a.access.buffer) == log_.representative_of(b.access.buffer);
  };
  return is_same(one.past, other.past) && is_same(one.current, other.current);
}

void RaceReporter::report() {
  for (const Race& race : races_) {
    if (is_fixed(race.leniency)) ++fixed_;
    const FindingLog::Key key{race.code(),
                              race.hazard(),
                              race.first().issue.site,
                              race.second().issue.site,
                              race.first().access.buffer,
                              race.second().access.buffer};
    log_.add(key, severity_of(race.leniency), [&] {
      Finding finding = describe(race);
      if (const std::optional<MatmulRequests::Advice> advice = handovers_.requests().advise(race)) {
        if (finding.fix) finding.fix = advice->fix;
        if (!advice->help.empty()) finding.help = advice->help;
      } else if (handovers_.are_partners(race.past.issue, race.current.issue)) {
        handovers_.fix_later(key, race);
      }
      return finding;
    });
  }
  races_.clear();
}

Finding RaceReporter::describe(const Race& race) const {
  const FaultAccess past = access_of(race.past, race.bytes);
  const FaultAccess current{race.current.issue, race.current.access};

  Finding finding;
  finding.message = message_for(race, placement_);
  finding.first = race.past_is_first() ? past : current;
  finding.second = race.past_is_first() ? current : past;
  finding.memory = race.current.access.space;
  finding.conflict = race.bytes;
  if (race.follows_another) finding.cause = {"is updated in place too early", race.current.access.buffer};
  const bool is_ordered = race.leniency == Leniency::ThreadStore;
  if (!is_ordered) finding.fix = fix_for(race);
  if (!is_ordered && race.crosses_blocks() && placement_.has_waves() &&
      !handovers_.are_partners(race.past.issue, race.current.issue)) {
    finding.fix.reset();
    finding.help = fmt::format(
        "SyncAll deadlocks with more blocks than the {0} cores: give each block its own bytes, "
        "split the launch in two, or launch at most {0} blocks and add SyncAll",
        placement_.cores / placement_.mix.cores());
  } else if (!is_ordered && race.hazard() == Hazard::RAW && is_cached_store(race.first())) {
    finding.help = "the store stays in the scalar cache, so it also needs DataCacheCleanAndInvalid before the sync";
  }
  finding.auto_sync_would_mend =
      !is_fixed(race.leniency) && auto_sync_covers(race.past, race.current) && auto_sync_sees(race.past, race.current);
  if (!is_ordered) finding.notes = trail_.explain(race);
  if (race.leniency != Leniency::None) finding.notes.push_back({std::string(reason_for(race.leniency))});
  return finding;
}

}  // namespace ascsim::hazard
