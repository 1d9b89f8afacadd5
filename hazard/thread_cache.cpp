#include "hazard/thread_cache.h"

#include <fmt/core.h>

namespace ascsim::hazard {

void ThreadCache::begin_launch(const LaunchInfo& launch) {
  buffers_ = launch.buffers;
  holders_.clear();
  caches_.assign(launch.cores, {});
}

void ThreadCache::invalidate_all(CoreId core) {
  CoreCache& cache = caches_[core];
  for (const Line line : cache.lines) holders_[line.buffer][line.number].reset(core);
  cache.lines.clear();
  cache.stale.clear();
}

std::bitset<ThreadCache::kLineBytes> ThreadCache::mask_of(int64_t line, ByteRange bytes) {
  const ByteRange inside = bytes.intersection({line * kLineBytes, (line + 1) * kLineBytes});
  return std::bitset<kLineBytes>().set() >> (kLineBytes - inside.size()) << (inside.begin % kLineBytes);
}

void ThreadCache::on_threads(const ThreadPhase& phase) {
  const CoreId core = phase.call.core;
  for (const ThreadEvent& event : phase.events) {
    const ScalarAccess& access = event.access;
    if (event.kind == ThreadEvent::Kind::InvalidateAll) invalidate_all(core);
    if (access.space != Space::GM) continue;
    if (event.kind == ThreadEvent::Kind::InvalidateLine && is_cached(access.buffer)) {
      const Line line{access.buffer, access.bytes.begin / kLineBytes};
      if (access.bytes.begin >= 0 && line.number < std::ssize(holders_[line.buffer]))
        holders_[line.buffer][line.number].reset(core);
      caches_[core].stale.erase(line);
    }
    if (event.kind != ThreadEvent::Kind::Access) continue;
    if (!access.writes()) {
      if (!access.traits.is_volatile && !access.traits.bypasses_cache) read(phase.call, event);
    } else if (event.changed && is_cached(access.buffer)) {
      Issue writer = phase.call;
      writer.site = access.site;
      make_stale(writer, access.buffer, access.bytes, /*spares_own_core=*/true);
    }
  }
}

void ThreadCache::read(const Issue& call, const ThreadEvent& event) {
  const ScalarAccess& access = event.access;
  if (access.buffer >= holders_.size()) holders_.resize(access.buffer + 1);
  std::vector<Cores>& holders = holders_[access.buffer];
  if (holders.empty()) holders.resize((*buffers_)[access.buffer].bytes.size() / kLineBytes + 1);
  CoreCache& cache = caches_[call.core];
  for (Line line{access.buffer, access.bytes.begin / kLineBytes}; line.number * kLineBytes < access.bytes.end;
       ++line.number) {
    if (!holders[line.number][call.core]) {
      holders[line.number].set(call.core);
      cache.lines.push_back(line);
    }
    const auto stale = cache.stale.find(line);
    if (stale == cache.stale.end() || (stale->second.bytes & mask_of(line.number, access.bytes)).none()) continue;
    const Issue& writer = stale->second.writer;
    log_.add({Code::StaleCache, Hazard::RAW, writer.site, access.site}, Severity::Warning, [&] {
      Finding finding;
      finding.message = fmt::format("thread {} of block {} may read GM from a stale line of its core's SIMT cache",
                                    event.thread, call.block);
      finding.first = {writer, std::nullopt, "writes those bytes here"};
      finding.second = Party{call, access};
      finding.second->issue.site = access.site;
      finding.second->thread = event.thread;
      finding.memory = Space::GM;
      finding.conflict = access.bytes;
      finding.notes.push_back(
          {"a thread of this core read the same 128-byte line before the write, and no flag or barrier refreshes it"});
      finding.help = "read through a volatile pointer or asc_ldcg, or call asc_dcci_entire first";
      return finding;
    });
  }
}

void ThreadCache::make_stale(const Issue& writer, BufferId buffer, ByteRange bytes, bool spares_own_core) {
  for (Line line{buffer, bytes.begin / kLineBytes}; line.number * kLineBytes < bytes.end; ++line.number) {
    Cores holders = holders_[buffer][line.number];
    if (spares_own_core) {
      holders.reset(writer.core);
      const auto own = caches_[writer.core].stale.find(line);
      if (own != caches_[writer.core].stale.end()) own->second.bytes &= ~mask_of(line.number, bytes);
    }
    for (CoreId core = 0; holders.any(); holders.reset(core++)) {
      if (!holders[core]) continue;
      Staleness& stale = caches_[core].stale[line];
      stale.bytes |= mask_of(line.number, bytes);
      stale.writer = writer;
    }
  }
}

}  // namespace ascsim::hazard
