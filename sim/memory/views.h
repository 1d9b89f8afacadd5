#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "sim/events/access.h"
#include "sim/memory/place.h"
#include "sim/memory/ub_arena.h"

namespace ascsim {

// What tensors and pointers are derived from: a whole buffer, or a slice, which is a tensor with a stated length. A
// slice is no buffer of its own: it is named, and seen by auto-sync, as the buffer that it lies in, if any.
struct View {
  Space space = Space::UB;
  BufferId buffer = kNoBuffer;
  ByteRange slice{0, kNoLimit};
  SiteId site = kNoSite;  // of a slice

  bool is_slice() const { return slice.end != kNoLimit; }
};

// The views of one block.
class Views {
 public:
  void clear() { views_.clear(); }

  const View* of(uintptr_t address) const {
    const size_t view = abi::view_in(address);
    return view < views_.size() ? &views_[view] : nullptr;
  }

  // The bits that make an address belong to a view like this one, if there is one.
  std::optional<uintptr_t> find(const View& wanted) const;
  // Gives 0 once there is no room for more.
  uintptr_t add(const View& view, UbArena& arena);

  // The slice that the place was derived from, and the nearest one that lies wholly behind that. Either may be null.
  const View* slice_of(Place place) const;
  const View* slice_behind(Place place) const;

 private:
  std::vector<View> views_;
};

}  // namespace ascsim
