#pragma once

#include <boost/circular_buffer.hpp>
#include <vector>

#include "sim/events/observer.h"
#include "sim/timing/l2_cache.h"
#include "sim/timing/shared_lines.h"
#include "sim/timing/timed_step.h"

namespace ascsim::timing {

// Prices copies to and from GM. Each waits here from its announcement to its start, because L2 has to see them in
// order of time: within one turn a core may read again what the other cores will long have evicted.
class Transfers {
 public:
  Transfers(const TimingProfile& profile, L2Cache& l2, SharedLines& shared_lines)
      : profile_(profile), l2_(l2), shared_lines_(shared_lines) {}

  void reset(const Placement& placement);
  // False if the step touches no GM, as when it was refused. `least_cycles` is what the core's own side needs.
  bool announce(const WorkStep& step, uint64_t least_cycles);
  // Of the oldest transfer of that pipe.
  Price start(CoreId core, Pipe pipe);

 private:
  struct Waiting {
    Footprint bytes;
    BufferId buffer = kNoBuffer;
    AccessKind kind = AccessKind::Read;
    bool bypasses_l2 = false;
    uint32_t least_cycles = 1;
    uint32_t cores_ahead = 0;
  };

  Price price_of(const Waiting& transfer, const PipeProfile& pipe);

  const TimingProfile& profile_;
  Placement placement_;
  L2Cache& l2_;
  SharedLines& shared_lines_;
  std::vector<PerPipe<boost::circular_buffer<Waiting>>> waiting_;  // by core
};

}  // namespace ascsim::timing
