#include "sim/memory/host_writes.h"

#include <algorithm>
#include <cstring>

#include "sim/memory/origins.h"

namespace ascsim {
namespace {

constexpr int64_t kUnwrittenWordBytes = sizeof kUnwrittenWord;
// Random data has the word once in 16 GiB. In allocations larger than this it therefore takes two in a row.
constexpr int64_t kMostBytesForLoneWords = 4096;

class UnwrittenWords {
 public:
  explicit UnwrittenWords(const GlobalMemory::Allocation& allocation) : allocation_(allocation) {}

  // Whether the word that starts at this offset is as it was allocated.
  bool contain(int64_t at) const {
    if (!matches(at)) return false;
    if (allocation_.size - at < kUnwrittenWordBytes) return matches(at - kUnwrittenWordBytes);
    return allocation_.size <= kMostBytesForLoneWords || matches(at - kUnwrittenWordBytes) ||
           matches(at + kUnwrittenWordBytes);
  }

 private:
  // The last word may end in the slack behind the allocation.
  bool matches(int64_t at) const {
    return at >= 0 && at < allocation_.size &&
           std::memcmp(allocation_.data + at, &kUnwrittenWord, kUnwrittenWordBytes) == 0;
  }

  const GlobalMemory::Allocation& allocation_;
};

void mark_changed_words(GlobalMemory::Allocation& allocation, ByteRange range) {
  if (allocation.undefined.is_all(range, kDefinedTag)) return;
  const UnwrittenWords unwritten(allocation);
  for (int64_t at = range.begin & -kUnwrittenWordBytes; at < range.end; at += kUnwrittenWordBytes) {
    const int64_t begin = at;
    while (at < range.end && !unwritten.contain(at)) at += kUnwrittenWordBytes;
    if (begin < at) allocation.undefined.assign({begin, std::min(at, allocation.size)}, kDefinedTag);
  }
}

}  // namespace

void mark_host_writes(GlobalMemory::Allocation& allocation, ByteRange range) {
  constexpr int64_t kBytesWorthAsking = int64_t{64} << 10;
  if (range.size() < kBytesWorthAsking) return mark_changed_words(allocation, range);
  if (allocation.undefined.is_all(range, kDefinedTag)) return;
  // Looking at a page that nothing has touched would make it resident.
  const auto page = static_cast<int64_t>(page_bytes());
  int64_t at = range.begin & -page;
  for (const bool is_written : written_pages(allocation.data + at, (range.end - at + page - 1) / page)) {
    if (is_written) mark_changed_words(allocation, range.intersection({at, at + page}));
    at += page;
  }
}

}  // namespace ascsim
