#pragma once

#include <bitset>
#include <map>
#include <vector>

#include "hazard/finding_log.h"
#include "sim/events/observer.h"
#include "sim/events/threads.h"

namespace ascsim::hazard {

// The cache through which SIMT threads read GM (O48). Nothing but the threads' own stores keeps it up to date, so a
// read can be stale however well it is ordered.
class ThreadCache {
 public:
  explicit ThreadCache(FindingLog& log) : log_(log) {}

  void begin_launch(const LaunchInfo& launch);
  void invalidate_all(CoreId core);
  void on_threads(const ThreadPhase& phase);
  // For writes that go past every core's cache.
  void on_write(const Issue& issue, BufferId buffer, ByteRange bytes) {
    if (is_cached(buffer)) make_stale(issue, buffer, bytes, /*spares_own_core=*/false);
  }
  bool is_cached(BufferId buffer) const { return buffer < holders_.size() && !holders_[buffer].empty(); }

 private:
  static constexpr int64_t kLineBytes = 128;
  using Cores = std::bitset<128>;

  struct Line {
    BufferId buffer;
    int64_t number;

    friend auto operator<=>(const Line&, const Line&) = default;
  };

  struct Staleness {
    std::bitset<kLineBytes> bytes;
    Issue writer;
  };

  struct CoreCache {
    std::vector<Line> lines;
    std::map<Line, Staleness> stale;
  };

  static std::bitset<kLineBytes> mask_of(int64_t line, ByteRange bytes);
  void read(const Issue& call, const ThreadEvent& event);
  void make_stale(const Issue& writer, BufferId buffer, ByteRange bytes, bool spares_own_core);

  FindingLog& log_;
  const std::deque<BufferInfo>* buffers_ = nullptr;
  std::vector<std::vector<Cores>> holders_;  // by allocation and line
  std::vector<CoreCache> caches_;
};

}  // namespace ascsim::hazard
