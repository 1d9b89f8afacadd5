#include "sim/memory/views.h"

#include <algorithm>

namespace ascsim {
namespace {

// A loop may make any number of slices, and must leave views for the buffers that come after it.
constexpr size_t kViewsKeptForBuffers = 64;

}  // namespace

std::optional<uintptr_t> Views::find(const View& wanted) const {
  const auto found = std::find_if(views_.begin(), views_.end(), [&](const View& view) {
    return view.slice == wanted.slice && view.buffer == wanted.buffer && view.space == wanted.space;
  });
  if (found == views_.end()) return std::nullopt;
  return abi::bits_of_view(found - views_.begin());
}

uintptr_t Views::add(const View& view, UbArena& arena) {
  const size_t most = abi::kMostViews - (view.is_slice() ? kViewsKeptForBuffers : 0);
  if (views_.size() >= most || !arena.map_view(views_.size())) return 0;
  views_.push_back(view);
  return abi::bits_of_view(views_.size() - 1);
}

const View* Views::slice_of(Place place) const {
  const auto found = std::find_if(views_.rbegin(), views_.rend(), [&](const View& view) {
    return view.is_slice() && view.slice.end == place.limit && view.space == place.space &&
           (view.buffer == place.buffer || view.buffer == kNoBuffer);
  });
  return found == views_.rend() ? nullptr : &*found;
}

const View* Views::slice_behind(Place place) const {
  const View* own = slice_of(place);
  const View* nearest = nullptr;
  if (own == nullptr) return nullptr;
  for (const View& view : views_) {
    const bool is_behind =
        view.is_slice() && view.space == own->space && view.buffer == own->buffer && view.slice.begin >= own->slice.end;
    if (is_behind && (nearest == nullptr || view.slice.begin < nearest->slice.begin)) nearest = &view;
  }
  return nearest;
}

}  // namespace ascsim
