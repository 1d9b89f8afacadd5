#pragma once

#include <unordered_map>
#include <vector>

#include "sim/core/core.h"
#include "sim/events/threads.h"

namespace ascsim {

// What the threads of one SIMT call do, on its way to the observers: event by event for each phase between barriers,
// and gathered by source line, with what it cost, as the steps of the vector pipe.
class ThreadLog final : public WriteLog {
 public:
  ThreadLog(Core& core, const Issue& call, std::array<uint32_t, 3> shape);

  void add(const ThreadEvent& event);
  // The thread has run this much code since it was last resumed.
  void add_basic_blocks(ThreadId thread, int64_t count) { threads_[thread].basic_blocks += count; }
  void end_phase();
  void end_step();

  bool changed(const Access& write, ByteRange /*range*/) const override {
    return groups_[&write - accesses_.data()].changed;
  }

 private:
  // The accesses of one line to one buffer, which all have the same size.
  struct Group {
    ScalarAccess first;
    bool changed;
    std::vector<int64_t> offsets;
  };

  struct ThreadTally {
    int64_t basic_blocks = 0;
    uint32_t accesses = 0;
  };

  Group& group_for(const ThreadEvent& event);
  void count(const ThreadEvent& event);

  Core& core_;
  Issue call_;
  std::array<uint32_t, 3> shape_;
  std::vector<ThreadEvent> phase_;
  std::vector<Group> groups_;
  std::array<uint32_t, 64> recent_groups_{};  // by site
  std::vector<Access> accesses_;

  std::vector<ThreadTally> threads_;
  // For each warp, the line that its lanes' n-th accesses touched last. Lanes that share one share the transaction.
  std::vector<std::vector<uint32_t>> last_lines_;
  std::unordered_map<uint64_t, uint32_t> atomics_by_line_;
  ThreadCost cost_;
};

}  // namespace ascsim
