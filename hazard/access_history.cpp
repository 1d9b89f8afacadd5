#include "hazard/access_history.h"

#include <utility>

namespace ascsim::hazard {
namespace {

constexpr size_t kLeastGarbage = 2048;

// Closes up the entries whose place is not 0, in order, and turns each such place into the entry's new index.
template <class Entries>
void compact(Entries& entries, std::vector<uint32_t>& places) {
  uint32_t next = 1;
  for (size_t old = 1; old < entries.size(); ++old) {
    if (places[old] == 0) continue;
    if (next != old) entries[next] = std::move(entries[old]);
    places[old] = next++;
  }
  places[0] = 0;
  entries.resize(next);
}

}  // namespace

void AccessHistory::begin_launch(const LaunchInfo& launch) {
  launch_ = launch;
  cores_.resize(launch.cores);
  reached_.resize(launch.cores);
  for (CoreId core = 0; core < launch.cores; ++core) {
    for (const Space space : kSpaces) {
      cores_[core][space].reset(launch.kind_of(core).memories[space].whole(), kNoHistory);
      reached_[core][space] = &cores_[launch.placement().owner_of(core, space)][as_owned(space)];
    }
  }
  allocations_.clear();
  for (Pool& pool : pools_) {
    pool.records.resize(1);
    pool.links.resize(1);
    pool.collect_at = kLeastGarbage;
  }
  clocks_.resize(1);
  prepended_.clear();
}

void AccessHistory::begin_block(CoreId core) {
  const PerSpace<MemorySize>& sizes = launch_.kind_of(core).memories;
  for (const Space space : kSpaces) {
    if (sizes[space].whole() != 0) cores_[core][space].reset(sizes[space].whole(), kNoHistory);
  }
}

TagMap& AccessHistory::add_allocation(BufferId buffer) {
  if (buffer >= allocations_.size()) allocations_.resize(buffer + 1);
  allocations_[buffer] = std::make_unique<TagMap>((*launch_.buffers)[buffer].bytes.end, kNoHistory);
  return *allocations_[buffer];
}

ByteRange AccessHistory::clip(const ScalarAccess& access, ByteRange bytes) const {
  if (access.space == Space::GM) return bytes.intersection((*launch_.buffers)[access.buffer].bytes);
  return bytes.intersection({0, launch_.vector_kind.memories[access.space].whole()});
}

uint32_t AccessHistory::keep(Clock clock) {
  clocks_.push_back(std::move(clock));
  return static_cast<uint32_t>(clocks_.size() - 1);
}

template <class Rename>
size_t AccessHistory::rename_everywhere(uint32_t pool, Rename rename) {
  size_t tags = 0;
  for (CoreId core = 0; core < launch_.cores; ++core) {
    const PerSpace<MemorySize>& sizes = launch_.kind_of(core).memories;
    for (const Space space : kSpaces) {
      if (sizes[space].whole() != 0 && is_pollable(space) == (pool == kOfGm))
        tags += cores_[core][space].rename(rename);
    }
  }
  if (pool == kOfGm) {
    for (const auto& allocation : allocations_) tags += allocation ? allocation->rename(rename) : 1;
  }
  return tags;
}

void AccessHistory::collect() {
  for (const uint32_t pool : {kOnChip, kOfGm}) {
    if (pools_[pool].is_full()) collect(pool);
  }
  prepended_.clear();
}

void AccessHistory::collect(uint32_t which) {
  Pool& pool = pools_[which];
  std::vector<uint32_t> link_places(pool.links.size());
  std::vector<uint32_t> record_places(pool.records.size());
  const size_t tags = rename_everywhere(which, [&](History history) {
    link_places[history >> 1] = 1;
    return history;
  });
  for (size_t index = pool.links.size() - 1; index != 0; --index) {
    const Link link = pool.links[index];
    if (link_places[index] != 0) link_places[link.older >> 1] = record_places[link.record >> 1] = 1;
  }

  const size_t before = pool.size();
  compact(pool.links, link_places);
  compact(pool.records, record_places);
  if (pool.size() != before) {
    const auto moved = [=](const std::vector<uint32_t>& places, uint32_t id) {
      return id == 0 ? 0 : places[id >> 1] << 1 | which;
    };
    for (Link& link : pool.links)
      link = {moved(record_places, link.record), link.covered, moved(link_places, link.older)};
    rename_everywhere(which, [&](History history) { return moved(link_places, history); });
    if (which == kOfGm && clocks_.size() > 1) collect_clocks();
  }
  // In proportion to what a collection costs, which keeps the time linear in events.
  pool.collect_at = 2 * pool.size() + 2 * tags + kLeastGarbage;
}

void AccessHistory::collect_clocks() {
  std::vector<uint32_t> places(clocks_.size());
  for (const Record& record : pools_[kOfGm].records) places[record.preceding] = 1;
  compact(clocks_, places);
  for (Record& record : pools_[kOfGm].records) record.preceding = places[record.preceding];
}

}  // namespace ascsim::hazard
