// Reads a kernel's host code as a stand-in for the device's, which we do not have.
#pragma once

#include <cstdint>
#include <span>

#include "sim/events/warps.h"

namespace ascsim {

// The arithmetic from `address` to the hook of the next basic block. Moves and calls of the simulator are free.
WorkCounts work_of_block(uintptr_t address);

// Whether the value of a call is looked at. Each of `calls` is the last byte of one, the innermost first.
bool is_result_used(std::span<const uintptr_t> calls);

}  // namespace ascsim
