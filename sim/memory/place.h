#pragma once

#include <cstddef>
#include <cstdint>

#include "sim/events/access.h"

namespace ascsim {

// The unit in which UB is laid out and copied.
inline constexpr int64_t kBlockBytes = 32;

inline constexpr int64_t kNoLimit = INT64_MAX;

// An address, resolved. It may lie out of bounds: only an access is a fault.
struct Place {
  Space space = Space::UB;
  BufferId buffer = kNoBuffer;
  int64_t offset = 0;
  std::byte* base = nullptr;  // where offset 0 lives on the host
  // Where an access through it should end, if its buffer does not say: at a stated length, or at the threads' cache.
  int64_t limit = kNoLimit;

  Place operator+(int64_t bytes) const { return {space, buffer, offset + bytes, base, limit}; }
  ByteRange range(int64_t bytes) const { return {offset, offset + bytes}; }

  template <class T = std::byte>
  T* data() const {
    return reinterpret_cast<T*>(base + offset);
  }
};

}  // namespace ascsim
