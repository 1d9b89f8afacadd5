// The ABI functions that today's headers no longer call. A stored binary that carries no sources cannot be rebuilt, and
// still binds to them.
#include <cstdint>

#include "sim/isa/sync/block_chain.h"

namespace ascsim::abi {

// Without the scratch that these two now take.

void notify_next_block(uintptr_t workspace) {
  const ApiCall call("NotifyNextBlock");
  call.barrier_all();
  pass_on_in_chain(call, workspace);
}

void wait_for_previous_block(uintptr_t workspace) {
  const ApiCall call("WaitPreBlock");
  call.barrier_all();
  wait_in_chain(call, workspace);
}

}  // namespace ascsim::abi
