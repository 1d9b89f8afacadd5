#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "sim/events/step.h"

namespace ascsim {

using ThreadId = uint16_t;  // within its block, x fastest

// One thing that a SIMT thread did to memory.
struct ThreadEvent {
  enum class Kind : uint8_t {
    Access,
    Fence,           // asc_threadfence or asc_threadfence_block
    InvalidateLine,  // of the SIMT cache, at `access`
    InvalidateAll,
  };

  ScalarAccess access{};  // its site is the thread's own call stack
  ThreadId thread = 0;
  Kind kind = Kind::Access;
  bool changed = false;  // as WriteLog::changed
};

// All that the threads of one SIMT call did between two barriers, in the order in which they happened to run. The
// rest of the machine sees the same accesses again, gathered by source line, as the call's WorkSteps.
struct ThreadPhase {
  Issue call;
  std::array<uint32_t, 3> shape;  // of the block of threads
  std::span<const ThreadEvent> events;
};

}  // namespace ascsim
