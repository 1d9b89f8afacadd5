// Catches the loads and stores of host code, which is not instrumented, by page protection: those in device memory,
// and those in pinned memory that a stream is using.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <tuple>

#include "hazard/stream_races.h"
#include "sim/core/host.h"

namespace ascsim::tool {

// Of one block of pinned memory.
struct PinnedPages {
  using Use = std::tuple<uintptr_t, uintptr_t, AccessKind, hazard::StreamId>;  // its begin and end come first

  std::map<Use, uint32_t> uses{};  // that the host has not waited for, each with the number of its latest task
  bool is_protected = false;
  uint32_t steps = 0;  // that host code has made beside those uses, since the last one began
};

struct GuardedPages {
  // Blocks, by their addresses.
  std::set<uintptr_t> in_use{};
  std::set<uintptr_t> changed{};
  std::set<uintptr_t> lent{};  // open for an access that host code is making
  // Around all that are in use.
  std::atomic<uintptr_t> lowest = UINTPTR_MAX;
  std::atomic<uintptr_t> highest = 0;

  std::set<BufferId> lent_allocations{};  // whose use by host code has been reported, and may go on
};

// These need a HostLock.

// From now on, host code that loads or stores this device memory is reported.
void forbid_to_host_code(const void* data);
// The current task touches these bytes of a pinned block. They are open until the lock is released.
void guard_pinned(const void* data, size_t bytes, AccessKind kind);
// At a task that is not an access of host code.
void end_loans();
void note_host_wait();
// As the lock is released.
void protect_pinned_pages();
void end_pinned_loans();
void unprotect_pinned_pages();

// These take it themselves, and only if the memory is guarded.

PageFault answer_page_fault(uintptr_t address, AccessKind kind, bool is_programs);
// Around a library call, since a system call fails where an instruction would fault. The second follows only if the
// first says that the memory may be guarded.
bool begin_library_access(const void* data, AccessKind kind);
void end_library_access(const void* data, size_t bytes, AccessKind kind);

}  // namespace ascsim::tool
