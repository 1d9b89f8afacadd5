#include "hazard/read_caches.h"

#include <fmt/core.h>

#include <algorithm>

#include "hazard/record.h"

namespace ascsim::hazard {
namespace {

template <class Bytes>
bool fills_cache(const BasicAccess<Bytes>& access) {
  return !access.writes() && !access.traits.is_volatile && !access.traits.bypasses_cache;
}

}  // namespace

void ReadCache::begin_launch(const LaunchInfo& launch) {
  buffers_ = launch.buffers;
  placement_ = launch.placement();
  holders_.clear();
  caches_.assign(launch.cores, {});
}

std::bitset<ReadCache::kLineBytes> ReadCache::mask_of(int64_t line, ByteRange bytes) {
  const ByteRange inside = bytes.intersection({line * kLineBytes, (line + 1) * kLineBytes});
  return std::bitset<kLineBytes>().set() >> (kLineBytes - inside.size()) << (inside.begin % kLineBytes);
}

void ReadCache::fill(CoreId core, BufferId buffer, ByteRange bytes) {
  if (buffer >= holders_.size()) holders_.resize(buffer + 1);
  SparseArray<Cores>& holders = holders_[buffer];
  for (int64_t line = bytes.begin / kLineBytes; line * kLineBytes < bytes.end; ++line) {
    if (holders[line][core]) continue;
    holders[line].set(core);
    caches_[core].lines.push_back({buffer, line});
  }
}

void ReadCache::fill(CoreId core, BufferId buffer, const Footprint& bytes) {
  for (const Stripe& stripe : bytes.stripes()) {
    // With gaps shorter than a line, it touches every line in its reach.
    const int64_t runs_at_once = stripe.stride - stripe.length < kLineBytes ? stripe.count : 1;
    for (int64_t run = 0; run < stripe.count; run += runs_at_once) {
      const int64_t begin = stripe.begin + run * stripe.stride;
      fill(core, buffer, ByteRange{begin, begin + (runs_at_once - 1) * stripe.stride + stripe.length});
    }
  }
}

bool ReadCache::is_held_by_others(CoreId core, const Access& access) {
  if (!holds_any_of(access.buffer)) return false;
  Cores holders;
  access.bytes.for_each([&](ByteRange run) {
    for (int64_t line = run.begin / kLineBytes; line * kLineBytes < run.end; ++line)
      holders |= holders_[access.buffer][line];
  });
  return holders.reset(core).any();
}

void ReadCache::read(const Issue& reader, const ScalarAccess& access, std::optional<ThreadId> thread) {
  fill(reader.core, access.buffer, access.bytes);
  if (!has_stale_lines(reader.core)) return;
  const CoreCache& cache = caches_[reader.core];
  for (Line line{access.buffer, access.bytes.begin / kLineBytes}; line.number * kLineBytes < access.bytes.end;
       ++line.number) {
    const auto stale = cache.stale.find(line);
    if (stale == cache.stale.end() || (stale->second.bytes & mask_of(line.number, access.bytes)).none()) continue;
    report(stale->second.writer, {issue_of(reader, access), access, {}, thread});
  }
}

void ReadCache::report(const Issue& writer, FaultAccess reader) {
  log_.add({Code::StaleCache, Hazard::RAW, writer.site, reader.issue.site, reader.touched->buffer}, Severity::Warning,
           [&] {
             Finding finding;
             finding.message = fmt::format("{} of {} may read GM from a stale line of its core's {}",
                                           reader.thread ? fmt::format("thread {}", *reader.thread) : "a copy",
                                           placement_.name_of_block(reader.issue.block), name_);
             finding.memory = Space::GM;
             finding.conflict = reader.touched->bytes;
             finding.first = {writer, std::nullopt, "writes those bytes here"};
             finding.second = std::move(reader);
             finding.notes.push_back(
                 {"this core read the same 128-byte line before the write, and no flag or barrier refreshes it"});
             finding.help = help_;
             return finding;
           });
}

void ReadCache::write(const Issue& writer, const ScalarAccess& access, bool through) {
  if (!holds_any_of(access.buffer)) return;
  for (Line line{access.buffer, access.bytes.begin / kLineBytes}; line.number * kLineBytes < access.bytes.end;
       ++line.number) {
    Cores holders = holders_[line.buffer][line.number];
    if (through) {
      holders.reset(writer.core);
      const auto own = caches_[writer.core].stale.find(line);
      if (own != caches_[writer.core].stale.end()) own->second.bytes &= ~mask_of(line.number, access.bytes);
    }
    for (CoreId core = 0; holders.any(); holders.reset(core++)) {
      if (!holders[core]) continue;
      Staleness& stale = caches_[core].stale[line];
      stale.bytes |= mask_of(line.number, access.bytes);
      stale.writer = issue_of(writer, access);
    }
  }
}

void ReadCache::invalidate(CoreId core, BufferId buffer, int64_t offset) {
  const Line line{buffer, offset / kLineBytes};
  if (!holds_any_of(buffer) || offset < 0 || offset >= (*buffers_)[buffer].bytes.end) return;
  holders_[buffer][line.number].reset(core);
  caches_[core].stale.erase(line);
}

void ReadCache::invalidate_all(CoreId core) {
  CoreCache& cache = caches_[core];
  for (const Line line : cache.lines) holders_[line.buffer][line.number].reset(core);
  cache.lines.clear();
  cache.stale.clear();
}

void ReadCaches::begin_launch(const LaunchInfo& launch) {
  threads_.begin_launch(launch);
  dma_.begin_launch(launch);
}

void ReadCaches::begin_block(CoreId core) {
  threads_.invalidate_all(core);
  dma_.invalidate_all(core);
}

void ReadCaches::on_work(const Issue& issue, const Access& access) {
  if (access.traits.through_dma_cache) {
    access.bytes.for_each([&](ByteRange run) { dma_.read(issue, with_bytes(access, run), std::nullopt); });
  }
  // The threads' own accesses have come one by one.
  const bool outdates_threads = !access.traits.by_threads && threads_.holds_any_of(access.buffer);
  if (!access.writes() || !(outdates_threads || dma_.holds_any_of(access.buffer))) return;
  access.bytes.for_each([&](ByteRange run) {
    if (outdates_threads) threads_.write(issue, with_bytes(access, run), /*through=*/false);
    dma_.write(issue, with_bytes(access, run), /*through=*/false);
  });
}

void ReadCaches::on_scalar(const ScalarStep& step) {
  if (!step.access.writes() || !step.changed) return;
  threads_.write(step.issue, step.access, /*through=*/false);
  dma_.write(step.issue, step.access, /*through=*/false);
}

// The order of a phase's events does not matter if it only fills lines: it meets no stale one, and makes none stale.
bool ReadCaches::take_at_once(const ThreadPhase& phase) {
  const auto invalidates = [](const ThreadEvent& line) {
    return line.kind != ThreadEvent::Kind::Access && line.kind != ThreadEvent::Kind::Fence;
  };
  const auto outdates_others = [&](const Access& access) {
    return access.space == Space::GM && access.writes() && threads_.is_held_by_others(phase.call.core, access);
  };
  if (threads_.has_stale_lines(phase.call.core) || std::ranges::any_of(phase.lines, invalidates) ||
      std::ranges::any_of(phase.coverage->accesses, outdates_others)) {
    return false;
  }
  for (const Access& access : phase.coverage->accesses) {
    if (access.space == Space::GM && fills_cache(access)) threads_.fill(phase.call.core, access.buffer, access.bytes);
  }
  return true;
}

void ReadCaches::on_threads(const ThreadPhase& phase) {
  if (phase.coverage != nullptr && take_at_once(phase)) return;
  const CoreId core = phase.call.core;
  for (const ThreadEntry& entry : phase.entries.list()) {
    const ThreadEvent event = phase.event(entry);
    const ScalarAccess& access = event.access;
    if (event.kind == ThreadEvent::Kind::InvalidateAll) threads_.invalidate_all(core);
    if (event.kind == ThreadEvent::Kind::InvalidateLine) threads_.invalidate(core, access.buffer, access.bytes.begin);
    if (event.kind != ThreadEvent::Kind::Access || access.space != Space::GM) continue;
    if (access.writes()) {
      if (event.changed) threads_.write(phase.call, access, /*through=*/true);
    } else if (fills_cache(access)) {
      threads_.read(phase.call, access, event.thread);
    }
  }
}

}  // namespace ascsim::hazard
