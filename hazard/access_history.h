#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "hazard/record.h"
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
    RecordId record = 0;
    History older = kNoHistory;
  };

  void begin_launch(const LaunchInfo& launch);
  void begin_block(CoreId core);

  TagMap& map_of(CoreId core, Space space, BufferId buffer) {
    if (space != Space::GM) return space == Space::UB ? cores_[core].ub : cores_[core].registers;
    return buffer < allocations_.size() && allocations_[buffer] ? *allocations_[buffer] : add_allocation(buffer);
  }

  // The part of `bytes` that lies in the memory of `access`.
  ByteRange clip(const ScalarAccess& access, ByteRange bytes) const;

  // References to records last until the next add().
  const Record& operator[](RecordId record) const { return records_[record]; }
  Link link(History history) const { return links_[history]; }
  const Clock& kept_clock(uint32_t preceding) const { return clocks_[preceding]; }

  RecordId add(const Record& record) {
    records_.push_back(record);
    return static_cast<RecordId>(records_.size() - 1);
  }
  // The value for Record::preceding.
  uint32_t keep(Clock clock);
  // Mostly the same history for the same arguments, which lets a loop come back to one that it has seen.
  History prepend(RecordId record, History older) {
    if (const History known = prepended_.find(record, older)) return known;
    links_.push_back({record, older});
    const auto history = static_cast<History>(links_.size() - 1);
    prepended_.store(record, older, history);
    return history;
  }

  // Calls visit(record, run) for the past accesses to the bytes of `access`.
  template <class Visit>
  void for_each_record(CoreId core, const ScalarAccess& access, Visit&& visit) {
    map_of(core, access.space, access.buffer).for_each(access.bytes, [&](ByteRange run, History history) {
      for (; history != kNoHistory; history = links_[history].older) visit(records_[links_[history].record], run);
    });
  }

  bool wants_collection() const { return links_.size() + records_.size() >= collect_at_; }
  // Frees what no byte refers to. Every RecordId and History held elsewhere becomes invalid.
  void collect();
  size_t record_count() const { return records_.size(); }

 private:
  struct CoreMaps {
    TagMap ub;
    TagMap registers;
  };

  TagMap& add_allocation(BufferId buffer);
  template <class Rename>
  size_t rename_everywhere(Rename rename);

  const std::deque<BufferInfo>* buffers_ = nullptr;
  int64_t ub_bytes_ = 0;
  std::vector<CoreMaps> cores_;
  std::vector<std::unique_ptr<TagMap>> allocations_;  // by buffer; null until touched

  // Entry 0 of each stands for none.
  std::vector<Record> records_;
  std::vector<Link> links_;  // a link always comes after its older ones
  std::vector<Clock> clocks_;
  HistoryMemo prepended_;
  size_t collect_at_ = 0;
};

}  // namespace ascsim::hazard
