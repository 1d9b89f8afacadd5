#include "hazard/sync_trail.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <span>
#include <string>

namespace ascsim::hazard {
namespace {

using PastSync = SyncTrail::Sync;

constexpr size_t kMostRemarks = 4;

bool links_two_pipes(const PastSync& sync) { return sync.kind == SyncKind::Flag || sync.by_queue; }
bool is_release(const PastSync& sync) { return links_two_pipes(sync) && sync.issue.pipe == sync.from; }
bool is_acquire(const PastSync& sync) { return links_two_pipes(sync) && sync.issue.pipe == sync.to; }
bool same_flag(const PastSync& one, const PastSync& other) {
  return one.from == other.from && one.to == other.to && one.id == other.id;
}

template <class Test>
const PastSync* first_that(std::span<const PastSync> syncs, Test test) {
  const auto found = std::find_if(syncs.begin(), syncs.end(), test);
  return found == syncs.end() ? nullptr : &*found;
}

// Says of a sync between two racing accesses of one block why it does not order them.
class NearMisses {
 public:
  NearMisses(const Record& first, const Record& second, std::span<const PastSync> last_issued_first)
      : first_(first), second_(second), syncs_(last_issued_first) {}

  std::optional<Remark> about(const PastSync& sync) const {
    if (sync.issue.sequence < first_.issue.sequence || sync.issue.sequence > second_.issue.sequence) return {};
    const bool is_needed_edge = sync.from == first_.issue.pipe && sync.to == second_.issue.pipe;
    if (is_acquire(sync)) return is_needed_edge ? about_early_release(sync) : about_other_edge(sync);
    if (is_release(sync)) return is_needed_edge ? about_late_acquire(sync) : std::nullopt;
    return about_barrier(sync);
  }

 private:
  std::optional<Remark> about_early_release(const PastSync& acquire) const {
    const PastSync* release = first_that(syncs_, [&](const PastSync& sync) {
      return is_release(sync) && same_flag(sync, acquire) && sync.issue.sequence < first_.issue.sequence;
    });
    if (release == nullptr) return {};
    const std::string what = release->by_queue ? fmt::format("this {}", release->issue.api)
                                               : fmt::format("this set of {}", flag_name(*release));
    return Remark{fmt::format("{} comes before the {}, so it does not cover it; it belongs after the {}", what,
                              noun_of(first_), noun_of(first_)),
                  release->issue.site};
  }

  std::optional<Remark> about_late_acquire(const PastSync& release) const {
    if (release.by_queue) {
      return Remark{fmt::format("this {} takes effect only at the queue call that next hands out its buffer, which "
                                "does not come before the {}",
                                release.issue.api, noun_of(second_)),
                    release.issue.site};
    }
    return Remark{fmt::format("{} is set here, but pipe {} does not wait for this set before the {}",
                              flag_name(release), name_of(release.to), noun_of(second_)),
                  release.issue.site};
  }

  std::optional<Remark> about_other_edge(const PastSync& sync) const {
    const Pipe from = first_.issue.pipe;
    const Pipe to = second_.issue.pipe;
    if (sync.from != from && sync.to != to && (sync.from != to || sync.to != from)) return {};
    const std::string what =
        sync.by_queue ? fmt::format("this {}", sync.issue.api) : fmt::format("this {} pair", flag_name(sync));
    std::string lack = fmt::format("it does not make {} wait for {}", name_of(to), name_of(from));
    if (from == to) lack = fmt::format("it is no barrier between two instructions of {}", name_of(to));
    if (sync.from == to && sync.to == from) lack = fmt::format("the {} needs the opposite direction", noun_of(second_));
    return Remark{fmt::format("{} makes {} wait for {}; {}", what, name_of(sync.to), name_of(sync.from), lack),
                  sync.issue.site};
  }

  std::optional<Remark> about_barrier(const PastSync& sync) const {
    const Pipe pipe = sync.issue.pipe;
    const bool involved = pipe == first_.issue.pipe || pipe == second_.issue.pipe;
    if (sync.kind == SyncKind::Barrier && involved) {
      return Remark{fmt::format("this barrier orders pipe {} with itself, and with no other pipe", name_of(pipe)),
                    sync.issue.site};
    }
    if (sync.kind == SyncKind::StoreBarrier) {
      return Remark{"this barrier waits only for scalar accesses, and only to the memory that it names",
                    sync.issue.site};
    }
    if (sync.kind == SyncKind::Mutex && !sync.signals && involved && first_.issue.pipe == second_.issue.pipe) {
      return Remark{"a mutex orders sections on different pipes, not two sections on one pipe", sync.issue.site};
    }
    return {};
  }

  static std::string flag_name(const PastSync& sync) { return Sync{Sync::Kind::Flag, sync.from, sync.to}.name(); }

  const Record& first_;
  const Record& second_;
  std::span<const PastSync> syncs_;
};

}  // namespace

std::vector<PastSync> SyncTrail::Ring::of_block(BlockId block) const {
  std::vector<PastSync> syncs = syncs_;
  std::erase_if(syncs, [block](const PastSync& sync) { return sync.issue.block != block; });
  std::sort(syncs.begin(), syncs.end(),
            [](const PastSync& one, const PastSync& other) { return one.issue.sequence > other.issue.sequence; });
  return syncs;
}

std::vector<Remark> SyncTrail::explain(const Race& race) const {
  if (race.past_goes_first) {
    std::vector<Remark> remarks = explain_across_blocks(race.first(), race.second());
    remarks.front().text =
        "a cube core and a vector core run independently, and no cross-core flag orders these two accesses";
    return remarks;
  }
  return race.crosses_blocks() ? explain_across_blocks(race.past, race.current)
                               : explain_within_block(race.first(), race.second());
}

std::vector<Remark> SyncTrail::explain_within_block(const Record& first, const Record& second) const {
  const Pipe from = first.issue.pipe;
  const Pipe to = second.issue.pipe;
  std::vector<Remark> remarks{
      {from == to ? fmt::format("pipe {} may start an instruction before its last one has finished, and no barrier "
                                "stands between these two",
                                name_of(to))
                  : fmt::format("no {}_{} flag, chain of flags or barrier orders the {} before the {}", name_of(from),
                                name_of(to), noun_of(first), noun_of(second))}};
  const std::vector<PastSync> syncs = cores_[second.issue.core].local.of_block(second.issue.block);
  const NearMisses near_misses(first, second, syncs);
  for (const PastSync& sync : syncs) {
    const std::optional<Remark> remark = near_misses.about(sync);
    if (!remark || remarks.size() == kMostRemarks) continue;
    const auto repeats = [&](const Remark& other) { return other.text == remark->text; };
    if (std::none_of(remarks.begin(), remarks.end(), repeats)) remarks.push_back(*remark);
  }
  return remarks;
}

std::vector<Remark> SyncTrail::explain_across_blocks(const Record& past, const Record& current) const {
  std::vector<Remark> remarks{{"blocks run in any order, and no SyncAll or cross-core flag orders these two accesses"}};
  std::vector<PastSync> sets = cores_[past.issue.core].cross_core.of_block(past.issue.block);
  std::erase_if(sets, [&](const PastSync& sync) { return !sync.signals || sync.issue.sequence < past.issue.sequence; });
  std::vector<PastSync> waits = cores_[current.issue.core].cross_core.of_block(current.issue.block);
  std::erase_if(waits,
                [&](const PastSync& sync) { return sync.signals || sync.issue.sequence > current.issue.sequence; });

  const auto set_for = [&](const PastSync& wait) {
    return first_that(sets, [&](const PastSync& set) { return set.token == wait.token && set.arrival < wait.arrival; });
  };
  const PastSync* wait = first_that(waits, [&](const PastSync& sync) { return set_for(sync) != nullptr; });
  if (wait == nullptr) return remarks;
  const PastSync* set = set_for(*wait);
  const bool holds_the_access = wait->issue.pipe == Pipe::S || wait->issue.pipe == current.issue.pipe;
  if (!holds_the_access) {
    remarks.push_back({fmt::format("this wait holds up pipe {} only, and the {} is on pipe {}",
                                   name_of(wait->issue.pipe), noun_of(current), name_of(current.issue.pipe)),
                       wait->issue.site});
  }
  if (set->issue.pipe != past.issue.pipe) {
    remarks.push_back({fmt::format("this set publishes only what pipe {} has done or waited for, and the {} is on "
                                   "pipe {}",
                                   name_of(set->issue.pipe), noun_of(past), name_of(past.issue.pipe)),
                       set->issue.site});
  }
  return remarks;
}

}  // namespace ascsim::hazard
