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

// An event in short. Those of one line differ only in their thread and in where they start.
struct ThreadEntry {
  int64_t offset;
  uint32_t line;
  ThreadId thread;
};

// The bytes of each line of a phase. They often show that no event needs a look.
struct ThreadCoverage {
  std::span<const Access> accesses;
  bool writes_twice;  // some line has stored to some byte more than once
};

// Lists the events of a phase, in the order in which they happened to run. The list is made only when it is asked for.
class ThreadEntries {
 public:
  virtual std::span<const ThreadEntry> list() = 0;

 protected:
  ~ThreadEntries() = default;
};

// All that the threads of one SIMT call did between two barriers. The rest of the machine sees the same accesses
// again, gathered by source line, as the call's WorkSteps.
struct ThreadPhase {
  Issue call;
  std::array<uint32_t, 3> shape;       // of the block of threads
  std::span<const ThreadEvent> lines;  // the first event of each, in this phase or an earlier one
  ThreadEntries& entries;
  const ThreadCoverage* coverage = nullptr;  // null on a device that takes no fast paths

  ThreadEvent event(const ThreadEntry& entry) const {
    ThreadEvent whole = lines[entry.line];
    whole.access.bytes = {entry.offset, entry.offset + whole.access.bytes.size()};
    whole.thread = entry.thread;
    return whole;
  }
};

}  // namespace ascsim
