// Tells what host code has written to device memory through a plain pointer. It may do so in a library or a system
// call, where no hook sees it, so the evidence is the contents.
#pragma once

#include <cstdint>

#include "sim/memory/global_memory.h"

namespace ascsim {

// As a float, and each half of it as a half or a bfloat16, this is a NaN that no arithmetic gives.
inline constexpr uint32_t kUnwrittenWord = 0xFFB5'7FD3;

// Makes those bytes in `range` defined that no longer hold that word.
void mark_host_writes(GlobalMemory::Allocation& allocation, ByteRange range);

}  // namespace ascsim
