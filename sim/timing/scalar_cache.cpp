#include "sim/timing/scalar_cache.h"

namespace ascsim::timing {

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
