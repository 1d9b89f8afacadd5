// Runs a kernel as if some of its syncs had been edited, without compiling it again.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/events/step.h"

namespace ascsim {

// A sync that kernel code calls by name. Those within queues and composite instructions are none.
struct SyncCall {
  enum class Kind : uint8_t {
    Set,
    Wait,
    Barrier,
    BarrierAll,
    Lock,
    Unlock,
    AllCores,
    Registers,
    Threads,
    CrossCoreSet,
    CrossCoreWait
  };

  Kind kind = Kind::Set;
  Pipe from = Pipe::S;  // a flag's pipes; for a barrier, a mutex or a cross-core flag, both are its pipe
  Pipe to = Pipe::S;
  uint8_t id = 0;
  uint8_t mode = 0;  // of a cross-core flag
};

class SyncEditor {
 public:
  virtual ~SyncEditor() = default;
  // Null leaves the call alone. Otherwise these are made in its place, and each is a Set, a Wait or a Barrier.
  virtual const std::vector<SyncCall>* replacement_for(const Issue& here, const SyncCall& call) = 0;
};

}  // namespace ascsim
