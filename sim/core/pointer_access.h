// Announces an access through a raw pointer, from a function that kernel code has called.
#pragma once

#include "sim/core/core.h"

namespace ascsim {

// Inlined so that the frame address is the hook's own.
[[gnu::always_inline]] inline void on_access(const volatile void* at, size_t bytes, AccessKind kind, bool is_volatile,
                                             uint32_t alignment) {
  const auto address = reinterpret_cast<uintptr_t>(at);
  if (running.own_stack.contains(address)) [[likely]]
    return;
  if (running.core == nullptr || bytes == 0) return;
  running.core->scalar().admit_pointer(address, static_cast<int64_t>(bytes), kind, is_volatile, alignment,
                                       __builtin_frame_address(0));
  // A tail call would give up the frame that was just passed on.
  asm volatile("");
}

}  // namespace ascsim
