#pragma once

#include <memory>
#include <vector>

#include "sim/core/core.h"
#include "sim/simt/warp_folder.h"

namespace ascsim {

// UB beyond this is free for the threads' data cache.
inline int64_t declared_ub_bytes(const CoreMemory& memory) {
  return std::max(memory.live_buffers().empty() ? 0 : memory.live_buffers().front().bytes.end, memory.static_end);
}

// Collects the paths of a SIMT call's threads, and announces them as warps at each barrier and at the end.
class WarpRecorder {
 public:
  WarpRecorder(Core& core, const Issue& call, size_t threads);

  // Where the thread's path goes until it stops.
  LaneTrace& lane(ThreadId thread) {
    std::unique_ptr<WarpLanes>& lanes = warps_[thread / abi::kWarpSize].lanes;
    if (lanes == nullptr) lanes = take_lanes();
    return (*lanes)[thread % abi::kWarpSize];
  }

  // The thread has returned, or waits at a barrier. A warp is folded as soon as it can be, to reuse its memory.
  void stop(ThreadId thread, bool returned) {
    Warp& warp = warps_[thread / abi::kWarpSize];
    if (returned) --warp.alive;
    if (--warp.running == 0) fold(thread / abi::kWarpSize);
  }

  void end_phase(bool ends_call);

 private:
  struct Warp {
    std::unique_ptr<WarpLanes> lanes{};
    uint32_t alive = 0;
    uint32_t running = 0;
  };
  struct Shared;

  std::unique_ptr<WarpLanes> take_lanes();
  void fold(size_t warp);

  Core& core_;
  Issue call_;
  Shared& shared_;
  std::vector<Warp> warps_;
  WarpTrace trace_;
};

}  // namespace ascsim
