// Copies that keep their elements as they are.
#pragma once

#include "sim/isa/copy/transfer.h"
#include "sim/isa/cube/operands.h"

namespace ascsim::cube {

// The first burst of a copy between these ends.
Bursts burst_between(const ApiCall& call, const Ends& ends, int64_t bytes);
// Into GM it obeys the atomic mode.
void issue_move(const ApiCall& call, Pipe pipe, Cost cost, const Bursts& bursts);

// A vector core's copy to L1 that is really a request to the Matmul server.
[[noreturn]] void refuse_server_copy(const ApiCall& call, const Ends& ends);

}  // namespace ascsim::cube
