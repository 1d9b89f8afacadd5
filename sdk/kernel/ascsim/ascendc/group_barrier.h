// GroupBarrier: one group of vector cores waits for another.
#pragma once

#include "ascsim/abi/group_barrier.h"
#include "ascsim/ascendc/atomics.h"

namespace AscendC {

enum class PipeMode : uint8_t { SCALAR_MODE, MTE3_MODE, MAX };

// The device counts with atomic copies, so both calls leave the atomic mode off.
template <PipeMode kMode>
class GroupBarrier {
  static_assert(kMode == PipeMode::MTE3_MODE, "GroupBarrier takes only PipeMode::MTE3_MODE");

 public:
  ASCSIM_API GroupBarrier(uint8_t* workspace, uint32_t arrivers, uint32_t waiters)
      : groups_{reinterpret_cast<uintptr_t>(workspace), arrivers, waiters} {}

  ASCSIM_API void Arrive(uint32_t index) {
    ascsim::abi::arrive_at_group_barrier(groups_, index);
    SetAtomicNone();
  }
  ASCSIM_API void Wait(uint32_t index) {
    ascsim::abi::wait_at_group_barrier(groups_, index);
    SetAtomicNone();
  }
  ASCSIM_API uint64_t GetWorkspaceLen() {
    return uint64_t{groups_.arrivers > groups_.waiters ? groups_.arrivers : groups_.waiters} *
           ascsim::abi::kGroupSlotBytes;
  }

 private:
  ascsim::abi::BarrierGroups groups_;
};

}  // namespace AscendC
