// Tensors on the host.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "sim/events/footprint.h"
#include "tensor/dtype.h"

namespace ascsim::tool {

using Shape = std::vector<int64_t>;
using Bytes = std::vector<std::byte>;

inline constexpr size_t kMaxRank = 32;
inline constexpr int64_t kMaxTensorBytes = int64_t{4} << 30;

struct TensorType {
  DType dtype = DType::Float;
  Shape shape{};

  // Throws InputError past the limits.
  int64_t bytes() const;
  int64_t elements() const { return bytes() / abi::bytes_of(dtype); }
  // "float32[3, 4]"
  std::string text() const;

  friend bool operator==(const TensorType&, const TensorType&) = default;
};

struct Tensor {
  TensorType type{};
  Bytes data{};  // in C order
};

struct TensorView {
  TensorType type{};
  std::span<const std::byte> data{};
  std::vector<ByteRange> unwritten{};  // sorted ranges of `data` that nothing has written
};

// Whether data of one shape can only be meant as data of the other: they differ in extents of 1, or one is flat.
bool same_layout(const Shape& a, const Shape& b);

// Of the element at this position in C order.
Shape index_of(int64_t position, const Shape& shape);

}  // namespace ascsim::tool
