// Gives the stream checker the bytes of GM that a launch touches.
#pragma once

#include <array>
#include <functional>
#include <utility>

#include "hazard/stream_races.h"
#include "sim/events/observer.h"

namespace ascsim::hazard {

// Each launch must lie within a task of `races`.
class LaunchAccesses final : public Observer {
 public:
  // `memory_of` gives a size of 0 for an allocation that is not to be checked.
  LaunchAccesses(StreamRaces& races, std::function<StreamMemory(BufferId)> memory_of)
      : races_(races), memory_of_(std::move(memory_of)) {}

  void on_work(const WorkStep& step) override;
  void on_scalar(const ScalarStep& step) override;
  void on_launch_end() override;

 private:
  // Loops mostly go on where they left off, so a run is passed on only when an access does not extend it.
  struct OpenRun {
    BufferId buffer = kNoBuffer;
    AccessKind kind = AccessKind::Read;
    StreamMemory memory{};
    ByteRange bytes{};
  };

  OpenRun& run_for(BufferId buffer, AccessKind kind);
  void extend(OpenRun& run, ByteRange bytes);

  StreamRaces& races_;
  std::function<StreamMemory(BufferId)> memory_of_;
  std::array<OpenRun, 64> runs_{};
};

}  // namespace ascsim::hazard
