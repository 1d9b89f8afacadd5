#include "hazard/access_history.h"

#include <utility>

namespace ascsim::hazard {
namespace {

constexpr int64_t kRegisterFileBytes = 4096;
constexpr size_t kLeastGarbage = 8192;

// Closes up the entries whose place is not 0, in order, and turns each such place into the entry's new index.
template <class Entry>
void compact(std::vector<Entry>& entries, std::vector<uint32_t>& places) {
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
  buffers_ = launch.buffers;
  ub_bytes_ = launch.ub_bytes;
  cores_.resize(launch.cores);
  for (CoreId core = 0; core < launch.cores; ++core) begin_block(core);
  allocations_.clear();
  records_.resize(1);
  links_.resize(1);
  clocks_.resize(1);
  prepended_.clear();
  collect_at_ = kLeastGarbage;
}

void AccessHistory::begin_block(CoreId core) {
  cores_[core].ub.reset(ub_bytes_, kNoHistory);
  cores_[core].registers.reset(kRegisterFileBytes, kNoHistory);
}

TagMap& AccessHistory::add_allocation(BufferId buffer) {
  if (buffer >= allocations_.size()) allocations_.resize(buffer + 1);
  allocations_[buffer] = std::make_unique<TagMap>((*buffers_)[buffer].bytes.end, kNoHistory);
  return *allocations_[buffer];
}

ByteRange AccessHistory::clip(const ScalarAccess& access, ByteRange bytes) const {
  if (access.space == Space::GM) return bytes.intersection((*buffers_)[access.buffer].bytes);
  return bytes.intersection({0, access.space == Space::UB ? ub_bytes_ : kRegisterFileBytes});
}

uint32_t AccessHistory::keep(Clock clock) {
  clocks_.push_back(std::move(clock));
  return static_cast<uint32_t>(clocks_.size() - 1);
}

template <class Rename>
size_t AccessHistory::rename_everywhere(Rename rename) {
  size_t tags = 0;
  for (CoreMaps& core : cores_) tags += core.ub.rename(rename) + core.registers.rename(rename);
  for (const auto& allocation : allocations_) tags += allocation ? allocation->rename(rename) : 1;
  return tags;
}

void AccessHistory::collect() {
  std::vector<uint32_t> link_places(links_.size());
  std::vector<uint32_t> record_places(records_.size());
  std::vector<uint32_t> clock_places(clocks_.size());
  rename_everywhere([&](History history) {
    link_places[history] = 1;
    return history;
  });
  for (size_t history = links_.size() - 1; history != kNoHistory; --history) {
    if (link_places[history] == 0) continue;
    const Link link = links_[history];
    link_places[link.older] = record_places[link.record] = clock_places[records_[link.record].preceding] = 1;
  }

  compact(links_, link_places);
  compact(records_, record_places);
  compact(clocks_, clock_places);
  for (Link& link : links_) link = {record_places[link.record], link_places[link.older]};
  for (Record& record : records_) record.preceding = clock_places[record.preceding];
  const size_t tags = rename_everywhere([&](History history) { return link_places[history]; });
  prepended_.clear();
  // In proportion to what a collection costs, which keeps the time linear in events.
  collect_at_ = 2 * (links_.size() + records_.size()) + tags / 2 + kLeastGarbage;
}

}  // namespace ascsim::hazard
