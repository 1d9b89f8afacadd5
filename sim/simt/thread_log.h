#pragma once

#include <array>
#include <vector>

#include "sim/core/core.h"
#include "sim/events/large_vector.h"
#include "sim/events/threads.h"
#include "sim/simt/offset_set.h"

namespace ascsim {

// What the threads of one SIMT call do, on its way to the observers: event by event for each phase between barriers,
// and gathered by source line, as the steps of the vector pipe.
class ThreadLog final : public WriteLog {
 public:
  ThreadLog(Core& core, const Issue& call, std::array<uint32_t, 3> shape);

  // Returns the event's line.
  uint32_t add(const ThreadEvent& event);
  // One more access like those that the line has.
  [[gnu::always_inline]] void add(uint32_t line, int64_t offset, ThreadId thread) {
    add_entry(line, offset, thread);
    tables_->offsets[line].add(offset);
  }
  void end_phase();
  void end_step();
  // Ends both.
  void end_call();

  bool changed(const Access& write, ByteRange /*range*/) const override {
    return lines_[line_of_access_[&write - accesses_.data()]].changed;
  }

 private:
  static constexpr size_t kMostEventsInPhase = size_t{1} << 26;

  // They grow large, so one call hands them on to the next.
  struct Tables {
    LargeVector<ThreadEntry> phase;
    std::vector<OffsetSet> offsets;  // of each line, in this step
    std::vector<uint64_t> bitmap;    // for OffsetSet::take
  };
  struct SpareTables;

  [[gnu::always_inline]] void add_entry(uint32_t line, int64_t offset, ThreadId thread) {
    if (tables_->phase.size() == kMostEventsInPhase) stop_at_limit();
    // Field by field: a copy from the stack would wait for those stores.
    ThreadEntry& entry = tables_->phase.emplace_back();
    entry.offset = offset;
    entry.line = line;
    entry.thread = thread;
  }
  [[noreturn]] void stop_at_limit() const;
  uint32_t line_for(const ThreadEvent& event);
  bool gather_accesses();
  void announce_phase(const ThreadCoverage* coverage);
  void announce_step();

  Core& core_;
  Issue call_;
  std::array<uint32_t, 3> shape_;
  std::unique_ptr<Tables> tables_;
  std::vector<ThreadEvent> lines_;
  std::array<uint32_t, 64> recent_lines_{};  // by site
  bool is_divided_ = false;                  // into more than one phase or step

  std::vector<Access> accesses_;
  std::vector<uint32_t> line_of_access_;
};

}  // namespace ascsim
