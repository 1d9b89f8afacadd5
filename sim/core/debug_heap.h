// The host memory that kernel code allocates. Only a debug build does that, to format its logs; a test program is
// linked so that such allocations are seen.
#pragma once

#include <cstdint>

namespace ascsim {

bool is_in_debug_heap(uintptr_t address, int64_t bytes);
// Between launches.
void forget_debug_heap();

}  // namespace ascsim
