// Compiled code calls these in place of the functions of the C and C++ libraries that programs pass whole buffers to.
// Page protection would see only the first byte, and would make a system call fail.
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <istream>
#include <ostream>

#include "run/acl/page_guards.h"

namespace ascsim::tool {
namespace {

struct LibraryAccess {
  LibraryAccess(const void* start, size_t count, AccessKind how) : data(start), bytes(count), kind(how) {
    if (bytes != 0) begin_library_access(data, kind);
  }
  LibraryAccess(const LibraryAccess&) = delete;
  LibraryAccess& operator=(const LibraryAccess&) = delete;
  ~LibraryAccess() noexcept(false) {
    const int error = errno;
    end_library_access(data, bytes, kind);
    errno = error;
  }

  const void* data;
  size_t bytes;
  AccessKind kind;
};

}  // namespace

extern "C" {

int __wrap_memcmp(const void* left, const void* right, size_t bytes) {
  const LibraryAccess first(left, bytes, AccessKind::Read);
  const LibraryAccess second(right, bytes, AccessKind::Read);
  return std::memcmp(left, right, bytes);
}

size_t __wrap_fread(void* to, size_t size, size_t count, std::FILE* file) {
  LibraryAccess access(to, size * count, AccessKind::Write);
  const size_t done = std::fread(to, size, count, file);
  access.bytes = size * done;
  return done;
}

size_t __wrap_fwrite(const void* from, size_t size, size_t count, std::FILE* file) {
  const LibraryAccess access(from, size * count, AccessKind::Read);
  return std::fwrite(from, size, count, file);
}

ssize_t __wrap_read(int descriptor, void* to, size_t bytes) {
  LibraryAccess access(to, bytes, AccessKind::Write);
  const ssize_t done = read(descriptor, to, bytes);
  access.bytes = std::max<ssize_t>(done, 0);
  return done;
}

ssize_t __wrap_write(int descriptor, const void* from, size_t bytes) {
  const LibraryAccess access(from, bytes, AccessKind::Read);
  return write(descriptor, from, bytes);
}

// Those of std::istream and std::ostream.
std::istream* __wrap__ZNSi4readEPcl(std::istream& stream, char* to, std::streamsize bytes) {
  LibraryAccess access(to, bytes, AccessKind::Write);
  access.bytes = stream.read(to, bytes).gcount();
  return &stream;
}

std::ostream* __wrap__ZNSo5writeEPKcl(std::ostream& stream, const char* from, std::streamsize bytes) {
  const LibraryAccess access(from, bytes, AccessKind::Read);
  return &stream.write(from, bytes);
}

}  // extern "C"
}  // namespace ascsim::tool
