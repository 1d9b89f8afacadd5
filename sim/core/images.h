#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "sim/core/fiber.h"

namespace ascsim {

// The static data of the loaded kernel binaries.
class Images {
 public:
  // An image that exports the bounds of its `__BLOCK_LOCAL__` data need not be given them.
  void add(const void* address, std::span<std::byte> block_locals = {});

  bool contains(uintptr_t address) const {
    return std::any_of(segments_.begin(), segments_.end(),
                       [=](AddressRange segment) { return segment.contains(address); });
  }

  // A core keeps its own copy of the `__BLOCK_LOCAL__` data, and swaps it in and out around each of its turns.
  const std::vector<std::byte>& initial_block_locals() const { return initial_block_locals_; }
  void swap_block_locals(std::vector<std::byte>& copy) const {
    auto next = copy.begin();
    for (const std::span<std::byte> section : block_locals_)
      next = std::swap_ranges(section.begin(), section.end(), next);
  }

 private:
  std::vector<AddressRange> segments_;
  std::vector<std::span<std::byte>> block_locals_;
  std::vector<std::byte> initial_block_locals_;
};

}  // namespace ascsim
