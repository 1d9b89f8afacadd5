#include "hazard/race_detector.h"

#include <algorithm>
#include <utility>

#include "sim/events/long_vectors.h"

namespace ascsim::hazard {
namespace {

// The deepest that two instructions of a pipe are thought to overlap. The vendor gives no figure.
constexpr Tick kPipeDepth = 16;
// The runs of a gather lie too far apart for the host to foresee them.
constexpr size_t kStripesAhead = 8;

// Whether every race with `past` would be a race with `current` too, and one at least as severe.
bool dominates(Effect current, Effect past) {
  return current == past || current == Effect::Write || (current == Effect::Rewrite && past == Effect::Read);
}

bool is_read_in_place(const Access& access, std::span<const Access> operands) {
  return !access.writes() && std::any_of(operands.begin(), operands.end(), [&](const Access& other) {
    return other.writes() && other.space == access.space && other.bytes.hull().overlaps(access.bytes.hull());
  });
}

bool is_read_in_order(const WorkStep& step, const Access& access) {
  return std::any_of(step.accesses.begin(), step.accesses.end(), [&](const Access& read) {
    return !read.writes() && read.bytes.hull() == access.bytes.hull() && is_in_address_order(step.cost, read);
  });
}

bool follows_long_write(const Race& race) {
  return race.past.is_long_write && race.current.reads_in_order && race.past.access.bytes == race.current.access.bytes;
}

bool overwrites_only_tail(const Race& race) {
  const ByteRange earlier = race.past.access.bytes;
  const ByteRange later = race.current.access.bytes;
  return race.hazard() == Hazard::WAW && earlier.begin < later.begin && earlier.end < later.end;
}

// The vendor implies, but never states, that a cross-core sync publishes SIMT stores to other blocks. Shipped kernels
// rely on it, so such a read is listed only under --strict.
bool reads_store_of_other_threads(const Record& current, const Record& past) {
  return past.access.traits.by_threads && past.writes() && !current.writes() && past.issue.block != current.issue.block;
}

}  // namespace

void RaceDetector::begin_launch(const LaunchInfo& launch) {
  has_peers_ = launch.blocks > 1;
  runs_in_waves_ = launch.placement().has_waves();
  polls_.begin_launch(launch.cores);
  reporter_.begin_launch(launch);
  forget_ids();
}

void RaceDetector::forget_ids() {
  quiet_advances_.clear();
  scalar_records_.fill(0);
}

void RaceDetector::on_work(const WorkStep& step) {
  // Reads first: an in-place write then supersedes its own read, and RAW is the hazard that gets named.
  for (const bool writes : {false, true}) {
    for (const Access& access : step.accesses) {
      if (access.writes() == writes && !access.bytes.empty()) check_operand(step, access);
    }
  }
  end_step(step.issue);
}

template <class Bytes>
[[gnu::always_inline]] inline std::pair<RecordId, Record&> RaceDetector::add_record(const Issue& issue,
                                                                                    const BasicAccess<Bytes>& access,
                                                                                    ByteRange hull, Effect effect,
                                                                                    bool polls) {
  const auto [id, record] = history_.add(access.space);
  record.issue = issue;
  record.access = with_bytes(access, hull);
  record.tick = ordering_.tick(issue);
  record.effect = effect;
  record.polls = polls;
  record.on_cube = ordering_.is_cube(issue.core);
  if (has_peers_ && is_pollable(access.space) && access.writes() && hull.size() <= PollSpotter::kLargestFlagBytes) {
    record.preceding = history_.keep(ordering_.preceding(issue));
    // Later scalar accesses must not pass for earlier ones. A cached store shows only at its flush, which ends the
    // epoch too, and scalar atomics come in loops too long to keep a record of each.
    ends_epoch_ = !record.is_scalar() ||
                  (effect != Effect::Atomic && (access.traits.bypasses_cache || access.traits.is_volatile));
  }
  return {id, record};
}

void RaceDetector::check_operand(const WorkStep& step, const Access& access) {
  const ByteRange hull = access.bytes.hull();
  const bool changed = access.kind != AccessKind::Write || step.writes.changed(access, hull);
  const Issue issue = issue_of(step.issue, access);
  const bool polls =
      has_peers_ && is_pollable(access.space) && polls_.on_access(issue, with_bytes(access, hull), changed);
  const auto [id, record] = add_record(step.issue, access, hull, effect_of(access.kind, changed), polls);
  record.issue.site = issue.site;
  if (issue.pipe == Pipe::V && is_in_address_order(step.cost, access)) {
    record.is_long_write = is_long_write(step.cost, access);
    record.reads_in_order = !access.writes() || is_read_in_order(step, access);
  }
  const Visit visit{
      id, issue, ordering_.clock(step.issue), hull, &step.writes, &access, is_read_in_place(access, step.accesses)};
  TagMap& map = history_.map_of(step.issue.core, access.space, access.buffer);
  Advance last;
  const std::span<const Stripe> stripes = access.bytes.stripes();
  for (size_t index = 0; index < stripes.size(); ++index) {
    if (index + kStripesAhead < stripes.size()) map.prefetch(stripes[index + kStripesAhead].begin);
    const Stripe stripe = stripes[index];
    for (int64_t run = 0, at = stripe.begin; run < stripe.count; ++run, at += stripe.stride)
      cover(visit, map, {at, at + stripe.length}, last);
  }
}

void RaceDetector::on_scalar(const ScalarStep& step) {
  const ScalarAccess& access = step.access;
  const bool polls = has_peers_ && is_pollable(access.space) && polls_.on_access(step.issue, access, step.changed);
  const Visit visit{scalar_record(step, polls), step.issue, ordering_.clock(step.issue), access.bytes};
  Advance last;
  cover(visit, history_.map_of(step.issue.core, access.space, access.buffer), access.bytes, last);
  end_step(step.issue);
}

RecordId RaceDetector::scalar_record(const ScalarStep& step, bool polls) {
  const ScalarAccess& access = step.access;
  const Effect effect = effect_of(access.kind, step.changed);
  const uint32_t hash = (step.issue.site * 4 + static_cast<uint32_t>(effect) + access.buffer * 4099) * 0x9e3779b1U;
  RecordId& id = scalar_records_[hash >> 24];
  const Record& last = history_[id];
  const bool is_alike = last.tick == ordering_.epoch(step.issue.core) && last.issue.site == step.issue.site &&
                        last.issue.block == step.issue.block && last.effect == effect && last.polls == polls &&
                        last.access.space == access.space && last.access.buffer == access.buffer &&
                        last.access.element_bytes == access.element_bytes && last.access.traits == access.traits;
  if (!is_alike) id = add_record(step.issue, access, access.bytes, effect, polls).first;
  return id;
}

[[gnu::always_inline]] inline void RaceDetector::cover(const Visit& visit, TagMap& map, ByteRange bytes,
                                                       Advance& last) {
  map.update(bytes, [&](ByteRange run, History from) {
    if (from != last.from || last.to == kNoHistory) last = {from, quiet_advances_.find(visit.id, from)};
    return last.to != kNoHistory ? last.to : advance(visit, run, from);
  });
}

// Checks the current access against the history `from` of some bytes, and returns their new history.
//
// The invariant: if a later access races with any past access to these bytes, it races at least as severely with a
// record that is still in their history. So a record goes only when the current one supersedes it: it conflicts with
// all that the past one does, and whoever is ordered after it is ordered after the past one too. A superseded record of
// another pipe or block stays on, marked as covered, while a race with it is still possible, so that both lines get
// reported. Of the records of blocks that nothing can be ordered after, one stands for all from the same line.
// Histories are immutable and shared, so an advance that met no race can be remembered for all bytes with the same
// past.
History RaceDetector::advance(const Visit& visit, ByteRange run, History from) {
  const Record& current = history_[visit.id];
  bool quiet = true;
  bool spares_a_read = visit.precedes_own_write;
  bool has_read = false;  // the current pipe, since the record at hand
  kept_.clear();
  lines_kept_.clear();
  // The records below the oldest one that goes or becomes covered are shared; those kept above it are linked anew.
  History shared = from;
  size_t relinked = 0;
  for (History at = from; at != kNoHistory;) {
    const AccessHistory::Link link = history_.link(at);
    at = link.older;
    const Record& past = history_[link.record];
    const Order order = order_of(past, visit.issue, visit.clock);
    if (order != Order::Full && may_matter(past, current, order)) {
      quiet = false;
      on_unordered(visit, past, order, run, from,
                   !link.covered ? Standing::Newest
                   : has_read    ? Standing::CoveredAndRead
                                 : Standing::Covered);
    } else if (options_.strict && !link.covered && reads_store_of_other_threads(current, past)) {
      quiet = false;
      reporter_.add({past, current, run, Leniency::ThreadStore});
    }
    bool goes = supersedes(current, past, order);
    bool covered = link.covered;
    if (same_unit(current.issue, past.issue)) {
      has_read = has_read || !past.writes();
      // The write has yet to meet the pipe's previous read, and does not race with its own.
      if (goes && order == Order::None && past.tick != current.tick) goes = !std::exchange(spares_a_read, false);
    } else if (goes && order == Order::Full) {
      // An update in place carries on the write that it read, and a race with both is one race.
      covered = !(has_read && past.writes()) && may_race_again(past, visit.issue.core);
      goes = !covered;
    }
    if (!goes && (covered || runs_in_waves_) && past.issue.block != current.issue.block &&
        (covered || ordering_.ended_in_silence(past.issue.block))) {
      goes = repeats_a_line(past, covered);
    }
    if (!goes) kept_.push_back({link.record, covered});
    if (goes || covered != link.covered) {
      shared = at;
      relinked = kept_.size();
    }
  }
  for (; relinked > 0; --relinked)
    shared = history_.prepend(kept_[relinked - 1].record, shared, kept_[relinked - 1].covered);
  const History to = history_.prepend(visit.id, shared);
  if (quiet) quiet_advances_.store(visit.id, from, to);
  return to;
}

bool RaceDetector::may_race_again(const Record& past, CoreId core) const {
  if (has_peers_ && past.access.space == Space::GM) return true;
  if (past.issue.core != core) return true;
  // Later instructions follow a scalar load (O25).
  if (past.is_scalar() && !past.writes()) return false;
  return !ordering_.all_pipes_know(core, past.stamp());
}

// Findings name lines and not blocks, so one record for each line keeps the history short however many blocks there
// are.
bool RaceDetector::repeats_a_line(const Record& past, bool covered) {
  const std::tuple line{past.issue.site, past.effect, covered};
  if (std::find(lines_kept_.begin(), lines_kept_.end(), line) != lines_kept_.end()) return true;
  lines_kept_.push_back(line);
  return false;
}

// Whoever learns that `current` has finished learns it of `past` too.
bool RaceDetector::supersedes(const Record& current, const Record& past, Order order) const {
  if (!dominates(current.effect, past.effect)) return false;
  if (order == Order::Full || same_unit(current.issue, past.issue)) return true;
  return order == Order::ByIssue && !options_.strict && !options_.auto_sync;
}

bool RaceDetector::may_matter(const Record& past, const Record& current, Order order) const {
  if (!conflict(past.access.kind, current.access.kind)) {
    const bool both_add_floats = past.access.traits.float_add && current.access.traits.float_add;
    if (past.effect != Effect::Atomic || !(current.polls || (both_add_floats && options_.strict))) return false;
  }
  if (same_unit(past.issue, current.issue) && past.tick == current.tick) return false;
  return (order == Order::None || options_.strict) && is_checked_pair(past, current);
}

void RaceDetector::on_unordered(const Visit& visit, const Record& past, Order order, ByteRange run, History history,
                                Standing standing) {
  Race race{past, history_[visit.id], run};
  race.follows_another = standing == Standing::CoveredAndRead;
  race.current.issue = visit.issue;
  race.current.access.bytes = visit.bytes;
  race.past_goes_first = handovers_.past_goes_first(race);
  const Record& current = race.current;
  // A thread's atomic after a fence both signals and polls.
  const bool past_signals = past.preceding != 0 && (!past.polls || past.access.traits.by_threads);
  if (current.polls && race.crosses_blocks() && past_signals) {
    if (polled_.empty() || polled_.back() != past.preceding) polled_.push_back(past.preceding);
  }
  const bool awaited =
      !race.crosses_blocks() && past.issue.pipe == Pipe::V && ordering_.result_awaited(past.tick, current.issue);
  if (awaited && past.access.space == Space::Register) return;

  if (!conflict(past.access.kind, current.access.kind)) {
    if (current.polls) return;
    race.leniency = Leniency::SummationOrder;
  } else if (options_.auto_sync && auto_sync_covers(past, current)) {
    // The policy cannot foresee addresses that are data, such as a gather's. The compiler goes by the tensor.
    race.leniency = leniency_under_auto_sync(past, current, order);
  } else if (order == Order::ByIssue) {
    race.leniency = Leniency::ScalarLoad;
  } else if (follows_long_write(race)) {
    race.leniency = Leniency::LongWrite;
  } else if (is_polling(race, history)) {
    race.leniency = Leniency::Polling;
  } else {
    race.leniency = judge_values(visit, race, history).value_or(awaited ? Leniency::ResultWait : judge_units(race));
  }
  // The two are all but ordered by their own pipe, and the race with what covers the first has been reported.
  if (standing != Standing::Newest &&
      (race.leniency == Leniency::FarApart || race.leniency == Leniency::VectorOverwrite))
    return;
  reporter_.add(race);
}

bool RaceDetector::is_polling(const Race& race, History history) const {
  if (!race.crosses_blocks()) return false;
  if (race.past.polls && race.current.preceding != 0) return true;
  if (race.past.preceding == 0) return false;
  if (race.current.polls) return true;
  // A block that has seen the flag may go on to read it again, or to clear it.
  for (AccessHistory::Link link = history_.link(history);; link = history_.link(link.older)) {
    const Record& newer = history_[link.record];
    if (newer.preceding == race.past.preceding) return false;
    if (newer.polls && newer.issue.block == race.current.issue.block) return true;
  }
}

// Whether the outcome is the same in either order, given the values of this run (O67).
std::optional<Leniency> RaceDetector::judge_values(const Visit& visit, const Race& race, History history) const {
  const Record& past = race.past;
  const Record& current = race.current;
  if (past.effect == Effect::Atomic || current.effect == Effect::Atomic) return {};
  if (!current.writes() && past.changes() && follows_equal_write(visit, past, history)) return Leniency::SameBytes;
  const Record& writer = current.writes() ? current : past;
  if (writer.effect == Effect::Write &&
      (!current.writes() || visit.log == nullptr || visit.log->changed(*visit.write, race.bytes))) {
    return {};
  }
  bool past_is_newer = false;
  for (; history != kNoHistory; history = history_.link(history).older) {
    const Record& record = history_[history_.link(history).record];
    past_is_newer = past_is_newer || (same_unit(record.issue, past.issue) && record.tick == past.tick);
    if (!record.changes()) continue;
    // `record` gave the bytes their value. If `past` came before that, it wrote or read something else.
    if (!past_is_newer) return {};
    return record.access.traits.fill && writer.access.traits.fill ? Leniency::RepeatedFill : Leniency::SameBytes;
  }
  return Leniency::SameBytes;
}

// Whether a read waits for a write that stored the same bytes as `past`, as when every core copies them for itself.
bool RaceDetector::follows_equal_write(const Visit& visit, const Record& past, History history) const {
  bool follows = false;
  for (; history != kNoHistory; history = history_.link(history).older) {
    const Record& record = history_[history_.link(history).record];
    if (record.changes()) return follows && same_unit(record.issue, past.issue) && record.tick == past.tick;
    follows = follows || (record.writes() && order_of(record, visit.issue, visit.clock) == Order::Full);
  }
  return false;
}

Leniency RaceDetector::judge_units(const Race& race) const {
  if (race.crosses_blocks()) return Leniency::None;
  if (race.past.access.space == Space::Register) return Leniency::ResultRegister;
  if (race.past.issue.pipe == race.current.issue.pipe) {
    if (race.current.tick - race.past.tick > kPipeDepth) return Leniency::FarApart;
    if (race.past.issue.pipe == Pipe::V && race.hazard() != Hazard::RAW) return Leniency::VectorOverwrite;
    if (race.past.issue.pipe == Pipe::M && ordering_.overlap_is_unlikely(race.current.issue.core, race.past.tick))
      return Leniency::RoundedMmad;
    if (race.past.issue.pipe == Pipe::MTE1 && overwrites_only_tail(race)) return Leniency::LoadOverTail;
  }
  return ordering_.pool_reset_between(race.first().issue, race.second().issue) ? Leniency::PoolReset : Leniency::None;
}

void RaceDetector::end_step(const Issue& issue) {
  reporter_.end_step();
  for (const uint32_t preceding : polled_) ordering_.acquire(issue, history_.kept_clock(preceding));
  polled_.clear();
  if (ends_epoch_) ordering_.next_epoch(issue.core);
  ends_epoch_ = false;
  if (history_.wants_collection()) {
    history_.collect();
    forget_ids();
  }
}

}  // namespace ascsim::hazard
