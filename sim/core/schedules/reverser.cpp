#include "sim/core/schedules/reverser.h"

#include <algorithm>
#include <cstring>
#include <random>

#include "sim/memory/core_memory.h"

namespace ascsim {
namespace {

using Scope = Reversal::Scope;

// No power of two, so that buffers seldom start out alike. Each block begins a word further on.
constexpr int64_t kStaleBytes = 8 * int64_t{4099};
constexpr size_t kStaleShifts = 256;

// Halves from 1 to 4 are ordinary numbers as float and bfloat16 too. NaNs would hide one wrong value behind another.
std::vector<uint64_t> stale_words() {
  constexpr uint64_t kFixedBits = 0x3C00'3C00'3C00'3C00;
  constexpr uint64_t kFreeBits = 0x07FF'07FF'07FF'07FF;
  std::mt19937_64 dice(kStaleBytes);
  std::vector<uint64_t> words(kStaleBytes / sizeof(uint64_t) + kStaleShifts);
  for (uint64_t& word : words) word = kFixedBits + (dice() & kFreeBits);
  return words;
}

}  // namespace

Reverser::Reverser(const Reversal& reversal, const CallSites& calls, GlobalMemory& gm, uint64_t patience)
    : reversal_(reversal),
      patience_(patience),
      blocks_(reversal, reversal.early.issue.block > reversal.late.issue.block),
      stale_line_(reversal, gm) {
  if (!puts_off_effects() && !reverses(Scope::Registers)) return;
  const auto steps_at = [&](SiteId site) { return puts_off_effects() ? calls.steps_at(site) : std::set{site}; };
  late_ = steps_at(reversal.late.issue.site);
  if (!reverses(Scope::Cores)) early_ = steps_at(reversal.early.issue.site);
  for (const auto& [first, second] : reversal.kept) {
    const std::set<SiteId> earlier = steps_at(first);
    for (const SiteId later : steps_at(second)) {
      kept_before_[later].insert(kept_before_[later].end(), earlier.begin(), earlier.end());
    }
  }
}

uint64_t Reverser::end_launch() { return reversed_ + blocks_.take_reversed() + (stale_line_.end_launch() ? 1 : 0); }

void Reverser::leave_stale_data(CoreMemory& memory, BlockId block) {
  static const std::vector<uint64_t> kStale = stale_words();
  for (const Space space : {Space::UB, Space::L1, Space::L0A, Space::L0B, Space::L0C}) {
    const int64_t bytes = memory.is_private(space) ? memory.extent(space, kNoBuffer).end : 0;
    for (int64_t at = 0; at < bytes; at += kStaleBytes) {
      std::memcpy(memory.base(space, kNoBuffer) + at, &kStale[block % kStaleShifts], std::min(kStaleBytes, bytes - at));
    }
  }
}

std::span<const SiteId> Reverser::kept_before(SiteId site) const {
  const auto known = kept_before_.find(site);
  return known == kept_before_.end() ? std::span<const SiteId>() : known->second;
}

bool Reverser::is_contested(Space space, BufferId buffer, ByteRange bytes) const {
  const std::optional<ScalarAccess>& contested = reversal_.contested;
  if (!contested) return true;
  return as_owned(space) == as_owned(contested->space) && (space != Space::GM || buffer == contested->buffer) &&
         bytes.overlaps(contested->bytes);
}

// GM, and the memory that a cube core and a vector core race over (O86).
bool Reverser::is_between_cores(Space space) const {
  if (space == Space::GM) return true;
  const std::optional<ScalarAccess>& raced = reversal_.late.touched;
  return reverses(Scope::Cores) && raced && as_owned(raced->space) == as_owned(space);
}

bool Reverser::stops(const Issue& issue, const ScalarAccess& access, uint64_t work) {
  return is_between_cores(access.space) &&
         stops_at_gm(issue, access.writes(), is_contested(access.space, access.buffer, access.bytes), work);
}

bool Reverser::stops(const Issue& issue, std::span<const Access> accesses, uint64_t work) {
  bool reaches_gm = false;
  bool writes = false;
  bool touches = false;
  for (const Access& access : accesses) {
    if (!is_between_cores(access.space)) continue;
    reaches_gm = true;
    writes = writes || access.writes();
    access.bytes.for_each([&](ByteRange run) { touches = touches || is_contested(access.space, access.buffer, run); });
  }
  return reaches_gm && stops_at_gm(issue, writes, touches, work);
}

bool Reverser::stops_at_gm(const Issue& issue, bool writes, bool touches, uint64_t work) {
  if (reverses(Scope::Cache)) stale_line_.before_access(issue, writes, touches);
  return reverses(Scope::Cores) && has_patience(work) && blocks_.stops(issue.block, issue.site, touches);
}

bool Reverser::let_a_block_through() { return blocks_.let_through().has_value(); }

BlockId Reverser::block_for(BlockId block, Placement placement) {
  // All the cores of a block change places together.
  const BlockId early = placement.launch_block_of(reversal_.early.issue.block);
  const BlockId late = placement.launch_block_of(reversal_.late.issue.block);
  const BlockId own = placement.launch_block_of(block);
  const BlockId at_once = placement.cores / placement.mix.cores();
  if (!reverses(Scope::Cores) || early == late || early % at_once != late % at_once || (own != early && own != late))
    return block;
  const bool goes_first = own == std::min(early, late);
  if (goes_first) count_reversed();
  const BlockId other = goes_first ? early : late;
  return placement.is_cube_block(block) ? placement.cube_block(other)
                                        : placement.vector_block(other, placement.sub_block_of(block));
}

}  // namespace ascsim
