#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <new>
#include <vector>

namespace ascsim {

// Asks for huge pages once a block is large. With small ones, faulting a growing table in costs more than filling it.
template <class T>
struct HugePageAllocator {
  using value_type = T;

  HugePageAllocator() = default;
  template <class Other>
  explicit HugePageAllocator(const HugePageAllocator<Other>& /*other*/) {}

  T* allocate(size_t count) {
    const size_t bytes = count * sizeof(T);
    void* block = ::operator new(bytes, alignment_for(bytes));
    if (bytes >= kLargeBytes) madvise(block, bytes, MADV_HUGEPAGE);
    return static_cast<T*>(block);
  }
  void deallocate(T* block, size_t count) { ::operator delete(block, alignment_for(count * sizeof(T))); }

  friend bool operator==(HugePageAllocator, HugePageAllocator) { return true; }

 private:
  static constexpr size_t kHugePageBytes = size_t{2} << 20;
  static constexpr size_t kLargeBytes = 2 * kHugePageBytes;
  static constexpr size_t kCacheLineBytes = 64;

  static std::align_val_t alignment_for(size_t bytes) {
    return std::align_val_t{bytes >= kLargeBytes ? kHugePageBytes : kCacheLineBytes};
  }
};

template <class T>
using LargeVector = std::vector<T, HugePageAllocator<T>>;

}  // namespace ascsim
