#pragma once

#include <cstddef>

#include "sim/events/access.h"

namespace ascsim::tool {

// Lasts as long as a call of the C or C++ library that is given this buffer. It opens guarded pages, and is checked as
// one access of host code.
class LibraryAccess {
 public:
  LibraryAccess(const void* data, size_t count, AccessKind kind);
  LibraryAccess(const LibraryAccess&) = delete;
  LibraryAccess& operator=(const LibraryAccess&) = delete;
  ~LibraryAccess() noexcept(false);

  size_t bytes;  // a read sets it to what it has filled

 private:
  const void* data_;
  AccessKind kind_;
  bool is_guarded_ = false;
};

}  // namespace ascsim::tool
