#pragma once

#include <cstddef>
#include <cstdint>

#include "sim/events/access.h"

namespace ascsim {

// The unit in which UB is laid out and copied.
inline constexpr int64_t kBlockBytes = 32;

// An address, resolved. It may lie out of bounds: only an access is a fault.
struct Place {
  Space space = Space::UB;
  BufferId buffer = kNoBuffer;
  int64_t offset = 0;
  std::byte* base = nullptr;  // where offset 0 lives on the host

  Place operator+(int64_t bytes) const { return {space, buffer, offset + bytes, base}; }
  ByteRange range(int64_t bytes) const { return {offset, offset + bytes}; }

  template <class T = std::byte>
  T* data() const {
    return reinterpret_cast<T*>(base + offset);
  }
};

}  // namespace ascsim
