#include "rerun/advice/rerun_watch.h"

#include <link.h>
#include <xxhash.h>

#include <algorithm>
#include <array>

#include "rerun/rerun.h"

namespace ascsim::tool::advisor {
namespace {

// dladdr() would search the symbols too, which takes longer than a small rerun.
uintptr_t offset_in_image(uintptr_t address) {
  struct Search {
    uintptr_t address;
    uintptr_t offset;
  } search{address, address};
  const auto visit = [](dl_phdr_info* image, size_t /*size*/, void* data) {
    Search& nearest = *static_cast<Search*>(data);
    if (image->dlpi_addr <= nearest.address)
      nearest.offset = std::min(nearest.offset, nearest.address - image->dlpi_addr);
    return 0;
  };
  dl_iterate_phdr(visit, &search);
  return search.offset;
}

}  // namespace

void RerunWatch::attach(Session& session) {
  session_ = &session;
  session.device().add_observer(*this);
  session.device().add_timeline_observer(*this);
  session.device().set_sync_editor(*this);
}

void RerunWatch::on_launch_begin(const LaunchInfo& launch) {
  launches_.push_back({.before = hash_of(session_->device().memory())});
  placement_ = launch.placement();
  blocks_completed_ = 0;
}

void RerunWatch::on_work(const WorkStep& step) {
  for (const Access& access : step.accesses) launches_.back().has_atomics |= access.kind == AccessKind::Atomic;
}

void RerunWatch::on_scalar(const ScalarStep& step) {
  launches_.back().has_atomics |= step.access.kind == AccessKind::Atomic;
}

void RerunWatch::on_block_end(const Issue& /*last*/, bool completed) { blocks_completed_ += completed ? 1 : 0; }

void RerunWatch::on_launch_end() {
  launches_.back().after = hash_of(session_->device().memory());
  launches_.back().completed = blocks_completed_ == placement_.blocks;
}

SiteKey RerunWatch::key_of(SiteId site) {
  if (site >= keys_.size()) keys_.resize(site + 1);
  SiteKey& key = keys_[site];
  if (key != 0) return key;
  for (const uintptr_t address : session_->device().addresses_of(site)) {
    const uintptr_t offset = offset_in_image(address);
    key = XXH3_64bits_withSeed(&offset, sizeof offset, key);
  }
  return key;
}

uint64_t RerunWatch::key_of(const hazard::Finding& finding) {
  const std::array<uint64_t, 4> parts{
      static_cast<uint64_t>(finding.code), finding.hazard ? static_cast<uint64_t>(*finding.hazard) + 1 : 0,
      key_of(finding.first.issue.site), finding.second ? key_of(finding.second->issue.site) : 0};
  return XXH3_64bits(parts.data(), sizeof parts);
}

}  // namespace ascsim::tool::advisor
