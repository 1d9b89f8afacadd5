// A barrier at which one group of vector cores waits for another.
#pragma once

#include <cstdint>

namespace ascsim::abi {

struct BarrierGroups {
  uintptr_t workspace;
  uint32_t arrivers;
  uint32_t waiters;
};

// The workspace has this much for each member of the larger group.
inline constexpr uint32_t kGroupSlotBytes = 512;

void arrive_at_group_barrier(const BarrierGroups& groups, uint32_t index);
void wait_at_group_barrier(const BarrierGroups& groups, uint32_t index);

}  // namespace ascsim::abi
