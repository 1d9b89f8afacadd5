#include "hazard/thread_overlaps.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "hazard/record.h"

namespace ascsim::hazard {
namespace {

// Beyond these, looking at the events is cheaper.
constexpr int kMostPairsWalked = 32;
constexpr size_t kMostOpenReads = 16;

// Walks over the runs of a footprint whose runs rise.
class RunCursor {
 public:
  explicit RunCursor(const Footprint& bytes) : rest_(bytes.stripes()) {}

  bool is_done() const { return rest_.empty(); }
  ByteRange run() const {
    const int64_t begin = rest_.front().begin + passed_ * rest_.front().stride;
    return {begin, begin + rest_.front().length};
  }
  void advance() {
    if (++passed_ < rest_.front().count) return;
    rest_ = rest_.subspan(1);
    passed_ = 0;
  }

 private:
  std::span<const Stripe> rest_;
  int64_t passed_ = 0;
};

bool share_bytes(const Footprint& one, const Footprint& other) {
  for (RunCursor a(one), b(other); !a.is_done() && !b.is_done(); (a.run().end <= b.run().end ? a : b).advance()) {
    if (a.run().overlaps(b.run())) return true;
  }
  return false;
}

template <class One, class Other>
bool are_in_one_memory(const One& one, const Other& other) {
  return one.space == other.space && (one.space != Space::GM || one.buffer == other.buffer);
}

// Whether each read in the memories of `updates` is followed by its own thread's write of the same bytes.
bool reads_only_to_update(const ThreadPhase& phase, std::span<const Access* const> updates) {
  std::vector<uint8_t> is_watched;
  is_watched.reserve(phase.lines.size());
  for (const ThreadEvent& line : phase.lines) {
    const auto has_it = [&](const Access* update) { return are_in_one_memory(*update, line.access); };
    is_watched.push_back(line.kind == ThreadEvent::Kind::Access && std::ranges::any_of(updates, has_it) ? 1 : 0);
  }
  std::vector<ThreadEntry> open_reads;
  for (const ThreadEntry& entry : phase.entries.list()) {
    if (is_watched[entry.line] == 0) continue;
    const ScalarAccess& access = phase.lines[entry.line].access;
    if (access.kind == AccessKind::Read) {
      if (open_reads.size() == kMostOpenReads) return false;
      open_reads.push_back(entry);
    } else if (access.kind == AccessKind::Write) {
      std::erase_if(open_reads, [&](const ThreadEntry& read) {
        const ScalarAccess& bytes_read = phase.lines[read.line].access;
        return read.thread == entry.thread && read.offset == entry.offset && are_in_one_memory(bytes_read, access) &&
               bytes_read.bytes.size() <= access.bytes.size();
      });
    }
  }
  return open_reads.empty();
}

}  // namespace

bool threads_keep_apart(const ThreadPhase& phase) {
  if (phase.coverage == nullptr || phase.coverage->writes_twice) return false;
  const std::span<const Access> accesses = phase.coverage->accesses;
  std::vector<const Access*> updates;
  int pairs = 0;
  for (const Access& one : accesses) {
    for (const Access& other : accesses.first(&one - accesses.data())) {
      if (!are_in_one_memory(one, other) || !conflict(one.kind, other.kind) ||
          !one.bytes.hull().overlaps(other.bytes.hull()))
        continue;
      if (++pairs > kMostPairsWalked) return false;
      if (!share_bytes(one.bytes, other.bytes)) continue;
      if (one.kind == other.kind || one.kind == AccessKind::Atomic || other.kind == AccessKind::Atomic) return false;
      updates.push_back(&one);
    }
  }
  // No byte has two writes, so a thread that writes what it has read is the only one to write that.
  return updates.empty() || reads_only_to_update(phase, updates);
}

}  // namespace ascsim::hazard
