// Kernels copy their whole tiling struct to the stack, with its padding and the fields that they never use. So a copy
// of undefined bytes is no use of them; a later load from the copy is.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sim/core/fiber.h"
#include "sim/events/tag_map.h"
#include "sim/memory/place.h"

namespace ascsim {

class StackCopies {
 public:
  // Undefined bytes of GM, and where on the stack they are now.
  struct Run {
    uintptr_t address;
    int64_t bytes;
    Place source;
  };

  void reset() { *this = {}; }

  // These two enclose the accesses of a copy. The second makes the hooks watch the part of `stack` that has runs.
  void begin_copy(const void* to, int64_t bytes, AddressRange stack);
  void end_copy() {
    if (!arriving_.empty()) place_arrivals();
    destination_ = {};
  }

  // For a load of GM that meets undefined bytes. False unless it belongs to such a copy, which then takes them.
  bool take(Place from, int64_t bytes, const TagMap& tags);
  // Gives the undefined bytes that a load from the stack uses.
  std::optional<Run> load(uintptr_t address, int64_t bytes);
  void store(uintptr_t address, int64_t bytes);

 private:
  void place_arrivals();

  AddressRange destination_;  // empty between copies
  std::vector<Run> arriving_;
  std::vector<Run> runs_;
};

}  // namespace ascsim
