// The operands of high-level calls, and their values as doubles.
#pragma once

#include <span>
#include <vector>

#include "ascsim/abi/float_format.h"
#include "sim/isa/cross_lane/cross_lane.h"

namespace ascsim::high_level {

using abi::ElementType;

// Rows of values in host memory. An index of an axis with one entry is ignored, so that a row or column broadcasts.
class Values {
 public:
  Values(int64_t rows, int64_t columns, double fill = 0) : rows_(rows), columns_(columns), all_(rows * columns, fill) {}

  int64_t rows() const { return rows_; }
  int64_t columns() const { return columns_; }
  double& operator()(int64_t row, int64_t column = 0) { return all_[index(row, column)]; }
  double operator()(int64_t row, int64_t column = 0) const { return all_[index(row, column)]; }
  std::span<double> row(int64_t row) { return {&(*this)(row), static_cast<size_t>(columns_)}; }
  // To the nearest values that `type` holds.
  void round_to(ElementType type);

 private:
  int64_t index(int64_t row, int64_t column) const {
    return (rows_ == 1 ? 0 : row * columns_) + (columns_ == 1 ? 0 : column);
  }

  int64_t rows_;
  int64_t columns_;
  std::vector<double> all_;
};

// A tensor in UB, a scalar, or an operand that the call lacks.
struct Matrix {
  Place start{};
  ElementType type = ElementType::Float;
  int64_t rows = 0;
  int64_t columns = 0;
  int64_t pitch = 0;  // in elements
  std::optional<uint64_t> scalar{};
  // How floats become its elements.
  abi::Rounding rounding = abi::Rounding::NearestEven;
  bool saturates = false;

  bool is_in_memory() const { return rows > 0 && columns > 0; }
  bool is_present() const { return is_in_memory() || scalar.has_value(); }
  uint32_t bits() const { return abi::bits_of(type); }
  uint32_t size() const { return abi::bytes_of(type); }
  int64_t row_bytes() const { return (columns * bits() + 7) / 8; }
  Place at(int64_t row, int64_t column = 0) const { return start + (row * pitch + column) * bits() / 8; }
  Footprint footprint() const;
  // `count` of its columns, from `first` on.
  Matrix slice(int64_t first, int64_t count) const;

  // A scalar, or a lone element, is the same everywhere.
  void load(int64_t row, int64_t column, std::span<double> values) const;
  void store(int64_t row, int64_t column, std::span<const double> values) const;
  uint64_t bits_at(int64_t row, int64_t column) const;
  void set_bits(int64_t row, int64_t column, uint64_t bits) const;

  // An absent operand reads as `otherwise`, and is not written.
  Values read(double otherwise = 0) const;
  void write(const Values& values) const;
};

}  // namespace ascsim::high_level
