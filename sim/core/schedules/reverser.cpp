#include "sim/core/schedules/reverser.h"

#include <algorithm>
#include <cstring>
#include <random>

#include "ascsim/abi/simt.h"
#include "sim/core/core.h"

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

Turning::Turning(const Reversal& reversal, const CallSites& calls, GlobalMemory& gm, uint64_t patience)
    : reversal_(reversal),
      patience_(patience),
      blocks_(reversal, reversal.early.issue.block > reversal.late.issue.block),
      stale_line_(reversal, gm) {
  if (!puts_off_effects() && !turns(Scope::Registers)) return;
  const auto steps_at = [&](SiteId site) { return puts_off_effects() ? calls.steps_at(site) : std::set{site}; };
  late_ = steps_at(reversal.late.issue.site);
  if (!turns(Scope::Cores)) early_ = steps_at(reversal.early.issue.site);
  for (const auto& [first, second] : reversal.kept) {
    const std::set<SiteId> earlier = steps_at(first);
    for (const SiteId later : steps_at(second)) {
      kept_before_[later].insert(kept_before_[later].end(), earlier.begin(), earlier.end());
    }
  }
}

uint64_t Turning::end_launch() { return turned_ + blocks_.take_turned() + (stale_line_.end_launch() ? 1 : 0); }

void Turning::leave_stale_data(CoreMemory& memory, BlockId block) {
  static const std::vector<uint64_t> kStale = stale_words();
  std::byte* ub = memory.base(Space::UB, kNoBuffer);
  for (int64_t at = 0; at < memory.ub_bytes(); at += kStaleBytes) {
    std::memcpy(ub + at, &kStale[block % kStaleShifts], std::min(kStaleBytes, memory.ub_bytes() - at));
  }
}

std::span<const SiteId> Turning::kept_before(SiteId site) const {
  const auto known = kept_before_.find(site);
  return known == kept_before_.end() ? std::span<const SiteId>() : known->second;
}

bool Turning::is_contested(Space space, BufferId buffer, ByteRange bytes) const {
  const std::optional<ScalarAccess>& contested = reversal_.contested;
  if (!contested) return true;
  return space == contested->space && (space != Space::GM || buffer == contested->buffer) &&
         bytes.overlaps(contested->bytes);
}

bool Turning::has_patience(const Pass& pass) const { return pass.work < patience_; }

void Turning::before_access(Core& core, const Issue& issue, const ScalarAccess& access) {
  if (access.space != Space::GM) return;
  before_gm(core, issue, access.writes(), is_contested(access.space, access.buffer, access.bytes));
}

void Turning::before_effect(Core& core, const Issue& issue, std::span<const Access> accesses) {
  bool reaches_gm = false;
  bool writes = false;
  bool touches = false;
  for (const Access& access : accesses) {
    if (access.space != Space::GM) continue;
    reaches_gm = true;
    writes = writes || access.writes();
    access.bytes.for_each([&](ByteRange run) { touches = touches || is_contested(Space::GM, access.buffer, run); });
  }
  if (reaches_gm) before_gm(core, issue, writes, touches);
}

void Turning::before_gm(Core& core, const Issue& issue, bool writes, bool touches) {
  if (turns(Scope::Cache)) return stale_line_.before_access(issue, writes, touches);
  if (!turns(Scope::Cores) || !has_patience(core.pass()) || !blocks_.stops(issue.block, issue.site, touches)) return;
  const abi::ThreadIdentity thread = abi::running_thread;
  core.pause(Core::Turn::Moved);
  while (blocks_.holds(issue.block) && has_patience(core.pass())) core.pause(Core::Turn::Lingered);
  abi::running_thread = thread;
}

bool Turning::let_a_block_through() { return blocks_.let_through().has_value(); }

BlockId Turning::block_for(BlockId block, CoreId cores) {
  const BlockId early = reversal_.early.issue.block;
  const BlockId late = reversal_.late.issue.block;
  if (!turns(Scope::Cores) || early % cores != late % cores || (block != early && block != late)) return block;
  if (block != std::min(early, late)) return late;
  count_turned();
  return early;
}

}  // namespace ascsim
