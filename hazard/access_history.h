#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "hazard/record.h"
#include "sim/events/large_vector.h"
#include "sim/events/observer.h"
#include "sim/events/tag_map.h"

namespace ascsim::hazard {

using RecordId = uint32_t;
// An immutable list of records, newest first. Bytes with the same past share one.
using History = TagMap::Tag;
inline constexpr History kNoHistory = 0;

// A direct-mapped memo of a function from a record and a history to a history.
class HistoryMemo {
 public:
  // kNoHistory on a miss.
  History find(RecordId record, History from) const {
    const Entry& entry = entries_[slot(record, from)];
    return entry.record == record && entry.from == from ? entry.to : kNoHistory;
  }
  void store(RecordId record, History from, History to) { entries_[slot(record, from)] = {record, from, to}; }
  void clear() { entries_.fill({}); }

 private:
  static constexpr uint32_t kSlotBits = 10;
  struct Entry {
    RecordId record = 0;
    History from = kNoHistory;
    History to = kNoHistory;
  };

  static uint32_t slot(RecordId record, History from) {
    return (record * 0x9e3779b1U + from * 0x85ebca6bU) >> (32 - kSlotBits);
  }

  std::array<Entry, size_t{1} << kSlotBits> entries_{};
};

// For every byte of every memory, the past accesses that a later one may still race with.
class AccessHistory {
 public:
  struct Link {
    RecordId record : 31 = 0;
    // A newer access of another pipe or block is ordered after this one, and races with whatever this one races with.
    // It is kept only so that the one race does not hide the other.
    bool covered : 1 = false;
    History older = kNoHistory;
  };

  void begin_launch(const LaunchInfo& launch);
  void begin_block(CoreId core);

  TagMap& map_of(CoreId core, Space space, BufferId buffer) {
    if (space != Space::GM) return *reached_[core][space];
    return has_touched(buffer) ? *allocations_[buffer] : add_allocation(buffer);
  }

  bool has_touched(BufferId buffer) const { return buffer < allocations_.size() && allocations_[buffer]; }

  // The part of `bytes` that lies in the memory of `access`.
  ByteRange clip(const ScalarAccess& access, ByteRange bytes) const;

  // References to records last until the next add().
  const Record& operator[](RecordId record) const { return pools_[record & 1].records[record >> 1]; }
  Link link(History history) const { return pools_[history & 1].links[history >> 1]; }
  const Clock& kept_clock(uint32_t preceding) const { return clocks_[preceding]; }

  // A blank record, to be filled in where it lies: copying one that was just written stalls the host.
  std::pair<RecordId, Record&> add(Space space) {
    static constexpr Record kBlank{};
    const uint32_t pool = is_pollable(space) ? kOfGm : kOnChip;
    const uint32_t index = append(pools_[pool].records, kBlank);
    return {index << 1 | pool, pools_[pool].records[index]};
  }
  // The value for Record::preceding.
  uint32_t keep(Clock clock);
  // Mostly the same history for the same arguments, which lets a loop come back to one that it has seen.
  History prepend(RecordId record, History older, bool covered = false) {
    const RecordId key = covered ? ~record : record;
    if (const History known = prepended_.find(key, older)) return known;
    const History history = append(pools_[record & 1].links, {record, covered, older}) << 1 | (record & 1);
    prepended_.store(key, older, history);
    return history;
  }

  // Calls visit(record, run) for the past accesses to the bytes of `access` that are not covered.
  template <class Visit>
  void for_each_record(CoreId core, const ScalarAccess& access, Visit&& visit) {
    map_of(core, access.space, access.buffer).for_each(access.bytes, [&](ByteRange run, History history) {
      for (; history != kNoHistory; history = link(history).older) {
        if (!link(history).covered) visit((*this)[link(history).record], run);
      }
    });
  }

  bool wants_collection() const { return pools_[kOnChip].is_full() || pools_[kOfGm].is_full(); }
  // Frees what no byte refers to. Every RecordId and History held elsewhere becomes invalid.
  void collect();
  size_t record_count() const { return pools_[kOnChip].records.size() + pools_[kOfGm].records.size(); }

 private:
  // What GM refers to mostly lasts, and what UB refers to is soon garbage. Kept apart, collecting the one never visits
  // the other. The lowest bit of an id names its pool, and entry 0 of each table stands for none. SSBuffer goes with
  // GM, since its records too keep clocks.
  static constexpr uint32_t kOnChip = 0;
  static constexpr uint32_t kOfGm = 1;
  struct Pool {
    LargeVector<Record> records;
    LargeVector<Link> links;  // a link always comes after its older ones
    size_t collect_at = 0;

    size_t size() const { return links.size() + records.size(); }
    bool is_full() const { return size() >= collect_at; }
  };

  // Grows fourfold: pages that nothing has touched cost nothing, and each move touches them all again.
  template <class Entry>
  static uint32_t append(LargeVector<Entry>& entries, const Entry& entry) {
    if (entries.size() == entries.capacity()) entries.reserve(4 * entries.size());
    entries.push_back(entry);
    return static_cast<uint32_t>(entries.size() - 1);
  }

  TagMap& add_allocation(BufferId buffer);
  template <class Rename>
  size_t rename_everywhere(uint32_t pool, Rename rename);
  void collect(uint32_t which);
  void collect_clocks();

  LaunchInfo launch_;
  std::vector<PerSpace<TagMap*>> reached_;
  std::vector<PerSpace<TagMap>> cores_;
  std::vector<std::unique_ptr<TagMap>> allocations_;  // by buffer; null until touched

  std::array<Pool, 2> pools_;
  std::vector<Clock> clocks_;  // of records of GM
  HistoryMemo prepended_;
};

}  // namespace ascsim::hazard
