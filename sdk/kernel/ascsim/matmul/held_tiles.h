// The tiles that wait in L0C for a GetTensorC.
#pragma once

#include "ascsim/matmul/l1_caches.h"

ASCSIM_ON_DEMAND(HeldTiles)
namespace ascsim::matmul {

// The oldest comes first.
class HeldTiles {
 public:
  static constexpr int32_t kNone = -1;

  struct Held {
    Tile tile;
    Owner owner;
    int32_t slot;
  };

  ASCSIM_INLINE int32_t count() const { return count_; }
  ASCSIM_INLINE const Held& operator[](int32_t index) const { return tiles_[index]; }

  ASCSIM_API int32_t oldest_of(const Owner& owner) const {
    for (int32_t index = 0; index < count_; ++index) {
      if (tiles_[index].owner.is(owner)) return index;
    }
    return kNone;
  }
  ASCSIM_API int32_t newest_of(const Owner& owner) const {
    int32_t index = count_ - 1;
    while (index != kNone && !tiles_[index].owner.is(owner)) --index;
    return index;
  }
  ASCSIM_API bool occupy(int32_t slot) const {
    for (int32_t index = 0; index < count_; ++index) {
      if (tiles_[index].slot == slot) return true;
    }
    return false;
  }

  ASCSIM_INLINE void add(const Held& held) { tiles_[count_++] = held; }
  ASCSIM_API void remove(int32_t index) {
    for (--count_; index < count_; ++index) tiles_[index] = tiles_[index + 1];
  }
  ASCSIM_INLINE void clear() { count_ = 0; }

 private:
  static constexpr int32_t kMost = 8;  // of the smallest sharedCO1BufferSize

  Held tiles_[kMost];
  int32_t count_;
};

}  // namespace ascsim::matmul
