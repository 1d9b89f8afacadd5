// Compiled code calls these in place of the functions of the C and C++ libraries that programs pass whole buffers to.
// Page protection would see only the first byte, and would make a system call fail.
#include "run/acl/library_accesses.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <istream>
#include <ostream>

#include "run/acl/page_guards.h"

namespace ascsim::tool {
namespace {

// Of this thread's outermost access, since one library function may pass its buffer on to another.
constinit thread_local uintptr_t outer_begin = 0;
constinit thread_local size_t outer_bytes = 0;

}  // namespace

LibraryAccess::LibraryAccess(const void* data, size_t count, AccessKind kind) : bytes(count), data_(data), kind_(kind) {
  if (bytes == 0 || reinterpret_cast<uintptr_t>(data) - outer_begin < outer_bytes) return;
  is_guarded_ = begin_library_access(data_, kind_);
  if (!is_guarded_) return;
  outer_begin = reinterpret_cast<uintptr_t>(data);
  outer_bytes = bytes;
}

LibraryAccess::~LibraryAccess() noexcept(false) {
  if (!is_guarded_) return;
  const int error = errno;
  outer_bytes = 0;
  end_library_access(data_, bytes, kind_);
  errno = error;
}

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
