// Announces an access through a raw pointer, from a function that kernel code has called.
#pragma once

#include "ascsim/abi/simt.h"
#include "sim/core/core.h"

namespace ascsim {

// Inlined so that the frame address is the hook's own.
[[gnu::always_inline]] inline void on_access(const volatile void* at, size_t bytes, AccessKind kind, bool is_volatile,
                                             uint32_t alignment) {
  const auto address = reinterpret_cast<uintptr_t>(at);
  if (running.own_stack.contains(address)) [[likely]]
    return;
  const auto size = static_cast<int64_t>(bytes);
  const void* const frame = __builtin_frame_address(0);
  if (ThreadSink* threads = running.threads; threads != nullptr && !is_volatile) {
    // Loops read threadIdx and its kin again and again.
    const AddressRange identity{reinterpret_cast<uintptr_t>(&abi::running_thread), sizeof abi::running_thread};
    if (kind == AccessKind::Read ? identity.contains(address) || threads->repeat_load(address, size, frame)
                                 : threads->repeat_store(address, size, frame)) {
      return;
    }
  }
  if (running.core == nullptr || bytes == 0) return;
  running.core->scalar().admit_pointer(address, size, kind, is_volatile, alignment, frame);
  // A tail call would give up the frame that was just passed on.
  asm volatile("");
}

}  // namespace ascsim
