#include "hazard/scalar_cache.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <string>

namespace ascsim::hazard {
namespace {

bool is_cached(const Issue& issue, const ScalarAccess& access) {
  return issue.pipe == Pipe::S && access.kind != AccessKind::Atomic && !access.traits.bypasses_cache;
}

uint64_t mask_of(ByteRange line, ByteRange bytes) {
  const ByteRange part = line.intersection(bytes);
  return part.empty() ? 0 : ~uint64_t{0} >> (kCacheLineBytes - part.size()) << (part.begin - line.begin);
}

// The first run of the mask.
ByteRange bytes_of(ByteRange line, uint64_t mask) {
  const int begin = std::countr_zero(mask);
  return {line.begin + begin, line.begin + begin + std::countr_one(mask >> begin)};
}

std::string both(const Issue& one, const Issue& other, const Placement& placement) {
  if (placement.mix.cube == 0) return fmt::format("blocks {} and {}", one.block, other.block);
  return fmt::format("{} and {}", placement.name_of_block(one.block), placement.name_of_block(other.block));
}

std::string actor(const Issue& issue, const Issue& other, const Placement& placement) {
  const std::string pipe = fmt::format("pipe {}", name_of(issue.pipe));
  return issue.block == other.block ? pipe : fmt::format("{} of {}", pipe, placement.name_of_block(issue.block));
}

}  // namespace

FaultAccess ScalarCache::Stores::access(LineId id) const {
  return {first, ScalarAccess{Space::GM, AccessKind::Write, id.buffer, bytes_of(id.bytes(), bytes), element_bytes}};
}

void ScalarCache::begin_launch(const LaunchInfo& launch) {
  flushes_at_exit_ = launch.flushes_cache_at_exit;
  placement_ = launch.placement();
  caches_.resize(launch.cores);
  allocations_.clear();
  stores_ = {};
}

ScalarCache::Allocation& ScalarCache::allocation(BufferId buffer) {
  if (buffer >= allocations_.size()) allocations_.resize(buffer + 1);
  return allocations_[buffer];
}

ScalarCache::Line& ScalarCache::line_of(CoreId core, LineId id) {
  Cache& cache = caches_[core];
  if (cache.last_group == nullptr || cache.last_key != id.group_key()) {
    cache.last_key = id.group_key();
    cache.last_group = &cache.groups[cache.last_key];
  }
  return (*cache.last_group)[id.index % kLinesPerGroup];
}

void ScalarCache::on_copy(const Issue& issue, const Access& access) {
  Allocation& target = allocation(access.buffer);
  target.written = target.written || access.writes();
  if (!target.stored_through_cache) return;
  const ScalarAccess hull = with_bytes(access, access.bytes.hull());
  access.bytes.for_each([&](ByteRange run) { check_stores(issue, hull, run); });
}

void ScalarCache::on_scalar(const Issue& issue, const ScalarAccess& access) {
  Allocation& target = allocation(access.buffer);
  target.written = target.written || access.writes();
  if (target.stored_through_cache) check_stores(issue, access, access.bytes);
  Cache& cache = caches_[issue.core];
  if (!is_cached(issue, access)) {
    cache.wrote_around = cache.wrote_around || access.writes();
    return;
  }
  for (LineId id{access.buffer, access.bytes.begin / kCacheLineBytes}; id.bytes().overlaps(access.bytes); ++id.index) {
    Line& line = line_of(issue.core, id);
    if (!line.known) fetch(issue, line);
    if (access.writes()) {
      target.stored_through_cache = true;
      store(issue, access, id, line);
    } else if (target.written && (cache.wrote_around || (*line.known)[Slot::Issued] != ordering_.epoch(issue.core))) {
      check_fresh(issue, access, id, line);
    }
  }
}

void ScalarCache::fetch(const Issue& issue, Line& line) {
  std::shared_ptr<const Clock>& known = caches_[issue.core].known;
  if (!known || (*known)[Slot::Issued] != ordering_.epoch(issue.core)) {
    known = std::make_shared<const Clock>(ordering_.clock(issue));
  }
  line = {known, issue.sequence, issue.site};
}

void ScalarCache::store(const Issue& issue, const ScalarAccess& access, LineId id, Line& line) {
  if (!line.dirty) {
    line.dirty = true;
    caches_[issue.core].dirty.push_back(id);
    stores_[id.key()].push_back({issue, ordering_.epoch(issue.core), kStillDirty, 0, access.element_bytes});
  }
  dirty_stores(issue.block, id).bytes |= mask_of(id.bytes(), access.bytes);
}

ScalarCache::Stores& ScalarCache::dirty_stores(BlockId block, LineId id) {
  std::vector<Stores>& all = stores_[id.key()];
  return *std::find_if(all.rbegin(), all.rend(), [block](const Stores& stores) {
    return stores.first.block == block && stores.flush_epoch == kStillDirty;
  });
}

// An access against the cached stores that may not have reached GM before it.
void ScalarCache::check_stores(const Issue& issue, const ScalarAccess& access, ByteRange run) {
  const Clock& clock = ordering_.clock(issue);
  const bool cached = is_cached(issue, access);
  for (LineId id{access.buffer, run.begin / kCacheLineBytes}; id.bytes().overlaps(run); ++id.index) {
    const auto found = stores_.find(id.key());
    if (found == stores_.end()) continue;
    for (const Stores& stores : found->second) {
      const bool own = same_unit(stores.first, issue);
      const bool is_flushed = stores.flush_epoch != kStillDirty;
      if ((own && (cached || is_flushed)) || stores.flushed_before(clock)) continue;
      const ByteMask shared = stores.bytes & mask_of(id.bytes(), run);
      if (shared == 0) {
        // While the line is dirty, its write-back will find this write in the history.
        if (is_flushed && access.writes() && !cached) {
          report(Problem::UndoneWrite, stores.access(id), {issue, access}, id.bytes().intersection(run));
        }
      } else if (own || clock.knows({stores.first.block, Slot::ScalarGm, stores.first_epoch})) {
        // A poll that succeeds has seen the flush, whenever that came.
        if (is_flushed && stores.flush_epoch != kAtExit && has_polled(issue, with_bytes(access, run))) continue;
        report(Problem::Unflushed, stores.access(id), {issue, access}, bytes_of(id.bytes(), shared));
      }
    }
  }
}

bool ScalarCache::has_polled(const Issue& issue, const ScalarAccess& access) {
  bool polled = false;
  history_.for_each_record(issue.core, access, [&](const Record& record, ByteRange) {
    polled = polled || (record.polls && record.issue.block == issue.block);
  });
  return polled;
}

bool ScalarCache::is_missing_from(const Line& line, const Record& write, BlockId block) {
  if (!write.changes()) return false;
  if (write.issue.block != block || !write.is_scalar()) return !line.known->knows(write.stamp());
  return !is_cached(write.issue, write.access) && write.issue.sequence > line.fetch_sequence;
}

void ScalarCache::check_fresh(const Issue& issue, const ScalarAccess& load, LineId id, const Line& line) {
  const ScalarAccess part = with_bytes(load, load.bytes.intersection(id.bytes()));
  history_.for_each_record(issue.core, part, [&](const Record& write, ByteRange run) {
    if (is_missing_from(line, write, issue.block) && order_of(write, issue, ordering_.clock(issue)) == Order::Full) {
      report(Problem::Stale, access_of(write, run), {issue, load}, run, line.fetch_site);
    }
  });
}

void ScalarCache::on_cache(const CacheStep& step) {
  Cache& cache = caches_[step.issue.core];
  const Tick epoch = ordering_.epoch(step.issue.core);
  if (step.entire) {
    for (const LineId id : cache.dirty) write_back(step.issue, id, epoch);
    cache = {};
    return;
  }
  for (LineId id{step.buffer, step.bytes.begin / kCacheLineBytes}; id.bytes().overlaps(step.bytes); ++id.index) {
    write_back(step.issue, id, epoch);
    line_of(step.issue.core, id) = {};
  }
  // Lines flushed out of order stay listed, and write_back() passes over them; this keeps a loop from piling them up.
  while (!cache.dirty.empty() && !line_of(step.issue.core, cache.dirty.back()).dirty) cache.dirty.pop_back();
}

void ScalarCache::end_block(const Issue& last, bool completed) {
  for (const LineId id : caches_[last.core].dirty) {
    Line& line = line_of(last.core, id);
    if (flushes_at_exit_) {
      write_back(last, id, kAtExit);
    } else if (line.dirty && completed) {
      report_discarded(dirty_stores(last.block, id).access(id));
    }
    line.dirty = false;
  }
  caches_[last.core] = {};
}

// Of two blocks that dirty a line, the one that writes it back last makes the comparison: then both are done.
void ScalarCache::write_back(const Issue& issue, LineId id, Tick epoch) {
  Line& line = line_of(issue.core, id);
  if (!line.dirty) return;
  line.dirty = false;
  Stores& mine = dirty_stores(issue.block, id);
  std::vector<Stores>& all = stores_[id.key()];
  for (Stores& other : all) {
    if (other.flush_epoch == kStillDirty) continue;
    const bool is_earlier = other.first.block == issue.block || other.flushed_before(*line.known);
    if (!is_earlier && other.bytes != mine.bytes) {
      const bool other_is_first = other.first.block < issue.block;
      report(Problem::FalseSharing, (other_is_first ? other : mine).access(id),
             (other_is_first ? mine : other).access(id), history_.clip(*mine.access(id).touched, id.bytes()));
    }
    if (is_earlier || other.flush_epoch == kAtExit) other.bytes &= ~mine.bytes;
  }
  check_undone_writes(mine, id, line);
  mine.flush_epoch = epoch;
  std::erase_if(all, [](const Stores& stores) { return stores.bytes == 0; });
}

void ScalarCache::check_undone_writes(const Stores& mine, LineId id, const Line& line) {
  if (mine.bytes == ~ByteMask{0}) return;
  const FaultAccess store = mine.access(id);
  const ScalarAccess whole_line = with_bytes(*store.touched, history_.clip(*store.touched, id.bytes()));
  history_.for_each_record(mine.first.core, whole_line, [&](const Record& write, ByteRange run) {
    const ByteMask others = mask_of(id.bytes(), run) & ~mine.bytes;
    if (others != 0 && !is_cached(write.issue, write.access) && is_missing_from(line, write, mine.first.block)) {
      report(Problem::UndoneWrite, store, access_of(write, run), bytes_of(id.bytes(), others), line.fetch_site);
    }
  });
}

void ScalarCache::report(Problem problem, const FaultAccess& first, const FaultAccess& second, ByteRange bytes,
                         SiteId fetch_site) {
  const Hazard hazard = second.touched->writes() ? Hazard::WAW : Hazard::RAW;
  log_.add(
      {Code::StaleCache, hazard, first.issue.site, second.issue.site, second.touched->buffer}, Severity::Error, [&] {
        const std::string one = actor(first.issue, second.issue, placement_);
        const std::string other = actor(second.issue, first.issue, placement_);
        Finding finding;
        finding.first = first;
        finding.second = second;
        finding.memory = Space::GM;
        finding.conflict = bytes;
        switch (problem) {
          case Problem::Unflushed:
            finding.message = fmt::format("{} {} GM while a store of {} may still be in the scalar cache", other,
                                          hazard == Hazard::RAW ? "reads" : "writes", one);
            finding.notes.push_back({"no flag or barrier writes the cache back"});
            finding.help = "call DataCacheCleanAndInvalid after the store, and before the sync that orders the two";
            finding.fix = Sync{Sync::Kind::CacheFlush};
            break;
          case Problem::Stale:
            finding.message =
                fmt::format("{} may read an old copy of GM from its cache after {} has written it", other, one);
            finding.help = "call DataCacheCleanAndInvalid after the sync that orders the two, and before the load";
            finding.fix = Sync{Sync::Kind::CacheFlush};
            break;
          case Problem::FalseSharing:
            finding.message = fmt::format(
                "{} store to different bytes of one 64-byte cache line of GM, so "
                "either write-back may undo the other's stores",
                both(first.issue, second.issue, placement_));
            finding.help =
                "give each block a 64-byte line of its own, or write with DataCopyPad or WriteGmByPassDCache";
            break;
          case Problem::UndoneWrite:
            finding.message = fmt::format(
                "the write-back of a 64-byte cache line of GM that {} stored to may undo what {} "
                "writes to its other bytes",
                one, other);
            finding.help = "keep cached scalar stores and other writes in separate 64-byte lines";
            break;
        }
        if (fetch_site != kNoSite) finding.notes.push_back({"the line entered the cache here", fetch_site});
        return finding;
      });
}

void ScalarCache::report_discarded(const FaultAccess& store) {
  log_.add({Code::StaleCache, std::nullopt, store.issue.site, kNoSite, store.touched->buffer}, Severity::Error, [&] {
    Finding finding;
    finding.message = "a scalar store to GM is still in the cache when the kernel ends, and is lost";
    finding.first = store;
    finding.memory = Space::GM;
    finding.conflict = store.touched->bytes;
    finding.notes.push_back({"with --cce-no-dcache-flush the cache is not written back at exit"});
    finding.help = "call DataCacheCleanAndInvalid after the store";
    return finding;
  });
}

}  // namespace ascsim::hazard
