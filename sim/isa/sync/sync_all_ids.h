// On the device, SyncAll<false> is made of the cross-core flags 11 to 13 (O87). A kernel may use those ids too, unless
// a set of its own is still unanswered during a SyncAll, whose waits would then take it.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "sim/core/api_call.h"
#include "sim/core/block_state.h"
#include "sim/isa/sync/venues.h"

namespace ascsim {

class SyncAllIds final : public BlockState {
 public:
  static SyncAllIds& of(const ApiCall& call);
  static constexpr bool includes(uint64_t id) { return id >= kCubeCoresId && id <= kToVectorCoresId; }

  void on_set(const ApiCall& call, const Venue& venue);
  void on_sync_all(const ApiCall& call);
  // Before the wait is counted.
  void check_wait(const ApiCall& call, const Venue& venue);

 private:
  // Cube cores wait for the first two, and vector cores for the third.
  static constexpr uint64_t kCubeCoresId = 11;
  static constexpr uint64_t kToVectorCoresId = 13;

  using Sets = std::map<Venue, uint64_t>;
  struct History {
    Sets sets;
    std::vector<Sets> at_each_sync_all;
    SiteId last_sync_all = kNoSite;
  };

  std::map<BlockId, History> blocks_;
};

}  // namespace ascsim
