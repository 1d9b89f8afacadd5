// Reaches the threads of a host program wherever they are, even in a call that never returns.
#pragma once

#include <cstddef>
#include <cstdint>

#include "sim/core/signals.h"

namespace ascsim {

// The signal that does so. A program must not block it.
int host_thread_signal();

// On the main thread, before the program starts. `on_interruption` runs in a signal handler of the interrupted thread.
void begin_host_threads(void (*on_interruption)(const Interruption&));

// Now, and then every few milliseconds. Both are safe in a signal handler, and do nothing unless a program runs.
void keep_interrupting_main_thread();
void stop_interrupting_main_thread();

// The threads that the program has started and that still run, without the calling one.
size_t count_host_threads();
// Interrupts them until each has called end_this_thread(), for a second at most. Says whether there were any.
bool end_host_threads();

// Nothing is unwound, and no destructor runs.
[[noreturn]] void end_this_thread();
[[noreturn]] void wait_to_be_ended();

uintptr_t top_of_this_stack();

}  // namespace ascsim
