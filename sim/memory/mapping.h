#pragma once

#include <cstddef>
#include <cstdint>

namespace ascsim {

// A reserved range of host addresses. It costs no memory, and faults when touched, except where it is committed.
class Mapping {
 public:
  // Takes less than `size`, down to `least`, where the host limits address space. Throws std::system_error.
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
  void discard(size_t offset, size_t size) const;

 private:
  std::byte* data_ = nullptr;
  size_t size_;
};

}  // namespace ascsim
