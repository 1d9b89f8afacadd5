// The graph engine's shape of a tensor, which the tiling functions of the high-level API take.
#pragma once

#include <cstddef>
#include <vector>

#include "graph/types.h"

namespace ge {

class Shape {
 public:
  Shape() = default;
  explicit Shape(const std::vector<int64_t>& sizes)
      : sizes_(sizes) {}  // NOLINT(modernize-pass-by-value): as the vendor's

  size_t GetDimNum() const { return sizes_.size(); }
  std::vector<int64_t> GetDims() const { return sizes_; }
  // 0 for an axis that it lacks.
  int64_t GetDim(size_t axis) const { return axis < sizes_.size() ? sizes_[axis] : 0; }

  graphStatus SetDim(size_t axis, int64_t size) {
    if (axis >= sizes_.size()) return GRAPH_FAILED;
    sizes_[axis] = size;
    return GRAPH_SUCCESS;
  }

  // 0 with no axes, and -1 if the size of one is unknown.
  int64_t GetShapeSize() const {
    int64_t count = sizes_.empty() ? 0 : 1;
    for (const int64_t size : sizes_) {
      if (size < 0) return -1;
      count *= size;
    }
    return count;
  }

 private:
  std::vector<int64_t> sizes_;
};

}  // namespace ge
