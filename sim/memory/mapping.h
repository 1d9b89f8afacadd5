#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace ascsim {

// A reserved range of host addresses. It costs no memory, and faults when touched, except where it is committed.
class Mapping {
 public:
  static constexpr size_t kHugePageBytes = size_t{2} << 20;

  // Takes less than `size`, down to `least`, where the host limits address space. Throws OutOfMemory.
  Mapping(size_t size, size_t least, uintptr_t preferred_address = 0);
  explicit Mapping(size_t size) : Mapping(size, size) {}
  ~Mapping();
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;

  std::byte* data() const { return data_; }
  uintptr_t address() const { return reinterpret_cast<uintptr_t>(data_); }
  size_t size() const { return size_; }
  bool contains(uintptr_t at) const { return at - address() < size_; }

  [[nodiscard]] bool commit(size_t offset, size_t size) const;
  // As commit(), with `word` repeated throughout. Pages take no RAM until they are written.
  [[nodiscard]] bool commit_filled(size_t offset, size_t size, uint32_t word) const;
  // Commits anew the huge pages that lie wholly within these bytes.
  [[nodiscard]] bool use_huge_pages(size_t offset, size_t size) const;
  // Puts a huge page under bytes that commit_filled() gave `word`, unless most are written already. They keep their
  // values.
  [[nodiscard]] bool fill_ahead(size_t offset, uint32_t word) const;
  void discard(size_t offset, size_t size) const;

 private:
  std::byte* data_ = nullptr;
  size_t size_;
};

// For each page from `start` on, whether it may have been written since it was committed.
std::vector<bool> written_pages(const std::byte* start, size_t pages);
size_t page_bytes();

}  // namespace ascsim
