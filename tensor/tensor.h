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

// Stops at the largest int64_t. A negative extent counts as 0.
int64_t elements_of(const Shape& shape);
constexpr int64_t elements_in(int64_t bytes, DType dtype) { return bytes * 8 / abi::bits_of(dtype); }

struct TensorType {
  DType dtype = DType::Float;
  Shape shape{};

  // These throw InputError past the limits.
  int64_t bits() const;
  int64_t bytes() const { return (bits() + 7) / 8; }
  int64_t elements() const { return bits() / abi::bits_of(dtype); }
  // "float32[3, 4]"
  std::string text() const;

  friend bool operator==(const TensorType&, const TensorType&) = default;
};

// A tensor of any named dtype, as one of its lanes. A complex dtype adds an axis of 2, and `uint1` is flat.
TensorType lanes_of(const NamedDType& dtype, Shape shape);

struct Tensor {
  TensorType type{};
  Bytes data{};  // in C order

  int64_t size() const { return elements_of(type.shape); }
  uint64_t bits(int64_t position) const { return load_bits(type.dtype, data.data(), position); }
  void set_bits(int64_t position, uint64_t bits) { store_bits(type.dtype, data.data(), position, bits); }
  Number operator[](int64_t position) const { return decode(type.dtype, bits(position)); }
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
