#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <tuple>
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
  SiteId site = kNoSite;    // of a slice
  bool is_exposed = false;  // the kernel has had one of its addresses as a number

  bool is_slice() const { return slice.end != kNoLimit; }
};

// The views of one block.
class Views {
 public:
  void clear();

  const View* of(uintptr_t address) const {
    const size_t view = abi::view_in(address);
    if (view >= mapped_.size()) return nullptr;
    const size_t further = (address >> abi::kUnmappedViewShift) - 1;
    return further < unmapped_.size() ? &unmapped_[further] : &mapped_[view];
  }
  const std::vector<View>& mapped() const { return mapped_; }
  // The address must have a view.
  void expose(uintptr_t address) { mapped_[abi::view_in(address)].is_exposed = true; }

  // The bits that make an address belong to a view like this one, if there is one.
  std::optional<uintptr_t> find(const View& wanted) const;
  // Gives 0 once there is no room for more.
  uintptr_t add(const View& view, UbArena& arena);

  // The slice that the place was derived from, and the nearest one that lies wholly behind that. Either may be null.
  const View* slice_of(Place place) const;
  const View* slice_behind(Place place) const;

 private:
  using Key = std::tuple<Space, BufferId, int64_t, int64_t>;

  static Key key_of(const View& view) { return {view.space, view.buffer, view.slice.begin, view.slice.end}; }
  uintptr_t add_unmapped(const View& slice, UbArena& arena);

  std::vector<View> mapped_;
  // A pointer that is taken from one of these slices has the view of its buffer.
  std::vector<View> unmapped_;
  std::map<Key, uintptr_t> bits_;
};

}  // namespace ascsim
