#pragma once

#include <chrono>
#include <cstdint>
#include <iosfwd>
#include <string>

#include "sim/events/observer.h"

namespace ascsim::tool {

// Says now and then how far a long run has come. It writes whole lines, since kernels print to the same terminal.
class LaunchProgress final : public Observer {
 public:
  using Clock = std::chrono::steady_clock;

  LaunchProgress(std::ostream& out, Clock::duration interval) : out_(out), interval_(interval) {}

  void on_launch_begin(const LaunchInfo& launch) override;
  void on_work(const WorkStep& /*step*/) override { count_step(); }
  void on_scalar(const ScalarStep& /*step*/) override { count_step(); }
  void on_sync(const SyncStep& /*step*/) override { count_step(); }
  void on_threads(const ThreadPhase& /*phase*/) override { show_if_due(); }
  void on_block_end(const Issue& last, bool completed) override;

 private:
  void count_step();
  void show_if_due();

  std::ostream& out_;
  Clock::duration interval_;
  Clock::time_point started_ = Clock::now();
  Clock::time_point shown_ = started_;
  uint64_t launches_ = 0;
  std::string kernel_;
  BlockId blocks_ = 0;
  uint32_t cores_of_block_ = 1;
  uint64_t cores_ended_ = 0;
  uint64_t steps_ = 0;
};

}  // namespace ascsim::tool
