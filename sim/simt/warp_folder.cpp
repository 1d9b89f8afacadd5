#include "sim/simt/warp_folder.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "sim/code/library_work.h"

namespace ascsim {
namespace {

using StepKind = WarpStep::Kind;

constexpr uint64_t kWidestAccess = 8;
constexpr uint64_t kSubBankBytes = 8;
constexpr size_t kSubBanks = 32;  // 8 groups of 4

// The device moves at most 8 bytes for each lane, and no more than the type is aligned to. Of a small type the host's
// compiler tells only that it is not fully aligned, and of a large one nothing.
uint64_t piece_bytes(LaneInstruction instruction, uint64_t address) {
  const uint64_t bytes = instruction.bytes;
  const bool is_halved = instruction.unaligned != 0 && bytes > 1 && bytes <= kWidestAccess && bytes % 2 == 0;
  return uint64_t{1} << std::countr_zero((is_halved ? bytes / 2 : bytes) | address | kWidestAccess);
}

// Lanes that use the same 8 bytes share a turn, unless each must see the others' result.
uint8_t sub_bank_turns(std::span<const uint64_t> addresses, uint64_t offset, bool shares) {
  std::array<uint8_t, kSubBanks> turns{};
  std::array<std::array<uint32_t, abi::kWarpSize>, kSubBanks> words;
  uint8_t most = 0;
  for (const uint64_t address : addresses) {
    const auto word = static_cast<uint32_t>((address + offset) / kSubBankBytes);
    uint8_t& taken = turns[word % kSubBanks];
    uint32_t* served = words[word % kSubBanks].data();
    if (shares && std::find(served, served + taken, word) != served + taken) continue;
    served[taken++] = word;
    most = std::max(most, taken);
  }
  return most;
}

// Lists each line once, in the order of the lanes, and returns how many there are.
size_t find_lines(std::span<const uint64_t> addresses, uint64_t offset, std::array<uint64_t, abi::kWarpSize>& found) {
  size_t count = 0;
  bool rises = true;
  uint64_t last = UINT64_MAX;
  for (const uint64_t address : addresses) {
    const uint64_t line = found[count] = (address + offset) / kWarpLineBytes;
    rises &= line + 1 >= last + 1;
    count += line != std::exchange(last, line) ? 1 : 0;
  }
  if (rises) return count;
  size_t kept = 0;
  std::array<uint64_t, 4> maybe_kept{};  // a filter, so that scattered lanes need no search
  for (const uint64_t line : std::span(found).first(count)) {
    const uint64_t hash = line * 0x9E3779B97F4A7C15 >> 56;
    const uint64_t bit = uint64_t{1} << hash % 64;
    if ((maybe_kept[hash / 64] & bit) != 0 && std::count(found.data(), found.data() + kept, line) != 0) continue;
    maybe_kept[hash / 64] |= bit;
    found[kept++] = line;
  }
  return kept;
}

}  // namespace

WarpTrace::Warp WarpFolder::fold(const WarpLanes& lanes, WarpTrace& trace) {
  trace_ = &trace;
  last_load_.clear();
  const auto first_step = static_cast<uint32_t>(trace.steps.size());
  std::array<Cursor, abi::kWarpSize> cursors;
  size_t active = 0;
  bool together = true;
  const LaneTrace* longest = &lanes.front();
  for (const LaneTrace& lane : lanes) {
    const std::span<const LaneTrace::Entry> path = lane.entries();
    if (path.empty()) continue;
    cursors[active++] = {path.data(), path.data() + path.size()};
    together = together && std::equal(path.begin(), path.end(), cursors[0].at, cursors[0].end,
                                      [](const auto& a, const auto& b) { return a.what == b.what; });
    if (lane.unlisted_blocks() > longest->unlisted_blocks()) longest = &lane;
  }
  if (!together) {
    for (const LaneTrace& lane : lanes) graph_.learn(lane);
    run_diverged({cursors.data(), active});
  } else if (active != 0) {
    run_together({cursors.data(), active});
  }
  if (longest->unlisted_blocks() != 0) add_unlisted_blocks(*longest);
  end_arithmetic();
  return {first_step, static_cast<uint32_t>(trace.steps.size())};
}

void WarpFolder::run_together(std::span<const Cursor> cursors) {
  std::array<uint64_t, abi::kWarpSize> addresses;
  for (ptrdiff_t step = 0; step < cursors[0].end - cursors[0].at; ++step) {
    const LaneTrace::Entry& entry = cursors[0].at[step];
    if (entry.is_block()) {
      add_block(entry.what);
      continue;
    }
    for (size_t lane = 0; lane < cursors.size(); ++lane) addresses[lane] = cursors[lane].at[step].where;
    add_instruction(entry.what, {addresses.data(), cursors.size()});
  }
}

void WarpFolder::run_diverged(std::span<Cursor> cursors) {
  std::array<uint64_t, abi::kWarpSize> addresses;
  while (!cursors.empty()) {
    const LaneTrace::Entry next = earliest(cursors);
    size_t taking_part = 0;
    size_t unfinished = 0;
    for (Cursor cursor : cursors) {
      if (cursor.at->what == next.what) addresses[taking_part++] = cursor.at++->where;
      if (cursor.at != cursor.end) cursors[unfinished++] = cursor;
    }
    cursors = cursors.first(unfinished);
    next.is_block() ? add_block(next.what) : add_instruction(next.what, {addresses.data(), taking_part});
  }
}

// Lanes that are within a basic block finish it first.
LaneTrace::Entry WarpFolder::earliest(std::span<const Cursor> cursors) {
  LaneTrace::Entry best = *cursors.front().at;
  for (const Cursor& cursor : cursors) {
    if (!cursor.at->is_block()) return *cursor.at;
    if (cursor.at->what != best.what && graph_.rank(cursor.at->what) < graph_.rank(best.what)) best = *cursor.at;
  }
  return best;
}

void WarpFolder::add_block(uintptr_t address) {
  arithmetic_.add(graph_.work(address));
  has_arithmetic_ = true;
  last_load_.clear();
}

void WarpFolder::add_angles(std::span<const uint64_t> are_large) {
  if (std::find(are_large.begin(), are_large.end(), 1) == are_large.end()) return;
  arithmetic_.add(work_of_large_angle());
  has_arithmetic_ = true;
}

// They are taken to go on as the listed ones did.
void WarpFolder::add_unlisted_blocks(const LaneTrace& lane) {
  WorkCounts listed{};
  for (const LaneTrace::Entry& entry : lane.entries()) {
    if (entry.is_block()) listed.add(graph_.work(entry.what));
  }
  for (uint64_t left = lane.unlisted_blocks(); left != 0;) {
    const uint64_t blocks = std::min(left, LaneTrace::kMostBlocks);
    left -= blocks;
    end_arithmetic();
    for (size_t work = 0; work < listed.size(); ++work) {
      arithmetic_[work] = static_cast<uint32_t>(listed[work] * blocks / LaneTrace::kMostBlocks);
    }
    has_arithmetic_ = true;
  }
}

void WarpFolder::end_arithmetic() {
  if (!std::exchange(has_arithmetic_, false)) return;
  trace_->steps.push_back({.kind = StepKind::Compute, .first = static_cast<uint32_t>(trace_->work.size())});
  trace_->work.push_back(std::exchange(arithmetic_, {}));
}

void WarpFolder::add_instruction(uint64_t what, Addresses addresses) {
  const auto instruction = std::bit_cast<LaneInstruction>(what);
  if (instruction.kind == StepKind::Compute) return add_angles(addresses);
  const bool loads = instruction.kind == StepKind::Load;
  // Much of a block's integer work is for its later accesses, and a compiler puts that behind a slow load.
  const uint32_t put_off = loads && instruction.in_ub == 0 ? arithmetic_.of(WarpWork::Integer) / 2 : 0;
  arithmetic_.of(WarpWork::Integer) -= put_off;
  end_arithmetic();
  const bool is_atomic = instruction.kind == StepKind::Atomic;
  WarpStep step{.kind = instruction.kind,
                .space = instruction.in_ub != 0 ? Space::UB : Space::GM,
                .lane_bytes = static_cast<uint8_t>(piece_bytes(instruction, addresses.front())),
                .bypasses_cache = instruction.bypasses_cache != 0,
                .result_used = is_atomic && is_result_used_(instruction.site),
                .independent = loads && is_independent_load(addresses)};
  if (instruction.bytes == 0) trace_->steps.push_back(step);
  for (uint64_t offset = 0; offset < instruction.bytes; offset += step.lane_bytes) {
    if (step.space == Space::UB) {
      step.count = sub_bank_turns(addresses, offset, !is_atomic);
    } else {
      add_lines(step, addresses, offset);
    }
    trace_->steps.push_back(step);
    step.independent = true;
  }
  if (put_off != 0) {
    arithmetic_.of(WarpWork::Integer) = put_off;
    has_arithmetic_ = true;
    end_arithmetic();
    trace_->steps.back().independent = true;
  }
  last_load_.assign(addresses.begin(), loads ? addresses.end() : addresses.begin());
}

// We cannot see what an address was computed from. One that steps evenly across the lanes, or just as the load
// before it did, is taken not to come from that load.
bool WarpFolder::is_independent_load(Addresses addresses) const {
  if (last_load_.size() != addresses.size()) return false;
  bool is_even = true;
  bool is_parallel = true;
  for (size_t lane = 1; lane < addresses.size(); ++lane) {
    const uint64_t stride = addresses[lane] - addresses[lane - 1];
    is_even = is_even && stride == addresses[1] - addresses[0];
    is_parallel = is_parallel && stride == last_load_[lane] - last_load_[lane - 1];
    if (!is_even && !is_parallel) return false;
  }
  return true;
}

void WarpFolder::add_lines(WarpStep& step, Addresses addresses, uint64_t offset) {
  constexpr uint64_t kOffsetMask = (uint64_t{1} << LaneTrace::kOffsetBits) - 1;
  std::vector<WarpLine>& lines = trace_->lines;
  step.first = static_cast<uint32_t>(lines.size());
  std::array<uint64_t, abi::kWarpSize> found;
  const size_t count = find_lines(addresses, offset, found);
  for (size_t i = 0; i < count; ++i) {
    lines.push_back({static_cast<BufferId>(found[i] * kWarpLineBytes >> LaneTrace::kOffsetBits),
                     static_cast<uint32_t>((found[i] * kWarpLineBytes & kOffsetMask) / kWarpLineBytes)});
  }
  step.count = static_cast<uint8_t>(count);
  if (step.kind != StepKind::Atomic) return;
  for (size_t i = 0; i < count; ++i) {
    WarpLine& line = lines[step.first + i];
    std::array<uint8_t, kWarpLineBytes> lanes_at{};
    line.lanes = 0;
    for (const uint64_t address : addresses) {
      if (address / kWarpLineBytes != found[i]) continue;
      ++line.lanes;
      line.lanes_on_one_address = std::max(line.lanes_on_one_address, ++lanes_at[address % kWarpLineBytes]);
    }
  }
}

}  // namespace ascsim
