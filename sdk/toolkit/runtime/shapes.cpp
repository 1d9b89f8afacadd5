#include <algorithm>

#include "ascsim/toolkit/tensors.h"

bool ascsim::toolkit::Axes::equals(const Axes& other) const {
  return std::equal(values_, values_ + count_, other.values_, other.values_ + other.count_);
}

int64_t gert::Shape::GetShapeSize() const {
  int64_t elements = 1;
  for (size_t axis = 0; axis < GetDimNum(); ++axis) {
    if (ge::MulOverflow(elements, GetDim(axis), elements)) return kInvalidDimValue;
  }
  return elements;
}
