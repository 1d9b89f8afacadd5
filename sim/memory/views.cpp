#include "sim/memory/views.h"

#include <algorithm>

namespace ascsim {
namespace {

// A loop may make any number of slices, and must leave views for the buffers that come after it.
constexpr size_t kViewsKeptForBuffers = 64;

}  // namespace

void Views::clear() {
  mapped_.clear();
  unmapped_.clear();
  bits_.clear();
}

std::optional<uintptr_t> Views::find(const View& wanted) const {
  const auto found = bits_.find(key_of(wanted));
  return found == bits_.end() ? std::nullopt : std::optional(found->second);
}

uintptr_t Views::add(const View& view, UbArena& arena) {
  const size_t most = abi::kMostViews - (view.is_slice() ? kViewsKeptForBuffers : 0);
  if (mapped_.size() >= most || !arena.map_view(mapped_.size())) return view.is_slice() ? add_unmapped(view, arena) : 0;
  mapped_.push_back(view);
  return bits_[key_of(view)] = abi::bits_of_view(mapped_.size() - 1);
}

uintptr_t Views::add_unmapped(const View& slice, UbArena& arena) {
  const View whole{slice.space, slice.buffer};
  const std::optional<uintptr_t> known = find(whole);
  const uintptr_t of_buffer = known ? *known : add(whole, arena);
  if (of_buffer == 0 || unmapped_.size() == abi::kMostUnmappedViews) return of_buffer;
  unmapped_.push_back(slice);
  return bits_[key_of(slice)] = of_buffer + (unmapped_.size() << abi::kUnmappedViewShift);
}

const View* Views::slice_of(Place place) const {
  for (const std::vector<View>* views : {&unmapped_, &mapped_}) {
    const auto found = std::find_if(views->rbegin(), views->rend(), [&](const View& view) {
      return view.is_slice() && view.slice.end == place.limit && view.space == place.space &&
             (view.buffer == place.buffer || view.buffer == kNoBuffer);
    });
    if (found != views->rend()) return &*found;
  }
  return nullptr;
}

const View* Views::slice_behind(Place place) const {
  const View* own = slice_of(place);
  if (own == nullptr) return nullptr;
  const auto next = bits_.lower_bound({own->space, own->buffer, own->slice.end, 0});
  const View* view = next == bits_.end() ? nullptr : of(next->second);
  return view != nullptr && view->space == own->space && view->buffer == own->buffer ? view : nullptr;
}

}  // namespace ascsim
