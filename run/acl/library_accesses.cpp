// The C and C++ libraries are not instrumented. A kernel binary is linked to call these in place of those of their
// functions that programs pass whole buffers to.
#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <cstring>
#include <istream>
#include <ostream>

#include "sim/core/host_watch.h"

namespace ascsim::tool {
namespace {

void note_library_access(const void* data, size_t bytes, AccessKind kind) {
  host_watch.on_access(reinterpret_cast<uintptr_t>(data), bytes, kind);
}

}  // namespace

extern "C" {

int __wrap_memcmp(const void* left, const void* right, size_t bytes) {
  note_library_access(left, bytes, AccessKind::Read);
  note_library_access(right, bytes, AccessKind::Read);
  return std::memcmp(left, right, bytes);
}

size_t __wrap_fread(void* to, size_t size, size_t count, std::FILE* file) {
  const size_t done = std::fread(to, size, count, file);
  note_library_access(to, size * done, AccessKind::Write);
  return done;
}

size_t __wrap_fwrite(const void* from, size_t size, size_t count, std::FILE* file) {
  note_library_access(from, size * count, AccessKind::Read);
  return std::fwrite(from, size, count, file);
}

ssize_t __wrap_read(int descriptor, void* to, size_t bytes) {
  const ssize_t done = read(descriptor, to, bytes);
  if (done > 0) note_library_access(to, done, AccessKind::Write);
  return done;
}

ssize_t __wrap_write(int descriptor, const void* from, size_t bytes) {
  note_library_access(from, bytes, AccessKind::Read);
  return write(descriptor, from, bytes);
}

// Those of std::istream and std::ostream.
std::istream* __wrap__ZNSi4readEPcl(std::istream& stream, char* to, std::streamsize bytes) {
  note_library_access(to, stream.read(to, bytes).gcount(), AccessKind::Write);
  return &stream;
}

std::ostream* __wrap__ZNSo5writeEPKcl(std::ostream& stream, const char* from, std::streamsize bytes) {
  note_library_access(from, bytes, AccessKind::Read);
  return &stream.write(from, bytes);
}

}  // extern "C"
}  // namespace ascsim::tool
