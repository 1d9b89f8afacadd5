#include "sim/timing/l2_cache.h"

#include <algorithm>

namespace ascsim::timing {
namespace {

constexpr int64_t kSectorsPerLine = L2Cache::kLineBytes / L2Cache::kSectorBytes;
constexpr uint8_t kWholeLine = (1U << kSectorsPerLine) - 1;

// Without -march, std::popcount is a call.
uint64_t sectors_in(unsigned bits) { return 0x4332322132212110U >> (4 * bits) & 7; }

}  // namespace

// Directories keep their entries: with no lines held, every arrival is too old.
void L2Cache::reset(const MemoryProfile& profile) {
  profile_ = &profile;
  capacity_ = static_cast<uint32_t>(std::max<int64_t>(1, profile.l2_bytes / kLineBytes));
  next_ = 0;
  lines_.clear();
  directories_used_ = 0;
}

void L2Cache::access(BufferId buffer, const Footprint& bytes, AccessKind kind, bool bypasses, Traffic& traffic) {
  if (bytes.hull().end <= 0) return;
  SparseArray<uint32_t>& arrived = directory_of(buffer).arrived;
  Sectors sectors;
  bytes.for_each([&](ByteRange run) {
    const uint64_t fetched_before = sectors.fetched;
    const int64_t end = (run.end + kSectorBytes - 1) / kSectorBytes;
    for (int64_t sector = std::max<int64_t>(run.begin, 0) / kSectorBytes; sector < end;) {
      const int64_t first = sector % kSectorsPerLine;
      const int64_t count = std::min(end - sector, kSectorsPerLine - first);
      const uint64_t fetched = sectors.fetched;
      access_line(arrived[sector / kSectorsPerLine], ((1U << count) - 1) << first, kind, bypasses, sectors);
      traffic.touched += count * kSectorBytes;
      traffic.missed += sectors.fetched != fetched ? 1 : 0;
      ++traffic.requests;
      sector += count;
    }
    if (sectors.fetched != fetched_before) traffic.fetched += profile_->hbm_burst_overhead;
  });
  add_to_hbm(sectors, traffic);
}

bool L2Cache::access_sector(BufferId buffer, uint32_t sector, bool writes, Traffic& traffic) {
  Sectors sectors;
  access_line(directory_of(buffer).arrived[sector / kSectorsPerLine], 1U << sector % kSectorsPerLine,
              writes ? AccessKind::Write : AccessKind::Read, /*bypasses=*/false, sectors);
  traffic.touched += kSectorBytes;
  ++traffic.requests;
  if (sectors.fetched != 0) {
    ++traffic.missed;
    traffic.fetched += profile_->hbm_burst_overhead;
  }
  add_to_hbm(sectors, traffic);
  return sectors.fetched != 0;
}

inline void L2Cache::add_to_hbm(Sectors sectors, Traffic& traffic) const {
  traffic.fetched += sectors.fetched * kSectorBytes;
  if (sectors.written == 0) return;
  traffic.written_back +=
      static_cast<uint64_t>(static_cast<double>(sectors.written * kSectorBytes) * profile_->hbm_write_cost);
}

inline void L2Cache::access_line(uint32_t& arrived, uint8_t wanted, AccessKind kind, bool bypasses, Sectors& sectors) {
  Line* line = find(arrived);
  if (bypasses) {
    if (kind != AccessKind::Write) sectors.fetched += sectors_in(line == nullptr ? wanted : wanted & ~line->valid);
    if (kind != AccessKind::Read) sectors.written += sectors_in(wanted);
    return;
  }
  if (line == nullptr) line = &insert(arrived, sectors);
  if (kind != AccessKind::Write && (wanted & ~line->valid) != 0) {
    const uint8_t filled = profile_->fetches_whole_lines ? kWholeLine : wanted;
    sectors.fetched += sectors_in(filled & ~line->valid);
    line->valid |= filled;
  }
  line->valid |= wanted;
  if (kind != AccessKind::Read) line->dirty |= wanted;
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

inline L2Cache::Line* L2Cache::find(uint32_t arrived) {
  const uint32_t age = arrivals_ - arrived;
  if (age >= lines_.size()) return nullptr;
  return &lines_[age < next_ ? next_ - 1 - age : next_ + capacity_ - 1 - age];
}

inline L2Cache::Line& L2Cache::insert(uint32_t& arrived, Sectors& sectors) {
  if (next_ == capacity_) next_ = 0;
  if (next_ == lines_.size()) lines_.emplace_back();
  Line& line = lines_[next_++];
  sectors.written += sectors_in(line.dirty);
  arrived = ++arrivals_;
  return line = {};
}

}  // namespace ascsim::timing
