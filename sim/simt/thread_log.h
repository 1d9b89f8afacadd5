#pragma once

#include <vector>

#include "sim/core/core.h"
#include "sim/events/threads.h"

namespace ascsim {

// What the threads of one SIMT call do, on its way to the observers: event by event for each phase between barriers,
// and gathered by source line, as the steps of the vector pipe.
class ThreadLog final : public WriteLog {
 public:
  ThreadLog(Core& core, const Issue& call, std::array<uint32_t, 3> shape);

  void add(const ThreadEvent& event);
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

  Group& group_for(const ThreadEvent& event);

  Core& core_;
  Issue call_;
  std::array<uint32_t, 3> shape_;
  std::vector<ThreadEvent> phase_;
  std::vector<Group> groups_;
  std::array<uint32_t, 64> recent_groups_{};  // by site
  std::vector<Access> accesses_;
};

}  // namespace ascsim
