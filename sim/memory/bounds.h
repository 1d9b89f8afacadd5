#pragma once

#include <vector>

#include "sim/events/fault.h"
#include "sim/memory/core_memory.h"

namespace ascsim {

// What may become of an access that leaves the bounds of its buffer (O70, O71).
struct Trespass {
  enum class Outcome : uint8_t {
    Allowed,       // it is made; what it reads outside is undefined
    Confined,      // it is made, but `protected_bytes` keep their contents
    PartlyInside,  // only the part within its GM allocation can be made
    Refused,
  };

  Outcome outcome = Outcome::Allowed;
  std::optional<Fault> fault{};
  std::vector<ByteRange> protected_bytes{};
};

inline bool is_within_bounds(const CoreMemory& memory, Space space, BufferId buffer, ByteRange hull,
                             bool writes_through_pointer) {
  const bool unowned = space == Space::UB && buffer == kNoBuffer && writes_through_pointer;
  return memory.bounds(space, buffer).contains(hull) &&
         !(unowned && !memory.live_buffers().empty() && hull.begin < memory.stack_begin);
}

// For an access that is not within bounds.
Trespass judge_trespass(const CoreMemory& memory, const Issue& issue, const Access& access, bool moves_whole_blocks);

// Every use of one misaligned view has the same cause.
Cause misaligned_at(Place place);

// For a write to unowned UB in a launch that turns out to make a SIMT call (O48).
Fault as_write_into_thread_cache(Fault fault);

}  // namespace ascsim
