#pragma once

#include <bitset>
#include <map>
#include <string_view>
#include <vector>

#include "hazard/finding_log.h"
#include "sim/events/observer.h"
#include "sim/events/sparse_array.h"

namespace ascsim::hazard {

// One kind of cache, on every core, that reads of GM fill and that others' writes leave stale.
class ReadCache {
 public:
  ReadCache(FindingLog& log, std::string_view name, std::string_view help) : log_(log), name_(name), help_(help) {}

  void begin_launch(const LaunchInfo& launch);
  bool holds_any_of(BufferId buffer) const { return buffer < holders_.size() && !holders_[buffer].empty(); }
  bool has_stale_lines(CoreId core) const { return !caches_[core].stale.empty(); }
  bool is_held_by_others(CoreId core, const Access& access);

  void fill(CoreId core, BufferId buffer, ByteRange bytes);
  void fill(CoreId core, BufferId buffer, const Footprint& bytes);
  // Fills, and reports stale bytes. `access.site` is the reader's line, where it has one of its own.
  void read(const Issue& reader, const ScalarAccess& access, std::optional<ThreadId> thread);
  // A write `through` this cache keeps its own core's lines up to date.
  void write(const Issue& writer, const ScalarAccess& access, bool through);
  void invalidate(CoreId core, BufferId buffer, int64_t offset);
  void invalidate_all(CoreId core);

 private:
  static constexpr int64_t kLineBytes = 128;
  using Cores = std::bitset<128>;

  struct Line {
    BufferId buffer;
    int64_t number;

    bool operator<(const Line& other) const {
      return buffer != other.buffer ? buffer < other.buffer : number < other.number;
    }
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
  void report(const Issue& writer, FaultAccess reader);

  FindingLog& log_;
  std::string_view name_;
  std::string_view help_;
  const std::deque<BufferInfo>* buffers_ = nullptr;
  Placement placement_;
  std::vector<SparseArray<Cores>> holders_;  // by allocation and line
  std::vector<CoreCache> caches_;
};

// The 950's caches for SIMT loads (O48) and for multi-dimensional copies (O57). No flag or barrier refreshes them, so
// a read can be stale however well it is ordered.
class ReadCaches {
 public:
  explicit ReadCaches(FindingLog& log)
      : threads_(log, "SIMT cache", "read through a volatile pointer or asc_ldcg, or call asc_dcci_entire first"),
        dma_(log, "cache for multi-dimensional copies", "call NdDmaDci before the copy") {}

  void begin_launch(const LaunchInfo& launch);
  void begin_block(CoreId core);
  void on_work(const Issue& issue, const Access& access);
  void on_scalar(const ScalarStep& step);
  void on_threads(const ThreadPhase& phase);
  void invalidate_dma_cache(CoreId core) { dma_.invalidate_all(core); }

 private:
  bool take_at_once(const ThreadPhase& phase);

  ReadCache threads_;
  ReadCache dma_;
};

}  // namespace ascsim::hazard
