#pragma once

#include <cstdint>

namespace ascsim {

// From now on, a fatal signal in kernel or host code becomes a `crash` fault, and a lack of memory stops the launch.
void catch_signals_on_this_thread();

// Makes room for reporting that memory has run out. False if that has been done since the last launch began.
bool release_memory_reserve();

// Where a signal found a thread.
struct Interruption {
  uintptr_t address;
  const void* frame;
  bool is_blocked;  // it was waiting in a system call; known only to a handler without SA_RESTART
};

// Takes a signal handler's third argument.
Interruption interruption_in(const void* context);

}  // namespace ascsim
