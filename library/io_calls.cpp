// A program that links the library finds these before those of the C library, whichever compiler built it. A system
// call would fail on a guarded page, even in the part of it that no stream is using.
#include <dlfcn.h>
#include <sys/types.h>
#include <sys/uio.h>

#include <algorithm>
#include <cstddef>
#include <cstdio>

#include "run/acl/library_accesses.h"

namespace ascsim::tool {

// Labels name them, since the C library's headers may define inline functions by these names.
ssize_t own_read(int descriptor, void* to, size_t bytes) asm("read");
ssize_t own_write(int descriptor, const void* from, size_t bytes) asm("write");
ssize_t own_pread(int descriptor, void* to, size_t bytes, off_t offset) asm("pread");
ssize_t own_pwrite(int descriptor, const void* from, size_t bytes, off_t offset) asm("pwrite");
ssize_t own_writev(int descriptor, const iovec* parts, int count) asm("writev");
size_t own_fread(void* to, size_t size, size_t count, std::FILE* file) asm("fread");
size_t own_fwrite(const void* from, size_t size, size_t count, std::FILE* file) asm("fwrite");

namespace {

template <class Function>
Function* next_after(Function& /*own*/, const char* name) {
  // The C library may come first in the program's order, and then only this library's own calls get here.
  void* const next = dlsym(RTLD_NEXT, name);
  return reinterpret_cast<Function*>(next != nullptr ? next : dlsym(RTLD_DEFAULT, name));
}

}  // namespace

ssize_t own_read(int descriptor, void* to, size_t bytes) {
  static auto* const next = next_after(own_read, "read");
  LibraryAccess access(to, bytes, AccessKind::Write);
  const ssize_t done = next(descriptor, to, bytes);
  access.bytes = std::max<ssize_t>(done, 0);
  return done;
}

ssize_t own_write(int descriptor, const void* from, size_t bytes) {
  static auto* const next = next_after(own_write, "write");
  const LibraryAccess access(from, bytes, AccessKind::Read);
  return next(descriptor, from, bytes);
}

ssize_t own_pread(int descriptor, void* to, size_t bytes, off_t offset) {
  static auto* const next = next_after(own_pread, "pread");
  LibraryAccess access(to, bytes, AccessKind::Write);
  const ssize_t done = next(descriptor, to, bytes, offset);
  access.bytes = std::max<ssize_t>(done, 0);
  return done;
}

ssize_t own_pwrite(int descriptor, const void* from, size_t bytes, off_t offset) {
  static auto* const next = next_after(own_pwrite, "pwrite");
  const LibraryAccess access(from, bytes, AccessKind::Read);
  return next(descriptor, from, bytes, offset);
}

// std::ofstream passes a large buffer on as the last part.
ssize_t own_writev(int descriptor, const iovec* parts, int count) {
  static auto* const next = next_after(own_writev, "writev");
  const iovec last = count > 0 && parts != nullptr ? parts[count - 1] : iovec{};
  const LibraryAccess access(last.iov_base, last.iov_len, AccessKind::Read);
  return next(descriptor, parts, count);
}

size_t own_fread(void* to, size_t size, size_t count, std::FILE* file) {
  static auto* const next = next_after(own_fread, "fread");
  LibraryAccess access(to, size * count, AccessKind::Write);
  const size_t done = next(to, size, count, file);
  access.bytes = size * done;
  return done;
}

size_t own_fwrite(const void* from, size_t size, size_t count, std::FILE* file) {
  static auto* const next = next_after(own_fwrite, "fwrite");
  const LibraryAccess access(from, size * count, AccessKind::Read);
  return next(from, size, count, file);
}

}  // namespace ascsim::tool
