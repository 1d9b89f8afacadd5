#pragma once

#include <cstdint>
#include <vector>

#include "sim/events/footprint.h"

namespace ascsim {

// Where accesses of one size start, in the order in which they were made.
class OffsetSet {
 public:
  void add(int64_t offset) { offsets_.push_back(offset); }
  bool empty() const { return offsets_.empty(); }

  struct Covered {
    Footprint bytes;
    bool any_twice = false;
  };
  // The bytes of all the accesses, in order. Leaves the set empty. `bitmap` is scratch, all zero between calls.
  Covered take(int64_t access_bytes, std::vector<uint64_t>& bitmap);

 private:
  std::vector<int64_t> offsets_;
};

}  // namespace ascsim
