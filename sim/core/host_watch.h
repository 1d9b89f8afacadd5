// The loads and stores of host code that the host libraries want to hear of.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "sim/events/access.h"

namespace ascsim {

// Any thread of a program reads it, without a lock. It may hold more than is wanted.
struct WatchedAddresses {
  std::atomic<uintptr_t> begin = UINTPTR_MAX;
  std::atomic<uintptr_t> end = 0;

  bool contains(uintptr_t address) const {
    return address < end.load(std::memory_order_relaxed) && address >= begin.load(std::memory_order_relaxed);
  }
  void include(uintptr_t start, size_t bytes) {
    if (start < begin) begin = start;
    if (start + bytes > end) end = start + bytes;
  }
  void clear() {
    end = 0;
    begin = UINTPTR_MAX;
  }
};

struct HostWatch {
  WatchedAddresses device;
  WatchedAddresses pinned;
  void (*listener)(uintptr_t address, size_t bytes, AccessKind kind) = nullptr;  // set before any address is

  void on_access(uintptr_t address, size_t bytes, AccessKind kind) const {
    if (device.contains(address) || pinned.contains(address)) [[unlikely]]
      listener(address, bytes, kind);
  }
};

inline constinit HostWatch host_watch;

}  // namespace ascsim
