// Copies that keep their elements as they are.
#pragma once

#include <functional>

#include "sim/isa/copy/transfer.h"
#include "sim/isa/cube/operands.h"

namespace ascsim::cube {

// The first burst of a copy between these ends.
Bursts burst_between(const ApiCall& call, const Ends& ends, int64_t bytes);
// Into GM it obeys the atomic mode.
void issue_move(const ApiCall& call, Pipe pipe, Cost cost, const Bursts& bursts);

// A vector core asks the Matmul server for some copies into L1. What lies in UB goes to GM first (O86).
bool is_for_server(const ApiCall& call, const Ends& ends);
void hand_to_server(const ApiCall& call, Ends ends, int64_t source_bytes, std::function<void(const Ends&)> copy);

}  // namespace ascsim::cube
