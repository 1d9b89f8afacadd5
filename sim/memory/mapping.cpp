#include "sim/memory/mapping.h"

#include <sys/mman.h>

#include <cerrno>
#include <system_error>

namespace ascsim {
namespace {
constexpr int kReserveFlags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
}  // namespace

Mapping::Mapping(size_t size, size_t least, uintptr_t preferred_address) : size_(size) {
  for (; size_ >= least; size_ /= 2) {
    void* start = mmap(reinterpret_cast<void*>(preferred_address), size_, PROT_NONE, kReserveFlags, -1, 0);
    if (start == MAP_FAILED) continue;
    data_ = static_cast<std::byte*>(start);
    return;
  }
  throw std::system_error(errno, std::generic_category(), "cannot reserve addresses for the simulated memory");
}

Mapping::~Mapping() { munmap(data_, size_); }

bool Mapping::commit(size_t offset, size_t size) const {
  // Mapped anew without MAP_NORESERVE, so that the host refuses now what it could never provide.
  constexpr int kFlags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED;
  if (mmap(data_ + offset, size, PROT_READ | PROT_WRITE, kFlags, -1, 0) != MAP_FAILED) return true;
  discard(offset, size);
  return false;
}

void Mapping::discard(size_t offset, size_t size) const {
  if (mmap(data_ + offset, size, PROT_NONE, kReserveFlags | MAP_FIXED, -1, 0) == MAP_FAILED) {
    throw std::system_error(errno, std::generic_category(), "cannot give back simulated memory");
  }
}

}  // namespace ascsim
