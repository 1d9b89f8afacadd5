#include "sim/simt/thread_log.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/sort/spreadsort/integer_sort.hpp>

namespace ascsim {
namespace {

constexpr size_t kMostEventsInPhase = size_t{1} << 26;

bool belongs_with(const ScalarAccess& a, const ScalarAccess& b) {
  return a.site == b.site && a.kind == b.kind && a.buffer == b.buffer && a.space == b.space &&
         a.bytes.size() == b.bytes.size() && a.traits == b.traits;
}

Footprint footprint_of(std::vector<int64_t>& offsets, int64_t size) {
  if (!std::is_sorted(offsets.begin(), offsets.end()))
    boost::sort::spreadsort::integer_sort(offsets.begin(), offsets.end());
  Footprint footprint;
  ByteRange run{offsets.front(), offsets.front()};
  for (const int64_t offset : offsets) {
    if (offset > run.end) footprint.add(std::exchange(run, {offset, offset}));
    run.end = offset + size;
  }
  footprint.add(run);
  return footprint;
}

}  // namespace

ThreadLog::ThreadLog(Core& core, const Issue& call, std::array<uint32_t, 3> shape)
    : core_(core), call_(call), shape_(shape) {}

void ThreadLog::add(const ThreadEvent& event) {
  if (phase_.size() == kMostEventsInPhase) {
    core_.stop_launch(Stop::Reason::Limit,
                      fmt::format("the threads of one SIMT call made more than {} accesses with no "
                                  "barrier between; if they do not loop for ever, use more blocks",
                                  kMostEventsInPhase));
  }
  phase_.push_back(event);
  if (event.kind != ThreadEvent::Kind::Access) return;
  std::vector<int64_t>& offsets = group_for(event).offsets;
  if (offsets.empty() || offsets.back() != event.access.bytes.begin) offsets.push_back(event.access.bytes.begin);
}

ThreadLog::Group& ThreadLog::group_for(const ThreadEvent& event) {
  const auto matches = [&](const Group& group) {
    return group.changed == event.changed && belongs_with(group.first, event.access);
  };
  uint32_t& index = recent_groups_[(event.access.site * 2 + (event.changed ? 1 : 0)) % recent_groups_.size()];
  if (index < groups_.size() && matches(groups_[index])) return groups_[index];
  index = std::find_if(groups_.begin(), groups_.end(), matches) - groups_.begin();
  if (index == groups_.size()) groups_.push_back({event.access, event.changed, {}});
  return groups_[index];
}

void ThreadLog::end_phase() {
  if (!phase_.empty()) core_.announce(&Observer::on_threads, ThreadPhase{call_, shape_, phase_});
  phase_.clear();
}

void ThreadLog::end_step() {
  accesses_.clear();
  for (Group& group : groups_) {
    const ScalarAccess& first = group.first;
    accesses_.push_back({first.space, first.kind, first.buffer, footprint_of(group.offsets, first.bytes.size()),
                         first.element_bytes, first.traits, first.site});
  }
  core_.announce_own_work(call_, {.kind = CostClass::Threads}, accesses_, *this);
  call_.was_held = false;
  call_.basic_blocks = 0;
  groups_.clear();
}

}  // namespace ascsim
