#pragma once

#include <deque>
#include <new>
#include <vector>

#include "sim/core/fiber.h"
#include "sim/memory/mapping.h"

namespace ascsim {

// Stacks for the threads that have to wait, shared by all cores. Most calls run all their threads on one.
class ThreadStacks {
 public:
  AddressRange take() {
    if (free_.empty()) grow();
    const AddressRange stack = free_.back();
    free_.pop_back();
    return stack;
  }
  void give_back(AddressRange stack) { free_.push_back(stack); }

 private:
  static constexpr size_t kStackBytes = size_t{256} << 10;
  static constexpr size_t kGuardBytes = size_t{256} << 10;
  static constexpr size_t kBatch = 64;
  // Each guard costs Linux two mappings of the 65,530 that it allows, so stacks beyond these go without.
  static constexpr size_t kGuardedBatches = 128;

  void grow() {
    // An odd number of pages, or all would share the same few sets of the host's TLB.
    const size_t spacing = kGuardBytes + kStackBytes + page_bytes();
    const Mapping& batch = batches_.emplace_back(kBatch * spacing);
    const size_t guard = batches_.size() <= kGuardedBatches ? kGuardBytes : 0;
    for (size_t i = 0; i < kBatch; ++i) {
      if (!batch.commit(i * spacing + guard, spacing - guard)) throw std::bad_alloc();
      // Tops at different offsets, or all would share the same few sets of the host's cache.
      free_.push_back({batch.address() + i * spacing + kGuardBytes, kStackBytes - i * 1088});
    }
  }

  std::deque<Mapping> batches_;
  std::vector<AddressRange> free_;
};

}  // namespace ascsim
