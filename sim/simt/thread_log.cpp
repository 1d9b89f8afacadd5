#include "sim/simt/thread_log.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/sort/spreadsort/integer_sort.hpp>

#include "ascsim/abi/simt.h"

namespace ascsim {
namespace {

constexpr int64_t kLineBytes = 128;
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
    : core_(core),
      call_(call),
      shape_(shape),
      threads_(shape[0] * shape[1] * shape[2]),
      last_lines_((threads_.size() + abi::kWarpSize - 1) / abi::kWarpSize) {}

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
  count(event);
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

void ThreadLog::count(const ThreadEvent& event) {
  const ScalarAccess& access = event.access;
  const bool in_gm = access.space == Space::GM;
  const uint64_t line = uint64_t{access.buffer} << 40 | access.bytes.begin / kLineBytes;
  if (access.kind == AccessKind::Atomic) {
    if (in_gm) cost_.gm_atomics_on_one_line = std::max(cost_.gm_atomics_on_one_line, ++atomics_by_line_[line]);
    if (!in_gm) ++cost_.ub_atomics;
  }
  std::vector<uint32_t>& last_lines = last_lines_[event.thread / abi::kWarpSize];
  const uint32_t ordinal = threads_[event.thread].accesses++;
  if (ordinal >= last_lines.size()) last_lines.resize(ordinal + 1);
  const auto folded = static_cast<uint32_t>(line ^ line >> 20) + 1;
  if (std::exchange(last_lines[ordinal], folded) != folded) ++(in_gm ? cost_.gm_lines : cost_.ub_lines);
}

void ThreadLog::end_phase() {
  if (!phase_.empty()) core_.announce(&Observer::on_threads, ThreadPhase{call_, shape_, phase_});
  phase_.clear();
  ++cost_.phases;
  // A warp takes as long as its slowest lane.
  for (size_t warp = 0; warp < last_lines_.size(); ++warp) {
    int64_t slowest = 0;
    for (size_t id = warp * abi::kWarpSize; id < std::min((warp + 1) * abi::kWarpSize, threads_.size()); ++id) {
      slowest = std::max(slowest, std::exchange(threads_[id], {}).basic_blocks);
    }
    cost_.warp_basic_blocks += slowest;
    last_lines_[warp].clear();
  }
}

void ThreadLog::end_step() {
  accesses_.clear();
  for (Group& group : groups_) {
    const ScalarAccess& first = group.first;
    accesses_.push_back({first.space, first.kind, first.buffer, footprint_of(group.offsets, first.bytes.size()),
                         first.element_bytes, first.traits, first.site});
  }
  core_.announce_own_work(call_, {.kind = CostClass::Threads, .threads = std::exchange(cost_, {})}, accesses_, *this);
  call_.was_held = false;
  call_.basic_blocks = 0;
  groups_.clear();
  atomics_by_line_.clear();
}

}  // namespace ascsim
