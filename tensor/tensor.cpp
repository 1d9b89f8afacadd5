#include "tensor/tensor.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "base/input_error.h"

namespace ascsim::tool {

int64_t elements_of(const Shape& shape) {
  int64_t product = 1;
  for (const int64_t extent : shape) {
    if (__builtin_mul_overflow(product, std::max<int64_t>(extent, 0), &product)) {
      product = std::numeric_limits<int64_t>::max();
    }
  }
  return product;
}

int64_t TensorType::bits() const {
  if (shape.size() > kMaxRank) {
    throw InputError(fmt::format("the shape has {} dimensions, and the limit is {}", shape.size(), kMaxRank));
  }
  // An extent of 0 does not excuse the others, so that no partial product of a shape can overflow.
  int64_t size = abi::bits_of(dtype);
  for (const int64_t extent : shape) {
    if (extent < 0) throw InputError(fmt::format("{} has a negative extent", text()));
    if (extent > kMaxTensorBytes * 8 / size) {
      throw InputError(fmt::format("{} is larger than the limit of {} GiB", text(), kMaxTensorBytes >> 30));
    }
    size *= std::max<int64_t>(extent, 1);
  }
  return std::count(shape.begin(), shape.end(), 0) > 0 ? 0 : size;
}

std::string TensorType::text() const { return fmt::format("{}[{}]", dtype_name(dtype), fmt::join(shape, ", ")); }

TensorType lanes_of(const NamedDType& dtype, Shape shape) {
  const int64_t elements = elements_of(shape);
  if (dtype.bits == 1) return {dtype.lane, {elements / 8 + (elements % 8 != 0 ? 1 : 0)}};
  if (dtype.is_complex()) shape.push_back(2);
  return {dtype.lane, std::move(shape)};
}

bool same_layout(const Shape& a, const Shape& b) {
  const auto squeezed = [](Shape shape) {
    std::erase(shape, 1);
    return shape;
  };
  return elements_of(a) == elements_of(b) && (a.size() <= 1 || b.size() <= 1 || squeezed(a) == squeezed(b));
}

Shape index_of(int64_t position, const Shape& shape) {
  Shape index(shape.size());
  for (size_t axis = shape.size(); axis-- > 0; position /= shape[axis]) index[axis] = position % shape[axis];
  return index;
}

}  // namespace ascsim::tool
