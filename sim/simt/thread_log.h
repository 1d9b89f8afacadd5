#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "sim/core/core.h"
#include "sim/events/large_vector.h"
#include "sim/events/threads.h"
#include "sim/simt/offset_list.h"

namespace ascsim {

// What the threads of one SIMT call do, on its way to the observers: for each phase between barriers, and gathered by
// source line, as the steps of the vector pipe. Each line keeps its own offsets, and an event is only its line's
// number.
class ThreadLog final : WriteLog, ThreadEntries {
 public:
  ThreadLog(Core& core, const Issue& call, std::array<uint32_t, 3> shape);

  // The events from here on are this thread's.
  void switch_to(ThreadId thread) {
    if (!tables_.turns.empty() && tables_.turns.back().first_event == tables_.events.size()) tables_.turns.pop_back();
    tables_.turns.push_back({static_cast<uint32_t>(tables_.events.size()), thread});
  }
  uint32_t line_for(const ThreadEvent& event);
  void add(const ThreadEvent& event) { add(line_for(event), event.access.bytes.begin); }
  [[gnu::always_inline]] void add(uint32_t line, int64_t offset) {
    if (tables_.events.size() == tables_.events.capacity()) [[unlikely]]
      make_room();
    tables_.events.push_back(line);
    tables_.offsets[line].list.add(offset);
  }
  void end_phase();
  void end_step();
  // Ends both.
  void end_call();

 private:
  // Phases and steps end apart from each other. Each has a mark, from which on the runs are its own.
  struct LineOffsets {
    OffsetList list;
    size_t phase_begin = 0;
    size_t step_begin = 0;
  };
  using Mark = size_t LineOffsets::*;

  struct Turn {
    uint32_t first_event;
    ThreadId thread;
  };

  // They grow large, so one call hands them on to the next.
  struct Tables {
    LargeVector<uint32_t> events;  // of this phase
    std::vector<Turn> turns;
    std::vector<LineOffsets> offsets;  // by line
    OffsetCover cover;
    LargeVector<ThreadEntry> entries;  // empty until they are asked for
  };
  struct SpareTables;

  bool changed(const Access& write, ByteRange /*range*/) const override {
    return lines_[line_of_access_[&write - accesses_.data()]].changed;
  }
  std::span<const ThreadEntry> list() override;

  std::span<LineOffsets> used_offsets() { return std::span(tables_.offsets).first(lines_.size()); }
  void make_room();
  void gather_accesses(Mark from);
  void move_mark(Mark mark);
  void announce_phase();
  void announce_step();

  Core& core_;
  Issue call_;
  std::array<uint32_t, 3> shape_;
  bool gives_coverage_;
  Tables tables_;
  std::vector<ThreadEvent> lines_;
  std::array<uint32_t, 64> recent_lines_{};  // by site
  bool is_divided_ = false;                  // into more than one phase or step

  // What was gathered last.
  std::vector<Access> accesses_;
  std::vector<uint32_t> line_of_access_;
  bool writes_twice_ = false;
};

}  // namespace ascsim
