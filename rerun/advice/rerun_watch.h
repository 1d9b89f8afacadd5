// What every rerun of a case observes, in terms that hold from one process to the next.
#pragma once

#include <cstdint>
#include <vector>

#include "run/session/session.h"
#include "sim/events/sync_editor.h"
#include "sim/events/timeline.h"

namespace ascsim::tool::advisor {

// Names a call stack of one binary, wherever that is loaded.
using SiteKey = uint64_t;

struct LaunchValues {
  uint64_t before = 0;  // hashes of device memory
  uint64_t after = 0;
  bool completed = false;
  bool has_atomics = false;  // their order, which any edit may change, can show in the values

  // A program may give its launches other data in each run.
  bool agrees_with(const LaunchValues& other) const {
    return has_atomics || before != other.before || after == other.after;
  }
};

class RerunWatch : public Observer, public TimelineObserver, public SyncEditor {
 public:
  void attach(Session& session);

  void on_launch_begin(const LaunchInfo& launch) override;
  void on_work(const WorkStep& step) override;
  void on_scalar(const ScalarStep& step) override;
  void on_block_end(const Issue& last, bool completed) override;
  void on_timeline_end(const LaunchTiming& timing) override { cycles_ += timing.cycles; }
  void on_launch_end() override;

 protected:
  Session& session() const { return *session_; }
  SiteKey key_of(SiteId site);
  // Of its code, hazard and call stacks.
  uint64_t key_of(const hazard::Finding& finding);

  const std::vector<LaunchValues>& launches() const { return launches_; }
  const Placement& placement() const { return placement_; }
  uint64_t cycles() const { return cycles_; }

 private:
  Session* session_ = nullptr;
  std::vector<SiteKey> keys_;  // by site; 0 until it is asked for
  std::vector<LaunchValues> launches_;
  Placement placement_;
  BlockId blocks_completed_ = 0;
  uint64_t cycles_ = 0;
};

}  // namespace ascsim::tool::advisor
