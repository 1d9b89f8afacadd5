#include "sim/timing/caches.h"

#include <algorithm>
#include <bit>

namespace ascsim::timing {

void L2Cache::reset(int64_t capacity_bytes) {
  capacity_ = static_cast<size_t>(std::max<int64_t>(1, capacity_bytes / (kGranuleLines * kLineBytes)));
  oldest_ = 0;
  slots_.clear();
  directories_used_ = 0;
}

void L2Cache::access(BufferId buffer, const Footprint& bytes, bool writes, Traffic& traffic) {
  Directory& directory = directory_of(buffer);
  bytes.for_each([&](ByteRange run) {
    const int64_t end = (run.end + kLineBytes - 1) / kLineBytes;
    for (int64_t line = std::max<int64_t>(run.begin, 0) / kLineBytes; line < end;) {
      const int64_t first = line % kGranuleLines;
      const int64_t count = std::min(end - line, kGranuleLines - first);
      const uint64_t lines = (~uint64_t{0} >> (kGranuleLines - count)) << first;
      Slot& slot = find_or_insert(directory, static_cast<uint32_t>(line / kGranuleLines), traffic);
      traffic.touched += count * kLineBytes;
      if (writes) {
        slot.dirty |= lines;
      } else {
        traffic.fetched += std::popcount(lines & ~slot.valid) * kLineBytes;
      }
      slot.valid |= lines;
      line += count;
    }
  });
}

L2Cache::Directory& L2Cache::directory_of(BufferId buffer) {
  for (size_t i = 0; i < directories_used_; ++i) {
    if (directories_[i].buffer == buffer) return directories_[i];
  }
  if (directories_used_ == directories_.size()) directories_.emplace_back();
  Directory& directory = directories_[directories_used_++];
  directory.buffer = buffer;
  return directory;
}

L2Cache::Slot& L2Cache::find_or_insert(Directory& directory, uint32_t granule, Traffic& traffic) {
  if (granule >= directory.slot_of.size()) directory.slot_of.resize(granule + size_t{1});
  uint32_t& at = directory.slot_of[granule];
  if (at < slots_.size() && slots_[at].buffer == directory.buffer && slots_[at].granule == granule) return slots_[at];

  if (slots_.size() < capacity_) {
    at = static_cast<uint32_t>(slots_.size());
    slots_.emplace_back();
  } else {
    at = static_cast<uint32_t>(oldest_);
    oldest_ = (oldest_ + 1) % capacity_;
  }
  traffic.written_back += std::popcount(slots_[at].dirty) * kLineBytes;
  slots_[at] = {.buffer = directory.buffer, .granule = granule};
  return slots_[at];
}

void ScalarCache::reset(const ScalarProfile& profile) {
  line_bytes_ = profile.cache_line_bytes;
  tags_.resize(profile.cache_bytes / profile.cache_line_bytes);
  invalidate_all();
}

bool ScalarCache::touch(BufferId buffer, int64_t offset) {
  const Tag wanted{generation_, buffer, offset / line_bytes_};
  Tag& present = place_of(wanted);
  if (present == wanted) return true;
  present = wanted;
  return false;
}

void ScalarCache::invalidate(BufferId buffer, ByteRange bytes) {
  for (int64_t line = bytes.begin / line_bytes_; line * line_bytes_ < bytes.end; ++line) {
    const Tag unwanted{generation_, buffer, line};
    if (Tag& present = place_of(unwanted); present == unwanted) present = {};
  }
}

ScalarCache::Tag& ScalarCache::place_of(const Tag& tag) {
  // Offsets all start at 0, so without a skew x[i] and y[i] would evict each other.
  constexpr uint64_t kSkew = 197;
  return tags_[(static_cast<uint64_t>(tag.line) + tag.buffer * kSkew) % tags_.size()];
}

}  // namespace ascsim::timing
