#pragma once

#include <cstdint>

namespace ascsim {

// From now on, a fatal signal in kernel or host code becomes a `crash` fault, and a lack of memory stops the launch.
void catch_signals_on_this_thread();

// The same for one launch of an adopted process, which gets its own handlers back afterwards.
void borrow_signals();
void return_signals();
// For an adopted process: the host libraries hear of page faults first, and its own handler gets the rest.
void catch_page_faults();
// Whether a page fault would reach them now, and whether they can answer one with a single step.
bool catches_page_faults();
bool can_step_over_page_faults();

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
