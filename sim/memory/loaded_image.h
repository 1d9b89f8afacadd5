// The executable and the shared libraries of this process.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace ascsim {

struct LoadedImage {
  uintptr_t bias = 0;                                       // what its addresses are above those in its file
  std::string name{};                                       // as the loader knows it; empty for the executable
  std::vector<std::pair<uintptr_t, uintptr_t>> segments{};  // the begin and end of each

  bool contains(uintptr_t address) const {
    return std::any_of(segments.begin(), segments.end(),
                       [=](const auto& segment) { return segment.first <= address && address < segment.second; });
  }
  bool contains(const void* address) const { return contains(reinterpret_cast<uintptr_t>(address)); }
  // One in its file's first page.
  const void* start() const { return reinterpret_cast<const void*>(segments.front().first); }
};

std::optional<LoadedImage> image_at(const void* address);

}  // namespace ascsim
